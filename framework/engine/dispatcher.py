"""Sees each decision through to the store. The next decision never waits for this one's write."""

import asyncio
import functools
import math
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from moorage.framework import api
from moorage.framework.cycle.decision import placement_json, search_json, verdict_json
from moorage.framework.cycle.revision import refused_record, revised_record
from moorage.framework.cycle.search import Outcome
from moorage.framework.engine.beside import seeing_real_placements
from moorage.framework.engine.binding_cycle import BindingCycle
from moorage.framework.engine.evictions import Evictions
from moorage.framework.engine.flight import Flight, Kind, Stage
from moorage.framework.engine.hearing import Hearing
from moorage.framework.engine.lanes import Lanes
from moorage.framework.engine.permit import Waiters
from moorage.framework.engine.queue import Entry, Phase
from moorage.framework.engine.store import Conclusion, Store, Update, WriteConflict, WriteRefused
from moorage.framework.engine.world import World
from moorage.framework.errors import PlacementError, PluginError, Reason
from moorage.framework.events import ClusterEvent
from moorage.framework.extension.budget import Budget
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.state import Wakeup
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Record

# Without `retry_faults`, how often a binding that plugins keep turning down after Reserve is given another turn.
_TURNS_WITHOUT_RETRIES = 5


class Dispatcher:
    def __init__(
        self, world: World, store: Store, post: Callable[[Callable[[], Awaitable[None] | None]], None]
    ) -> None:
        """`post` has work done between cycles, where every change to the ledger and the queue belongs."""
        self._world = world
        self._store = store
        self._post = post
        self.flights: dict[str, Flight] = {}
        self.tasks: dict[Flight, asyncio.Task[Any]] = {}
        self.waiting = Waiters(world.clock)
        self.lanes = Lanes()
        self.evictions = Evictions(world)
        self.hearing = Hearing(world, store, post)

    async def dispatch(
        self,
        framework: Framework,
        entry: Entry,
        binding: Binding,
        outcome: Outcome,
        started: float,
        explained: Mapping[str, Any] | None = None,
    ) -> None:
        """`explained` is the search's part of `status.decision`, if it was made on a snapshot."""
        world, state = self._world, outcome.state
        record = revised_record(binding, outcome, world.fleet, world.ledger, world.clock.now())
        if record.nomination and not outcome.fault and record.nomination.expires > world.clock.now():
            state.retry_at(record.nomination.expires)
        world.queue.listen(entry, state.wakeup, binding.requests)
        landing = self._after_fault() if outcome.fault else Phase.UNSCHEDULABLE if outcome.error else Phase.SETTLED
        # A requested reschedule is consumed by the write, even if it moves nothing.
        needed = not record.says_the_same(binding.record) or (state.plan.fresh and outcome.targets is not None)
        if needed and record.notes and record.notes != (notes := self.evictions.pruned(record.notes)):
            record, state.notes = record._replace(notes=notes), dict(notes)
        # Letting old replicas go is no decision: no binder hears of it, and the move's explanation stays.
        lets_go = _differs_only_in_move(record, binding.record) and not (state.plan.fresh or outcome.error)
        decision = None
        if needed and not lets_go and (outcome.error or outcome.decisive):
            found = search_json(framework, outcome, binding, world.fleet) if explained is None else explained
            decision = {**placement_json(binding, record.clusters), **found}
        kind = Kind.STATUS if outcome.targets is None or lets_go else Kind.PLACEMENT
        flight = Flight(kind, entry, Update(binding, record, decision), landing, started, fault=outcome.fault)
        flight.awaits_room = state.wakeup.room_rows is not None
        if outcome.decisive:
            flight.steps = outcome.decisive.seconds
        if state.plan.terms:
            failures = (attempt for attempt in outcome.attempts if attempt.error)
            flight.failed_terms = tuple((a.term, str(a.error)) for a in failures if a.term is not None)
        if outcome.nomination:
            flight.evictions_after = self.evictions.for_nomination(
                binding, outcome.nomination, use_eviction_task=state.plan.karmada_preemption
            )
        if not needed:
            self._land(flight, landing)
        elif outcome.targets is None or lets_go:
            self._launch(flight)
        else:
            flight.cycle = BindingCycle(framework, state, binding, outcome.targets, world.settings, self.waiting)
            await self._reserve(flight, flight.cycle)

    async def store_decision(self, binding: Binding) -> None:
        flight = self.flights.get(binding.key)
        if flight is None or flight.binding.uid != binding.uid or flight.stage in (Stage.RESERVED, Stage.WAITING):
            raise WriteConflict
        await flight.write(self._store)

    def interrupt(self, key: str) -> None:
        """Gives up a decision whose binding changed, unless it is being written: the write's condition settles that."""
        flight = self.flights.get(key)
        if flight and flight.can_be_given_up:
            self.tasks[flight].cancel()

    def evict(self) -> None:
        """Starts each eviction whose victim has no write in flight, and hurries the victims held at Permit."""
        world = self._world
        for eviction, victim, record in self.evictions.start(busy=self.flights):
            if entry := world.queue.get(victim.key):
                world.queue.take(entry)
            update = Update(victim, record, placement_json(victim, record.clusters), preemption=eviction.preemption)
            self._launch(Flight(Kind.EVICTION, entry, update, Phase.ACTIVE, world.clock.monotonic(), eviction=eviction))
        for eviction in self.evictions.pending:
            if eviction.victim.key in self.waiting:
                self.interrupt(eviction.victim.key)

    async def _reserve(self, flight: Flight, cycle: BindingCycle) -> None:
        world = self._world
        world.ledger.assume(flight.binding, flight.update.record)
        if world.settings.decision_budget < math.inf and cycle.may_hang("reserve", "permit"):
            # The ledger counts it already, so the next cycle need not wait for a slow answer.
            self._launch(flight)
            await self._wait_briefly(self.tasks[flight], cycle.permitted)
            return
        try:
            await cycle.reserve_and_permit()
        except (PlacementError, PluginError, api.InvalidObject) as error:
            await self._unreserve(flight, error)
        else:
            self._launch(flight)

    async def _wait_briefly(self, task: asyncio.Task[Any], *others: asyncio.Future[Any]) -> None:
        seconds = self._world.settings.decision_budget
        await asyncio.wait([task, *others], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        # Nobody can be decided on a ledger that is bent for a trial.
        while self._world.ledger.in_trial and task.cancel():
            await asyncio.wait([task], timeout=seconds)

    def _launch(self, flight: Flight) -> None:
        if flight.kind is not Kind.PLACEMENT:
            self._world.ledger.assume(flight.binding, flight.update.record)
        if running := self.hearing.running_after(flight.binding, flight.update.record):
            flight.update = flight.update._replace(running=running)
        self.flights[flight.binding.key] = flight
        fly = functools.partial(flight.fly, self._store, self.lanes, self._report)
        has_foreign = flight.cycle and flight.cycle.may_hang("reserve", "permit", "preBind", "bind", "postBind")
        task = self.tasks[flight] = asyncio.create_task(
            seeing_real_placements(self._world.ledger, fly) if has_foreign else fly()
        )
        task.add_done_callback(lambda _: self._post(functools.partial(self._returned, flight)))

    async def _returned(self, flight: Flight) -> None:
        key, task = flight.binding.key, self.tasks.pop(flight)
        if self.flights.get(key) is flight:
            del self.flights[key]
        if flight.cycle and flight.cycle.waiter:
            self.waiting.drop(flight.cycle.waiter)
        error = WriteConflict() if task.cancelled() else task.exception()
        if flight.stage is Stage.STORED:
            self._report([error] if error else [])
            self._release(flight)
            self._land(flight, flight.landing if self._is_as_written(flight) else Phase.ACTIVE)
        else:
            await self._unreserve(flight, flight.refusal or error or WriteConflict())

    async def _unreserve(self, flight: Flight, error: BaseException) -> None:
        world, cycle = self._world, flight.cycle
        if flight.can_be_given_up:
            flight.enter(Stage.FAILED)
        # Asked first, as the room that it gives back itself is no news to it.
        heard = world.queue.heard_in_flight(flight.entry) if flight.entry else ClusterEvent.NONE
        if cycle:
            cycle.state.failure = error
        if not (cycle and world.settings.decision_budget < math.inf and cycle.may_hang("unreserve")):
            self._fail(flight, error, heard, await cycle.tell("unreserve") if cycle else ())
            return

        def told() -> None:
            del self.tasks[flight]
            if self.flights.get(flight.binding.key) is flight:
                del self.flights[flight.binding.key]
            self._fail(flight, error, heard, () if task.cancelled() else task.result())

        # The flight lasts until they have all been told, so that its binding is not reserved again before.
        with Budget():
            telling = seeing_real_placements(world.ledger, functools.partial(cycle.tell, "unreserve"))
            self.flights.setdefault(flight.binding.key, flight)
            task = self.tasks[flight] = asyncio.create_task(telling)
            await self._wait_briefly(task)
        if task.done():
            told()
        else:
            task.add_done_callback(lambda _: self._post(told))

    def _fail(self, flight: Flight, error: BaseException, heard: ClusterEvent, faults: Iterable[Exception]) -> None:
        world, cycle = self._world, flight.cycle
        self._report(faults)
        self._release(flight)
        binding = self._current(flight)
        if binding is None or isinstance(error, WriteConflict):
            changed = binding is None or binding.resource_version != flight.binding.resource_version
            self._land(flight, Phase.ACTIVE if changed else Phase.BACKOFF, concluded=False)
            return
        verdict = error if isinstance(error, PlacementError) else _as_verdict(error)
        landing = self._after_fault()
        if isinstance(error, PlacementError) and cycle and flight.entry:
            landing = Phase.UNSCHEDULABLE
            if world.settings.retry_faults or flight.entry.failures < _TURNS_WITHOUT_RETRIES:
                wakeup = Wakeup(cycle.framework.retry_on(error.plugin), cycle.state.wakeup.at)
                world.queue.listen(flight.entry, wakeup, binding.requests)
                world.queue.retry([binding.key] if heard & wakeup.events else [])
        else:
            flight.fault = error
        notes = cycle.notes_before if cycle else binding.record.notes
        record = refused_record(binding, verdict, notes, world.clock.now())
        decision = placement_json(binding, record.clusters)
        if verdict.plugin:
            decision["rejections"] = [verdict_json(verdict)]
        # Say what happened, unless that is what just failed, or it is said already, or it concerns an older spec.
        worth_saying = flight.update.record.clusters != binding.previous or flight.kind is Kind.PLACEMENT
        stale = not binding.asks_the_same(flight.binding) or not world.started
        for_another = flight.eviction and flight.eviction.requester
        update = Update(binding, record, decision)
        report = Flight(Kind.STATUS, flight.entry, update, landing, flight.started, fault=flight.fault)
        if worth_saying and not stale and not for_another and not record.says_the_same(binding.record):
            self._launch(report)
        else:
            self._land(report, landing)

    def _release(self, flight: Flight) -> None:
        if binding := self._current(flight):
            self._world.ledger.assume(binding, None)
        if flight.eviction:
            self.evictions.ended(flight.eviction, stored=flight.stage is Stage.STORED)

    def _land(self, flight: Flight, phase: Phase, *, concluded: bool = True) -> None:
        world, update = self._world, flight.update
        if flight.entry:
            world.queue.finish(flight.entry, phase)
        if binding := self._current(flight):
            world.hear_of(binding)
        if phase is Phase.BACKOFF:
            world.monitor.enqueued("ScheduleAttemptFailure")
        if not concluded:
            return
        seconds, stored = world.clock.monotonic() - flight.started, flight.stage is Stage.STORED
        world.monitor.concluded(Conclusion(update, stored, seconds, flight.steps, flight.failed_terms, flight.fault))
        if flight.evictions_after and self._is_as_written(flight):
            self.evictions.pending += flight.evictions_after

    def _is_as_written(self, flight: Flight) -> bool:
        """False if someone else changed the binding's generation or placement while our write was under way."""
        binding, written = self._current(flight), flight.update.record
        if binding is None:
            return False
        observed = binding.record.observed_generation if written.scheduled else binding.record.generation
        return binding.previous == written.clusters and observed == binding.generation

    def _current(self, flight: Flight) -> Binding | None:
        binding = self._world.bindings.get(flight.binding.key)
        return binding if binding and binding.uid == flight.binding.uid else None

    def _after_fault(self) -> Phase:
        return Phase.BACKOFF if self._world.settings.retry_faults else Phase.UNSCHEDULABLE

    def _report(self, faults: Iterable[BaseException]) -> None:
        for fault in faults:
            self._world.monitor.faulted(fault)


def _differs_only_in_move(new: Record, old: Record) -> bool:
    return new.move != old.move and new._replace(move=old.move).says_the_same(old)


def _as_verdict(error: BaseException) -> PlacementError:
    if isinstance(error, api.InvalidObject):
        return PlacementError(str(error), Reason.INVALID_SPEC)
    if isinstance(error, WriteRefused):
        return PlacementError(str(error), error.reason)
    message = str(error) if isinstance(error, PluginError) else f"the write failed: {type(error).__name__}: {error}"
    return PlacementError(message, Reason.SCHEDULER_ERROR)
