"""Favours clusters where room is about to be freed, and avoids those where it is spoken for."""

from collections import Counter

from moorage.framework import Binding, Candidates, ClusterEvent, ClusterScoreList, CycleState, Event, Handle, Ints, api


class PodState:
    """Scores terminating pods less nominated ones, from 0 for the lowest candidate to 100 for the highest."""

    name = "PodState"

    def __init__(self, handle: Handle) -> None:
        self._ledger = handle.ledger
        self._by_eviction = handle.index(lambda binding: [True] if _evictions(binding) else [])
        self._evicted: Counter[str] | None = None

    def observe(self, event: Event) -> None:
        # Clusters are announced as added at every start, and bindings may have changed unheard before one.
        gone = event.binding if event.kind & ClusterEvent.BINDING_REMOVED else event.old_binding
        come = None if event.kind & ClusterEvent.BINDING_REMOVED else event.binding
        if event.kind & ClusterEvent.ADDED or _evictions(gone) != _evictions(come):
            self._evicted = None

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        fleet = candidates.fleet
        balance: Ints = fleet.column(self.name, lambda cluster: cluster.pods.terminating - cluster.pods.nominated)
        for ours in (self._under_eviction(), self._under_preemption(binding)):
            if ours:
                balance = balance + fleet.spread_out(ours)
        balance = balance[candidates.rows]
        return balance if balance.any() else None

    def normalize_score(self, state: CycleState, binding: Binding, scores: ClusterScoreList) -> None:
        scores.rescale()

    def _under_eviction(self) -> Counter[str]:
        """Kept between cycles, because the loss of one cluster can put thousands of bindings under eviction."""
        if self._evicted is None:
            self._evicted = Counter()
            for binding in self._by_eviction[True]:
                for task in _evictions(binding):
                    self._evicted[task.from_cluster] += max(0, task.replicas)
        return self._evicted

    def _under_preemption(self, binding: Binding) -> Counter[str]:
        """Victims' replicas that are yet to go, less the replicas that other bindings are nominated for."""
        balance: Counter[str] = Counter()
        for nominee in self._ledger.nominees():
            if nominee.key != binding.key:
                balance.subtract(self._ledger.awaited(nominee.key))
            nomination = self._ledger.nomination(nominee.key)
            for victim in self._ledger.unshrunk(nominee, nomination) if nomination else ():
                placed = self._ledger.placed(victim.key)
                balance.update(Counter(placed) - Counter(victim.keep))
        return balance


def _evictions(binding: Binding | None) -> tuple[api.GracefulEvictionTask, ...]:
    return binding.spec.graceful_eviction_tasks if binding else ()
