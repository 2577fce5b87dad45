"""Sorts many nodes into few groups, by their taints and as many of their labels as there is space for."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from moorage.controller.nodes.labels import LabelIndex, json_size
from moorage.controller.nodes.requests import Json
from moorage.controller.nodes.steps import entry_size
from moorage.controller.nodes.table import Table
from moorage.framework import api
from moorage.framework.host import OUT_OF_SERVICE

_Taints = tuple[api.NodeTaint, ...]

# No pod may have this in a toleration, so only the operator Exists gets past it.
_VARIOUS = "(various)"
_ANY_TAINTS = tuple(api.NodeTaint(key=_VARIOUS, effect=effect) for effect in ("NoExecute", "NoSchedule"))
_GROUP_BYTES = json_size({"listedLabels": [], "taints": [], "allocatable": 0, "nodes": []})
_POSITION_BYTES = len("100, ")


class Group(NamedTuple):
    rows: list[int]
    labels: dict[str, str]
    taints: _Taints
    is_out_of_service: bool
    """Its labels are left out: next to no pod can go there, and a few such nodes in each group would double them."""


def taints_json(taints: _Taints) -> list[Json]:
    return [api.dump(taint) for taint in taints]


def group_nodes(table: Table, index: LabelIndex, budget: int) -> tuple[dict[str, str], list[Group]]:
    """The kept labels that all nodes have, and the groups."""
    bare = _GROUP_BYTES + json_size(table.size.max(axis=0).tolist()) + entry_size(table.size)
    taints = _blurred([node.taints for node in table.nodes], budget // 2, bare)
    out = {row for row, each in enumerate(taints) if any(taint.key.startswith(OUT_OF_SERVICE) for taint in each)}
    partition = _Partition(taints, bare, budget)
    everywhere: dict[str, str] = {}
    kept = []
    for key, values in index.items():
        different = {*values.values()}
        price = sum(json_size({key: value}) for value in different)
        if len(different) == 1 and len(values) == len(table.nodes):
            if partition.spend(price):
                everywhere[key] = values[0]
        elif partition.split({row: values[row] for row in values if row not in out}, price, _POSITION_BYTES):
            kept.append(key)
    partition.split({row: (*map(int.bit_length, size),) for row, size in enumerate(table.size.tolist())}, 0, 0)
    rows_of = defaultdict(list)
    for row, group in enumerate(partition.group_of):
        rows_of[group].append(row)

    def described(rows: list[int]) -> Group:
        first = rows[0]
        labels = {key: index[key][first] for key in kept if first in index[key] and first not in out}
        return Group(rows, labels, taints[first], first in out)

    return everywhere, [*map(described, rows_of.values())]


def _blurred(taints: list[_Taints], budget: int, bare: int) -> list[_Taints]:
    """Makes the rarest sets of taints stricter and alike, first in their values and then wholly, until all fit."""
    counts, least = Counter(taints), 1
    vague = {each: tuple(dict.fromkeys(replace(t, value=t.value and _VARIOUS) for t in each)) for each in counts}
    while True:
        first = {each: each if count >= least else vague[each] for each, count in counts.items()}
        merged = Counter(map(first.__getitem__, taints))
        told = {each: new if merged[new] >= least or not new else _ANY_TAINTS for each, new in first.items()}
        if least > len(taints) or sum(bare + json_size(taints_json(each)) for each in {*told.values()}) <= budget:
            return [told[each] for each in taints]
        least *= 2


class _Partition:
    def __init__(self, taints: Sequence[_Taints], bare: int, budget: int) -> None:
        numbers = {each: number for number, each in enumerate(dict.fromkeys(taints))}
        self.group_of = [numbers[each] for each in taints]
        self._counts = Counter(self.group_of)
        self._costs = [bare + json_size(taints_json(each)) for each in numbers]
        self._left = budget - sum(self._costs)

    def spend(self, cost: int) -> bool:
        if affordable := cost <= self._left:
            self._left -= cost
        return affordable

    def split(self, values: Mapping[int, Hashable], once: int, for_each_group: int) -> bool:
        """Parts the nodes of each group by their value, if that can be afforded. Those with none stay together."""
        parts = Counter((self.group_of[row], value) for row, value in values.items())
        leaving = Counter(self.group_of[row] for row in values)
        saved = sum(self._costs[group] for group, count in leaving.items() if count == self._counts[group])
        costs = [self._costs[group] + for_each_group for group, _ in parts]
        if not self.spend(once + sum(costs) - saved):
            return False
        numbers = {part: number for number, part in enumerate(parts, len(self._costs))}
        self._costs += costs
        self._counts.subtract(leaving)
        self._counts.update({numbers[part]: count for part, count in parts.items()})
        for row, value in values.items():
            self.group_of[row] = numbers[self.group_of[row], value]
        return True
