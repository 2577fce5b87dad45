"""Rules out the groups that no solution can use, which often leaves the exact search little or nothing to do."""

from collections.abc import Callable, Iterator

import numpy as np

from moorage.framework import Ints
from moorage.plugins.default.groups import NO_LIMIT, Problem, Rule

# Each round can make more groups hopeless. Stopping early only leaves more to the exact search.
_ROUNDS = 30


def pruned(problem: Problem, goes_on: Callable[[], bool]) -> Problem:
    """Where few groups may be used, one is hopeless if it falls short even beside the best of the others."""
    for _ in range(_ROUNDS):
        holds = problem.holds.copy()
        for rule in (rule for rule in problem.rules if rule.most < NO_LIMIT):
            for offers, needed in _offers(problem, rule):
                if not goes_on():
                    return problem._replace(holds=holds)
                others = offers[0] + np.sort(offers[1:])[::-1][: rule.most - 1].sum()
                holds[(offers + others < needed)[rule.groups] & (rule.groups > 0)] = 0
        if np.array_equal(holds, problem.holds):
            break
        problem = problem._replace(holds=holds)
    return problem


def _offers(problem: Problem, rule: Rule) -> Iterator[tuple[Ints, int]]:
    """For each thing that a solution needs: the most of it that each of the rule's groups can give, and the need."""
    usable = problem.holds > 0
    groups, holds = rule.groups[usable], problem.holds[usable]
    yield np.bincount(groups, minlength=rule.size), problem.fewest
    yield _sums_of_best(groups, holds, problem.most, rule.size), problem.total
    for other in (other for other in problem.rules if other is not rule):
        crossings, crossing_of = np.unique(groups * other.size + other.groups[usable], return_inverse=True)
        ours, theirs = np.divmod(crossings, other.size)
        yield np.bincount(ours[theirs > 0], minlength=rule.size), other.fewest
        held = _sums_of_best(crossing_of, holds, problem.most, len(crossings))
        # Clusters in no group use up none of the other rule's maximum.
        yield _sums_of_best(ours, held, other.most + int((theirs == 0).any()), rule.size), problem.total


def _sums_of_best(groups: Ints, values: Ints, count: int, size: int) -> Ints:
    """By group, the sum of its `count` greatest values."""
    order = np.lexsort((-values, groups))
    best = order[np.arange(len(order)) - groups[order].searchsorted(groups[order]) < count]
    sums = np.zeros(size, np.int64)
    np.add.at(sums, groups[best], values[best])
    return sums
