"""A second thread with its own event loop, for what must never wait for a decision: the Lease and the probes."""

import asyncio
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any


class Steward:
    def __enter__(self) -> Steward:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="steward", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        # Through the loop, so that what was cancelled last has its turn to end.
        self._loop.call_soon_threadsafe(self._loop.call_soon, self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def run[T](self, work: Coroutine[Any, Any, T]) -> T:
        """Cancelling this cancels the work."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    @asynccontextmanager
    async def entered[T](self, context: AbstractAsyncContextManager[T]) -> AsyncIterator[T]:
        entered = await self.run(context.__aenter__())
        try:
            yield entered
        finally:
            await self.run(context.__aexit__(None, None, None))
