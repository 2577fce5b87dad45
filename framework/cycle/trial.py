"""What-if searches on an overlay of the ledger."""

from collections.abc import Callable, Iterable

import numpy as np

from moorage.framework.cycle.search import Outcome, search, try_terms
from moorage.framework.errors import PlacementError, Reason
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.handle import TrialResult
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.columns import Mask
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Targets
from moorage.framework.results import Code


class LedgerTrial:
    """Lives inside `Ledger.what_if`, which undoes what it places."""

    def __init__(
        self,
        framework_for: Callable[[Binding], Framework | None],
        fleet: Fleet,
        ledger: Ledger,
        state: CycleState,
        binding: Binding,
    ) -> None:
        framework = framework_for(binding)
        assert framework is not None
        self._framework = framework
        self._framework_for = framework_for
        self._fleet = fleet
        self._ledger = ledger
        self._state = state.clone()
        self._binding = binding

    def place(self, other: Binding, targets: Targets) -> None:
        before = self._ledger.placed(other.key)
        self._ledger.suppose(other, targets)
        for point, placement in (("removeBinding", before), ("addBinding", targets)):
            for hook in self._framework.hooks[point] if placement and other.key != self._binding.key else ():
                if hook.plugin not in self._state.skipped_filters:
                    hook.now(self._state, self._binding, other, placement)

    def release(self, other: Binding) -> None:
        self.place(other, other.previous)
        self._ledger.suppose_released(other)

    async def retry(self, *, terms: Iterable[int] | None = None) -> TrialResult:
        order = self._state.plan.terms if terms is None else terms
        return _result(await try_terms(self._framework, self._state, self._binding, self._fleet, order))

    async def decide(self, other: Binding, state: CycleState | None = None, *, preempt: bool = False) -> TrialResult:
        state = CycleState() if state is None else state
        framework = self._framework_for(other)
        if framework is None:
            return TrialResult(None, PlacementError(f"{other.key} is not this scheduler's", Reason.WAITING), state)
        outcome = await search(framework, state, other, self._fleet, post_filter=preempt)
        if outcome.fault:
            raise outcome.fault
        return _result(outcome) if state.plan.due or outcome.error else TrialResult(other.previous, None, state)


def _result(outcome: Outcome) -> TrialResult:
    resolvable = _resolvable(outcome) if outcome.error else None
    return TrialResult(outcome.targets, outcome.error, outcome.state, outcome.nomination, resolvable)


def _resolvable(outcome: Outcome) -> Mask | None:
    filtered = [attempt.filtered for attempt in outcome.attempts if attempt.filtered is not None]
    if not filtered:
        return None
    clusters: Mask = np.logical_or.reduce([results.feasible for results in filtered])
    for refusal in (refusal for results in filtered for refusal in results.refusals()):
        if refusal.result.code is Code.UNSCHEDULABLE:
            clusters[refusal.rows] = True
    return clusters
