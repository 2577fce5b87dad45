"""Sends requests to the bindings, and watches the scheduler serve them."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Container, Sequence
from dataclasses import dataclass

from moorage.controller.commands.daytwo.moves import Errand
from moorage.controller.commands.daytwo.requests import read_again, send
from moorage.controller.kube.client import Client
from moorage.controller.output.progress import progress
from moorage.controller.output.terminal import Page
from moorage.controller.output.text import counted, note, shares, some_of
from moorage.controller.snapshot.comparison import leaving_of
from moorage.controller.snapshot.course import WAITS
from moorage.controller.snapshot.view import View
from moorage.framework import Binding, Reason, api

ANSWER_SECONDS = 10.0
"""How long a scheduler may take over its first answer before it is said to be silent."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 1.0
_POLLED_AT_ONCE = 32


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    max_moves: int | None = None
    deadline: float | None = None
    """On the monotonic clock. With None, only the scheduler's first answer is waited for."""


async def ask(client: Client, view: View, errand: Errand, keys: Sequence[str]) -> None:
    """In order, so that the scheduler meets them as the plan did."""
    with progress("Asking", lambda _: len(keys)) as step:
        for key in keys:
            await send(client, view.stored[key], errand.request, view.mode)
            step()


async def follow(
    client: Client,
    view: View,
    errand: Errand,
    keys: Sequence[str],
    options: Options,
    page: Page,
    waiting: Container[str] = (),
    is_called_off: Callable[[], Awaitable[bool]] | None = None,
) -> bool:
    """Says whether all moves have ended. No scheduler need answer soon for those that are `waiting` their turn."""
    pending, told = deque(view.stored[key] for key in keys), dict[str, str]()
    # Neither will it for a move that was under way already.
    due = {old.key for old in pending if old.key not in waiting and not old.record.move}
    silent_at, pause = time.monotonic() + ANSWER_SECONDS if due else None, _FIRST_PAUSE
    while pending:
        batch = [pending.popleft() for _ in range(min(len(pending), _POLLED_AT_ONCE))]
        found = await asyncio.gather(*(read_again(client, binding, view.mode) for binding in batch))
        has_news = False
        for position, (old, new) in enumerate(zip(batch, found, strict=True), 1):
            if old.key in due and (new is None or errand.is_served(new) or _is_refused(new)):
                silent_at = None
            if new is None or errand.is_over(new):
                done = len(keys) - len(pending) - (len(batch) - position)
                page.line(f"[{done}/{len(keys)}] {old.key} {_fate(errand, old, new)}")
                has_news = True
                continue
            pending.append(old)
            if (words := _progress(errand, new, old.key in waiting)) and words != told.get(old.key):
                page.line(f"{old.key} {words}")
                told[old.key], has_news = words, True
        if silent_at and time.monotonic() >= min(silent_at, options.deadline or silent_at):
            silent_at = None
            note(
                "no scheduler has acted yet. Check that `moorage run` is up, and not in shadow mode or on the karmada "
                "preset. The requests are stored, and are served once it is."
            )
        if pending and (time.monotonic() >= options.deadline if options.deadline else not silent_at):
            left = some_of([binding.key for binding in pending])
            advice = "The time is up, but the requests stand." if options.deadline else "--wait waits for all."
            page.line(f"{counted(len(pending), 'binding')} still to move: {left}. {advice}")
            return False
        if pending and is_called_off and await is_called_off():
            page.line("It has been called off.")
            return False
        if has_news:
            pause = _FIRST_PAUSE
        else:
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE)
    return True


def _progress(errand: Errand, binding: Binding, is_waiting: bool) -> str:
    if not errand.is_served(binding):
        if _is_refused(binding):
            return f"cannot move yet: {binding.record.message}"
        return WAITS if is_waiting else ""
    move, running = binding.record.move, binding.running
    parts = [running.message if running else f"kept running meanwhile: {shares(leaving_of(binding))}"]
    parts += [f"nothing goes before {api.format_time(move.not_before)}"] if move and move.not_before else []
    parts += [] if binding.record.scheduled else [binding.record.message]
    return f"is moving to {shares(binding.previous)}: {'; '.join(parts)}"


def _is_refused(binding: Binding) -> bool:
    """The write that would serve the request is turned down, so only the condition shows the scheduler's answer."""
    return binding.record.reason == Reason.QUOTA_EXCEEDED


def _fate(errand: Errand, old: Binding, new: Binding | None) -> str:
    if new is None:
        return "was deleted"
    return f"{'is now on' if errand.is_met(old, new) else 'stays on'} {shares(new.previous)}"
