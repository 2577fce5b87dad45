"""Places the members of a gang together, or none of them."""

from collections.abc import Awaitable, Set
from dataclasses import replace
from enum import Enum, auto

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Event,
    Handle,
    Nomination,
    PlacementError,
    Result,
    Targets,
)
from moorage.plugins.gangs.refusals import MEMBER, NOTE, Cause, Refusal, too_few, under_way
from moorage.plugins.gangs.rounds import Round, Rounds
from moorage.plugins.gangs.verdicts import Packing, Verdicts, has_moved
from moorage.plugins.lib import nominations
from moorage.plugins.lib.graph import dependency_keys
from moorage.plugins.lib.keys import MUST_NOT_PREEMPT
from moorage.plugins.lib.roster import FORMING, GangId, Roster, Rosters, gang_of, has_place, is_tentative

_ROUND = "Gang/round"
_NOMINATION = "Gang/nomination"


class _Progress(Enum):
    TOO_FEW = auto()
    INCOMPLETE = auto()
    COMPLETE = auto()


class Gang:
    name = "Gang"
    # A refused gang's listener names its own events, and members wake each other.
    retry_on = ClusterEvent.NONE

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._rosters = Rosters(handle)
        self._dependents = handle.index(dependency_keys)
        self._verdicts = Verdicts(handle)
        self._rounds = Rounds(handle, self._rosters, self.name)
        self._waited_at: dict[GangId, _Progress] = {}
        """How far a gang had got when members last had to wait. They are all woken only when that changes."""

    def applies_to(self, binding: Binding) -> bool:
        return binding.scheduling.gang is not None or NOTE in binding.record.notes

    def pre_enqueue(self, binding: Binding) -> Result | None:
        gang = gang_of(binding)
        if not gang or self._handle.ledger.in_trial or _stands(binding):
            return None
        return Result.wait(f"gang {gang[-1]} is being tried") if self._verdicts.holds_back(gang, binding) else None

    def pre_filter(self, state: CycleState, binding: Binding) -> Awaitable[Set[str] | None] | None:
        if gang := gang_of(binding):
            if self._is_stranded(state, binding):
                # If it fails now it is unplaced, and its gang may not let it take the room. `observe` wakes it then.
                state[MUST_NOT_PREEMPT] = True
            # A result from a snapshot is filtered again, which is no cause for another rehearsal.
            is_free = self._handle.ledger.in_trial or (len(state.feasible) and has_place(binding, binding.previous))
            return None if is_free or _stands(binding) else self._admit(state, binding, self._rosters[gang])
        if NOTE in state.notes:
            del state.notes[NOTE]
            state.notes.pop(FORMING, None)
        return None

    def assign(self, state: CycleState, binding: Binding, selected: Candidates, replicas: int) -> Targets | None:
        """As rehearsed, since the other members were placed around that."""
        if _ROUND not in state or not (round_ := self._round_of(state, binding)):
            return None
        targets = round_.placements[binding.key]
        most = dict(zip(selected.names, selected.most.tolist(), strict=True))
        fits = binding.key not in round_.displaced and all(n <= most.get(name, -1) for name, n in targets.items())
        return targets if fits and binding.has_replicas and sum(targets.values()) == replicas else None

    def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> Nomination | None:
        if round_ := self._round_of(state, binding):
            rehearsed_in_part = sum(round_.placements[binding.key].values()) < binding.replicas
            if not rehearsed_in_part:
                self._rounds.call_off(round_, f"{binding.key}: {error}")
        nomination: Nomination | None = state.get(_NOMINATION)
        return nomination and nominations.noted(self._handle, state, binding, nomination)

    def permit(self, state: CycleState, binding: Binding, targets: Targets) -> Result | None:
        # Notes set this late are stored with the placement alone, so a round that fails leaves them as they were.
        if binding.scheduling.gang:
            state.notes[NOTE] = MEMBER
        if _ROUND not in state:
            return None
        round_ = self._round_of(state, binding)
        if round_ is None:
            return Result.unschedulable("its gang was called off")
        if len(round_.placements) > 1:
            state.notes[FORMING] = "true"
        round_.absent.discard(binding.key)
        if round_.clears(binding.key):
            # It lets the others go from PreBind, once every Permit plugin has had its say on it.
            return None
        self._rounds.release(round_)
        round_.held.add(binding.key)
        self._handle.wake((m.key for m in self._dependents[binding.key] if m.key in round_.absent), unhurried=True)
        timeout = round_.deadline - self._handle.now()
        return Result.wait(f"the rest of gang {round_.gang[-1]} did not arrive", timeout=max(0, timeout))

    def pre_bind(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if (round_ := self._round_of(state, binding)) and binding.key in round_.unreleased:
            self._rounds.release(round_)

    def post_bind(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        self._rounds.refusals.pop(binding.key, None)

    def unreserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if round_ := self._round_of(state, binding):
            self._rounds.failed(round_, binding, state.failure)

    def observe(self, event: Event) -> None:
        new, old = event.binding, event.old_binding
        if event.kind is ClusterEvent.QUEUES_CHANGED:
            self._catch_up()
        in_gang = new and (new.scheduling.gang or (old and old.scheduling.gang))
        if not (in_gang or self._verdicts):
            return
        edited = not (new and old and old.asks_the_same(new))
        moved = bool(new and old and has_moved(old, new))
        if edited or moved:
            self._verdicts.world_changed(event)
        if new is None or not in_gang:
            return
        if event.kind is ClusterEvent.BINDING_REMOVED:
            self._rounds.refusals.pop(new.key, None)
        elif old and moved and not new.record.scheduled and old.previous.keys() - self._handle.fleet.rows.keys():
            # It may preempt now. Others that lost the cluster go first, so that they no longer count as placed.
            self._handle.wake([new.key], unhurried=True)
        for gang in filter(None, dict.fromkeys((gang_of(new), gang_of(old or new)))):
            was_paused = edited and self._rounds.pauses.pop(gang, None) is not None
            if round_ := self._rounds.current.get(gang):
                self._follow_up(round_, new, edited)
            elif edited or moved:
                self._reconsider(self._rosters[gang], new, came_or_went=old is None, was_paused=was_paused)
            else:
                self._verdicts.member_stored(self._rosters[gang], new)

    def _is_stranded(self, state: CycleState, binding: Binding) -> bool:
        """Whether all that it has is on deleted clusters, which a failed search forgets."""
        handle, fleet = self._handle, self._handle.fleet
        if handle.ledger.in_trial or not (state.plan.forget_deleted_clusters and len(fleet)):
            return False
        placed = handle.bindings.get(binding.key, binding).previous
        left = {name: count for name, count in placed.items() if name in fleet}
        return left != placed and not (left and has_place(binding, left))

    async def _admit(self, state: CycleState, binding: Binding, roster: Roster) -> Set[str] | None:
        """Raises if the binding must wait. If it is in a round, returns the clusters that it was rehearsed on."""
        placed = has_place(binding, binding.previous)
        complete = roster.stored >= roster.needed and (placed or not roster.missing)
        if complete or not placed:
            state.notes.pop(FORMING, None)
        round_ = self._live_round(roster.gang)
        if round_ and not placed and binding.key in round_.placements:
            return self._join(state, binding, roster, round_)
        if not (complete and placed):
            self._waited_at[roster.gang] = _progress(roster)
        if complete:
            state.notes[NOTE] = MEMBER
            return None
        overdue = placed and (binding.record.scheduled_at or 0) + roster.timeout <= self._handle.now()
        outcome = round_ or await self._begin(state, binding, roster, to_act=overdue)
        if placed:
            self._undo_if_overdue(state, binding, roster, outcome)
            return None
        if isinstance(outcome, Refusal):
            self._nominate(state, binding, outcome)
            raise outcome.as_error(state, binding)
        if binding.key in outcome.placements:
            return self._join(state, binding, roster, outcome)
        raise under_way(roster, "placed without it", outcome.deadline).as_error(state, binding)

    async def _begin(self, state: CycleState, binding: Binding, roster: Roster, *, to_act: bool) -> Round | Refusal:
        pause, now = self._rounds.pauses.get(roster.gang), self._handle.now()
        if pause and now < pause.until:
            message = f"gang {roster.name} was called off and will be tried again: {pause.why}"
            return Refusal(Cause.CALLED_OFF, message, retry_at=pause.until)
        if roster.size < roster.needed:
            return too_few(roster, now)
        verdict = await self._verdicts.on(state, binding, roster, to_act=to_act)
        if not isinstance(verdict, Packing):
            return verdict or under_way(roster, "tried")
        others = [key for key in verdict.placements if key != binding.key]
        # Their room is earmarked, so other bindings may go in between.
        self._handle.wake((key for key in others if key not in verdict.displaced), unhurried=True)
        self._handle.wake(key for key in others if key in verdict.displaced)
        return self._rounds.open(roster, verdict.placements, verdict.displaced)

    def _join(self, state: CycleState, binding: Binding, roster: Roster, round_: Round) -> Set[str] | None:
        state.retry_at(round_.deadline)
        if awaited := round_.absent.intersection(dependency_keys(binding)):
            raise under_way(roster, f"placed, and {min(awaited)} goes first").as_error(state, binding)
        state[_ROUND] = round_.number
        state[MUST_NOT_PREEMPT] = True
        return None if binding.key in round_.displaced else set(round_.placements[binding.key]) or None

    def _nominate(self, state: CycleState, binding: Binding, refusal: Refusal) -> None:
        """Victims are named only once every member's nomination is stored, so that all the freed room is held."""
        if not (nomination := refusal.nominations.get(binding.key)):
            return
        others = (self._handle.bindings[key] for key in refusal.nominations if key != binding.key)
        if self._verdicts.has_stored(binding, refusal):
            # A later rehearsal differs in its expiry alone, which is not worth a write.
            state[_NOMINATION] = nomination if nomination.victims else binding.record.nomination
        elif nomination.victims and not all(self._verdicts.has_stored(other, refusal) for other in others):
            stored = nominations.stored_nomination(self._handle, binding)
            is_stored = stored and (stored.clusters, stored.victims) == (nomination.clusters, ())
            state[_NOMINATION] = stored if is_stored else replace(nomination, victims=())
        else:
            state[_NOMINATION] = nomination

    def _undo_if_overdue(self, state: CycleState, binding: Binding, roster: Roster, outcome: Round | Refusal) -> None:
        """For a member that was written before a crash or a failure cut its round short."""
        now, due = self._handle.now(), (binding.record.scheduled_at or 0) + roster.timeout
        if isinstance(outcome, Round):
            state.retry_at(outcome.deadline)
        elif now < due or outcome.nominations or outcome.cause is Cause.UNDER_WAY:
            state.retry_at(due if now < due else now + roster.timeout)
        else:
            self._rounds.undo(filter(is_tentative, roster.members), outcome.message)

    def _follow_up(self, round_: Round, member: Binding, edited: bool) -> None:
        if edited and member.key in round_.placements:
            self._rounds.close(round_, f"{member.key} changed")
            return
        self._rounds.take_note(round_, member)
        if round_.unstored:
            self._rounds.release(round_)
        else:
            self._rounds.pauses.pop(round_.gang, None)
            self._waited_at.pop(round_.gang, None)
            self._rounds.close(round_)

    def _reconsider(self, roster: Roster, member: Binding, *, came_or_went: bool, was_paused: bool) -> None:
        waited_at = self._waited_at.get(roster.gang)
        if was_paused or waited_at not in (None, _progress(roster)) or not roster.size:
            self._verdicts.forget(roster.gang)
        elif not self._verdicts.member_changed(roster, member, came_or_went=came_or_went):
            return
        self._waited_at.pop(roster.gang, None)
        self._handle.wake(other.key for other in roster.members if other.key != member.key and not _stands(other))

    def _catch_up(self) -> None:
        """This event also starts a tenure, before which nothing was observed."""
        self._verdicts.forget_all()
        for round_ in self._rounds.current.values():
            for member in filter(None, map(self._handle.bindings.get, round_.placements)):
                self._rounds.take_note(round_, member)

    def _live_round(self, gang: GangId) -> Round | None:
        round_ = self._rounds.current.get(gang)
        if round_ and round_.deadline <= self._handle.now():
            self._rounds.call_off(round_, "it was not placed within its timeout")
            return None
        return round_

    def _round_of(self, state: CycleState, binding: Binding) -> Round | None:
        """The round that this cycle joined, if it still goes on."""
        gang = gang_of(binding) if _ROUND in state else None
        round_ = self._rounds.current.get(gang) if gang else None
        return round_ if round_ and round_.number == state[_ROUND] and binding.key in round_.placements else None


def _stands(member: Binding) -> bool:
    """Whether it is placed, and stays so whatever becomes of its gang."""
    return has_place(member, member.previous) and not is_tentative(member)


def _progress(roster: Roster) -> _Progress:
    if roster.size < roster.needed:
        return _Progress.TOO_FEW
    return _Progress.INCOMPLETE if roster.stored < roster.needed else _Progress.COMPLETE
