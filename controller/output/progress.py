"""Progress on standard error: a bar on a terminal, a line now and then in a log, and nothing for a short run."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 1.0
LOG_SECONDS = 5.0
REDRAW_SECONDS = 0.1


@contextmanager
def progress(label: str, total: Callable[[int], int]) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each step. `total` is asked, with the steps done, how many there will be."""
    on_terminal = sys.stderr.isatty()
    due = time.monotonic() + (QUIET_SECONDS if on_terminal else LOG_SECONDS)
    done = 0
    draw: Callable[[int, int], None] | None = None

    def step() -> None:
        nonlocal done, due, draw
        done += 1
        if time.monotonic() < due:
            return
        due = time.monotonic() + (REDRAW_SECONDS if on_terminal else LOG_SECONDS)
        if on_terminal:
            draw = draw or stack.enter_context(_bar(label))
            draw(done, total(done))
        else:
            print(f"{label}: {done} of {total(done)}", file=sys.stderr, flush=True)

    with ExitStack() as stack:
        yield step


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
