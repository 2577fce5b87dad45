"""Karmada's overcommit protection: what a binding was just given is no longer room for others.

The ledger is not used, because it counts differently: only the replicas that were added, and only until a cluster's
figures grow. Karmada counts the whole result, and forgets it on a restart.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from moorage.framework import Binding, Cluster, ClusterEvent, CycleState, Event, Handle, PlacementError, Targets, api
from moorage.plugins.karmada.rules import applied_placement
from moorage.plugins.lib.demand import Pods, components_of, request_of, total_of
from moorage.plugins.lib.keys import ASSUMPTIONS
from moorage.plugins.lib.nodes import Nodes

ASSUMED_SECONDS = 300
_RETRY_SECONDS = 10


class _Assumption(NamedTuple):
    expires: float
    pods: Mapping[str, Sequence[Pods]]
    """By cluster."""


class Assumptions:
    """The pods that are taken to be on their way to each cluster."""

    def __init__(self) -> None:
        self.by_binding: OrderedDict[str, _Assumption] = OrderedDict()
        self.by_cluster: dict[str, dict[str, Sequence[Pods]]] = defaultdict(dict)
        self.amounts: dict[str, dict[str, int]] = defaultdict(dict)
        """By resource, then cluster, capped so as to fit a column."""
        self._exact: Counter[tuple[str, str]] = Counter()
        self._packed: dict[str, tuple[object, Nodes]] = {}

    def clone(self) -> Self:
        """A search only reads it."""
        return self

    def replace(self, key: str, new: _Assumption | None) -> None:
        old = self.by_binding.get(key)
        for cluster in old.pods if old else ():
            self._count(cluster, self.by_cluster[cluster].pop(key), -1)
            self._packed.pop(cluster, None)
        if new is None:
            self.by_binding.pop(key, None)
            return
        self.by_binding[key] = new
        if old and old.expires < new.expires:
            self.by_binding.move_to_end(key)
        for cluster, pods in new.pods.items():
            self.by_cluster[cluster][key] = pods
            self._count(cluster, pods, 1)
            if cluster in self._packed:
                self._packed[cluster][1].place(pods)

    def nodes(self, cluster: Cluster) -> Nodes:
        """Its modelled nodes with the assumed pods on them. They are kept, so that a burst packs each pod once."""
        grades, nodes = self._packed.get(cluster.name, (None, None))
        if nodes is None or grades != cluster.grades:
            nodes = Nodes.of(cluster)
            for pods in self.by_cluster[cluster.name].values():
                nodes.place(pods)
            self._packed[cluster.name] = cluster.grades, nodes
        return nodes

    def expire(self, now: float) -> None:
        while self.by_binding:
            key, oldest = next(iter(self.by_binding.items()))
            if oldest.expires > now:
                return
            self.replace(key, None)

    def _count(self, cluster: str, pods: Sequence[Pods], sign: int) -> None:
        for resource, amount in total_of(pods).items():
            self._exact[resource, cluster] += sign * amount
            self.amounts[resource][cluster] = min(self._exact[resource, cluster], api.MAX_COUNT)


class OvercommitProtection:
    """Keeps the assumptions, and hands them to KarmadaRoom through the cycle's state."""

    name = ASSUMPTIONS
    _REPLACED = f"{name}/replaced"

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._assumed = Assumptions()

    def plan(self, state: CycleState, binding: Binding) -> None:
        self._assumed.expire(self._handle.now())
        # Even if there are none yet: a slow search is checked later, against those made meanwhile.
        state[self.name] = self._assumed

    def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> None:
        # The end of an assumption is no event of the fleet's.
        if self._assumed.by_binding:
            state.retry_at(self._handle.now() + _RETRY_SECONDS)

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        as_before = (
            targets == binding.previous
            and binding.record.components in ((), binding.target_components)
            and applied_placement(binding.record.applied_placement) == binding.placement
        )
        if as_before or not binding.namespace or not binding.is_workload:
            return
        components, request = components_of(binding), request_of(binding.spec.replica_requirements)
        pods = {cluster: components or [Pods(replicas, request)] for cluster, replicas in targets.items()}
        state[self._REPLACED] = self._assumed.by_binding.get(binding.key)
        self._assumed.replace(binding.key, _Assumption(self._handle.now() + ASSUMED_SECONDS, pods))

    def unreserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if self._REPLACED in state:
            still_there = binding.key in self._handle.bindings
            self._assumed.replace(binding.key, state[self._REPLACED] if still_there else None)

    def observe(self, event: Event) -> None:
        binding, old = event.binding, event.old_binding
        if binding is None or (assumed := self._assumed.by_binding.get(binding.key)) is None:
            return
        if event.kind is ClusterEvent.BINDING_REMOVED:
            self._assumed.replace(binding.key, None)
        elif old and (ended := (_healthy(binding) - _healthy(old)) | (set(old.previous) - set(binding.previous))):
            pods = {cluster: pods for cluster, pods in assumed.pods.items() if cluster not in ended}
            self._assumed.replace(binding.key, assumed._replace(pods=pods) if pods else None)


def _healthy(binding: Binding) -> set[str]:
    return {cluster for cluster, report in binding.reports.items() if report.healthy}
