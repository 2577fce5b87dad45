"""Plugins' code that runs in a task of its own, and so may run while a search waits in the middle of a trial."""

import types
from collections.abc import Callable, Coroutine, Generator
from contextlib import nullcontext
from typing import Any

from moorage.framework.extension.budget import CURRENT
from moorage.framework.fleet.ledger import Ledger


async def seeing_real_placements[T](ledger: Ledger, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    return await _stepped(ledger, work())


@types.coroutine
def _stepped[T](ledger: Ledger, work: Coroutine[Any, Any, T]) -> Generator[Any, Any, T]:
    """Awaits the coroutine, with other bindings' trials set aside for each stretch in which it runs."""
    resume: Callable[[Any], Any] = work.send
    given = None
    while True:
        budget = CURRENT.get()
        try:
            with nullcontext() if budget and budget.holds_line else ledger.outside_trials():
                awaited = resume(given)
        except StopIteration as end:
            result: T = end.value
            return result
        try:
            resume, given = work.send, (yield awaited)
        except BaseException as error:
            resume, given = work.throw, error
