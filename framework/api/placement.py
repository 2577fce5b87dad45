"""Where a workload may run, and how its replicas are shared out."""

from typing import Annotated

from pydantic import Field

from moorage.framework.api.model import Int64, Schema, model, one_of
from moorage.framework.api.selectors import AffinityTerm, ClusterAffinity

# Karmada's schema gives these no width, so neither may ours.
_Groups = Annotated[int, Field(strict=True, ge=0, le=2**63 - 1)]


@model
class Toleration:
    key: str = ""
    """The taint key to tolerate. Empty, with operator Exists, tolerates every key."""
    operator: str = ""
    """Equal (the default) compares the taint's value; Exists accepts any value.
    Gt and Lt compare integers, for node taints only."""
    value: str = ""
    """The taint value to tolerate, or to compare with."""
    effect: str = ""
    """The taint effect to tolerate. Empty tolerates every effect."""
    toleration_seconds: Int64 | None = None
    """How long to stay after a NoExecute taint appears. Unset means for ever."""


@model
class SpreadConstraint:
    spread_by_field: Annotated[str, one_of("cluster", "region", "zone", "provider")] = ""
    """Groups clusters by this property. Use either this or spreadByLabel."""
    spread_by_label: str = ""
    """Groups clusters by their value for this label key."""
    min_groups: _Groups = 0
    """The fewest groups that the workload must reach."""
    max_groups: _Groups = 0
    """The most groups that the workload may reach."""


@model
class StaticWeight:
    target_cluster: ClusterAffinity
    """The clusters that get this weight."""
    weight: Annotated[Int64, Schema(minimum=1)]
    """The share of each matching cluster, relative to the other clusters' weights."""


@model
class WeightPreference:
    static_weight_list: tuple[StaticWeight, ...] = ()
    """Fixed weights for groups of clusters."""
    dynamic_weight: Annotated[str, one_of("AvailableReplicas")] = ""
    """AvailableReplicas weighs each cluster by the replicas it has room for, and overrides staticWeightList."""


@model
class ReplicaScheduling:
    replica_scheduling_type: Annotated[str, one_of("Duplicated", "Divided"), Schema(default="Divided")] = "Divided"
    """Duplicated runs all the replicas on every chosen cluster. Divided shares them out."""
    replica_division_preference: Annotated[str, one_of("Aggregated", "Weighted")] = ""
    """For Divided: Aggregated packs replicas into few clusters, and Weighted follows weightPreference."""
    weight_preference: WeightPreference | None = None
    """The weights for a Weighted division. Without it, clusters weigh the same."""


@model
class WorkloadAffinityTerm:
    group_by_label_key: str
    """Workloads with the same value for this label form a group."""


@model
class WorkloadAffinity:
    affinity: WorkloadAffinityTerm | None = None
    """Keeps the workload on the clusters where its group runs."""
    anti_affinity: WorkloadAffinityTerm | None = None
    """Keeps the workload off the clusters where its group runs."""


@model
class Placement:
    cluster_affinity: ClusterAffinity | None = None
    """The clusters that may be used. Use either this or clusterAffinities; with neither, every cluster may."""
    cluster_affinities: tuple[AffinityTerm, ...] = ()
    """Alternative groups of clusters, tried in order until one fits."""
    cluster_tolerations: tuple[Toleration, ...] = ()
    """The cluster taints that this workload puts up with."""
    spread_constraints: tuple[SpreadConstraint, ...] = ()
    """How many clusters, zones, regions or other groups the workload must span."""
    replica_scheduling: ReplicaScheduling | None = None
    """How replicas are given to the chosen clusters. Without it, each cluster runs all of them."""
    workload_affinity: WorkloadAffinity | None = None
    """Places the workload with, or away from, other workloads."""
