"""Why a binding was not placed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from moorage.framework.results import Result


class Reason(StrEnum):
    """The reasons of the `Scheduled` condition."""

    SUCCESS = "Success"
    NO_CLUSTER_FIT = "NoClusterFit"
    UNSCHEDULABLE = "Unschedulable"
    SCHEDULER_ERROR = "SchedulerError"
    INVALID_SPEC = "InvalidSpec"
    WAITING = "Waiting"
    PARTIALLY_SCHEDULED = "PartiallyScheduled"
    PREEMPTED = "Preempted"
    QUOTA_EXCEEDED = "QuotaExceeded"


class PlacementError(Exception):
    """A verdict: the binding cannot be placed as things stand. Its text becomes the condition's message."""

    def __init__(self, message: str, reason: Reason) -> None:
        super().__init__(message)
        self.reason = reason
        self.plugin = ""
        """Filled in by the framework with the plugin that raised it."""


class UnschedulableError(PlacementError):
    """Some clusters are allowed, but the replicas do not fit on them."""

    def __init__(self, message: str) -> None:
        super().__init__(message, Reason.UNSCHEDULABLE)


class PluginError(Exception):
    """A fault: a plugin raised, or answered nonsense. Nothing is concluded from it, and the binding is retried."""

    def __init__(self, plugin: str, point: str, problem: str) -> None:
        super().__init__(f"plugin {plugin} failed at {point}: {problem}")
        self.plugin = plugin


class ClusterToResultMap(Mapping[str, Result]):
    """Each refused cluster's result, by name."""

    def __init__(self, results: Mapping[str, Result] | None = None) -> None:
        self._results = results or {}

    def __getitem__(self, name: str) -> Result:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def count_reasons(self) -> Counter[str]:
        return Counter(reason for result in self.values() if result for reason in result.reasons)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    cluster_to_result_map: Mapping[str, Result] = field(default_factory=dict)

    def count_reasons(self) -> Counter[str]:
        results = self.cluster_to_result_map
        return (results if isinstance(results, ClusterToResultMap) else ClusterToResultMap(results)).count_reasons()


class FitError(PlacementError):
    """Every cluster was refused by a filter. Karmada's users match on this text."""

    def __init__(self, num_all_clusters: int, diagnosis: Diagnosis) -> None:
        parts = sorted(f"{count} {reason}" for reason, count in diagnosis.count_reasons().items())
        summary = ", ".join(parts) or "no cluster exists"
        super().__init__(f"0/{num_all_clusters} clusters are available: {summary}.", Reason.NO_CLUSTER_FIT)
        self.num_all_clusters = num_all_clusters
        self.diagnosis = diagnosis
