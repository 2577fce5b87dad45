"""Moves the replicas that no node takes to where they can start, and keeps them from coming back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from pydantic import NonNegativeInt

from moorage.framework import (
    UNLIMITED,
    Binding,
    Candidates,
    Cluster,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    Ints,
    PluginArgs,
    Reason,
    TrialResult,
)
from moorage.plugins.lib.keys import STUCK
from moorage.plugins.lib.limits import note_limit
from moorage.plugins.running import evidence
from moorage.plugins.running.evidence import is_divided, share_on
from moorage.plugins.running.limits import NOTE, Limit, holds, learnt, limits_of, note_limits

# A binding that stays counts as placed, so the queue's own retry of failures never reaches it.
_RETRY_SECONDS = 300
_CLUSTERS_TRIED_SINGLY = 8
_MAY_END_A_LIMIT = (
    ClusterEvent.CAPACITY_CHANGED
    | ClusterEvent.ROOM_FREED
    | ClusterEvent.SPEC_CHANGED
    | ClusterEvent.READY_CHANGED
    | ClusterEvent.REMOVED
)


@dataclass
class _Search:
    most: dict[str, int]
    """The most that each of these clusters may end up with."""
    full: set[str] = field(default_factory=set)
    """Found on the way: where its nodes were counted, and have no room."""
    words: list[str] = field(default_factory=list)
    """For `explain`."""


class StuckReplicas:
    """Its entry in the state has the limits of this search. Whoever sets it before `plan` insists on them."""

    name = "StuckReplicas"
    # `observe` wakes exactly those whose limit has ended.
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        after_seconds: NonNegativeInt = 60
        """How long no node must have taken a pod."""
        growing_after_seconds: NonNegativeInt = 600
        """The same, on a cluster that can still add nodes."""
        unready_after_seconds: NonNegativeInt = 300
        """Where such pods are not counted, how long replicas must have been unready on a cluster with no room."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle
        self._limited_on = handle.index(lambda binding: limits_of(binding) if binding.record.notes else ())
        self._cuts_seen: dict[str, dict[str, int]] = {}

    def applies_to(self, binding: Binding) -> bool:
        may_be_cut = binding.previous and is_divided(binding) and binding.unplaced(binding.previous)
        return bool(binding.reports or may_be_cut) or NOTE in binding.record.notes

    async def plan(self, state: CycleState, binding: Binding) -> None:
        if self.name in state:
            return
        if binding.is_over or not binding.requests:
            state.notes.pop(NOTE, None)
            return
        # A fresh start forgets what was stuck once, but not what is stuck now.
        limits = {} if state.plan.fresh else self._limits(state, binding)
        # A limit by itself takes nothing away.
        most = {name: max(limit.most, share_on(binding, name)) for name, limit in limits.items()}
        words = [f"Replicas were stuck on {name}, so it gets at most {n} until it changes." for name, n in most.items()]
        if overdue := self._overdue(state, binding):
            state.retry_at(self._handle.now() + _RETRY_SECONDS)
            for name, keep in (await self._make_way(state, binding, most, overdue)).items():
                share = share_on(binding, name)
                most[name], stuck = keep, share - overdue[name]
                words.append(f"Stuck on {name}: {stuck} of {share}, and {share - keep or 'none'} can go elsewhere.")
                if keep < share:
                    limits[name] = learnt(self._handle, binding, name, overdue[name], stuck)
            state[STUCK] = most
        note_limits(state.notes, limits)
        state[self.name] = _Search(most, words=words)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if not (most := state[self.name].most if self.name in state else None):
            return None
        room = fleet.spread_out({name: count - share_on(binding, name) for name, count in most.items()})
        room = np.where(fleet.named(most), room, UNLIMITED)
        note_limit(state, "replicas were stuck, so no more go to", room)
        return room

    def pre_score(self, state: CycleState, binding: Binding, candidates: Candidates) -> None:
        for counted in state.room_sources.values() if self.name in state and binding.reports else ():
            state[self.name].full.update(candidates.take(counted[candidates.rows] & (candidates.room < 1)).names)

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        most = state[self.name].most.get(cluster.name) if self.name in state else None
        return "" if most is None else f"replicas were stuck there, so it takes at most {most} until it changes"

    def observe(self, event: Event) -> None:
        new, old, handle = event.binding, event.old_binding, self._handle
        if event.cluster and event.kind & _MAY_END_A_LIMIT:
            name = event.cluster.name
            handle.wake(b.key for b in self._limited_on[name] if not holds(handle, b, name, limits_of(b)[name]))
        if new and (not old or (old.previous, old.record.notes) != (new.previous, new.record.notes)):
            self._cuts_seen.pop(new.key, None)
            if old and (cuts := evidence.cut_between(old, new)):
                self._cuts_seen[new.key] = cuts
        # One turn sets the alarm, so the reports that follow cost no search.
        if (
            new
            and old
            and new.reports != old.reports
            and evidence.suspects(new).items() - evidence.suspects(old).items()
        ):
            handle.wake([new.key] if self.name in handle.plugins_for(new) else [])

    def _limits(self, state: CycleState, binding: Binding) -> dict[str, Limit]:
        """Those that still hold, and those that a descheduler has just shown."""
        handle, stored = self._handle, limits_of(binding)
        limits = {name: limit for name, limit in stored.items() if holds(handle, binding, name, limit)}
        cuts = self._cuts_seen.get(binding.key) or evidence.descheduled(binding, state.plan.list_empty_clusters)
        for name, cut in cuts.items():
            if name in handle.fleet and (name not in stored or stored[name].most > share_on(binding, name)):
                limits[name] = learnt(handle, binding, name, share_on(binding, name), cut)
        # What was cut runs nowhere, so any part of it is worth placing.
        if limits and (cuts or binding.record.reason == Reason.PARTIALLY_SCHEDULED) and not binding.scheduling.gang:
            state.plan.allow_partial = True
        return limits

    def _overdue(self, state: CycleState, binding: Binding) -> dict[str, int]:
        """What each cluster can run, where that is less than its share. Sets the alarm for those not due yet."""
        now, overdue = self._handle.now(), {}
        for name, refused_at in evidence.suspects(binding).items():
            cluster = self._handle.fleet.get(name)
            if cluster is None or not cluster.ready:
                continue
            wait = self._args.unready_after_seconds if refused_at is None else self._args.after_seconds
            wait = max(wait, self._args.growing_after_seconds * self._can_grow(binding, cluster))
            if binding.record.requests and binding.record.requests != binding.requests:
                starts = [now + 1]  # The report is about pods of another size.
            elif refused_at is None:
                starts = [_unready_since(binding, now)]
            else:
                starts = [since for since, _ in binding.reports[name].unschedulable or ()]
            state.retry_at(min((start + wait for start in starts if start + wait > now), default=math.inf))
            if starts[0] + wait <= now and (n := evidence.runnable(binding, name, now - wait)) < share_on(
                binding, name
            ):
                overdue[name] = n
        return overdue

    def _can_grow(self, binding: Binding, cluster: Cluster) -> bool:
        """A pool whose nodes would not take these pods is not worth waiting for."""
        size, fleet = cluster.allocatable or {}, self._handle.fleet
        if not any(cluster.max_allocatable.get(resource, 0) > size.get(resource, 0) for resource in binding.requests):
            return False
        # A set's room is that of its tightest part, which hides whether another's pool grows.
        if binding.is_set or not cluster.node_source:
            return True
        room = self._handle.ledger.nodes.room(binding, fleet.named([cluster.name]), emptied=True)
        present, possible = (each[fleet.rows[cluster.name]] for each in room) if room else (0, 0)
        return not 0 < present == possible

    async def _make_way(
        self, state: CycleState, binding: Binding, most: Mapping[str, int], overdue: Mapping[str, int]
    ) -> dict[str, int]:
        """What each cluster with stuck replicas keeps. Cuts are tried first, so that none fails the binding."""
        fleet = self._handle.fleet
        uncut = await self._try(state, binding, most)
        uncounted = {name for name in overdue if binding.reports[name].unschedulable is None}
        roomy = {name for name in uncounted if not evidence.is_full(fleet, binding, name)} - uncut.state[self.name].full
        stuck = {name: count for name, count in overdue.items() if name not in roomy}
        if not stuck:
            return {}
        shares = {name: share_on(binding, name) for name in stuck}

        async def works(cuts: Mapping[str, int]) -> bool:
            return _loses_nothing(binding, uncut, await self._try(state, binding, {**most, **shares, **cuts}), cuts)

        if await works(stuck):
            return stuck
        cuts: dict[str, int] = {}
        for name in sorted(stuck)[:_CLUSTERS_TRIED_SINGLY]:
            fails, keep = stuck[name] - 1, share_on(binding, name)
            while keep - fails > 1:
                # The whole cut first, as a floor or a whole copy may rule out a part of it.
                middle = stuck[name] if fails < stuck[name] else (fails + keep) // 2
                if await works(cuts | {name: middle}):
                    keep = cuts[name] = middle
                else:
                    fails = middle if is_divided(binding) else keep
        return shares | cuts

    async def _try(self, state: CycleState, binding: Binding, most: Mapping[str, int]) -> TrialResult:
        probe = state.clone()
        # Shared, so that whatever would wake the probe wakes the binding.
        probe[self.name], probe[STUCK], probe.wakeup = _Search(dict(most)), dict(most), state.wakeup
        with self._handle.trial(state, binding) as trial:
            return await trial.decide(binding, probe)


def _loses_nothing(binding: Binding, uncut: TrialResult, cut: TrialResult, cuts: Mapping[str, int]) -> bool:
    """Whether as much is placed as would be anyway, and only stuck replicas move for it, unless all may."""
    if cut.targets is None or (cut.error and not uncut.error):
        return False
    before = {name: binding.units(n) for name, n in (uncut.targets or binding.previous).items()}
    after = {name: binding.units(n) for name, n in cut.targets.items()}
    stays = {name: min(n, cuts.get(name, n), share_on(binding, name)) for name, n in before.items()}
    others_stay = all(after.get(name, 0) >= n for name, n in stays.items())
    return sum(after.values()) >= sum(before.values()) and (others_stay or cut.state.plan.fresh)


def _unready_since(binding: Binding, now: float) -> float:
    placed_at, running = binding.record.scheduled_at or 0.0, binding.running
    return now if running and running.holds else max(placed_at, running.since if running else 0.0)
