"""Where waiting bindings would go if the work in their way came to an end. Nothing is evicted for it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from moorage.framework import (
    UNLIMITED,
    Binding,
    CycleState,
    Handle,
    Reason,
    Strategy,
    Targets,
    Trial,
    TrialResult,
    Usage,
    api,
)
from moorage.plugins.lib.demand import COUNTED
from moorage.plugins.lib.held import held_in, sizes
from moorage.plugins.lib.shares import Shares, least_use, placed_size, times

AT_MOST = "RoomHold/atMost"
"""In a search's state, a placement that it may not go beyond."""
EMPTIED = "RoomHold/emptied"
"""In a search's state, that it is to take every cluster as empty."""


class Vacancy:
    def __init__(
        self, handle: Handle, shares: Shares, trial: Trial, spared: Collection[str], claims: Mapping[str, int]
    ) -> None:
        """`claims` has the clusters that holders behind this one want, with a higher number for a better claim."""
        self._claims = claims
        self._handle = handle
        self._shares = shares
        self._trial = trial
        self._spared = spared
        self.has_ended_work = False

    async def place(self, binding: Binding, held: Targets | None) -> Targets | None:
        """Where it holds room already, if that would still do. Otherwise on the clusters that are nearest to enough."""
        targets = await self._where_held(binding, held) if held else None
        if targets is None:
            targets = await self._nearest(binding)
        if targets is not None:
            self._trial.place(binding, targets)
        return targets

    async def _where_held(self, binding: Binding, held: Targets) -> Targets | None:
        self._vacate(held)
        state = CycleState()
        state[AT_MOST] = held
        return _whole(await self._trial.decide(binding, state))

    async def _nearest(self, binding: Binding) -> Targets | None:
        result = await self._trial.decide(binding)
        if _lacks_quota(result) and self._is_within_maximum(binding, result.state):
            for peer in self._shares.members[binding.scheduling.queue]:
                self._end(peer, self._handle.ledger.placed(peer.key).keys())
            result = await self._trial.decide(binding)
        order = self._worth_vacating(binding, result) if result.error and await self._could_ever_fit(binding) else []
        done = 0
        while result.error and done < len(order):
            # Doubling keeps the searches few.
            batch = order[done : 2 * done + 1]
            self._vacate(batch)
            done += len(batch)
            result = await self._trial.decide(binding)
        return _whole(result)

    async def _could_ever_fit(self, binding: Binding) -> bool:
        """One search, which spares a hopeless binding the ending of all work in the fleet."""
        state = CycleState()
        state[EMPTIED] = True
        return _whole(await self._trial.decide(binding, state)) is not None

    def _is_within_maximum(self, binding: Binding, state: CycleState) -> bool:
        use, ahead = least_use(binding), held_in(state).quota.get(binding.scheduling.queue or "", {})
        limits = self._shares.spec(binding).max
        return all(use[r] + ahead.get(r, 0) <= api.count(r, limits[r]) for r in use.keys() & limits.keys())

    def _worth_vacating(self, binding: Binding, result: TrialResult) -> list[str]:
        if result.resolvable is None:
            return []
        fleet, held = self._handle.fleet, held_in(result.state)
        most, now = np.full(len(fleet), UNLIMITED), np.full(len(fleet), UNLIMITED)
        for resource, amount in result.state.get(COUNTED, binding.requests).items():
            ahead = fleet.spread_out(held.room.get(resource, {}))
            np.minimum(most, (sizes(fleet, resource) - ahead) // amount, out=most)
            np.minimum(now, (fleet.free(resource) - ahead) // amount, out=now)
        wanted = binding.replicas if binding.has_replicas else 1
        least = wanted if binding.strategy is Strategy.DUPLICATED else 1
        rows = (result.resolvable & (most >= least)).nonzero()[0]
        now += fleet.spread_out(binding.previous)
        # One that could take it all comes before one that is empty and too small. And it displaces the last holder or
        # none, lest each in turn displace the next: it may take the room that they gather anyway.
        order = np.lexsort((-now[rows], fleet.spread_out(self._claims)[rows], most[rows] < wanted))
        return [fleet.names[row] for row in rows[order].tolist()]

    def _vacate(self, names: Iterable[str]) -> None:
        clusters, ledger = set(names), self._handle.ledger
        there = {other.key: other for other in ledger.nominees() if not clusters.isdisjoint(ledger.awaited(other.key))}
        there |= {other.key: other for name in sorted(clusters) for other in ledger.bindings_on(name)}
        for other in there.values():
            self._end(other, clusters)

    def _end(self, other: Binding, clusters: Collection[str]) -> None:
        """It stays listed with no replicas, so that rules about its whereabouts hold. A set cannot be listed so."""
        if other.key in self._spared:
            return
        if self._handle.ledger.nomination(other.key):
            self._trial.release(other)
            self.has_ended_work = True
        placed = self._handle.ledger.placed(other.key)
        left = {name: n for name, n in placed.items() if name not in clusters}
        left = left if other.is_set else dict.fromkeys(placed, 0) | left
        if left != placed:
            self._trial.place(other, left)
            self.has_ended_work = True


def unexplained_use(handle: Handle, binding: Binding, names: Iterable[str]) -> dict[str, dict[str, int]]:
    """What Reported clusters show beyond their placements.

    Work that has ended still shows for a while, and a hold must not lapse just as its room is being freed.
    """
    fleet, ledger = handle.fleet, handle.ledger
    unused: dict[str, dict[str, int]] = {}
    for name in (name for name in names if name in fleet and fleet[name].usage is Usage.REPORTED):
        placed: Counter[str] = Counter()
        for other in ledger.bindings_on(name):
            placed.update(times(placed_size(other), other.units(ledger.placed(other.key)[name])))
        for resource in binding.requests:
            use = int(sizes(fleet, resource)[fleet.rows[name]]) - fleet.free_on(fleet[name], resource)
            unused.setdefault(resource, {})[name] = min(api.MAX_COUNT, max(0, use - placed[resource]))
    return unused


def _whole(result: TrialResult) -> Targets | None:
    return None if result.error else result.targets


def _lacks_quota(result: TrialResult) -> bool:
    return bool(result.error and (result.error.reason is Reason.QUOTA_EXCEEDED or result.state.plan.ceiling))
