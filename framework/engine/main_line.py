"""How long the other bindings wait for one."""

import asyncio
import math
from collections.abc import Awaitable
from contextlib import suppress

from moorage.framework.extension.budget import Budget, OverBudget


async def in_time[T](work: Awaitable[T], seconds: float, budget: Budget) -> T | None:
    """None if it was cut off, by its budget or for waiting longer than `seconds`."""
    loop, task, cancels = asyncio.get_running_loop(), asyncio.current_task(), 0
    assert task is not None
    timer: asyncio.TimerHandle | None = None

    def cut_off() -> None:
        # Again and again, unlike `asyncio.timeout`: a plugin's clean-up may hang too.
        nonlocal timer, cancels
        cancels += task.cancel()
        timer = loop.call_later(seconds, cut_off)

    if seconds < math.inf:
        timer = loop.call_later(seconds, cut_off)
    try:
        with budget, suppress(OverBudget):
            result = await work
            # A plugin may have made an error, or even an answer, of being cancelled.
            return None if cancels else result
    except asyncio.CancelledError:
        if not cancels or task.cancelling() > cancels:
            raise
    finally:
        if timer:
            timer.cancel()
        for _ in range(cancels):
            task.uncancel()
    return None
