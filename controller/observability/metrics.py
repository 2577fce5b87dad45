"""Prometheus metrics: karmada-scheduler's names, so that its dashboards keep working, and some of our own."""

import functools
import itertools
import operator
import platform
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from moorage.controller.observability.request_metrics import RequestMetrics
from moorage.framework import Reason, Strategy
from moorage.framework.host import Conclusion

_QUEUE = {"name": "scheduler-queue", "controller": "scheduler-queue"}
_MILLISECONDS_UP = [0.001 * 2**power for power in range(15)]
_MICROSECONDS_UP = [0.00001 * 1.5**power for power in range(20)]
# Karmada's bounds beside those that were released here, since a query may name either. Go multiplies step by step.
_POINT_BOUNDS = sorted({*_MILLISECONDS_UP, *(0.0001 * 2**power for power in range(12))})
_WORK_BOUNDS = sorted({*_MILLISECONDS_UP, *itertools.accumulate([10] * 11, operator.mul, initial=1e-8)})
# Karmada counts a decision that it will not retry as scheduled.
_FINAL = (Reason.SUCCESS, Reason.NO_CLUSTER_FIT)
_RETRY = "ScheduleAttemptFailure"


class Metrics:
    """Every label takes its values from a fixed set, or from the names of the configured plugins."""

    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = RequestMetrics()
        self.registry.register(self.requests)
        build = {"git_version": f"moorage-{version('moorage')}", "compiler": platform.python_implementation()}
        Gauge("karmada_build_info", "The running build.", list(build), registry=self.registry).labels(**build).set(1)
        attempt, ours = ("result", "schedule_type"), "karmada_scheduler_"
        self._attempts = self._counter(ours + "schedule_attempts_total", "Decisions, by how they ended.", *attempt)
        self._incoming = self._counter(ours + "queue_incoming_bindings_total", "Bindings queued, by cause.", "event")
        self._whole = self._timer(ours + "e2e_scheduling_duration_seconds", "A decision and its write.", attempt)
        self._steps = self._timer(
            ours + "scheduling_algorithm_duration_seconds", "Each step of a decision.", ["schedule_step"]
        )
        point = ("extension_point", "result")
        self._points = self._timer(
            ours + "framework_extension_point_duration_seconds", "A point's plugins.", point, _POINT_BOUNDS
        )
        self._plugins = self._timer(
            ours + "plugin_execution_duration_seconds",
            "One call, in one cycle of ten.",
            ["plugin", *point],
            _MICROSECONDS_UP,
        )
        self._adds = self._counter("workqueue_adds_total", "Bindings queued.", *_QUEUE)(**_QUEUE)
        self._retries = self._counter("workqueue_retries_total", "Bindings queued after a fault.", *_QUEUE)(**_QUEUE)
        work = self._timer("workqueue_work_duration_seconds", "One turn in the queue.", [*_QUEUE], _WORK_BOUNDS)
        self._work = work(**_QUEUE)
        wait = self._timer("workqueue_queue_duration_seconds", "The wait for a turn.", [*_QUEUE], _WORK_BOUNDS)
        self.queue_duration = wait(**_QUEUE)
        self._reasons = self._counter("moorage_decisions_total", "Decisions stored, by reason.", "reason")
        self._writes = self._counter("moorage_binding_writes_total", "Patches of bindings, by outcome.", "outcome")
        self._shadow = self._counter("moorage_shadow_comparisons_total", "Compared with what stands.", "result")
        self._preemptions = Counter("moorage_preemptions", "Bindings shrunk to make room.", registry=self.registry)
        self._moves = Counter("moorage_moves", "Moves decided.", registry=self.registry)
        self.faults = Counter("moorage_plugin_faults", "Times that a plugin failed.", registry=self.registry)
        # These series show before their first value.
        for result in ("scheduled", "error"):
            self._attempts(result, "ReconcileSchedule")

    def watch(self, name: str, help_text: str, read: Callable[[], float]) -> None:
        self.watch_by(name, help_text, "", lambda: {"": read()})

    def watch_by(self, name: str, help_text: str, label: str, read: Callable[[], Mapping[str, float]]) -> None:
        self.registry.register(Reading(name, help_text, label, read, {}))

    def watch_election(self, is_leader: Callable[[], bool]) -> None:
        # karmada-scheduler does not name its election, so the label is empty.
        help_text = "1 while this replica holds the Lease, 0 on a standby."
        self.watch_by("leader_election_master_status", help_text, "name", lambda: {"": is_leader()})

    def watch_queue(self, depths: Callable[[], Mapping[str, int]]) -> None:
        self.watch_by("moorage_queue_bindings", "Bindings in each part of the queue.", "queue", depths)
        ready = Reading(
            "workqueue_depth", "Bindings ready to be decided.", "priority", lambda: {"": depths()["active"]}, _QUEUE
        )
        self.registry.register(ready)

    def watch_flights(self, get_durations: Callable[[], Sequence[float]]) -> None:
        gauges = {
            "workqueue_unfinished_work_seconds": (
                "The total age of the turns in progress.",
                lambda: {"": sum(get_durations())},
            ),
            "workqueue_longest_running_processor_seconds": (
                "The age of the oldest turn in progress.",
                lambda: {"": max(get_durations(), default=0)},
            ),
        }
        for name, (help_text, read) in gauges.items():
            self.registry.register(Reading(name, help_text, "", read, _QUEUE))

    def enqueued(self, cause: str) -> None:
        self._incoming(cause).inc()
        (self._retries if cause == _RETRY else self._adds).inc()

    def plugin_timed(self, plugin: str, point: str, seconds: float, returned: bool) -> None:
        self._plugins(plugin, point[0].upper() + point[1:], "Success" if returned else "Error").observe(seconds)

    def patched(self, outcome: str) -> None:
        self._writes(outcome).inc()

    def compared(self, result: str) -> None:
        self._shadow(result).inc()

    def concluded(self, conclusion: Conclusion) -> None:
        binding, record = conclusion.update.binding, conclusion.update.record
        self._work.observe(conclusion.seconds)
        if conclusion.written and conclusion.update.decision is not None:
            self._reasons(str(record.reason)).inc()
            if "move" in conclusion.update.decision:
                self._moves.inc()
        if conclusion.update.is_preemption and conclusion.written:
            self._preemptions.inc()
        elif conclusion.steps or conclusion.fault or conclusion.update.decision is not None:
            same_rules = bool(binding.previous) and binding.record.applied_placement == record.applied_placement
            divided = binding.strategy is not Strategy.DUPLICATED
            scales = same_rules and divided and sum(binding.previous.values()) != binding.replicas
            result = "scheduled" if record.reason in _FINAL and not conclusion.fault else "error"
            labels = (result, "ScaleSchedule" if scales else "ReconcileSchedule")
            self._attempts(*labels).inc()
            self._whole(*labels).observe(conclusion.seconds)
        for step, seconds in conclusion.steps.items():
            self._steps(step).observe(seconds)
            if step in ("Filter", "Score"):
                self._points(step, "Error" if conclusion.fault else "Success").observe(seconds)

    def _counter(self, name: str, help_text: str, *labels: str) -> Callable[..., Counter]:
        """Gives the series for label values. Cached, as `labels` takes a lock and checks them every time."""
        return functools.cache(Counter(name, help_text, labels, registry=self.registry).labels)

    def _timer(
        self, name: str, help_text: str, labels: Sequence[str], buckets: Sequence[float] = _MILLISECONDS_UP
    ) -> Callable[..., Histogram]:
        return functools.cache(Histogram(name, help_text, labels, buckets=buckets, registry=self.registry).labels)


class Reading(Collector):
    """Asks for its values when it is scraped, so that keeping them costs a decision nothing."""

    def __init__(
        self, name: str, help_text: str, label: str, read: Callable[[], Mapping[str, float]], fixed: Mapping[str, str]
    ) -> None:
        family = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
        self._family = functools.partial(family, name, help_text, labels=[*fixed, label] if label else [*fixed])
        self._fixed = fixed
        self._read = read

    def collect(self) -> Iterator[Metric]:
        family = self._family()
        for label, value in self._read().items():
            family.add_metric([*self._fixed.values(), label], value)
        yield family
