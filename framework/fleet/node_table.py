"""All nodes of the fleet side by side, so that a pod's room everywhere is counted in one pass."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moorage.framework import api
from moorage.framework.fleet.columns import Ints, Mask
from moorage.framework.fleet.fleet import UNLIMITED
from moorage.framework.fleet.packing import Packing
from moorage.framework.objects.cluster import Resources
from moorage.framework.objects.node_rules import NodeRules

_REMEMBERED = 64
# Memory is nearly always asked for in whole Mi. Counted in those it fits 32 bits, which divide six times as fast.
_MI_BITS = 20
_NARROW = np.uint32


class NodeCount(NamedTuple):
    """Room by cluster row: UNLIMITED where the nodes are not known."""

    present: Ints
    """On the nodes that exist."""
    possible: Ints
    """Once pools have grown as far as they can."""


class _Column(NamedTuple):
    resource: str
    shift: int
    emptied: bool

    def of(self, packing: Packing) -> Ints:
        if (row := packing.nodes.layout.resources.get(self.resource)) is None:
            return np.zeros(packing.free.shape[1], np.int64)
        amounts: Ints = (packing.nodes.size if self.emptied else packing.free)[row]
        return amounts >> self.shift if self.shift else amounts

    def is_narrow_on(self, packings: Iterable[Packing]) -> bool:
        return bool(np.concatenate([*map(self._replace(emptied=True).of, packings)]).max(initial=0) <= UNLIMITED)


class NodeTable:
    """Good while every cluster keeps its row and its layout. It is told when a packing changes."""

    def __init__(self, packings: Sequence[Packing | None]) -> None:
        self._packings = list(packings)
        self._lengths = np.array([each.free.shape[1] if each else 0 for each in packings], np.int64)
        self._existing = np.array([each.nodes.layout.existing if each else 0 for each in packings], np.int64)
        self._starts, self._size = self._lengths.cumsum() - self._lengths, int(self._lengths.sum())
        self._every = self._lengths.nonzero()[0], self._starts[self._lengths > 0]
        self._can_grow = bool((self._existing < self._lengths).any())
        self._resources = {name for each in packings if each for name in each.nodes.layout.resources}
        self._changed_at, self._changes = np.zeros(len(packings), np.int64), 0
        self._columns: dict[_Column, NDArray[Any]] = {}
        self._limits: dict[NodeRules, NDArray[_NARROW]] = {}
        # For each shape of pod: when each cluster was counted, and the two rooms. One without nodes never is.
        self._counts: dict[Hashable, Ints] = {}
        unknown = [0 if each else UNLIMITED for each in packings]
        self._uncounted = np.array([np.where(self._lengths, -1, api.MAX_COUNT), unknown, unknown], np.int64)
        # Fresh arrays of this size cost more in page faults than the arithmetic does.
        self._scratch = np.empty((2, self._size), _NARROW)

    def put(self, row: int, packing: Packing) -> None:
        if (old := self._packings[row]) and old.nodes is not packing.nodes:
            self._columns = {c: a for c, a in self._columns.items() if a.dtype != _NARROW or c.is_narrow_on([packing])}
        self._changes += 1
        self._packings[row], self._changed_at[row] = packing, self._changes
        start = self._starts.item(row)
        for column, amounts in self._columns.items():
            amounts[start : start + packing.free.shape[1]] = column.of(packing)

    def count(
        self, requests: Resources, rules: NodeRules, among: Mask, emptied: bool, check: Callable[[], None]
    ) -> NodeCount:
        """Most pods are of a few shapes, so each is counted again only on the clusters that have changed since."""
        limits, shape = self._limits_of(rules, check), (*requests.items(), rules, emptied)
        counts = self._counts.pop(shape) if shape in self._counts else self._uncounted.copy()
        counted_at, present, possible = counts
        rows = ((self._changed_at > counted_at) & among).nonzero()[0]
        if len(rows):
            lengths, nodes = self._lengths[rows], None
            if 8 * (many := int(np.add.reduce(lengths))) > self._size:
                rows, firsts = self._every
            else:
                firsts = lengths.cumsum() - lengths
                nodes = (self._starts[rows] - firsts).repeat(lengths) + np.arange(many)
            fits = self._fits(requests, emptied, limits, nodes)
            counted_at[rows] = self._changes
            present[rows] = possible[rows] = np.add.reduceat(fits, firsts, dtype=_NARROW)
            if self._can_grow:
                running = np.append(0, fits.cumsum(dtype=np.int64))
                present[rows] = running[firsts + self._existing[rows]] - running[firsts]
        _remember(self._counts, shape, counts)
        return NodeCount(present.copy(), possible.copy())

    def _fits(self, requests: Resources, emptied: bool, limits: NDArray[_NARROW], nodes: Ints | None) -> NDArray[Any]:
        """On these nodes, or on all. It holds until the next call."""
        fits, each = self._scratch[:, : self._size if nodes is None else len(nodes)]
        so_far: NDArray[Any] = limits if nodes is None else limits.take(nodes)
        for resource, amount in requests.items():
            if resource not in self._resources:
                return np.zeros(len(fits), _NARROW)
            shift = 0 if amount % (1 << _MI_BITS) else _MI_BITS
            free, amount = self._column(_Column(resource, shift, emptied)), amount >> shift
            free = free if nodes is None else free.take(nodes)
            if amount > 1:
                is_narrow = free.dtype == _NARROW and amount <= UNLIMITED
                free = np.floor_divide(free, amount, out=each) if is_narrow else free // np.int64(amount)
            so_far = np.minimum(so_far, free, out=fits, casting="unsafe")
        return so_far

    def _column(self, column: _Column) -> NDArray[Any]:
        if column not in self._columns:
            packings = [*filter(None, self._packings)]
            dtype = _NARROW if column.is_narrow_on(packings) else np.int64
            _remember(self._columns, column, np.concatenate([*map(column.of, packings)]).astype(dtype))
        return self._columns[column]

    def _limits_of(self, rules: NodeRules, check: Callable[[], None]) -> NDArray[_NARROW]:
        """0 on the nodes that the rules do not allow. Elsewhere, as many as keep a cluster's sum below UNLIMITED."""
        if (limits := self._limits.get(rules)) is None:
            parts = []
            for each in filter(None, self._packings):
                check()
                parts.append(each.nodes.layout.allowed(rules))
            most = ((UNLIMITED - 1) // self._lengths.clip(min=1)).repeat(self._lengths)
            _remember(self._limits, rules, limits := (np.concatenate(parts) * most).astype(_NARROW))
        return limits


def _remember(cache: dict[Any, Any], key: Hashable, value: object) -> None:
    if len(cache) >= _REMEMBERED:
        del cache[next(iter(cache))]
    cache[key] = value
