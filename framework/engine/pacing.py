"""Lets the Lease and the probes, which share the event loop, have their turn during a long pass."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable

SLICE_SECONDS = 0.02


async def paced[T](items: Iterable[T]) -> AsyncIterator[T]:
    pause_at = time.monotonic() + SLICE_SECONDS
    for item in items:
        yield item
        if time.monotonic() >= pause_at:
            await asyncio.sleep(0)
            pause_at = time.monotonic() + SLICE_SECONDS
