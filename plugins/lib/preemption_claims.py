"""What Karmada's room, select and assign plugins share with its preemption."""

import numpy as np

from moorage.framework import UNLIMITED, Binding, Candidates, CycleState, Fleet, Ints, UnschedulableError
from moorage.plugins.lib.demand import compute_growth, list_pods, total_of

CLAIMS = "KarmadaPreemption/claims"
"""In a cycle's state: by cluster, a Counter of what preemptors of an equal or higher priority wait for."""


class InsufficientCapacityError(UnschedulableError):
    """A lack of room, for which KarmadaPreemption may evict victims."""

    def __init__(self, message: str, candidates: Candidates) -> None:
        super().__init__(message)
        self.candidates = candidates
        """The clusters that were short, in the order in which to try a preemption."""


def deduct_claims(state: CycleState, binding: Binding, fleet: Fleet, room: Ints, *, by_sets: bool) -> Ints:
    """Returns `room` less the claims on each cluster, rounded up to whole replicas or sets of `binding`.

    With `by_sets`, the unit on the binding's own cluster is the set's growth, as it is in `room`.
    """
    if not (claims := state.get(CLAIMS)):
        return room
    growth, deducted = compute_growth(binding) if by_sets else {}, {}
    for cluster, claimed in claims.items():
        unit = total_of(list_pods(growth[cluster])) if cluster in growth else binding.requests
        units = max((-(-claimed[resource] // amount) for resource, amount in unit.items()), default=0)
        deducted[cluster] = min(units, UNLIMITED)
    return np.maximum(room - fleet.spread_out(deducted), 0)
