"""What is held for the bindings that are ahead of the one being decided, and so is not free to it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from moorage.framework import Cluster, CycleState, Fleet, Ints, Resources, api

HELD = "RoomHold/held"


@dataclass(slots=True)
class Held:
    """A hold takes only what is free, so it never pushes out what runs."""

    room: dict[str, dict[str, int]] = field(default_factory=dict)
    """By resource, then cluster."""
    unmet: Set[tuple[str, str]] = frozenset()
    """The resources and clusters where less was free than is held, in all or by node. What is freed there is held."""
    quota: dict[str, dict[str, int]] = field(default_factory=dict)
    """By queue, then resource."""
    unmet_quota: Set[str] = frozenset()
    """The same for the resources of the binding's own queue."""
    unused: dict[str, dict[str, int]] = field(default_factory=dict)
    """By resource, then cluster: reported use to be taken as ended, while a hold is checked."""
    emptied: bool = False
    """Whether to take every cluster as empty, to learn if a hold could ever be met."""
    on_cluster: dict[str, str] = field(default_factory=dict)
    in_queue: dict[str, str] = field(default_factory=dict)
    """The foremost holder in each."""

    def clone(self) -> Self:
        return self

    def free(self, fleet: Fleet, resource: str) -> Ints:
        free = sizes(fleet, resource) if self.emptied else fleet.free(resource)
        if resource in self.unused:
            free = free + fleet.spread_out(self.unused[resource])
        if resource not in self.room:
            return free
        held = fleet.spread_out({name: self._amount(resource, name) for name in self.room[resource]})
        left: Ints = np.minimum(free, np.maximum(free - held, 0))
        return left

    def free_on(self, fleet: Fleet, cluster: Cluster, resource: str) -> int:
        free = fleet.free_on(cluster, resource) + self.unused.get(resource, {}).get(cluster.name, 0)
        return _left(free, self._amount(resource, cluster.name))

    def left_in(self, queue: str, left: Resources, own: Resources) -> Resources:
        """Given what the rest of its queue leaves a binding, which includes what it has already."""
        held: Mapping[str, int] = self.quota.get(queue, {}) | dict.fromkeys(self.unmet_quota, api.MAX_COUNT)
        return {r: own.get(r, 0) + _left(amount - own.get(r, 0), held.get(r, 0)) for r, amount in left.items()}

    def _amount(self, resource: str, cluster: str) -> int:
        return api.MAX_COUNT if (resource, cluster) in self.unmet else self.room.get(resource, {}).get(cluster, 0)


_NOTHING = Held()


def held_in(state: CycleState) -> Held:
    held: Held = state.get(HELD, _NOTHING)
    return held


def sizes(fleet: Fleet, resource: str) -> Ints:
    """What each cluster would have free with nothing on it."""

    def size(cluster: Cluster) -> int:
        listed = [each[resource] for each in (cluster.allocatable or {}, cluster.max_allocatable) if resource in each]
        lacks = resource != "pods" and bool(cluster.allocatable or cluster.max_allocatable)
        return min(max(listed, default=0 if lacks else api.MAX_COUNT), cluster.max_placed.get(resource, api.MAX_COUNT))

    return fleet.column(("largest size", resource), size)


def _left(free: int, held: int) -> int:
    return min(free, max(free - held, 0))
