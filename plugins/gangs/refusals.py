"""Why a gang waits, and how little of that its members have to store.

A member's note names the cause and holds no count, since a changed note is a write. The counts are in its message,
which says when they were true.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain

from moorage.framework import Binding, CycleState, Nomination, PlacementError, Reason, api
from moorage.plugins.gangs.rehearsal import Rehearsal
from moorage.plugins.lib.roster import Roster

NOTE = "gang"
MEMBER = "member"
"""The note of a member that does not wait for its gang."""

_REASONS_TO_WAIT = (Reason.WAITING, Reason.UNSCHEDULABLE, Reason.NO_CLUSTER_FIT, Reason.QUOTA_EXCEEDED)


class Cause(StrEnum):
    TOO_FEW = "waits for members"
    NO_FIT = "does not fit"
    CALLED_OFF = "called off"
    UNDER_WAY = "being placed"


@dataclass(frozen=True, slots=True)
class Refusal:
    cause: Cause
    message: str
    reason: Reason = Reason.WAITING
    nominations: Mapping[str, Nomination] = field(default_factory=dict)
    retry_at: float = math.inf
    obstacle: str = ""
    """Why the first member that does not fit was refused."""
    speaker: str = ""
    """The member that is kept up to date, even if it says already that it waits."""

    def is_news_to(self, member: Binding) -> bool:
        """A gang that goes from lacking members to lacking room is not written all over again."""
        note, record = member.record.notes.get(NOTE, MEMBER), member.record
        if note == MEMBER or record.reason not in _REASONS_TO_WAIT or record.generation != member.generation:
            return True
        if record.nomination or member.key in self.nominations or member.key == self.speaker:
            return True
        return {
            Cause.TOO_FEW: note != self.cause,
            Cause.CALLED_OFF: note != self.cause,
            Cause.NO_FIT: note == Cause.UNDER_WAY,
            Cause.UNDER_WAY: False,
        }[self.cause]

    def as_error(self, state: CycleState, member: Binding) -> PlacementError:
        state.retry_at(self.retry_at)
        if not self.is_news_to(member):
            state.plan.keep_message = True
            return PlacementError(self.message, Reason(member.record.reason))
        state.notes[NOTE] = self.cause.value
        return PlacementError(self.message, self.reason)


def too_few(roster: Roster, now: float) -> Refusal:
    counts = f"{roster.size} of the {roster.needed} members that it needs"
    return Refusal(Cause.TOO_FEW, f"gang {roster.name} has {counts} (as of {api.format_time(now)})")


def under_way(roster: Roster, how: str, retry_at: float = math.inf) -> Refusal:
    return Refusal(Cause.UNDER_WAY, f"gang {roster.name} is being {how}", retry_at=retry_at)


def no_fit(roster: Roster, rehearsal: Rehearsal, now: float) -> Refusal:
    fit = roster.placed + len(rehearsal.placements)
    key, error = next(iter(rehearsal.refusals.items()))
    message = (
        f"gang {roster.name} has {roster.size} members, but only {fit} of the {roster.needed} that it needs "
        f"can be placed (as of {api.format_time(now)}); {key}: {error}"
    )
    # One member's bad spec is only something to wait for to the others.
    reason = Reason.WAITING if error.reason is Reason.INVALID_SPEC else error.reason
    refusal = Refusal(Cause.NO_FIT, message, reason, obstacle=str(error))
    members = roster.unplaced
    # Whoever rehearses, the same member speaks, so a restart writes nothing.
    saying = (m for m in members if (m.record.notes.get(NOTE), m.record.reason) == (Cause.NO_FIT, reason))
    speaker = next(chain(saying, filter(refusal.is_news_to, members), members))
    return replace(refusal, speaker=speaker.key)
