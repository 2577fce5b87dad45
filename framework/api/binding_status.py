"""What is written about a binding. The server checks this schema on every decision, so it has few rules."""

from dataclasses import field
from typing import Annotated, Any

from moorage.framework.api.meta import Condition
from moorage.framework.api.model import ATOMIC, Count, Count64, Flag, Int32, Int64, Time, model, one_of
from moorage.framework.api.workload import TargetCluster


@model
class AggregatedStatusItem:
    cluster_name: str
    """The member cluster that this report is from."""
    applied: Flag = False
    """Whether the workload was delivered there."""
    applied_message: str = ""
    """Why delivery failed, if it did."""
    health: Annotated[str, one_of("Healthy", "Unhealthy", "Unknown")] = ""
    """Whether the workload is healthy there."""
    status: dict[str, Any] = field(default_factory=dict)
    """The workload's own status there, in whatever form its kind has."""


@model
class Promise:
    cluster: str
    """The cluster that was given more replicas."""
    replicas: Count = 0
    """How many were added."""
    since: Time
    """When they were added."""
    used: dict[str, Count64] = field(default_factory=dict)
    """The use that the cluster had reported or been promised before them. Growth past it counts as these replicas."""


@model
class Leaving:
    name: str
    """The cluster."""
    replicas: Count = 0
    """How many keep running there, on top of its entry in status.clusters."""
    since: Time | None = None
    """When they began to leave."""


@model
class Move:
    reason: str = ""
    """Why replicas are leaving, as one CamelCase word."""
    replicas: Count64 = 0
    """How many must be ready on the chosen clusters for the last of them to go."""
    not_before: Time | None = None
    """None of them goes before this time."""


@model
class AppliedPlacement:
    placement: str = ""
    """The placement that the decision was made for, as JSON."""
    requests: dict[str, Count64] = field(default_factory=dict)
    """What one replica was counted as: millicores for cpu, whole units for other resources."""
    promises: tuple[Promise, ...] = ()
    """Recently added replicas that a cluster's reported usage may not include yet."""
    notes: dict[str, str] = field(default_factory=dict)
    """What plugins remember from one decision to the next."""
    move: Move | None = None
    """What status.leaving waits for."""


@model
class Victim:
    namespace: str = ""
    """The preempted binding's namespace; empty for a ClusterResourceBinding."""
    name: str
    """The preempted binding's name."""
    uid: str = ""
    """The preempted binding's UID."""
    keep: tuple[TargetCluster, ...] = ()
    """The placement that it is left with."""


@model
class Nomination:
    clusters: tuple[TargetCluster, ...] = ()
    """The room that is held."""
    expires: Time
    """When the room is released if the binding is still not placed."""
    victims: tuple[Victim, ...] = ()
    """The bindings that give up the room."""


@model
class DecisionScore:
    cluster: str
    """The cluster's name."""
    total: Int64 = 0
    """The weighted sum of its scores."""
    room: Int64 | None = None
    """How many replicas it had room for, where that is known."""
    plugins: dict[str, Int64] = field(default_factory=dict)
    """The score from each plugin."""


@model
class Rejection:
    plugin: str = ""
    """The plugin that refused."""
    reason: str = ""
    """Why it refused."""
    count: Count = 0
    """How many clusters it refused for this reason."""
    clusters: tuple[str, ...] = ()
    """The first few of them."""
    detail: str = ""
    """The particulars, such as which taint, or how much is missing."""


@model
class Decision:
    summary: str = ""
    """The clusters and their replicas on one line, shortened if there are many."""
    unplaced_replicas: Count = 0
    """How many replicas have no cluster."""
    scores: tuple[DecisionScore, ...] = ()
    """The best of the chosen clusters, and the runners-up."""
    rejections: tuple[Rejection, ...] = ()
    """Why clusters were ruled out."""
    notes: tuple[str, ...] = ()
    """What the decision could not check."""
    move: str = ""
    """If it moved replicas: from where, to where, and why."""


@model
class BindingStatus:
    clusters: tuple[TargetCluster, ...] = ()
    """Where the workload is placed. Present, even if empty, once the scheduler has decided."""
    leaving: tuple[Leaving, ...] = ()
    """Replicas that have been moved, and must keep running until their replacements are ready."""
    conditions: tuple[Condition, ...] = ()
    """The Scheduled condition says whether the last decision succeeded, and Running whether the workload runs."""
    ready: str = ""
    """How many replicas are ready, such as 9/12; or Completed or Failed. Absent where no cluster reports."""
    observed_generation: Int64 = 0
    """The metadata.generation that the last decision was for, whether it succeeded or not; -1 before the first."""
    replicas: Int32 = 0
    """How many of spec.replicas are placed, for the scale subresource. Of Duplicated copies, it counts the largest."""
    selector: str = ""
    """A label selector that matches no pod, because an autoscaler refuses a target without one."""
    scheduler_observed_generation: Int64 = 0
    """The metadata.generation that the scheduler last dealt with."""
    scheduler_observing_affinity_name: str = ""
    """The clusterAffinities term in use."""
    last_scheduled_time: Time | None = None
    """When the binding was last placed."""
    aggregated_status: tuple[AggregatedStatusItem, ...] = ()
    """How the workload is doing on each cluster, written by whatever delivers it."""
    applied_placement: Annotated[AppliedPlacement, ATOMIC] | None = None
    """The scheduler's own record of what its decision was made for."""
    nominated: Annotated[Nomination, ATOMIC] | None = None
    """Room held for this binding after a preemption."""
    decision: Annotated[Decision, ATOMIC] | None = None
    """The reasons behind the last decision."""
