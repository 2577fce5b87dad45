"""Prose and tables for a person to read. Colour goes only to a terminal, and names and messages stay plain text."""

import re
from collections.abc import Collection, Iterable, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from moorage.controller.escapes import CONTROL_BUT_NEWLINE

Cell = str | Text

_WIDTH = 100


class Page:
    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False)
        self.width = min(self._console.width, _WIDTH) if self._console.is_terminal else _WIDTH
        self._console.width = self.width

    def line(self, text: Cell = "", style: str = "", indent: int = 0) -> None:
        self._print(_text(text, style), indent)

    def heading(self, text: Cell) -> None:
        self.line()
        self.line(text, "bold")

    def table(
        self, rows: Iterable[Sequence[Cell]], header: Sequence[str] = (), right: Collection[int] = (), indent: int = 2
    ) -> None:
        """`right` lists the columns that hold numbers."""
        table = Table(box=None, pad_edge=False, show_header=bool(header), header_style="dim")
        cells = [[_text(cell) for cell in row] for row in rows]
        for index in range(len(header) or max(map(len, cells), default=0)):
            title = _text(header[index] if header else "")
            table.add_column(title, justify="right" if index in right else "left", overflow="fold")
        for row in cells:
            table.add_row(*row)
        self._print(table, indent)

    def _print(self, content: RenderableType, indent: int) -> None:
        with self._console.capture() as captured:
            self._console.print(Padding(content, (0, 0, 0, indent), expand=False))
        print(re.sub(r" +$", "", captured.get(), flags=re.M).rstrip("\n"), file=self._console.file, flush=True)


def _text(cell: Cell, style: str = "") -> Text:
    text = Text(cell, style) if isinstance(cell, str) else cell.copy()
    text.plain = CONTROL_BUT_NEWLINE.sub("?", text.plain)
    return text
