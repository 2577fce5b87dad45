"""An object, and where it was read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from moorage.controller.manifests.document import Document, FileError, Location
from moorage.framework.api import InvalidObject, format_location


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    obj: Any
    document: Document
    place: tuple[str | int, ...]
    """Within the document: empty, unless it is an item of a List."""
    path: str
    """The file or folder that the user named."""

    @property
    def where(self) -> str:
        return f"{self.document.source}:{self.document.line(self.place)}"

    @property
    def subject(self) -> str:
        """Names the object, since a line number says little in JSON that is all on one line."""
        match self.obj:
            case {"kind": str(kind), "metadata": {"name": str(name)}}:
                return f"{kind} {name[:253]!r}"
        return format_location(self.place)

    def error(self, location: Location, problem: str) -> FileError:
        text = ": ".join(filter(None, (self.subject, format_location(location), problem)))
        return FileError(self.document.source, self.document.line((*self.place, *location)), text)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives an InvalidObject its file and line."""
        try:
            yield
        except InvalidObject as error:
            raise self.error(error.location, error.problem) from None


def note_skipped(skipped: Iterable[Found], why: str, note: Callable[[str], None]) -> None:
    """One note for each path."""
    by_path: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for found in skipped:
        by_path[found.path][f"{found.obj['kind']} ({found.obj['apiVersion']})"] += 1
    for path, kinds in by_path.items():
        note(f"{path}: skipped {', '.join(f'{count} {kind}' for kind, count in kinds.items())}: {why}")
