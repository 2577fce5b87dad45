"""Room by node, on the clusters that declare or report their nodes."""

import numpy as np

from moorage.framework import UNLIMITED, Binding, Cluster, ClusterEvent, CycleState, Fleet, Handle, Ints
from moorage.plugins.lib.demand import COUNTED
from moorage.plugins.lib.evictions import old_copies
from moorage.plugins.lib.held import held_in
from moorage.plugins.lib.limits import note_limit, note_sure_room


class NodeRoom:
    name = "NodeRoom"
    # As on totals, gains in room wake a binding through `retry_on_room`.
    retry_on = ClusterEvent.SPEC_CHANGED

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    async def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if not binding.requests or (known := fleet.where("nodes known", _has_known_nodes)) is None:
            return None
        nodes, budget, emptied = self._handle.ledger.nodes, self._handle.budget, held_in(state).emptied
        ignored = _ignored(state, binding)
        count = await budget.run(
            lambda: nodes.room(binding, state.feasible, ignored, emptied=emptied, check=budget.check)
        )
        if count is None:
            return None
        present, room = count
        state.room_sources["nodes"] = known
        if (running := old_copies(binding, fleet)) is not None:
            present, room = (np.minimum(each + running, UNLIMITED) for each in count)
        for name in self._ruled_out(binding, fleet):
            present[fleet.rows[name]] = room[fleet.rows[name]] = -binding.units(binding.previous[name])
        note_sure_room(state, self.name, present if np.count_nonzero(present < room) else None)
        note_limit(state, "too few suitable nodes have room on", room)
        if binding.is_set and not binding.previous and not room[state.feasible].all():
            # No one node's gain tells whether a whole set fits.
            state.retry_on(ClusterEvent.ROOM_FREED)
        return room

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        if not cluster.node_source:
            return ""
        return self._handle.ledger.nodes.describe(binding, cluster.name, _ignored(state, binding))

    def _ruled_out(self, binding: Binding, fleet: Fleet) -> list[str]:
        """Where an edit has left its replicas no node. Pods that are known to serve stay, as they do in Kubernetes."""
        if binding.generation == binding.record.observed_generation:
            return []
        serving = {name for name, report in binding.reports.items() if report.ready_replicas}
        nodes = self._handle.ledger.nodes
        return [n for n in binding.previous if n in fleet and n not in serving and nodes.selects_none(binding, n)]


def _has_known_nodes(cluster: Cluster) -> bool:
    return bool(cluster.node_source)


def _ignored(state: CycleState, binding: Binding) -> set[str]:
    return binding.requests.keys() - state[COUNTED].keys() if COUNTED in state else set()
