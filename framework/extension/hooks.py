"""The one place where a plugin is called, so that blame and timing are the same everywhere."""

import asyncio
import functools
import inspect
import re
import threading
import time
from collections.abc import Awaitable, Callable
from typing import Any

from moorage.framework import api
from moorage.framework.errors import PlacementError, PluginError
from moorage.framework.extension.budget import CURRENT, OverBudget, in_thread
from moorage.framework.results import Code, Result

Timer = Callable[[str, str, float, bool], None]
"""Is told the plugin, the point, the seconds taken, and whether the call returned."""

Wait = Callable[["Hook", Awaitable[Any]], Awaitable[Any]]
"""Awaits the answer of a plugin that has not given it at once."""


_SEARCH_POINTS = ("plan", "preFilter", "filter", "room", "postFilter", "preScore", "score", "select", "assign")


class Blocked(BaseException):
    """Raised, by a signal, in a plugin that has kept the event loop from turning for too long."""


class Stopwatch:
    """Shared by a profile's hooks. Timing every call would cost more than most plugins do, so cycles are sampled."""

    timer: Timer | None = None


class Hook:
    def __init__(self, plugin: str, point: str, method_name: str, method: Callable[..., Any], watch: Stopwatch) -> None:
        self.plugin = plugin
        self.point = point
        self.method_name = method_name
        self._method = method
        self._watch = watch
        self.is_foreign = not (getattr(method, "__module__", None) or "").startswith("moorage.")
        self.has_blocked = False
        self._needs_loop = inspect.iscoroutinefunction(method)
        self._stuck: dict[tuple[str, int], threading.Thread] = {}

    @property
    def can_start_over(self) -> bool:
        """Whether it can be cut off and called again in a thread, as a search changes nothing."""
        return self.point in _SEARCH_POINTS and not self._needs_loop

    def now(self, *args: Any) -> Any:
        """For points where nothing may wait."""
        try:
            answer = self._method(*args)
            return self._checked(answer) if type(answer) is Result else answer
        except (Exception, SystemExit, Blocked) as error:
            raise self._blamed(error) from _cause(error)

    async def __call__(self, *args: Any, wait: Wait | None = None) -> Any:
        timer, budget = self._watch.timer, CURRENT.get()
        if budget and budget.clock() >= budget.due:
            await budget.pause()
        aside = budget if budget and budget.copies else None
        started, returned, waited = time.perf_counter() if timer else 0.0, False, False
        began = aside.clock() if aside else 0.0
        try:
            # Only a snapshot is safe to search from another thread.
            if self.has_blocked and not self._needs_loop and (aside or self.point not in _SEARCH_POINTS):
                answer: Any = self._in_thread(args)
            else:
                answer = self._method(*args)
            if answer is not None:
                if waited := hasattr(answer, "__await__"):
                    answer = await (wait(self, answer) if wait else answer)
                if type(answer) is Result:
                    self._checked(answer)
            returned = True
        except (Exception, SystemExit, asyncio.CancelledError, Blocked) as error:
            # A cancellation is the plugin's own fault unless it is this very task that is being cancelled.
            if isinstance(error, asyncio.CancelledError) and (task := asyncio.current_task()) and task.cancelling():
                raise
            if isinstance(error, Blocked) and self.can_start_over:
                raise OverBudget from None
            raise self._blamed(error) from _cause(error)
        finally:
            if timer:
                timer(self.plugin, self.point, time.perf_counter() - started, returned)
            if aside and (waited or self.is_foreign):
                aside.calls[self] += aside.clock() - began
        return answer

    async def result(self, *args: Any) -> Result:
        return self.as_result(await self(*args))

    def as_result(self, answer: object) -> Result:
        if answer is None:
            return _SUCCESS
        if not isinstance(answer, Result):
            raise self.fault(f"must return a Result or None, returned {type(answer).__name__}")
        return answer

    def fault(self, problem: str) -> PluginError:
        return PluginError(self.plugin, self.point, problem)

    async def _in_thread(self, args: tuple[Any, ...]) -> Any:
        # A call that is stuck outside Python cannot be ended, and each retry would leave one more thread behind.
        self._stuck = {key: thread for key, thread in self._stuck.items() if thread.is_alive()}
        key = (args[1].uid, args[1].generation)
        while key in self._stuck and self._stuck[key].is_alive():  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        try:
            answer = await in_thread(functools.partial(self._method, *args), lambda t: self._stuck.update({key: t}))
        except Exception as error:
            if isinstance(error, _MEANT) or not _TIED_TO_A_THREAD.search(str(error)):
                raise
            self._needs_loop, self.has_blocked = True, False
            if self.point in _SEARCH_POINTS:
                raise OverBudget from None
            raise
        if not hasattr(answer, "__await__"):
            return answer
        self._needs_loop, self.has_blocked = True, False
        return await answer

    def _checked(self, answer: Result) -> Result:
        if answer.code is Code.ERROR:
            raise self.fault(answer.message or str(answer.error)) from answer.error
        return answer

    def _blamed(self, error: BaseException) -> Exception:
        if isinstance(error, PlacementError):
            error.plugin = error.plugin or self.plugin
        return error if isinstance(error, _MEANT) else self.fault(f"{type(error).__name__}: {error}")


# sqlite3, signal and asyncio each refuse another thread with a general exception, and say so only in words.
_TIED_TO_A_THREAD = re.compile(r"\b(thread|event loop)\b")
_SUCCESS = Result()
_MEANT = (PlacementError, PluginError, api.InvalidObject)


def _cause(error: BaseException) -> BaseException | None:
    return error.__cause__ if isinstance(error, _MEANT) else error
