"""From the core to all the clusters that Assign may use, with the least and the most that each may get.

Whatever Assign does within these bounds, the spread rules hold and no replica moves without need.
"""

import numpy as np

from moorage.framework import Binding, Budget, Candidates, CycleState, Ints, Strategy
from moorage.plugins.default.demand import Demand
from moorage.plugins.default.greedy import Selection
from moorage.plugins.default.groups import cluster_bounds
from moorage.plugins.default.solver import Solution


def widened(
    state: CycleState, binding: Binding, candidates: Candidates, demand: Demand, core: Solution, budget: Budget
) -> Ints:
    """The core's options, then those of the clusters that it is on, then as many others as its strategy uses."""
    problem, selection = core.problem, Selection(*core, check=budget.check)
    # Without a floor a chosen cluster may be left empty, so there may be more of them than replicas.
    limit = problem.most if demand.has_floor else cluster_bounds(binding.placement.spread_constraints)[1]
    if np.count_nonzero(demand.kept):
        must_cut = demand.has_floor and demand.spare(demand.staying) < 0
        # A floor of unready replicas would be kept at the cost of ready ones elsewhere.
        worth_keeping = demand.ready >= demand.floor if must_cut else demand.staying
        selection.extend(limit, worth_keeping[problem.cluster])
    if packs(state, binding, demand):
        return selection.options
    others = np.ones(len(candidates), np.bool_)
    if demand.has_floor:
        # Each further cluster must get its floor, out of what is not spoken for, and not from a better tier.
        chosen = problem.cluster[selection.options]
        limit = min(limit, len(chosen) + demand.spare(chosen) // demand.floor)
        others = candidates.tiers == candidates.tiers.min()
    selection.extend(limit, others[problem.cluster])
    return selection.options


def packs(state: CycleState, binding: Binding, demand: Demand) -> bool:
    """Whether no cluster is to be selected beyond those that it takes."""
    aggregated = demand.divided and binding.strategy is Strategy.AGGREGATED
    return aggregated and (demand.has_floor or not state.plan.list_empty_clusters)


def floors_of(demand: Demand, core: Solution, chosen: Ints, budget: Budget) -> Ints:
    """What each candidate must get, for its floor's sake or to meet a minimum of the spread rules."""
    problem, floors = core.problem, np.zeros(len(demand.holds), np.int64)
    if demand.has_floor:
        floors[problem.cluster[chosen]] = demand.floor
    elif demand.divided and (problem.rules or problem.fewest > 1):
        floors[problem.cluster[_needed_for_minimums(core, budget)]] = 1
    return floors


def _needed_for_minimums(core: Solution, budget: Budget) -> Ints:
    """The others may be left empty: any part of a selection keeps within the maximums."""
    problem, options = core
    if len(options) == problem.highest_minimum:
        return options
    in_core = np.zeros_like(problem.holds)
    in_core[options] = 1
    needed = Selection(problem._replace(holds=in_core, total=0), check=budget.check)
    return needed.options if needed.complete() else options


def bounded(candidates: Candidates, demand: Demand, positions: Ints, floors: Ints) -> Candidates:
    selected, floors, holds = candidates.take(positions), floors[positions], demand.holds[positions]
    if not demand.divided:
        return selected.bounded(holds, holds)
    kept = np.maximum(floors, demand.kept[positions])
    if kept.sum() <= demand.amount:
        return selected.bounded(kept, holds)
    # Some must go: the unready ones first.
    ready = np.maximum(floors, demand.ready[positions])
    return selected.bounded(ready, kept) if ready.sum() <= demand.amount else selected.bounded(floors, ready)
