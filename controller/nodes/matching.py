"""Which of many nodes a pod's rules allow. A DaemonSet has other rules for each pod, so no loop runs over the nodes."""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from moorage.controller.nodes.records import Node
from moorage.framework.host import NAME, NodeRules

_Mask = NDArray[np.bool_]


class _Column[Value: Hashable]:
    """A value for each node, held as its number among the different ones."""

    def __init__(self, values: Iterable[Value]) -> None:
        self._numbers: dict[Value, int] = {}
        self._by_node = np.array([self._numbers.setdefault(value, len(self._numbers)) for value in values], np.intp)

    def where(self, holds: Callable[[Value], bool]) -> _Mask:
        return np.array([*map(holds, self._numbers)], np.bool_)[self._by_node]

    def among(self, values: Iterable[Value]) -> _Mask:
        found = np.zeros(len(self._numbers), np.bool_)
        found[[self._numbers[value] for value in values if value in self._numbers]] = True
        return found[self._by_node]


class Matcher:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._taints = _Column(node.taints for node in nodes)
        self._tolerated: dict[Hashable, _Mask] = {}
        self._labels: dict[str, _Column[str | None]] = {}

    def allowed(self, rules: NodeRules) -> _Mask:
        if rules.tolerations not in self._tolerated:
            self._tolerated[rules.tolerations] = self._taints.where(lambda taints: not rules.untolerated(taints))
        allowed = np.zeros(len(self._nodes), np.bool_)
        for term in [frozenset()] if rules.terms is None else rules.terms:
            mask = self._tolerated[rules.tolerations]
            for rule in rules.selector | term:
                column = self._column(rule.key)
                if rule.operator in ("In", "NotIn"):
                    mask = mask & (column.among(rule.values) == (rule.operator == "In"))
                else:
                    mask = mask & column.where(rule.holds)
            allowed |= mask
        return allowed

    def _column(self, key: str) -> _Column[str | None]:
        if key not in self._labels:
            self._labels[key] = _Column(labels.get(key) for labels in self._labels_by_node)
        return self._labels[key]

    @functools.cached_property
    def _labels_by_node(self) -> list[dict[str, str]]:
        return [dict(node.labels) | {NAME: node.name} for node in self._nodes]
