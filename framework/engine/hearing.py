"""Keeps each binding's Running condition true, with no search, and without a turn in the queue.

A decision's write carries the condition along. Otherwise it has a write of its own, which touches nothing else.
That write also completes a status that an older release left without its progress.
"""

import asyncio
import functools
from collections.abc import Callable
from dataclasses import replace

from moorage.framework.engine.deadlines import Deadlines
from moorage.framework.engine.queue import Phase
from moorage.framework.engine.store import Store, WriteConflict, WriteRefused
from moorage.framework.engine.world import World
from moorage.framework.errors import PluginError
from moorage.framework.objects.binding import Binding, needs_progress
from moorage.framework.objects.record import Record, Targets
from moorage.framework.objects.running import RUNNING, Running

# While these are out, further reports pile up, and each binding's then cost one write.
_WRITES_AT_ONCE = 16
_LOOKS_AT_ONCE = 200
_RETRY_SECONDS = 10.0


class Hearing:
    def __init__(self, world: World, store: Store, post: Callable[[Callable[[], None]], None]) -> None:
        self.tasks: dict[str, asyncio.Task[None]] = {}
        self._world = world
        self._store = store
        self._post = post
        self._retries = Deadlines()

    @property
    def has_work(self) -> bool:
        return self._world.started and bool(self._world.heard_of) and len(self.tasks) < _WRITES_AT_ONCE

    def running_after(self, binding: Binding, record: Record) -> Running | None:
        """What the condition should be once the binding has this record."""
        if not (binding.reports or binding.running or binding.finished):
            return None
        stored, framework = binding.running, self._world.framework_for(binding)
        if framework is None or binding.problem:
            return stored
        if any(condition.get("type") == RUNNING for condition in binding.other_conditions):
            return None
        is_same_move = record.move == binding.record.move
        judged = binding if is_same_move else replace(binding, record=binding.record._replace(move=record.move))
        for hook in framework.hooks["running"]:
            try:
                verdict = hook.now(judged, record.clusters)
            except PluginError as fault:
                self._world.monitor.faulted(fault)
                return stored
            if verdict:
                running = Running(verdict[0], verdict[1], generation=binding.generation)
                return running._replace(since=self._since(binding, record.clusters, running))
        return None

    def start_writes(self) -> None:
        world = self._world
        world.heard_of.update(dict.fromkeys(self._retries.pop_due(world.clock.monotonic())))
        for _ in range(_LOOKS_AT_ONCE):
            if not self.has_work:
                return
            key, _ = world.heard_of.popitem(last=False)
            binding, entry = world.bindings.get(key), world.queue.get(key)
            # It is looked at again when that write or that turn ends.
            if binding is None or key in self.tasks or (entry and entry.phase in (Phase.ACTIVE, Phase.IN_FLIGHT)):
                continue
            running = self.running_after(binding, binding.record)
            if running != binding.running or needs_progress(binding):
                task = self.tasks[key] = asyncio.create_task(self._store.write_running(binding, running))
                task.add_done_callback(functools.partial(self._hand_back, binding, running))

    def _hand_back(self, binding: Binding, running: Running | None, _: object) -> None:
        self._post(functools.partial(self._returned, binding, running))

    def _returned(self, binding: Binding, written: Running | None) -> None:
        world, task = self._world, self.tasks.pop(binding.key)
        error = WriteConflict() if task.cancelled() else task.exception()
        if error:
            self._retries.set(binding.key, world.clock.monotonic() + _RETRY_SECONDS)
            if not isinstance(error, WriteConflict | WriteRefused):
                world.monitor.faulted(error)
        if current := world.bindings.get(binding.key):
            # Only for news, or a store that keeps less than it is given would be written to without end.
            due = self.running_after(current, current.record)
            if _apart_from_time(due) != _apart_from_time(written):
                world.hear_of(current)

    def _since(self, binding: Binding, targets: Targets, running: Running) -> float:
        stored, now = binding.running, self._world.clock.now() // 1
        if stored:
            return stored.since if stored.holds == running.holds else now
        # Nothing says that it has run since it was placed.
        was_placed = targets == binding.previous and not running.holds and binding.record.scheduled_at
        return min(was_placed or now, now)


def _apart_from_time(running: Running | None) -> Running | None:
    return running and running._replace(since=0.0)
