"""The API objects as immutable models: camelCase in JSON, snake_case in Python."""

from moorage.framework.api.binding import (
    BindingSnapshot,
    BindingSpec,
    ClusterResourceBinding,
    ResourceBinding,
    SchedulePriority,
    SuspendClusters,
    Suspension,
    WorkloadAffinityGroups,
)
from moorage.framework.api.binding_status import (
    AggregatedStatusItem,
    AppliedPlacement,
    BindingStatus,
    Decision,
    DecisionScore,
    Nomination,
    Promise,
    Rejection,
    Victim,
)
from moorage.framework.api.cluster import (
    AllocatableModeling,
    APIEnablement,
    APIResource,
    Cluster,
    ClusterSpec,
    ClusterStatus,
    NodeSummary,
    PodSummary,
    ResourceModel,
    ResourceModelRange,
    ResourceSummary,
    SecretReference,
    Taint,
)
from moorage.framework.api.codec import InvalidObject, dump, format_location, parse
from moorage.framework.api.failover import (
    ApplicationFailover,
    ClusterFailover,
    DecisionConditions,
    Failover,
    GracefulEvictionTask,
    StatePreservation,
    StatePreservationRule,
)
from moorage.framework.api.kinds import KINDS, Kind
from moorage.framework.api.meta import Condition, KubernetesObject, ObjectMeta
from moorage.framework.api.model import format_time
from moorage.framework.api.nodes import NodeGroup, NodePool, NodeRoom, NodeTaint, ReportedNode
from moorage.framework.api.placement import (
    Placement,
    ReplicaScheduling,
    SpreadConstraint,
    StaticWeight,
    Toleration,
    WeightPreference,
    WorkloadAffinity,
    WorkloadAffinityTerm,
)
from moorage.framework.api.quantity import MAX_COUNT, Quantity, ResourceList, count, format_count, parse_quantity
from moorage.framework.api.scheduling import (
    Dependency,
    Gang,
    PolicySelector,
    PreferredCluster,
    Queue,
    QueueSpec,
    QueueStatus,
    Scheduling,
    SchedulingPolicy,
    SchedulingPolicySpec,
)
from moorage.framework.api.selectors import (
    AffinityTerm,
    ClusterAffinity,
    FieldSelector,
    LabelSelector,
    OverflowAffinity,
    Requirement,
)
from moorage.framework.api.workload import (
    Component,
    ComponentRequirements,
    NodeClaim,
    NodeSelector,
    NodeSelectorTerm,
    ObjectReference,
    ReplicaRequirements,
    TargetCluster,
)

__all__ = [
    "KINDS", "MAX_COUNT", "APIEnablement", "APIResource", "AffinityTerm", "AggregatedStatusItem", "AllocatableModeling",
    "ApplicationFailover", "AppliedPlacement", "BindingSnapshot", "BindingSpec", "BindingStatus", "Cluster",
    "ClusterAffinity", "ClusterFailover", "ClusterResourceBinding", "ClusterSpec", "ClusterStatus", "Component",
    "ComponentRequirements", "Condition", "Decision", "DecisionConditions", "DecisionScore", "Dependency", "Failover",
    "FieldSelector", "Gang", "GracefulEvictionTask", "InvalidObject", "Kind", "KubernetesObject", "LabelSelector",
    "NodeClaim", "NodeGroup", "NodePool", "NodeRoom", "NodeSelector", "NodeSelectorTerm", "NodeSummary", "NodeTaint",
    "Nomination", "ObjectMeta", "ObjectReference", "OverflowAffinity", "Placement", "PodSummary", "PolicySelector",
    "PreferredCluster", "Promise", "Quantity", "Queue", "QueueSpec", "QueueStatus", "Rejection", "ReplicaRequirements",
    "ReplicaScheduling", "ReportedNode", "Requirement", "ResourceBinding", "ResourceList", "ResourceModel",
    "ResourceModelRange", "ResourceSummary", "SchedulePriority", "Scheduling", "SchedulingPolicy",
    "SchedulingPolicySpec", "SecretReference", "SpreadConstraint", "StatePreservation", "StatePreservationRule",
    "StaticWeight", "SuspendClusters", "Suspension", "Taint", "TargetCluster", "Toleration", "Victim",
    "WeightPreference", "WorkloadAffinity", "WorkloadAffinityGroups", "WorkloadAffinityTerm", "count", "dump",
    "format_count", "format_location", "format_time", "parse", "parse_quantity",
]  # fmt: skip
