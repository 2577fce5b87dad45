"""Log records as text. Each starts one line, and only a traceback's lines follow it, indented."""

import copy
import logging
import traceback
from collections.abc import Iterator

from moorage.controller.escapes import printable


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        bare = copy.copy(record)
        bare.exc_info = bare.exc_text = bare.stack_info = None
        error = record.exc_info[1] if record.exc_info else None
        below = [*(_traceback_lines(error) if error else ()), *(record.stack_info or "").splitlines()]
        return "\n  ".join(map(printable, [super().format(bare), *below]))


def _traceback_lines(error: BaseException) -> Iterator[str]:
    for part in traceback.format_exception(error):
        # Only a frame has lines of its own. A break in any other part is in an error's message.
        is_frame = part.lstrip(" |").startswith('File "')
        yield from part.strip("\n").split("\n", -1 if is_frame else 0)


def escape_unconfigured_logs() -> None:
    """A command that sets up no logging still prints warnings, and the tracebacks of plugins."""
    if logging.lastResort:
        logging.lastResort.setFormatter(TextFormatter())
