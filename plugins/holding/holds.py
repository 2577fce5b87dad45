"""Who holds what. A hold is a note on its binding, so it is stored, restored and deleted with that."""

import functools
import math
from collections.abc import Hashable, Iterator
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from moorage.framework import UNLIMITED, Binding, Handle, Reason, Resources, Targets, api
from moorage.plugins.lib.held import Held
from moorage.plugins.lib.roster import gang_of
from moorage.plugins.lib.shares import Shares, least_use, placed_size, queue_of, times

NOTE = "roomHeld"

_Count = Annotated[int, Field(ge=0, le=UNLIMITED)]
# After these, a binding's notes stay as they were, whatever it has become.
_UNDECIDED = (Reason.INVALID_SPEC, Reason.SCHEDULER_ERROR)


class Hold(BaseModel, frozen=True):
    since: Annotated[int, Field(ge=0, lt=2**37)]
    """When the wait began."""
    units: dict[str, Annotated[int, Field(ge=0)]]
    """The replicas or sets to be placed, by the key of the binding or of each member of its gang."""
    clusters: dict[str, dict[str, _Count]]
    """Where they are to go. Empty while their queue is short, as room would then be held in vain."""

    @property
    def names(self) -> set[str]:
        return {name for targets in self.clusters.values() for name in targets}


class Holder(NamedTuple):
    binding: Binding
    hold: Hold

    @property
    def rank(self) -> tuple[int, float, str]:
        """One order for all, and a hold counts only against those behind it. So no two can wait for each other."""
        return -self.binding.priority, self.hold.since, self.binding.key

    def competes_with(self, other: Holder) -> bool:
        same_queue = queue_of(self.binding) and queue_of(self.binding) == queue_of(other.binding)
        return bool(same_queue or self.hold.names & other.hold.names)


@functools.lru_cache(maxsize=1024)
def read_hold(note: str) -> Hold | None:
    try:
        return Hold.model_validate_json(note)
    except ValidationError:
        return None


def party_of(binding: Binding) -> Hashable:
    """A gang holds room as one."""
    return gang_of(binding) or binding.key


def waiting_since(binding: Binding, now: float) -> int:
    record = binding.record
    if NOTE in record.notes and (hold := read_hold(record.notes[NOTE])):
        return hold.since
    if binding.created and record.scheduled_at is None and not binding.previous:
        return max(0, int(binding.created))
    return max(0, int(now if record.scheduled else record.transition_at or now))


def due_at(binding: Binding, now: float) -> float:
    seconds = binding.scheduling.hold_room_after_seconds
    return math.inf if seconds is None else waiting_since(binding, now) + seconds


class Holds:
    def __init__(self, handle: Handle, shares: Shares, plugin: str) -> None:
        self._handle = handle
        self._shares = shares
        self._plugin = plugin

    def holders(self) -> dict[Hashable, Holder]:
        """By party, the foremost first."""
        noted = ((self._handle.bindings[key], read_hold(note)) for key, note in self._handle.ledger.noted(NOTE).items())
        holders = (Holder(binding, hold) for binding, hold in noted if hold and self._still_waits(binding))
        return {party_of(holder.binding): holder for holder in sorted(holders, key=lambda holder: holder.rank)}

    def ahead_of(self, binding: Binding) -> list[Holder]:
        holders, now = self.holders(), self._handle.now()
        own = holders.get(party_of(binding))
        since = waiting_since(binding, now) if due_at(binding, now) <= now else math.inf
        # Of those that began to wait in the same second, the ones that hold already are not displaced.
        rank = own.rank if own else (-binding.priority, since + 0.5, binding.key)
        ahead = [holder for holder in holders.values() if holder.rank < rank and self._is_whole(holder)]
        if ahead and binding.scheduling.queue and self._shares.is_guaranteed(binding, [least_use(binding)]):
            # A guarantee outweighs other queues' priorities here, as it does in preemption.
            return [holder for holder in ahead if queue_of(holder.binding) == queue_of(binding)]
        return ahead

    def held_by(self, holders: list[Holder], binding: Binding) -> Held:
        """As it counts against this binding."""
        held, fleet, without_nodes = Held(), self._handle.fleet, set[str]()
        for holder, hold in holders:
            for key, units in hold.units.items():
                member = self._handle.bindings[key]
                if queue := queue_of(member):
                    held.in_queue.setdefault(queue, holder.key)
                    for resource, amount in _beyond(times(member.requests, units), self._shares.tally.claimed_by(key)):
                        _add(held.quota, queue, resource, amount)
                targets = {
                    n: count for n, count in hold.clusters.get(key, {}).items() if self._meet(binding, member, n)
                }
                without_nodes.update(self._short_of_nodes(member, targets, without_nodes))
                for name, resource, amount in self._lacking(member, targets):
                    held.on_cluster.setdefault(name, holder.key)
                    _add(held.room, resource, name, amount)
        amounts = ((r, name, n) for r in binding.requests for name, n in held.room.get(r, {}).items())
        held.unmet = {
            (r, name) for r, name, amount in amounts if name in without_nodes or fleet.free_on(fleet[name], r) < amount
        }
        if quota := held.quota.get(queue_of(binding) or ""):
            own = self._shares.tally.claimed_by(binding.key)
            left = self._shares.left_for(binding, self._shares.spec(binding).max)
            held.unmet_quota = {r for r, amount in left.items() if r in quota and amount - own.get(r, 0) < quota[r]}
        return held

    def _meet(self, binding: Binding, member: Binding, name: str) -> bool:
        """Whether the two draw on the same room there: on the same nodes, or under one limit for the whole cluster."""
        if (cluster := self._handle.fleet.get(name)) is None:
            return False
        shares_a_limit = bool(cluster.max_placed or cluster.spec.capacity)
        return shares_a_limit or self._handle.ledger.nodes.compete(binding, member, name)

    def _short_of_nodes(self, member: Binding, targets: Targets, known: set[str]) -> list[str]:
        """Whatever the totals leave there, a newcomer's pods might take the node that it waits for."""
        fleet, ledger = self._handle.fleet, self._handle.ledger
        names = [name for name in targets if name not in known and fleet[name].node_source]
        if not (names and (count := ledger.nodes.room(member, fleet.named(names)))):
            return []
        _, room = count
        has = {name: member.units(n) for name, n in ledger.placed(member.key).items()}
        return [name for name in names if room[fleet.rows[name]] + has.get(name, 0) < member.units(targets[name])]

    def _lacking(self, member: Binding, targets: Targets) -> Iterator[tuple[str, str, int]]:
        """Each cluster, resource and amount that the ledger does not count for it yet."""
        placed, awaited = self._handle.ledger.placed(member.key), self._handle.ledger.awaited(member.key)
        for name in targets:
            wanted = times(member.requests, member.units(targets[name]) - awaited.get(name, 0))
            has = times(placed_size(member), member.units(placed[name]) if name in placed else 0)
            yield from ((name, resource, amount) for resource, amount in _beyond(wanted, has))

    def _still_waits(self, binding: Binding) -> bool:
        """These changes end a hold without a decision that would remove its note."""
        suspended = binding.spec.suspension and binding.spec.suspension.scheduling
        asks = binding.scheduling.hold_room_after_seconds is not None
        decided = not (suspended or binding.problem or binding.record.reason in _UNDECIDED)
        return asks and decided and self._plugin in self._handle.plugins_for(binding)

    def _is_whole(self, holder: Holder) -> bool:
        party, members = party_of(holder.binding), map(self._handle.bindings.get, holder.hold.units)
        return all(member and not member.deleting and party_of(member) == party for member in members)


def _beyond(wanted: Resources, has: Resources) -> Iterator[tuple[str, int]]:
    return ((r, amount - has.get(r, 0)) for r, amount in wanted.items() if amount > has.get(r, 0))


def _add(table: dict[str, dict[str, int]], row: str, column: str, amount: int) -> None:
    amounts = table.setdefault(row, {})
    amounts[column] = min(amounts.get(column, 0) + amount, api.MAX_COUNT)
