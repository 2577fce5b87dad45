"""Keeps new work off tainted clusters, and can move work away once its toleration of a NoExecute taint runs out."""

import math
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from moorage.framework import (
    Binding,
    Categories,
    Cluster,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    Ints,
    PluginArgs,
    Result,
    Verdicts,
    api,
)
from moorage.plugins.lib.keeping import no_more_room
from moorage.plugins.lib.tolerations import Tolerations, taint_text

Taints = tuple[api.Taint, ...]

_MAX_TABLES = 1024
_MAX_ROWS = 50_000  # over all the tables


class _Table(NamedTuple):
    """What one list of tolerations makes of each distinct list of taints in the fleet."""

    taints: Categories[Taints]
    for_newcomers: list[Result | None]
    for_residents: list[Result | None]
    """For a cluster that the binding is on, where only eviction counts."""
    refuses_any: bool
    expires: float
    """When the next toleration runs out."""

    def holds_for(self, taints: Categories[Taints], now: float) -> bool:
        # Categories only ever gain values.
        return taints is self.taints and len(taints.values) == len(self.for_newcomers) and now < self.expires


class TaintToleration:
    name = "TaintToleration"
    retry_on = ClusterEvent.SPEC_CHANGED

    class Args(PluginArgs):
        freeze: bool = False
        """Whether an untolerated taint, or one whose toleration has run out, stops all new replicas."""
        evict: bool = False
        """Whether NoExecute taints move replicas. On Karmada, its own controllers do that."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle
        self._tables: dict[tuple[api.Toleration, ...], _Table] = {}

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        table = self._table(binding, fleet)
        if self._args.evict:
            state.retry_at(table.expires)
        if not table.refuses_any:
            return None
        if not binding.previous:
            return Verdicts(table.taints.array, table.for_newcomers)
        codes = table.taints.array + fleet.named(binding.previous) * len(table.for_newcomers)
        return Verdicts(codes, table.for_newcomers + table.for_residents)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if not (self._args.freeze and binding.previous):
            return None
        table = self._table(binding, fleet)
        closed = np.array([result is not None for result in table.for_newcomers], np.bool_).take(table.taints.array)
        return no_more_room(binding, closed if np.count_nonzero(closed) else None)

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        tolerations, now = Tolerations(binding.placement.cluster_tolerations), self._handle.now()
        return "; ".join(
            f"taint {taint_text(taint)} is not tolerated"
            if (until := tolerations.until(taint, now)) == -math.inf
            else f"the toleration of taint {taint_text(taint)} ran out {now - until:.0f}s ago"
            for taint in _hard(cluster)
            if self._objects(tolerations.until(taint, now), now)
        )

    def observe(self, event: Event) -> None:
        """Stores when each undated NoExecute taint was first seen, so that a restart does not restart its clock."""
        if gone := event.binding if event.kind is ClusterEvent.BINDING_REMOVED else event.old_binding:
            self._forget(gone, None if gone is event.binding else event.binding)
        cluster = event.cluster
        if not (self._args.evict and cluster and event.kind & (ClusterEvent.ADDED | ClusterEvent.SPEC_CHANGED)):
            return
        now = datetime.fromtimestamp(self._handle.now() // 1, UTC)
        seen = tuple(
            dated if dated.time_added else replace(dated, time_added=now)
            for given, dated in zip(cluster.spec.taints, cluster.taints, strict=True)
            if given.effect == "NoExecute" and given.time_added is None
        )
        if seen != cluster.taints_first_seen:
            self._handle.report_status("Cluster", cluster.name, {"taintsFirstSeen": [*map(api.dump, seen)] or None})

    def _forget(self, old: Binding, new: Binding | None) -> None:
        """A table may have been this binding's alone. Those of the short lists that many share cost little to keep."""
        tolerations = old.placement.cluster_tolerations
        is_large = sum(50 + len(each.key) + len(each.value) + len(each.effect) for each in tolerations) > 1000
        if is_large and not (new and new.placement.cluster_tolerations == tolerations):
            self._tables.pop(tolerations, None)

    def _table(self, binding: Binding, fleet: Fleet) -> _Table:
        tolerations, taints = binding.placement.cluster_tolerations, fleet.categories("hard taints", _hard)
        table = self._tables.get(tolerations)
        if table is None or not table.holds_for(taints, self._handle.now()):
            if len(self._tables) >= min(_MAX_TABLES, _MAX_ROWS // (len(taints.values) + 1)):
                self._tables.clear()
            table = self._tables[tolerations] = self._judge(Tolerations(tolerations), taints)
        return table

    def _judge(self, tolerations: Tolerations, taints: Categories[Taints]) -> _Table:
        now = self._handle.now()
        ends = [[tolerations.until(taint, now) for taint in each] for each in taints.values]
        newcomers, residents = [], []
        for each, untils in zip(taints.values, ends, strict=True):
            objections = [taint for taint, until in zip(each, untils, strict=True) if self._objects(until, now)]
            newcomers.append(_refusal(objections))
            residents.append(_refusal([t for t in objections if t.effect == "NoExecute"]) if self._args.evict else None)
        expires = min((end for untils in ends for end in untils if end > now), default=math.inf)
        return _Table(taints, newcomers, residents, any(result is not None for result in newcomers), expires)

    def _objects(self, until: float, now: float) -> bool:
        return until <= (now if self._args.freeze or self._args.evict else -math.inf)


def _hard(cluster: Cluster) -> Taints:
    return tuple(taint for taint in cluster.taints if taint.effect in ("NoSchedule", "NoExecute"))


def _refusal(taints: list[api.Taint]) -> Result | None:
    return Result.unresolvable(f"cluster(s) had untolerated taint {{{taint_text(taints[0])}}}") if taints else None
