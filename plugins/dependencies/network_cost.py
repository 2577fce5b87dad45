"""Keeps a binding within `maxNetworkCost` of its dependencies, and prefers the clusters nearest to them."""

import math

import numpy as np
from numpy.typing import NDArray

from moorage.framework import (
    MAX_CLUSTER_SCORE,
    Binding,
    Candidates,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Handle,
    Ints,
    PluginArgs,
    Result,
    Targets,
    Verdicts,
)
from moorage.plugins.dependencies.dependencies import placed_dependencies
from moorage.plugins.dependencies.network import Cost, Link, Network, Place

TOO_FAR = Result.unresolvable("cluster(s) were too far from a dependency")


class NetworkCost:
    name = "NetworkCost"
    retry_on = ClusterEvent.ADDED | ClusterEvent.SPEC_CHANGED

    class Args(PluginArgs):
        region_links: tuple[Link, ...] = ()
        zone_links: tuple[Link, ...] = ()
        same_region_cost: Cost = 1
        """Between clusters of one region that share no zone, unless zone links say what it is."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle
        self._network: tuple[list[Place], Network] | None = None

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.scheduling.depends_on)

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        if not binding.scheduling.depends_on:
            return None
        too_far = [
            self._costs(targets) > dependency.max_network_cost
            for dependency, targets in placed_dependencies(self._handle, binding)
            if dependency.max_network_cost is not None
        ]
        return Verdicts.refusing((np.logical_or.reduce(too_far), TOO_FAR)) if too_far else None

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        if not binding.scheduling.depends_on or not (placed := placed_dependencies(self._handle, binding)):
            return None
        costs = np.array([self._costs(targets)[candidates.rows] for _, targets in placed])
        # Having no path is worse than any path, and must still leave the paths apart.
        costs[np.isinf(costs)] = 2 * costs[np.isfinite(costs)].max(initial=0) + 1
        totals = costs.sum(axis=0)
        span = np.ptp(totals)
        scores: Ints = np.ceil((totals.max() - totals) * MAX_CLUSTER_SCORE / (span or 1)).astype(np.int64)
        return scores

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        for dependency, targets in placed_dependencies(self._handle, binding):
            cost, limit = self._costs(targets)[self._handle.fleet.rows[cluster.name]], dependency.max_network_cost
            if limit is not None and cost > limit:
                if cost == math.inf:
                    return f"no links lead to {dependency.name}"
                return f"reaching {dependency.name} costs {int(cost)}, and at most {limit} is allowed"
        return ""

    def _costs(self, targets: Targets) -> NDArray[np.float64]:
        """For every cluster, the cost of reaching the nearest of the targets."""
        fleet, args = self._handle.fleet, self._args
        places = fleet.categories("place", _place_of)
        if self._network is None or self._network[0] != places.values:
            known = list(places.values)
            self._network = known, Network(known, args.region_links, args.zone_links, args.same_region_cost)
        there, by_place = fleet.named(targets), np.full(len(places.values), math.inf)
        for start in np.unique(places.array[there]).tolist():
            np.minimum(by_place, self._network[1].costs_from(start), out=by_place)
        costs: NDArray[np.float64] = np.where(there, 0.0, by_place.take(places.array))
        return costs


def _place_of(cluster: Cluster) -> Place:
    return Place(cluster.region, cluster.zones)
