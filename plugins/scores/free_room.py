"""Favours the emptiest clusters, or the fullest."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from moorage.framework import (
    MAX_CLUSTER_SCORE,
    Binding,
    Candidates,
    Cluster,
    CycleState,
    Fleet,
    Handle,
    Ints,
    PluginArgs,
    Resources,
    api,
)
from moorage.plugins.lib.demand import node_claims

_Part = Callable[[Cluster], Resources]

_UNKNOWN_SHARE = 0.5
_EMPTY, _WHOLE = np.array(0.0), np.array(1.0)  # numpy would convert plain numbers anew at each use.


class FreeRoom:
    """Scores the share of the requested resources that is free, or with MostAllocated the share that is taken."""

    name = "FreeRoom"

    class Args(PluginArgs):
        strategy: Literal["LeastAllocated", "MostAllocated"] = "LeastAllocated"
        """LeastAllocated evens out the load. MostAllocated packs it, so that whole clusters stay free."""
        resources: dict[str, Annotated[int, Field(ge=1, le=100, strict=True)]] = Field(default={})
        """Weights by resource. For a binding that requests any of these, its other requests do not count."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._packs = args.strategy == "MostAllocated"
        self._weights = args.resources
        self._ledger = handle.ledger

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        if not binding.requests:
            return None
        # Pod slots are plentiful and few clusters list them, so they would only blur what was asked for.
        resources = [resource for resource in binding.requests if resource != "pods"] or ["pods"]
        weights = {name: n for name, n in self._weights.items() if name in binding.requests} or dict.fromkeys(
            resources, 1
        )
        total, closed = np.zeros(len(candidates)), _closed_part(candidates.fleet, binding)
        for resource, weight in weights.items():
            share = self._share(binding, candidates, resource, closed)
            total += share if weight == 1 else share * weight
        total *= MAX_CLUSTER_SCORE / sum(weights.values())
        return np.rint(total).astype(np.int64)

    def _share(
        self, binding: Binding, candidates: Candidates, resource: str, closed: _Part | None
    ) -> NDArray[np.float64]:
        fleet, rows = candidates.fleet, candidates.rows
        free, per_unit = _free(fleet, resource, closed)[rows], _shares_per_unit(fleet, resource, closed)[rows]
        holds_some = binding.previous or binding.record.nomination
        share = per_unit * (free + self._own(binding, candidates, resource) if holds_some else free)
        np.minimum(np.maximum(share, _EMPTY, out=share), _WHOLE, out=share)
        if self._packs:
            # A cluster that has none of the resource is not full of it.
            share = (1 - share) * (per_unit > 0)
        if len(free) and free.item(free.argmax()) == api.MAX_COUNT:
            share[free == api.MAX_COUNT] = _UNKNOWN_SHARE
        return share

    def _own(self, binding: Binding, candidates: Candidates, resource: str) -> NDArray[np.float64] | float:
        """What the binding itself holds, which must not make its clusters look worse to it."""
        own: NDArray[np.float64] | float = 0.0
        if binding.previous:
            units = candidates.placed if binding.is_set else candidates.previous
            own = units.astype(np.float64) * (binding.record.requests or binding.requests).get(resource, 0)
        if awaited := self._ledger.awaited(binding.key):
            own = own + candidates.fleet.spread_out(awaited)[candidates.rows] * float(binding.requests.get(resource, 0))
        return own


def _closed_part(fleet: Fleet, binding: Binding) -> _Part | None:
    """A cluster must not look empty for nodes that have failed, or that are kept for other work."""
    if fleet.where("tainted nodes", lambda cluster: bool(cluster.tainted)) is None:
        return None
    # A toleration for a limited time, such as the two that every Pod is given, opens no node.
    tolerates = any(each.toleration_seconds is None for claim in node_claims(binding) for each in claim.tolerations)
    return _out_of_service if tolerates else _tainted


def _out_of_service(cluster: Cluster) -> Resources:
    return cluster.out_of_service


def _tainted(cluster: Cluster) -> Resources:
    return cluster.tainted


def _free(fleet: Fleet, resource: str, closed: _Part | None) -> Ints:
    if closed is None:
        return fleet.free(resource)
    idle = fleet.column((closed, resource), lambda cluster: closed(cluster).get(resource, 0))
    free: Ints = np.minimum(fleet.free(resource), fleet.spare(resource) - idle)
    return free


def _shares_per_unit(fleet: Fleet, resource: str, closed: _Part | None) -> NDArray[np.float64]:
    def of(cluster: Cluster) -> float:
        size = max((cluster.allocatable or {}).get(resource, 0), cluster.max_allocatable.get(resource, 0))
        size -= closed(cluster).get(resource, 0) if closed else 0
        size = min(size or api.MAX_COUNT, cluster.max_placed[resource]) if resource in cluster.max_placed else size
        return 1 / size if size else 0.0

    return fleet.column((FreeRoom.name, resource, closed), of, np.float64)
