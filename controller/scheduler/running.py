"""Stores a binding's Running condition and any progress that it lacks, and leaves the rest of its status alone."""

import math

from moorage.controller.kube.resources import Json
from moorage.controller.scheduler.standalone import with_progress
from moorage.controller.scheduler.writer import Write, Writer
from moorage.framework import Binding
from moorage.framework.host import PROGRESS_FIELDS, Running, needs_progress, with_running


async def write_running(
    writer: Writer, binding: Binding, running: Running | None, tenure: int | None, *, on_karmada: bool
) -> None:
    def has_it(current: Binding) -> bool:
        return current.running == running and not needs_progress(current)

    def patch_for(current: Binding) -> Json:
        if has_it(current):
            return {}
        # A merge patch replaces the whole list, so the others are sent back as they are.
        status: Json = {"conditions": [*with_running(current.other_conditions, running), *current.scheduled_condition]}
        if on_karmada:
            return {"status": status}
        status = with_progress(status | {"ready": running and running.ready}, current, current.record)
        unchanged = () if current.progress_is_outdated else PROGRESS_FIELDS
        return {"status": {name: value for name, value in status.items() if name not in unchanged}}

    write = Write("status", patch_for, lambda current: _is_like(binding, current), has_it)
    # Behind every decision.
    await writer.write(binding, write, tenure, -math.inf)


def _is_like(then: Binding, now: Binding) -> bool:
    """With the same reports the verdict still holds, and the Scheduled condition has been kept to be sent back."""
    return (then.generation, then.previous, then.reports) == (now.generation, now.previous, now.reports)
