"""When and how the default preset decides a binding.

It is always due: a placement that still obeys its policy comes out of the search as it went in, and is not written.
"""

from moorage.framework import (
    Binding,
    CycleState,
    Fleet,
    Handle,
    PluginArgs,
    Strategy,
    Targets,
    api,
    matching,
    parse_placement,
)
from moorage.plugins.default.growth import note_unfinished_scale_up
from moorage.plugins.default.validation import validate
from moorage.plugins.lib.keys import RESCHEDULED


class DefaultRules:
    name = "DefaultRules"

    class Args(PluginArgs):
        empty_workload_propagation: bool = False
        """Whether selected clusters that get no replicas are listed too."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle

    def plan(self, state: CycleState, binding: Binding) -> None:
        validate(binding)
        plan = state.plan
        plan.list_empty_clusters = self._args.empty_workload_propagation
        # A copy that runs but cannot grow is kept, so a Duplicated placement can be short too.
        plan.allow_partial = bool(binding.scheduling.allow_partial) or binding.strategy is Strategy.DUPLICATED
        plan.zero_always_fits = True
        plan.fresh = _reschedule_requested(binding)
        plan.redistribute = _division_changed(binding)
        if len(plan.terms) > 1 and not plan.fresh and (binding.previous or binding.is_scaled_to_zero):
            current = _current_term(binding, self._handle.fleet)
            plan.terms.sort(key=lambda index: index != current)

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        note_unfinished_scale_up(state, binding, targets)
        if trigger := binding.spec.reschedule_triggered_at:
            state.notes[RESCHEDULED] = api.format_time(trigger.timestamp())
        else:
            state.notes.pop(RESCHEDULED, None)


def _current_term(binding: Binding, fleet: Fleet) -> int:
    terms, record = enumerate(binding.placement.cluster_affinities), binding.record
    if record.term or (record.applied_placement and parse_placement(record.applied_placement) != binding.placement):
        return next((index for index, term in terms if term.affinity_name == record.term), 0)
    # A placement that was written by hand names no term, and that is no cause to move it.
    return next((index for index, term in terms if matching(fleet, term)[fleet.named(binding.previous)].all()), 0)


def _reschedule_requested(binding: Binding) -> bool:
    trigger, record = binding.spec.reschedule_triggered_at, binding.record
    if trigger is None or record.notes.get(RESCHEDULED) == api.format_time(trigger.timestamp()):
        return False
    if record.scheduled_at is None:
        return True
    # Our own decisions note the request that they met, so a request in the same second is known to be a new one.
    return trigger.timestamp() >= record.scheduled_at if record.requests else trigger.timestamp() > record.scheduled_at


def _division_changed(binding: Binding) -> bool:
    record = binding.record
    if record.observed_generation == binding.generation or not record.applied_placement:
        return False
    applied = parse_placement(record.applied_placement)
    return applied is not None and _division(applied, binding) != _division(binding.placement, binding)


def _division(placement: api.Placement, binding: Binding) -> tuple[object, ...]:
    rules = placement.replica_scheduling or api.ReplicaScheduling(replica_scheduling_type="Duplicated")
    how = (rules.replica_scheduling_type, rules.replica_division_preference or "Weighted", rules.weight_preference)
    if binding.strategy is not Strategy.STATIC_WEIGHT:
        return how
    # Fixed shares are shares of the named clusters, so naming others changes them.
    term = next((term for term in placement.cluster_affinities if term.affinity_name == binding.record.term), None)
    return (*how, placement.cluster_affinity, term)
