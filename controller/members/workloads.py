"""What is said of one workload in one member: Karmada's fields for its kind, and what its pods add."""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from moorage.controller.kube.resources import POD, Json, Resource
from moorage.controller.members.health import condition_of
from moorage.controller.nodes.records import Pod, Workload
from moorage.framework import api
from moorage.framework.host import STARTING, read_report

_MOST_WAITS = 8
_TEMPLATE_GENERATION = "resourcetemplate.karmada.io/generation"


class Kind(NamedTuple):
    resource: Resource
    fields: str
    """Those of its status that are passed on."""
    rising: tuple[str, ...] = ()
    """It is healthy if none of these counts is below the one before. `asked` is `spec.replicas`."""


def _apps(kind: str, fields: str, *rising: str) -> Kind:
    return Kind(Resource("apps", "v1", f"{kind.lower()}s", kind, True), f"{fields} observedGeneration", rising)


_REPLICAS = "replicas readyReplicas availableReplicas"
_ROLLED_OUT = ("asked", "updatedReplicas", "availableReplicas")
CONTROLLERS = (
    _apps("Deployment", f"{_REPLICAS} updatedReplicas unavailableReplicas", *_ROLLED_OUT),
    _apps("StatefulSet", f"{_REPLICAS} updatedReplicas currentReplicas", *_ROLLED_OUT),
    _apps("ReplicaSet", _REPLICAS, "asked", "availableReplicas"),
    _apps(
        "DaemonSet",
        "currentNumberScheduled desiredNumberScheduled updatedNumberScheduled"
        " numberReady numberAvailable numberUnavailable numberMisscheduled",
        *("desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable"),
    ),
    Kind(
        Resource("batch", "v1", "jobs", "Job", True),
        "active ready succeeded failed conditions startTime completionTime",
    ),
)
_GROUPS = {resource.kind: resource.group for resource in (POD, *(kind.resource for kind in CONTROLLERS))}


class Found(NamedTuple):
    uid: str
    healthy: bool
    finished: bool
    status: Json


class Phase(NamedTuple):
    """What a report on a Pod needs beyond its compact record, which a finished one does not have."""

    uid: str
    phase: str
    reason: str


def workload_of(binding: Json) -> Workload | None:
    """None if it cannot be reported on. A pod's record names no group, so nor can a namesake of a watched kind."""
    resource = binding["spec"]["resource"]
    namespace = resource.get("namespace") or binding["metadata"].get("namespace")
    group, kind = resource["apiVersion"].rpartition("/")[0], resource["kind"]
    replicas = binding["spec"].get("replicas", binding["spec"].get("initialReplicas"))
    reported = _GROUPS[kind] == group if kind in _GROUPS else replicas
    return Workload(namespace, kind, resource["name"]) if namespace and reported else None


def has_finished(kind: str, status: Json) -> bool:
    return read_report(api.AggregatedStatusItem(cluster_name="", status=status), kind).finished


def read_workload(kind: Kind, obj: Json) -> Found:
    meta, stated = obj["metadata"], obj.get("status") or {}
    status = _given({name: stated.get(name) for name in kind.fields.split()})
    if "conditions" in status:
        status["conditions"] = list(map(_given, status["conditions"]))
    if not kind.rising:
        return Found(meta["uid"], True, has_finished(kind.resource.kind, status), status)
    status["generation"] = meta.get("generation", 0)
    template = (meta.get("annotations") or {}).get(_TEMPLATE_GENERATION, "")
    if template.isdecimal() and len(template) < 19:
        status["resourceTemplateGeneration"] = int(template)
    # Such as a quota in the member: there is then no pod to tell of it.
    if (failure := condition_of(stated.get("conditions") or [], "ReplicaFailure")).get("status") == "True":
        status["cause"] = failure.get("reason", "ReplicaFailure")
    counts = [obj["spec"].get("replicas", 0) if name == "asked" else stated.get(name, 0) for name in kind.rising]
    healthy = stated.get("observedGeneration", 0) >= status["generation"] and counts == sorted(counts)
    return Found(meta["uid"], healthy, False, status)


def lone_pod(phase: Phase, pod: Pod | None) -> Found:
    ready = bool(pod and pod.ready)
    status: Json = {"phase": phase.phase, "conditions": [{"type": "Ready", "status": str(ready)}]}
    status |= {"reason": phase.reason} if phase.reason else {}
    return Found(phase.uid, ready or phase.phase == "Succeeded", has_finished(POD.kind, status), status)


def known_by_pods(pods: Collection[Pod]) -> Found:
    """For a kind that is not watched."""
    ready = [pod.ready for pod in pods if not pod.deleting]
    return Found("", bool(ready) and all(ready), False, {"replicas": len(ready), "readyReplicas": sum(ready)})


def with_pods(found: Found, pods: Collection[Pod], *, name_nodes: bool) -> Found:
    live = [] if found.finished else [pod for pod in pods if not pod.deleting]
    status = found.status | {"unschedulable": _waits(live)}
    if causes := Counter(pod.cause for pod in live if pod.cause):
        status["cause"] = min(causes, key=lambda cause: (cause in STARTING, -causes[cause], cause))
    if name_nodes and (nodes := Counter(pod.node for pod in live if pod.node)):
        status["nodes"] = dict(nodes)
    return found._replace(status=status)


def _given(fields: Json) -> Json:
    """The hub drops a null, so what it holds would never equal the report."""
    return {name: value for name, value in fields.items() if value is not None}


def _waits(pods: list[Pod]) -> list[Json]:
    """Neighbours are merged toward the later time, so that no pod seems to have waited longer than it has."""
    waits = sorted(Counter(pod.unschedulable_since for pod in pods if pod.unschedulable_since).items())
    size = math.ceil(len(waits) / _MOST_WAITS) or 1
    groups = (waits[start : start + size] for start in range(0, len(waits), size))
    return [{"replicas": sum(count for _, count in group), "since": group[-1][0]} for group in groups]
