"""A cluster's nodes as arrays, whichever source tells of them."""

import base64
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moorage.framework import api
from moorage.framework.objects.node_rules import NAME, UNKNOWN, Lookup, NodeRules

MOST_NODES = 100_000
MOST_POOLS = 1_000
MOST_RESOURCES = 64

OUT_OF_SERVICE = ("node.kubernetes.io/", "ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted")
"""How the taints begin that a node gets when it is cordoned, unwell or about to be removed."""

# Few bother to list a pool's pod slots.
_ANY_NUMBER_OF_PODS = 2**31 - 1
_RULES_REMEMBERED = 64

Amounts = NDArray[np.int64]
"""By resource, then node."""


@dataclass(frozen=True, slots=True)
class Kind:
    """Nodes that are next to each other, and alike to every rule but those on their `own` labels."""

    count: int
    labels: Mapping[str, str]
    unknown: frozenset[str]
    taints: tuple[api.NodeTaint, ...]
    own: Mapping[str, tuple[str | None, ...]]
    """By key, each node's value."""

    def label(self, key: str) -> str | None:
        return self.labels.get(key, UNKNOWN if key in self.unknown or "*" in self.unknown else None)

    def label_of(self, node: int) -> Lookup:
        return lambda key: (
            self.label(key) if key not in self.own or self.own[key][node] is None else self.own[key][node]
        )

    def selected(self, rules: NodeRules, *, in_doubt: bool = False) -> list[bool]:
        if rules.keys.isdisjoint(self.own):
            return [rules.selects(self.label, in_doubt=in_doubt)] * self.count
        return [rules.selects(self.label_of(node), in_doubt=in_doubt) for node in range(self.count)]


@dataclass(frozen=True, slots=True)
class Layout:
    """All that seldom changes."""

    kinds: tuple[Kind, ...]
    existing: int
    """The nodes after this many are those that pools can grow by."""
    resources: Mapping[str, int]
    """The row of each."""
    _allowed: dict[NodeRules, NDArray[np.bool_]] = field(default_factory=dict, compare=False)

    def allowed(self, rules: NodeRules) -> NDArray[np.bool_]:
        if (mask := self._allowed.get(rules)) is None:
            if len(self._allowed) >= _RULES_REMEMBERED:
                self._allowed.clear()
            each = ([False] * k.count if rules.untolerated(k.taints) else k.selected(rules) for k in self.kinds)
            mask = self._allowed[rules] = np.frombuffer(b"".join(map(bytes, each)), np.bool_)
        return mask

    def names(self) -> Iterator[str | None]:
        return (name for kind in self.kinds for name in kind.own.get(NAME) or [None] * kind.count)


@dataclass(frozen=True, slots=True, eq=False)
class Nodes:
    source: str
    """Who tells of them, in words."""
    layout: Layout
    size: Amounts
    free: Amounts
    """By the cluster's own figures alone."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Nodes):
            return NotImplemented
        return (
            np.array_equal(self.free, other.free)
            and np.array_equal(self.size, other.size)
            and self.layout == other.layout
        )

    def free_behind(self, prefixes: tuple[str, ...]) -> dict[str, int]:
        """What is free on the nodes that a taint closes whose key begins with one of these."""
        kinds = self.layout.kinds
        is_out = [any(t.key.startswith(prefixes) and t.effect != "PreferNoSchedule" for t in k.taints) for k in kinds]
        if not any(is_out):
            return {}
        free = self.free[:, np.repeat(is_out, [kind.count for kind in kinds])]
        return {name: min(sum(free[row].tolist()), api.MAX_COUNT) for name, row in self.layout.resources.items()}


class NodeFigures(NamedTuple):
    """Nodes, and the totals that follow from them."""

    nodes: Nodes
    allocatable: dict[str, int]
    max_allocatable: dict[str, int]
    """Empty unless a pool can grow."""
    used: dict[str, int]


def read_nodes(pools: Sequence[api.NodePool], report: Any) -> NodeFigures | None:
    """None if neither tells of any. A report that cannot be read is no report. Raises InvalidObject for the pools."""
    _check(pools)
    try:
        room = _checked(api.parse(api.NodeRoom, report)) if report else None
    except ValueError:
        room = None
    if room is None and (report or not pools):
        return None
    sizes = [{resource: api.count(resource, n) for resource, n in pool.allocatable.items()} for pool in pools]
    resources = [*dict.fromkeys([*(room.resources if room else ()), *(r for size in sizes for r in size), "pods"])]
    table = _Table(resources)
    if room:
        table.add_report(room)
        allocatable, used = (dict(zip(room.resources, each, strict=True)) for each in (room.allocatable, room.used))
        present = [max(pool.count, table.count_of(pool)) for pool in pools]
    else:
        present = [pool.count for pool in pools]
        table.add_pools(pools, sizes, present)
        allocatable, used = _totals({}, sizes, present), {}
    existing = sum(kind.count for kind in table.kinds)
    growth = [max(0, (pool.max_count or 0) - count) for pool, count in zip(pools, present, strict=True)]
    table.add_pools(pools, sizes, growth)
    grown = _totals(allocatable, sizes, growth) if any(growth) else {}
    if any("pods" not in size for size in sizes) and (grown or not room):
        allocatable.pop("pods", None)
        grown.pop("pods", None)
    source = "node pools" if not room else "reported nodes and node pools" if grown else "reported nodes"
    return NodeFigures(table.nodes(source, existing), allocatable, grown, used)


class _Table:
    def __init__(self, resources: list[str]) -> None:
        self.kinds: list[Kind] = []
        self._resources = resources
        self._sizes: list[Sequence[int]] = []  # for each kind
        self._free: list[Sequence[int]] = []  # for each run of nodes
        self._runs: list[int] = []
        self._more: list[tuple[int, api.ReportedNode]] = []  # with the position of its first node

    def add_report(self, room: api.NodeRoom) -> None:
        others = (0,) * (len(self._resources) - len(room.resources))
        listed = [label.partition("=")[::2] for label in room.label_list]
        unknown = frozenset(room.unknown_labels)
        nodes = [node for group in room.groups for node in group.nodes]
        starts = itertools.accumulate((node.count for node in nodes), initial=0)
        self._more = [(start, node) for start, node in zip(starts, nodes, strict=False) if node.more]
        for group in room.groups:
            runs = [node.count for node in group.nodes]
            own = [node.labels | {NAME: node.name} if node.name else node.labels for node in group.nodes]
            by_key = {
                key: tuple([labels.get(key) for labels, run in zip(own, runs, strict=True) for _ in range(run)])
                for key in set().union(*own)
            }
            labels = room.labels | group.labels | dict(listed[position] for position in group.listed_labels)
            self.kinds.append(Kind(sum(runs), labels, unknown.union(group.unknown_labels), group.taints, by_key))
            self._sizes.append(group.allocatable + others)
            self._free += [node.free + others for node in group.nodes]
            self._runs += runs

    def add_pools(self, pools: Sequence[api.NodePool], sizes: list[dict[str, int]], counts: list[int]) -> None:
        for pool, size, count in zip(pools, sizes, counts, strict=True):
            if count:
                amounts = [size.get(r, _ANY_NUMBER_OF_PODS if r == "pods" else 0) for r in self._resources]
                self.kinds.append(Kind(count, pool.labels, frozenset(), pool.taints, {}))
                self._sizes.append(amounts)
                self._free.append(amounts)
                self._runs.append(count)

    def count_of(self, pool: api.NodePool) -> int:
        """The nodes so far that may be the pool's: by its labels, or if it has none by its taints."""
        if not (labels := pool.labels.items()):
            return sum(kind.count for kind in self.kinds if _lasting(kind.taints) == _lasting(pool.taints))
        each = (kind.label_of(node) for kind in self.kinds for node in range(kind.count))
        return sum(all(label(key) in (value, UNKNOWN) for key, value in labels) for label in each)

    def nodes(self, source: str, existing: int) -> Nodes:
        def by_node(rows: list[Sequence[int]], counts: list[int]) -> Amounts:
            table = np.array(rows, np.int64).reshape(len(rows), len(self._resources))
            return np.ascontiguousarray(table.repeat(counts, axis=0).T.clip(max=api.MAX_COUNT))

        layout = Layout(tuple(self.kinds), existing, {name: row for row, name in enumerate(self._resources)})
        size = by_node(self._sizes, [kind.count for kind in self.kinds])
        free = by_node(self._free, self._runs)
        for start, node in self._more:
            for row, (step, text) in enumerate(zip(node.steps, node.more, strict=True)):
                if more := base64.b64decode(text):
                    each = np.frombuffer(more, np.uint8)[np.arange(node.count) * len(more) // node.count]
                    free[row, start : start + node.count] += each.astype(np.int64) * step
        # A group of nodes of several sizes tells only the smallest.
        return Nodes(source, layout, np.maximum(size, free), free)


def _lasting(taints: Sequence[api.NodeTaint]) -> set[api.NodeTaint]:
    return {each for each in taints if each.effect != "PreferNoSchedule" and not each.key.startswith(OUT_OF_SERVICE)}


def _totals(start: Mapping[str, int], sizes: list[dict[str, int]], counts: list[int]) -> dict[str, int]:
    totals = dict(start)
    for size, count in zip(sizes, counts, strict=True):
        for resource, amount in size.items():
            totals[resource] = min(api.MAX_COUNT, totals.get(resource, 0) + amount * count)
    return totals


def _check(pools: Sequence[api.NodePool]) -> None:
    found = {
        (MOST_POOLS, "pools"): len(pools),
        (MOST_NODES, "nodes"): sum(pool.max_count or pool.count for pool in pools),
        (MOST_RESOURCES, "different resources"): len({resource for pool in pools for resource in pool.allocatable}),
    }
    for (most, what), count in found.items():
        if count > most:
            raise api.InvalidObject(("spec", "nodePools"), f"the limit is {most} {what}, found {count}")


def _checked(room: api.NodeRoom) -> api.NodeRoom | None:
    """Raises ValueError for what is not base64."""
    nodes = [node for group in room.groups for node in group.nodes]
    lists = [room.allocatable, room.used, *(group.allocatable for group in room.groups), *(node.free for node in nodes)]
    stepped = [node for node in nodes if node.more]
    lengths = {*map(len, lists), *(len(each) for node in stepped for each in (node.steps, node.more))}
    lined_up = {*lengths, len(room.resources)} == {len({*room.resources})}
    if any(position >= len(room.label_list) for group in room.groups for position in group.listed_labels):
        return None
    for node in stepped:
        for least, step, text in zip(node.free, node.steps, node.more, strict=False):
            if least + step * max(base64.b64decode(text, validate=True), default=0) > api.MAX_COUNT:
                return None
    within_limits = len(room.resources) <= MOST_RESOURCES and sum(node.count for node in nodes) <= MOST_NODES
    return (
        room if lined_up and within_limits and max(room.allocatable + room.used, default=0) <= api.MAX_COUNT else None
    )
