"""The search for one binding's clusters. It changes nothing, so `run`, `simulate`, `explain` and trials all use it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from moorage.framework import api
from moorage.framework.cycle.attempt import Attempt, attempt_term, enter_term
from moorage.framework.errors import PlacementError, PluginError, Reason
from moorage.framework.events import ClusterEvent
from moorage.framework.extension.framework import Framework, refusal
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.objects.binding import Binding, Strategy
from moorage.framework.objects.finished import with_ends
from moorage.framework.objects.record import NOTHING, Move, Nomination, Targets
from moorage.framework.objects.spec_moves import as_held
from moorage.framework.results import Result


@dataclass(slots=True)
class Outcome:
    state: CycleState
    attempts: list[Attempt] = field(default_factory=list)
    decisive: Attempt | None = None
    """The attempt that placed everything, else the first that placed some, else the first."""
    error: PlacementError | None = None
    nomination: Nomination | None = None
    fault: PluginError | None = None
    """Set when the search broke down rather than reached a verdict."""
    finished: Targets = field(default_factory=lambda: NOTHING)
    """The part of the placement that has finished, and so was left out of the search."""
    move: Move | None = None
    """What is to keep running beside the placement."""

    @property
    def targets(self) -> Targets | None:
        found = self.decisive.targets if self.decisive and not self.fault else None
        return {**found, **self.finished} if self.finished and found is not None else found


async def search(
    framework: Framework,
    state: CycleState,
    binding: Binding,
    fleet: Fleet,
    *,
    post_filter: bool = True,
    exhaustive: bool = False,
) -> Outcome:
    outcome, whole = Outcome(state), binding
    state.notes = dict(binding.record.notes)
    state.plan.terms = list(range(len(binding.placement.cluster_affinities)))
    if binding.problem:
        return Outcome(state, error=PlacementError(binding.problem, Reason.INVALID_SPEC))
    try:
        try:
            for hook in framework.hooks["preEnqueue"]:
                if not (result := hook.as_result(hook.now(binding))).is_success:
                    raise refusal(hook.plugin, Result.wait(*result.reasons))
            for hook in framework.hooks["plan"]:
                await hook(state, binding)
                binding = state.plan.decide_as or binding
            if state.plan.spare_finished:
                binding = _without_finished(state, binding, fleet)
            if state.plan.due:
                await framework.run_pre_filter_plugins(state, binding, fleet)
                outcome = await try_terms(framework, state, binding, fleet, state.plan.terms, exhaustive)
        except PlacementError as error:
            outcome.error = error
        if outcome.error and post_filter:
            outcome.nomination = await _nominate(framework, state, binding, outcome.error)
        outcome.move = _hand_over(framework, outcome, whole)
    except api.InvalidObject as error:
        return Outcome(state, error=PlacementError(str(error), Reason.INVALID_SPEC))
    except PluginError as fault:
        # Not the next term: a broken plugin must not move a workload.
        return Outcome(state, error=PlacementError(str(fault), Reason.SCHEDULER_ERROR), fault=fault)
    if state.plan.spare_finished and whole.finished:
        outcome.finished = {name: count for name, count in whole.previous.items() if name in whole.finished}
    if outcome.error or state.wants_more:
        _wait_for_change(framework, outcome)
    return outcome


def _without_finished(state: CycleState, binding: Binding, fleet: Fleet) -> Binding:
    state.notes = with_ends(state.notes, binding.finished)
    if binding.is_over:
        state.plan.due = False
    elif binding.finished:
        state.narrowed["its finished part"] = ~fleet.named(binding.finished)
        return binding.unfinished()
    return binding


async def try_terms(
    framework: Framework,
    state: CycleState,
    binding: Binding,
    fleet: Fleet,
    terms: Iterable[int],
    exhaustive: bool = False,
) -> Outcome:
    if state.plan.targets is not None:
        given = Attempt(None, targets=dict(state.plan.targets))
        return Outcome(state, [given], given)
    outcome = Outcome(state)
    order: list[int | None] = [*terms]
    for term in order or [None]:
        attempt = await attempt_term(framework, state, binding, fleet, term, exhaustive)
        outcome.attempts.append(attempt)
        best = outcome.decisive
        fits = attempt.targets is not None or attempt.is_deferred
        if best is None or (fits and (best.targets is None or not attempt.error)):
            outcome.decisive, outcome.error = attempt, attempt.error
        if (
            attempt.error is None
            or attempt.is_deferred
            or (best is None and _keeps_every_copy(binding, attempt.targets))
        ):
            break
    assert outcome.decisive is not None
    enter_term(state, binding, outcome.decisive.term)
    return outcome


def _keeps_every_copy(binding: Binding, targets: Targets | None) -> bool:
    """One copy that cannot grow is no cause to give up the others for another term."""
    if targets is None or binding.strategy is not Strategy.DUPLICATED:
        return False
    return all(targets.get(name, 0) >= min(count, binding.replicas) for name, count in binding.previous.items())


async def _nominate(
    framework: Framework, state: CycleState, binding: Binding, error: PlacementError
) -> Nomination | None:
    for hook in framework.hooks["postFilter"]:
        try:
            nomination = await hook(state, binding, error)
        except PlacementError:
            continue
        if isinstance(nomination, Nomination):
            return nomination
        if nomination is not None:
            raise hook.fault(f"must return a Nomination or None, returned {type(nomination).__name__}")
    return None


def _hand_over(framework: Framework, outcome: Outcome, binding: Binding) -> Move | None:
    reason = outcome.decisive.move[0] if outcome.decisive and outcome.decisive.move else ""
    for hook in framework.hooks["handOver"]:
        if isinstance(move := hook.now(outcome.state, binding, outcome.targets, reason), Move):
            if binding.record_in_spec:
                targets = binding.previous if outcome.targets is None else outcome.targets
                move = as_held(move, targets, binding.record.runs, binding.spec)
            return move if move.leaving else None
        if move is not None:
            raise hook.fault(f"must return a Move or None, returned {type(move).__name__}")
    return None


def _wait_for_change(framework: Framework, outcome: Outcome) -> None:
    """Only the plugins that stood in the way can change the outcome, so only their events wake the binding."""
    obstacles = {outcome.error.plugin} if outcome.error else set()
    for attempt in outcome.attempts:
        outcome.state.retry_on(ClusterEvent.ADDED)
        obstacles.update(attempt.limits, attempt.filtered.refusing_plugins if attempt.filtered is not None else ())
        obstacles.add(attempt.error.plugin if attempt.error else "")
    for plugin in obstacles - {""}:
        outcome.state.retry_on(framework.retry_on(plugin))
