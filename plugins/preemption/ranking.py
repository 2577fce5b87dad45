"""The order to try cuts in: the lowest priority first, then whatever makes room with the fewest replicas.

This is arithmetic on free amounts, so that thousands of bindings are ranked without a search for each. It only
proposes. What is evicted is settled by real searches.
"""

import heapq
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from moorage.framework import UNLIMITED, Binding, Fleet, Handle, Resources, Strategy
from moorage.plugins.lib.shares import placed_size, times
from moorage.plugins.preemption.budgets import Cut

# Cuts that free nothing the binding asks for may still lift a plugin's refusal. This many of them are tried, last.
_LONG_SHOTS = 256


class _Step(NamedTuple):
    """Cuts on one cluster that together make room for more of the binding."""

    priority: int
    cost: float
    cuts: list[Cut]


def ranked(binding: Binding, handle: Handle, offers: Mapping[str, Sequence[Cut]]) -> list[Cut]:
    """Given the cuts on offer on each usable cluster. Empty if all of them together would not make enough room."""
    fleet, nodes = handle.fleet, handle.ledger.nodes
    divided = binding.has_replicas and binding.strategy is not Strategy.DUPLICATED
    # A resource that none of these clusters lists is counted by someone else, or else no cut frees any of it.
    clusters = (fleet[name] for name in offers)
    listed = {r for each in clusters for r in (*(each.allocatable or ()), *each.max_allocatable, *each.max_placed)}
    size = {resource: amount for resource, amount in binding.requests.items() if resource in listed}
    slot, wanted = (size, binding.replicas) if divided else (times(size, binding.units(binding.replicas) or 1), 1)
    sites = [_Site(binding, fleet, name, slot) for name in offers]
    missing = max(1, wanted - sum(site.slots for site in sites))
    sites.sort(key=lambda site: -site.slots)
    steps = [site.steps(offers[site.name], wanted, missing) for site in sites]
    if sum(site.slots for site in sites) < wanted:
        return []
    merged = heapq.merge(*steps, key=lambda step: (step.priority, step.cost))
    cuts, rest = [cut for step in merged for cut in step.cuts], [cut for site in sites for cut in site.unused]
    if any(fleet[name].node_source for name in offers):
        # Totals cannot tell which cuts clear a node, so all that are on the right nodes are tried.
        is_near = {id(cut): nodes.may_share(binding, cut.binding, cut.cluster) for cut in (*cuts, *rest)}
        near = [cut for cut in rest if is_near[id(cut)] and fleet[cut.cluster].node_source]
        far = [cut for cut in cuts if not is_near[id(cut)]]
        rest = far + [cut for cut in rest if not (is_near[id(cut)] and fleet[cut.cluster].node_source)]
        cuts = sorted([cut for cut in cuts if is_near[id(cut)]] + near, key=_priority)
    return cuts + heapq.nsmallest(_LONG_SHOTS, rest, key=_priority)


def _priority(cut: Cut) -> int:
    return cut.binding.priority


class _Site:
    def __init__(self, binding: Binding, fleet: Fleet, name: str, slot: Resources) -> None:
        self.name = name
        self.unused: list[Cut] = []
        self._slot = slot
        units = binding.units(binding.previous[name]) if name in binding.previous else 0
        own, cluster = times(placed_size(binding), units), fleet[name]
        self._free = {r: fleet.free_on(cluster, r) + own.get(r, 0) for r in slot}
        # What runs on an overcommitted cluster stays there.
        self._kept = min((own.get(r, 0) // amount for r, amount in slot.items()), default=0)
        self.slots = self._slots_with({})

    def steps(self, offers: Sequence[Cut], wanted: int, missing: int) -> list[_Step]:
        """Takes cuts until the whole binding fits here."""
        steps, taken, replicas = [], list[Cut](), 0
        lacking = self._lacking(min(wanted, self.slots + missing))
        for cut in sorted(offers, key=lambda cut: _preference(cut, lacking)):
            size, short = placed_size(cut.binding), self._lacking(self.slots + 1)
            if self.slots >= wanted or not any(resource in size for resource in self._lacking(wanted)):
                self.unused.append(cut)
                continue
            taken.append(cut)
            if all(size.get(resource, 0) * cut.units >= amount for resource, amount in short.items()):
                units = max((-(-amount // size[resource]) for resource, amount in short.items()), default=1)
                gain = min(missing, self._slots_with(times(size, units)) - self.slots)
                steps.append(_Step(cut.binding.priority, (replicas + units) / max(1, gain), taken))
                taken, replicas = [], 0
            else:
                replicas += cut.units
            self._free = {r: amount + size.get(r, 0) * cut.units for r, amount in self._free.items()}
            self.slots = self._slots_with({})
        self.unused += taken
        return steps

    def _slots_with(self, freed: Resources) -> int:
        fits = ((self._free[r] + freed.get(r, 0)) // amount for r, amount in self._slot.items())
        return max(self._kept, min(fits, default=UNLIMITED))

    def _lacking(self, slots: int) -> Resources:
        return {r: gap for r, amount in self._slot.items() if (gap := amount * slots - self._free[r]) > 0}


def _preference(cut: Cut, lacking: Resources) -> tuple[float, ...]:
    """Within a priority: replicas that free the most of what lacks, without waste, from the fewest, newest bindings."""
    size = placed_size(cut.binding)
    useful = waste = 0.0
    for resource, gap in lacking.items():
        share = size.get(resource, 0) / gap
        useful, waste = useful + min(share, 1), waste + share
    return cut.binding.priority, -useful, waste, -cut.units, -cut.binding.created
