"""Stores a decision with one patch to the binding's status."""

import functools
import math
from collections.abc import Mapping
from typing import Any

from moorage.controller.kube.patches import difference
from moorage.controller.kube.resources import Json
from moorage.controller.scheduler.writer import Write, Writer
from moorage.framework import Binding, Reason, Record, Strategy, WriteRefused
from moorage.framework.host import (
    NO_RECORD,
    PROGRESS_FIELDS,
    STATUS_FIELDS,
    Running,
    Update,
    progress_conditions,
    progress_json,
    status_json,
)

# The last decision is not kept in memory, so each part that it may have had is cleared.
_NO_DECISION: Mapping[str, Any] = dict.fromkeys(
    ("summary", "unplacedReplicas", "scores", "rejections", "notes", "move")
)
_PRUNED = (
    "the server dropped status.clusters, so the binding's CRD has been replaced. Apply what `moorage crds` prints,"
    " or restart moorage to have it find the mode again."
)


async def write_to_status(writer: Writer, update: Update, tenure: int | None) -> None:
    write = Write(
        "status",
        functools.partial(_patch, update),
        functools.partial(holds_for, update),
        # A requested reschedule that moves nothing changes only the time.
        lambda now: now.record.says_the_same(update.record) and now.record.scheduled_at == update.record.scheduled_at,
    )
    reply = await writer.write(update.binding, write, tenure, urgency(update))
    if reply and "clusters" not in (reply.get("status") or {}):
        raise WriteRefused(_PRUNED, Reason.SCHEDULER_ERROR)


def holds_for(update: Update, current: Binding) -> bool:
    return _basis(current) == _basis(update.binding)


def _basis(binding: Binding) -> tuple[object, ...]:
    return binding.generation, binding.previous, binding.record.move, binding.finished


def urgency(update: Update) -> float:
    """A victim's write does not go by its own priority: a binding that outranks it is waiting for the room."""
    return math.inf if update.is_preemption else update.binding.priority


def with_progress(status: Json, binding: Binding, record: Record) -> Json:
    if added := progress_conditions(record, binding.other_conditions):
        status = status | {"conditions": [*status["conditions"], *added]}
    return status | progress_json(record, binding.strategy is Strategy.DUPLICATED)


def _status(binding: Binding, record: Record, running: Running | None) -> Json:
    return with_progress(status_json(record, binding.other_conditions, running), binding, record)


def _patch(update: Update, current: Binding) -> Json:
    new = _status(current, update.record, update.running)
    old = {} if current.record is NO_RECORD else _status(current, current.record, current.running)
    if current.progress_is_outdated:
        old |= dict.fromkeys((*PROGRESS_FIELDS, "conditions"))
    if current.problem:
        # Some of what is stored could not be read, so nothing can be taken to be there, or not to be.
        status = dict.fromkeys(STATUS_FIELDS) | difference(old, new, whole=True)
    else:
        # Before our first write, the record comes from Karmada's fields, and all of it is carried over.
        status = difference(old, new, whole=not current.record.generation)
    if update.decision is not None:
        status["decision"] = {**_NO_DECISION, **update.decision}
    return {"status": status} if status else {}
