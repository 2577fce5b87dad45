"""What other tools read of a standalone status: kstatus whether the binding is settled, and autoscalers its size.

All of it follows from the record, and goes along with the record's write. `Running` plays no part: a pipeline that
waits for the binding before it delivers the workload would wait for ever.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from moorage.framework import api
from moorage.framework.errors import Reason
from moorage.framework.objects.record import Record

PROGRESS_FIELDS = ("observedGeneration", "replicas")

_RECONCILING, _STALLED = "Reconciling", "Stalled"
_REASONS = frozenset(Reason)
_MOST_REPLICAS = 2**31 - 1


def progress_json(record: Record, duplicated: bool) -> dict[str, Any]:
    """An autoscaler may copy `replicas` into the spec, so for copies it counts one."""
    if not record.reason:
        return {}
    shares = record.clusters.values()
    replicas = max(shares, default=0) if duplicated else min(sum(shares), _MOST_REPLICAS)
    return {"observedGeneration": record.generation, "replicas": replicas}


def progress_conditions(record: Record, others: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Flux gives up at once on Stalled, so that is only for what no wait can cure."""
    type_ = _STALLED if record.reason == Reason.INVALID_SPEC else _RECONCILING
    if record.scheduled or record.reason not in _REASONS or any(each.get("type") == type_ for each in others):
        return []
    condition = {
        "type": type_,
        "status": "True",
        "reason": str(record.reason),
        "message": f"{record.reason}: the Scheduled condition says more.",
        "lastTransitionTime": api.format_time(record.transition_at or 0),
        "observedGeneration": record.generation,
    }
    return [condition]


def is_progress_condition(condition: Mapping[str, Any]) -> bool:
    """False if a condition of such a name is another controller's."""
    return condition.get("type") in (_RECONCILING, _STALLED) and str(condition.get("reason")) in _REASONS


def is_outdated(status: Mapping[str, Any], record: Record, duplicated: bool) -> bool:
    """Whether the record was written without the rest, as an older release does.

    Only a CRD that keeps these fields gives `selector` its default. On any other, no write would help.
    """
    if "selector" not in status or not record.reason:
        return False
    conditions = status.get("conditions") or ()
    stored = [each["reason"] for each in conditions if is_progress_condition(each)]
    wanted = progress_conditions(record, (each for each in conditions if not is_progress_condition(each)))
    return stored != [each["reason"] for each in wanted] or any(
        status.get(name) != value for name, value in progress_json(record, duplicated).items()
    )
