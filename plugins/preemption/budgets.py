"""How much a binding can be made to give up. Everything is read from the ledger, so earlier cuts count."""

from typing import NamedTuple

from moorage.framework import Binding, Handle, Strategy
from moorage.plugins.lib.preemption_rules import is_evictable
from moorage.plugins.lib.roster import GangId, Rosters, gang_of
from moorage.plugins.lib.shares import Shares, queue_of, units_in


class Cut(NamedTuple):
    binding: Binding
    cluster: str
    units: int


def smallest_remainder(binding: Binding, units: int) -> int:
    """The fewest of its units on a cluster that it may be left with, other than none."""
    if binding.strategy is Strategy.DUPLICATED:
        return units
    return min(units, binding.scheduling.min_replicas_per_cluster or 1)


def _ended(binding: Binding) -> int:
    return sum(end.replicas for end in binding.finished.values())


class Budgets:
    def __init__(self, handle: Handle, shares: Shares, rosters: Rosters, preemptor: Binding) -> None:
        self._ledger = handle.ledger
        self._fleet = handle.fleet
        self._shares = shares
        self._rosters = rosters
        self._queue = queue_of(preemptor)
        self._gangs: dict[GangId, tuple[set[str], int]] = {}

    def largest_cut(self, binding: Binding, cluster: str) -> Cut:
        placed = self._ledger.placed(binding.key)
        there = units = binding.units(placed[cluster]) if cluster in placed and cluster not in binding.finished else 0
        rules, floor = binding.scheduling, smallest_remainder(binding, there)
        if not is_evictable(binding, cluster) or (rules.gang and not self._gang_can_spare(binding)):
            units = 0
        if rules.queue and rules.queue != self._queue:
            units = min(units, self._shares.borrowed_units(binding))
            # Borrowed room must come back, even if it cannot be had without a little more.
            units = there if units and there - units < floor else units
        if rules.min_available:
            units = min(units, self._running(binding) - rules.min_available)
        return Cut(binding, cluster, max(0, units if units == there else min(units, there - floor)))

    def whole_gang(self, members: list[Binding]) -> list[Cut]:
        """All that a gang has, if some of it is borrowed, no member has a budget, and all of it is evictable."""
        placed = [member for member in members if self._ledger.placed(member.key)]
        if any(m.scheduling.min_available for m in placed) or not any(map(self._shares.borrowed_units, placed)):
            return []
        shares = ((m, name, count) for m in placed for name, count in self._ledger.placed(m.key).items())
        cuts = [Cut(m, name, m.units(count)) for m, name, count in shares if name not in m.finished]
        return cuts if all(is_evictable(cut.binding, cut.cluster) for cut in cuts) else []

    def spend(self, cut: Cut) -> None:
        if (gang := gang_of(cut.binding)) and gang in self._gangs:
            self._gangs[gang][0].discard(cut.binding.key)

    def _running(self, binding: Binding) -> int:
        """A deleted cluster stays in a placement until its binding's turn, which comes after the preemptor's."""
        placed = self._ledger.placed(binding.key)
        return units_in(binding, {name: count for name, count in placed.items() if name in self._fleet})

    def _gang_can_spare(self, binding: Binding) -> bool:
        """A member that loses any replica is lost to its gang."""
        gang = gang_of(binding)
        assert gang is not None
        if gang not in self._gangs:
            roster = self._rosters[gang]
            unplaced = {member.key for member in roster.unplaced}
            whole = {m.key for m in roster.members if self._running(m) + _ended(m) >= m.replicas}
            self._gangs[gang] = whole - unplaced, roster.needed
        whole, needed = self._gangs[gang]
        return len(whole) - (binding.key in whole) >= needed
