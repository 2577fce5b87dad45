"""From a binding to what each cluster runs of its workload."""

from collections.abc import Mapping

from moorage.controller.kube.resources import Json
from moorage.controller.modes.shares import NoAnswer, what_runs
from moorage.controller.workloads.kinds import object_at, shape_of
from moorage.framework import Binding, Reason, Strategy


def awaits_the_scheduler(binding: Binding) -> bool:
    record, suspension = binding.record, binding.spec.suspension
    if suspension and suspension.scheduling:
        return False
    return 0 < record.generation < binding.generation or not (record.reason or record.clusters)


def is_follower(binding: Binding) -> bool:
    return bool(binding.spec.required_by) and binding.spec.placement is None


def replicas_by_cluster(binding: Binding) -> dict[str, int]:
    """Its share plus what is leaving. Raises NoAnswer."""
    record, subject = binding.record, f"{binding.kind} {binding.key}"
    if record.reason == Reason.INVALID_SPEC:
        raise NoAnswer(f"{subject} is invalid: {record.message}")
    if awaits_the_scheduler(binding) and not binding.problem:
        raise NoAnswer(f"{subject} is undecided: the scheduler has not yet looked at it as it is now")
    if is_follower(binding) and record.scheduled and not record.runs:
        return {}  # What it follows runs nowhere.
    return what_runs(binding)


def scaled(obj: Json, binding: Binding, runs: Mapping[str, int]) -> dict[str, Json]:
    """The workload for each cluster. Raises NoAnswer."""
    shape, spec = shape_of(obj), object_at(obj, "spec")
    field = shape.replica_field if shape else "replicas"
    if not field or not binding.is_workload or binding.is_set or not (shape or binding.replicas or field in spec):
        return dict.fromkeys(runs, obj)
    changes: dict[str, Json] = {name: {field: count} for name, count in runs.items()}
    if field == "parallelism":
        changes = {name: change for name, change in changes.items() if runs[name]}
        for name, completions in _completions(spec, binding, runs).items():
            changes[name]["completions"] = completions
    return {name: obj | {"spec": spec | change} for name, change in changes.items()}


def _completions(spec: Json, binding: Binding, runs: Mapping[str, int]) -> dict[str, int]:
    """In proportion to the shares. Replicas that have no cluster yet keep their part, so that the others' stay put."""
    total, names = spec.get("completions"), sorted(name for name in runs if runs[name])
    if total is None or not names or binding.strategy is Strategy.DUPLICATED:
        return {}
    if type(total) is not int or total < 0:
        raise NoAnswer(f"spec.completions: must be a whole number, found {total!r}")
    if spec.get("completionMode") == "Indexed":
        if len(names) > 1:
            raise NoAnswer(
                f"an Indexed Job cannot be divided, as {names[0]} and {names[1]} would run the same indexes. "
                "Keep it on one cluster with the spread constraint {spreadByField: cluster, maxGroups: 1}."
            )
        return {}
    whole = max(binding.replicas, sum(runs.values()))
    parts, before = {}, 0
    for name in names:
        parts[name] = total * (before + runs[name]) // whole - total * before // whole
        before += runs[name]
    return parts
