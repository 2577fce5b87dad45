"""Bindings that wait for room, as a table, so that a capacity report costs the same however many there are."""

from collections.abc import Iterable

import numpy as np

from moorage.framework.fleet.columns import Ints
from moorage.framework.fleet.fleet import UNLIMITED
from moorage.framework.objects.cluster import Resources

UNLISTED = ""
"""Stands for all the resources that a cluster does not list, of which it has the same amount."""


class RoomWaiters:
    """Counts down each waiter's missing replicas as its clusters gain room. Losses are ignored: it may wake early."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {}
        self._keys: list[str] = []
        self._vacant: list[int] = []
        self._missing = np.zeros(0, np.int64)
        self._requests: dict[int, Resources] = {}
        self._amounts: dict[str, dict[int, int]] = {}  # by resource, then slot
        self._arrays: dict[str, Ints] = {}  # the same as slots and amounts, built when first needed
        self._sizes = np.zeros(0, np.int64)  # by slot, the number of resources
        self._wanted = np.zeros((0, 0), np.bool_)  # by cluster row, then slot

    def __bool__(self) -> bool:
        return bool(self._slots)

    def wanted_among(self, resources: Iterable[str]) -> set[str]:
        """Those that `satisfied_by` needs to be told of. Waiters may name any number of others."""
        return {UNLISTED, *filter(self._amounts.__contains__, resources)} if self else set()

    def add(self, key: str, requests: Resources, rows: Ints, missing: int) -> None:
        self.discard(key)
        if not self._vacant:
            self._grow()
        slot = self._slots[key] = self._vacant.pop()
        self._keys[slot] = key
        self._requests[slot] = wanted = {resource: amount for resource, amount in requests.items() if amount > 0}
        self._sizes[slot] = len(wanted)
        for resource, amount in wanted.items():
            self._amounts.setdefault(resource, {})[slot] = amount
            self._arrays.pop(resource, None)
        # Last, as these come from a plugin and may be nonsense.
        self._missing[slot] = missing
        self._wanted[rows, slot] = True

    def discard(self, key: str) -> None:
        slot = self._slots.pop(key, None)
        if slot is not None:
            self._wanted[:, slot] = False
            self._keys[slot] = ""
            for resource in self._requests.pop(slot):
                del self._amounts[resource][slot]
                self._arrays.pop(resource, None)
                if not self._amounts[resource]:
                    del self._amounts[resource]
            self._vacant.append(slot)

    def insert_cluster(self, row: int) -> None:
        self._wanted = np.insert(self._wanted, row, False, axis=0)

    def delete_cluster(self, row: int) -> None:
        self._wanted = np.delete(self._wanted, row, axis=0)

    def satisfied_by(self, row: int, before: Resources, after: Resources, times: int = 1) -> list[str]:
        """Given what was and what is free on one cluster, or on each of so many nodes, the waiters that may now fit."""
        slots = self._wanted[row].nonzero()[0]
        if not len(slots):
            return []
        self._missing[slots] -= times * np.maximum(self._fits(slots, after) - self._fits(slots, before), 0)
        return [self._keys[slot] for slot in slots[self._missing[slots] <= 0].tolist()]

    def _fits(self, slots: Ints, free: Resources) -> Ints:
        # Not cut off at 0: on an overcommitted cluster, a binding's own replicas or nomination may make up the rest.
        fits, unlisted = np.full(len(self._keys), UNLIMITED), self._sizes.copy()
        for resource in filter(self._amounts.__contains__, free):
            if resource not in self._arrays:
                self._arrays[resource] = np.array([[*self._amounts[resource]], [*self._amounts[resource].values()]])
            wanting, amounts = self._arrays[resource]
            fits[wanting] = np.minimum(fits[wanting], free[resource] // amounts)
            unlisted[wanting] -= 1
        np.minimum(fits, free[UNLISTED], out=fits, where=unlisted > 0)
        counts: Ints = fits[slots].clip(min=-UNLIMITED)
        return counts

    def _grow(self) -> None:
        size, extra = len(self._keys), max(16, len(self._keys))
        self._keys += [""] * extra
        self._vacant += reversed(range(size, size + extra))
        self._missing = np.pad(self._missing, (0, extra))
        self._sizes = np.pad(self._sizes, (0, extra))
        self._wanted = np.pad(self._wanted, ((0, 0), (0, extra)))
