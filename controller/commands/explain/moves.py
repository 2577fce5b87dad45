"""A move that is under way, that would begin, or that is held up."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Any

from moorage.controller.commands.explain.model import Leaving, MoveReport
from moorage.controller.output.text import some_of
from moorage.controller.snapshot.comparison import missing_replicas
from moorage.controller.snapshot.probe import Decision, Probe, failures, tied_to
from moorage.framework import Binding, Reason, api
from moorage.framework.host import Outcome
from moorage.plugins.default.fail_back import FailBack
from moorage.plugins.lib.keys import FAILING_BACK
from moorage.plugins.lib.turns import NotItsTurn
from moorage.plugins.moves.moves import Moves
from moorage.plugins.moves.reasons import ALLOWED, VOLUNTARY, counted, policy_of
from moorage.plugins.operations.drain import Drain, clusters_to_leave
from moorage.plugins.operations.rebalance import Rebalance, is_requested


def move_under_way(binding: Binding) -> MoveReport | None:
    if not (move := binding.record.move):
        return None
    placed = sum(counted(binding, binding.previous).values())
    where, goal = some_of(sorted(binding.previous)), min(move.replicas, placed)
    ready = f"{goal:,} {'is' if goal == 1 else 'are'} ready" if binding.has_replicas else "it is healthy"
    awaited = [f"{ready} on {where}"] if placed else []
    awaited += ["its replicas all have a cluster"] if missing_replicas(binding) or not placed else []
    awaited += [f"it is {api.format_time(move.not_before)}"] if move.not_before else []
    leaving = [
        Leaving(name=name, replicas=each.replicas, since=api.format_time(each.since))
        for name, each in sorted(move.leaving.items())
    ]
    return MoveReport(reason=move.reason, leaving=leaving, waits_for=" and ".join(awaited))


async def move_notes(probe: Probe, outcome: Outcome) -> AsyncIterator[str]:
    if probe.binding.record.move and outcome.state.plan.decide_as:
        yield "Its leaving replicas are counted as placed again, as that leaves fewer to start."
    if outcome.decisive and outcome.decisive.move:
        yield f"It moves {outcome.decisive.move[1]}."
    if ahead := _those_ahead(probe, outcome):
        yield ahead
    for wish, entries in _unmet_wishes(probe, outcome):
        insisting = replace(probe, entries=entries)
        tried = await insisting.search()
        if isinstance(tried.error, NotItsTurn):
            advice = _those_ahead(probe, tried)
        else:
            advice = allowed[0] if tried.error and (allowed := await allowing_the_move(insisting)) else ""
        # That an earlier term does not fit is no news: it is why the binding is on a later one.
        if advice or FAILING_BACK not in entries:
            yield f"{wish}: {failures(probe.binding, tried) or tied_to(tried)}{advice and '. '}{advice}"


async def allowing_the_move(probe: Probe) -> tuple[str, Decision] | None:
    """The strictest `scheduling.move` under which a search that has failed would not."""
    if not probe.binding.previous or Moves.name not in probe.framework.plugins:
        return None
    looser = [policy for policy, reasons in ALLOWED.items() if reasons > ALLOWED[policy_of(probe.binding)]]
    for policy in sorted(looser, key=lambda policy: len(ALLOWED[policy])):
        edited = probe.with_scheduling(move=policy)
        outcome = await edited.search()
        decision = edited.decision(outcome)
        if decision.reason == Reason.SUCCESS or isinstance(outcome.error, NotItsTurn):
            return f"Set scheduling.move to {policy}, to let it move.", decision
    return None


def _unmet_wishes(probe: Probe, outcome: Outcome) -> Iterator[tuple[str, dict[str, Any]]]:
    """Moves that a binding does without and stays Scheduled, each with the entries of a search that insists on it."""
    binding, state, plugins = probe.binding, outcome.state, probe.framework.plugins
    for name in clusters_to_leave(binding, probe.handle.fleet) if Drain.name in plugins else ():
        if name not in state.get(Drain.name, [name]):
            yield f"It was asked to leave {name}, and will once it can", {Drain.name: [name]}
    if is_requested(binding) and state.get(Rebalance.name) is False:
        yield "It was asked to rebalance", {Rebalance.name: True}
    fails_back = FailBack.name in plugins and binding.scheduling.fail_back_after_seconds is not None
    if fails_back and state.plan.terms and (current := state.plan.terms[0]):
        yield "It does not fail back", {FailBack.name: list(range(current)), FAILING_BACK: True}


def _those_ahead(probe: Probe, outcome: Outcome) -> str:
    if not (isinstance(outcome.error, NotItsTurn) and outcome.error.plugin == Moves.name):
        return ""
    keys = sorted(key for why in VOLUNTARY for key in probe.handle.ledger.moving(why))
    return f"Under way: {some_of(keys, 3)}. If those cannot end, raise maxInFlight of {Moves.name}."
