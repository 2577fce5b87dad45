"""What can be told of a cluster's nodes without seeing them: from its resource models, or from their mean size.

A node is in the lowest grade that any of its resources puts it in. So it has at least the grade's minimum of all of
them, and less than the maximum of just one.
"""

from collections.abc import Callable

import numpy as np

from moorage.framework import (
    UNLIMITED,
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Handle,
    Ints,
    Mask,
    PluginArgs,
    Resources,
    api,
)
from moorage.plugins.lib.demand import COUNTED, PODS
from moorage.plugins.lib.evictions import old_copies
from moorage.plugins.lib.held import held_in
from moorage.plugins.lib.limits import note_limit, note_sure_room
from moorage.plugins.lib.nodes import by_grade, modelled, room_on_nodes


class NodeFit:
    """What surely fits is used first. Room is only denied where the grades prove that it is not there."""

    name = "NodeFit"
    retry_on = ClusterEvent.CAPACITY_CHANGED | ClusterEvent.ROOM_FREED

    class Args(PluginArgs):
        resource_models: bool = True
        """Whether resource models are read at all."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._handle = handle
        self._enabled = args.resource_models

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        # The models show what nodes have free, not their sizes.
        if not binding.has_replicas or held_in(state).emptied:
            return None
        requests = state.get(COUNTED, binding.requests)
        sure, most = _by_mean_size(fleet, requests), None
        if self._enabled and modelled(fleet) is not None:
            # What is held for this very binding is room to it, and so are its copies that still run.
            own = fleet.spread_out(self._handle.ledger.awaited(binding.key))
            if (running := old_copies(binding, fleet)) is not None:
                own = own + running
            floor, most = _by_models(fleet, requests, own)
            sure = floor if sure is None else np.where(floor < UNLIMITED, floor, sure)
            by_summary = np.min([fleet.free(r) // n for r, n in requests.items()], axis=0, initial=UNLIMITED) + own
            # Having no say where the summary is the limit spares the binding a wake-up at every capacity report.
            most[most >= by_summary] = UNLIMITED
        for counted in state.room_sources.values():
            for guess in (sure, most):
                if guess is not None:
                    guess[counted] = UNLIMITED
        note_sure_room(state, self.name, sure)
        if most is None or not (state.feasible & (most < UNLIMITED)).any():
            return None
        note_limit(state, "the resource models show too few nodes with room for a replica on", most)
        return most

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        most = _most_on_nodes(Fleet([cluster]), state.get(COUNTED, binding.requests), _modelled_resources(cluster))
        return (
            f"by its resource models, its nodes have room for at most {most[0]} of this size, {binding.replicas} needed"
        )


def _by_mean_size(fleet: Fleet, requests: Resources) -> Ints | None:
    """0 where the mean node is too small for a replica. A larger one may exist, so that proves nothing."""
    if fleet.where("nodes counted", _has_only_a_count) is None:
        return None
    too_small = [fleet.column(("mean node", r), _mean_of(r)) < amount for r, amount in requests.items() if r != PODS]
    doubted: Mask = np.any(too_small, axis=0)
    return np.where(doubted, 0, UNLIMITED) if doubted.any() else None


def _has_only_a_count(cluster: Cluster) -> bool:
    return bool(cluster.node_count and cluster.allocatable and not (cluster.node_source or cluster.max_allocatable))


def _mean_of(resource: str) -> Callable[[Cluster], int]:
    def mean(cluster: Cluster) -> int:
        # Few nodes have a GPU, say, so the mean tells nothing of those that do.
        tells = resource in ("cpu", "memory") and _has_only_a_count(cluster)
        total = (cluster.allocatable or {}).get(resource) if tells else None
        return total // cluster.node_count if total else api.MAX_COUNT

    return mean


def _by_models(fleet: Fleet, requests: Resources, own: Ints) -> tuple[Ints, Ints]:
    """The least and the most that fit."""
    floor, most = np.full((2, len(fleet)), UNLIMITED)
    # Clusters are grouped by which resources their models speak of. There is seldom more than one group.
    covered = fleet.categories("modelled resources", _modelled_resources)
    for resources in covered.values:
        if request := {name: amount for name, amount in requests.items() if name in resources}:
            group, (promised, freed) = covered.among([resources]), _held(fleet, request)
            np.copyto(floor, (room_on_nodes(fleet, request) - promised + own).clip(0, UNLIMITED), where=group)
            proved = _most_on_nodes(fleet, requests, resources)
            # Evictions that are being tried would move nodes to other grades.
            np.copyto(most, (proved - promised + own).clip(0), where=group & ~freed & (proved < UNLIMITED))
    return floor, most


def _most_on_nodes(fleet: Fleet, requests: Resources, modelled_resources: frozenset[str]) -> Ints:
    """Any one resource may be what keeps a node in its grade, so the most generous of them counts."""
    if not (modelled_resources and modelled_resources <= requests.keys()):
        return np.full(len(fleet), UNLIMITED)

    def below(resource: str) -> Ints:
        return by_grade(fleet, ("below", resource), lambda grade: grade.below.get(resource, api.MAX_COUNT))

    each = [(below(resource) - 1) // requests[resource] for resource in modelled_resources]
    nodes = by_grade(fleet, "nodes", lambda grade: grade.count)
    most = (np.max(each, axis=0).clip(0, UNLIMITED) * nodes).clip(max=UNLIMITED).sum(axis=1)
    all_graded = nodes.sum(axis=1) >= fleet.column("node count", lambda cluster: cluster.node_count)
    return np.where(all_graded, most.clip(max=UNLIMITED), UNLIMITED)


def _held(fleet: Fleet, request: Resources) -> tuple[Ints, Mask]:
    """What the ledger holds, as replicas of this size, since the models do not show it; and where it frees room."""
    held = np.array([np.maximum(_unused(fleet, name), 0) - np.maximum(fleet.spare(name), 0) for name in request])
    promised: Ints = np.max([amount // each for amount, each in zip(held, request.values(), strict=True)], axis=0)
    return promised.clip(min=0), held.min(axis=0) < 0


def _unused(fleet: Fleet, resource: str) -> Ints:
    return fleet.column(("unused", resource), lambda cluster: cluster.unused.get(resource, 0))


def _modelled_resources(cluster: Cluster) -> frozenset[str]:
    """None on a cluster that autoscales, whose nodes of today are not its limit."""
    if cluster.max_allocatable:
        return frozenset()
    return frozenset(resource for grade in cluster.grades for resource in grade.free)
