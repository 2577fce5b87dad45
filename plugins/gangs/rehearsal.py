"""Tries a whole gang on an overlay of the ledger, before anything is reserved or evicted."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from moorage.framework import Binding, ClusterEvent, CycleState, Handle, PlacementError, Targets, Trial, Victim
from moorage.plugins.gangs.room import shortfall
from moorage.plugins.lib.graph import dependencies_first
from moorage.plugins.lib.keys import COMPANIONS
from moorage.plugins.lib.nominations import stored_nomination
from moorage.plugins.lib.roster import Roster
from moorage.plugins.lib.shares import least_use, queue_of

# Members are placed one by one, so an early one may take the only room of a later one. They then change places.
_ORDERS_TRIED = 4


@dataclass(slots=True)
class Rehearsal:
    placements: dict[str, Targets] = field(default_factory=dict)
    refusals: dict[str, PlacementError] = field(default_factory=dict)
    """Of the members that were tried."""
    victims: dict[str, Victim] = field(default_factory=dict)
    expires: float | None = None
    """When the room that preemption frees should be let go; None if nobody had to preempt."""
    retry_on: ClusterEvent = ClusterEvent.NONE
    retry_at: float = math.inf
    shortfall: int = 0
    """If above 0, no order would do: there must first be room for so many more replicas of the rehearsing binding."""


def are_alike(one: Binding, other: Binding) -> bool:
    """As far as the built-in plugins can tell. Others may go by anything, even the name."""
    asked = ((member.replicas, member.requests, member.priority, member.placement) for member in (one, other))
    return next(asked) == next(asked) and one.scheduling == other.scheduling


async def rehearse(
    handle: Handle, state: CycleState, binding: Binding, roster: Roster, *, after: Rehearsal | None = None
) -> Rehearsal:
    """Places as many members as fit. `after` one that fell short, they may preempt, but only until enough fit."""
    free = after.placements if after else {}
    order = dependencies_first(sorted(roster.unplaced, key=lambda m: (m.key not in free, -m.replicas, m.key)))
    rehearsals: list[Rehearsal] = []
    for _ in range(_ORDERS_TRIED):
        with handle.trial(state, binding) as trial:
            rehearsal = await _place_in_order(handle, trial, order, roster.missing, preempt=bool(after))
        if len(rehearsal.placements) >= roster.missing:
            return rehearsal
        if not (after or rehearsals):
            rehearsal.shortfall = shortfall(handle, binding, roster, rehearsal.placements)
        rehearsals.append(rehearsal)
        refused_first = dependencies_first(sorted(order, key=lambda member: member.key in rehearsal.placements))
        if rehearsal.shortfall or refused_first == order:
            break
        order = refused_first
    return max(rehearsals, key=lambda rehearsal: len(rehearsal.placements))


async def replay(handle: Handle, state: CycleState, binding: Binding, roster: Roster) -> dict[str, Targets]:
    """Places the members in the room that was freed for each. A new rehearsal might not find that packing again."""
    placements: dict[str, Targets] = {}
    held = {member.key: room for member in roster.unplaced if (room := stored_nomination(handle, member))}
    with handle.trial(state, binding) as trial:
        for member in dependencies_first([member for member in roster.unplaced if member.key in held]):
            own = CycleState()
            own.narrowed["its nomination"] = handle.fleet.named(held[member.key].clusters)
            result = await trial.decide(member, own)
            # A part will do only if no more was nominated, or the rest of the freed room would be let go.
            if result.targets is not None and sum(result.targets.values()) >= min(
                member.replicas, sum(held[member.key].clusters.values())
            ):
                placements[member.key] = result.targets
                trial.place(member, result.targets)
    return placements


class _Companions:
    """What a stretch of the order will use, by queue. The stretch only ever moves forward."""

    def __init__(self, order: Sequence[Binding]) -> None:
        self._order = order
        self._start = self._end = 0
        self._use: dict[str | None, Counter[str]] = defaultdict(Counter)

    def of(self, position: int, still_needed: int) -> dict[str, int]:
        for member in self._order[self._end : position + still_needed]:
            self._use[queue_of(member)].update(least_use(member))
        for member in self._order[self._start : position + 1]:
            self._use[queue_of(member)].subtract(least_use(member))
        self._start, self._end = position + 1, position + still_needed
        return dict(self._use[queue_of(self._order[position])])


async def _place_in_order(
    handle: Handle, trial: Trial, order: Sequence[Binding], missing: int, *, preempt: bool
) -> Rehearsal:
    rehearsal, companions = Rehearsal(), _Companions(order)
    just_refused: Binding | None = None
    for member in order:
        trial.release(member)
    for position, member in enumerate(order):
        state, still_needed = CycleState(), missing - len(rehearsal.placements)
        if preempt and not still_needed:
            break
        # Once too few are left, a wrong guess here can cost the gang nothing.
        if len(order) - position < still_needed and just_refused and are_alike(member, just_refused):
            continue
        if preempt:
            state[COMPANIONS] = companions.of(position, still_needed)
        result = await trial.decide(member, state, preempt=preempt)
        rehearsal.retry_on |= state.wakeup.events
        rehearsal.retry_at = min(rehearsal.retry_at, state.wakeup.at)
        targets = result.targets
        if targets is None and result.nomination:
            targets = result.nomination.clusters
            rehearsal.expires = result.nomination.expires
            for victim in result.nomination.victims:
                rehearsal.victims[victim.key] = victim  # A later cut includes the earlier ones.
                trial.place(handle.bindings[victim.key], victim.keep)
        just_refused = member if targets is None else None
        if targets is not None:
            rehearsal.placements[member.key] = targets
            trial.place(member, targets)
        elif result.error:
            rehearsal.refusals[member.key] = result.error
    return rehearsal
