"""karmada-scheduler's preemption: a cluster's estimator picks the victims, and each loses its whole share there.

A nomination replaces Karmada's in-memory claim. As it is stored, a restart does not evict a second set of victims.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Handle,
    Nomination,
    PlacementError,
    Resources,
    Targets,
    Victim,
    api,
)
from moorage.plugins.lib import nominations
from moorage.plugins.lib.demand import list_pods, total_of
from moorage.plugins.lib.keys import ASSUMPTIONS
from moorage.plugins.lib.preemption_claims import CLAIMS, InsufficientCapacityError
from moorage.plugins.lib.preemption_rules import has_pod_selector, has_preempting_priority, is_evictable
from moorage.plugins.preemption.preemptor import Offered, Preemptor

type VictimSelector = Callable[
    [Binding, Cluster, api.Component, Sequence[Binding]], Awaitable[Sequence[Binding] | None]
]
"""Given a preemptor, a cluster, the demand and the candidates, returns the victims, or None if no choice suffices."""

# Pods that stop, or an estimator that returns, may show in no Cluster.
_RETRY_SECONDS = 30
# karmada-scheduler retries an Unschedulable binding after this long.
_UNSCHEDULABLE_SECONDS = 300


class _PlacedClaim(NamedTuple):
    """The claim of a preemptor that has been placed, and whose pods may not exist yet."""

    cluster: str
    resources: Resources
    expires: float


class KarmadaPreemption(Preemptor):
    name = "KarmadaPreemption"
    # Karmada keeps a victim out with its eviction task and the claim, and does not close the cluster to it.
    room_in_clusters = None  # type: ignore[assignment]

    class Args(Preemptor.Args):
        preemptive_scheduling: bool = False
        """Whether to preempt at all, as under Karmada's PriorityBasedPreemptiveScheduling gate."""
        nomination_seconds: Annotated[int, Field(ge=2, le=86400, strict=True)] = 600
        """How long freed room is held for the binding that it was freed for."""
        select_victims: SkipJsonSchema[Callable[..., Any] | None] = Field(default=None, exclude=True)
        """Set if the estimator is on. Without it, nobody is preempted."""

    def __init__(self, args: Args, handle: Handle) -> None:
        super().__init__(args, handle)
        self._select_victims: VictimSelector | None = args.select_victims if args.preemptive_scheduling else None
        self._placed_claims: dict[str, _PlacedClaim] = {}

    def applies_to(self, binding: Binding) -> bool:
        return self._select_victims is not None

    def pre_filter(self, state: CycleState, binding: Binding) -> None:
        """Puts the claims that count against `binding` into `state`, for the room plugins to deduct."""
        claims = defaultdict[str, Counter[str]](Counter)
        for cluster, resources in (*self._list_waiting_claims(binding), *self._list_placed_claims(state, binding)):
            claims[cluster].update(resources)
        state[CLAIMS] = claims

    def _list_waiting_claims(self, binding: Binding) -> Iterator[tuple[str, Resources]]:
        """Yields the cluster and the resources of each waiting preemptor that ranks ahead of `binding`."""
        own = nominations.stored_nomination(self._handle, binding)
        # Of two preemptors of one priority the earlier goes first, or both could wait until a claim expires.
        own_rank = (-binding.priority, own.expires if own else math.inf, binding.key)
        for nominee, nomination in self._list_other_nominations(binding):
            is_ahead = (-nominee.priority, nomination.expires, nominee.key) < own_rank
            if is_ahead and self._asks(nominee) and not nominee.deleting:
                for cluster, replicas in nomination.clusters.items():
                    yield cluster, _compute_claim(nominee, cluster, replicas)

    def _list_placed_claims(self, state: CycleState, binding: Binding) -> Iterator[tuple[str, Resources]]:
        """Yields the same for preemptors whose pods are starting, if `binding` has failed before.

        We retry it at once, where Karmada waits, so without overcommit protection it could take their room.
        """
        if not binding.record.reason or binding.record.scheduled or ASSUMPTIONS in state:
            return
        bindings = self._handle.bindings
        for key, claim in self._placed_claims.items():
            if key != binding.key and self._is_starting(key, claim) and bindings[key].priority >= binding.priority:
                yield claim.cluster, claim.resources

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        claims = {key: claim for key, claim in self._placed_claims.items() if self._is_starting(key, claim)}
        nomination = binding.record.nomination
        for cluster in nomination.clusters.keys() & targets.keys() if nomination and self._asks(binding) else ():
            resources = _compute_claim(binding, cluster, binding.replicas)
            claims[binding.key] = _PlacedClaim(cluster, resources, self._handle.now() + _UNSCHEDULABLE_SECONDS)
        self._placed_claims = claims

    def _is_starting(self, key: str, claim: _PlacedClaim) -> bool:
        """Returns True if the preemptor `key` is placed on the claim's cluster, and not yet reported ready there."""
        handle = self._handle
        if claim.expires <= handle.now() or claim.cluster not in handle.ledger.placed(key):
            return False
        preemptor = handle.bindings[key]
        report = preemptor.reports.get(claim.cluster)
        return not (report and report.healthy and (report.ready_replicas or 0) >= preemptor.replicas)

    async def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> Nomination | None:
        if state.get(CLAIMS):
            state.retry_on(ClusterEvent.ROOM_FREED | ClusterEvent.BINDING_CHANGED)
            state.retry_at(self._handle.now() + _RETRY_SECONDS)
        if not (isinstance(error, InsufficientCapacityError) and self._asks(binding)):
            return None
        state.plan.karmada_preemption = True
        state.retry_at(self._handle.now() + _RETRY_SECONDS)
        state[self.name] = clusters = error.candidates.names
        if (active := self._find_active_nomination(binding)) and active.clusters.keys() <= set(clusters):
            return active
        nomination = await self._reviewed_plan(state, binding)
        return nomination and nominations.renewed(self._handle, binding, nomination)

    def _asks(self, binding: Binding) -> bool:
        placement = binding.placement
        return (
            has_preempting_priority(binding)
            and binding.is_workload
            and len(binding.spec.components) <= 1
            and not placement.cluster_affinities
            and any((rule.spread_by_field, rule.max_groups) == ("cluster", 1) for rule in placement.spread_constraints)
        )

    def _is_entitled(self, state: CycleState, binding: Binding, targets: Targets | None) -> bool:
        return True

    def _outranks(self, binding: Binding, other: Binding) -> bool:
        return other.namespace == binding.namespace and other.priority < binding.priority and has_pod_selector(other)

    def _is_ours_to_cut(self, other: Binding) -> bool:
        """The eviction task keeps a victim off the cluster, whichever scheduler decides it."""
        return True

    def _must_wait_its_turn(self, binding: Binding, nomination: Nomination) -> bool:
        return False

    async def _plan(
        self, state: CycleState, binding: Binding, offered: Offered, *, whole_gangs: bool
    ) -> Nomination | None:
        """Returns the nomination on the first cluster that can be cleared, or None if that needs no victim."""
        assert self._select_victims is not None
        ledger = self._handle.ledger
        # karmada-scheduler would have evicted these before it came to this preemptor.
        others = self._list_other_nominations(binding)
        taken = {victim.key for nominee, nomination in others for victim in ledger.unshrunk(nominee, nomination)}
        for cluster in state[self.name]:
            candidates = [
                other
                for other in ledger.bindings_on(cluster)
                if offered(other) and other.key not in taken and is_evictable(other, cluster)
            ]
            if not candidates or (demand := _compute_demand(binding, cluster, binding.replicas)).replicas == 0:
                continue
            candidates.sort(key=lambda other: (-other.priority, other.created, other.name))
            selected = await self._select_victims(binding, self._handle.fleet[cluster], demand, candidates)
            if selected is not None:
                victims = tuple(self._build_victim(other, cluster) for other in selected)
                return self._build_nomination(binding, cluster, victims) if victims else None
        return None

    def _list_other_nominations(self, binding: Binding) -> list[tuple[Binding, Nomination]]:
        ledger = self._handle.ledger
        nominees = (nominee for nominee in ledger.nominees() if nominee.key != binding.key)
        return [(nominee, nomination) for nominee in nominees if (nomination := ledger.nomination(nominee.key))]

    def _find_active_nomination(self, binding: Binding) -> Nomination | None:
        """Returns the nomination of a preemption that has evicted a victim already, here or in karmada-scheduler."""
        handle = self._handle
        if cluster := nominations.find_karmada_preemption(handle, binding):
            return self._build_nomination(binding, cluster, ())
        stored = nominations.stored_nomination(handle, binding)
        if stored is None or len(stored.clusters) != 1:
            return None
        (cluster,) = stored.clusters
        pending = {victim.key for victim in handle.ledger.unshrunk(binding, stored)}
        if pending and len(pending) == len(stored.victims):
            return None
        victims = [victim for victim in stored.victims if victim.key not in pending]
        pending_victims = (other for key in sorted(pending) if self._outranks(binding, other := handle.bindings[key]))
        victims += [self._build_victim(other, cluster) for other in pending_victims if is_evictable(other, cluster)]
        return replace(stored, victims=tuple(victims)) if pending else stored

    def _build_victim(self, binding: Binding, cluster: str) -> Victim:
        placed = self._handle.ledger.placed(binding.key)
        return Victim(binding.key, binding.uid, {name: count for name, count in placed.items() if name != cluster})

    def _build_nomination(self, binding: Binding, cluster: str, victims: tuple[Victim, ...]) -> Nomination:
        return Nomination({cluster: binding.replicas}, self._handle.now() + self._seconds, victims)


def _compute_claim(binding: Binding, cluster: str, replicas: int) -> Resources:
    """Returns the total requests of the pods that `_compute_demand` returns."""
    return total_of(list_pods([_compute_demand(binding, cluster, replicas)]))


def _compute_demand(binding: Binding, cluster: str, replicas: int) -> api.Component:
    """Returns the pods that `binding` lacks on `cluster` to have `replicas` there, or its one component."""
    spec = binding.spec
    if binding.is_set:
        return spec.components[0]
    missing = max(0, replicas - binding.previous.get(cluster, 0))
    return api.Component(name="default", replicas=missing, replica_requirements=spec.replica_requirements)
