"""A binding as plugins see it. One form serves ResourceBinding and ClusterResourceBinding."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, Protocol

import orjson

from moorage.framework import api
from moorage.framework.api.model import model
from moorage.framework.errors import Reason
from moorage.framework.objects.cluster import LAST_APPLIED, Resources, counted
from moorage.framework.objects.finished import FINISHED, End, ends_of, rules_for_the_rest, with_ends
from moorage.framework.objects.limits import CLUSTERS, LABELS, within_limits
from moorage.framework.objects.node_rules import NodeRules, node_rules
from moorage.framework.objects.progress import is_outdated, is_progress_condition
from moorage.framework.objects.raw_spec import EMPTY_RAW_SPEC, RawSpec, read_raw_placement, read_raw_spec
from moorage.framework.objects.record import NOTHING, Record, Targets
from moorage.framework.objects.reports import SCALABLE_KINDS, MemberReport, read_reports
from moorage.framework.objects.running import RUNNING, Running, read_running
from moorage.framework.objects.salvage import salvage
from moorage.framework.objects.spec_moves import TASKS, without_own_tasks
from moorage.framework.objects.stored import APPLIED_PLACEMENT, SCHEDULED, STATE, binding_key, read_record

DEFAULT_SCHEDULER = "default-scheduler"
PODS = "pods"


class Strategy(Enum):
    DUPLICATED = "Duplicated"
    STATIC_WEIGHT = "StaticWeight"
    DYNAMIC_WEIGHT = "DynamicWeight"
    AGGREGATED = "Aggregated"


class PodGroup(NamedTuple):
    """Pods that are alike."""

    pods: int
    requests: Resources
    rules: NodeRules


@dataclass(frozen=True, slots=True, kw_only=True)
class Binding:
    key: str
    """`namespace/name`, or the name alone for a ClusterResourceBinding."""
    namespace: str
    name: str
    uid: str
    generation: int
    resource_version: str
    created: float
    deleting: bool
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    spec: api.BindingSpec
    """Without `clusters`: read `previous` for those."""
    scheduling: api.Scheduling
    """`spec.scheduling` laid over the SchedulingPolicies that select the binding."""
    requests: Resources
    """What one replica needs, its pod included; or one whole set, if `is_set`."""
    pod_groups: tuple[PodGroup, ...] = ()
    """The pods that those requests are for."""
    record: Record
    reports: Mapping[str, MemberReport]
    other_conditions: tuple[Mapping[str, Any], ...]
    problem: str
    """Why the object cannot be read, if so. Its other fields then hold what could be."""
    problem_is_inherited: bool = False
    """Whether the problem is that of a SchedulingPolicy, and so goes when that is mended."""
    spec_digest: int | None = field(default=None, compare=False, repr=False)
    """Tells whether the spec of a later version has to be read."""
    record_in_spec: bool = field(default=False, compare=False, repr=False)
    """Whether it is stored as on Karmada."""
    raw_spec: RawSpec = field(default=EMPTY_RAW_SPEC, compare=False, repr=False)
    """Empty unless `record_in_spec`."""

    scheduled_condition: tuple[Mapping[str, Any], ...] = field(default=(), compare=False, repr=False)
    """As it is stored, for a write of Running to send back. Kept only where there is Running to write."""
    progress_is_outdated: bool = field(default=False, compare=False, repr=False)
    """Whether what kstatus and autoscalers read of its status has to be written anew."""
    running: Running | None = None
    """The Running condition, as it is stored."""
    finished: Mapping[str, End] = field(init=False, compare=False, repr=False)
    """The clusters where it has run to its end. It holds no room there."""

    def __post_init__(self) -> None:
        has_any = self.reports or self.record.notes
        object.__setattr__(self, "finished", ends_of(self.spec, self.record, self.reports) if has_any else NOTHING)

    @property
    def kind(self) -> str:
        return "ResourceBinding" if self.namespace else "ClusterResourceBinding"

    @property
    def scheduler_name(self) -> str:
        return self.spec.scheduler_name or DEFAULT_SCHEDULER

    @property
    def priority(self) -> int:
        return self.spec.schedule_priority.priority if self.spec.schedule_priority else 0

    @property
    def replicas(self) -> int:
        return self.spec.replicas

    @property
    def placement(self) -> api.Placement:
        return self.spec.placement or _EVERYWHERE

    @property
    def previous(self) -> Targets:
        """The placement as it is stored."""
        return self.record.clusters

    @property
    def strategy(self) -> Strategy:
        return _strategy(self.spec)

    @property
    def is_workload(self) -> bool:
        """Whether the spec speaks of replicas at all. A ConfigMap's does not."""
        return _is_workload(self.spec)

    @property
    def is_set(self) -> bool:
        """Whether it is made of components that run together. Each chosen cluster then holds one whole set."""
        return _is_set(self.spec)

    @property
    def needs_one_cluster(self) -> bool:
        """Whether it has components and must be on exactly one cluster. Karmada counts whole sets only then."""
        return bool(self.spec.components) and any(
            (rule.spread_by_field, rule.min_groups, rule.max_groups) == ("cluster", 1, 1)
            for rule in self.placement.spread_constraints
        )

    @property
    def target_components(self) -> tuple[api.TargetComponent, ...]:
        """The component list that a placement of the current spec has in its cluster entry."""
        if len(self.spec.components) < 2 or not self.needs_one_cluster:
            return ()
        return tuple(api.TargetComponent(name=part.name, replicas=part.replicas) for part in self.spec.components)

    @property
    def has_replicas(self) -> bool:
        """Whether there are replicas to assign, as opposed to clusters just being listed."""
        return self.spec.replicas > 0 and not _is_set(self.spec)

    @property
    def is_scaled_to_zero(self) -> bool:
        """The spec alone cannot say: with no requirements, a Deployment at 0 looks like a ConfigMap."""
        if self.spec.replicas or self.is_set:
            return False
        had_replicas = bool(self.record.requests) or any(self.previous.values())
        return self.is_workload or had_replicas or self.spec.resource.kind in SCALABLE_KINDS

    @property
    def is_over(self) -> bool:
        """Whether all of it has finished."""
        ends = self.finished
        if not ends or any(name not in ends for name, n in self.previous.items() if n or not self.has_replicas):
            return False
        # A part that lost its cluster has yet to run.
        lost_some = self.spec.graceful_eviction_tasks or self.record.reason not in _NOTHING_LOST
        is_owed = (
            self.strategy is not Strategy.DUPLICATED and sum(end.replicas for end in ends.values()) < self.replicas
        )
        return not (lost_some and is_owed) or any(end.failed for end in ends.values())

    def unfinished(self) -> Binding:
        """The part that has not finished, as a binding of its own."""
        ends, spec, record = self.finished, self.spec, self.record
        clusters = {name: count for name, count in self.previous.items() if name not in ends}
        if self.has_replicas and self.strategy is not Strategy.DUPLICATED:
            left, copies = max(self.replicas - sum(end.replicas for end in ends.values()), 0), 0
            spec = replace(spec, replicas=left or sum(clusters.values()))
        else:
            copies = len(self.previous) - len(clusters)
        notes = with_ends(record.notes, {name: end._replace(replicas=0) for name, end in ends.items()})
        spec = replace(spec, placement=rules_for_the_rest(self.placement, copies))
        return replace(self, spec=spec, record=record._replace(clusters=clusters, notes=notes))

    def units(self, replicas: int) -> int:
        """How many times `requests` a listed cluster with these replicas uses."""
        return replicas or int(self.is_set)

    def unplaced(self, targets: Targets) -> int:
        """The replicas that a placement lacks: of the total, or if they are Duplicated, of its copies."""
        if not self.has_replicas:
            return 0
        replicas, placed = self.spec.replicas, sum(targets.values())
        if not placed or self.strategy is not Strategy.DUPLICATED:
            return max(0, replicas - placed)
        return min(sum([replicas - count for count in targets.values() if 0 < count < replicas]), 2**31 - 1)

    def asks_the_same(self, other: Binding) -> bool:
        """Whether the two differ at most in what controllers store on them."""
        return self._request() == other._request()

    def _request(self) -> tuple[object, ...]:
        return (self.uid, self.spec, self.scheduling, self.labels, self.annotations, self.deleting, self.problem)


@model
class _Placed:
    clusters: tuple[api.TargetCluster, ...] = ()
    graceful_eviction_tasks: tuple[api.GracefulEvictionTask, ...] = ()


_NOTHING_LOST = ("", Reason.SUCCESS, Reason.PARTIALLY_SCHEDULED)
_UNPLACED = _Placed()
NO_SCHEDULING = api.Scheduling()
_EVERYWHERE = api.Placement()
_NO_STATUS = api.BindingStatus()
_NO_SPEC = api.BindingSpec(resource=api.ObjectReference(api_version="", kind="", name=""))
_BOOKKEEPING = (LAST_APPLIED, APPLIED_PLACEMENT, STATE)


class BindingReader(Protocol):
    def __call__(self, obj: dict[str, Any], earlier: Binding | None = None) -> Binding: ...


def read_binding(obj: Mapping[str, Any], earlier: Binding | None = None, *, record_in_spec: bool = False) -> Binding:
    """Never fails on a stored object: whatever is wrong with it goes into `problem`.

    Most changes leave the spec alone, and it is then taken from `earlier`, which is another version of the binding.
    """
    problems: list[str] = []
    meta = salvage(api.ObjectMeta, obj, "metadata", problems) or api.ObjectMeta()
    asked, listed = obj.get("spec"), None
    if isinstance(asked, dict) and "clusters" in asked:
        listed = (asked := dict(asked)).pop("clusters")
    if isinstance(asked, dict) and "initialReplicas" in asked:
        asked = {"replicas": asked["initialReplicas"]} | asked
    asked, own_tasks = without_own_tasks(asked)
    if not record_in_spec and APPLIED_PLACEMENT in meta.annotations:
        asked = _with_applied_rules(asked, meta.annotations[APPLIED_PLACEMENT], problems)
    spec_text = _as_json(asked)
    other_tasks = asked.get(TASKS) if isinstance(asked, dict) else None
    spec_digest = hash(spec_text) if spec_text else None
    if earlier and spec_digest and earlier.spec_digest == spec_digest and not earlier.problem:
        spec, requests, pod_groups = earlier.spec, earlier.requests, earlier.pod_groups
        raw_placement = earlier.raw_spec.placement
    else:
        asked, excess = within_limits(api.BindingSpec, asked, "spec")
        problems += [str(excess)] if excess else []
        spec = salvage(api.BindingSpec, {"spec": asked}, "spec", problems, size=len(spec_text)) or _NO_SPEC
        pod_groups = _pod_groups(spec)
        requests = _requests(pod_groups)
        is_valid = spec_text and spec is not _NO_SPEC and not problems
        raw_placement = read_raw_placement(asked) if record_in_spec and is_valid else ""
    stored = {"spec": {"clusters": listed or [], TASKS: own_tasks}} if listed or own_tasks else None
    placed = (salvage(_Placed, stored, "spec", problems) if stored else None) or _UNPLACED
    # These two are never cut: one is the placement, and the other says who decides the binding and in which queue.
    if len(placed.clusters) > CLUSTERS.most:
        problems.append(str(CLUSTERS.excess(("spec", "clusters"), len(placed.clusters))))
    if len(meta.labels) > LABELS.most:
        problems.append(str(LABELS.excess(("metadata", "labels"), len(meta.labels))))
    # The explanation is most of a status, and nothing reads it back.
    raw_status = {name: value for name, value in (obj.get("status") or {}).items() if name != "decision"}
    parsed = salvage(api.BindingStatus, {"status": raw_status}, "status", problems) if raw_status else None
    status = parsed or _NO_STATUS
    namespace = "" if obj.get("kind") == "ClusterResourceBinding" else sys.intern(meta.namespace)
    if requests and max(requests.values()) > api.MAX_COUNT:
        problems.append("spec.components: their requests add up to more than can be counted")
        requests, pod_groups = NOTHING, ()
    has_clusters = raw_status.get("clusters") is not None
    record = read_record(meta, placed.clusters, placed.graceful_eviction_tasks, status, has_clusters, record_in_spec)
    if record.components and not record.requests and (placed_size := _compute_placed_size(spec, record)) != requests:
        record = record._replace(requests=placed_size)
    running = read_running(status.conditions) if status.conditions else None
    conditions = raw_status.get("conditions") or ()
    if record_in_spec:
        # Our own CRDs give it a default. Left there, it would keep `kubectl wait` waiting.
        outdated = "observedGeneration" in raw_status
    else:
        outdated = is_outdated(raw_status, record, _strategy(spec) is Strategy.DUPLICATED)
    is_heard = outdated or running or status.aggregated_status or FINISHED in record.notes
    ours = (SCHEDULED, RUNNING) if running else (SCHEDULED,)
    return Binding(
        key=binding_key(namespace, meta.name),
        namespace=namespace,
        name=meta.name,
        uid=meta.uid,
        generation=meta.generation,
        resource_version=meta.resource_version,
        created=meta.creation_timestamp.timestamp() if meta.creation_timestamp else 0.0,
        deleting=meta.deletion_timestamp is not None,
        labels=meta.labels or NOTHING,
        annotations={key: value for key, value in meta.annotations.items() if key not in _BOOKKEEPING} or NOTHING,
        spec=spec,
        scheduling=spec.scheduling or NO_SCHEDULING,
        requests=requests,
        pod_groups=pod_groups,
        record=record,
        reports=read_reports(status.aggregated_status, spec.resource.kind),
        other_conditions=tuple(c for c in conditions if c.get("type") not in ours and not is_progress_condition(c)),
        scheduled_condition=tuple(c for c in conditions if c.get("type") == SCHEDULED) if is_heard else (),
        progress_is_outdated=outdated,
        running=running,
        problem=problems[0] if problems else "",
        spec_digest=spec_digest,
        record_in_spec=record_in_spec,
        raw_spec=read_raw_spec(listed, other_tasks, raw_placement) if record_in_spec else EMPTY_RAW_SPEC,
    )


def needs_progress(binding: Binding) -> bool:
    """Whether its progress is worth a write of its own. On Karmada there is none to keep."""
    return binding.progress_is_outdated and not binding.record_in_spec


def _with_applied_rules(spec: Any, applied: str, problems: list[str]) -> Any:
    """Old releases of Karmada kept the rules in the policy, so on their bindings only the annotation has them."""
    if not applied or not isinstance(spec, dict) or spec.get("placement") is not None:
        return spec
    try:
        return spec | {"placement": orjson.loads(applied)}
    except orjson.JSONDecodeError:
        problems.append(
            f"spec.placement: is missing, and the annotation {APPLIED_PLACEMENT} is no JSON. Set the field."
        )
        return spec


def _as_json(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        return b""


def _strategy(spec: api.BindingSpec) -> Strategy:
    rules = (spec.placement or _EVERYWHERE).replica_scheduling
    if rules is None or rules.replica_scheduling_type == "Duplicated":
        return Strategy.DUPLICATED
    if rules.replica_division_preference == "Aggregated":
        return Strategy.AGGREGATED
    dynamic = rules.weight_preference is not None and rules.weight_preference.dynamic_weight
    return Strategy.DYNAMIC_WEIGHT if dynamic else Strategy.STATIC_WEIGHT


def _is_workload(spec: api.BindingSpec) -> bool:
    return bool(spec.replicas or spec.replica_requirements or spec.components)


def _is_set(spec: api.BindingSpec) -> bool:
    if len(spec.components) == 1:
        return not spec.replicas and spec.replica_requirements is None
    return bool(spec.components)


def _pod_groups(spec: api.BindingSpec) -> tuple[PodGroup, ...]:
    if _is_set(spec):
        parts = [(part.replicas, part.replica_requirements) for part in spec.components if part.replicas]
    else:
        only_component = spec.components[0].replica_requirements if spec.components else None
        parts = [(1, spec.replica_requirements or only_component)] if _is_workload(spec) else []
    return tuple([PodGroup(n, pod_requests(each), node_rules(each.node_claim if each else None)) for n, each in parts])


def _compute_placed_size(spec: api.BindingSpec, record: Record) -> Resources:
    """Returns the requests of the set that `record.components` lists, as Karmada's rules store no size."""
    replicas = {part.name: part.replicas for part in record.components}
    placed = tuple(replace(part, replicas=replicas.get(part.name, 0)) for part in spec.components)
    size = _requests(_pod_groups(replace(spec, components=placed)))
    return {resource: min(amount, api.MAX_COUNT) for resource, amount in size.items()} or NOTHING


def _requests(groups: tuple[PodGroup, ...]) -> Resources:
    if len(groups) == 1 and groups[0].pods == 1:
        return groups[0].requests
    total: Counter[str] = Counter()
    for pods, requests, _ in groups:
        total.update({name: amount * pods for name, amount in requests.items()})
    return dict(total) or NOTHING


def pod_requests(requirements: api.ComponentRequirements | None) -> Resources:
    """The counted requests above zero, and the pod itself."""
    requested = counted(requirements.resource_request) if requirements else {}
    return {PODS: 1} | {resource: amount for resource, amount in requested.items() if amount}
