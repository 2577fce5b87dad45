"""Taking replicas away from a binding: the cuts that are still to be made, and the mark that each leaves.

A cut for a nomination is stored together with a mark in the victim's notes, so that a victim that has found new room
is not evicted again for the same nomination, even after a restart.
"""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass

from moorage.framework.cycle.revision import shrunk_record
from moorage.framework.engine.world import World
from moorage.framework.errors import Reason
from moorage.framework.extension.budget import seen
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.preemption import Preemption
from moorage.framework.objects.record import Nomination, Record, Targets, Victim

_MARKS = "preemptedFor"


@dataclass(frozen=True, slots=True, eq=False)
class Eviction:
    victim: Victim
    expected: Targets
    """The placement that it was chosen for. If the victim has moved since, it is spared."""
    reason: Reason
    message: str
    requester: str = ""
    """The nominee that it makes room for."""
    preemption: Preemption | None = None
    selected: Binding | None = None
    """The victim as a preemption selected it. If it has been edited since, it is spared too."""

    def applies_to(self, victim: Binding) -> bool:
        is_unedited = self.selected is None or self.selected.asks_the_same(victim)
        return is_unedited and (victim.uid, victim.previous) == (self.victim.uid, self.expected)


class Evictions:
    def __init__(self, world: World) -> None:
        self.pending: list[Eviction] = []
        self._world = world
        self._being_written: set[Eviction] = set()
        self._nominees_by_mark = world.cache.index(_stored_mark)

    def for_nomination(self, nominee: Binding, nomination: Nomination, *, use_eviction_task: bool) -> list[Eviction]:
        queue = nominee.scheduling.queue
        standing = f"priority {nominee.priority}" + (f", queue {queue}" if queue else "")
        message = f"preempted to make room for {nominee.key} ({standing})"
        evictions = []
        for victim in self.unshrunk(nominee, nomination):
            placed, preemption = self._world.ledger.placed(victim.key), None
            if use_eviction_task:
                (cluster,) = nomination.clusters
                preemption = Preemption(nominee.key, nominee.priority, cluster, placed.get(cluster, 0))
            selected = self._world.bindings.get(victim.key)
            evictions.append(Eviction(victim, placed, Reason.PREEMPTED, message, nominee.key, preemption, selected))
        return evictions

    def start(self, busy: Container[str]) -> Iterator[tuple[Eviction, Binding, Record]]:
        """Each cut to write now, with its victim. Those whose victims are `busy` stay pending."""
        pending, self.pending = self.pending, []
        for eviction in pending:
            victim = self._world.bindings.get(eviction.victim.key)
            if eviction.victim.key in busy:
                self.pending.append(eviction)
            elif not victim or not eviction.applies_to(victim):
                self._world.queue.wake([eviction.requester])
            elif record := self._cut(victim, eviction):
                self._being_written.add(eviction)
                yield eviction, victim, record

    def ended(self, eviction: Eviction, *, stored: bool) -> None:
        """The nominee is decided again once its last cut is stored, or as soon as one fails."""
        self._being_written.discard(eviction)
        if not stored:
            self._world.queue.retry([eviction.requester])
        elif all(other.requester != eviction.requester for other in (*self._being_written, *self.pending)):
            self._world.queue.wake([eviction.requester])

    def unshrunk(self, nominee: Binding, nomination: Nomination) -> list[Victim]:
        mark = _mark(nominee, nomination)
        return [
            victim
            for victim in nomination.victims
            if (claim := seen(self._world.ledger).claim(victim.key))
            and claim.binding.uid == victim.uid
            and mark not in _marks(claim.latest.notes)
            and any(count > victim.keep.get(cluster, -1) for cluster, count in claim.placed.items())
        ]

    def shrunk_for(self, victim: Binding) -> list[Nomination]:
        ledger, marks = seen(self._world.ledger), _marks(victim.record.notes)
        held = ((nominee, ledger.nomination(nominee.key)) for nominee in (ledger.nominees() if marks else ()))
        return [nomination for nominee, nomination in held if nomination and _mark(nominee, nomination) in marks]

    def pruned(self, notes: Mapping[str, str], *new_marks: str) -> dict[str, str]:
        """Without the marks that nobody will ask about: their nominations have expired, and are stored no more."""
        now = self._world.clock.now()
        marks = [*(mark for mark in _marks(notes) if _expiry(mark) > now or self._nominees_by_mark[mark]), *new_marks]
        others = {name: value for name, value in notes.items() if name != _MARKS}
        return others | {_MARKS: " ".join(marks)} if marks else others

    def _cut(self, victim: Binding, eviction: Eviction) -> Record | None:
        world = self._world
        keep, now = eviction.victim.keep, world.clock.now()
        record = shrunk_record(victim, keep, eviction.reason, eviction.message, world.ledger, now)
        if record.clusters == victim.previous:
            return None
        if eviction.preemption:
            record = victim.record._replace(clusters=record.clusters, promises=record.promises)
        if not eviction.requester:
            return record
        nominee, nomination = world.bindings.get(eviction.requester), world.ledger.nomination(eviction.requester)
        if not (nominee and nomination and eviction.victim in nomination.victims):
            return None  # It waited behind the victim's own write, and is not wanted any more.
        return record._replace(notes=self.pruned(record.notes, _mark(nominee, nomination)))


def _mark(nominee: Binding, nomination: Nomination) -> str:
    return f"{nominee.uid}@{int(nomination.expires)}"


def _stored_mark(binding: Binding) -> tuple[str, ...]:
    return (_mark(binding, binding.record.nomination),) if binding.record.nomination else ()


def _marks(notes: Mapping[str, str]) -> list[str]:
    return notes.get(_MARKS, "").split()


def _expiry(mark: str) -> int:
    digits = mark.rpartition("@")[2]
    return int(digits[:18]) if digits.isdecimal() else 0
