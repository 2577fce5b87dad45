"""Keeps a workload on the clusters that its current affinity term, or that term's overflow groups, name."""

from moorage.framework import Binding, Cluster, ClusterEvent, CycleState, Fleet, Result, Verdicts, matching, mismatches

NO_MATCH = Result.unresolvable("cluster(s) did not match the placement cluster affinity constraint")


class ClusterAffinity:
    name = "ClusterAffinity"
    retry_on = ClusterEvent.LABELS_CHANGED | ClusterEvent.SPEC_CHANGED

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        if state.affinity is None:
            return None
        allowed = matching(fleet, state.affinity)
        for group in state.overflow:
            allowed |= matching(fleet, group)
        return Verdicts.refusing((~allowed, NO_MATCH))

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        return "; ".join(mismatches(state.affinity, cluster)) if state.affinity else ""
