"""What each node has free once its pods have taken theirs."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from moorage.controller.nodes.matching import Matcher
from moorage.controller.nodes.records import Node, Pod, Wish
from moorage.controller.nodes.requests import Amounts
from moorage.framework.api import MAX_COUNT
from moorage.framework.host import MOST_RESOURCES

# Always reported, because to the scheduler a resource that is not listed is unknown, and zero is full.
BASIC = ("cpu", "memory", "pods")

Matrix = NDArray[np.int64]
"""By node, then resource."""


class Table:
    def __init__(self, nodes: Collection[Node], pods: Collection[Pod]) -> None:
        self.nodes = sorted(nodes, key=attrgetter("name"))
        self.bound: list[Counter[str]] = []
        """By node, what its pods ask for."""
        self.expected: list[tuple[int, Amounts]] = []
        """For each waiting pod that can be bound, the likeliest node and the pod's requests."""
        self._rows = {node.name: row for row, node in enumerate(self.nodes)}
        waiting = Counter((pod.wish, pod.requests, pod.nominated) for pod in pods if pod.wish)

        offers = Counter(resource for node in nodes for resource, _ in node.allocatable if resource not in BASIC)
        self.resources = [*BASIC, *sorted(offers, key=lambda name: (-offers[name], name))][:MOST_RESOURCES]
        """Where there are more than a summary may have, those that most nodes offer."""
        wanted = {resource for _, requests, _ in waiting for resource, _ in requests if resource in offers}
        self._columns = {r: column for column, r in enumerate(dict.fromkeys([*self.resources, *sorted(wanted)]))}
        self._size = self._matrix([dict(node.allocatable) for node in self.nodes])
        self._add_bound(pods)
        self._free = (self._size - self._matrix(self.bound)).clip(min=0)
        self._add_waiting(waiting)
        self.size, self.free = self._size[:, : len(self.resources)], self._free[:, : len(self.resources)]

    def _matrix(self, amounts: list[dict[str, int]] | list[Counter[str]]) -> Matrix:
        rows = [[min(each.get(resource, 0), MAX_COUNT) for resource in self._columns] for each in amounts]
        return np.array(rows, np.int64).reshape(len(rows), len(self._columns))

    def _add_bound(self, pods: Collection[Pod]) -> None:
        by_node = defaultdict(list)
        for pod in pods:
            by_node[pod.node].append(pod.requests)
        for node in self.nodes:
            total: dict[str, int] = defaultdict(int)
            for requests in by_node[node.name]:
                for resource, amount in requests:
                    total[resource] += amount
            self.bound.append(Counter(total))

    def _add_waiting(self, waiting: Counter[tuple[Wish, Amounts, str]]) -> None:
        matcher = Matcher(self.nodes)
        in_turn = sorted(waiting, key=lambda alike: (alike[2] not in self._rows, -alike[0].priority, alike))
        for wish, requests, nominated in in_turn:
            if any(resource not in self._columns or amount > MAX_COUNT for resource, amount in requests):
                continue
            count, rows = waiting[wish, requests, nominated], np.flatnonzero(matcher.allowed(wish.rules))
            ask = np.zeros(len(self._columns), np.int64)
            for resource, amount in requests:
                ask[self._columns[resource]] = amount
            cleared = self._rows.get(nominated, -1)
            # Its victims are still on that node, so it need not fit there yet.
            goes_there = nominated and cleared in rows and (ask <= self._size[cleared]).all()
            chosen: list[int] = [cleared] * count if goes_there else self._emptiest(rows, ask, count)
            for row in chosen:
                self._free[row] = np.maximum(self._free[row] - ask, 0)
                self.expected.append((row, requests))

    def _emptiest(self, rows: NDArray[np.intp], ask: NDArray[np.int64], count: int) -> list[int]:
        """A node for each pod that fits: as in kube-scheduler, the one left with most of its cpu and memory."""
        asked = np.flatnonzero(ask)
        for column in asked:
            rows = rows[self._free[:, column][rows] >= ask[column]]
        taken, step = np.zeros((2, len(rows)))
        for column in np.arange(2):
            size = self._size[:, column][rows].clip(min=1)
            taken += (ask[column] - self._free[:, column][rows]) / size
            step += ask[column] / size
        near = np.flatnonzero(taken <= np.partition(taken, count)[count]) if count < len(rows) else np.arange(len(rows))
        best = near[np.argsort(taken[near], kind="stable")[:count]]
        fits = (self._free[rows[best]][:, asked] // ask[asked]).min(axis=1)
        heap = [*zip(taken[best].tolist(), rows[best].tolist(), step[best].tolist(), fits.tolist(), strict=True)]
        chosen: list[int] = []
        while heap and len(chosen) < count:
            score, row, more, left = heapq.heappop(heap)
            chosen.append(row)
            if left > 1:
                heapq.heappush(heap, (score + more, row, more, left - 1))
        return chosen
