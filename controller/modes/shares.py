"""What each cluster should run. Whatever delivers it prunes a cluster that is left out, so doubt is an error."""

from moorage.controller.kube.resources import Json
from moorage.controller.modes.mode import KARMADA, STANDALONE
from moorage.framework import Binding, Reason

_PURGED_AT_ONCE = ("Immediately", "Directly")
# A victim's reason soon gives way to whatever keeps it from coming back.
_AFTER_PREEMPTION = (Reason.PREEMPTED, Reason.QUOTA_EXCEEDED, Reason.WAITING)


class NoAnswer(Exception):
    """The binding does not say where its workload should run."""


def shares_of(obj: Json) -> dict[str, int]:
    binding = read_in_either_mode(obj)
    if not (binding.problem or binding.record.reason):
        raise NoAnswer(f"{binding.key} has not been decided yet")
    return what_runs(binding)


def what_runs(binding: Binding) -> dict[str, int]:
    """By cluster, its share plus what is leaving."""
    record = binding.record
    if binding.problem:
        raise NoAnswer(f"{binding.key} cannot be read: {binding.problem}")
    shares = (_under_eviction(binding) if binding.record_in_spec else {}) | dict(record.runs)
    if not shares and not _runs_nowhere_on_purpose(binding):
        why = "its last change has not been decided yet" if record.scheduled else f"{record.reason}: {record.message}"
        raise NoAnswer(f"{binding.key} has no cluster: {why if record.reason else 'it has not been decided yet'}")
    return shares


def read_in_either_mode(obj: Json) -> Binding:
    """Asks the object for its mode, which stays right if the CRDs are replaced or the scheduler is given another."""
    if "clusters" in (obj.get("status") or ()):
        binding = STANDALONE.read_binding(obj)
        # Only a verdict in Karmada's form names no generation. `status.clusters` is then a leftover.
        if binding.record.generation or not (obj.get("spec") or {}).get("clusters"):
            return binding
    return KARMADA.read_binding(obj)


def _under_eviction(binding: Binding) -> dict[str, int]:
    """Karmada keeps these copies until it removes their tasks."""
    tasks = binding.spec.graceful_eviction_tasks
    return {task.from_cluster: task.replicas for task in tasks if task.purge_mode not in _PURGED_AT_ONCE}


def _runs_nowhere_on_purpose(binding: Binding) -> bool:
    record = binding.record
    if record.scheduled:
        decided_for = record.observed_generation if binding.record_in_spec else record.generation
        return binding.is_scaled_to_zero and decided_for >= binding.generation
    was_placed = record.scheduled_at is not None or record.reason == Reason.PREEMPTED
    return was_placed and record.reason in _AFTER_PREEMPTION
