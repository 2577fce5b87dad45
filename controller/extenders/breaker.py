"""Decides which calls to one verb are worth a wait.

An extender may be down, or may hang on some bindings only. Timeouts in a row look the same in both cases, so a
question that is no binding's tells them apart. Calls may overlap, and a cancelled one leaves no mark.
"""

import math
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from moorage.controller.extenders.transport import ExtenderError, NoAnswerError

FAILURES_TO_OPEN = 3
OPEN_SECONDS = 30.0
_FORGET_AFTER = 3600.0

Send = Callable[[], Awaitable[Any]]


@dataclass
class _Record:
    """A binding's unanswered calls in a row."""

    failures: int = 0
    failed_at: float = -math.inf
    asked_at: float = 0.0


class _Turns:
    """One call after each pause, for the binding that failed longest ago, or never."""

    def __init__(self, paused_at: float = -math.inf) -> None:
        self.holder: Hashable = None
        """Keeps the turn until its call ends, since a cancelled call is made again."""
        self._paused_at = paused_at
        self._first_in_line = math.inf

    def take(self, key: Hashable, failed_at: float, now: float) -> bool:
        if key == self.holder:
            return True
        # The first in line is waited for only so long, as it may be gone.
        wait = OPEN_SECONDS if failed_at <= self._first_in_line else 2 * OPEN_SECONDS
        if _within(wait, self._paused_at, now):
            self._first_in_line = min(self._first_in_line, failed_at)
            return False
        self.holder, self._paused_at, self._first_in_line = key, now, math.inf
        return True


class Breaker:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._records: OrderedDict[Hashable, _Record] = OrderedDict()
        self._answers = 0
        self._newly_failed = 0
        self._checking = False
        # A call that is spared fails in the last one's words, or each turn would be written as a new cause.
        self._silence = ""
        # Everyone's turns while the extender is down, and otherwise those of the bindings that it hangs on.
        self._outage: _Turns | None = None
        self._stuck = _Turns()

    async def call(self, key: Hashable, send: Send, check: Send | None) -> Any:
        """`check` asks about no real binding. Without one, failures of several bindings are taken for an outage."""
        self._admit(key)
        answers_before = self._answers
        try:
            reply = await send()
        except NoAnswerError as error:
            self._silence = str(error)
            is_first = self._note_failure(key)
            if self._answers == answers_before and self._casts_doubt(key, is_first):
                await self._settle_doubt(check)
            raise
        except ExtenderError:
            # A bad reply costs no waiting, and may be about this binding alone.
            self._note_answer(key)
            raise
        self._note_answer(key)
        return reply

    def _admit(self, key: Hashable) -> None:
        now = self._now()
        record = self._records.get(key, _Record())
        if record.failures:
            record.asked_at = now
            self._records.move_to_end(key)
        while self._records and not _within(_FORGET_AFTER, next(iter(self._records.values())).asked_at, now):
            self._records.popitem(last=False)
        if self._outage:
            if not self._outage.take(key, record.failed_at, now):
                raise ExtenderError(f"{self._silence} (it was not called this time, and will be tried again shortly)")
        elif record.failures >= FAILURES_TO_OPEN and (
            _within(OPEN_SECONDS, record.failed_at, now) or not self._stuck.take(key, record.failed_at, now)
        ):
            raise ExtenderError(f"{self._silence} (it was not called about this binding this time)")

    def _note_answer(self, key: Hashable) -> None:
        self._answers += 1
        self._newly_failed, self._outage = 0, None
        record = self._records.pop(key, None)
        # What was mended for one may be mended for the next.
        if record and record.failures >= FAILURES_TO_OPEN:
            self._stuck = _Turns()

    def _note_failure(self, key: Hashable) -> bool:
        record = self._records.setdefault(key, _Record())
        record.failures += 1
        record.failed_at = record.asked_at = self._now()
        if self._stuck.holder == key:
            self._stuck.holder = None
        return record.failures == 1

    def _casts_doubt(self, key: Hashable, is_first: bool) -> bool:
        if self._outage:
            return self._outage.holder == key
        # A binding that fails again says nothing new about the extender.
        self._newly_failed += is_first
        return self._newly_failed >= FAILURES_TO_OPEN

    async def _settle_doubt(self, check: Send | None) -> None:
        if self._checking:
            return
        answers_before, self._checking = self._answers, True
        try:
            if check and await _is_answered(check):
                self._note_answer(None)
        finally:
            self._checking = False
        if self._answers == answers_before:
            self._outage = _Turns(self._now())


async def _is_answered(send: Send) -> bool:
    with suppress(ExtenderError):
        try:
            await send()
        except NoAnswerError:
            return False
    return True


def _within(seconds: float, since: float, now: float) -> bool:
    """False after the clock was set back, which must not lengthen a pause."""
    return 0 <= now - since < seconds
