"""One parsed document, and errors that point into its file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from moorage.controller.errors import UserError
from moorage.framework.api import format_location

Location = Sequence[str | int]


class FileError(UserError):
    def __init__(self, source: str, line: int, problem: str) -> None:
        super().__init__(f"{source}:{line}: {problem}")


@dataclass(frozen=True, slots=True)
class Document:
    source: str
    value: Any
    # Reads the text again, so it is for errors only. For a field that is absent, it gives the nearest parent's line.
    line: Callable[[Location], int]

    def error(self, location: Location, problem: str) -> FileError:
        """An error that reads `file:line: field: problem`."""
        field = format_location(location)
        return FileError(self.source, self.line(location), f"{field}: {problem}" if field else problem)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
