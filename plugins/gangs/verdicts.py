"""Whether a gang can be completed now. One member rehearses it, and then listens for a change on behalf of all."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from moorage.framework import Binding, ClusterEvent, CycleState, Event, Handle, Nomination, Reason, Targets
from moorage.plugins.gangs.refusals import Cause, Refusal, no_fit
from moorage.plugins.gangs.rehearsal import Rehearsal, are_alike, rehearse, replay
from moorage.plugins.gangs.room import displaced
from moorage.plugins.lib import nominations
from moorage.plugins.lib.preemption_rules import may_preempt
from moorage.plugins.lib.roster import GangId, Roster, is_tentative

_FRESH_SECONDS = 1.0
# Under the queue's slow flush, which thereby has another member take over from one that gets no more turns.
_TRUSTED_SECONDS = 240.0
_FLEET_EVENTS = (
    ClusterEvent.ADDED | ClusterEvent.LABELS_CHANGED | ClusterEvent.SPEC_CHANGED | ClusterEvent.QUEUES_CHANGED
)


class Packing(NamedTuple):
    placements: dict[str, Targets]
    displaced: Collection[str] = ()


@dataclass(slots=True)
class _Attempt:
    """A rehearsal under way. It outlasts a cancel, after which its member's cycle is begun again on a snapshot."""

    rehearser: str
    needed: int
    until: float
    held: set[str] = field(default_factory=set)
    has_newcomers: bool = False


@dataclass(slots=True)
class _Standing:
    """A refusal, and what would put it in doubt."""

    refusal: Refusal
    listener: str
    needed: int
    made: float
    changes: int
    """How many changes to the world had been heard of when its rehearsal began."""
    retry_on: ClusterEvent = ClusterEvent.NONE
    retry_at: float = math.inf
    shortfall: int = 0
    refused: Collection[str] = ()
    too_many_like: Binding | None = None
    """A member for the likes of which there is certainly no room."""
    wants_any_room: bool = False
    unnominated: set[str] = field(default_factory=set)

    @property
    def until(self) -> float:
        return min(self.made + _TRUSTED_SECONDS, self.retry_at)


class Verdicts:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        # Taken outside any cycle, these stay live while a rehearsal sees a snapshot.
        self._live_bindings, self._live_fleet = handle.bindings, handle.fleet
        self._attempts: dict[GangId, _Attempt] = {}
        self._standings: dict[GangId, _Standing] = {}
        self._wanting_any_room: dict[GangId, str] = {}
        self._changes = 0

    def __bool__(self) -> bool:
        return bool(self._standings or self._attempts)

    def holds_back(self, gang: GangId, member: Binding) -> bool:
        """Whether another member is rehearsing the gang. If so, this one is woken afterwards."""
        attempt = self._attempts.get(gang)
        if attempt is None or attempt.rehearser == member.key or attempt.until <= self._handle.now():
            return False
        attempt.held.add(member.key)
        return True

    async def on(
        self, state: CycleState, binding: Binding, roster: Roster, *, to_act: bool
    ) -> Packing | Refusal | None:
        """Where the unplaced members go, or why they do not; None if that is not known yet.

        With `to_act`, a refusal is as fresh as it must be to take replicas away.
        """
        if self.holds_back(roster.gang, binding):
            return None
        standing = self._standings.get(roster.gang)
        if not (standing and self._serves(standing, binding, to_act)):
            found = await self._rehearse_alone(state, binding, roster)
            if not isinstance(found, _Standing):
                return found
            standing = found
        if standing.listener == binding.key:
            state.retry_on(standing.retry_on)
            state.retry_at(standing.retry_at)
            # Unlike the event, this does not wait for a backoff, during which a lower priority would take the room.
            state.retry_on_room(np.arange(len(self._handle.fleet)), max(1, standing.shortfall))
        return standing.refusal

    def has_stored(self, member: Binding, refusal: Refusal) -> bool:
        stored, due = nominations.stored_nomination(self._handle, member), refusal.nominations.get(member.key)
        if stored and due:
            return (stored.clusters, stored.victims) == (due.clusters, due.victims)
        return not refusal.is_news_to(member)

    def world_changed(self, event: Event) -> None:
        self._changes += 1
        if event.kind & ClusterEvent.ROOM_FREED and self._wanting_any_room:
            self._handle.wake(self._wanting_any_room.values())

    def forget(self, gang: GangId) -> None:
        """Whoever relied on a verdict, or waited for one, gets a turn."""
        self._wanting_any_room.pop(gang, None)
        if standing := self._standings.pop(gang, None):
            self._handle.wake([standing.listener])
        if attempt := self._attempts.pop(gang, None):
            self._handle.wake([attempt.rehearser, *sorted(attempt.held)])

    def forget_all(self) -> None:
        for gang in [*self._standings, *self._attempts]:
            self.forget(gang)

    def member_changed(self, roster: Roster, member: Binding, *, came_or_went: bool) -> bool:
        """Returns whether the gang is left with no member that is sure to look at it again."""
        gang = roster.gang
        attempt, standing = self._attempts.get(gang), self._standings.get(gang)
        if attempt and attempt.rehearser != member.key and attempt.needed == roster.needed:
            attempt.has_newcomers = True
            return False
        if standing and standing.listener != member.key and standing.needed == roster.needed:
            like = standing.too_many_like
            if came_or_went and like and not member.previous and are_alike(member, like):
                return False
            standing.retry_at = -math.inf
            self._handle.wake([standing.listener])
            return False
        self.forget(gang)
        return bool(attempt or standing)

    def member_stored(self, roster: Roster, member: Binding) -> None:
        attempt, standing = self._attempts.get(roster.gang), self._standings.get(roster.gang)
        if attempt and attempt.rehearser == member.key and member.record.reason == Reason.SCHEDULER_ERROR:
            # It ran out of time, as each of the others would.
            refusal = Refusal(Cause.NO_FIT, f"gang {roster.name} could not be tried: see {member.key}")
            self._standings[roster.gang] = _Standing(refusal, member.key, roster.needed, self._handle.now(), -1)
            self._handle.wake(sorted(self._attempts.pop(roster.gang).held), unhurried=True)
        elif standing and member.key in standing.unnominated and self.has_stored(member, standing.refusal):
            standing.unnominated.remove(member.key)
            if not standing.unnominated:
                self._handle.wake(key for key, each in standing.refusal.nominations.items() if each.victims)

    def _serves(self, standing: _Standing, member: Binding, to_act: bool) -> bool:
        now = self._handle.now()
        if standing.until <= now:
            return False
        if standing.changes == self._changes and now < standing.made + _FRESH_SECONDS:
            return True
        nomination = standing.refusal.nominations.get(member.key)
        if to_act or member.key == standing.listener or (nomination and nomination.victims):
            return False
        if member.key in standing.refused or member.scheduling.depends_on:
            # A plugin may have woken it for the gang's sake. Many such turns come to one rehearsal.
            self._handle.wake([standing.listener])
        return True

    async def _rehearse_alone(self, state: CycleState, binding: Binding, roster: Roster) -> Packing | _Standing | None:
        handle, gang = self._handle, roster.gang
        attempt = _Attempt(binding.key, roster.needed, handle.now() + _TRUSTED_SECONDS)
        if earlier := self._attempts.get(gang):
            attempt.held, attempt.has_newcomers = earlier.held, earlier.has_newcomers
        self._attempts[gang] = attempt
        last = self._standings.pop(gang, None)
        self._wanting_any_room.pop(gang, None)
        changes = self._changes
        try:
            found = await self._work_out(state, binding, roster)
        except Exception:
            if self._attempts.get(gang) is attempt:
                handle.wake(sorted(self._attempts.pop(gang).held))
            raise
        if self._attempts.get(gang) is not attempt or self._is_overtaken(roster, found):
            handle.wake([binding.key])
            return None
        del self._attempts[gang]
        handle.wake(sorted(attempt.held), unhurried=True)
        if not isinstance(found, _Standing):
            return self._packing(roster, found)
        found.changes = changes
        self._standings[gang] = found
        if attempt.has_newcomers:
            found.retry_at = handle.now() + _FRESH_SECONDS
        if found.wants_any_room:
            self._wanting_any_room[gang] = binding.key
        news = found.refusal
        if last and (last.refusal.speaker, last.refusal.obstacle) == (news.speaker, news.obstacle):
            news = replace(news, speaker="")
        others = (member for member in roster.unplaced if member.key != binding.key)
        handle.wake((member.key for member in others if not self.has_stored(member, news)), unhurried=True)
        return found

    async def _work_out(self, state: CycleState, binding: Binding, roster: Roster) -> dict[str, Targets] | _Standing:
        handle, unplaced, missing = self._handle, roster.unplaced, roster.missing
        if len(placements := await replay(handle, state, binding, roster)) >= missing:
            return placements
        rehearsal = await rehearse(handle, state, binding, roster)
        if len(rehearsal.placements) >= missing:
            return rehearsal.placements
        events = rehearsal.retry_on | _FLEET_EVENTS
        if held := nominations.still_clearing(handle, unplaced):
            events |= ClusterEvent.ROOM_FREED
        elif any(nominations.awaits_figures(handle, member) for member in unplaced):
            events |= ClusterEvent.CAPACITY_CHANGED | ClusterEvent.ROOM_FREED
        elif any(member.scheduling.queue or may_preempt(member) for member in unplaced):
            forced = await rehearse(handle, state, binding, roster, after=rehearsal)
            enough = len(forced.placements) >= missing
            if enough and forced.expires is None:
                return forced.placements  # All it took was another order.
            held, events = self._nominations_for(forced) if enough else {}, events | forced.retry_on
        refusal = replace(no_fit(roster, rehearsal, handle.now()), nominations=held)
        standing = _Standing(refusal, binding.key, roster.needed, handle.now(), self._changes, events)
        standing.retry_at = min([rehearsal.retry_at, *(nomination.expires for nomination in held.values())])
        standing.refused, standing.shortfall = rehearsal.refusals.keys(), rehearsal.shortfall
        if rehearsal.shortfall and all(are_alike(member, binding) for member in unplaced):
            standing.too_many_like = binding
        # Room is counted in the listener's replicas, so it would not hear of a gain that suits only another size.
        standing.wants_any_room = not rehearsal.shortfall and any(m.requests != binding.requests for m in unplaced)
        victimless = (handle.bindings[key] for key, nomination in held.items() if not nomination.victims)
        standing.unnominated = {member.key for member in victimless if not self.has_stored(member, refusal)}
        return standing

    def _nominations_for(self, forced: Rehearsal) -> dict[str, Nomination]:
        """The first member's names all the victims, so that they are shrunk from one place."""
        handle, victims = self._handle, {min(forced.placements): tuple(forced.victims.values())}
        assert forced.expires is not None
        wanted = {key: Nomination(on, forced.expires, victims.get(key, ())) for key, on in forced.placements.items()}
        return {key: nominations.renewed(handle, handle.bindings[key], each) for key, each in wanted.items()}

    def _is_overtaken(self, roster: Roster, found: Mapping[str, Targets] | _Standing) -> bool:
        """Whether a member or a victim is no longer as a rehearsal on a snapshot saw it."""
        if not self._handle.budget.on_snapshot:
            return False
        held = found.refusal.nominations.values() if isinstance(found, _Standing) else ()
        victims = (self._handle.bindings.get(victim.key) for nomination in held for victim in nomination.victims)
        pairs = ((then, self._live_bindings.get(then.key)) for then in filter(None, (*roster.members, *victims)))
        return any(not now or not then.asks_the_same(now) or has_moved(then, now) for then, now in pairs)

    def _packing(self, roster: Roster, placements: dict[str, Targets]) -> Packing:
        """Others were placed beside a long rehearsal. If that voided it, a busy fleet would never take the gang."""
        if not self._handle.budget.on_snapshot:
            return Packing(placements)
        without_room = displaced(self._handle, self._live_fleet, placements)
        spare = len(placements) - roster.missing
        for key in without_room[:spare]:
            del placements[key]
        return Packing(placements, set(without_room[spare:]))


def has_moved(old: Binding, new: Binding) -> bool:
    """In what a rehearsal may have relied on, of all that is stored about a binding."""
    before, after = ((b.previous, b.record.requests, b.record.scheduled, is_tentative(b)) for b in (old, new))
    return before != after
