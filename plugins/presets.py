"""The profiles that a configuration starts from.

A plugin runs at every point that it can serve, in the order of its preset's list. At Select, Assign and Bind the order
is reversed, so that a plugin added to a preset is asked before the preset's own.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from moorage.framework import Profile
from moorage.plugins.default.bounded_assign import BoundedAssign
from moorage.plugins.default.default_rules import DefaultRules
from moorage.plugins.default.fail_back import FailBack
from moorage.plugins.default.node_fit import NodeFit
from moorage.plugins.default.node_room import NodeRoom
from moorage.plugins.default.resource_fit import ResourceFit
from moorage.plugins.default.spread_select import SpreadSelect
from moorage.plugins.default_binder import DefaultBinder
from moorage.plugins.dependencies.dependencies import Dependencies
from moorage.plugins.dependencies.network_cost import NetworkCost
from moorage.plugins.dependencies.required_by import RequiredBy
from moorage.plugins.filters.api_enablement import APIEnablement
from moorage.plugins.filters.cluster_affinity import ClusterAffinity
from moorage.plugins.filters.cluster_eviction import ClusterEviction
from moorage.plugins.filters.cluster_ready import ClusterReady
from moorage.plugins.filters.spread_constraint import SpreadConstraint
from moorage.plugins.filters.taint_toleration import TaintToleration
from moorage.plugins.filters.workload_affinity import WorkloadAffinity
from moorage.plugins.gangs.gang import Gang
from moorage.plugins.holding.room_hold import RoomHold
from moorage.plugins.karmada.assign import KarmadaAssign
from moorage.plugins.karmada.overcommit import OvercommitProtection
from moorage.plugins.karmada.room import KarmadaRoom
from moorage.plugins.karmada.rules import KarmadaRules
from moorage.plugins.karmada.select import KarmadaSelect
from moorage.plugins.moves.brake import Brake
from moorage.plugins.moves.moves import Moves
from moorage.plugins.operations.cordon import Cordon
from moorage.plugins.operations.drain import Drain
from moorage.plugins.operations.rebalance import Rebalance
from moorage.plugins.preemption.cleared_nodes import ClearedNodes
from moorage.plugins.preemption.default_preemption import DefaultPreemption
from moorage.plugins.preemption.karmada_preemption import KarmadaPreemption
from moorage.plugins.preemption.queue_reclaim import QueueReclaim
from moorage.plugins.queueing.priority_sort import PrioritySort
from moorage.plugins.queueing.suspension import Suspension
from moorage.plugins.quota.queue_quota import QueueQuota
from moorage.plugins.running.stuck_replicas import StuckReplicas
from moorage.plugins.running.workload_status import WorkloadStatus
from moorage.plugins.scores.cluster_locality import ClusterLocality
from moorage.plugins.scores.cluster_property import ClusterProperty
from moorage.plugins.scores.free_room import FreeRoom
from moorage.plugins.scores.pod_state import PodState
from moorage.plugins.scores.preferred_clusters import PreferredClusters
from moorage.plugins.scores.soft_taints import SoftTaints


class _Use(NamedTuple):
    plugin: type
    args: Mapping[str, Any] | None = None
    weight: int | None = None


_DEFAULT = (
    _Use(Suspension),
    _Use(PrioritySort),
    # It says how the plugins after it are to see a binding in mid-move.
    _Use(Moves),
    _Use(APIEnablement, {"passUnreported": True, "freeze": True}),
    _Use(TaintToleration, {"freeze": True, "evict": True}),
    _Use(ClusterAffinity),
    _Use(SpreadConstraint, {"requireLabels": True, "honourSoftSpread": True}),
    _Use(ClusterEviction, {"returnAsLastResort": True}),
    # More than all other scores together, so that nothing moves for a better score.
    _Use(ClusterLocality, {"ignoreOnReschedule": True}, weight=100),
    _Use(DefaultBinder),
    _Use(DefaultRules),
    _Use(FailBack),
    _Use(ClusterReady),
    _Use(Brake),
    _Use(WorkloadAffinity, {"mend": True, "groupsFromLabels": True}),
    _Use(ResourceFit),
    _Use(NodeRoom),
    _Use(NodeFit),
    _Use(BoundedAssign),
    # What a workload's owner prefers outweighs a soft taint, and a soft taint any difference in free room.
    _Use(PreferredClusters, weight=4),
    _Use(SoftTaints, weight=3),
    _Use(FreeRoom),
    _Use(Cordon),
    _Use(Drain),
    _Use(Rebalance),
    _Use(WorkloadStatus),
    # It has to know whether the binding is to be placed afresh.
    _Use(StuckReplicas),
    # A gang speaks for its members first, and borrowed room is taken back before anyone is preempted.
    _Use(Gang),
    _Use(Dependencies),
    _Use(RequiredBy),
    _Use(QueueQuota),
    _Use(QueueReclaim),
    _Use(DefaultPreemption),
    _Use(ClearedNodes),
    _Use(RoomHold),
    _Use(NetworkCost, weight=2),
    # It selects before QueueQuota does, so the quota counts the clusters that it leaves.
    _Use(SpreadSelect),
)

_KARMADA = (
    _Use(Suspension),
    _Use(PrioritySort),
    _Use(APIEnablement),
    _Use(TaintToleration),
    _Use(ClusterAffinity),
    _Use(SpreadConstraint),
    _Use(ClusterEviction),
    _Use(ClusterLocality),
    _Use(DefaultBinder),
    _Use(KarmadaRules),
    _Use(KarmadaRoom),
    _Use(KarmadaSelect),
    _Use(KarmadaAssign),
    _Use(KarmadaPreemption),
    _Use(RequiredBy),
)

# In no preset: a configuration file or a feature gate enables them.
_ON_REQUEST = (_Use(PodState), _Use(ClusterProperty), _Use(OvercommitProtection))


def _profile(uses: Iterable[_Use]) -> Profile:
    profile = Profile()
    for plugin, args, weight in uses:
        profile = profile.with_plugin(plugin, args=args, weight=weight)
    return profile


BUILT_IN: Mapping[str, type] = _profile((*_DEFAULT, *_KARMADA, *_ON_REQUEST)).registry
PRESETS: Mapping[str, Profile] = {
    "default": replace(_profile(_DEFAULT), registry=BUILT_IN),
    "karmada": replace(_profile(_KARMADA), registry=BUILT_IN),
}
