"""What the nodes of a group have free, in a byte for each node and resource, always rounded down."""

import base64

import numpy as np
from numpy.typing import NDArray

from moorage.controller.nodes.labels import json_size
from moorage.controller.nodes.requests import Json
from moorage.controller.nodes.table import Matrix

_MOST_STEPS = 255
_BANDS = 16


def entry_size(size: Matrix) -> int:
    """The most that an entry takes for nodes of these sizes, without its bytes."""
    most = size.max(axis=0).tolist()
    return json_size({"count": len(size), "free": most, "steps": most, "more": [""] * len(most)})


def stepped_entries(groups: list[Matrix], budget: int) -> list[Json]:
    """One for each group. While they take more than `budget`, ever more nodes share a byte where that loses least."""
    by_group = [[_Steps(amounts) for amounts in _alike_together(free).T] for free in groups]
    columns = [*zip(*by_group, strict=True)]
    while True:
        entries = [_entry(steps) for steps in by_group]
        shared = [column for column in columns if any(len(each.more) for each in column)]
        if json_size(entries) <= budget or not shared:
            return entries
        for each in min(shared, key=_loss_for_each_byte_saved):
            each.halve()


class _Steps:
    """One resource of one group."""

    def __init__(self, amounts: NDArray[np.int64]) -> None:
        self.count, self.least, self.total = len(amounts), int(amounts.min()), float(amounts.sum(dtype=float))
        above = amounts - self.least
        # Requests are often round numbers, and then nothing is lost.
        unit = int(np.gcd.reduce(above))
        self.step = unit and unit * -(-int(above.max()) // unit // _MOST_STEPS)
        self._exact = (above // (self.step or 1)).astype(np.uint8)
        self._keep(self.count if unit else 0)

    def halve(self) -> None:
        self._keep(len(self._halved))

    def loss(self) -> float:
        """Of halving it."""
        return self.step * (self._sum(self.more) - self._sum(self._halved))

    def _keep(self, length: int) -> None:
        self.more, self._halved = self._shortened(length), self._shortened(length // 2)

    def _shortened(self, length: int) -> NDArray[np.uint8]:
        if length < 2:
            return self._exact[:0]
        return np.minimum.reduceat(self._exact, -(-np.arange(length) * self.count // length))

    def _sum(self, more: NDArray[np.uint8]) -> float:
        return float(more.mean()) * self.count if len(more) else 0


def _loss_for_each_byte_saved(column: tuple[_Steps, ...]) -> float:
    share = sum(each.loss() for each in column) / sum(each.total for each in column)
    return share / sum(len(each.more) for each in column)


def _alike_together(free: Matrix) -> Matrix:
    """In bands by cpu, and in those by memory."""
    band = free[:, 0] // (free[:, 0].max() // _BANDS + 1)
    return free[np.lexsort((*free.T, free[:, 1], band))]


def _entry(resources: list[_Steps]) -> Json:
    entry = {"count": resources[0].count, "free": [each.least for each in resources]}
    if not any(len(each.more) for each in resources):
        return entry
    more = [base64.b64encode(each.more.tobytes()).decode() for each in resources]
    return entry | {"steps": [each.step if len(each.more) else 0 for each in resources], "more": more}
