"""How many more replicas a cluster can take, by its own summary or its resource models."""

import asyncio
from collections.abc import Iterable

import numpy as np

from moorage.framework import (
    UNLIMITED,
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Ints,
    Mask,
    PluginArgs,
    Resources,
    api,
)
from moorage.plugins.karmada.overcommit import Assumptions, OvercommitProtection
from moorage.plugins.lib.demand import PODS, Pods, compute_growth, list_pods, request_of, total_of
from moorage.plugins.lib.nodes import Nodes, modelled, room_on_nodes
from moorage.plugins.lib.preemption_claims import deduct_claims

# Sets are packed onto modelled nodes one by one. Where this many fit, the summary's figure is believed.
_MOST_SETS_PACKED = 10_000


class KarmadaRoom:
    name = "KarmadaRoom"
    retry_on = ClusterEvent.CAPACITY_CHANGED

    class Args(PluginArgs):
        resource_models: bool = True
        """Believes a cluster's resource models, where it has them, over its summary."""
        component_sets: bool = False
        """Counts whole sets of components, for a workload that must be on exactly one cluster."""
        ignored_resources: tuple[str, ...] = ()
        """Requests for these set no limit, say because an extender counts them."""

    def __init__(self, args: Args) -> None:
        self._args = args

    async def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if not binding.replicas and not binding.spec.components:
            return None
        if self._counts_sets(binding):
            room = await self._count_sets(state, binding, fleet)
        elif binding.spec.replica_requirements is None:
            room = _unused(state, fleet, PODS)
        else:
            room = await self._replicas(state, fleet, self._request(binding))
        return deduct_claims(state, binding, fleet, np.minimum(room, UNLIMITED), by_sets=self._counts_sets(binding))

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        if cluster.allocatable is None:
            return "it reports no resourceSummary"
        if self._counts_sets(binding):
            growth = compute_growth(binding).get(cluster.name)
            request = total_of(self._list_counted_pods(growth or binding.spec.components)) or {PODS: 1}
            unit = "the set's growth" if growth else "each set"
        else:
            unit, request = "each replica", {PODS: 1, **self._request(binding)}
        assumed = _assumed(state)
        free = {r: _usable(cluster, r) - (assumed.amounts[r].get(cluster.name, 0) if assumed else 0) for r in request}
        if (
            not self._counts_sets(binding)
            and binding.spec.replica_requirements
            and self._args.resource_models
            and cluster.grades
        ):
            room = _nodes(state, cluster).room(request)
            if room < free[PODS]:
                return f"the nodes of its resource models have room for {room} replicas"
            request = {PODS: 1}
        scarcest = min(request, key=lambda resource: free[resource] // request[resource])
        if scarcest not in cluster.allocatable:
            return f"it lists no {scarcest} in allocatable"
        left, needed = (api.format_count(scarcest, max(0, n)) for n in (free[scarcest], request[scarcest]))
        return f"has {left} {scarcest} free, and {unit} needs {needed}"

    def _counts_sets(self, binding: Binding) -> bool:
        return self._args.component_sets and binding.needs_one_cluster

    def _request(self, binding: Binding) -> Resources:
        return self._counted(request_of(binding.spec.replica_requirements))

    def _list_counted_pods(self, components: Iterable[api.Component]) -> list[Pods]:
        return [Pods(replicas, self._counted(request)) for replicas, request in list_pods(components)]

    def _counted(self, request: Resources) -> Resources:
        return {resource: n for resource, n in request.items() if resource not in self._args.ignored_resources}

    async def _replicas(self, state: CycleState, fleet: Fleet, request: Resources) -> Ints:
        room = _by_summary(state, fleet, request)
        if self._args.resource_models and (has_models := modelled(fleet)) is not None:
            room = np.where(has_models, room_on_nodes(fleet, request), room)
            if assumed := _assumed(state):
                for row in (has_models & state.feasible & fleet.named(assumed.by_cluster)).nonzero()[0].tolist():
                    room[row] = min(UNLIMITED, _nodes(state, fleet.clusters[row]).room(request))
                    await asyncio.sleep(0)
        return np.minimum(room, _unused(state, fleet, PODS))

    async def _count_sets(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints:
        """Returns how many sets fit on each cluster. The cluster that the set is on needs room for its growth only."""
        room = await self._sets(state, fleet, self._list_counted_pods(binding.spec.components), state.feasible)
        for cluster, growth in compute_growth(binding).items():
            own = fleet.named([cluster])
            room[own] = (await self._sets(state, fleet, self._list_counted_pods(growth), own))[own] if growth else 1
        return room

    async def _sets(self, state: CycleState, fleet: Fleet, components: list[Pods], candidates: Mask) -> Ints:
        total = total_of(components)
        room = _by_summary(state, fleet, total or {PODS: 1})
        if total and self._args.resource_models and (has_models := modelled(fleet)) is not None:
            for row in (has_models & candidates & (room > 0)).nonzero()[0].tolist():
                sets = _nodes(state, fleet.clusters[row]).sets(components, min(int(room[row]), _MOST_SETS_PACKED))
                if sets < _MOST_SETS_PACKED:
                    room[row] = sets
                # Packing is slow, and the Lease must be renewed meanwhile.
                await asyncio.sleep(0)
        return room


def _assumed(state: CycleState) -> Assumptions | None:
    return state.get(OvercommitProtection.name)


def _usable(cluster: Cluster, resource: str) -> int:
    return cluster.unused.get(resource, 0) - cluster.out_of_service.get(resource, 0)


def _unused(state: CycleState, fleet: Fleet, resource: str) -> Ints:
    unused: Ints = fleet.column(("unused or none", resource), lambda cluster: max(0, _usable(cluster, resource)))
    assumed = _assumed(state)
    return np.maximum(unused - fleet.spread_out(assumed.amounts[resource]), 0) if assumed else unused


def _by_summary(state: CycleState, fleet: Fleet, request: Resources) -> Ints:
    room = np.full(len(fleet), UNLIMITED)
    for resource, amount in request.items():
        # More than can be counted fits nowhere.
        np.minimum(room, _unused(state, fleet, resource) // min(amount, api.MAX_COUNT + 1), out=room)
    return room


def _nodes(state: CycleState, cluster: Cluster) -> Nodes:
    assumed = _assumed(state)
    return assumed.nodes(cluster) if assumed else Nodes.of(cluster)
