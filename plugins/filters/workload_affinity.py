"""Keeps the bindings of a namespace's affinity group together, and those of an anti-affinity group apart."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    Mask,
    PluginArgs,
    Reason,
    Result,
    Verdicts,
    api,
)
from moorage.plugins.lib.keys import FOLLOWERS, LEAVING

APART = Result.unresolvable("ResourceBinding with the same affinity group does not target this cluster")
TOGETHER = Result.unschedulable("cluster already has workload with the same anti-affinity group")

_STUCK = (Reason.NO_CLUSTER_FIT, Reason.UNSCHEDULABLE)
_MAY_REOPEN = (
    ClusterEvent.ADDED
    | ClusterEvent.LABELS_CHANGED
    | ClusterEvent.SPEC_CHANGED
    | ClusterEvent.APIS_CHANGED
    | ClusterEvent.READY_CHANGED
)


class Group(NamedTuple):
    namespace: str
    attracts: bool
    name: str


class WorkloadAffinity:
    name = "WorkloadAffinity"
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        affinity: bool = True
        """Whether affinity groups are kept together."""
        anti_affinity: bool = True
        """Whether anti-affinity groups are kept apart."""
        mend: bool = False
        """Whether a placed binding moves when it finds itself apart from its group, or beside a rival."""
        groups_from_labels: bool = False
        """Whether a group that the spec does not state follows from placement.workloadAffinity and the labels."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle
        self._members = handle.index(self._groups)
        self._stuck_on = handle.index(self._where_stuck)

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.spec.workload_affinity_groups or binding.placement.workload_affinity)

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        refusals: list[tuple[Mask, Result]] = []
        for group in self._groups(binding):
            others = self._others(binding, group)
            refused = self._apart(state, binding, others) if group.attracts else self._beside(binding, others)
            refusals.append((refused, APART if group.attracts else TOGETHER))
        return Verdicts.refusing(*refusals) if refusals else None

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        for group in self._groups(binding):
            for other in self._others(binding, group):
                placed = self._handle.ledger.placed(other.key)
                if placed and (cluster.name in placed) != group.attracts:
                    return f"{other.name} of group {group.name} is {'not ' if group.attracts else ''}there"
        return ""

    def observe(self, event: Event) -> None:
        new, old = event.binding, event.old_binding
        if event.cluster and event.kind & _MAY_REOPEN:
            # Those that went ahead of a stuck partner are drawn to it again.
            for stuck in self._stuck_on[event.cluster.name]:
                self._wake_others(stuck, self._groups(stuck))
        if new is None or not (self.applies_to(new) or (old and self.applies_to(old))):
            return
        if old and self._standing(old) == self._standing(new):
            return
        self._wake_others(new, {*self._groups(new), *(self._groups(old) if old else ())})

    def _wake_others(self, binding: Binding, groups: Iterable[Group]) -> None:
        self._handle.wake(other.key for group in groups for other in self._others(binding, group))

    def _where_stuck(self, binding: Binding) -> Iterable[str]:
        is_stuck = self._args.mend and binding.record.reason in _STUCK and self.applies_to(binding)
        return binding.previous if is_stuck else ()

    def _others(self, binding: Binding, group: Group) -> list[Binding]:
        return [other for other in self._members[group] if other.key != binding.key]

    def _apart(self, state: CycleState, binding: Binding, partners: list[Binding]) -> Mask:
        fleet = self._handle.fleet
        own, leaving = fleet.named(binding.previous), fleet.named(state.get(LEAVING, ()))
        # On a way back it is shown both ends of its move, and may give up the one that it shares with a partner.
        goes_back = self._handle.bindings.get(binding.key, binding).record.move and not binding.record.move
        allowed, together, followers = ~fleet.named(()), not goes_back, []
        for partner in partners:
            theirs = self._placed(partner)
            if self._args.mend and theirs.any() and not (theirs & ~leaving).any():
                followers.append(partner.key)
                continue
            if self._args.mend and partner.record.reason in _STUCK and own.any():
                # Where both must leave a cluster, one has to go first, or each would wait for the other for ever.
                # Having gone, it is not called back by one that cannot follow.
                theirs &= state.feasible
            # To Karmada, a partner is still somewhere when all of its clusters are gone.
            if theirs.any() or (not self._args.mend and self._handle.ledger.placed(partner.key)):
                allowed &= theirs
                together = together and bool((own & theirs).any())
        # Once one partner is elsewhere, the rest have only to join it.
        if followers and allowed.all():
            state[FOLLOWERS] = followers
        return ~(allowed | own) if together or not self._args.mend else ~allowed

    def _beside(self, binding: Binding, rivals: list[Binding]) -> Mask:
        taken = {name for rival in rivals for name in self._handle.ledger.placed(rival.key)}
        return self._handle.fleet.named(taken if self._args.mend else taken - binding.previous.keys())

    def _placed(self, binding: Binding) -> Mask:
        """The ledger knows of decisions that are not stored yet, so the rules hold within a burst."""
        return self._handle.fleet.named(self._handle.ledger.placed(binding.key))

    def _groups(self, binding: Binding) -> Iterator[Group]:
        if not (binding.namespace and self.applies_to(binding)):
            return
        stated = binding.spec.workload_affinity_groups or api.WorkloadAffinityGroups()
        terms = binding.placement.workload_affinity or api.WorkloadAffinity()
        if self._args.affinity and (name := stated.affinity_group or self._by_label(binding, terms.affinity)):
            yield Group(binding.namespace, True, name)
        if self._args.anti_affinity and (
            name := stated.anti_affinity_group or self._by_label(binding, terms.anti_affinity)
        ):
            yield Group(binding.namespace, False, name)

    def _by_label(self, binding: Binding, term: api.WorkloadAffinityTerm | None) -> str:
        """The name that Karmada's controller would give the group."""
        if term and self._args.groups_from_labels and term.group_by_label_key in binding.labels:
            return f"{term.group_by_label_key}={binding.labels[term.group_by_label_key]}"
        return ""

    def _standing(self, binding: Binding) -> tuple[object, ...]:
        return binding.previous, [*self._groups(binding)], binding.record.reason in _STUCK
