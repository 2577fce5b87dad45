"""A cluster as plugins see it."""

import functools
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import orjson

from moorage.framework import api
from moorage.framework.objects.nodes import OUT_OF_SERVICE, NodeFigures, Nodes, read_nodes
from moorage.framework.objects.salvage import salvage

USAGE = "moorage.dev/usage"
MAX_ALLOCATABLE = "moorage.dev/max-allocatable"
MAX_PLACED = "moorage.dev/max-placed"
STALE = "ReportStale"
LISTING_REASON = "Listing"
WATCH_FAILED = "WatchFailed"
# The collector overcomes these by itself, so its reports are worth waiting for.
_REPORTS_DELAYED = (LISTING_REASON, WATCH_FAILED)
_VERSION_DIGITS = 40
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

Resources = Mapping[str, int]
"""Counted amounts by resource: millicores for cpu, whole units for the rest."""
Apis = frozenset[tuple[str, str]]


class Usage(StrEnum):
    DECLARED = "Declared"
    """The figures were written down, so every placement counts on top of them."""
    REPORTED = "Reported"
    """The figures come to include what is placed, so only replicas added lately count on top of them."""


@dataclass(frozen=True, slots=True)
class NodeGrade:
    """`count` nodes that each have at least `free` left, and of at least one resource less than `below`."""

    count: int
    free: Resources
    below: Resources = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    name: str
    uid: str
    version: int = field(default=0, compare=False)
    """Its resourceVersion. 0 if it has none, as in a file."""
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    deleting: bool
    spec: api.ClusterSpec
    provider: str
    region: str
    zones: tuple[str, ...]
    taints: tuple[api.Taint, ...]
    """Where the spec gives no `time_added`, it is when the scheduler first saw the taint, once that is stored."""
    taints_first_seen: tuple[api.Taint, ...]
    ready: bool
    """True unless the cluster has a Ready condition that is not True."""
    ready_since: float | None
    stale: bool = False
    """Whether its collector has fallen silent. It is then not `ready`."""
    reports_workloads: bool = False
    """Whether the collector reports on the workloads that are placed there, or is about to."""
    reports_lost_at: float | None = None
    """Since when it has been unable to."""
    apis: Apis | None
    """Pairs of apiVersion and kind, or None if the cluster lists none."""
    usage: Usage
    allocatable: Resources | None
    """None if the cluster neither declares nor reports any."""
    max_allocatable: Resources
    max_placed: Resources = field(default_factory=dict)
    """The most that placed work may use, whatever else is free."""
    used: Resources
    """Allocated plus allocating."""
    unused: Resources
    """Allocatable less used, by the cluster's own figures alone."""
    out_of_service: Resources = field(default_factory=dict)
    """The part of `unused` that is on reported nodes that are cordoned, unwell or about to be removed."""
    tainted: Resources = field(default_factory=dict)
    """The part of `unused` that is on reported nodes that any taint closes, which includes those."""
    nodes: Nodes | None = None
    """Where they are known. The totals above then follow from them."""
    node_count: int = 0
    """0 if it does not say."""
    grades: tuple[NodeGrade, ...]
    pods: api.PodSummary
    problem: str
    """Why the object is invalid, if it is. Such a cluster keeps what it has and gets nothing new."""

    @property
    def node_source(self) -> str:
        """In words, what tells of its nodes one by one; empty if nothing does."""
        return self.nodes.source if self.nodes else ""

    @property
    def node_digest(self) -> int:
        """Changes when nodes come, go or change, as far as that is known, and not when their use does."""
        kinds: Counter[str] = Counter()
        for kind in self.nodes.layout.kinds if self.nodes else ():
            taints = sorted((taint.key, taint.value, taint.effect) for taint in kind.taints)
            kinds[repr((sorted(kind.labels.items()), taints))] += kind.count
        tables = (self.allocatable or {}, self.max_allocatable, kinds)
        return zlib.crc32(repr([sorted(table.items()) for table in tables]).encode())


_NO_SPEC = api.ClusterSpec()
_NO_STATUS = api.ClusterStatus()
_NO_SUMMARY = api.ResourceSummary()
_NO_PODS = api.PodSummary()


def read_cluster(obj: Mapping[str, Any], default_usage: Usage = Usage.DECLARED) -> Cluster:
    """Never fails on a stored object: whatever is wrong with it goes into `problem`."""
    problems: list[str] = []
    meta = salvage(api.ObjectMeta, obj, "metadata", problems) or api.ObjectMeta()
    spec = salvage(api.ClusterSpec, obj, "spec", problems) or _NO_SPEC
    status, apis = _status_and_apis(obj, problems)
    summary = status.resource_summary or _NO_SUMMARY
    size = spec.capacity or summary.allocatable
    used = {
        resource: summary.allocated.get(resource, 0) + summary.allocating.get(resource, 0)
        for resource in summary.allocated | summary.allocating
    }
    ready = next((condition for condition in status.conditions if condition.type == "Ready"), None)
    reported = next((condition for condition in status.conditions if condition.type == "WorkloadsReported"), None)
    lost_at = reported.last_transition_time if reported and reported.status != "True" else None
    cluster = Cluster(
        name=meta.name,
        uid=meta.uid,
        version=version_number(meta.resource_version),
        labels=meta.labels,
        annotations={key: value for key, value in meta.annotations.items() if key != LAST_APPLIED},
        deleting=meta.deletion_timestamp is not None,
        spec=spec,
        provider=spec.provider,
        region=spec.region,
        zones=spec.zones or ((spec.zone,) if spec.zone else ()),
        taints=tuple(_dated(taint, status.taints_first_seen) for taint in spec.taints),
        taints_first_seen=status.taints_first_seen,
        ready=ready is None or ready.status == "True",
        ready_since=ready.last_transition_time.timestamp() if ready and ready.last_transition_time else None,
        stale=bool(ready and ready.status != "True" and ready.reason == STALE),
        reports_workloads=bool(reported and (reported.status == "True" or reported.reason in _REPORTS_DELAYED)),
        reports_lost_at=lost_at.timestamp() if lost_at else None,
        apis=apis,
        usage=_usage(meta.annotations.get(USAGE, default_usage), problems),
        allocatable=counted(size) if size else None,
        max_allocatable=_amounts(meta.annotations, MAX_ALLOCATABLE, problems),
        max_placed=_amounts(meta.annotations, MAX_PLACED, problems),
        used=counted(used),
        unused=counted({resource: nanos - used.get(resource, 0) for resource, nanos in size.items()}),
        node_count=max(0, status.node_summary.total_num) if status.node_summary else 0,
        grades=_grades(spec.resource_models, summary.allocatable_modelings),
        pods=status.pod_summary or _NO_PODS,
        problem=problems[0] if problems else "",
    )
    report = obj["status"].get("nodeRoom") if isinstance(obj.get("status"), dict) else None
    try:
        figures = read_nodes(spec.node_pools, report) if spec.node_pools or report else None
    except api.InvalidObject as error:
        return replace(cluster, problem=cluster.problem or str(error))
    return _with_nodes(cluster, figures, is_reported=bool(report)) if figures else cluster


def _with_nodes(cluster: Cluster, figures: NodeFigures, *, is_reported: bool) -> Cluster:
    if cluster.max_allocatable and is_reported and all(pool.max_count is None for pool in cluster.spec.node_pools):
        return cluster  # It grows by nodes that nobody has described, so those of today are not its limit.
    size = figures.allocatable | counted(cluster.spec.capacity)
    used = figures.used if is_reported else cluster.used
    grown = {r: amount for r, amount in figures.max_allocatable.items() if r not in cluster.spec.capacity}

    def behind(*prefixes: str) -> Resources:
        free = figures.nodes.free_behind(prefixes) if is_reported else {}
        return {r: amount for r, amount in free.items() if r in size and r not in cluster.spec.capacity}

    return replace(
        cluster,
        nodes=figures.nodes,
        allocatable=size,
        max_allocatable=grown | dict(cluster.max_allocatable),
        used=used,
        unused={resource: amount - used.get(resource, 0) for resource, amount in size.items()},
        out_of_service=behind(*OUT_OF_SERVICE),
        tainted=behind(""),
    )


def version_number(version: object) -> int:
    """A resourceVersion, to compare with others of its kind. 0 if it is no number."""
    return int(version) if isinstance(version, str) and version.isdecimal() and len(version) <= _VERSION_DIGITS else 0


def counted(nanos: Mapping[str, int]) -> dict[str, int]:
    return {resource: max(api.count(resource, amount), -api.MAX_COUNT) for resource, amount in nanos.items()}


def _dated(taint: api.Taint, first_seen: tuple[api.Taint, ...]) -> api.Taint:
    if taint.time_added is not None:
        return taint
    return next((seen for seen in first_seen if replace(seen, time_added=None) == taint), taint)


def _status_and_apis(obj: Mapping[str, Any], problems: list[str]) -> tuple[api.ClusterStatus, Apis | None]:
    """The list of APIs is most of a cluster, and hardly differs between clusters or reports, so each is read once."""
    if isinstance(whole := obj.get("status"), dict) and "nodeRoom" in whole:
        obj = {"status": {key: value for key, value in whole.items() if key != "nodeRoom"}}
    try:
        rest = dict(obj.get("status") or {})
        apis = _known_apis(orjson.dumps(rest.pop("apiEnablements", ())))
    except ValueError, TypeError:
        status = salvage(api.ClusterStatus, obj, "status", problems) or _NO_STATUS
        return status, _apis(status)
    return salvage(api.ClusterStatus, {"status": rest}, "status", problems) or _NO_STATUS, apis


@functools.lru_cache(maxsize=256)
def _known_apis(listing: bytes) -> Apis | None:
    return _apis(api.parse(api.ClusterStatus, {"apiEnablements": orjson.loads(listing)}))


def _apis(status: api.ClusterStatus) -> Apis | None:
    groups = status.api_enablements
    return (
        frozenset((group.group_version, each.kind) for group in groups for each in group.resources) if groups else None
    )


def _usage(value: str, problems: list[str]) -> Usage:
    try:
        return Usage(value)
    except ValueError:
        problems.append(f"metadata.annotations.{USAGE}: must be Declared or Reported, found {value!r}")
        return Usage.DECLARED


@dataclass(frozen=True)
class _Size:
    amounts: api.ResourceList


def _amounts(annotations: Mapping[str, str], key: str, problems: list[str]) -> Resources:
    """Reads `cpu=200,memory=1Ti`, or the same as a JSON object."""
    if not (text := annotations.get(key)):
        return {}
    entries = [re.split("[=:]", entry, maxsplit=1) for entry in re.sub(r"[\s{}\"']", "", text).split(",") if entry]
    try:
        return counted(api.parse(_Size, {"amounts": dict(entries)}).amounts)
    except ValueError:
        problems.append(f"metadata.annotations.{key}: must be like cpu=200,memory=1Ti, found {text[:80]!r}")
        return {}


def _grades(
    models: tuple[api.ResourceModel, ...], modelings: tuple[api.AllocatableModeling, ...]
) -> tuple[NodeGrade, ...]:
    if not (models and modelings):
        return ()
    counts: Counter[int] = Counter()
    for modeling in modelings:
        counts[modeling.grade] += modeling.count
    ranges = {model.grade: model.ranges for model in models}
    return tuple(
        NodeGrade(
            counts[grade],
            counted({span.name: span.min for span in spans}),
            {span.name: min(api.count(span.name, span.max), api.MAX_COUNT) for span in spans},
        )
        for grade, spans in sorted(ranges.items())
    )
