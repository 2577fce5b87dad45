"""Divides replicas by the binding's strategy, within the bounds that Select set."""

from dataclasses import replace

import numpy as np

from moorage.framework import Binding, Candidates, CycleState, Ints, Strategy, Targets
from moorage.plugins.lib.limits import sure_capacity
from moorage.plugins.lib.webster import name_order, webster
from moorage.plugins.lib.weights import static_weights


class BoundedAssign:
    name = "BoundedAssign"

    def assign(self, state: CycleState, binding: Binding, selected: Candidates, replicas: int) -> Targets:
        if not binding.has_replicas:
            return {} if binding.is_scaled_to_zero else dict.fromkeys(selected.names, 0)
        least, most, strategy = selected.least, selected.most, binding.strategy
        if strategy is Strategy.DUPLICATED:
            return selected.targets(np.minimum(most, replicas))
        if strategy is not Strategy.STATIC_WEIGHT and (sure := sure_capacity(state, selected)) is not None:
            selected = _sure_room_first(replicas, selected, sure)
            least, most = selected.least, selected.most
        if strategy is Strategy.AGGREGATED:
            return _packed(replicas, selected)
        ties = _ties(binding, selected)
        if strategy is Strategy.STATIC_WEIGHT:
            weights = static_weights(binding, selected, state)
            return selected.targets(
                webster(replicas, np.ones_like(most) if weights is None else weights, ties, least, most)
            )
        if not binding.previous:
            return selected.targets(webster(replicas, np.maximum(selected.room, 1), ties, least, most))
        return selected.targets(_by_room(replicas, selected, ties))


def _sure_room_first(replicas: int, selected: Candidates, sure: Ints) -> Candidates:
    first = np.clip(sure, selected.least, selected.most)
    if first.sum() < replicas:
        return selected.bounded(first, selected.most)
    return replace(selected, room=np.minimum(selected.room, sure - selected.previous), most=first)


def _packed(replicas: int, selected: Candidates) -> Targets:
    """Each cluster in turn takes all that it can."""
    counts = selected.least.tolist()
    left = replicas - sum(counts)
    for position, most in enumerate(selected.most.tolist()):
        if left <= 0:
            break
        taken = min(left, most - counts[position])
        counts[position] += taken
        left -= taken
    return {name: count for name, count in zip(selected.names, counts, strict=True) if count}


def _by_room(replicas: int, selected: Candidates, ties: Ints) -> Ints:
    least, most = selected.least, selected.most
    if not np.count_nonzero(most > selected.previous):
        # Shrinking keeps the proportions.
        return webster(replicas, selected.previous, ties, least, most)
    # What a cluster keeps is not weighed again: only the new replicas follow the room that is left.
    kept = np.minimum(least, selected.previous)
    room = np.maximum(selected.capacity - kept, 1)
    return kept + webster(replicas - int(kept.sum()), room, ties, least - kept, most - kept)


def _ties(binding: Binding, selected: Candidates) -> Ints:
    return name_order(selected.rows, binding.spec.resource.uid) - selected.scores * len(selected.fleet)
