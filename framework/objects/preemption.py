"""A preemption as karmada-scheduler stores it: a message on the preemptor, and an eviction task on each victim."""

from typing import Any, NamedTuple

WAITING_FOR_PREEMPTION = "waiting for preemption on cluster "

_TASK_REASON = "BindingPreempted"
_TASK_MESSAGE = "Preempted by ResourceBinding "
_GRACE_PERIOD_SECONDS = 30


class Preemption(NamedTuple):
    """The eviction of a victim's whole share of one cluster."""

    preemptor_key: str
    preemptor_priority: int
    cluster: str
    replicas: int

    def build_task(self) -> dict[str, Any]:
        """Returns the entry to add to the victim's `spec.gracefulEvictionTasks`."""
        return {
            "fromCluster": self.cluster,
            "producer": "Scheduler",
            "reason": _TASK_REASON,
            "message": _TASK_MESSAGE + self.preemptor_key,
            "purgeMode": "Gracefully",
            "gracePeriodSeconds": _GRACE_PERIOD_SECONDS,
        } | ({"replicas": self.replicas} if self.replicas else {})

    def format_event_message(self) -> str:
        return f"{_TASK_MESSAGE}{self.preemptor_key} (priority={self.preemptor_priority}) from cluster {self.cluster}"
