"""Places a binding afresh, once for each request."""

from moorage.framework import Binding, CycleState, Handle, TrialResult
from moorage.plugins.lib.keys import REBALANCING
from moorage.plugins.lib.turns import waits_its_turn

REBALANCE = "moorage.dev/rebalance"
"""Any value that differs from the last one served is a request."""

_SERVED = "rebalanced"


def is_requested(binding: Binding) -> bool:
    return binding.annotations.get(REBALANCE, "") not in ("", binding.record.notes.get(_SERVED))


class Rebalance:
    """Its entry in the state says whether to start afresh. Whoever sets it before `plan` insists."""

    name = REBALANCING

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def applies_to(self, binding: Binding) -> bool:
        return REBALANCE in binding.annotations

    async def plan(self, state: CycleState, binding: Binding) -> None:
        if self.name not in state and is_requested(binding):
            result = await self._try_afresh(state, binding)
            state[self.name] = result.targets is not None and (result.error is None or not binding.record.scheduled)
            if waits_its_turn(result):
                state.retry_at(result.state.wakeup.at)
            else:
                # Served even if it cannot be met or a later step refuses it: it must not fire at some later day.
                state.notes[_SERVED] = binding.annotations[REBALANCE]
            state.plan.due = True
        if state.get(self.name):
            state.plan.due = state.plan.fresh = True
            state.plan.terms = list(range(len(binding.placement.cluster_affinities)))

    async def _try_afresh(self, state: CycleState, binding: Binding) -> TrialResult:
        """Tried first, so that a request never fails a healthy binding and never preempts for it."""
        insisting = state.clone()
        insisting[self.name] = True
        with self._handle.trial(state, binding) as trial:
            return await trial.decide(binding, insisting)
