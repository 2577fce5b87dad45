"""Puts one binding's explanation together."""

from collections.abc import Iterator
from dataclasses import replace

from moorage.controller.commands.explain.division import division
from moorage.controller.commands.explain.model import Explanation, Remedy, RunningReport
from moorage.controller.commands.explain.moves import move_notes, move_under_way
from moorage.controller.commands.explain.remedies import remedies
from moorage.controller.commands.explain.terms import term_reports
from moorage.controller.output.text import shares, some_of
from moorage.controller.snapshot.probe import Decision, Probe, decision_in, term_name, why_left_alone
from moorage.framework import Binding, Reason, Record, api
from moorage.framework.host import Outcome, Scheduler, unchecked
from moorage.plugins.holding.room_hold import RoomHold
from moorage.plugins.lib.turns import NotItsTurn
from moorage.plugins.running.stuck_replicas import StuckReplicas


async def explain(scheduler: Scheduler, key: str, stored: Record, settled: Record | None = None) -> Explanation:
    """`settled` is what a whole simulation ended on, which the steps after the search also have a say in."""
    asked = Probe.of(scheduler, key)
    binding = asked.binding
    idle = why_left_alone(asked) or await _why_not_due(asked)
    probe = asked.insisting()
    outcome = await probe.search(exhaustive=True, preempt=True)
    seen = outcome.state.plan.decide_as or binding
    record, terms = scheduler.record_for(binding, outcome), term_reports(replace(probe, binding=seen), outcome)
    decision = decision_in(record)
    notes = [f"The scheduler leaves it alone: {idle}. This is what a decision would be."] if idle else []
    if outcome.state.plan.spare_finished and binding.finished:
        ended = f"It has finished on {some_of(sorted(binding.finished))}, so it holds no room there and is not moved."
        notes = [ended] if binding.is_over else [*notes, ended]
    notes += [f"{note[0].upper()}{note[1:]}." for note in unchecked(outcome, binding, probe.handle.fleet)]
    notes += [*_notes(binding, outcome), *[note async for note in move_notes(probe, outcome)]]
    helpful: list[Remedy] = []
    if decision.reason == Reason.SUCCESS and not idle and settled and settled.reason and not settled.scheduled:
        notes.append(f"The search finds room ({shares(decision.clusters)}), but a later step turns that down.")
        record, decision = settled, decision_in(settled)
    elif not isinstance(outcome.error, NotItsTurn):
        helpful = await remedies(probe, decision, terms)
    before = decision_in(stored) if stored.reason or stored.clusters else None
    decisive = next((term for term in terms if term.decisive), None)
    running = scheduler.running_for(binding)
    return Explanation(
        kind=binding.kind,
        namespace=binding.namespace,
        name=binding.name,
        profile=probe.framework.profile.scheduler_name,
        replicas=binding.replicas,
        requests={name: api.format_count(name, amount) for name, amount in binding.requests.items()},
        strategy=binding.strategy.value,
        decision=decision,
        acts=not idle,
        stored=before,
        differs=before is not None
        and (_substance(before) != _substance(decision) or not record.has_the_cause_of(stored)),
        running=RunningReport(status=running.holds, reason=running.reason, message=running.message, ready=running.ready)
        if running
        else None,
        move=move_under_way(binding),
        notes=notes,
        division=division(seen, outcome.state.plan, decisive) if decisive else [],
        terms=terms,
        remedies=helpful,
    )


def _substance(decision: Decision) -> tuple[object, ...]:
    return decision.clusters, decision.reason, decision.term


async def _why_not_due(probe: Probe) -> str:
    outcome = await probe.search()
    due = outcome.state.plan.due or outcome.error
    return "" if due else "it is not due, as nothing has changed that makes this preset decide again"


def _notes(binding: Binding, outcome: Outcome) -> Iterator[str]:
    terms = range(len(binding.placement.cluster_affinities))
    if outcome.attempts and (skipped := [term for term in terms if term not in outcome.state.plan.terms]):
        names = some_of([term_name(binding, term) for term in skipped])
        yield f"The search starts at the term that it is on, and does not go back to {names}."
    if outcome.nomination and outcome.nomination.victims:
        victims = some_of([victim.key for victim in outcome.nomination.victims])
        yield f"It preempts {victims}, to run on {shares(outcome.nomination.clusters)}."
    elif held := binding.record.nomination:
        source = f", taken from {some_of([victim.key for victim in held.victims])}" if held.victims else ""
        yield f"Room is held for it on {shares(held.clusters)}{source}."
    yield from outcome.state[StuckReplicas.name].words if StuckReplicas.name in outcome.state else ()
    if hold := outcome.state.get(RoomHold.name):
        yield hold
    if outcome.error and outcome.error.plugin and not outcome.attempts:
        yield f"{outcome.error.plugin} stops it before any cluster is looked at."
