"""Stores a decision as karmada-scheduler does: the placement in spec and annotations, and then the status.

A kill can fall between the two writes, so the first leaves enough for `modes.karmada` to read the whole decision.
"""

import functools
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import orjson

from moorage.controller.kube.resources import Json
from moorage.controller.modes.karmada import OUTCOME, PLACED
from moorage.controller.scheduler.quota import QuotaBackoff
from moorage.controller.scheduler.standalone import holds_for, urgency
from moorage.controller.scheduler.writer import Write, Writer
from moorage.framework import Binding, Reason, Record, WriteConflict, WriteRefused, api
from moorage.framework.host import (
    APPLIED_PLACEMENT,
    STATE,
    TASKS,
    Running,
    Update,
    condition_json,
    in_spec,
    state_json,
    targets_json,
    with_running,
)

log = logging.getLogger(__name__)

_OVERLAP = "a move needs quota for the old replicas too, until the new ones are ready"


class SpecWriter:
    def __init__(self, writer: Writer, requeue: Callable[[str], None]) -> None:
        self._requeue = requeue
        self._writer = writer
        self._quota = QuotaBackoff()

    async def __call__(self, update: Update, tenure: int | None) -> None:
        binding, generation = update.binding, update.binding.generation
        if _object_holds(update, binding):
            await self._write_status(update, generation, tenure, urgency(update))
            return
        write = Write(
            "",
            functools.partial(_object_patch, update),
            functools.partial(holds_for, update),
            functools.partial(_object_holds, update),
        )
        with _naming_the_overlap(update), self._quota.guard(update):
            reply = await self._writer.write(binding, write, tenure, urgency(update))
        if update.preemption:
            return  # Its status must stay behind the new generation, or Karmada would end the task at once.
        try:
            generation = reply["metadata"]["generation"] if reply else _generation_after(update)
            # Ahead of the first writes of its priority, so that few bindings are ever half written.
            await self._write_status(update, generation, tenure, urgency(update) + 0.5)
        except (WriteConflict, WriteRefused) as error:
            # The placement is stored, so this write has not failed. The binding's next turn brings the status up.
            log.debug("The status of %s is still to be written: %r", binding.key, error)
            self._requeue(binding.key)

    async def _write_status(self, update: Update, generation: int, tenure: int | None, priority: float) -> None:
        old, record = update.binding.record, update.record
        if not _may_be_observed(update):
            # 0 leaves the field as it is. A success that was only half written is still owed its generation.
            owed = old.scheduled and not old.generation
            record = record._replace(observed_generation=old.observed_generation if owed else 0)
        elif record.observed_generation == update.binding.generation:
            record = record._replace(observed_generation=generation)
        if record.scheduled and not old.generation:
            now = time.time() // 1
            record = record._replace(scheduled_at=record.scheduled_at or now, transition_at=record.transition_at or now)
        running = update.running and update.running._replace(generation=generation)
        write = Write(
            "status",
            functools.partial(_status_patch, record, running),
            lambda current: (current.generation, current.previous) == (generation, record.clusters),
            lambda current: not _status_patch(record, running, current),
        )
        await self._writer.write(update.binding, write, tenure, priority)


@contextmanager
def _naming_the_overlap(update: Update) -> Iterator[None]:
    """Karmada's refusal gives only a sum, which in a move is more than anyone asked for."""
    try:
        yield
    except WriteRefused as error:
        listed, _ = in_spec(update.record, update.binding.spec)
        if error.reason is not Reason.QUOTA_EXCEEDED or listed == update.record.clusters:
            raise
        raise WriteRefused(f"{_OVERLAP}: {error}", error.reason, for_good=error.for_good) from error


def _may_be_observed(update: Update) -> bool:
    """As in Karmada: after a success, or when no decision was due. Otherwise it would end a graceful eviction."""
    record = update.record
    return record.scheduled or (update.decision is None and record.reason != Reason.PARTIALLY_SCHEDULED)


def _generation_to_keep(update: Update) -> int:
    """The generation last placed, where the status may not tell it and the rules will ask for it; otherwise 0."""
    record = update.record
    if _may_be_observed(update) or not (record.requests or record.reason == Reason.PARTIALLY_SCHEDULED):
        return 0
    is_current = record.observed_generation == update.binding.generation
    return _generation_after(update) if is_current else record.observed_generation


def _object_holds(update: Update, current: Binding) -> bool:
    old, new = current.record, update.record
    same_placement = (old.clusters, old.applied_placement) == (new.clusters, new.applied_placement)
    same_components = not new.clusters or old.components == new.components
    same_state = state_json(old) == state_json(new) and old.observed_generation >= _generation_to_keep(update)
    return same_placement and same_components and same_state


def _generation_after(update: Update) -> int:
    binding = update.binding
    return binding.generation + (_build_spec(update.record, binding) != _build_spec(binding.record, binding))


def _build_spec(record: Record, binding: Binding) -> Json:
    """Returns the spec's two lists for `record`, with `binding`'s unknown fields and other controllers' tasks."""
    listed, own_tasks = in_spec(record, binding.spec)
    clusters = binding.raw_spec.merge_clusters(targets_json(listed, record.components))
    return {"clusters": clusters or None, TASKS: [*binding.raw_spec.tasks, *own_tasks] or None}


def _object_patch(update: Update, current: Binding) -> Json:
    old, record = current.record, update.record
    state = state_json(record)
    if placed := _generation_to_keep(update):
        state[PLACED] = {"uid": current.uid, "generation": placed}
    if not update.preemption and _status_would_mislead(current, record):
        outcome = {"reason": record.reason, "term": record.term, "time": record.scheduled_at}
        state[OUTCOME] = outcome | {"uid": current.uid, "generation": _generation_after(update)}
    annotations = {STATE: orjson.dumps(state).decode() if state else None}
    if record.applied_placement != old.applied_placement:
        annotations[APPLIED_PLACEMENT] = record.applied_placement or None
    patch: Json = {"metadata": {"annotations": annotations}}
    if (record.clusters, record.components, record.move) != (old.clusters, old.components, old.move):
        spec = patch["spec"] = _build_spec(record, current)
        if update.preemption:
            spec[TASKS] = [*(spec[TASKS] or ()), update.preemption.build_task()]
        elif not (record.move or old.move):
            del spec[TASKS]
    return patch


def _status_would_mislead(current: Binding, record: Record) -> bool:
    """A failure needs no keeping: the binding is still due, and comes to the same end again."""
    old, asked = current.record, current.spec.reschedule_triggered_at
    placed = record.scheduled or (record.reason == Reason.PARTIALLY_SCHEDULED and bool(record.clusters))
    if not placed:
        return False
    rescheduled = asked is not None and old.scheduled_at is not None and asked.timestamp() > old.scheduled_at
    if old.transition_at is None:
        reads_right = record.scheduled and bool(record.clusters)  # There is no condition yet.
    else:
        reads_right = bool(old.generation) and old.reason == record.reason
    return not reads_right or old.term != record.term or rescheduled


def _status_patch(record: Record, running: Running | None, current: Binding) -> Json:
    status, stored = _status(record, running, current), _status(current.record, current.running, current)
    if current.progress_is_outdated:
        return {"status": status | {"observedGeneration": None}}
    return {"status": status} if not current.record.generation or status != {k: stored.get(k) for k in status} else {}


def _status(record: Record, running: Running | None, current: Binding) -> Json:
    status: Json = {
        "schedulerObservingAffinityName": record.term or None,
        "lastScheduledTime": api.format_time(record.scheduled_at) if record.scheduled_at else None,
    }
    if record.observed_generation:
        status["schedulerObservedGeneration"] = record.observed_generation
    if record.reason:
        status["conditions"] = [*with_running(current.other_conditions, running), condition_json(record)]
    return status
