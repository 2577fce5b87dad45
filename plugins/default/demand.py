"""What a binding asks of each candidate, in one form for every strategy."""

from typing import NamedTuple

import numpy as np

from moorage.framework import Binding, Candidates, CycleState, Ints, Mask, Strategy
from moorage.plugins.default.ranking import merit
from moorage.plugins.lib.limits import sure_capacity
from moorage.plugins.lib.weights import static_weights


class Demand(NamedTuple):
    """Its arrays line up with the candidates."""

    divided: bool
    """Whether the replicas are shared out. If not, each chosen cluster gets a whole copy."""
    amount: int
    """The replicas to share out, or the size of a copy: its replicas, or 1."""
    floor: int
    """The least share that a cluster gets if it gets any."""
    has_floor: bool
    """Whether the binding asked for that."""
    capacity: Ints
    holds: Ints
    """What each candidate can be given; 0 if it cannot be used."""
    kept: Ints
    """What each has now and can keep. All 0 when the replicas are to be shared out anew."""
    ready: Ints
    """How much of that is known, or taken, to be ready."""
    weights: Ints | None
    sure: Ints | None
    """The part of `capacity` that needs no new nodes and is not in doubt, if that is not all of it."""

    @property
    def staying(self) -> Mask:
        return self.kept > 0

    def spare(self, clusters: Ints | Mask) -> int:
        """The replicas left once these clusters have what they keep, or else their floor. Negative if some must go."""
        return self.amount - int(np.maximum(self.kept[clusters], self.floor).sum())

    def merit(self, candidates: Candidates) -> Ints:
        keys: list[Ints | Mask] = []
        if np.count_nonzero(candidates.tiers):
            keys += [self.staying, candidates.tiers.max() - candidates.tiers]
        if np.count_nonzero(self.kept):
            keys += [self.ready, self.kept]
        if not self.divided:
            keys.append(self.holds == self.amount)
        if self.weights is not None:
            keys.append(self.weights)
        if self.sure is not None:
            keys.append(np.sign(self.sure) * self.divided + (self.sure >= self.amount))
        return merit(*keys, candidates.scores, self.capacity)


def demand_of(state: CycleState, binding: Binding, candidates: Candidates) -> Demand:
    if binding.has_replicas and binding.strategy is not Strategy.DUPLICATED:
        return _shares(state, binding, candidates)
    return _copies(state, binding, candidates)


def _shares(state: CycleState, binding: Binding, candidates: Candidates) -> Demand:
    amount, scheduling = max(1, state.plan.replicas_for(binding)), binding.scheduling
    floor = scheduling.min_replicas_per_cluster or 0
    capacity = np.maximum(candidates.capacity, 0)
    holds = np.minimum(capacity, min(scheduling.max_replicas_per_cluster or amount, amount))
    if floor > 1:
        holds *= holds >= floor
    weights = static_weights(binding, candidates, state) if binding.strategy is Strategy.STATIC_WEIGHT else None
    if weights is not None:
        holds *= weights > 0
    sure = sure_capacity(state, candidates) if binding.strategy is not Strategy.STATIC_WEIGHT else None
    is_unconstrained = not (binding.placement.spread_constraints or floor or candidates.tiers.any())
    if sure is not None and is_unconstrained and np.minimum(holds, sure).sum() >= amount:
        capacity, holds, sure = sure, np.minimum(holds, sure), None
    anew = state.plan.fresh or state.plan.redistribute or not binding.previous
    kept = np.zeros(len(holds), np.int64) if anew else np.minimum(candidates.previous, holds)
    ready = _ready(binding, candidates, kept)
    return Demand(True, amount, max(1, floor), floor > 0, capacity, holds, kept, ready, weights, sure)


def _copies(state: CycleState, binding: Binding, candidates: Candidates) -> Demand:
    amount = max(1, state.plan.replicas_for(binding)) if binding.has_replicas else 1
    sure = sure_capacity(state, candidates)
    if not binding.previous:
        capacity, kept = np.maximum(candidates.room, 0), np.zeros(len(candidates), np.int64)
        return Demand(False, amount, 1, False, capacity, (capacity >= amount) * amount, kept, kept, None, sure)
    current = candidates.previous if binding.has_replicas else candidates.placed.astype(np.int64)
    capacity = np.maximum(candidates.room + current, 0)
    running = np.zeros_like(current) if state.plan.fresh else np.minimum(current, amount)
    # A copy that runs is not given up for being unable to grow.
    holds = np.where(capacity >= amount, amount, np.minimum(running, capacity))
    # One whose replicas have outgrown its cluster is better moved, and is cut only if it cannot be.
    kept = running * (holds >= running)
    return Demand(False, amount, 1, False, capacity, holds, kept, _ready(binding, candidates, kept), None, sure)


def _ready(binding: Binding, candidates: Candidates, kept: Ints) -> Ints:
    if not binding.previous:
        return kept
    fleet = candidates.fleet
    ready = {}
    for name, replicas in binding.previous.items():
        report = binding.reports.get(name)
        if name in fleet and fleet[name].ready:
            ready[name] = max(replicas, 1) if report is None or report.ready_replicas is None else report.ready_replicas
    return np.minimum(fleet.spread_out(ready)[candidates.rows], kept)
