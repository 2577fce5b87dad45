"""The scheduler's one loop: apply what has changed, decide one binding, send it on its way."""

import asyncio
import contextlib
import functools
import inspect
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from moorage.framework import api
from moorage.framework.clock import Clock
from moorage.framework.cycle.revision import revised_record
from moorage.framework.cycle.search import Outcome, search
from moorage.framework.engine import recheck
from moorage.framework.engine.dispatcher import Dispatcher
from moorage.framework.engine.flight import Stage
from moorage.framework.engine.main_line import in_time
from moorage.framework.engine.queue import Entry, Phase
from moorage.framework.engine.scheduler_handle import SchedulerHandle
from moorage.framework.engine.side_line import Finding, SideLine, faulted
from moorage.framework.engine.store import Monitor, Store
from moorage.framework.engine.world import Settings, World
from moorage.framework.extension.budget import Budget
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.points import ConfigError
from moorage.framework.extension.profile import Profile
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster
from moorage.framework.objects.record import Record
from moorage.framework.objects.running import Running

Change = Callable[[], Awaitable[None] | None]

# A backlog stays in the queue, in priority order, rather than piling up behind the store as stale decisions.
_MAX_UNWRITTEN = 256
# A flight that plugins have kept this long is not what holds the writes up, and must not keep others from starting.
_HUNG_SECONDS = 1.0
_SMALLEST_SHARE = 16
# Decisions made back to back find the processor's caches warm. So they come in bursts, and behind a full line of
# writes several are let finish before more are decided.
_BURST_SECONDS, _GATHER_SECONDS = 0.04, 0.15
_CHANGES_BETWEEN_YIELDS = 200
_TIMED_CYCLE = 10
_HEARTBEAT_SECONDS = 1.0
_PAUSED_SECONDS = 0.05


class Scheduler:
    """The `put_` and `remove_` methods may be called at any time: they take effect between cycles, in order."""

    def __init__(
        self,
        profiles: Sequence[Profile],
        store: Store,
        *,
        clock: Clock | None = None,
        settings: Settings | None = None,
        monitor: Monitor | None = None,
        may_decide: Callable[[], bool] = lambda: True,
    ) -> None:
        """While `may_decide` says no, changes are still taken in, and the queue is kept."""
        _check_profiles(profiles)
        self._changes: deque[Change] = deque()
        self._work = asyncio.Event()
        self._cycles = 0
        self._may_decide = may_decide
        self._paused = False
        self._world = World(clock or Clock(), settings or Settings(), monitor or Monitor(), self._interrupt)
        self._dispatcher = Dispatcher(self._world, store, self.post)
        self.handle = SchedulerHandle(self._world, self._dispatcher, store, self.post, self._work.set)
        self._side = SideLine(self._world, self._work.set)
        for profile in profiles:
            self._world.frameworks[profile.scheduler_name] = Framework(profile, self.handle)
        self.frameworks: Mapping[str, Framework] = self._world.frameworks
        """By scheduler name."""
        self.last_beat = self._world.clock.monotonic()
        """When the loop last came round."""

    def put_cluster(self, cluster: Cluster) -> None:
        self.post(functools.partial(self._world.put_cluster, cluster))

    def remove_cluster(self, name: str, uid: str = "") -> None:
        self.post(functools.partial(self._world.remove_cluster, name, uid))

    def put_binding(self, binding: Binding) -> None:
        """Versions must arrive oldest first."""
        self.post(functools.partial(self._world.put_binding, binding))

    def remove_binding(self, key: str, uid: str = "") -> None:
        self.post(functools.partial(self._world.remove_binding, key, uid))

    def put_policies(self, policies: Iterable[api.SchedulingPolicy]) -> None:
        """Replaces all of them."""
        self.post(functools.partial(self._world.put_policies, list(policies)))

    def put_queues(self, queues: Iterable[api.Queue]) -> None:
        """Replaces all of them."""
        self.post(functools.partial(self._world.put_queues, list(queues)))

    def start(self, *, resuming: bool = False) -> None:
        """Queues every binding. Until then, the scheduler only keeps its caches warm.

        They go in as they came; or if `resuming`, oldest first, and those that look settled are checked last.
        """
        self.post(functools.partial(self._world.start, resuming))

    def stop(self) -> None:
        """Empties the queue and gives up decisions that are not being written yet. `start` may follow."""
        self.post(self._world.stop)

    def post(self, change: Change) -> None:
        self._changes.append(change)
        self._work.set()

    @property
    def is_busy(self) -> bool:
        """Whether something will happen without time passing or anything changing."""
        if self._dispatcher.hearing.tasks or self._dispatcher.hearing.has_work:
            return True
        return bool(self._changes or self._unwritten or self._side.searches or self._world.queue.depths[Phase.ACTIVE])

    @property
    def has_flights(self) -> bool:
        return bool(self._dispatcher.tasks or self._dispatcher.hearing.tasks)

    @property
    def ledger(self) -> Ledger:
        """During a cycle it may hold a trial's placements: read those in a change that is posted."""
        return self._world.ledger

    @property
    def long_searches(self) -> int:
        return len(self._side.searches)

    def queue_depths(self) -> dict[str, int]:
        return {phase.value: depth for phase, depth in self._world.queue.depths.items()}

    def get_in_flight_durations(self) -> list[float]:
        """For each binding in flight, the seconds since it left the queue. Safe to call from another thread."""
        start_times = list(self._world.queue.flight_start_times.values())
        now = self._world.clock.monotonic()
        return [now - start_time for start_time in start_times]

    def record_for(self, binding: Binding, outcome: Outcome) -> Record:
        """What would be stored after this search."""
        return revised_record(binding, outcome, self._world.fleet, self._world.ledger, self._world.clock.now())

    def running_for(self, binding: Binding) -> Running | None:
        """What the Running condition should be, of the placement as it is stored."""
        return self._dispatcher.hearing.running_after(binding, binding.record)

    @contextlib.contextmanager
    def supposing(self, cluster: Cluster) -> Iterator[None]:
        """Has searches see this version of a cluster. Only while the loop is not running."""
        actual = self._world.fleet[cluster.name]
        self._world.fleet.put(cluster)
        try:
            yield
        finally:
            self._world.fleet.put(actual)

    def abandon(self) -> None:
        """Cuts off every flight, as the death of the process would."""
        for task in (*self._dispatcher.tasks.values(), *self._dispatcher.hearing.tasks.values()):
            task.cancel()
        for key in list(self._side.searches):
            self._side.end(key)

    def next_timeout(self) -> float | None:
        """The monotonic time at which the next backoff or Permit wait runs out."""
        deadlines = (self._dispatcher.waiting.next_deadline(), self._world.queue.next_backoff())
        return min(filter(None, deadlines), default=None)

    async def run(self) -> None:
        while True:
            if await self._burst():
                await asyncio.sleep(0)
            elif self._is_backed_up:
                await asyncio.sleep(_GATHER_SECONDS)
            else:
                await self.idle(_PAUSED_SECONDS if self._paused else self._seconds_until_due())

    async def idle(self, seconds: float | None) -> None:
        """Waits until a change is posted, or the time is up."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._work.wait()

    async def step(self) -> bool:
        """Decides at most one binding, and says whether there was one."""
        await self._apply_changes()
        self._paused = not self._may_decide()
        if self._paused:
            return False
        world = self._world
        world.ledger.catch_up()
        if self._dispatcher.waiting:
            self._dispatcher.waiting.time_out()
        if not world.started:
            self._dispatcher.evictions.pending.clear()
            return False
        if self._dispatcher.evictions.pending:
            for eviction in self._dispatcher.evictions.pending if self._side.searches else ():
                self._side.end(eviction.victim.key)
            self._dispatcher.evict()
        self._dispatcher.hearing.start_writes()
        if self._side.searches:
            self._side.start_waiting()
            if finding := self._side.pop_finding():
                await self._take_finding(finding)
                return True
        entry = None if self._is_backed_up else world.queue.pop()
        if entry:
            await self._decide(entry)
        elif self._dispatcher.hearing.has_work:
            self._work.set()
        return entry is not None

    async def take_in(self) -> None:
        """Brings what the scheduler knows up to date, and decides nothing."""
        await self._apply_changes()
        self._world.ledger.catch_up()

    async def _apply_changes(self) -> None:
        self._work.clear()
        self.last_beat = self._world.clock.monotonic()
        # Only those that are here now, so that a stream of events cannot starve decisions.
        for done in range(1, len(self._changes) + 1):
            if inspect.iscoroutine(pending := self._changes.popleft()()):
                await pending
            if done % _CHANGES_BETWEEN_YIELDS == 0:
                self.last_beat = self._world.clock.monotonic()
                await asyncio.sleep(0)

    async def _burst(self) -> bool:
        """Steps on while each step sends off a write. Other cycles have no limit, and would hold the writes up."""
        yield_at, flights = time.monotonic() + _BURST_SECONDS, 0
        while await self.step():
            before, flights = flights, len(self._dispatcher.tasks)
            if flights <= before or time.monotonic() >= yield_at:
                return True
        return False

    async def _decide(self, entry: Entry) -> None:
        world = self._world
        binding, started = world.bindings[entry.key], world.clock.monotonic()
        framework = world.framework_for(binding)
        assert framework is not None
        self._cycles += 1
        world.monitor.record_queue_duration(started - entry.activated_at)
        framework.stopwatch.timer = world.monitor.plugin_timed if self._cycles % _TIMED_CYCLE == 1 else None
        outcome = None
        if entry.key not in self._side.slow:
            try:
                framework = framework.for_binding(binding)
                seconds, work = self._seconds_for_a_search(), search(framework, CycleState(), binding, world.fleet)
                outcome = await in_time(work, seconds, Budget(seconds, world.clock.monotonic))
            except Exception as error:
                outcome = faulted(error)
        if outcome is None:
            self._side.add(entry, started)
        else:
            await self._dispatch(framework, entry, outcome, started)

    def _seconds_for_a_search(self) -> float:
        """Less while many are slow, so that a flood of them does not cost the others a whole budget each."""
        side, seconds = self._side, self._world.settings.decision_budget
        return seconds / min(1 + len(side.searches), _SMALLEST_SHARE) if side.searches and side.has_space else seconds

    async def _take_finding(self, finding: Finding) -> None:
        world, entry, outcome, slow = self._world, finding.search.entry, finding.outcome, self._side.slow
        failed_checks, explained = slow[entry.key], finding.explained
        try:
            missed_room = recheck.has_gained_room(finding, world.fleet)
            holds = not recheck.is_overtaken(finding, world, missed_room, failed_checks) and await in_time(
                recheck.still_fits(finding, world), world.settings.decision_budget, Budget()
            )
        except Exception as error:
            outcome, explained, missed_room, holds = faulted(error), {}, False, True
        slow[entry.key] = 0 if holds else failed_checks + 1
        if finding.was_quick:
            del slow[entry.key]
        if not holds:
            world.queue.finish(entry, Phase.BACKOFF if failed_checks else Phase.ACTIVE)
            return
        if missed_room or world.queue.heard_in_flight(entry) & outcome.state.wakeup.events:
            world.queue.retry([entry.key])
        await self._dispatch(finding.framework, entry, outcome, finding.search.started, explained)

    async def _dispatch(
        self,
        framework: Framework,
        entry: Entry,
        outcome: Outcome,
        started: float,
        explained: Mapping[str, Any] | None = None,
    ) -> None:
        binding = self._world.bindings[entry.key]
        with Budget():
            try:
                await self._dispatcher.dispatch(framework, entry, binding, outcome, started, explained)
            except Exception as error:
                self._world.ledger.assume(binding, None)
                await self._dispatcher.dispatch(framework, entry, binding, faulted(error), started)

    @property
    def _unwritten(self) -> int:
        return len(self._dispatcher.tasks) - len(self._dispatcher.waiting) - len(self._dispatcher.lanes.queued)

    @property
    def _is_backed_up(self) -> bool:
        if self._unwritten < _MAX_UNWRITTEN:
            return False
        hung_before = self._world.clock.monotonic() - _HUNG_SECONDS
        held = self._dispatcher.lanes.queued.union(self._dispatcher.waiting)
        flights = (flight for flight in self._dispatcher.tasks if flight.binding.key not in held)
        return sum(f.stage is Stage.WRITING or f.started > hung_before for f in flights) >= _MAX_UNWRITTEN

    def _seconds_until_due(self) -> float:
        clock, world = self._world.clock, self._world
        waits = [due - clock.now() for due in (world.queue.next_alarm(), world.ledger.next_expiry()) if due]
        if timeout := self.next_timeout():
            waits.append(timeout - clock.monotonic())
        # A deadline may have passed since the last step.
        return max(0.005, min([_HEARTBEAT_SECONDS, *waits]))

    def _interrupt(self, key: str) -> None:
        self._dispatcher.interrupt(key)
        self._side.end(key)


def _check_profiles(profiles: Sequence[Profile]) -> None:
    names = [profile.scheduler_name for profile in profiles]
    if not names or len(set(names)) < len(names):
        raise ConfigError(f"profiles: need at least one, each with its own schedulerName, found {names}")
    sorters = {tuple(profile.points.get("queueSort", ())) for profile in profiles}
    if len(sorters) > 1 or len(next(iter(sorters))) != 1:
        raise ConfigError(
            f"profiles: share one queue, so all need the same one queueSort plugin, found {sorted(sorters)}"
        )
