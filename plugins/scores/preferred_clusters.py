"""Favours the clusters that `scheduling.preferredClusters` names."""

import numpy as np

from moorage.framework import MAX_CLUSTER_SCORE, Binding, Candidates, CycleState, Ints, matching


class PreferredClusters:
    """Adds up the weights of the preferences that a cluster matches. The best candidate scores 100."""

    name = "PreferredClusters"

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        preferences = binding.scheduling.preferred_clusters
        if not preferences:
            return None
        weights = np.zeros(len(candidates), np.int64)
        for preference in preferences:
            weights[matching(candidates.fleet, preference.affinity)[candidates.rows]] += preference.weight
        best = int(weights.max())
        return weights * MAX_CLUSTER_SCORE // best if best else None
