"""Favours the clusters that a binding is already on."""

import numpy as np

from moorage.framework import MAX_CLUSTER_SCORE, Binding, Candidates, CycleState, Ints, PluginArgs


class ClusterLocality:
    name = "ClusterLocality"

    class Args(PluginArgs):
        ignore_on_reschedule: bool = False
        """Whether a requested reschedule starts from a clean slate."""

    def __init__(self, args: Args) -> None:
        self._args = args

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        if state.plan.fresh and self._args.ignore_on_reschedule:
            return None
        return candidates.placed * MAX_CLUSTER_SCORE if binding.previous else np.zeros(len(candidates), np.int64)
