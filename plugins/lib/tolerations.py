"""Whether, and until when, a binding tolerates a taint."""

import math
from collections.abc import Sequence

from moorage.framework import api


class Tolerations:
    """Filed by what they match, so that judging a taint costs the same however many there are."""

    def __init__(self, tolerations: Sequence[api.Toleration]) -> None:
        self._tolerations = tolerations
        self._first: dict[tuple[str, str, str | None], int] = {}
        for position, each in enumerate(tolerations):
            if each.operator in ("", "Equal", "Exists"):
                value = None if each.operator == "Exists" else each.value
                self._first.setdefault((each.key, each.effect, value), position)

    def first_for(self, taint: api.Taint) -> api.Toleration | None:
        positions = [
            position
            for key in (taint.key, "")
            for effect in (taint.effect, "")
            for value in (taint.value, None)
            if (position := self._first.get((key, effect, value))) is not None
        ]
        return self._tolerations[min(positions)] if positions else None

    def until(self, taint: api.Taint, now: float) -> float:
        """By the first toleration that matches, as in Karmada. A taint that has no time yet is taken to be new."""
        toleration = self.first_for(taint)
        if toleration is None:
            return -math.inf
        if toleration.toleration_seconds is None or taint.effect != "NoExecute":
            return math.inf
        return (taint.time_added.timestamp() if taint.time_added else now) + toleration.toleration_seconds


def taint_text(taint: api.Taint) -> str:
    return f"{taint.key}={taint.value}:{taint.effect}" if taint.value else f"{taint.key}:{taint.effect}"
