"""Signals outside the time in which the operator handles them."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stoppable(*, service: bool) -> Iterator[None]:
    """Lets SIGTERM end the process even as PID 1, to which Linux delivers only signals that have a handler.

    For a `service` that is success. A program that calls us keeps its own handler, and afterwards has back any that
    a command replaced.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}
    if before[signal.SIGTERM] is signal.SIG_DFL and (service or os.getpid() == 1):
        # As abrupt as the default. An exception would be lost if it were raised in a finalizer or an import lock.
        signal.signal(signal.SIGTERM, lambda number, _: os._exit(0 if service else 128 + number))
    try:
        yield
    finally:
        for number, handler in before.items():
            if handler is not None and handler is not signal.getsignal(number):
                signal.signal(number, handler)
