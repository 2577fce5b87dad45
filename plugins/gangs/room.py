"""What plain arithmetic can tell of a gang's room, with no search."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from moorage.framework import UNLIMITED, Binding, Fleet, Handle, Mask, Targets, matching
from moorage.plugins.lib.roster import Roster
from moorage.plugins.lib.shares import times, units_in


def shortfall(handle: Handle, unit: Binding, roster: Roster, fitted: Mapping[str, Targets]) -> int:
    """How many more replicas of `unit` the fleet must at least have room for. 0 if the numbers prove nothing."""
    members = roster.unplaced
    if not unit.requests or any(member.previous or handle.ledger.nomination(member.key) for member in members):
        return 0
    # Each replica of these takes the room of at least one of `unit`. The others are taken to need none.
    no_smaller = {m.key: m for m in members if all(m.requests.get(r, 0) >= n for r, n in unit.requests.items())}
    fleet = handle.fleet
    fits = np.min([fleet.free(resource) // amount for resource, amount in unit.requests.items()], axis=0)
    room = sum(fits[_allowed(fleet, list(no_smaller.values()))].clip(0, UNLIMITED).tolist())
    if sum(units_in(no_smaller[key], fitted[key]) for key in fitted.keys() & no_smaller.keys()) > room:
        return 0  # The profile counts room in some other way.
    least = sorted(_least_units(member) if member.key in no_smaller else 0 for member in members)
    return max(0, sum(least[: roster.missing]) - room)


def displaced(handle: Handle, fleet: Fleet, placements: Mapping[str, Targets]) -> list[str]:
    """The members whose rehearsed room is not there in this later version of the fleet."""
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    found = []
    for key, targets in placements.items():
        member, held = handle.bindings[key], handle.ledger.awaited(key)
        uses = {name: times(member.requests, member.units(n) - held.get(name, 0)) for name, n in targets.items()}
        if all(
            name in fleet and (n <= 0 or taken[name][resource] + n <= fleet.free_on(fleet[name], resource))
            for name, use in uses.items()
            for resource, n in use.items()
        ):
            for name, use in uses.items():
                taken[name].update(use)
        else:
            found.append(key)
    return found


def _least_units(member: Binding) -> int:
    return min(1, member.replicas) if member.scheduling.allow_partial else member.units(member.replicas)


def _allowed(fleet: Fleet, members: list[Binding]) -> Mask:
    allowed, last = np.zeros(len(fleet), np.bool_), None
    for member in members:
        if (affinity := member.placement.cluster_affinity) is None:
            return np.ones(len(fleet), np.bool_)
        if affinity != last:
            allowed |= matching(fleet, affinity)
        last = affinity
    return allowed
