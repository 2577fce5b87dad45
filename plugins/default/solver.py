"""Solving a selection problem: greedily, else rule it out by counting, else exactly. Then relax it, if allowed."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from moorage.framework import Budget, Ints
from moorage.plugins.default.dead_ends import DeadEnd, DeadEnds
from moorage.plugins.default.exact import SearchLimitError, solve_exactly
from moorage.plugins.default.greedy import Selection
from moorage.plugins.default.groups import NO_LIMIT, Problem
from moorage.plugins.default.pruning import pruned

_ALLOWANCE = "SpreadSelect"


class Solution(NamedTuple):
    problem: Problem
    options: Ints


class Solver:
    """All the hard searches of one decision share `seconds`, over its terms, gang members and trials."""

    def __init__(self, seconds: float, budget: Budget, dead_ends: DeadEnds) -> None:
        self._seconds = seconds
        self._budget = budget
        self._dead_ends = dead_ends

    def solve(self, problem: Problem) -> Ints | None:
        """The chosen options, or None if no choice exists. Raises SearchLimitError if it cannot tell."""
        if (options := self._greedily(problem)) is not None or not problem.rules or obstacle(problem):
            return options
        spent, started = self._budget.spent, time.monotonic()
        left = self._seconds - spent[_ALLOWANCE]
        if known := self._dead_ends.find(problem, left):
            # Charged as if it were searched again, so that the rest of the decision goes as it did then.
            spent[_ALLOWANCE] += known.seconds
        else:
            try:
                options, proven = self._search(problem, left), True
            except SearchLimitError:
                proven = False
            known = DeadEnd(problem.holds, time.monotonic() - started, proven)
            spent[_ALLOWANCE] += known.seconds
            if options is None:
                self._dead_ends.add(problem, known)
        if not known.proven:
            raise SearchLimitError
        return options

    def _search(self, problem: Problem, seconds: float) -> Ints | None:
        deadline = time.monotonic() + seconds
        problem = pruned(problem, lambda: self._goes_on(deadline))
        if obstacle(problem):
            return None
        if (options := self._greedily(problem)) is not None:
            return options
        if not self._goes_on(deadline):
            raise SearchLimitError
        return solve_exactly(problem, deadline - time.monotonic(), self._budget)

    def _goes_on(self, deadline: float) -> bool:
        self._budget.check()
        return time.monotonic() < deadline

    def _greedily(self, problem: Problem) -> Ints | None:
        selection = Selection(problem, check=self._budget.check)
        return selection.options if selection.complete() else None

    def solve_relaxed(self, problem: Problem, *, soft: bool, partial: bool) -> Solution | None:
        """Gives up as little as it can: first of the minimums if they are soft, then of the total if it may be."""
        if soft and (found := self._highest(problem.capped, 0, problem.highest_minimum)):
            return found
        if not partial:
            return None
        loosest = problem.capped(0) if soft else problem
        most = min(problem.total, most_held(problem))
        found = self._highest(lambda total: loosest._replace(total=total), 1, most)
        if found and soft:
            return self._highest(problem._replace(total=found.problem.total).capped, 0, problem.highest_minimum)
        return found

    def _highest(self, at_level: Callable[[int], Problem], low: int, high: int) -> Solution | None:
        """Bisects for the highest level at which the problem can be solved, trying `high` first."""
        found, level = None, high
        while low <= high:
            problem = at_level(level)
            if (options := self.solve(problem)) is not None:
                found, low = Solution(problem, options), level + 1
            else:
                high = level - 1
            level = (low + high + 1) // 2
        return found


def obstacle(problem: Problem) -> str:
    """A reason, found by counting alone, why no choice exists; or nothing."""
    usable = problem.holds > 0
    clusters = int(np.count_nonzero(problem.holds_by_cluster))
    if clusters < problem.fewest:
        return f"spread by cluster needs {problem.fewest} clusters, but only {clusters} can take replicas"
    for rule in problem.rules:
        if (groups := min(rule.count(usable), clusters)) < rule.fewest:
            return f"spread by {rule.name} needs {rule.fewest} groups, but only {groups} can take replicas"
    for name, fewest in [("cluster", problem.fewest), *((rule.name, rule.fewest) for rule in problem.rules)]:
        if fewest > problem.most:
            return f"spread by {name} needs {fewest} clusters, but at most {problem.most} may be used"
    if (held := most_held(problem)) < problem.total:
        return f"{held} replicas fit within the spread limits, {problem.total} needed"
    required = problem.holds_by_cluster[problem.required[problem.first_options]]
    if len(required) > problem.most or not required.all():
        return "it cannot stay on all the clusters that it is on"
    return ""


def most_held(problem: Problem) -> int:
    """An upper bound on the replicas that any allowed choice holds."""
    bounds = [int(np.sort(problem.holds_by_cluster)[::-1][: problem.most].sum())]
    for rule in problem.rules:
        if rule.most < NO_LIMIT:
            by_group = np.zeros(rule.size, np.int64)
            np.add.at(by_group, rule.groups, problem.holds)
            bounds.append(int(by_group[0] + np.sort(by_group[1:])[::-1][: rule.most].sum()))
    return min(bounds)
