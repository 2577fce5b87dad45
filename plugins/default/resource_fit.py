"""Room by the ledger: what a cluster has free once everything promised on it is counted."""

import numpy as np
from numpy.typing import NDArray

from moorage.framework import (
    UNLIMITED,
    Binding,
    Candidates,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Handle,
    Ints,
    Mask,
    PluginArgs,
    Resources,
    Strategy,
    Targets,
    api,
)
from moorage.plugins.lib.demand import COUNTED, node_claims
from moorage.plugins.lib.evictions import old_copies
from moorage.plugins.lib.held import Held, held_in
from moorage.plugins.lib.limits import limits_in

_BY_ROOM = (Strategy.DYNAMIC_WEIGHT, Strategy.AGGREGATED)
_CAUSES_SHOWN = 3
_CLUSTERS_NAMED = 3
_CAP = "moorage.dev/max-placed"
_RESIZED_ROOM = "ResourceFit/resized room"
"""In a cycle's state, if the requests have changed: for each cluster that the binding is on, its room by resource."""


class ResourceFit:
    name = "ResourceFit"
    # Gains in room wake a binding through `retry_on_room`, which is far more selective than an event.
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        ignored_resources: tuple[str, ...] = ()
        """Requests for these set no limit, say because an extender counts them."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._ignored = frozenset(args.ignored_resources)
        self._handle = handle

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if not binding.requests:
            return None
        room = np.empty(len(fleet), np.int64)
        room.fill(UNLIMITED)
        counted, held = self._counted(binding), held_in(state)
        if self._ignored:
            state[COUNTED] = counted
        for resource, amount in counted.items():
            np.minimum(room, held.free(fleet, resource) // amount, out=room)
        if awaited := self._handle.ledger.awaited(binding.key):
            room = np.minimum(room + fleet.spread_out(awaited), UNLIMITED)
        if (running := old_copies(binding, fleet)) is not None:
            # Old copies are in a cluster's figures, but count against its cap only once they are placed again.
            for row in running.nonzero()[0].tolist():
                capped = (fleet.left_of_cap(fleet.clusters[row], r) // amount for r, amount in counted.items())
                most = min(capped, default=UNLIMITED) + awaited.get(fleet.names[row], 0)
                room[row] = min(max(room[row], 0) + running[row], most, UNLIMITED)
        # An overcommitted cluster takes no more, but that is no cause to move what runs there.
        np.maximum(room, 0, out=room)
        if binding.record.requests and binding.record.requests != binding.requests:
            rows = fleet.named(binding.previous).nonzero()[0]
            by_resource = self._room_after_resize(binding, fleet, rows, fleet.spread_out(awaited)[rows], held)
            room[rows] = by_resource.min(axis=1, initial=UNLIMITED)
            state[_RESIZED_ROOM] = {
                fleet.names[row]: each for row, each in zip(rows.tolist(), by_resource, strict=True)
            }
        if (unknown := _unknown_sizes(fleet)) is not None and _divides_by_room(binding):
            room[unknown] = 0
        return room

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        if _size_unknown(cluster) and (_divides_by_room(binding) or not cluster.max_placed):
            return "it reports no capacity"
        fleet, held = self._handle.fleet, held_in(state)
        free = {resource: max(0, held.free_on(fleet, cluster, resource)) for resource in self._counted(binding)}
        room = {resource: amount // binding.requests[resource] for resource, amount in free.items()}
        if (resized := state.get(_RESIZED_ROOM, {}).get(cluster.name)) is not None:
            room = dict(zip(free, resized.tolist(), strict=True))
        resource = min(room, key=room.__getitem__)
        amount = binding.requests[resource]
        own = binding.units(binding.previous[cluster.name]) if cluster.name in binding.previous else 0
        unit, needed = ("replica", binding.replicas) if binding.has_replicas else ("set", 1)
        sizes = f"{api.format_count(resource, free[resource])} free, {api.format_count(resource, amount)} a {unit}"
        cause = "is short"
        if cluster.name in held.room.get(resource, ()):
            cause = f"is held for {held.on_cluster[cluster.name]}, which has waited long"
        elif fleet.left_of_cap(cluster, resource) < fleet.spare_on(cluster, resource):
            cause = f"is capped at {api.format_count(resource, cluster.max_placed[resource])} by {_CAP}"
        return f"{resource} {cause} ({sizes}): {room[resource] + own} fit, {needed} needed"

    def _counted(self, binding: Binding) -> Resources:
        requests = binding.requests
        return {name: n for name, n in requests.items() if name not in self._ignored} if self._ignored else requests

    def _room_after_resize(self, binding: Binding, fleet: Fleet, rows: Ints, awaited: Ints, held: Held) -> Ints:
        """The replicas there give back their old size and take the new one, so some may no longer fit.

        The result has a row for each of `rows`, and a column for each counted resource.
        """
        nomination = self._handle.ledger.nomination(binding.key)

        def units_in(targets: Targets) -> NDArray[np.object_]:
            """As Python's integers, since their products can pass 64 bits."""
            return fleet.spread_out({name: binding.units(n) for name, n in targets.items()})[rows].astype(object)

        old, units = binding.record.requests, units_in(binding.previous)
        # The ledger counts these at the larger of their two sizes already.
        grown = np.minimum(units, units_in(nomination.clusters if nomination else {}))
        counted = self._counted(binding)
        rooms = np.empty((len(rows), len(counted)), np.int64)
        for column, (resource, amount) in enumerate(counted.items()):
            own = units * old.get(resource, 0) + grown * max(0, amount - old.get(resource, 0))
            room = (held.free(fleet, resource)[rows] + own) // amount - units
            least = -units if amount > old.get(resource, 0) else 0
            rooms[:, column] = np.minimum(np.maximum(room + awaited, least), UNLIMITED)
        return rooms


def shortage(state: CycleState, binding: Binding, candidates: Candidates) -> str:
    """What limits the candidates, in words, the commonest cause first."""
    fleet, rows = candidates.fleet, candidates.rows
    requests, held = state.get(COUNTED, binding.requests), held_in(state)
    if not requests:
        return ""
    fits = np.array([held.free(fleet, resource)[rows] // amount for resource, amount in requests.items()])
    if resized := state.get(_RESIZED_ROOM):
        for index, name in enumerate(candidates.names):
            fits[:, index] = resized.get(name, fits[:, index])
    sizeless = _unknown_sizes(fleet) if _divides_by_room(binding) else None
    unknown = np.zeros(len(rows), np.bool_) if sizeless is None else sizeless[rows]
    otherwise = ~unknown & (candidates.room < np.minimum(fits.min(axis=0), UNLIMITED))
    if any(claim.node_selector or claim.hard_node_affinity for claim in node_claims(binding)):
        # Totals include nodes that it cannot use, so in a tie the count by node says more.
        for room in limits_in(state).values():
            otherwise |= ~unknown & (room[rows] == candidates.room)
    scarcest = np.where(unknown | otherwise, -1, fits.argmin(axis=0))
    causes: dict[str, Mask] = {}
    for index, resource in enumerate(requests):
        short = scarcest == index
        if (kept := short & fleet.named(held.room.get(resource, ()))[rows]).any():
            holder = held.on_cluster[fleet.names[rows[kept.argmax()]]]
            causes[f"{resource} is held for a binding that has waited long ({holder}) on"] = kept
        capped = short & ~kept & (fleet.free(resource) < fleet.spare(resource))[rows]
        causes |= {f"{resource} is capped by {_CAP} on": capped, f"{resource} is short on": short & ~kept & ~capped}
    for words, room in limits_in(state).items():
        causes[words] = otherwise & (room[rows] == candidates.room)
        otherwise = otherwise & ~causes[words]
    causes |= {"no capacity is reported by": unknown, "readiness, a taint or another limit holds back": otherwise}
    commonest = sorted(causes, key=lambda cause: -causes[cause].sum())[:_CAUSES_SHOWN]
    return "; ".join(f"{cause} {_named(fleet, rows[causes[cause]])}" for cause in commonest if causes[cause].any())


def _named(fleet: Fleet, rows: Ints) -> str:
    names = ", ".join(fleet.names[row] for row in rows[:_CLUSTERS_NAMED].tolist())
    return names if len(rows) <= _CLUSTERS_NAMED else f"{names} and {len(rows) - _CLUSTERS_NAMED} more"


def _unknown_sizes(fleet: Fleet) -> Mask | None:
    return fleet.where("size unknown", _size_unknown)


def _divides_by_room(binding: Binding) -> bool:
    return binding.has_replicas and binding.strategy in _BY_ROOM


def _size_unknown(cluster: Cluster) -> bool:
    return cluster.allocatable is None and not cluster.max_allocatable
