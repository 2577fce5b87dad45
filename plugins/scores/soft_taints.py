"""Makes a cluster with a PreferNoSchedule taint a last choice."""

from dataclasses import replace

from moorage.framework import MAX_CLUSTER_SCORE, Binding, Candidates, Cluster, CycleState, Ints, api
from moorage.plugins.lib.tolerations import Tolerations


class SoftTaints:
    """Scores 100 without an untolerated PreferNoSchedule taint, 50 with one, 33 with two, and so on."""

    name = "SoftTaints"

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        taints = candidates.fleet.categories(self.name, _soft_taints)
        if not any(taints.values):
            return None
        tolerations = Tolerations(binding.placement.cluster_tolerations)

        def untolerated(taints: tuple[api.Taint, ...]) -> int:
            return sum(tolerations.first_for(taint) is None for taint in taints)

        counts = taints.map(untolerated)[candidates.rows]
        # Not relative to the worst cluster: one with many taints would make a single taint look harmless.
        return MAX_CLUSTER_SCORE // (1 + counts) if counts.any() else None


def _soft_taints(cluster: Cluster) -> tuple[api.Taint, ...]:
    """Without their times, so that clusters tainted alike are judged once."""
    return tuple(replace(taint, time_added=None) for taint in cluster.taints if taint.effect == "PreferNoSchedule")
