"""The README and the pages under docs/, with the commands, links and headings in them."""

import functools
import re
import shlex
from dataclasses import dataclass

from markdown_it import MarkdownIt

from tests.repo import ROOT

PAGES = ["README.md", "CONTRIBUTING.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]

_SCRIPTS = ("sh", "bash", "shell")


@dataclass(frozen=True)
class Command:
    page: str
    text: str
    shown: tuple[str, ...] = ()
    """The lines of output under it."""

    @property
    def words(self):
        """As the shell would split it, with operators such as `|` as words of their own."""
        lexer = shlex.shlex(self.text, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        return list(lexer)


@functools.cache
def tokens(path):
    return MarkdownIt().enable("table").parse((ROOT / path).read_text())


def inline(path, *types):
    return [child for token in tokens(path) for child in token.children or () if child.type in types]


def blocks(page):
    """The commands of each code block that has any. Outside a script, a command is a line that starts with `$ `."""
    found = []
    for fence in (token for token in tokens(page) if token.type == "fence"):
        text = re.sub(r" *\\\n *", " ", fence.content)
        if fence.info in _SCRIPTS:
            found.append([Command(page, line) for line in text.splitlines() if line.partition("#")[0].strip()])
        else:
            steps = [step.splitlines() for step in re.split(r"(?m)^\$ ", text)[1:]]
            found.append([Command(page, line, tuple(shown)) for line, *shown in steps])
    return [block for block in found if block]


def links(page):
    return [token.attrs.get("href") or token.attrs["src"] for token in inline(page, "link_open", "image")]


def anchors(path):
    """The ids that GitHub gives to a page's headings."""
    parsed = tokens(path)
    titles = (parsed[index + 1].content for index, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
