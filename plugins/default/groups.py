"""The selection problem: choose clusters so that they hold enough and every spread rule is met."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from moorage.framework import Candidates, Ints, Mask, api

NO_LIMIT = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Rule:
    """The chosen options must lie in `fewest` to `most` distinct groups. Group 0 is no group, and counts as none."""

    name: str
    groups: Ints
    size: int
    fewest: int
    most: int

    def count(self, options: Ints | Mask) -> int:
        return int(np.count_nonzero(np.bincount(self.groups[options], minlength=1)[1:]))


class Problem(NamedTuple):
    """Arrays run over options. A cluster is one option, or one per zone, of which at most one can be chosen."""

    cluster: Ints
    """The option's position among the candidates. Never decreasing."""
    holds: Ints
    """The replicas that it can hold; 0 if it cannot be used."""
    merit: Ints
    rules: tuple[Rule, ...]
    fewest: int
    most: int
    """Bounds on the number of clusters."""
    total: int
    """The replicas that the chosen ones must hold between them."""
    required: Mask
    """True for all options of each cluster that must be chosen."""

    @property
    def first_options(self) -> Mask:
        """One option of each cluster."""
        first = np.ones(len(self.cluster), np.bool_)
        first[1:] = self.cluster[1:] != self.cluster[:-1]
        return first

    @property
    def holds_by_cluster(self) -> Ints:
        """What the best option of each cluster holds."""
        return np.maximum.reduceat(self.holds, self.first_options.nonzero()[0])

    @property
    def limits_groups(self) -> bool:
        return any(rule.most < NO_LIMIT for rule in self.rules)

    @property
    def highest_minimum(self) -> int:
        return max([self.fewest, *(rule.fewest for rule in self.rules)])

    @property
    def ambition(self) -> tuple[int, int]:
        """Compares a problem with its relaxed forms: by the total first, then by the minimums."""
        return self.total, self.fewest + sum(rule.fewest for rule in self.rules)

    def holding(self, by_candidate: Ints) -> Problem:
        return self._replace(holds=by_candidate[self.cluster])

    def requiring(self, by_candidate: Mask) -> Problem:
        return self._replace(required=by_candidate[self.cluster])

    def accepts(self, options: Ints) -> bool:
        return (
            self.fewest <= len(options) <= self.most
            and int(self.holds[options].sum()) >= self.total
            and all(rule.fewest <= rule.count(options) <= rule.most for rule in self.rules)
        )

    def capped(self, level: int) -> Problem:
        """With no minimum above `level`, nor above what the usable clusters could give."""
        usable = self.holds > 0
        clusters = min(int(np.count_nonzero(self.holds_by_cluster)), self.most)
        rules = tuple(replace(r, fewest=min(r.fewest, r.count(usable), level, clusters)) for r in self.rules)
        return self._replace(rules=rules, fewest=max(1, min(self.fewest, level, clusters)))


def spread_problem(
    candidates: Candidates, constraints: tuple[api.SpreadConstraint, ...], holds: Ints, merit: Ints, total: int
) -> Problem:
    """As Karmada's webhook has it, a constraint that names nothing spreads by cluster, and the minimum is 1 or more."""
    cluster = np.arange(len(candidates))
    rules: list[Rule] = []
    for constraint in filterfalse(_is_by_cluster, constraints):
        table, size = _groups_of(candidates, constraint)
        if table.shape[1] == 1:
            groups = table.ravel()[cluster]
        else:
            kept, column = (table[cluster] >= 0).nonzero()
            rules = [replace(rule, groups=rule.groups[kept]) for rule in rules]
            cluster = cluster[kept]
            groups = table[cluster, column]
        name = constraint.spread_by_field or f"label {constraint.spread_by_label}"
        rules.append(Rule(name, groups, size, *_bounds(constraint)))
    fewest, most = cluster_bounds(constraints)
    required = np.zeros(len(cluster), np.bool_)
    if len(cluster) > len(holds):
        holds, merit = holds[cluster], merit[cluster]
    return Problem(cluster, holds, merit, tuple(rules), fewest, most, total, required)


def cluster_bounds(constraints: tuple[api.SpreadConstraint, ...]) -> tuple[int, int]:
    """The fewest and the most clusters."""
    return next(map(_bounds, filter(_is_by_cluster, constraints)), (1, NO_LIMIT))


def counts_only_clusters(constraints: tuple[api.SpreadConstraint, ...]) -> bool:
    return all(map(_is_by_cluster, constraints))


def _is_by_cluster(constraint: api.SpreadConstraint) -> bool:
    return not constraint.spread_by_label and constraint.spread_by_field in ("", "cluster")


def _bounds(constraint: api.SpreadConstraint) -> tuple[int, int]:
    return min(max(1, constraint.min_groups), NO_LIMIT), min(constraint.max_groups or NO_LIMIT, NO_LIMIT)


def _groups_of(candidates: Candidates, constraint: api.SpreadConstraint) -> tuple[Ints, int]:
    """A row of group numbers per candidate, padded with -1, and how many numbers there are."""
    fleet, label = candidates.fleet, constraint.spread_by_label
    found = fleet.label(label) if label else fleet.field(constraint.spread_by_field)
    table, size = _numbered(tuple(found.values))
    return table[found.array[candidates.rows]], size


@lru_cache(maxsize=64)
def _numbered(values: tuple[tuple[str, ...], ...]) -> tuple[Ints, int]:
    """In name order, so that the order in which clusters arrived cannot sway the solver."""
    numbers = {name: number for number, name in enumerate(sorted({name for each in values for name in each}), 1)}
    rows = [sorted({numbers[name] for name in each}) or [0] for each in values]
    width = max(map(len, rows))
    return np.array([row + [-1] * (width - len(row)) for row in rows], np.int64), len(numbers) + 1
