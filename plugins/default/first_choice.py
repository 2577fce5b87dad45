"""A first placement with no groups to spread over simply takes the best clusters.

It gives what `choice` and `bounds` would, in a third of the time. Whatever does not work out here is left to them.
"""

import numpy as np

from moorage.framework import Binding, Candidates, CycleState
from moorage.plugins.default.bounds import packs
from moorage.plugins.default.demand import Demand
from moorage.plugins.default.groups import cluster_bounds, counts_only_clusters
from moorage.plugins.default.ranking import best, shortest_run


def first_choice(state: CycleState, binding: Binding, candidates: Candidates, demand: Demand) -> Candidates | None:
    constraints = binding.placement.spread_constraints
    if binding.previous or demand.has_floor or not counts_only_clusters(constraints):
        return None
    fewest, most = cluster_bounds(constraints)
    merit, usable = demand.merit(candidates), demand.holds > 0
    if demand.divided:
        chosen = shortest_run(merit, demand.holds, usable, demand.amount, fewest, min(most, demand.amount))
        if len(chosen) and not packs(state, binding, demand):
            chosen = best(merit, usable, most)
    else:
        chosen = best(merit, usable, most)
    if len(chosen) < fewest:
        return None
    holds = demand.holds[chosen]
    if not demand.divided:
        return candidates.take(chosen).bounded(holds, holds)
    floors = np.zeros(len(chosen), np.int64)
    if fewest > 1:
        floors[:fewest] = 1
    return candidates.take(chosen).bounded(floors, holds)
