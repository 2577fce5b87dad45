"""Ending a move that has been overtaken, by counting its old replicas as placed again."""

from dataclasses import replace

from moorage.framework import Binding, CycleState, Fleet, Handle, MemberReport, Targets, TrialResult, matching
from moorage.plugins.lib.keys import STUCK
from moorage.plugins.moves.handover import Handover
from moorage.plugins.moves.reasons import FORCED_OUT, beyond, counted, seen_in


async def way_back(handle: Handle, state: CycleState, binding: Binding) -> Binding | None:
    """The binding with all that runs as its placement, if deciding that one leaves fewer replicas to start.

    It then has too many, and the ordinary rules of a scale-down keep those that are ready.
    """
    assert binding.record.move is not None
    handover = Handover(binding, handle.fleet, handle.now())
    serving = {name: handover.serving(name) for name in binding.record.runs}
    onward = await _decided(handle, state, binding)
    if binding.record.move.reason not in FORCED_OUT and not _is_overtaken(binding, onward, handle.fleet):
        return None
    runs, leaving = binding.record.runs, binding.record.move.leaving
    view = _placed_as(binding, runs, serving, handle.fleet)
    ways = [(view, whole := await _decided(handle, state, view))]
    if not (onward.state.plan.fresh or seen_in(whole.state).passed.isdisjoint(leaving)):
        # Where it must choose, Select keeps the larger share, even if little of that has started.
        started = {n: runs[n] if n in leaving else min(runs[n], serving[n]) for n in runs if n in leaving or serving[n]}
        view = _placed_as(binding, started, serving, handle.fleet)
        result = await _decided(handle, state, view)
        # What has yet to start still holds its room. A way that is taken for lack of that room would be undone at once.
        with handle.trial(state, binding) as trial:
            trial.place(binding, started)
            if (await _decided(handle, state, view)).targets == result.targets:
                ways.append((view, result))
    # A view that changes nothing could only hide why the placement fails.
    ways = [(view, result) for view, result in ways if result.targets != binding.previous]
    ways = [(view, result) for view, result in ways if not _places_fewer(binding, result)]
    return min([(None, onward), *ways], key=lambda way: _upheaval(binding, way[1], serving))[0]


async def _decided(handle: Handle, state: CycleState, binding: Binding) -> TrialResult:
    probe = state.clone()
    # Shared, so that whatever would wake the probe wakes the binding.
    probe.wakeup = state.wakeup
    with handle.trial(state, binding) as trial:
        return await trial.decide(binding, probe)


def _places_fewer(binding: Binding, result: TrialResult) -> bool:
    """A partial placement must keep as many as are placed, of which a view may show only some."""
    return bool(result.error) and sum((result.targets or {}).values()) < sum(binding.previous.values())


def _is_overtaken(binding: Binding, onward: TrialResult, fleet: Fleet) -> bool:
    """A move that was chosen freely goes on unless something has happened to it."""
    is_out_of_sight = any(name not in fleet or not fleet[name].ready for name in binding.previous)
    return onward.targets != binding.previous or is_out_of_sight or STUCK in onward.state


def _placed_as(binding: Binding, placement: Targets, serving: dict[str, int], fleet: Fleet) -> Binding:
    def served_in(position: int) -> int:
        allowed = matching(fleet, terms[position])
        return sum(count for name, count in serving.items() if count and allowed[fleet.rows[name]])

    record, terms = binding.record, binding.placement.cluster_affinities
    term = record.term
    if terms:
        best = max(range(len(terms)), key=lambda at: (served_in(at), terms[at].affinity_name == record.term))
        term = terms[best].affinity_name
    reports = {
        name: binding.reports.get(name, MemberReport(False, 0))._replace(ready_replicas=count)
        for name, count in serving.items()
    }
    return replace(binding, record=record._replace(clusters=placement, move=None, term=term), reports=reports)


def _upheaval(binding: Binding, result: TrialResult, serving: dict[str, int]) -> tuple[int, ...]:
    """A failure is the worst; then replicas with no cluster; then those that have yet to start."""
    if (targets := result.targets) is None:
        return (1,)
    shares = counted(binding, targets)
    return 0, binding.unplaced(targets), sum(beyond(shares, serving).values()), -len(shares)
