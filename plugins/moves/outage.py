"""Which clusters are out, and whether so many are that the fault may be the hub's own."""

from moorage.framework import Cluster, Fleet, Mask

TAINTS = ("cluster.karmada.io/not-ready", "cluster.karmada.io/unreachable")
_SMALLEST_FLEET = 3


def is_out(cluster: Cluster) -> bool:
    return not cluster.ready or any(t.key in TAINTS and t.effect != "PreferNoSchedule" for t in cluster.taints)


def is_most_of(out: int, clusters: int) -> bool:
    return clusters >= _SMALLEST_FLEET and 2 * out > clusters


def those_out(fleet: Fleet) -> Mask | None:
    return fleet.where("out", is_out)
