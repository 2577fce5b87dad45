"""Has a gang's writes go to the store a few at a time, so that nobody else's write queues behind all of them."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

# Enough to keep a server busy.
WIDTH = 16


class Lanes:
    def __init__(self) -> None:
        self.queued: set[str] = set()
        """The bindings whose writes wait for their lane."""
        self._taken: Counter[Hashable] = Counter()
        self._lines: dict[Hashable, deque[tuple[str, asyncio.Future[None]]]] = defaultdict(deque)

    @asynccontextmanager
    async def place_in(self, lane: Hashable, key: str, *, first: bool) -> AsyncIterator[None]:
        if self._taken[lane] < WIDTH:
            self._taken[lane] += 1
        else:
            await self._queue_up(lane, key, first)
        try:
            yield
        finally:
            self._hand_on(lane)

    async def _queue_up(self, lane: Hashable, key: str, first: bool) -> None:
        line, turn = self._lines[lane], asyncio.get_running_loop().create_future()
        (line.appendleft if first else line.append)((key, turn))
        self.queued.add(key)
        try:
            await turn
        except asyncio.CancelledError:
            self.queued.discard(key)
            if not turn.cancelled():
                self._hand_on(lane)  # Let in and cancelled in the same turn of the loop.
            raise

    def _hand_on(self, lane: Hashable) -> None:
        line = self._lines.get(lane)
        while line:
            key, turn = line.popleft()
            if not turn.cancelled():
                self.queued.discard(key)
                turn.set_result(None)
                return
        self._lines.pop(lane, None)
        self._taken[lane] -= 1
        if not self._taken[lane]:
            del self._taken[lane]
