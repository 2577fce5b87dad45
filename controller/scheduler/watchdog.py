"""Breaks off a plugin that blocks the event loop, as one does that calls `time.sleep` or a blocking client.

Only a signal can do that to the main thread. None is sent while the loop turns.
"""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from moorage.framework.host import Blocked, Hook

# Ignored by default, and not one that plugins use for timeouts of their own.
_SIGNAL = signal.SIGURG
_TICK_SECONDS = 0.05
# Where a call cannot be made again, a slow answer is better than none, and is waited for much longer.
_FEW_TICKS, _MANY_TICKS = 5, 200
_CALLS = (Hook.now.__code__, Hook.__call__.__code__)
_UNBREAKABLE = ("importlib", "logging", "moorage.framework.engine", "moorage.framework.fleet.ledger")


@contextmanager
def watching_plugins() -> Iterator[None]:
    loop, main = asyncio.get_running_loop(), threading.get_ident()
    turned, ended = threading.Event(), threading.Event()
    call: FrameType | None = None
    ticks = 0

    def has_turned() -> None:
        nonlocal call
        call = None
        turned.set()

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal call, ticks
        if found := _breakable_call(frame):
            call, ticks = found, ticks + 1 if found is call else 1
            hook: Hook = found.f_locals["self"]
            if hook.is_foreign and ticks >= (_FEW_TICKS if hook.can_start_over or hook.has_blocked else _MANY_TICKS):
                call, hook.has_blocked = None, True
                raise Blocked("it kept the scheduler from going on, and was broken off. Use `async def` and await.")

    def watch() -> None:
        while not ended.wait(_TICK_SECONDS):
            turned.clear()
            loop.call_soon_threadsafe(has_turned)
            while not (turned.wait(_TICK_SECONDS) or ended.is_set()):
                signal.pthread_kill(main, _SIGNAL)

    before = signal.signal(_SIGNAL, look)
    thread = threading.Thread(target=watch, name="watchdog", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
        signal.signal(_SIGNAL, before)


def _breakable_call(frame: FrameType | None) -> FrameType | None:
    """The innermost call of a plugin, unless it is in the middle of something that must not be left half done."""
    innermost = frame
    while frame and frame.f_code not in _CALLS:
        if frame.f_globals.get("__name__", "").startswith(_UNBREAKABLE):
            return None
        frame = frame.f_back
    return None if frame is innermost else frame
