"""Returns a binding to an earlier affinity term once that term has fitted it for `failBackAfterSeconds`."""

from datetime import datetime

from moorage.framework import Binding, ClusterEvent, CycleState, Handle, Targets, TrialResult, api
from moorage.plugins.lib.keys import FAILING_BACK
from moorage.plugins.lib.turns import waits_its_turn

NOTE = "failBack"
BLOCKED = "blocked"
"""The note's value while no earlier term fits. Otherwise it is the time since which one has."""

_RELAPSES = (
    ClusterEvent.REMOVED
    | ClusterEvent.LABELS_CHANGED
    | ClusterEvent.SPEC_CHANGED
    | ClusterEvent.APIS_CHANGED
    | ClusterEvent.READY_CHANGED
)


class FailBack:
    name = "FailBack"

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def applies_to(self, binding: Binding) -> bool:
        return binding.scheduling.fail_back_after_seconds is not None or NOTE in binding.record.notes

    async def plan(self, state: CycleState, binding: Binding) -> None:
        settling_time = binding.scheduling.fail_back_after_seconds
        if self.name in state:
            # This is the probe of `_try_earlier_terms`.
            state.plan.terms = state[self.name]
            return
        if settling_time is None:
            state.notes.pop(NOTE, None)
            return
        # If this very decision fails over, what the earlier terms lacked must wake the binding.
        state.wants_more = True
        current = state.plan.terms[0] if state.plan.terms else 0
        if not current:
            return
        result = await self._try_earlier_terms(state, binding, current)
        if waits_its_turn(result):
            return
        if result.error or (targets := result.targets) is None:
            state.notes[NOTE] = BLOCKED
            return
        since = self._fitting_since(binding, targets)
        state.notes[NOTE] = api.format_time(since)
        if self._handle.now() >= since + settling_time:
            state.plan.terms.sort()
            state[FAILING_BACK] = True
        else:
            state.retry_at(since + settling_time)
            state.retry_on(_RELAPSES)

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        terms = binding.placement.cluster_affinities
        if binding.scheduling.fail_back_after_seconds is None or not terms or state.affinity is terms[0]:
            state.notes.pop(NOTE, None)
        elif state.affinity is not terms[state.plan.terms[0]]:
            state.notes[NOTE] = BLOCKED

    async def _try_earlier_terms(self, state: CycleState, binding: Binding, current: int) -> TrialResult:
        probe = CycleState()
        probe[self.name], probe[FAILING_BACK] = list(range(current)), True
        # Shared, so that whatever would wake the probe wakes the binding.
        probe.wakeup = state.wakeup
        with self._handle.trial(state, binding) as trial:
            return await trial.decide(binding, probe)

    def _fitting_since(self, binding: Binding, targets: Targets) -> float:
        now, note = self._handle.now(), binding.record.notes.get(NOTE)
        claimed = (self._handle.fleet[name].ready_since for name in targets)
        # A time in the future, from a clock that is wrong, would start the wait anew at every look.
        ready_since = [time for time in claimed if time is not None and time <= now]
        if note is None and len(ready_since) == len(targets):
            # Nothing was seen to stand in the way, so the clusters' own word is all there is.
            since = binding.record.scheduled_at or 0.0
        else:
            since = _time_in(note) or now
        return min(now, max([since, *ready_since])) // 1


def _time_in(note: str | None) -> float | None:
    try:
        return datetime.fromisoformat(note or "").timestamp()
    except ValueError:
        return None
