"""Long searches that found nothing, so that none is made again until its problem has changed for the better."""

import hashlib
from typing import NamedTuple

from moorage.framework import Ints
from moorage.plugins.default.groups import Problem

_WORTH_KEEPING_SECONDS = 0.05
_KEPT = 256


class DeadEnd(NamedTuple):
    holds: Ints
    seconds: float
    proven: bool
    """Whether no choice exists. If not, the time ran out."""


class DeadEnds:
    def __init__(self) -> None:
        self._by_rules: dict[bytes, DeadEnd] = {}

    def find(self, problem: Problem, seconds: float) -> DeadEnd | None:
        """One that had no less room, and no less time if it ran out of that."""
        known = self._by_rules.get(_digest(problem)) if self._by_rules else None
        if known and (problem.holds <= known.holds).all() and (known.proven or seconds <= known.seconds * 1.1):
            return known
        return None

    def add(self, problem: Problem, dead_end: DeadEnd) -> None:
        if dead_end.seconds >= _WORTH_KEEPING_SECONDS:
            # A new dict, as searches in other threads may be reading this one.
            self._by_rules = dict([*self._by_rules.items(), (_digest(problem), dead_end)][-_KEPT:])


def _digest(problem: Problem) -> bytes:
    """Of all but the room and the merits."""
    bounds = [problem.fewest, problem.most, problem.total, *((rule.fewest, rule.most) for rule in problem.rules)]
    arrays = (problem.cluster, problem.required, *(rule.groups for rule in problem.rules))
    return hashlib.blake2b(repr(bounds).encode() + b"".join(array.tobytes() for array in arrays)).digest()
