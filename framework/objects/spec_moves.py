"""A move in Karmada's fields, which have no place for `status.leaving`.

A cluster that is left whole gets a graceful eviction task of our own. A task cannot hold part of a share, and takes a
workload's ConfigMaps and Secrets away at once. So any other source stays in `spec.clusters` with all that it runs, and
the state annotation tells how much of that is leaving.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from moorage.framework import api
from moorage.framework.objects.record import Leaving, Move, Record, Targets

TASKS = "gracefulEvictionTasks"

_PRODUCER = "moorage"


def without_own_tasks(spec: Any) -> tuple[Any, list[Any]]:
    """Ours are part of the record. Left in the spec, they would count as an edit, and close their clusters."""
    tasks = spec.get(TASKS) if isinstance(spec, dict) else None
    if not isinstance(tasks, list) or not (ours := list(filter(_is_ours, tasks))):
        return spec, []
    others = [task for task in tasks if not _is_ours(task)]
    rest = {name: value for name, value in spec.items() if name != TASKS}
    return (rest | {TASKS: others} if others else rest), ours


def told_apart(
    listed: Targets, own_tasks: Sequence[api.GracefulEvictionTask], leaving: Mapping[str, Leaving], shares: Targets
) -> tuple[Targets, dict[str, Leaving]]:
    """The placement, and what is leaving. Other controllers edit the spec too, so it has the last word on what runs."""
    clusters, found = dict(listed), {}
    for name in leaving.keys() & listed.keys():
        extra = listed[name] - min(listed[name], shares.get(name, 0))
        clusters[name] -= extra
        if name not in shares:
            del clusters[name]
        if extra or name not in shares:
            found[name] = leaving[name]._replace(replicas=extra)
    for task in own_tasks:
        if task.from_cluster not in listed:
            since = int(task.creation_timestamp.timestamp()) if task.creation_timestamp else 0
            found[task.from_cluster] = Leaving(max(0, task.replicas), since)
    return clusters, found


def in_spec(record: Record, spec: api.BindingSpec) -> tuple[Targets, list[dict[str, Any]]]:
    """What `spec.clusters` lists, and our tasks. Karmada keeps those however long it takes, until we remove them."""
    if record.move is None or spec.propagate_deps:
        return record.runs, []
    tasks: list[dict[str, Any]] = [
        {"fromCluster": name, "producer": _PRODUCER, "reason": record.move.reason or "Move"}
        | {"suppressDeletion": True, "creationTimestamp": api.format_time(since)}
        | ({"replicas": replicas} if replicas else {})
        for name, (replicas, since) in sorted(record.move.leaving.items())
        if name not in record.clusters
    ]
    return {name: count for name, count in record.runs.items() if name in record.clusters}, tasks


def as_held(move: Move, targets: Targets, runs: Targets, spec: api.BindingSpec) -> Move:
    """Karmada no longer updates the copy that a task holds, so all that ran there runs on, however few are needed."""
    if spec.propagate_deps:
        return move
    left = (move.leaving.keys() & runs.keys()) - targets.keys()
    return move._replace(leaving={**move.leaving, **{n: move.leaving[n]._replace(replicas=runs[n]) for n in left}})


def _is_ours(task: object) -> bool:
    return isinstance(task, dict) and task.get("producer") == _PRODUCER
