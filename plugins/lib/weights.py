"""Static weights by cluster."""

import numpy as np

from moorage.framework import Binding, Candidates, CycleState, Ints, api, matching

_ENTRY = "static weights"


def weight_list(binding: Binding) -> tuple[api.StaticWeight, ...]:
    rules = binding.placement.replica_scheduling
    return rules.weight_preference.static_weight_list if rules and rules.weight_preference else ()


def static_weights(binding: Binding, candidates: Candidates, state: CycleState | None = None) -> Ints | None:
    """Each candidate's greatest matching weight, or 0. None if the list is missing or matches no candidate.

    With a `state`, the list is matched only once in the cycle.
    """
    known = {} if state is None else state
    if _ENTRY not in known:
        known[_ENTRY] = by_row = np.zeros(len(candidates.fleet), np.int64)
        for entry in sorted(weight_list(binding), key=lambda entry: entry.weight):
            by_row[matching(candidates.fleet, entry.target_cluster)] = max(0, entry.weight)
    weights: Ints = known[_ENTRY][candidates.rows]
    return weights if np.count_nonzero(weights) else None
