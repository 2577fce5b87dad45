"""Keeps room for a binding that has waited for `holdRoomAfterSeconds`, so that smaller ones cannot take it for ever.

The ledger does not count a hold, since it is room to whoever ranks higher. Each cycle is told what is held against it.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    Ints,
    PlacementError,
    Reason,
    Targets,
    api,
)
from moorage.plugins.holding.holds import NOTE, Hold, Holds, due_at, party_of, read_hold, waiting_since
from moorage.plugins.holding.vacancy import AT_MOST, EMPTIED, Vacancy, unexplained_use
from moorage.plugins.lib.graph import dependencies_first, dependency_keys
from moorage.plugins.lib.held import HELD, held_in
from moorage.plugins.lib.roster import Rosters, gang_of
from moorage.plugins.lib.shares import Shares, queue_of, times, units_in

_AHEAD = "RoomHold/ahead"
_NOT_FOR_ROOM = "No room is held for it, as room is not what it lacks."
_LACK_OF_ROOM = (Reason.UNSCHEDULABLE, Reason.QUOTA_EXCEEDED)
# Whatever may make a held cluster useless, but for the frequent changes in its figures.
_UPSETS = (
    ClusterEvent.REMOVED
    | ClusterEvent.LABELS_CHANGED
    | ClusterEvent.SPEC_CHANGED
    | ClusterEvent.APIS_CHANGED
    | ClusterEvent.READY_CHANGED
    | ClusterEvent.QUEUES_CHANGED
)


class RoomHold:
    """Its entry in the state says, in words, what a binding that asks for a hold has got."""

    name = "RoomHold"
    retry_on = ClusterEvent.NONE

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._shares = Shares(handle)
        self._rosters = Rosters(handle)
        self._holds = Holds(handle, self._shares, self.name)
        self._kept_out: set[str] = set()
        self._in_their_way: set[str] = set()

    def applies_to(self, binding: Binding) -> bool:
        return binding.scheduling.hold_room_after_seconds is not None or bool(self._handle.ledger.noted(NOTE))

    def plan(self, state: CycleState, binding: Binding) -> None:
        state.notes.pop(NOTE, None)

    def pre_filter(self, state: CycleState, binding: Binding) -> None:
        state.pop(HELD, None)
        if binding.requests and (ahead := self._holds.ahead_of(binding)):
            state[HELD] = self._holds.held_by(ahead, binding)
            state[_AHEAD] = tuple(key for holder, hold in ahead for key in (holder.key, *hold.units))
        if AT_MOST in state:
            unused = unexplained_use(self._handle, binding, state[AT_MOST])
            state[HELD] = replace(held_in(state), unmet=frozenset(), unused=unused)
        if EMPTIED in state:
            state[HELD] = replace(held_in(state), unmet=frozenset(), emptied=True)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if AT_MOST not in state:
            return None
        wanted, has = (
            {name: binding.units(n) for name, n in each.items()} for each in (state[AT_MOST], binding.previous)
        )
        return fleet.spread_out(wanted) - fleet.spread_out(has)

    def select(self, state: CycleState, binding: Binding, candidates: Candidates) -> None:
        if state.wants_more:
            self._wait_for_holds(state, binding)

    async def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> None:
        self.pre_filter(state, binding)  # A gang's refusal comes before it.
        self._wait_for_holds(state, binding)
        if binding.scheduling.hold_room_after_seconds is None or self._handle.ledger.in_trial:
            return
        now = self._handle.now()
        # To spare writes, most members of a gang that lacks room say only that they wait.
        waits_in_gang = error.reason is Reason.WAITING and binding.scheduling.gang
        if not (binding.requests and (error.reason in _LACK_OF_ROOM or waits_in_gang)):
            state[self.name] = _NOT_FOR_ROOM
        elif now < (due := due_at(binding, now)):
            state.retry_at(due)
            state[self.name] = f"Room will be held for it from {api.format_time(due)}."
        else:
            state.retry_on(_UPSETS)
            state[self.name] = await self._hold(state, binding)

    def observe(self, event: Event) -> None:
        new, old = event.binding, event.old_binding
        if new and old and NOTE in new.record.notes and _standing(old) != _standing(new):
            self._make_way_for(new)
        if not (self._kept_out and new):
            return
        if event.kind is ClusterEvent.BINDING_REMOVED:
            self._kept_out.discard(new.key)
        if new.key in self._in_their_way and not (old and _holds_no_less(old, new)):
            woken, self._kept_out, self._in_their_way = self._kept_out, set(), set()
            self._handle.wake(sorted(woken))

    def _make_way_for(self, binding: Binding) -> None:
        """What those behind it hold may be of no use to them now."""
        holders = self._holds.holders()
        if own := holders.get(party_of(binding)):
            behind = (holder for holder in holders.values() if holder.rank > own.rank)
            self._handle.wake(holder.binding.key for holder in behind if holder.competes_with(own))

    def _wait_for_holds(self, state: CycleState, binding: Binding) -> None:
        if _AHEAD in state:
            self._kept_out.add(binding.key)
            self._in_their_way.update(state[_AHEAD])

    async def _hold(self, state: CycleState, binding: Binding) -> str:
        holder = self._holds.holders().get(party_of(binding))
        if holder and holder.binding.key != binding.key:
            return f"{holder.binding.key} holds room for its gang."
        gang = gang_of(binding)
        roster = self._rosters[gang] if gang else None
        if roster and roster.size < roster.needed:
            return _NOT_FOR_ROOM
        members, needed = (roster.unplaced, roster.missing) if roster and roster.missing else ([binding], 1)
        if not holder and (first := self._first_of(members)) and first.key != binding.key:
            return f"It is for {first.key} to hold room for their gang."
        old = read_hold(binding.record.notes.get(NOTE, ""))
        placements = await self._vacancies(state, binding, members, needed, old)
        if placements is None:
            return _NOT_FOR_ROOM
        if len(placements) < needed:
            behind = " beside what is held for those ahead of it," if _AHEAD in state else ""
            return f"No room is held for it: it would not fit{behind} even if all placed work ended."
        units = {key: units_in(self._handle.bindings[key], targets) for key, targets in placements.items()}
        clusters = {key: dict(sorted(targets.items())) for key, targets in placements.items()}
        since = waiting_since(binding, self._handle.now())
        hold = Hold(since=since, units=units, clusters=clusters if self._has_quota(state, units) else {})
        if gang and not hold.clusters:
            state.retry_on(ClusterEvent.ROOM_FREED)  # Freed quota wakes only the member that was short of it.
        state.notes[NOTE] = binding.record.notes[NOTE] if hold == old else hold.model_dump_json()
        return f"It has waited since {api.format_time(since)}, so {_what_is_held(hold)}."

    def _first_of(self, members: list[Binding]) -> Binding | None:
        """Whose note it is to be."""
        now = self._handle.now()
        overdue = (member for member in members if due_at(member, now) <= now)
        return min(overdue, key=lambda member: (-member.priority, member.created, member.key), default=None)

    async def _vacancies(
        self, state: CycleState, binding: Binding, members: list[Binding], needed: int, old: Hold | None
    ) -> dict[str, Targets] | None:
        """For as many as are needed, if they would fit. None if they fit as things are."""
        held, placements = old.clusters if old else {}, dict[str, Targets]()
        spared = {key for member in members for key in (member.key, *dependency_keys(member))}
        not_behind = {binding.key, *state.get(_AHEAD, ())}
        behind = [hold for holder, hold in self._holds.holders().values() if holder.key not in not_behind]
        claims = {name: place for place, hold in enumerate(reversed(behind), 1) for name in hold.names}
        with self._handle.trial(state, binding) as trial:
            vacancy = Vacancy(self._handle, self._shares, trial, spared, claims)
            order = dependencies_first(sorted(members, key=lambda m: (m.key not in held, -m.replicas, m.key)))
            for tried, member in enumerate(order):
                if not 0 < needed - len(placements) <= len(order) - tried:
                    break
                if (targets := await vacancy.place(member, held.get(member.key))) is not None:
                    placements[member.key] = targets
        return None if len(placements) == needed and not (held or vacancy.has_ended_work) else placements

    def _has_quota(self, state: CycleState, units: dict[str, int]) -> bool:
        more: dict[str, Counter[str]] = defaultdict(Counter)
        limits: dict[str, api.ResourceList] = {}
        for key, count in units.items():
            if queue := queue_of(member := self._handle.bindings[key]):
                limits[queue] = self._shares.spec(member).max
                more[queue] += Counter(times(member.requests, count)) - Counter(self._shares.tally.claimed_by(key))
        claimed, ahead = self._shares.tally.claimed, held_in(state).quota
        return all(
            amounts[r] + claimed(queue).get(r, 0) + ahead.get(queue, {}).get(r, 0) <= api.count(r, limits[queue][r])
            for queue, amounts in more.items()
            for r in amounts.keys() & limits[queue].keys()
        )


def _standing(binding: Binding) -> tuple[object, ...]:
    return binding.record.notes.get(NOTE), binding.record.reason, binding.previous


def _holds_no_less(old: Binding, new: Binding) -> bool:
    """A first hold counted before it was stored, so its storing is no news."""
    begins = NOTE not in old.record.notes and NOTE in new.record.notes
    return old.asks_the_same(new) and (begins or _standing(old) == _standing(new))


def _what_is_held(hold: Hold) -> str:
    if not hold.clusters:
        return "its queue's quota is held for it as it frees"
    names = sorted(hold.names)
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return f"room on {', '.join(names[:5])}{more} is held for it as it frees"
