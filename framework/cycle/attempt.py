"""One try at one affinity term: Filter, Room, Score, Select, Assign."""

import numbers
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from moorage.framework.errors import Diagnosis, FitError, PlacementError, Reason, UnschedulableError
from moorage.framework.extension.candidates import Candidates
from moorage.framework.extension.framework import Framework, refusal
from moorage.framework.extension.hooks import Hook
from moorage.framework.extension.scores import PluginToClusterScores
from moorage.framework.extension.state import CycleState
from moorage.framework.extension.verdicts import FilterResults
from moorage.framework.fleet.columns import Ints
from moorage.framework.fleet.fleet import UNLIMITED, Fleet
from moorage.framework.fleet.matching import matching
from moorage.framework.objects.binding import Binding, Strategy
from moorage.framework.objects.record import Targets
from moorage.framework.results import Result

# The usual type comes first, since asking an abstract class is slow.
_MAPPINGS, _INTEGERS = (dict, Mapping), (int, numbers.Integral)


@dataclass(slots=True)
class Attempt:
    """Everything found on the way, as far as the attempt got. Its arrays hold only while the fleet holds still."""

    term: int | None
    filtered: FilterResults | None = None
    limits: dict[str, Ints] = field(default_factory=dict)
    """Each room plugin's answer, lined up with `candidates`."""
    candidates: Candidates | None = None
    scores: PluginToClusterScores = field(default_factory=PluginToClusterScores)
    selected: Candidates | None = None
    targets: Targets | None = None
    unplaced: int = 0
    move: tuple[str, str] | None = None
    """If the targets move replicas: the reason, and the move in words."""
    is_deferred: bool = False
    """Whether the term fits, and the move to it has to wait. A later term is then no better."""
    error: PlacementError | None = None
    """Set beside `targets` when only some replicas could be placed."""
    seconds: dict[str, float] = field(default_factory=dict)
    """How long each step took, under Karmada's names for them."""


def enter_term(state: CycleState, binding: Binding, term: int | None) -> None:
    if term is None or binding.placement.cluster_affinity is not None:
        state.affinity, state.overflow = binding.placement.cluster_affinity, ()
    else:
        state.affinity = affinity = binding.placement.cluster_affinities[term]
        state.overflow = affinity.overflow_affinities if binding.is_workload else ()


async def attempt_term(
    framework: Framework, state: CycleState, binding: Binding, fleet: Fleet, term: int | None, exhaustive: bool
) -> Attempt:
    attempt = Attempt(term)
    enter_term(state, binding, term)
    lap = time.perf_counter()

    def finished(step: str) -> None:
        nonlocal lap
        started, lap = lap, time.perf_counter()
        attempt.seconds[step] = lap - started

    try:
        attempt.filtered = await framework.run_filter_plugins(state, binding, fleet, exhaustive=exhaustive)
        finished("Filter")
        rows = attempt.filtered.feasible.nonzero()[0]
        if not len(rows) and state.plan.zero_always_fits and binding.is_scaled_to_zero:
            attempt.targets = {}
            return attempt
        if not len(rows):
            raise FitError(len(fleet), Diagnosis(attempt.filtered))
        attempt.limits = await framework.run_room_plugins(state, binding, fleet, rows)
        attempt.candidates = _candidates(state, binding, fleet, rows, attempt.limits)
        attempt.scores = await _score(framework, state, binding, attempt.candidates)
        finished("Score")
        attempt.selected = await _select(framework, state, binding, attempt.candidates)
        finished("Select")
        targets = await _assign_by_tier(framework, state, binding, attempt.selected)
        attempt.unplaced, attempt.error = _shortfall(state, binding, fleet, targets)
        listed = dict.fromkeys(attempt.selected.names, 0) if state.plan.list_empty_clusters else {}
        _review(framework, state, binding, attempt, listed | targets)
        attempt.targets = listed | targets
        finished("AssignReplicas")
    except PlacementError as error:
        # The traceback would keep every frame's arrays alive for as long as the binding waits to be written.
        attempt.error = error.with_traceback(None)
    return attempt


def _review(framework: Framework, state: CycleState, binding: Binding, attempt: Attempt, targets: Targets) -> None:
    try:
        for hook in framework.hooks["reviewMove"]:
            attempt.move = hook.now(state, binding, targets) or attempt.move
    except PlacementError as error:
        attempt.move, attempt.unplaced, attempt.is_deferred = None, 0, error.reason is Reason.WAITING
        raise


def _candidates(state: CycleState, binding: Binding, fleet: Fleet, rows: Ints, limits: dict[str, Ints]) -> Candidates:
    zeros = np.zeros(len(rows), np.int64)
    room = zeros + UNLIMITED
    for limit in limits.values():
        np.minimum(room, limit, out=room)
    placed, previous, tiers, capacity = np.zeros(len(rows), np.bool_), zeros, zeros, room
    if binding.previous:
        placed, previous = fleet.named(binding.previous)[rows], fleet.spread_out(binding.previous)[rows]
        capacity = room + previous
    if state.overflow:
        groups = [matching(fleet, affinity)[rows] for affinity in (state.affinity, *state.overflow)]
        tiers = np.argmax(groups, axis=0)
    return Candidates(fleet, rows, placed, previous, room, tiers, zeros.copy(), zeros, np.maximum(capacity, zeros))


async def _score(
    framework: Framework, state: CycleState, binding: Binding, candidates: Candidates
) -> PluginToClusterScores:
    sample = framework.positions_to_score(binding, candidates)
    scores = await framework.run_score_plugins(
        state, binding, candidates if sample is None else candidates.take(sample)
    )
    for plugin_scores in scores.values():
        if sample is None:
            candidates.scores += plugin_scores.values
        else:
            candidates.scores[sample] += plugin_scores.values
    return scores


async def _select(framework: Framework, state: CycleState, binding: Binding, candidates: Candidates) -> Candidates:
    for hook in framework.hooks["select"]:
        narrowed = await hook(state, binding, candidates)
        if narrowed is None:
            continue
        if not isinstance(narrowed, Candidates) or np.count_nonzero(state.feasible[narrowed.rows]) < len(narrowed):
            raise hook.fault("must return None, or some of the candidates that it was given")
        if not len(narrowed) and binding.is_scaled_to_zero:
            return narrowed
        if not len(narrowed) and hook is not framework.hooks["select"][-1]:
            raise refusal(hook.plugin, Result.unschedulable(f"{hook.plugin} selected no cluster"))
        candidates = narrowed
    return candidates


async def _assign_by_tier(
    framework: Framework, state: CycleState, binding: Binding, selected: Candidates
) -> dict[str, int]:
    """Each overflow tier takes all that it can, less what later tiers must be left."""
    left = state.plan.replicas_for(binding)
    if not (state.overflow and binding.has_replicas and len(selected)):
        return await _assign(framework, state, binding, selected, left)
    targets: dict[str, int] = {}
    for tier in np.unique(selected.tiers).tolist():
        members = selected.take(selected.tiers == tier)
        share = min(left - int(selected.least[selected.tiers > tier].sum()), int(members.most.sum()))
        if share > 0:
            targets |= await _assign(framework, state, binding, members, share)
            left -= share
    if left and not state.plan.allow_partial:
        raise UnschedulableError("failed to assign replicas: Clusters available replicas are not enough to schedule.")
    return targets


async def _assign(
    framework: Framework, state: CycleState, binding: Binding, selected: Candidates, replicas: int
) -> dict[str, int]:
    for hook in framework.hooks["assign"]:
        targets = await hook(state, binding, selected, replicas)
        if targets is not None:
            return _checked(hook, state, binding, selected, replicas, targets)
    raise framework.hooks["assign"][-1].fault(f"no plugin assigns replicas for the strategy {binding.strategy.value}")


def _checked(
    hook: Hook, state: CycleState, binding: Binding, selected: Candidates, replicas: int, targets: object
) -> dict[str, int]:
    """A wrong answer here would be written, so none is taken on trust."""
    assigned = _counts(targets, replicas)
    if assigned is None:
        raise hook.fault(f"must return None, or 0 to {replicas} replicas by cluster name")
    if np.count_nonzero(selected.fleet.named(assigned)[selected.rows]) != len(assigned):
        raise hook.fault(f"assigned to {min(set(assigned) - set(selected.names))}, which was not selected")
    total = sum(assigned.values())
    if binding.has_replicas:
        least = 0 if state.plan.allow_partial else replicas
        if total < least or (total > replicas and binding.strategy is not Strategy.DUPLICATED):
            raise hook.fault(f"assigned {total} replicas of {replicas}")
    elif not assigned and not binding.is_scaled_to_zero:
        raise hook.fault("assigned to no cluster")
    return assigned


def _counts(targets: object, most: int) -> dict[str, int] | None:
    if not isinstance(targets, _MAPPINGS):
        return None
    counts = {name: int(n) for name, n in targets.items() if isinstance(n, _INTEGERS) and 0 <= int(n) <= most}
    return counts if len(counts) == len(targets) else None


def _shortfall(
    state: CycleState, binding: Binding, fleet: Fleet, targets: Targets
) -> tuple[int, PlacementError | None]:
    if not (state.plan.allow_partial and (unplaced := binding.unplaced(targets))):
        return 0, None
    placed, ceiling = sum(targets.values()), state.plan.ceiling
    if binding.strategy is Strategy.DUPLICATED and placed:
        name, count = min((item for item in targets.items() if item[1]), key=lambda item: item[1])
        return unplaced, UnschedulableError(
            f"the copy on {name} cannot grow: {count} replicas fit, {binding.replicas} needed"
        )
    cause = f": {ceiling[1]}" if ceiling and placed >= ceiling[0] else ""
    error = UnschedulableError(f"only {placed} of {binding.replicas} replicas fit{cause}")
    running = sum(count for name, count in binding.previous.items() if name in fleet)
    if not placed or placed < min(running, binding.replicas):
        # A partial placement must never be a way to lose replicas that run.
        raise error
    return unplaced, error
