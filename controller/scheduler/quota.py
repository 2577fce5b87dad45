"""Spares Karmada's quota webhook, which updates one object per namespace, the retries of a namespace that is full."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from moorage.framework import Reason, WriteRefused
from moorage.framework.host import Update

_FIRST_ROUND, _LONGEST_ROUND = 1.0, 30.0


@dataclass(slots=True)
class _Round:
    """Each binding gets one try in it, so that a large one cannot keep a small one from its turn."""

    seconds: float
    ends: float
    refused: dict[tuple[str, int], str] = field(default_factory=dict)
    """Messages by UID and generation."""


class QuotaBackoff:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._rounds: dict[str, _Round] = {}

    @contextmanager
    def guard(self, update: Update) -> Iterator[None]:
        """Wraps a write of spec. One that was refused in this round is refused again, without asking."""
        binding = update.binding
        attempt, current = (binding.uid, binding.generation), self._rounds.get(binding.namespace)
        placing = update.record.reason != Reason.QUOTA_EXCEEDED
        if placing and current and self._clock() < current.ends and attempt in current.refused:
            raise WriteRefused(current.refused[attempt], Reason.QUOTA_EXCEEDED)
        try:
            yield
        except WriteRefused as error:
            if error.reason is Reason.QUOTA_EXCEEDED:
                self._round_of(binding.namespace).refused[attempt] = str(error)
            raise
        if placing and binding.record.reason == Reason.QUOTA_EXCEEDED:
            self._rounds.pop(binding.namespace, None)

    def _round_of(self, namespace: str) -> _Round:
        now, last = self._clock(), self._rounds.get(namespace)
        if last is None or now >= last.ends:
            seconds = min(last.seconds * 2, _LONGEST_ROUND) if last else _FIRST_ROUND
            self._rounds = {name: each for name, each in self._rounds.items() if now < each.ends + _LONGEST_ROUND}
            self._rounds[namespace] = _Round(seconds, now + seconds)
        return self._rounds[namespace]
