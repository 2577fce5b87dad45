"""Decides how many writes are in flight, and which goes next.

Enough must be in flight to keep the server busy. Any more only queue up inside it, where an urgent write cannot
overtake them. As in TCP Vegas, the length of that queue is estimated from how far latency has risen above its
recent best, and the limit moves to keep it short.
"""

import asyncio
import heapq
import itertools
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from moorage.controller.kube.errors import ApiError, TooManyRequests, Unreachable

_FEW_QUEUED = 6
_MANY_QUEUED = 12
_REMEMBER_BEST_FOR = 60.0


class AdaptiveLimit:
    """The arithmetic alone. It moves once per round, that is, per `value` finished writes."""

    def __init__(self, start: int = 8, most: int = 128) -> None:
        self.value = min(start, most)
        self._most = most
        self._latencies: list[float] = []
        self._best = self._best_before = math.inf
        self._forget_at = -math.inf
        self._cut_at = -math.inf

    def finished(self, started: float, now: float, *, others_waiting: bool) -> None:
        if now >= self._forget_at:
            self._best_before, self._best, self._forget_at = self._best, math.inf, now + _REMEMBER_BEST_FOR
        latency = max(now - started, 1e-6)
        self._best = min(self._best, latency)
        self._latencies.append(latency)
        if len(self._latencies) < self.value:
            return
        mean = sum(self._latencies) / len(self._latencies)
        self._latencies.clear()
        queued = self.value * (1 - min(self._best, self._best_before) / mean)
        if queued > _MANY_QUEUED:
            self.value -= math.ceil((queued - _MANY_QUEUED) / 2)
        elif queued < _FEW_QUEUED and others_waiting:
            self.value = min(self.value + max(self.value // 4, 1), self._most)

    def overloaded(self, started: float, now: float) -> None:
        # Writes that were already out at the last cut tell nothing new.
        if started >= self._cut_at:
            self.value = max(self.value // 2, 1)
            self._cut_at = now
            self._latencies.clear()


class WriteGate:
    def __init__(self, limit: AdaptiveLimit | None = None) -> None:
        self.in_flight = 0
        self.waiting = 0
        self._limit = limit or AdaptiveLimit()
        self._line: list[tuple[float, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()
        self._pause: asyncio.TimerHandle | None = None

    @property
    def limit(self) -> int:
        return self._limit.value

    def busy(self) -> bool:
        return bool(self.in_flight or self.waiting)

    @asynccontextmanager
    async def slot(self, priority: float = 0) -> AsyncIterator[None]:
        """Wrap one write in this, and let its ApiError pass through. Higher priorities go first, equals in order."""
        await self._enter(priority)
        started = time.monotonic()
        try:
            yield
        except ApiError as error:
            if isinstance(error, TooManyRequests | Unreachable) or error.code in (503, 504):
                self._limit.overloaded(started, time.monotonic())
            if isinstance(error, TooManyRequests) and error.retry_after:
                self._pause_for(error.retry_after)
            raise
        else:
            self._limit.finished(started, time.monotonic(), others_waiting=self.waiting > 0)
        finally:
            self._leave()

    async def _enter(self, priority: float) -> None:
        if not self.waiting and self._has_room():
            self.in_flight += 1
            return
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._line, (-priority, next(self._arrivals), turn))
        self.waiting += 1
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if turn.cancelled():
                self.waiting -= 1
            else:
                self._leave()  # Admitted and cancelled in the same turn of the loop.
            raise

    def _leave(self) -> None:
        self.in_flight -= 1
        self._admit()

    def _has_room(self) -> bool:
        return self.in_flight < self._limit.value and not self._pause

    def _admit(self) -> None:
        while self._line and self._has_room():
            turn = heapq.heappop(self._line)[2]
            if not turn.cancelled():
                self.waiting -= 1
                self.in_flight += 1
                turn.set_result(None)

    def _pause_for(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        until = loop.time() + seconds
        if self._pause:
            until = max(until, self._pause.when())
            self._pause.cancel()
        self._pause = loop.call_at(until, self._resume)

    def _resume(self) -> None:
        self._pause = None
        self._admit()
