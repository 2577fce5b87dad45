"""A cluster that is not Ready keeps what it has, which may still be running, and gets nothing new."""

from moorage.framework import Binding, Cluster, ClusterEvent, CycleState, Fleet, Ints, Mask, Result, Verdicts
from moorage.plugins.lib.keeping import no_more_room, refuse_newcomers

NOT_READY = Result.unresolvable("cluster(s) were not ready")


class ClusterReady:
    name = "ClusterReady"
    retry_on = ClusterEvent.READY_CHANGED

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        return refuse_newcomers(fleet, binding, _not_ready(fleet), NOT_READY)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        return no_more_room(binding, _not_ready(fleet))

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        return "its Ready condition is not True"


def _not_ready(fleet: Fleet) -> Mask | None:
    return fleet.where("not ready", lambda cluster: not cluster.ready)
