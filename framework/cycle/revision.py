"""From what was decided to the record that should be stored. A failure never takes a placement away by itself."""

from collections.abc import Container, Mapping
from typing import Any

from moorage.framework.cycle.causes import has_same_cause, still_explains
from moorage.framework.cycle.decision import clipped
from moorage.framework.cycle.search import Outcome
from moorage.framework.errors import PlacementError, Reason
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.fleet.promises import RESIZED
from moorage.framework.objects.binding import PODS, Binding
from moorage.framework.objects.preemption import WAITING_FOR_PREEMPTION
from moorage.framework.objects.record import NOTHING, Record, Targets

SUCCESS_MESSAGE = "Binding has been scheduled successfully."

# Half of what the API server allows a condition's message.
_MESSAGE_LENGTH = 16384
_NO_FIT = (Reason.NO_CLUSTER_FIT, Reason.UNSCHEDULABLE)


def revised_record(binding: Binding, outcome: Outcome, fleet: Fleet, ledger: Ledger, now: float) -> Record:
    if outcome.targets is not None:
        return _compared(_placed(binding, outcome, outcome.targets, ledger, now), binding, outcome.error, fleet.rows)
    if outcome.error is not None:
        record = _failed(binding, outcome, outcome.error, fleet, now)
        if outcome.state.plan.keep_message and record.reason == binding.record.reason:
            return record._replace(restates=binding.record.message)
        return _compared(record, binding, outcome.error, fleet.rows)
    generation = binding.generation
    record = binding.record._replace(generation=generation, observed_generation=generation, move=outcome.move)
    if record.nomination and record.reason in (Reason.SUCCESS, Reason.UNSCHEDULABLE):
        # A preemptor under `karmada_preemption` was scaled back, or karmada-scheduler has placed it.
        record = record._replace(nomination=None)
    if outcome.state.plan.spare_finished and binding.is_over:
        record = record._replace(notes=dict(outcome.state.notes), promises=(), nomination=None)
        return _concluded(record, binding, Reason.SUCCESS, SUCCESS_MESSAGE, now)
    # An imported placement that is not due has no condition yet, and `kubectl wait` needs one.
    unsaid = bool(record.clusters) and not record.reason
    return _concluded(record, binding, Reason.SUCCESS, SUCCESS_MESSAGE, now) if unsaid else record


def refused_record(binding: Binding, error: PlacementError, notes: Mapping[str, str], now: float) -> Record:
    """For a decision that was turned down from Reserve on."""
    record = _concluded(binding.record._replace(notes=notes), binding, error.reason, str(error), now)
    return _compared(record, binding, error, ())


def shrunk_record(binding: Binding, keep: Targets, reason: Reason, message: str, ledger: Ledger, now: float) -> Record:
    clusters = {name: min(count, keep[name]) for name, count in binding.previous.items() if name in keep}
    clusters |= {name: count for name, count in binding.previous.items() if name in binding.finished}
    record = binding.record._replace(clusters=clusters)
    record = record._replace(promises=ledger.promises_for(binding, record.runs))
    return _concluded(record, binding, reason, message, now)


def _placed(binding: Binding, outcome: Outcome, targets: Targets, ledger: Ledger, now: float) -> Record:
    old, plan = binding.record, outcome.state.plan
    assert outcome.decisive is not None
    term, no_term = outcome.decisive.term, "" if plan.forget_term else old.term
    grew = bool(old.requests) and any(n > old.requests.get(resource, 0) for resource, n in binding.requests.items())
    runs = Record(targets, move=outcome.move).runs if outcome.move else targets
    promises = ledger.promises_for(binding, runs, resized=grew) if plan.keep_ledger else ()
    if grew and promises:
        outcome.state.notes[RESIZED] = str(max(promise.since for promise in promises))
    reason = Reason.PARTIALLY_SCHEDULED if outcome.error else Reason.SUCCESS
    stands = (reason, targets, binding.generation) == (old.reason, old.clusters, old.observed_generation)
    # Noting the size or the components of what is placed is no new decision, and nor is letting old replicas go.
    notes_size = not old.requests and bool(binding.requests) and plan.keep_ledger
    components = binding.target_components if plan.list_components else ()
    adopted = stands and not plan.fresh and (notes_size or old.move != outcome.move or old.components != components)
    return _concluded(
        old,
        binding,
        reason,
        str(outcome.error or SUCCESS_MESSAGE),
        now,
        clusters=targets,
        observed_generation=binding.generation,
        term=no_term if term is None else binding.placement.cluster_affinities[term].affinity_name,
        scheduled_at=old.scheduled_at if adopted and old.scheduled_at else now // 1,
        components=components,
        applied_placement=_format_applied_placement(binding),
        # A workload scaled to nothing may say nothing of its replicas any more, and must still be known as one.
        requests=({PODS: 1} if binding.is_scaled_to_zero else binding.requests) if plan.keep_ledger else NOTHING,
        promises=promises,
        notes=dict(outcome.state.notes),
        nomination=outcome.nomination,
        move=outcome.move,
    )


def _failed(binding: Binding, outcome: Outcome, error: PlacementError, fleet: Fleet, now: float) -> Record:
    old, plan = binding.record, outcome.state.plan
    reason, message = error.reason, str(error)
    if outcome.fault or reason is Reason.INVALID_SPEC:
        return _concluded(old, binding, reason, message, now)
    record = old._replace(notes=dict(outcome.state.notes), nomination=outcome.nomination, move=outcome.move)
    if reason is Reason.NO_CLUSTER_FIT and plan.withdraw_on_no_fit:
        record = record._replace(clusters=NOTHING, promises=(), applied_placement=_format_applied_placement(binding))
    elif plan.forget_deleted_clusters and len(fleet):
        # With no Cluster at all, they are more likely still to be applied, or their CRD is being replaced.
        clusters = {name: count for name, count in old.clusters.items() if name in fleet or name in outcome.finished}
        record = record._replace(clusters=clusters)
        record = record._replace(promises=tuple(p for p in old.promises if p.cluster in record.runs))
    if outcome.nomination and plan.karmada_preemption:
        reason, message = Reason.UNSCHEDULABLE, WAITING_FOR_PREEMPTION + ", ".join(outcome.nomination.clusters)
    elif outcome.nomination:
        reason, message = Reason.WAITING, f"room is held for it, and is being freed: {message}"
    elif old.reason == Reason.PREEMPTED and old.generation == binding.generation and reason in _NO_FIT:
        # Having been preempted is still why it lacks room, and the more useful thing to read.
        reason, message = Reason.PREEMPTED, old.message
    return _concluded(record, binding, reason, message, now)


def _format_applied_placement(binding: Binding) -> str:
    return binding.raw_spec.format_placement(binding.placement, binding.record.applied_placement)


def _compared(record: Record, binding: Binding, error: PlacementError | None, clusters: Container[str]) -> Record:
    stored = binding.record.message
    # An invalid spec's figures are the user's own, and say what is to be mended.
    if record.reason != binding.record.reason or record.reason is Reason.INVALID_SPEC or record.message == stored:
        return record
    stands = has_same_cause(stored, record.message, clusters) or still_explains(stored, error)
    return record._replace(restates=stored) if stands else record


def _concluded(record: Record, binding: Binding, reason: Reason, message: str, now: float, **changes: Any) -> Record:
    old = binding.record
    status_holds = bool(old.reason) and old.scheduled == (reason is Reason.SUCCESS)
    return record._replace(
        reason=reason,
        message=clipped(message, _MESSAGE_LENGTH),
        restates=None,
        transition_at=old.transition_at if status_holds and old.transition_at else now // 1,
        generation=binding.generation,
        **changes,
    )
