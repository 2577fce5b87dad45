"""Time, passed in so that the same input always gives the same answer."""

import time


class Clock:
    def now(self) -> float:
        """Seconds since the epoch, for times that are stored or compared with stored ones."""
        return time.time()

    def monotonic(self) -> float:
        """Seconds from any start, for backoffs and timeouts."""
        return time.monotonic()


class VirtualClock(Clock):
    """Moves only when told to."""

    def __init__(self, now: float) -> None:
        self._now = now
        self._monotonic = 0.0

    def now(self) -> float:
        return self._now

    def monotonic(self) -> float:
        return self._monotonic

    def advance(self, seconds: float) -> None:
        self._now += seconds
        self._monotonic += seconds

    def skip_to(self, monotonic: float) -> None:
        """Lets backoffs and timeouts run out while the date stands still."""
        self._monotonic = max(self._monotonic, monotonic)
