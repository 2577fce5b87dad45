"""Filter results for the whole fleet: a small code per cluster, with text made only on demand."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moorage.framework.errors import ClusterToResultMap
from moorage.framework.fleet.columns import Ints, Mask
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.results import Code, PluginToResult, Result


@dataclass(slots=True)
class Verdicts:
    """One filter's answer for every cluster: `results[codes[row]]`, where None lets the cluster pass."""

    codes: NDArray[Any]
    results: Sequence[Result | None]

    @classmethod
    def refusing(cls, *refusals: tuple[Mask, Result]) -> Verdicts:
        """A cluster gets the result of the first mask that is true for it, and passes if none is."""
        if len(refusals) == 1:
            return cls(refusals[0][0].view(np.uint8), (None, refusals[0][1]))
        codes = refusals[0][0].astype(np.intp)
        for code, (mask, _) in enumerate(refusals[1:], 2):
            codes[mask & (codes == 0)] = code
        return cls(codes, (None, *(result for _, result in refusals)))

    def passes(self) -> Mask:
        if len(self.results) == 2 and self.results[0] is None and not _passes(self.results[1]):
            passing: Mask = self.codes == 0
            return passing
        mask: Mask = np.array([_passes(result) for result in self.results], np.bool_).take(self.codes)
        return mask


def _passes(result: Result | None) -> bool:
    return result is None or result.code in _PASSING


_PASSING = (Code.SUCCESS, Code.SKIP)


def _any_of(codes: NDArray[Any], wanted: list[int]) -> Mask:
    """Far quicker than `np.isin` on numbers this small."""
    is_wanted = np.zeros(codes.item(codes.argmax()) + 1, np.bool_)
    is_wanted[wanted] = True
    mask: Mask = is_wanted.take(codes)
    return mask


def _by_result(verdicts: Verdicts, rows: Ints) -> list[tuple[Result, Ints]]:
    """Groups refused clusters. By first cluster, so the order does not depend on how a plugin numbers its results."""
    refusing = [result for result in verdicts.results if result is not None]
    if len(refusing) == 1 and len(rows):
        return [(refusing[0], rows)]
    codes = verdicts.codes[rows]
    alike: dict[Result | None, list[int]] = {}
    for code in np.bincount(codes).nonzero()[0].tolist():
        alike.setdefault(verdicts.results[code], []).append(code)
    groups = [
        (r, rows if len(alike) == 1 else rows[_any_of(codes, group)]) for r, group in alike.items() if r is not None
    ]
    return sorted(groups, key=lambda group: group[1][0])


class Refusal(NamedTuple):
    plugin: str
    result: Result
    rows: Ints


class FilterResults(ClusterToResultMap):
    """All filters' verdicts. As a map, it gives each refused cluster the result of the first filter to refuse it."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet
        self._verdicts: list[tuple[str, Verdicts, Mask]] = []  # each with the clusters that it was first to refuse
        self.feasible: Mask = np.empty(len(fleet), np.bool_)
        self.feasible.fill(True)
        self._second_opinions: set[str] = set()

    def add(self, plugin: str, verdicts: Verdicts, *, judges_all: bool = False) -> None:
        """`judges_all` says that the filter always answers for the clusters that an earlier one refused, too."""
        passes = verdicts.passes()
        if len(passes) and not passes.item(passes.argmin()):
            self._verdicts.append((plugin, verdicts, self.feasible > passes))
            if judges_all:
                self._second_opinions.add(plugin)
            self.feasible = self.feasible & passes

    @property
    def refusing_plugins(self) -> list[str]:
        return [plugin for plugin, _, _ in self._verdicts]

    def by_plugin(self, name: str) -> PluginToResult:
        """Every filter that refused the cluster, in order."""
        row = self._fleet.rows[name]
        results = ((plugin, verdicts.results[verdicts.codes[row]]) for plugin, verdicts, _ in self._verdicts)
        return PluginToResult((plugin, result) for plugin, result in results if not _passes(result))

    def refusals(self) -> Iterator[Refusal]:
        """The refused clusters, grouped by the first filter to refuse them and by its result."""
        for plugin, verdicts, first_to_refuse in self._verdicts:
            for result, rows in _by_result(verdicts, first_to_refuse.nonzero()[0]):
                yield Refusal(plugin, result, rows)

    def count_reasons(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for refusal in self.refusals():
            counts.update(dict.fromkeys(refusal.result.reasons, len(refusal.rows)))
        return counts

    def every_reason(self) -> set[str]:
        """Not only of the first filter to refuse a cluster."""
        return {reason for result, _ in self._every_refusal() for reason in result.reasons}

    def all_refused_for(self, reasons: Container[str]) -> bool:
        """Whether no cluster would pass if only refusals for these reasons counted, and those that give none."""
        refused = np.zeros(len(self.feasible), np.bool_)
        for result, rows in self._every_refusal():
            refused[rows] |= all(reason in reasons for reason in result.reasons)
        return bool(refused.all())

    def _every_refusal(self) -> Iterator[tuple[Result, Ints]]:
        for plugin, verdicts, first_to_refuse in self._verdicts:
            rows = (~verdicts.passes() if plugin in self._second_opinions else first_to_refuse).nonzero()[0]
            yield from _by_result(verdicts, rows)

    def __getitem__(self, name: str) -> Result:
        for result in self.by_plugin(name).values():
            if result is not None:
                return result
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (self._fleet.names[row] for row in (~self.feasible).nonzero()[0].tolist())

    def __len__(self) -> int:
        return len(self.feasible) - int(np.count_nonzero(self.feasible))
