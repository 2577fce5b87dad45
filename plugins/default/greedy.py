"""Choosing clusters best first. It is exact where only their number is limited, and usually right otherwise."""

from collections.abc import Callable

import numpy as np

from moorage.framework import Ints, Mask
from moorage.plugins.default.groups import NO_LIMIT, Problem
from moorage.plugins.default.ranking import best, shortest_run


class Selection:
    """Options chosen so far, which never exceed any maximum."""

    def __init__(self, problem: Problem, options: Ints | None = None, *, check: Callable[[], None]) -> None:
        """`check` is called at each step, and may raise to end the search."""
        self._check = check
        self._problem = problem
        self._several_per_cluster = len(problem.cluster) > problem.cluster[-1] + 1
        self._chosen: list[int] = []
        self._held = 0
        self._used = [np.arange(rule.size) == 0 for rule in problem.rules]
        self._counts = [0] * len(problem.rules)
        self._open: Mask = problem.holds > 0
        if options is not None:
            self._add(options)

    @property
    def options(self) -> Ints:
        return np.array(self._chosen, np.int64)

    def complete(self) -> bool:
        """Adds the required clusters and then as few more as it takes. Says whether that worked."""
        problem = self._problem
        if np.count_nonzero(problem.required) and not self._add_required():
            return False
        while self._lacks_groups() or self._held < problem.total or len(self._chosen) < problem.fewest:
            step = self._next_few()
            if not len(step):
                return False
            self._add(step)
        return problem.accepts(self.options)

    def extend(self, limit: int, among: Mask) -> None:
        """Adds the best of `among` up to `limit` clusters, first those that open another of the limited groups."""
        limited = [rule.most < NO_LIMIT for rule in self._problem.rules]
        while len(self._chosen) < limit:
            available = self._open & among
            step = best(self._problem.merit, available & self._opening(limited), 1) if any(limited) else _NONE
            if not len(step):
                step = self._best(available, limit - len(self._chosen))
            if not len(step):
                return
            self._add(step)

    def _add_required(self) -> bool:
        problem = self._problem
        if not self._several_per_cluster:
            self._add(problem.required.nonzero()[0])
            return True
        first = problem.first_options
        only_option = first & np.append(first[1:], True)
        self._add((problem.required & only_option).nonzero()[0])
        for cluster in problem.cluster[problem.required & first & ~only_option].tolist():
            options = self._open & (problem.cluster == cluster)
            helpful = options & self._opening(self._lacking())
            frugal = options & ~self._opening([True] * len(problem.rules))
            choice = next((mask for mask in (helpful, frugal, options) if mask.any()), None)
            if choice is None:
                return False
            self._add(choice.nonzero()[0][:1])
        return True

    def _next_few(self) -> Ints:
        problem = self._problem
        slots, short = problem.most - len(self._chosen), problem.total - self._held
        if slots <= 0:
            return _NONE
        pool = self._open
        if self._lacks_groups():
            pool = pool & self._opening(self._lacking())
            for rule, used, count in zip(problem.rules, self._used, self._counts, strict=True):
                if rule.fewest - count >= slots:
                    pool = pool & ~used[rule.groups]
        elif not self._may_overshoot() and len(run := self._run_that_adds_up(slots, short)):
            return run
        pick = best(problem.merit, pool, 1)
        if len(pick) and problem.holds[pick[0]] < short:
            # Whichever is taken now, the roomiest of the others must be able to make up the rest.
            holds = problem.holds[self._one_each(self._open)]
            roomiest = np.sort(holds)[::-1][:slots]
            if roomiest.sum() < short:
                return _NONE
            return best(problem.merit, pool & (problem.holds >= short - roomiest[: slots - 1].sum()), 1)
        return pick

    def _run_that_adds_up(self, slots: int, short: int) -> Ints:
        problem, wanted = self._problem, max(1, self._problem.fewest - len(self._chosen))
        return shortest_run(problem.merit, problem.holds, self._one_each(self._open), short, wanted, slots)

    def _best(self, among: Mask, count: int) -> Ints:
        return best(self._problem.merit, self._one_each(among), count)

    def _one_each(self, among: Mask) -> Mask:
        if not self._several_per_cluster:
            return among
        options = among.nonzero()[0]
        first = np.zeros(len(among), np.bool_)
        first[options[np.unique(self._problem.cluster[options], return_index=True)[1]]] = True
        return first

    def _lacking(self) -> list[bool]:
        return [count < rule.fewest for rule, count in zip(self._problem.rules, self._counts, strict=True)]

    def _lacks_groups(self) -> bool:
        return any(self._lacking())

    def _may_overshoot(self) -> bool:
        """Whether taking several options at once could open too many groups."""
        return any(count < rule.most < NO_LIMIT for rule, count in zip(self._problem.rules, self._counts, strict=True))

    def _opening(self, watched: list[bool]) -> Mask:
        """The options that would open a new group under any watched rule."""
        opens = np.zeros(len(self._open), np.bool_)
        for rule, used, is_watched in zip(self._problem.rules, self._used, watched, strict=True):
            if is_watched:
                opens |= ~used[rule.groups]
        return opens

    def _add(self, options: Ints) -> None:
        self._check()
        problem = self._problem
        self._chosen += options.tolist()
        self._held += int(problem.holds[options].sum())
        self._open[np.isin(problem.cluster, problem.cluster[options]) if self._several_per_cluster else options] = False
        for index, (rule, used) in enumerate(zip(problem.rules, self._used, strict=True)):
            used[rule.groups[options]] = True
            self._counts[index] = int(np.count_nonzero(used)) - 1
            if self._counts[index] >= rule.most:
                self._open &= used[rule.groups]


_NONE = np.zeros(0, np.int64)
