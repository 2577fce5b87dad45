"""Works out, on the simulation, which bindings a request would move."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from moorage.controller.commands.daytwo.requests import Request, annotating
from moorage.controller.output.progress import progress
from moorage.controller.snapshot.comparison import Move
from moorage.controller.snapshot.course import Course, look_ahead
from moorage.controller.snapshot.probe import Probe, failures, tied_to, why_left_alone
from moorage.controller.snapshot.view import View
from moorage.framework import Binding
from moorage.framework.host import apply_patch
from moorage.plugins.lib.keys import FOLLOWERS
from moorage.plugins.lib.turns import NotItsTurn


@dataclass(frozen=True)
class Errand:
    """What drain and rebalance differ in."""

    plugin: str
    insisting: Any
    """The plugin's entry in the state of a search that must meet the request."""
    request: Request
    is_met: Callable[[Binding, Binding], bool]
    """Is given the binding as it was stored, and as it is now."""
    is_served: Callable[[Binding], bool]
    """Whether the scheduler has nothing more to decide for the request."""
    is_over: Callable[[Binding], bool]
    """Whether the old replicas have gone too."""
    may_preempt: bool = False


@dataclass
class Moves:
    course: Course
    planned: list[Move] = field(default_factory=list)
    """With the placements that they end on."""
    rounds: list[list[str]] = field(default_factory=lambda: [[]])
    """Their keys. Those of a later round need all moves before it to have ended."""
    stuck: dict[str, str] = field(default_factory=dict)
    """Why, by key."""
    untried: int = 0
    """Those left over when --max-moves was reached."""
    knock_on: list[Move] = field(default_factory=list)
    """Other bindings that change because these do."""


async def plan_moves(view: View, bindings: Iterable[Binding], errand: Errand, max_moves: int | None) -> Moves:
    """One at a time, highest priority first, so that each sees the room that those before it took.

    As under the real scheduler, leaving replicas hold their room. What that holds up is tried again in a later round.
    """
    with progress("Catching up", lambda done: max(done, len(view.stored))) as step:
        await view.simulation.settle(on_step=step)
        unasked = await look_ahead(view.simulation)
    now, moves = view.scheduler.handle.bindings, Moves(Course(view.simulation))
    # Those that an earlier request is moving already use up --max-moves first.
    left = everyone = sorted(bindings, key=lambda b: (not errand.is_met(b, unasked[b.key]), -b.priority, b.key))
    moving: dict[str, Binding] = {}
    untried: set[str] = set()
    # One move can clear the way for another, as when a binding follows its dependency.
    with progress("Planning", lambda done: max(done, len(left))) as step:
        while left:
            moved_before = len(moving)
            for binding in left:
                if len(moving) == max_moves and not moves.rounds[1:]:
                    untried.add(binding.key)
                elif len(moving) != max_moves and binding.key not in moving:
                    allowed = math.inf if max_moves is None else max_moves - len(moving)
                    group = [key for key in await _move(view, binding, errand, moves, allowed) if key not in moving]
                    moving |= {key: view.stored[key] for key in group}
                    moves.rounds[-1] += group
                step()
            left = [view.stored[key] for key in moves.stuck] if len(moving) > moved_before else []
            if not left and await moves.course.run_out():
                left = [binding for binding in everyone if binding.key not in moving]
                moves.rounds.append([])
    moves.rounds[1:] = filter(None, moves.rounds[1:])
    moves.untried = len(untried - moving.keys() - moves.stuck.keys())
    moves.stuck = {key: why for key, why in moves.stuck.items() if not errand.is_met(view.stored[key], now[key])}
    moves.planned = [Move(now[binding.key], binding.previous) for binding in moving.values()]
    moves.knock_on = [
        Move(now[k], old.previous) for k, old in unasked.items() if k not in moving and _differ(old, now[k])
    ]
    return moves


def _differ(old: Binding, new: Binding) -> bool:
    return (old.previous, old.record.scheduled) != (new.previous, new.record.scheduled)


async def _move(view: View, stored: Binding, errand: Errand, moves: Moves, allowed: float) -> list[str]:
    """Makes the request of the simulation, and returns who moved: nobody, or the binding and its affinity group."""
    simulation, key, now = view.simulation, stored.key, view.scheduler.handle.bindings
    moves.stuck.pop(key, None)
    if errand.is_met(stored, now[key]):
        return [key]
    probe = replace(Probe.of(view.scheduler, key), entries={errand.plugin: errand.insisting})
    if reason := why_left_alone(probe) or _lacks_plugin(probe, errand):
        moves.stuck[key] = reason
        return []
    outcome = await probe.search(preempt=errand.may_preempt)
    if isinstance(outcome.error, NotItsTurn) and await moves.course.end_moves():
        return await _move(view, stored, errand, moves, allowed)
    decision, group = probe.decision(outcome), [key, *outcome.state.get(FOLLOWERS, ())]
    unchanged = (decision.clusters, decision.term) == (probe.binding.previous, probe.binding.record.term)
    if not outcome.nomination and (outcome.targets is None or unchanged):
        obstacle = failures(stored, outcome)
    elif len(group) > allowed:
        obstacle = f"{tied_to(outcome)}, which is more than --max-moves allows"
    else:
        before = {member: simulation.bindings[member] for member in group}
        simulation.apply(*(apply_patch(obj, annotating(errand.request(now[k]))) for k, obj in before.items()))
        await moves.course.settle()
        record = now[key].record
        if errand.is_met(stored, now[key]):
            return group
        simulation.apply(*before.values())
        await moves.course.settle()
        obstacle = (failures(stored, outcome) or tied_to(outcome)) if record.scheduled else record.message
    if obstacle:
        moves.stuck[key] = obstacle
    return []


def _lacks_plugin(probe: Probe, errand: Errand) -> str:
    lacks = errand.plugin not in probe.framework.plugins
    return f"its profile, {probe.binding.scheduler_name}, does not have the plugin {errand.plugin}" if lacks else ""
