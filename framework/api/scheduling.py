"""What moorage adds to a binding's spec, and the two kinds of its own."""

from dataclasses import field
from typing import Annotated, Literal

from pydantic import Field

from moorage.framework.api.meta import KubernetesObject
from moorage.framework.api.model import ATOMIC, Count, Count64, Flag, Int32, NonNegative, Positive, Schema, model
from moorage.framework.api.quantity import TypedResourceList
from moorage.framework.api.selectors import ClusterAffinity, LabelSelector


@model
class PreferredCluster:
    weight: Annotated[int, Field(strict=True, ge=1, le=100), Schema(format="int32", minimum=1, maximum=100)]
    """How much this preference counts, from 1 to 100."""
    affinity: ClusterAffinity
    """The clusters that are preferred."""


@model
class Gang:
    name: Annotated[str, Schema(minLength=1)]
    """Bindings of one namespace that share this name form a gang."""
    min_members: Positive
    """No member is placed until this many can be."""
    timeout_seconds: Positive = 30
    """How long members hold their room while they wait for the rest. The default is 30."""


@model
class Dependency:
    name: Annotated[str, Schema(minLength=1)]
    """A binding in the same namespace that must be placed first."""
    same_cluster: Flag = False
    """Run only on clusters where that binding runs."""
    max_network_cost: Annotated[Count64, Schema(minimum=0)] | None = None
    """Run only on clusters that reach that binding at this network cost or less."""


@model
class Scheduling:
    """Every field is None when unset, so that a binding's own fields can be laid over a policy's."""

    preferred_clusters: tuple[PreferredCluster, ...] | None = None
    """Clusters to favour among those that fit."""
    min_replicas_per_cluster: NonNegative | None = None
    """A cluster gets at least this many replicas, or none."""
    max_replicas_per_cluster: NonNegative | None = None
    """No cluster gets more replicas than this."""
    allow_partial: Flag | None = None
    """Place the replicas that fit when not all of them do."""
    soft_spread: Flag | None = None
    """Spread as far as possible when the spread constraints cannot be met, instead of failing."""
    fail_back_after_seconds: NonNegative | None = None
    """Return to an earlier clusterAffinities term once it has been fit for this long."""
    move: Literal["Always", "OnFailure", "Never"] | None = None
    """When placed replicas may move to another cluster. OnFailure: not for a scale-up, a rebalance or a fail-back.
    Never: only for a requested reschedule. The default is OnFailure for StatefulSets, Jobs and components, and
    Always for the rest."""
    overlap_seconds: NonNegative | None = None
    """How long moved replicas keep running, where nobody reports whether their replacements are ready."""
    preemption_policy: Literal["Never", "PreemptLowerPriority"] | None = None
    """PreemptLowerPriority may take room from bindings of a lower schedulePriority, in any namespace. Either value
    overrides schedulePriority.preemptionPolicy."""
    hold_room_after_seconds: NonNegative | None = None
    """Once the binding has waited this long, room is kept for it as it frees. Nothing is evicted for that."""
    min_available: NonNegative | None = None
    """Preemption never takes this binding below this many replicas."""
    queue: str | None = None
    """The Queue whose quota this binding counts against."""
    gang: Gang | None = None
    """Places this binding together with others, or not at all."""
    depends_on: tuple[Dependency, ...] | None = None
    """Bindings that this one is placed after, and near."""


@model
class PolicySelector(LabelSelector):
    label_selector: Annotated[LabelSelector, ATOMIC] | None = None
    """Another place to write matchLabels and matchExpressions. If both places are used, both must match."""
    kind: str = ""
    """Matches bindings whose workload (spec.resource) is of this kind."""
    name: str = ""
    """Matches bindings whose workload (spec.resource) has this name."""


@model
class SchedulingPolicySpec:
    selector: PolicySelector | None = None
    """Which bindings of this namespace the policy covers, by their labels or their workload. All parts must match."""
    scheduling: Scheduling | None = None
    """Settings for those bindings. A field in a binding's own spec.scheduling wins."""


@model
class SchedulingPolicy(KubernetesObject):
    """Gives scheduling settings to bindings in its namespace, without editing them."""

    spec: SchedulingPolicySpec
    """The bindings to cover, and their settings."""


@model
class QueueSpec:
    guaranteed: TypedResourceList = field(default_factory=dict)
    """The amount of each resource that this queue is entitled to, across the fleet."""
    max: TypedResourceList = field(default_factory=dict)
    """The most of each resource that this queue may use, borrowing included."""
    namespaces: tuple[str, ...] = ()
    """The namespaces whose bindings may use this queue. Empty means all."""
    max_priority: Int32 | None = None
    """A binding with a higher schedulePriority is not placed through this queue."""


@model
class QueueStatus:
    used: dict[str, str] = field(default_factory=dict)
    """What the queue's placed bindings request, by resource."""
    pending: Count = 0
    """How many of its bindings are waiting to be placed."""
    scheduled: Count = 0
    """How many of its bindings are placed."""


@model
class Queue(KubernetesObject):
    """A share of the fleet, used by the bindings that name it in scheduling.queue."""

    spec: QueueSpec | None = None
    """The quota, and who may use it."""
    status: QueueStatus | None = None
    """Current use, written by the scheduler."""
