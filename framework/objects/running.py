"""The Running condition. Its message starts with the ready count, for which Karmada's schema has no field."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from moorage.framework import api

RUNNING = "Running"

_ALL_READY = "AllReady"
_REASONS = (_ALL_READY, "NotReady", "NotApplied", "NotReported", "NotPlaced", "Unschedulable", "ClusterNotReady")
_ENDS = ("Completed", "Failed")
_COUNT = re.compile(r"\d+/\d+(?= ready)")


class Running(NamedTuple):
    reason: str
    message: str
    since: float = 0.0
    """When it last turned True or False."""
    generation: int = 0

    @property
    def holds(self) -> bool:
        return self.reason == _ALL_READY

    @property
    def ready(self) -> str:
        """Such as `9/12`, or how the workload ended."""
        count = _COUNT.match(self.message)
        return self.reason if self.reason in _ENDS or not count else count[0]


def read_running(conditions: Iterable[api.Condition]) -> Running | None:
    """None too if a condition of that name is another controller's."""
    for each in conditions:
        if each.type == RUNNING and each.reason in (*_REASONS, *_ENDS) and _COUNT.match(each.message):
            since = each.last_transition_time.timestamp() if each.last_transition_time else 0.0
            return Running(each.reason, each.message, since, each.observed_generation)
    return None


def with_running(conditions: Iterable[Mapping[str, Any]], running: Running | None) -> list[Mapping[str, Any]]:
    if running is None:
        return [*conditions]
    condition = {
        "type": RUNNING,
        "status": str(running.holds),
        "reason": running.reason,
        "message": running.message,
        "lastTransitionTime": api.format_time(running.since),
        "observedGeneration": running.generation,
    }
    return [*conditions, condition]
