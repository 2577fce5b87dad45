"""Says whether a workload runs where it is placed, and has it left alone where it has finished."""

from typing import NamedTuple

from moorage.framework import Binding, CycleState, Event, Handle, Strategy, Targets
from moorage.plugins.lib.readiness import ready_in
from moorage.plugins.running.evidence import is_full

_CLUSTERS_NAMED = 3


class _Lack(NamedTuple):
    reason: str
    words: str


_UNREPORTED = _Lack("NotReported", "no report yet")
_OUT_OF_SIGHT = _Lack("ClusterNotReady", "the cluster is not ready, so its report may be out of date")
_GONE = _Lack("ClusterNotReady", "the cluster does not exist")
_GRAVEST_FIRST = ("Failed", "ClusterNotReady", "Unschedulable", "NotApplied", "NotReady", "NotPlaced", "NotReported")


class WorkloadStatus:
    name = "WorkloadStatus"

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def plan(self, state: CycleState, binding: Binding) -> None:
        state.plan.spare_finished = True

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.finished or binding.record.notes)

    def observe(self, event: Event) -> None:
        new, old = event.binding, event.old_binding
        if new and old and new.finished != old.finished and self.name in self._handle.plugins_for(new):
            self._handle.wake([new.key])

    def judge_running(self, binding: Binding, targets: Targets) -> tuple[str, str] | None:
        if not (binding.reports or binding.finished):
            return None
        # What has no replicas counts once for each cluster.
        shares = {name: count if binding.has_replicas else 1 for name, count in sorted(targets.items())}
        shares = {name: n for name, n in shares.items() if n and not binding.is_scaled_to_zero}
        failures = {name: self._failure(binding, name) for name, end in sorted(binding.finished.items()) if end.failed}
        if binding.is_over:
            ended = f"0/{sum(shares.values())} ready"
            return ("Failed", _message(ended, failures)) if failures else ("Completed", f"{ended}; it has completed")
        found = {name: self._look_at(binding, name, n) for name, n in shares.items() if name not in binding.finished}
        lacks = failures | {name: lack for name, (_, lack) in found.items() if lack}
        unplaced = _unplaced(binding, targets)
        if unplaced:
            lacks[""] = _Lack("NotPlaced", f"{unplaced} without a cluster")
        count = f"{sum(ready for ready, _ in found.values())}/{sum(map(shares.__getitem__, found)) + unplaced} ready"
        lacks = dict(sorted(lacks.items(), key=lambda item: _GRAVEST_FIRST.index(item[1].reason)))
        return next((lack.reason for lack in lacks.values()), "AllReady"), _message(count, lacks) + _kept(binding)

    def _look_at(self, binding: Binding, name: str, share: int) -> tuple[int, _Lack | None]:
        """How much of a share is ready, and why not all."""
        report, cluster = binding.reports.get(name), self._handle.fleet.get(name)
        if cluster is None or report is None:
            return 0, _UNREPORTED if cluster else _GONE
        if not cluster.ready:
            return 0, _OUT_OF_SIGHT
        if not report.applied:
            return 0, _Lack("NotApplied", _joined("the workload is not there", report.cause))
        ready = ready_in(binding, report, share)
        if ready == share:
            return ready, None
        words = f"{ready} of {share} ready" if binding.has_replicas else "not healthy"
        if waiting := sum(pods for _, pods in report.unschedulable or ()):
            return ready, _Lack("Unschedulable", _joined(f"{words}, and no node takes {waiting}", report.cause))
        if report.unschedulable is None and is_full(self._handle.fleet, binding, name):
            words += ", and the cluster is full"
        return ready, _Lack("NotReady", _joined(words, report.cause))

    def _failure(self, binding: Binding, name: str) -> _Lack:
        report = binding.reports.get(name)
        return _Lack("Failed", _joined("it has failed", report.cause if report and report.failed else ""))


def _kept(binding: Binding) -> str:
    leaving = sorted(binding.record.move.leaving.items()) if binding.record.move else []
    named = [f"{each.replicas} on {name}" if each.replicas else f"the copy on {name}" for name, each in leaving]
    more = [f"{len(named) - _CLUSTERS_NAMED} more clusters"] if len(named) > _CLUSTERS_NAMED else []
    return f"; kept running meanwhile: {', '.join([*named[:_CLUSTERS_NAMED], *more])}" if named else ""


def _unplaced(binding: Binding, targets: Targets) -> int:
    if not binding.has_replicas:
        return int(not targets and not binding.is_scaled_to_zero)
    ended = {name: end.replicas for name, end in binding.finished.items()}
    if binding.strategy is Strategy.DUPLICATED:
        ended = dict.fromkeys(ended, binding.replicas)
    return binding.unplaced({**targets, **ended})


def _message(count: str, lacks: dict[str, _Lack]) -> str:
    named = [_joined(name, lack.words) for name, lack in lacks.items()]
    more = [f"and {len(named) - _CLUSTERS_NAMED} more"] if len(named) > _CLUSTERS_NAMED else []
    return "; ".join([count, *named[:_CLUSTERS_NAMED], *more])


def _joined(*parts: str) -> str:
    return ": ".join(filter(None, parts))
