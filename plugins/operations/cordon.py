"""A cordoned cluster keeps what it runs and gets nothing more."""

from moorage.framework import Binding, Cluster, ClusterEvent, CycleState, Fleet, Ints, Mask, Result, Verdicts
from moorage.plugins.lib.keeping import no_more_room, refuse_newcomers

CORDONED = "moorage.dev/cordoned"

_REFUSED = Result.unresolvable("cluster(s) were cordoned")


def cordon_of(cluster: Cluster) -> str:
    """What tells this cordon from earlier and later ones; empty if the cluster has none."""
    value = cluster.annotations.get(CORDONED, "")
    return "" if value.lower() == "false" else value


class Cordon:
    name = "Cordon"
    retry_on = ClusterEvent.LABELS_CHANGED

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        return refuse_newcomers(fleet, binding, _cordoned(fleet), _REFUSED)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        return no_more_room(binding, _cordoned(fleet))

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        return "it is cordoned" if cordon_of(cluster) else ""


def _cordoned(fleet: Fleet) -> Mask | None:
    return fleet.where(CORDONED, lambda cluster: bool(cordon_of(cluster)))
