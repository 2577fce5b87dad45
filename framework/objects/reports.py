"""What the clusters say of a workload. A report's `status` is free-form, so what cannot be read counts as unsaid."""

import math
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from moorage.framework import api
from moorage.framework.objects.cluster import version_number
from moorage.framework.objects.record import NOTHING

SCALABLE_KINDS = frozenset({"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"})
STARTING = ("ContainerCreating", "PodInitializing")
"""The causes that pass by themselves."""

# Kubernetes leaves out a count of 0. These show that the workload was looked at, so that a missing count is one.
_SIGNS_OF_A_LOOK = ("generation", "observedGeneration", "startTime", "unschedulable")
_MOST_NODES = 1000
_MOST_WAITS = 32
_CAUSE_LENGTH = 400


class MemberReport(NamedTuple):
    """What a cluster says of the workload, from `status.aggregatedStatus`."""

    healthy: bool
    ready_replicas: int | None
    pods: int | None = None
    """How many of its pods exist there, bound or not."""
    nodes: Mapping[str, int] = NOTHING
    """Its bound pods by node, where they are named."""
    finished: bool = False
    """Whether it is a Job or a Pod that has run to its end there, well or not."""
    failed: bool = False
    """Whether that end was a failure."""
    applied: bool = True
    """Whether the workload is there at all."""
    unschedulable: tuple[tuple[float, int], ...] | None = None
    """The pods that no node takes, as (since when, how many), oldest first. None if they are not counted."""
    cause: str = ""
    """Why it is not there, has failed, or has pods that are not ready."""
    updating: bool = False
    """Whether some of its pods are of an older version."""
    cluster_version: int = 0
    """The Cluster's resourceVersion by which its figures had these pods. 0 if it does not say."""

    @property
    def is_failing(self) -> bool:
        """Whether something is known to keep pods from turning ready, as opposed to their still starting."""
        return not self.applied or bool(self.unschedulable) or self.cause not in ("", *STARTING)


def read_reports(items: Iterable[api.AggregatedStatusItem], kind: str) -> Mapping[str, MemberReport]:
    """Of several for one cluster, the least ready counts, so that no old replica goes on a doubtful word."""
    reports: dict[str, MemberReport] = {}
    for item in items:
        report = read_report(item, kind)
        other = reports.get(item.cluster_name)
        reports[item.cluster_name] = min(report, other, key=_readiness) if other else report
    return reports or NOTHING


def _readiness(report: MemberReport) -> float:
    return (math.inf if report.healthy else 0) if report.ready_replicas is None else report.ready_replicas


def read_report(item: api.AggregatedStatusItem, kind: str) -> MemberReport:
    status = item.status
    failure = _failure(status, kind)
    pods, ready = _counts(status, kind)
    is_collected, is_judged = "unschedulable" in status, item.health in ("Healthy", "Unhealthy")
    # The collector gives even a workload that it did not find a status.
    applied = item.applied or (bool(status) and not is_collected) or is_judged
    updated = _count(status.get("updatedReplicas"))
    return MemberReport(
        healthy=item.health == "Healthy",
        # It leaves its last counts in place when it loses sight of a member.
        ready_replicas=None if is_collected and item.health == "Unknown" else ready,
        pods=pods if applied and failure is None else 0,
        nodes=_nodes(status.get("nodes")) if failure is None else NOTHING,
        finished=failure is not None,
        failed=bool(failure),
        applied=applied,
        unschedulable=_waits(status.get("unschedulable")),
        cause=failure or _text(status.get("cause")) or ("" if item.applied else _text(item.applied_message)),
        updating=updated is not None and updated < (pods or 0),
        cluster_version=version_number(status.get("clusterVersion")),
    )


def _counts(status: Mapping[str, Any], kind: str) -> tuple[int | None, int | None]:
    """The pods that exist, and those that are ready."""
    zero = 0 if any(sign in status for sign in _SIGNS_OF_A_LOOK) else None
    if kind == "Job":
        return _job_counts(status, zero)
    if kind == "Pod":
        return (1 if status else None), None
    pods = status.get("replicas", zero if kind in SCALABLE_KINDS else None)
    return _count(pods), _count(status.get("readyReplicas", None if pods is None else 0))


def _job_counts(status: Mapping[str, Any], zero: int | None) -> tuple[int | None, int | None]:
    """A pod that has succeeded counts as ready, since fewer are started as a Job nears its end."""
    active = _count(status.get("active", zero))
    # Karmada leaves `ready` out, and an active pod may not have started.
    waiting = sum(pods for _, pods in _waits(status.get("unschedulable")) or ())
    ready = _count(status.get("ready", active and max(0, active - waiting)))
    return active, None if ready is None else min(ready + (_count(status.get("succeeded")) or 0), 2**31 - 1)


def _failure(status: Mapping[str, Any], kind: str) -> str | None:
    """Why it failed, nothing if it ended well, or None if it has not ended. Other kinds can recover from `Failed`."""
    if kind == "Pod" and (phase := status.get("phase")) in ("Succeeded", "Failed"):
        return (_text(status.get("reason")) or phase) if phase == "Failed" else ""
    ends = [c for c in _entries(status.get("conditions")) if c.get("status") == "True"] if kind == "Job" else []
    for end in ends:
        if end.get("type") == "Failed":
            return _text(end.get("reason")) or "Failed"
    return "" if any(end.get("type") == "Complete" for end in ends) else None


def _waits(listed: object) -> tuple[tuple[float, int], ...] | None:
    if not isinstance(listed, list):
        return None
    waits = ((_time(entry.get("since")), _count(entry.get("replicas"))) for entry in _entries(listed[:_MOST_WAITS]))
    return tuple(sorted((since, pods) for since, pods in waits if since is not None and pods))


def _nodes(named: object) -> Mapping[str, int]:
    if not isinstance(named, dict) or len(named) > _MOST_NODES:
        return NOTHING
    return {name: pods for name, pods in named.items() if isinstance(name, str) and _count(pods)} or NOTHING


def _entries(listed: object) -> list[dict[str, Any]]:
    return [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None


def _text(value: object) -> str:
    return " ".join(value[:_CAUSE_LENGTH].split()) if isinstance(value, str) else ""


def _time(value: object) -> float | None:
    try:
        time = datetime.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None
    return time.timestamp() if time and time.tzinfo else None
