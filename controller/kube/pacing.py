"""How soon to send the next request: a rate limit, and waits between retries."""

import asyncio
import logging
import random
import time

_REPEAT_WARNING_AFTER = 60.0


class RateLimit:
    """`qps` requests a second on average, and up to `burst` at once, in order of arrival."""

    def __init__(self, qps: float, burst: int = 1) -> None:
        self._qps = qps
        self._burst = max(burst, 1)
        self._tokens = float(self._burst)
        self._counted_at: float | None = None

    def reserve(self, now: float) -> float:
        """Takes a turn, and says how many seconds away it is."""
        earned = 0.0 if self._counted_at is None else (now - self._counted_at) * self._qps
        self._tokens = min(self._tokens + earned, self._burst) - 1
        self._counted_at = now
        return max(-self._tokens / self._qps, 0.0)

    async def wait(self) -> None:
        if delay := self.reserve(time.monotonic()):
            await asyncio.sleep(delay)


class Retries:
    """The state of a loop that never gives up: its current problem, logged without flooding, and a growing wait."""

    def __init__(self, log: logging.Logger, *, first: float = 0.1, longest: float = 5.0) -> None:
        self.problem: str | None = None
        self._log = log
        self._first = self._delay = first
        self._longest = longest
        self._warned: dict[type[Exception], float] = {}

    def failed(self, error: Exception) -> None:
        self.problem = str(error) or type(error).__name__
        now = time.monotonic()
        if now >= self._warned.get(type(error), now):
            self._warned[type(error)] = now + _REPEAT_WARNING_AFTER
            self._log.warning("Will keep trying: %s", self.problem)

    async def wait_after(self, error: Exception) -> None:
        self.failed(error)
        delay = self._delay * random.uniform(0.5, 1.0)
        self._delay = min(self._delay * 2, self._longest)
        await asyncio.sleep(max(delay, getattr(error, "retry_after", None) or 0.0))

    def succeeded(self) -> None:
        if self.problem:
            self._log.info("Recovered from: %s", self.problem)
            self.problem = None
            self._warned.clear()
        self._delay = self._first
