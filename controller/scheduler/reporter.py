"""Tells of each decision: a log line, metrics, and Events if it changed something."""

import logging
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from moorage.controller.kube.events import EventSender, Subject
from moorage.controller.kube.resources import CLUSTER, binding_resource
from moorage.controller.modes.mode import KARMADA, Mode
from moorage.controller.observability.metrics import Metrics
from moorage.controller.output.text import refused_clusters
from moorage.framework import WAITING_FOR_PREEMPTION, Binding, Cluster, Record, Targets, WriteRefused
from moorage.framework.host import Conclusion, Monitor, Update, clipped

log = logging.getLogger(__name__)

_SUCCEEDED, _FAILED = "ScheduleBindingSucceed", "ScheduleBindingFailed"
_INITIATED, _PREEMPTED = "PreemptionInitiated", "Preempted"
_CLUSTERS_SHOWN = 100
# An Event's message is cut at its end, which must not cost it the move.
_LENGTH_BEFORE_MOVE = 500
_REFUSALS_REMEMBERED = 10_000


class Reporter(Monitor):
    def __init__(self, metrics: Metrics, events: EventSender, mode: Mode) -> None:
        """On Karmada it adds Events on the workload and for failed terms, and the explanation that status lacks."""
        self.instead: Callable[[Conclusion], None] | None = None
        """If set, it hears of decisions in place of the log and the Events."""
        self._metrics = metrics
        self._events = events
        self._mode = mode
        self._refusals: dict[str, str] = {}

    def enqueued(self, cause: str) -> None:
        self._metrics.enqueued(cause)

    def record_queue_duration(self, seconds: float) -> None:
        self._metrics.queue_duration.observe(seconds)

    def plugin_timed(self, plugin: str, point: str, seconds: float, returned: bool) -> None:
        self._metrics.plugin_timed(plugin, point, seconds, returned)

    def faulted(self, error: BaseException) -> None:
        self._metrics.faults.inc()
        log.error("%s", error, exc_info=error)

    def concluded(self, conclusion: Conclusion) -> None:
        self._metrics.concluded(conclusion)
        update, fault = conclusion.update, conclusion.fault
        if fault and not isinstance(fault, WriteRefused):
            self._metrics.faults.inc()
            # A retry that fails as before is written nowhere, and needs no second traceback.
            log.error("%s: %s", update.binding.key, fault, exc_info=fault if conclusion.written else None)
        if self.instead:
            self.instead(conclusion)
        elif conclusion.written:
            told = self._refusals.pop(update.binding.uid, None) == update.record.message
            if update.decision is not None:
                _log_decision(conclusion, logging.INFO)
                if not told:
                    self._announce(conclusion)
        elif isinstance(fault, WriteRefused):
            self._refused(update, str(fault))
        elif conclusion.steps and log.isEnabledFor(logging.DEBUG):
            _log_decision(conclusion, logging.DEBUG)

    def cluster_is_invalid(self, cluster: Cluster) -> None:
        subject = Subject(CLUSTER.api_version, CLUSTER.kind, None, cluster.name, cluster.uid)
        message = f"{cluster.problem}. The cluster keeps what it has, and gets nothing new."
        self._events.emit(subject, "InvalidSpec", message, warning=True)

    def _announce(self, conclusion: Conclusion) -> None:
        binding, record = conclusion.update.binding, conclusion.update.record
        old = binding.record
        if preemption := conclusion.update.preemption:
            self._emit_twice(binding, _PREEMPTED, preemption.format_event_message(), "")
            return
        nomination = record.nomination
        if nomination and nomination.victims and record.message.startswith(WAITING_FOR_PREEMPTION):
            if not old.nomination or old.nomination.expires != nomination.expires:
                count, cluster = len(nomination.victims), ", ".join(nomination.clusters)
                self._emit_twice(
                    binding, _INITIATED, f"Initiated preemption of {count} binding(s) on cluster {cluster}", ""
                )
            return
        only_lets_go = record.move != old.move and record._replace(move=old.move).says_the_same(old)
        if only_lets_go or (old.generation and _as_told(old) == _as_told(record)):
            return
        reason, message = _FAILED, record.message
        if record.scheduled:
            result = "Result:" if binding.namespace else "Result"
            reason, message = _SUCCEEDED, f"{message} {result} {targets_text(record.clusters)}"
        if move := (conclusion.update.decision or {}).get("move"):
            message = f"{clipped(message, _LENGTH_BEFORE_MOVE)}. It moves {move}."
        if self._mode is not KARMADA:
            self._events.emit(_subject(binding), reason, message, warning=not record.scheduled)
            return
        for index, failure in conclusion.failed_terms:
            text = f"failed to schedule {binding.kind}({binding.key}) with clusterAffiliates index({index}): {failure}"
            self._emit_twice(binding, _FAILED, text, "")
        self._emit_twice(binding, reason, message, "; ".join(_explanation(conclusion.update.decision or {})))

    def _emit_twice(self, binding: Binding, reason: str, message: str, explanation: str) -> None:
        warning, workload = reason in (_FAILED, _PREEMPTED), binding.spec.resource
        self._events.emit(
            _subject(binding), reason, f"{message} [{explanation}]" if explanation else message, warning=warning
        )
        if workload.name:
            subject = Subject(workload.api_version, workload.kind, workload.namespace, workload.name, workload.uid)
            self._events.emit(subject, reason, message, warning=warning)

    def _refused(self, update: Update, message: str) -> None:
        """The binding's status may be the very thing that cannot be written."""
        binding = update.binding
        if self._refusals.get(binding.uid) != message:
            if len(self._refusals) >= _REFUSALS_REMEMBERED:
                del self._refusals[next(iter(self._refusals))]
            self._refusals[binding.uid] = message
            log.warning("%s was not written, and will be tried again: %s", binding.key, message)
            if binding.record.message != message:
                self._events.emit(_subject(binding), _FAILED, message, warning=True)


def targets_text(targets: Targets) -> str:
    parts = [f"{name}:{count}" for name, count in sorted(targets.items())[:_CLUSTERS_SHOWN]]
    if len(targets) > len(parts):
        parts.append(f"+{len(targets) - len(parts)} more")
    return f"{{{', '.join(parts)}}}"


def _as_told(record: Record) -> tuple[object, ...]:
    return record.clusters, record.reason, record.term, record.message


def _log_decision(conclusion: Conclusion, level: int) -> None:
    key, record = conclusion.update.binding.key, conclusion.update.record
    clusters, seconds = targets_text(record.clusters), round(conclusion.seconds, 4)
    fields = {"binding": key, "reason": str(record.reason), "clusters": clusters, "seconds": seconds}
    why = "" if record.scheduled else f": {record.message[:500]}"
    log.log(level, "%s: %s %s%s", key, record.reason, clusters, why, extra=fields)


def _subject(binding: Binding) -> Subject:
    return Subject(
        binding_resource(binding.namespace).api_version, binding.kind, binding.namespace, binding.name, binding.uid
    )


def _explanation(decision: Mapping[str, Any]) -> Iterator[str]:
    for rejection in decision.get("rejections", ()):
        which = refused_clusters(rejection)
        yield f"{rejection['plugin']} refused {which or 'it'} ({rejection.get('detail') or rejection['reason']})"
    if scores := decision.get("scores"):
        yield "scores: " + ", ".join(f"{score['cluster']} {score['total']}" for score in scores)
