"""Slows failover from clusters that are out of sight: a hub that cannot see is not a fleet that is down."""

import math
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    Ints,
    Mask,
    PluginArgs,
    Result,
    Strategy,
    Targets,
    Verdicts,
)
from moorage.plugins.lib.keeping import no_more_room, refuse_newcomers
from moorage.plugins.lib.keys import LEAVING, MUST_NOT_PREEMPT
from moorage.plugins.lib.roster import gang_of
from moorage.plugins.lib.tolerations import Tolerations
from moorage.plugins.lib.turns import NotItsTurn
from moorage.plugins.lib.weights import weight_list
from moorage.plugins.moves.outage import TAINTS, is_most_of, is_out, those_out
from moorage.plugins.moves.reasons import beyond, counted

NOTE = "brakedFailoverAt"

_HOLDS = "the brake holds its failover: "
_JUST_BACK = Result.unresolvable("cluster(s) had not been Ready for long enough to take a failover")
_NEWS = ClusterEvent.ADDED | ClusterEvent.REMOVED | ClusterEvent.SPEC_CHANGED | ClusterEvent.READY_CHANGED

_Seconds = Annotated[int, Field(ge=0, le=86400, strict=True)]


class _Turn(NamedTuple):
    at: float
    key: str


class Brake:
    """Its entry in the state names the clusters that the binding is failing over from."""

    name = "Brake"
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        ready_seconds: _Seconds = 60
        """How long a cluster must have been Ready before it takes failed-over work."""
        interval_seconds: _Seconds = 10
        """The time between two failovers while most of the fleet is out."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle
        self._pace = f"most of the fleet is out, so one binding fails over every {args.interval_seconds}s, by priority"
        self._taken: _Turn | None = None  # The ledger has its note only once that is stored.
        self._waiting: set[str] = set()

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.previous or binding.spec.graceful_eviction_tasks)

    def pre_filter(self, state: CycleState, binding: Binding) -> None:
        fleet = self._handle.fleet
        is_calm = those_out(fleet) is None and not binding.spec.graceful_eviction_tasks
        if is_calm or not (sources := self._sources(state, binding, fleet)):
            return
        state[self.name] = sources
        state.retry_on(_NEWS)
        if (just_back := self._just_back(state, fleet)) is not None:
            state.retry_at(float(_ready_since(fleet)[just_back].min()) + self._args.ready_seconds)
        if self._is_on():
            state[MUST_NOT_PREEMPT] = True
            # All who wait are woken for each turn, so that the queue puts them in order. Only the first needs a search.
            waits = binding.record.message == _HOLDS + self._pace and binding.record.generation == binding.generation
            if waits and not self._given_up(binding):
                self._require_turn(state, binding)

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        is_weighted = binding.has_replicas and binding.strategy is Strategy.STATIC_WEIGHT and weight_list(binding)
        if is_weighted and binding.previous:
            # Having no room holds it too. With every weighted cluster refused, it would go to one without a weight.
            return None
        return refuse_newcomers(fleet, binding, self._just_back(state, fleet), _JUST_BACK)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        return no_more_room(binding, self._just_back(state, fleet))

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        left = (cluster.ready_since or 0) + self._args.ready_seconds - self._handle.now()
        return f"it has just turned Ready, and takes failed-over work in {math.ceil(left)}s" if left > 0 else ""

    def review_move(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if not self._fails_over(state, binding, targets):
            return
        fleet, placed = self._handle.fleet, {*binding.previous, *self._given_up(binding)}
        if stale := [name for name in state[self.name] if name in placed and fleet[name].stale]:
            raise self._held(state, f"the report on {stale[0]} is stale, so it may have recovered")
        # Giving up a copy needs no room, so no filter has stood in its way.
        just_back = self._just_back(state, fleet)
        if all(is_out(fleet[name]) or (just_back is not None and just_back[fleet.rows[name]]) for name in targets):
            raise self._held(state, "none of the clusters that it would be left with has been Ready for long enough")
        if self._is_on():
            self._require_turn(state, binding)

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if self._fails_over(state, binding, targets) and self._is_on():
            # A slow search may have been overtaken.
            self._require_turn(state, binding)
            self._taken = _Turn(self._handle.now(), binding.key)
            state.notes[NOTE] = _text(self._taken.at)

    def unreserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        """One whose writes keep failing must not use up every turn."""
        if self._taken and self._taken.key == binding.key:
            self._taken = None

    def observe(self, event: Event) -> None:
        """Spares those who wait for a turn the backoff, in which a lower priority could take it."""
        if self._waiting and event.kind & _NEWS:
            waiting, self._waiting = self._waiting, set()
            self._handle.wake(sorted(waiting))

    def _sources(self, state: CycleState, binding: Binding, fleet: Fleet) -> tuple[str, ...]:
        """None if a person wants it moved as well."""
        if state.plan.fresh or state.get(LEAVING) or binding.is_scaled_to_zero:
            return ()
        # Karmada has taken these out of the placement already.
        evicted = (t.from_cluster for t in binding.spec.graceful_eviction_tasks if t.reason == "TaintUntolerated")
        sources = {n for n in evicted if n in fleet and (is_out(fleet[n]) or self._newly_ready(fleet)[fleet.rows[n]])}
        tolerations, now = Tolerations(binding.placement.cluster_tolerations), self._handle.now()
        for name in (*sources, *binding.previous, *self._given_up(binding)):
            if name not in fleet or fleet[name].deleting:
                return ()
            for taint in fleet[name].taints:
                if taint.effect == "NoExecute" and tolerations.until(taint, now) <= now:
                    if taint.key not in TAINTS:
                        return ()
                    sources.add(name)
        return tuple(sorted(sources))

    def _given_up(self, binding: Binding) -> Targets:
        """On a way back, the move's targets. The search may not be shown those on which nothing has started."""
        stored = self._handle.bindings.get(binding.key, binding)
        return stored.previous if stored.record.move and not binding.record.move else {}

    def _fails_over(self, state: CycleState, binding: Binding, targets: Targets) -> bool:
        if self.name not in state:
            return False
        stored = self._handle.bindings.get(binding.key, binding)
        if beyond(counted(binding, targets), counted(binding, stored.record.runs)):
            return any(name not in targets for name in state[self.name])
        # Going back to replicas that still run starts nothing.
        goes_back = stored.record.move and not binding.record.move
        return not goes_back and any(name in binding.previous and name not in targets for name in state[self.name])

    def _just_back(self, state: CycleState, fleet: Fleet) -> Mask | None:
        if self.name not in state:
            return None
        just_back = self._newly_ready(fleet) & ~fleet.named(state[self.name])
        return just_back if just_back.any() else None

    def _newly_ready(self, fleet: Fleet) -> Mask:
        """A time far in the future, from a clock that is wrong, must not close a cluster for good."""
        recent: Mask = np.abs(self._handle.now() - _ready_since(fleet)) < self._args.ready_seconds
        return recent

    def _is_on(self) -> bool:
        out = those_out(self._handle.fleet)
        return out is not None and is_most_of(int(out.sum()), len(out))

    def _require_turn(self, state: CycleState, binding: Binding) -> None:
        interval, last = self._args.interval_seconds, self._last_turn()
        if not interval or last is None or self._handle.now() >= last.at + interval:
            return
        # Part of a gang is of no use, so it goes in one turn.
        other = self._handle.bindings.get(last.key)
        if other and gang_of(other) and gang_of(other) == gang_of(binding):
            return
        state.retry_at(last.at + interval)
        self._waiting.add(binding.key)
        raise self._held(state, self._pace)

    def _last_turn(self) -> _Turn | None:
        turns = [self._taken] if self._taken else []
        latest = _text(self._handle.now() + self._args.interval_seconds)
        if noted := [(text, key) for key, text in self._handle.ledger.noted(NOTE).items() if text <= latest]:
            text, key = max(noted)
            with suppress(ValueError):
                turns.append(_Turn(datetime.fromisoformat(text).timestamp(), key))
        return max(turns, default=None)

    def _held(self, state: CycleState, why: str) -> NotItsTurn:
        state[MUST_NOT_PREEMPT] = True
        return NotItsTurn(_HOLDS + why)


def _ready_since(fleet: Fleet) -> np.ndarray:
    return fleet.column("ready since", lambda c: c.ready_since if c.ready and c.ready_since else -math.inf, np.float64)


def _text(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
