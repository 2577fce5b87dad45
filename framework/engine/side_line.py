"""Searches that need more than their budget. Each goes on beside the main line, on a snapshot of its own."""

import asyncio
import contextvars
import math
import threading
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from moorage.framework import api
from moorage.framework.cycle.decision import search_json
from moorage.framework.cycle.search import Outcome, search
from moorage.framework.engine.queue import Entry, Phase
from moorage.framework.engine.snapshot import QUEUES, snapshot_of
from moorage.framework.engine.world import World
from moorage.framework.errors import PlacementError, PluginError, Reason
from moorage.framework.events import ClusterEvent
from moorage.framework.extension.budget import Budget, OverBudget, in_thread, seen
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.hooks import Hook
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.objects.binding import Binding

_SLICE_SECONDS = 0.01
_THREADS = 2
# Snapshots take memory in proportion to the world, so fewer are held of a large one.
_OBJECTS_IN_SNAPSHOTS, _FEWEST_AT_ONCE, _MOST_AT_ONCE = 400_000, 4, 512
_OBJECTS_A_CLUSTER = 4  # for its columns
_ANY_CHANGE_OF_RULES = ClusterEvent.ALL & ~(
    ClusterEvent.CAPACITY_CHANGED
    | ClusterEvent.ROOM_FREED
    | ClusterEvent.BINDING_CHANGED
    | ClusterEvent.BINDING_REMOVED
)


@dataclass(slots=True, eq=False)
class SideSearch:
    entry: Entry
    started: float
    task: asyncio.Task[None] | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """A search's outcome, with the snapshot that it was true of."""

    search: SideSearch
    framework: Framework
    binding: Binding
    outcome: Outcome
    explained: Mapping[str, Any]
    fleet: Fleet
    ledger: Ledger
    queues: Mapping[str, api.Queue]
    slow_hooks: frozenset[Hook]
    was_quick: bool


@dataclass(slots=True)
class _Shares:
    """What all searches on the side line take turns at."""

    loop: asyncio.Lock = field(default_factory=asyncio.Lock)
    threads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_THREADS))


class SideLine:
    def __init__(self, world: World, nudge: Callable[[], None]) -> None:
        """`nudge` tells an idle scheduler that there is work."""
        self.searches: dict[str, SideSearch] = {}
        self.slow: dict[str, int] = {}
        """The bindings whose last search was long, each with how many findings in a row failed their check."""
        self._world = world
        self._nudge = nudge
        self._waiting: dict[str, SideSearch] = {}
        self._findings: dict[str, Finding] = {}
        self._shares = _Shares()

    def add(self, entry: Entry, started: float) -> None:
        self.searches[entry.key] = self._waiting[entry.key] = SideSearch(entry, started)
        self.slow.setdefault(entry.key, 0)

    @property
    def has_space(self) -> bool:
        at_once = _OBJECTS_IN_SNAPSHOTS // (1 + len(self._world.bindings) + _OBJECTS_A_CLUSTER * len(self._world.fleet))
        return len(self.searches) - len(self._waiting) < max(_FEWEST_AT_ONCE, min(at_once, _MOST_AT_ONCE))

    def start_waiting(self) -> None:
        """Between cycles. One at a time, as a snapshot takes a moment."""
        world = self._world
        if self._waiting and self.has_space:
            side = self._waiting.pop(next(iter(self._waiting)))
            # Nothing that has happened so far is news to it.
            world.queue.take(side.entry)
            side.entry.woken = None
            work = self._search(side, world.bindings[side.entry.key], snapshot_of(world))
            side.task = asyncio.create_task(work, context=contextvars.Context())
            self._nudge()

    def pop_finding(self) -> Finding | None:
        """Whoever takes it has to end its entry's flight."""
        if not self._findings:
            return None
        key = next(iter(self._findings))
        del self.searches[key]
        return self._findings.pop(key)

    def end(self, key: str) -> None:
        """Ends a binding's search, if it has one, and queues the binding again."""
        self.slow.pop(key, None)
        self._waiting.pop(key, None)
        self._findings.pop(key, None)
        if side := self.searches.pop(key, None):
            if side.task:
                side.task.cancel()
            self._world.queue.finish(side.entry, Phase.ACTIVE)

    async def _search(self, side: SideSearch, binding: Binding, copies: dict[int, Any]) -> None:
        world, settings = self._world, self._world.settings
        framework, began = world.frameworks[binding.scheduler_name], world.clock.monotonic()
        with _SideBudget(world, copies, self._shares) as budget:
            fleet, outcome = seen(world.fleet), None
            try:
                framework = framework.for_binding(binding)
                async with budget.limited(settings.decision_timeout):
                    while outcome is None:
                        # A plugin that has blocked is called in a thread the next time.
                        with suppress(OverBudget):
                            outcome = await search(framework, CycleState(), binding, fleet)
                explained = search_json(framework, outcome, binding, fleet)
            except TimeoutError:
                outcome, explained = _timed_out(binding, budget, settings.decision_timeout), {}
            except Exception as error:
                outcome, explained = faulted(error), {}
            was_quick = world.clock.monotonic() - began < settings.decision_budget / 2
            slow = frozenset(hook for hook, seconds in budget.calls.items() if seconds > settings.decision_budget / 5)
            ledger, queues = seen(world.ledger), copies[QUEUES]
            finding = Finding(side, framework, binding, outcome, explained, fleet, ledger, queues, slow, was_quick)
        # A plugin may have swallowed the cancellation of a search that was ended.
        if self.searches.get(binding.key) is side:
            self._findings[binding.key] = finding
            self._nudge()


class _SideBudget(Budget):
    """The search runs in slices. Its time limit stands still while it waits for its turn."""

    def __init__(self, world: World, copies: dict[int, Any], shares: _Shares) -> None:
        super().__init__(0, world.clock.monotonic, copies)
        self._shares = shares
        self._loop_thread = threading.get_ident()
        self._limit = asyncio.timeout(None)

    @property
    def seconds_left(self) -> float:
        if threading.get_ident() == self._loop_thread:
            return super().seconds_left
        return math.inf if self.on_snapshot else 0

    def limited(self, seconds: float) -> asyncio.Timeout:
        self._limit = asyncio.timeout(seconds)
        return self._limit

    async def run[T](self, work: Callable[[], T], allowance: float = 0) -> T:
        self.due = max(self.due, self.clock() + _SLICE_SECONDS)
        with suppress(OverBudget):
            return work()
        async with self._off_the_clock():
            await self._shares.threads.acquire()
        try:
            async with self._off_the_clock(allowance):
                return await in_thread(work)
        finally:
            self._shares.threads.release()

    async def pause(self) -> None:
        # One search goes on for each turn of the event loop, however many there are.
        async with self._off_the_clock(), self._shares.loop:
            await asyncio.sleep(0)
        self.due = self.clock() + _SLICE_SECONDS

    @asynccontextmanager
    async def _off_the_clock(self, at_most: float = 86400) -> AsyncIterator[None]:
        now, limit = asyncio.get_running_loop().time, self._limit
        began, when = now(), limit.when() or 0
        if not limit.expired():
            limit.reschedule(when + at_most)
        yield
        if not limit.expired():
            limit.reschedule(when + min(at_most, now() - began))


def _timed_out(binding: Binding, budget: Budget, seconds: float) -> Outcome:
    """A verdict rather than a fault, since a retry after a backoff would only take as long again."""
    state = CycleState()
    state.notes = dict(binding.record.notes)
    state.plan.forget_deleted_clusters = False
    state.retry_on(_ANY_CHANGE_OF_RULES)
    hook = max(reversed(budget.calls), key=budget.calls.__getitem__, default=None)
    where = f", in plugin {hook.plugin} at {hook.point}" if hook else ""
    error = PlacementError(f"the decision did not finish within {seconds:g}s{where}", Reason.SCHEDULER_ERROR)
    return Outcome(state, error=error)


def faulted(error: Exception) -> Outcome:
    """For a search that broke down. Whatever one binding trips over, the others go on being scheduled."""
    fault = (
        error
        if isinstance(error, PluginError)
        else PluginError("(unknown)", "search", f"{type(error).__name__}: {error}")
    )
    if fault is not error:
        fault.__cause__ = error
    return Outcome(CycleState(), error=PlacementError(str(fault), Reason.SCHEDULER_ERROR), fault=fault)
