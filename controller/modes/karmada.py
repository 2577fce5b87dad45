"""Reads a binding as Karmada holds it: the placement in spec and annotations, and the verdict in status.

Those are two writes, and a kill can fall between them. The second is then made up from what the first left behind:

- a placement and its annotation with no Scheduled condition can only be a first placement, half written;
- where the old status would mislead (another term, a failure, a reschedule still to be consumed), the first write
  keeps the rest of the decision in our state annotation. That counts until the status has reached its generation.

`read_from_spec` shows such a binding as it was decided, with a record whose `generation` is 0: no generation is
on record as looked at, so its next turn in the queue writes the status, whether it is due or not.

Karmada ends a graceful eviction once `schedulerObservedGeneration` is current, so only a success may advance that
field. After anything less, the state annotation holds the generation last placed.
"""

from dataclasses import replace

import orjson

from moorage.controller.kube.resources import Json
from moorage.framework import Binding, Profile, Reason, Record, api
from moorage.framework.host import STATE, SUCCESS_MESSAGE, read_binding

_OWNER_LABELS = (
    "propagationpolicy.karmada.io/permanent-id",
    "clusterpropagationpolicy.karmada.io/permanent-id",
    "binding.karmada.io/managed-by",
)
OUTCOME = "outcome"
PLACED = "placed"


def leave_eviction_to_karmada(preset: Profile) -> Profile:
    """Karmada's own controllers evict for NoExecute taints, gracefully, and only if they are told to."""
    return preset.with_args("TaintToleration", {"evict": False})


def is_karmadas(binding: Binding) -> bool:
    has_placement = binding.spec.placement is not None or bool(binding.problem)
    return has_placement and any(binding.labels.get(label) for label in _OWNER_LABELS)


def read_from_spec(obj: Json, earlier: Binding | None = None) -> Binding:
    binding = read_binding(obj, earlier, record_in_spec=True)
    record = binding.record
    state = (obj["metadata"].get("annotations") or {}).get(STATE, "")
    finished = _kept_outcome(binding, state) if OUTCOME in state else None
    if finished is None and not record.reason and record.clusters and record.applied_placement:
        finished = record._replace(reason=Reason.SUCCESS, message=SUCCESS_MESSAGE)
    if finished:
        record = finished._replace(generation=0)
    if PLACED in state and (placed := _placed_generation(binding, state)) > record.observed_generation:
        record = record._replace(observed_generation=placed)
    return binding if record is binding.record else replace(binding, record=record)


def _placed_generation(binding: Binding, state: str) -> int:
    try:
        kept = orjson.loads(state)[PLACED]
        generation = int(kept["generation"])
        return generation if kept["uid"] == binding.uid and generation <= binding.generation else 0
    except ValueError, TypeError, KeyError:
        return 0


def _kept_outcome(binding: Binding, state: str) -> Record | None:
    record = binding.record
    try:
        kept = orjson.loads(state)[OUTCOME]
        generation, reason, when = int(kept["generation"]), Reason(kept["reason"]), float(kept["time"] or 0)
        api.format_time(when)
        if kept["uid"] != binding.uid or not record.observed_generation < generation <= binding.generation:
            return None
        term = str(kept["term"])
        # No generation in the status tells that a partial placement's was written, so its time does.
        if reason is not Reason.SUCCESS and not record.scheduled and (record.scheduled_at or -1) >= when:
            return None
    except ValueError, TypeError, KeyError, OverflowError, OSError:
        return None  # Anyone who may edit the binding may edit this.
    return record._replace(
        reason=reason,
        message=SUCCESS_MESSAGE if reason is Reason.SUCCESS else record.message,
        transition_at=record.transition_at if record.scheduled == (reason is Reason.SUCCESS) else when,
        observed_generation=generation,
        term=term,
        scheduled_at=when or None,
    )
