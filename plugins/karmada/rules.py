"""When Karmada decides a binding again, and what a failure does to its placement."""

import functools

from moorage.framework import (
    Binding,
    ClusterEvent,
    CycleState,
    Handle,
    PluginArgs,
    Reason,
    Strategy,
    Targets,
    api,
    parse_placement,
)
from moorage.plugins.lib.keys import RESCHEDULED

_KARMADA_REASONS = frozenset(
    ("", Reason.SUCCESS, Reason.NO_CLUSTER_FIT, Reason.UNSCHEDULABLE, Reason.SCHEDULER_ERROR, Reason.QUOTA_EXCEEDED)
)
_FLEET_CHANGES = (
    ClusterEvent.ADDED | ClusterEvent.LABELS_CHANGED | ClusterEvent.SPEC_CHANGED | ClusterEvent.APIS_CHANGED
)

# Most bindings share a short placement with many others. A long one is not worth its room, and would outlive them.
_shared_placement = functools.lru_cache(maxsize=1024)(parse_placement)
_LONGEST_SHARED = 2048


def applied_placement(text: str) -> api.Placement | None:
    return _shared_placement(text) if len(text) <= _LONGEST_SHARED else parse_placement(text)


class KarmadaRules:
    name = "KarmadaRules"

    class Args(PluginArgs):
        empty_workload_propagation: bool = False
        """Lists the selected clusters that get no replicas too."""
        component_sets: bool = False
        """Lists a workload's components in its cluster entry, and makes it due if it has no cluster or was scaled."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle

    def plan(self, state: CycleState, binding: Binding) -> None:
        plan = state.plan
        plan.withdraw_on_no_fit = True
        plan.forget_deleted_clusters = plan.forget_term = plan.keep_ledger = False
        plan.list_empty_clusters = self._args.empty_workload_propagation
        plan.fresh = _is_fresh(state, binding)
        plan.list_components = self._args.component_sets
        plan.terms = _terms(binding, from_first=plan.fresh)
        follows_fleet = binding.strategy is Strategy.DUPLICATED or not binding.is_workload
        if follows_fleet:
            state.retry_on(_FLEET_CHANGES)
        plan.due = follows_fleet or plan.fresh or self._is_outdated(binding)

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        """`lastScheduledTime` cannot show that a request dated in the future was served, so a note does."""
        requested = binding.spec.reschedule_triggered_at
        if requested and requested.timestamp() > self._handle.now() // 1:
            state.notes[RESCHEDULED] = api.format_time(requested.timestamp())
        else:
            state.notes.pop(RESCHEDULED, None)

    def _is_outdated(self, binding: Binding) -> bool:
        fleet = self._handle.fleet
        return (
            sum(binding.previous.values()) != binding.replicas
            # Such a condition was written by other rules, and Karmada's would leave it standing for ever.
            or binding.record.reason not in _KARMADA_REASONS
            or _placement_changed(binding)
            or (self._args.component_sets and _have_components_changed(binding))
            or any(name in fleet and fleet[name].deleting for name in binding.previous)
        )


def _is_fresh(state: CycleState, binding: Binding) -> bool:
    requested, scheduled_at = binding.spec.reschedule_triggered_at, binding.record.scheduled_at
    if requested is None or scheduled_at is None or requested.timestamp() <= scheduled_at:
        return False
    return state.notes.get(RESCHEDULED) != api.format_time(requested.timestamp())


def _have_components_changed(binding: Binding) -> bool:
    """Only names and counts are compared, and an entry without a list never differs."""
    desired = {part.name: part.replicas for part in binding.spec.components}
    placed = {part.name: part.replicas for part in binding.record.components}
    return bool(desired) and (not binding.previous or placed not in ({}, desired))


def _terms(binding: Binding, *, from_first: bool) -> list[int]:
    """From the term in use or the first, forward only. Terms go by name, so a repeated name means its first term."""
    names = [term.affinity_name for term in binding.placement.cluster_affinities]
    start = names.index(binding.record.term) if binding.record.term in names and not from_first else 0
    return [names.index(name) for name in names[start:]]


def _placement_changed(binding: Binding) -> bool:
    if not binding.record.applied_placement:
        return True
    applied, placement, term = (
        applied_placement(binding.record.applied_placement),
        binding.placement,
        binding.record.term,
    )
    if applied is None or applied == placement:
        return False
    current = _term_named(placement, term)
    return _common_rules(applied) != _common_rules(placement) or not current or current != _term_named(applied, term)


def _common_rules(placement: api.Placement) -> tuple[object, ...]:
    return (
        placement.cluster_affinity,
        placement.cluster_tolerations,
        placement.spread_constraints,
        placement.replica_scheduling,
    )


def _term_named(placement: api.Placement, name: str) -> api.AffinityTerm | None:
    return next((term for term in placement.cluster_affinities if term.affinity_name == name), None)
