"""What drain and rebalance say."""

from collections.abc import Sequence

from moorage.controller.commands.daytwo.moves import Moves
from moorage.controller.output.terminal import Page
from moorage.controller.output.text import counted, some_of
from moorage.controller.snapshot.comparison import Move
from moorage.controller.snapshot.course import Course

_ROWS = 50


def print_plan(page: Page, moves: Moves, *, dry_run: bool) -> None:
    tense = "would" if dry_run else "will"
    if moves.planned:
        page.heading(f"{counted(len(moves.planned), 'binding')} {tense} move")
        _print_moves(page, moves.planned, moves.course)
    if moves.knock_on:
        page.heading(f"{counted(len(moves.knock_on), 'other binding')} {tense} change as a result")
        _print_moves(page, moves.knock_on, moves.course)
    if moves.stuck:
        page.heading(f"{counted(len(moves.stuck), 'binding')} cannot move")
        page.table(moves.stuck.items())
    if moves.planned or moves.stuck:
        page.line()
    if moves.untried:
        page.line(f"--max-moves leaves {counted(moves.untried, 'binding')} for a later run.")


def _print_moves(page: Page, moves: Sequence[Move], course: Course) -> None:
    page.table((move.binding.key, "; ".join([_change(move), *course.marks(move)])) for move in moves[:_ROWS])
    if rest := moves[_ROWS:]:
        stateful = [move.binding.key for move in rest if course.leaves_state(move)]
        marked = f", of which these leave their state behind: {', '.join(stateful)}" if stateful else ""
        page.line(f"and {len(rest):,} more{marked}", "dim", indent=2)


def _change(move: Move) -> str:
    """Losses first."""
    record = move.binding.record
    changes = sorted(move.changes(), key=lambda change: (change[2] or 0) - (change[1] or 0))
    parts = [
        f"{name} {(now or 0) - (was or 0):+}" if was or now else f"{name} {'removed' if now is None else 'added'}"
        for name, was, now in changes
    ]
    failure = "" if record.scheduled else f"becomes {record.reason}"
    return "; ".join(filter(None, (some_of(parts, 6), failure))) or f"goes to term {record.term}"
