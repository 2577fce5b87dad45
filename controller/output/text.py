"""Plain words and columns. Nothing here loads rich, which is slow to import."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from moorage.controller.escapes import printable as printable
from moorage.framework import Resources, Targets, api


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(map(str.ljust, row, widths, strict=False)).rstrip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def note(text: str) -> None:
    print(f"note: {printable(text)}", file=sys.stderr, flush=True)


def some_of(names: Sequence[str], most: int = 4) -> str:
    rest = len(names) - most
    return ", ".join(names) if rest <= 1 else f"{', '.join(names[:most])} and {rest:,} more"


def shares(targets: Targets, most: int = 6) -> str:
    """A placement, largest share first."""
    ordered = sorted(targets.items(), key=lambda share: (-share[1], share[0]))
    return some_of([f"{name}={count}" if count else name for name, count in ordered], most) or "nowhere"


def amounts(resources: Resources) -> str:
    return ", ".join(f"{name} {api.format_count(name, amount)}" for name, amount in resources.items())


def refused_clusters(rejection: Mapping[str, Any]) -> str:
    """Those that an entry of `status.decision.rejections` names, and how many more it counts."""
    names = rejection.get("clusters", ())
    more = rejection.get("count", 0) - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more > 0 else "")
