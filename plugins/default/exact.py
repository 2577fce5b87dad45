"""Choosing clusters by integer programming, for the rules that defeat the greedy choice."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from moorage.framework import Budget, Ints
from moorage.plugins.default.groups import NO_LIMIT, Problem

# Up to this many options the best selection is sought, and not just any.
_SMALL = 200


class SearchLimitError(Exception):
    """The search gave up before it could tell whether a selection exists."""


def solve_exactly(problem: Problem, seconds: float, budget: Budget) -> Ints | None:
    import highspy

    options = _undominated(problem)
    model = _Model(len(options))
    picks, clusters = np.arange(len(options)), problem.cluster[options]
    model.require(picks, 1, problem.fewest, problem.most)
    if problem.total:
        model.require(picks, np.minimum(problem.holds[options], problem.total), problem.total, np.inf)
    for members in _split(picks, clusters):
        is_required = bool(problem.required[options[members[0]]])
        if is_required or len(members) > 1:
            model.require(members, 1, int(is_required), 1)
    for rule in problem.rules:
        grouped = picks[rule.groups[options] > 0]
        in_use = []
        for members in _split(grouped, rule.groups[options][grouped]):
            budget.check()
            in_use.append(flag := model.add_variable())
            model.require([*members, flag], [1] * len(members) + [-1], 0, np.inf)
            if rule.most < NO_LIMIT:
                model.require([*members, flag], [1] * len(members) + [-min(len(members), problem.most)], -np.inf, 0)
        model.require(in_use, 1, rule.fewest, rule.most)

    solver = model.load(highspy, budget, _costs(problem.merit[options]) if len(options) <= _SMALL else None)
    solver.setOptionValue("time_limit", max(0.0, min(seconds, budget.seconds_left)))
    solver.cbMipInterrupt.subscribe(lambda event: event.interrupt(budget.seconds_left <= 0))
    solver.run()
    budget.check()
    if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return None
    solution = solver.getSolution()
    chosen = options[np.array(solution.col_value[: len(options)]) > 0.5] if solution.value_valid else None
    # The solver works in floats, so its answer is checked in integers.
    if chosen is None or not problem.accepts(chosen):
        raise SearchLimitError
    return chosen


def _costs(merits: Ints) -> Ints:
    """Each cluster costs something, so that none is chosen without need, and better ones cost less."""
    return np.argsort(np.argsort(-merits, kind="stable")) + len(merits)


def _undominated(problem: Problem) -> Ints:
    """Of clusters in the very same groups, a solution can always make do with the roomiest few."""
    usable = (problem.holds > 0).nonzero()[0]
    if len(usable) <= _SMALL:
        return usable
    order = usable[np.lexsort((-problem.merit[usable], -np.minimum(problem.holds[usable], max(1, problem.total))))]
    cells = np.unique([rule.groups[order] for rule in problem.rules], axis=1, return_inverse=True)[1].ravel()
    # A cluster that is listed here may be taken under another of its zones, which is why a cell keeps this many.
    enough = min(problem.most, max(problem.fewest, problem.total) + sum(rule.fewest for rule in problem.rules))
    keep = problem.required.copy()
    for members in _split(order, cells):
        keep[members[: enough + int(problem.required.sum())]] = True
    return usable[keep[usable]]


def _split(items: Ints, keys: Ints) -> list[Ints]:
    """The items grouped by key, each group in its original order."""
    order = np.argsort(keys, kind="stable")
    return np.split(items[order], np.diff(keys[order]).nonzero()[0] + 1) if len(items) else []


class _Model:
    """Binary variables and linear bounds on them."""

    def __init__(self, variables: int) -> None:
        self._variables = variables
        self._rows: list[tuple[Any, Any, float, float]] = []

    def add_variable(self) -> int:
        self._variables += 1
        return self._variables - 1

    def require(self, variables: Sequence[Any] | Ints, factors: Any, low: float, high: float) -> None:
        indexes = np.array(variables, np.int32)
        self._rows.append((indexes, np.broadcast_to(factors, len(indexes)).astype(np.float64), low, high))

    def load(self, highspy: Any, budget: Budget, costs: Ints | None) -> Any:
        solver = highspy.Highs()
        settings = {"output_flag": False, "threads": 1}
        for name, value in settings.items():
            solver.setOptionValue(name, value)
        count = self._variables
        everything = np.arange(count, dtype=np.int32)
        solver.addVars(count, np.zeros(count), np.ones(count))
        solver.changeColsIntegrality(count, everything, np.full(count, highspy.HighsVarType.kInteger))
        if costs is not None:
            solver.changeColsCost(len(costs), everything[: len(costs)], costs.astype(np.float64))
        for indexes, factors, low, high in self._rows:
            budget.check()
            solver.addRow(low, high, len(indexes), indexes, factors)
        return solver
