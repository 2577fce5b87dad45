"""Which policies of a namespace select a binding, and which bindings a policy may select, without trying every pair.

Both sides are reduced to facts, such as "has the label team" or "team is a". A selector gives each fact a weight: 1 if
it meets one of its demands, -1 if it breaks one. It selects a binding whose facts add up to its number of demands.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moorage.framework import api
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.selectors import requirements_of, selector_problems

Fact = tuple[str, ...]

_ANY: Fact = ("any",)


class Conditions(NamedTuple):
    demands: list[set[Fact]]
    """One fact of each must hold."""
    bans: set[Fact]

    def weights(self) -> Counter[Fact]:
        weights = Counter(fact for demand in self.demands for fact in demand)
        weights.subtract(self.bans)
        return weights


def conditions_of(selector: api.PolicySelector) -> Conditions:
    """Those of a malformed selector are never met."""
    workload = (("kind", selector.kind), ("name", selector.name))
    conditions = Conditions([{_ANY}], set())
    conditions.demands.extend({(part, wanted)} for part, wanted in workload if wanted)
    for labels in filter(None, (selector, selector.label_selector)):
        if any(selector_problems(labels)):
            return Conditions([set()], set())
        for key, operator, values in requirements_of(labels):
            facts: set[Fact] = {("label", key, value) for value in values} or {("label", key)}
            (conditions.demands.append if operator in ("In", "Exists") else conditions.bans.update)(facts)
    return conditions


def _facts_of(binding: Binding) -> Iterator[Fact]:
    yield from (_ANY, ("kind", binding.spec.resource.kind), ("name", binding.spec.resource.name))
    for key, value in binding.labels.items():
        yield from (("label", key), ("label", key, value))


class SelectorTable[T]:
    """Numbered slots, each with a selector's conditions and an item."""

    def __init__(self) -> None:
        self._slots: dict[int, tuple[Conditions, T]] = {}
        self._vacant: list[int] = []
        self._demands = np.zeros(0, np.int64)  # below any score in a vacant slot
        self._weights: dict[Fact, dict[int, int]] = {}
        self._arrays: dict[Fact, NDArray[np.int64]] = {}

    def __getitem__(self, slot: int) -> T:
        return self._slots[slot][1]

    def add(self, conditions: Conditions, item: T) -> int:
        if not self._vacant:
            size = len(self._demands)
            self._vacant += range(size, 2 * size + 1)
            self._demands = np.pad(self._demands, (0, size + 1), constant_values=-(2**62))
        slot = self._vacant.pop()
        self._slots[slot], self._demands[slot] = (conditions, item), len(conditions.demands)
        for fact, weight in conditions.weights().items():
            self._weights.setdefault(fact, {})[slot] = weight
            self._arrays.pop(fact, None)
        return slot

    def remove(self, slot: int) -> Conditions:
        conditions, _ = self._slots.pop(slot)
        self._demands[slot] = -(2**62)
        self._vacant.append(slot)
        for fact in conditions.weights():
            del self._weights[fact][slot]
            self._arrays.pop(fact, None)
            if not self._weights[fact]:
                del self._weights[fact]
        return conditions

    def selecting(self, binding: Binding) -> NDArray[np.bool_]:
        """By slot."""
        scores = np.zeros(len(self._demands), np.int64)
        for fact in filter(self._weights.__contains__, _facts_of(binding)):
            if fact not in self._arrays:
                self._arrays[fact] = np.array([[*self._weights[fact]], [*self._weights[fact].values()]])
            slots, weights = self._arrays[fact]
            scores[slots] += weights
        selected: NDArray[np.bool_] = scores == self._demands
        return selected


class BindingsByFact:
    def __init__(self) -> None:
        self._keys: dict[Fact, set[str]] = {}
        self._invalid: set[str] = set()  # They may have any number of labels, so they are not filed by them.

    def add(self, binding: Binding) -> None:
        if binding.problem:
            self._invalid.add(binding.key)
        else:
            for fact in _facts_of(binding):
                self._keys.setdefault(fact, set()).add(binding.key)

    def remove(self, binding: Binding) -> None:
        if binding.problem:
            self._invalid.remove(binding.key)
        else:
            for fact in _facts_of(binding):
                self._keys[fact].remove(binding.key)
                if not self._keys[fact]:
                    del self._keys[fact]

    def rarest_demand(self, conditions: Conditions) -> set[Fact]:
        return min(conditions.demands, key=lambda facts: sum(len(self._keys.get(fact, ())) for fact in facts))

    def with_any(self, facts: Iterable[Fact]) -> set[str]:
        return self._invalid.union(*(self._keys.get(fact, ()) for fact in facts))
