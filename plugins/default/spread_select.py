"""Selects clusters so that every rule holds on those that really get replicas, moving as little as it can.

`demand` says what each candidate can take, `choice` finds a core that meets the rules, and `bounds` widens that core
and limits what Assign may do with it.
"""

import numpy as np
from pydantic import PositiveFloat

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Handle,
    Ints,
    PluginArgs,
    Strategy,
    UnschedulableError,
)
from moorage.plugins.default.bounds import bounded, floors_of, widened
from moorage.plugins.default.choice import find_core, in_full, only_grows, problem_of, wants_standbys
from moorage.plugins.default.dead_ends import DeadEnds
from moorage.plugins.default.demand import Demand, demand_of
from moorage.plugins.default.exact import SearchLimitError
from moorage.plugins.default.first_choice import first_choice
from moorage.plugins.default.groups import Problem, cluster_bounds
from moorage.plugins.default.refusals import no_selection
from moorage.plugins.default.solver import Solver
from moorage.plugins.lib.weights import weight_list

# Room comes and goes all the time, so a search that hit its limit looks only now and then whether there is more.
_SECONDS_BETWEEN_LONG_SEARCHES = 300


class SpreadSelect:
    name = "SpreadSelect"
    retry_on = ClusterEvent.LABELS_CHANGED | ClusterEvent.SPEC_CHANGED

    class Args(PluginArgs):
        search_seconds: PositiveFloat = 10
        """How long the exact searches of one decision may take in all."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._seconds = args.search_seconds
        self._handle = handle
        self._dead_ends = DeadEnds()

    async def select(self, state: CycleState, binding: Binding, candidates: Candidates) -> Candidates:
        if binding.is_scaled_to_zero:
            # Even with empty propagation, only a workload that was never placed is listed on new clusters.
            return candidates.take(candidates.placed) if binding.previous or binding.record.scheduled else candidates
        demand = demand_of(state, binding, candidates)
        if demand.divided and demand.weights is None and binding.strategy is Strategy.STATIC_WEIGHT:
            # Other clusters stand in only until one of the weighted ones can be used.
            state.wants_more |= bool(weight_list(binding))
        if _needs_no_choice(binding, demand):
            usable = demand.holds.nonzero()[0]
            if binding.previous:
                return bounded(candidates, demand, usable, np.zeros(len(candidates), np.int64))
            return candidates.bounded(demand.kept, demand.holds).take(usable)
        if (chosen := first_choice(state, binding, candidates, demand)) is not None:
            if not demand.divided and len(chosen) < cluster_bounds(binding.placement.spread_constraints)[1]:
                self._wait_for_more(state, candidates, demand)
            return chosen
        try:
            return await self._handle.budget.run(
                lambda: self._choose(state, binding, candidates, demand), self._seconds
            )
        except SearchLimitError:
            state.retry_at(self._handle.now() + _SECONDS_BETWEEN_LONG_SEARCHES)
            raise UnschedulableError(
                f"the search for clusters that meet the spread constraints hit its limit of {self._seconds:g}s; "
                "such clusters may still exist. Loosen the constraints, or raise SpreadSelect's searchSeconds"
            ) from None

    def _choose(self, state: CycleState, binding: Binding, candidates: Candidates, demand: Demand) -> Candidates:
        budget = self._handle.budget
        solver, wanted = Solver(self._seconds, budget, self._dead_ends), problem_of(binding, candidates, demand)
        growing = only_grows(solver, binding, demand, wanted)
        soft, partial = bool(binding.scheduling.soft_spread), demand.divided and state.plan.allow_partial
        core = find_core(solver, demand, wanted, growing=growing, soft=soft, partial=partial)
        chosen = None if core is None else widened(state, binding, candidates, demand, core, budget)
        if core is None or chosen is None or not (demand.divided or (wanted.holds[chosen] == demand.amount).any()):
            _wait_for_room(state, candidates, demand)
            fits_if_moved = growing and solver.solve(in_full(demand, wanted)) is not None
            raise UnschedulableError(no_selection(state, binding, candidates, demand, wanted, fits_if_moved))
        if core.problem.ambition < wanted.ambition or _could_use_more(demand, wanted, chosen):
            self._wait_for_more(state, candidates, demand)
        best_first = chosen[(-wanted.merit[chosen]).argsort(kind="stable")]
        return bounded(candidates, demand, wanted.cluster[best_first], floors_of(demand, core, chosen, budget))

    def _wait_for_more(self, state: CycleState, candidates: Candidates, demand: Demand) -> None:
        state.wants_more = True
        state.retry_on(self.retry_on)
        _wait_for_room(state, candidates, demand)


def _needs_no_choice(binding: Binding, demand: Demand) -> bool:
    """Whether Assign can simply be given every usable cluster."""
    weighted = demand.divided and binding.strategy is not Strategy.AGGREGATED
    unconstrained = not (binding.placement.spread_constraints or demand.has_floor)
    return weighted and unconstrained and bool(demand.holds.sum() >= demand.amount)


def _could_use_more(demand: Demand, wanted: Problem, chosen: Ints) -> bool:
    if demand.divided:
        return wants_standbys(demand, wanted)
    return len(chosen) < wanted.most or bool((wanted.holds[chosen] < demand.amount).any())


def _wait_for_room(state: CycleState, candidates: Candidates, demand: Demand) -> None:
    """Asks to be woken by the least gain that could make a difference."""
    short = demand.capacity < demand.amount
    if not short.any():
        return
    if demand.divided:
        missing = 1 if state.plan.allow_partial else demand.amount - int(demand.capacity.sum())
    else:
        missing = demand.amount - int(demand.capacity[short].max())
    state.retry_on_room(candidates.rows[short], max(1, missing))
