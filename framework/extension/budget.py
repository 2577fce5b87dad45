"""The time that one decision has, over all its terms, rules, gang members and trials."""

import asyncio
import contextvars
import ctypes
import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Self


class OverBudget(BaseException):
    """Ends a search that is to be begun again elsewhere. It is no Exception, so that no plugin swallows it."""


class Budget:
    """That of a decision on the main line, which every other binding waits for."""

    def __init__(
        self,
        seconds: float = math.inf,
        clock: Callable[[], float] = time.monotonic,
        copies: dict[int, Any] | None = None,
    ) -> None:
        self.spent: dict[str, float] = defaultdict(float)
        """Seconds by plugin name, for a plugin that has an allowance of its own for the whole decision."""
        self.clock = clock
        self.due = clock() + seconds
        self.holds_line = copies is None
        """False once other bindings are being decided beside it."""
        self.copies = copies
        """On a snapshot, the copy of each live object, by the live one's id."""
        self.calls: dict[Any, float] = defaultdict(float)
        """On a snapshot, the seconds that each hook has taken, if it is someone else's or was waited for."""

    @property
    def on_snapshot(self) -> bool:
        return self.copies is not None

    @property
    def seconds_left(self) -> float:
        """Until `check` raises."""
        return self.due - self.clock()

    def check(self) -> None:
        """For the loops of a computation given to `run`. Raises when it is to stop."""
        if self.seconds_left <= 0:
            raise OverBudget

    async def run[T](self, work: Callable[[], T], allowance: float = 0) -> T:
        """Runs a computation that may be long. It may be stopped at a `check` and begun again, or run in a thread.

        `allowance` is how many of its seconds do not count toward the decision's time limit.
        """
        return work()

    async def pause(self) -> None:
        """Called before a plugin is, once `due` has passed."""
        raise OverBudget

    def __enter__(self) -> Self:
        self._token = CURRENT.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        """Tasks that the decision started keep this object, and from now on see the live world."""
        CURRENT.reset(self._token)
        self.due, self.holds_line, self.copies = math.inf, False, None


CURRENT: contextvars.ContextVar[Budget | None] = contextvars.ContextVar("budget", default=None)


def seen[T](live: T) -> T:
    """One of the scheduler's objects, as the running search is to see it."""
    budget = CURRENT.get()
    copy: T = budget.copies.get(id(live), live) if budget and budget.copies else live
    return copy


async def in_thread[T](work: Callable[[], T], on_abandoned: Callable[[threading.Thread], None] = lambda _: None) -> T:
    """Unlike `asyncio.to_thread`, a call that never returns holds up neither a pool nor the end of the process."""
    done: Future[T] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except BaseException as error:
            done.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        return await asyncio.wrap_future(done)
    finally:
        if not done.done() and thread.ident:
            # The only way to end a thread. It takes effect when the thread next runs Python code.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit))
            on_abandoned(thread)
