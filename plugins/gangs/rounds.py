"""Sees a rehearsed gang through Permit and into the store.

    opened     every member's room is earmarked, and each waits at Permit as its turn comes
    released   all have arrived and are written; a write that fails is tried again, its room still earmarked
    closed     all are stored

A round that cannot go on is called off, and the gang pauses so that others get the room.
"""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from moorage.framework import (
    Binding,
    Handle,
    Nomination,
    PlacementError,
    Reason,
    Targets,
    Victim,
    WriteConflict,
    WriteRefused,
)
from moorage.plugins.lib.roster import GangId, Roster, Rosters, has_place, is_tentative

_TRIES_PER_MEMBER = 5
_FIRST_PAUSE = 2
_LONGEST_PAUSE = 300
# A round gets time for its members' writes on top of its timeout, or a large gang would never get through.
_MEMBERS_PER_SECOND = 10


@dataclass(slots=True, eq=False)
class Round:
    number: int
    gang: GangId
    placements: dict[str, Targets]
    deadline: float
    displaced: Collection[str] = ()
    """Their room was taken while the gang was rehearsed, so they may go anywhere."""
    unstored: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    """Unstored, and not at Permit or past it."""
    suspects: set[str] = field(default_factory=set)
    """Unstored, and known to have had a write refused."""
    held: set[str] = field(default_factory=set)
    """Told to wait at Permit."""
    unreleased: set[str] = field(default_factory=set)
    is_writing: bool = False

    def clears(self, key: str) -> bool:
        """Whether this member may be written now."""
        return (self.is_writing or not self.absent) and key in (self.suspects or self.unstored)

    def drop(self, key: str) -> None:
        for keys in (self.unstored, self.absent, self.suspects, self.held):
            keys.discard(key)


@dataclass(frozen=True, slots=True)
class Pause:
    why: str
    seconds: float
    until: float


class Rounds:
    def __init__(self, handle: Handle, rosters: Rosters, plugin: str) -> None:
        self._handle = handle
        self._rosters = rosters
        self._plugin = plugin
        self._numbers = itertools.count(1)
        self.current: dict[GangId, Round] = {}
        self.pauses: dict[GangId, Pause] = {}
        self.refusals: Counter[str] = Counter()
        """How often a member's write has failed. Such members go first, so the rest are not undone again and again."""

    def open(self, roster: Roster, placements: dict[str, Targets], displaced: Collection[str]) -> Round:
        handle = self._handle
        deadline = handle.now() + roster.timeout + len(placements) // _MEMBERS_PER_SECOND
        round_ = Round(next(self._numbers), roster.gang, placements, deadline, displaced, unreleased=set(placements))
        self.current[roster.gang] = round_
        for key, targets in placements.items():
            self.take_note(round_, handle.bindings[key])
            if key not in displaced:
                handle.earmark(handle.bindings[key], Nomination(targets, deadline + 1))
        return round_

    def take_note(self, round_: Round, member: Binding) -> None:
        """Of what is stored about a member."""
        if has_place(member, member.previous):
            round_.drop(member.key)
        elif member.key in round_.placements and member.key not in round_.unstored:
            round_.unstored.add(member.key)
            round_.absent.add(member.key)
            if member.key in self.refusals:
                round_.suspects.add(member.key)

    def release(self, round_: Round) -> None:
        """Lets go of the members that may be written now."""
        if round_.absent and not round_.is_writing:
            return
        round_.is_writing = True
        cleared = round_.suspects or round_.unstored
        round_.unreleased -= round_.unreleased & cleared
        for key in sorted(round_.held & cleared):
            round_.held.remove(key)
            if waiter := self._handle.waiting.get(key):
                waiter.allow(self._plugin)

    def close(self, round_: Round, why: str = "") -> None:
        """Ends a round, however far it has got. `why` is told to members that still wait at Permit."""
        handle = self._handle
        del self.current[round_.gang]
        for key in round_.placements:
            if waiter := handle.waiting.get(key):
                waiter.reject(self._plugin, f"gang {round_.gang[-1]} was called off: {why}")
        for key in round_.placements:
            if member := handle.bindings.get(key):
                handle.earmark(member, None)
        members = self._rosters.members(round_.gang)
        # All that is left for these to do is to drop a note.
        done = set() if why else {member.key for member in members if has_place(member, member.previous)}
        handle.wake(member.key for member in members if member.key not in done)
        handle.wake(sorted(done), unhurried=True)

    def call_off(self, round_: Round, why: str) -> None:
        last = self.pauses.get(round_.gang)
        seconds = min(2 * last.seconds, _LONGEST_PAUSE) if last else _FIRST_PAUSE
        self.pauses[round_.gang] = Pause(why, seconds, self._handle.now() + seconds)
        self.close(round_, why)

    def failed(self, round_: Round, member: Binding, failure: BaseException | None) -> None:
        """A member came to grief between Reserve and its write."""
        why = f"{member.key}: {str(failure) or 'it changed while it was being placed'}"
        if member.key in round_.unstored:
            round_.absent.add(member.key)
        if member.key in round_.unreleased:
            self.call_off(round_, why)
        elif not isinstance(failure, WriteConflict):
            self.refusals[member.key] += 1
            if member.key in round_.unstored:
                round_.suspects.add(member.key)
            final = isinstance(failure, PlacementError) or (isinstance(failure, WriteRefused) and failure.for_good)
            if final or self.refusals[member.key] >= _TRIES_PER_MEMBER:
                self._give_up_on(round_, member, why)

    def undo(self, members: Iterable[Binding], message: str) -> None:
        for member in members:
            if self._handle.ledger.placed(member.key):
                self._handle.shrink(Victim(member.key, member.uid, {}), Reason.WAITING, message)

    def _give_up_on(self, round_: Round, member: Binding, why: str) -> None:
        roster = self._rosters[round_.gang]
        del round_.placements[member.key]
        self._handle.earmark(member, None)
        round_.drop(member.key)
        if len(round_.unstored) < roster.missing:
            new = [m for m in roster.members if m.key in round_.placements or is_tentative(m)]
            self.undo(new, f"gang {roster.name} was undone: {why}")
            self.call_off(round_, why)
        elif round_.unstored:
            self.release(round_)
        else:
            self.close(round_)
