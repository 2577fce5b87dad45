"""A request to place one workload."""

from typing import Annotated

from moorage.framework.api.binding_status import BindingStatus
from moorage.framework.api.failover import Failover, GracefulEvictionTask
from moorage.framework.api.meta import KubernetesObject
from moorage.framework.api.model import ATOMIC, Count, Flag, Int32, NonNegative, Schema, Time, model, one_of
from moorage.framework.api.placement import Placement
from moorage.framework.api.scheduling import Scheduling
from moorage.framework.api.selectors import LabelSelector
from moorage.framework.api.workload import Component, ObjectReference, ReplicaRequirements, TargetCluster


@model
class BindingSnapshot:
    name: str
    """The name of the binding that needs this workload."""
    namespace: str = ""
    """Its namespace; empty for a ClusterResourceBinding."""
    clusters: tuple[TargetCluster, ...] = ()
    """Where that binding is placed."""


@model
class SchedulePriority:
    priority: Annotated[Int32, Schema(default=0)] = 0
    """Higher numbers are decided first."""
    preemption_policy: Annotated[str, one_of("PreemptLowerPriority")] = ""
    """PreemptLowerPriority may evict bindings of a lower priority in the same namespace. Absent means never."""


@model
class SuspendClusters:
    cluster_names: tuple[str, ...] = ()
    """The clusters that get no updates."""


@model
class Suspension:
    scheduling: Flag = False
    """While true, the scheduler leaves this binding alone."""
    dispatching: Flag = False
    """While true, nothing is delivered to any cluster."""
    dispatching_on_clusters: SuspendClusters | None = None
    """Pauses delivery to some clusters only."""


@model
class WorkloadAffinityGroups:
    affinity_group: str = ""
    """The group that this workload runs with."""
    anti_affinity_group: str = ""
    """The group that this workload stays away from."""


@model
class BindingSpec:
    resource: ObjectReference
    """The workload to place."""
    replicas: Count = 0
    """How many replicas it has. Leave it out for a kind that has none."""
    initial_replicas: NonNegative = 0
    """Stands in for replicas while that is absent, so that a file can leave replicas to whoever scales the binding."""
    replica_requirements: ReplicaRequirements | None = None
    """What each replica needs."""
    components: tuple[Component, ...] = ()
    """The parts of a workload that has several pod templates."""
    pod_selector: Annotated[LabelSelector, ATOMIC] | None = None
    """Selects the workload's pods in a member cluster, so that a preemption can tell what evicting it would free."""
    placement: Placement | None = None
    """Where the workload may run, and how its replicas are shared out."""
    scheduling: Scheduling | None = None
    """Settings that only moorage knows: preferences, limits, preemption, queues, gangs and dependencies."""
    scheduler_name: str = ""
    """The scheduler profile that decides this binding. Empty means default-scheduler."""
    schedule_priority: SchedulePriority | None = None
    """The binding's rank when several compete."""
    reschedule_triggered_at: Time | None = None
    """Set this to a time after status.lastScheduledTime to have the binding placed afresh."""
    suspension: Suspension | None = None
    """Pauses scheduling or delivery."""
    clusters: tuple[TargetCluster, ...] = ()
    """The placement, on Karmada. Standalone it is only a starting point, and the result is in status.clusters."""
    graceful_eviction_tasks: tuple[GracefulEvictionTask, ...] = ()
    """Clusters that the workload is leaving. They are not chosen while they are listed."""
    workload_affinity_groups: WorkloadAffinityGroups | None = None
    """The groups that placement.workloadAffinity puts this workload in."""
    failover: Failover | None = None
    """How Karmada's controllers move the workload after a failure."""
    required_by: tuple[BindingSnapshot, ...] = ()
    """Bindings that need this workload beside them; Karmada delivers it to their clusters too."""
    propagate_deps: Flag = False
    """Has Karmada also deliver what the workload refers to, such as ConfigMaps and Secrets."""
    conflict_resolution: Annotated[str, one_of("Abort", "Overwrite"), Schema(default="Abort")] = "Abort"
    """What Karmada does when a member cluster already has an object of this name."""
    preserve_resources_on_deletion: Flag = False
    """Has Karmada leave the delivered copies in place when the workload is deleted."""


@model
class ResourceBinding(KubernetesObject):
    """Asks for a namespaced workload to be placed on clusters, and holds the answer."""

    spec: BindingSpec
    """The workload, and the rules for placing it."""
    status: BindingStatus | None = None
    """The decision, and the reasons for it."""


@model
class ClusterResourceBinding(ResourceBinding):
    """Asks for a cluster-scoped workload to be placed on clusters, and holds the answer."""
