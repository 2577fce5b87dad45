"""Which binding is decided next, and what brings one back.

    active -> in flight -> settled          woken by an edit, or a change to a cluster that it is on
       ^                -> unschedulable    woken also by the events that it asked for, by room, or by the slow flush
       +---- backoff <--+  (after a fault, or when woken too soon after a failure)

What a binding waits for is registered as its cycle ends, before any further event is applied. So an event that comes
while its decision is being written finds it, and it is queued again as soon as the write ends.
"""

import functools
import heapq
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from moorage.framework.clock import Clock
from moorage.framework.engine.deadlines import Deadlines
from moorage.framework.engine.room_waiters import RoomWaiters
from moorage.framework.events import ClusterEvent
from moorage.framework.extension.state import Wakeup
from moorage.framework.objects.cluster import Resources

FLUSH_SECONDS = 300
_AFTER_ALL_OTHERS = 2**52
# So many unhurried turns are too few to hold anyone up, and keep their place in the order.
_UNHURRIED_IN_A_ROW = 16


class Phase(Enum):
    ACTIVE = "active"
    BACKOFF = "backoff"
    UNSCHEDULABLE = "unschedulable"
    GATED = "gated"
    IN_FLIGHT = "in_flight"
    SETTLED = "settled"

    __hash__ = object.__hash__  # Quicker than Enum's.


@dataclass(slots=True, eq=False)
class Entry:
    key: str
    phase: Phase = Phase.SETTLED
    arrival: int = 0
    routine: bool = False
    """Whether it is active for a mere check, which goes after all others of its priority."""
    unhurried: bool = False
    """Whether its next turn can lose nothing by letting others go first."""
    ticket: int = 0
    """Tells this entry's current place in the heap from earlier ones."""
    taken: int = 0
    activated_at: float = 0.0
    """The monotonic time at which it last became active."""
    failures: int = 0
    backoff_until: float = 0.0
    events: ClusterEvent = ClusterEvent.NONE
    woken: Phase | None = None
    """Where it goes after its flight, if it was woken meanwhile."""


class SchedulingQueue:
    def __init__(
        self,
        clock: Clock,
        sort_key: Callable[[str, int], Any],
        gate: Callable[[str], ClusterEvent | None],
        backoff: tuple[float, float],
    ) -> None:
        """`gate` gives None to let a binding in, or else the events to ask again on."""
        self._clock = clock
        self._sort_key = sort_key
        self._gate = gate
        self._first_backoff, self._longest_backoff = backoff
        self._entries: dict[str, Entry] = {}
        self._active: list[tuple[Any, int, Entry]] = []
        self._unhurried: list[tuple[Any, int, Entry]] = []
        self._unhurried_turns = 0
        self._backoffs = Deadlines()
        self._alarms = Deadlines()
        self._listeners: dict[ClusterEvent, set[str]] = defaultdict(set)
        self._last_heard: dict[ClusterEvent, int] = {}
        self._counter = itertools.count(1)
        self.room_waiters = RoomWaiters()
        self.depths = dict.fromkeys(Phase, 0)
        self.flight_start_times: dict[str, float] = {}
        """For each key in flight, the monotonic time at which it was taken."""

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def add(self, key: str, *, routine: bool = False) -> None:
        """For a new or edited binding: its past failures no longer count.

        A `routine` check counts as the latest to arrive, until there is a real cause to decide the binding.
        """
        if key not in self._entries:
            self._entries[key] = Entry(key)
            self.depths[Phase.SETTLED] += 1
        entry = self._entries[key]
        entry.failures, entry.backoff_until, entry.unhurried = 0, 0.0, False
        if entry.phase is Phase.IN_FLIGHT:
            entry.woken = Phase.ACTIVE
        else:
            self._activate(entry, routine=routine)

    def remove(self, key: str) -> None:
        if entry := self._entries.pop(key, None):
            self._stop_waiting(entry)
            self.depths[entry.phase] -= 1
            self.flight_start_times.pop(key, None)
            entry.ticket = 0

    def wake(self, keys: Iterable[str], *, unhurried: bool = False) -> int:
        """Makes bindings active without regard to their backoff, and says how many were not yet, or not so."""
        entries = self._not_called(keys, unhurried=unhurried)
        for entry in entries:
            entry.unhurried = unhurried
            if entry.phase is Phase.IN_FLIGHT:
                entry.woken = Phase.ACTIVE
            else:
                self._activate(entry)
        return len(entries)

    def notify(self, event: ClusterEvent) -> int:
        self._last_heard[event] = next(self._counter)
        keys = {key for events, waiting in self._listeners.items() if waiting and events & event for key in waiting}
        return self.retry(keys) if keys else 0

    def retry(self, keys: Iterable[str]) -> int:
        """Wakes bindings as their backoffs allow, but none before one that sorts ahead of it."""
        entries = self._not_called(keys)
        ready_at = 0.0
        for entry in sorted(entries, key=lambda entry: (self._sort_key(entry.key, entry.arrival), entry.arrival)):
            entry.unhurried = False
            if entry.phase is Phase.IN_FLIGHT:
                entry.woken = entry.woken or Phase.BACKOFF
            elif entry.failures:
                ready_at = max(ready_at, entry.backoff_until)
                self._back_off(entry, ready_at)
            else:
                self._activate(entry)
        return len(entries)

    def pop(self) -> Entry | None:
        if due := [*self._backoffs.pop_due(self._clock.monotonic())]:
            self.wake(due)
        if due := [*self._alarms.pop_due(self._clock.now())]:
            self.wake(due)
        while heap := self._next_heap():
            entry = heapq.heappop(heap)[2]
            # The gate may have closed since it was let in.
            if not self._is_gated(entry):
                self.take(entry)
                return entry
        return None

    def take(self, entry: Entry) -> None:
        """Puts an entry in flight, wherever it was."""
        self._stop_waiting(entry)
        self._move(entry, Phase.IN_FLIGHT)
        self.flight_start_times[entry.key] = self._clock.monotonic()
        entry.taken, entry.unhurried = next(self._counter), False

    def heard_in_flight(self, entry: Entry) -> ClusterEvent:
        """What has happened since the entry was taken, for a refusal that comes after its cycle has ended."""
        heard = (event for event, when in self._last_heard.items() if when > entry.taken)
        return functools.reduce(operator.or_, heard, ClusterEvent.NONE)

    def listen(self, entry: Entry, wakeup: Wakeup, requests: Resources) -> None:
        if wakeup.events is not ClusterEvent.NONE:
            self._listen_for(entry, entry.events | wakeup.events)
        if wakeup.at < math.inf:
            # A time in the past would have the binding decided over and over without a pause.
            now = self._clock.now()
            self._alarms.set(entry.key, wakeup.at if wakeup.at > now else now + self._first_backoff)
        if wakeup.room_rows is not None:
            self.room_waiters.add(entry.key, requests, wakeup.room_rows, wakeup.room_missing)

    def finish(self, entry: Entry, phase: Phase) -> None:
        """Ends a flight. `phase` is where the entry goes unless it was woken meanwhile."""
        if self._entries.get(entry.key) is not entry:
            return
        woken, entry.woken = entry.woken, None
        if phase is Phase.SETTLED:
            entry.failures, entry.backoff_until, entry.arrival = 0, 0.0, 0
        elif phase is not Phase.ACTIVE:
            delay = min(self._first_backoff * 2 ** min(entry.failures, 32), self._longest_backoff)
            entry.failures, entry.backoff_until = entry.failures + 1, self._clock.monotonic() + delay
        if Phase.ACTIVE in (woken, phase):
            self._activate(entry)
        elif Phase.BACKOFF in (woken, phase):
            self._back_off(entry, entry.backoff_until)
        else:
            self._move(entry, phase)
            if phase is Phase.UNSCHEDULABLE:
                self._alarms.set_if_sooner(entry.key, self._clock.now() + FLUSH_SECONDS)

    def next_backoff(self) -> float | None:
        return self._backoffs.next()

    def next_alarm(self) -> float | None:
        return self._alarms.next()

    def _next_heap(self) -> list[tuple[Any, int, Entry]]:
        """The one that sorts first, except that a long run of unhurried turns alternates with the others."""
        for heap in (self._active, self._unhurried):
            while heap and heap[0][2].ticket != heap[0][1]:
                heapq.heappop(heap)
        if not self._unhurried:
            self._unhurried_turns = 0
            return self._active
        if self._active and (self._unhurried_turns > _UNHURRIED_IN_A_ROW or self._active[0] < self._unhurried[0]):
            self._unhurried_turns = min(self._unhurried_turns, _UNHURRIED_IN_A_ROW)
            return self._active
        self._unhurried_turns += 1
        return self._unhurried

    def _not_called(self, keys: Iterable[str], *, unhurried: bool = False) -> list[Entry]:
        entries = filter(None, map(self._entries.get, keys))
        return [e for e in entries if e.phase is not Phase.ACTIVE or e.routine or e.unhurried != unhurried]

    def _activate(self, entry: Entry, *, routine: bool = False) -> None:
        self._stop_waiting(entry)
        entry.arrival, entry.routine = entry.arrival or next(self._counter), routine
        if self._is_gated(entry):
            return
        if entry.phase is not Phase.ACTIVE:
            entry.activated_at = self._clock.monotonic()
        self._move(entry, Phase.ACTIVE)
        entry.ticket = next(self._counter)
        arrival = entry.arrival + _AFTER_ALL_OTHERS if routine else entry.arrival
        heap = self._unhurried if entry.unhurried else self._active
        heapq.heappush(heap, (self._sort_key(entry.key, arrival), entry.ticket, entry))

    def _is_gated(self, entry: Entry) -> bool:
        if (events := self._gate(entry.key)) is not None:
            self._move(entry, Phase.GATED)
            self._listen_for(entry, events)
            self._alarms.set(entry.key, self._clock.now() + FLUSH_SECONDS)
        return events is not None

    def _back_off(self, entry: Entry, until: float) -> None:
        if until <= self._clock.monotonic():
            self._activate(entry)
        else:
            # It goes on waiting for room, which can still call it in ahead of a lower priority.
            self._move(entry, Phase.BACKOFF)
            self._listen_for(entry, ClusterEvent.NONE)
            self._backoffs.set(entry.key, until)

    def _move(self, entry: Entry, phase: Phase) -> None:
        self.depths[entry.phase] -= 1
        self.depths[phase] += 1
        self.flight_start_times.pop(entry.key, None)
        entry.phase, entry.ticket = phase, 0

    def _listen_for(self, entry: Entry, events: ClusterEvent) -> None:
        if entry.events is not ClusterEvent.NONE:
            self._listeners[entry.events].discard(entry.key)
        entry.events = events
        if events is not ClusterEvent.NONE:
            self._listeners[events].add(entry.key)

    def _stop_waiting(self, entry: Entry) -> None:
        self._listen_for(entry, ClusterEvent.NONE)
        self._backoffs.discard(entry.key)
        self._alarms.discard(entry.key)
        self.room_waiters.discard(entry.key)
