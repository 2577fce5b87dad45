import json

import pytest

from moorage.framework import Leaving, Move, Record, api
from moorage.framework.host import STATE, TASKS, in_spec, read_binding, state_json, targets_json
from moorage.framework.objects.spec_moves import as_held, without_own_tasks
from moorage.framework.testing import binding_object

SINCE = 1_800_000_000
FOREIGN = {"fromCluster": "cedar", "producer": "TaintManager", "reason": "TaintUntolerated"}


def move(**leaving):
    return Move("Drain", {name: Leaving(count, SINCE) for name, count in leaving.items()}, 6)


def task(name, replicas=0):
    fields = {"fromCluster": name, "producer": "moorage", "reason": "Drain", "suppressDeletion": True}
    return fields | {"creationTimestamp": api.format_time(SINCE)} | ({"replicas": replicas} if replicas else {})


def spec(**fields):
    return read_binding(binding_object("web", **fields)).spec


def read(written, listed, tasks, **status):
    """The spec holds `listed` and `tasks`, and the annotation what it did when `written` was stored."""
    obj = binding_object("web", replicas=6, clusters=targets_json(listed), gracefulEvictionTasks=tasks)
    obj["metadata"]["annotations"] = {STATE: json.dumps(state_json(written))}
    return read_binding(obj | {"status": status}, record_in_spec=True)


STORED = {
    "no move": ({"birch": 6}, None, False, {"birch": 6}, []),
    "a cluster that is left": ({"birch": 6}, move(alder=6), False, {"birch": 6}, [task("alder", 6)]),
    "a share that shrinks": ({"alder": 2, "birch": 4}, move(alder=3), False, {"alder": 5, "birch": 4}, []),
    "one of each": ({"alder": 6}, move(alder=1, birch=2), False, {"alder": 7}, [task("birch", 2)]),
    "no target": ({}, move(alder=6), False, {}, [task("alder", 6)]),
    "no replicas": ({"birch": 0}, move(alder=0), False, {"birch": 0}, [task("alder")]),
    "dependencies": ({"birch": 6}, move(alder=4), True, {"alder": 4, "birch": 6}, []),
    "dependencies and no replicas": ({"birch": 0}, move(alder=0), True, {"alder": 0, "birch": 0}, []),
}


@pytest.mark.parametrize(("clusters", "moving", "has_deps", "listed", "tasks"), STORED.values(), ids=STORED)
def test_a_move_is_read_back_as_it_was_stored(clusters, moving, has_deps, listed, tasks):
    record = Record(clusters, move=moving)

    assert in_spec(record, spec(propagateDeps=has_deps)) == (listed, tasks)
    binding = read(record, listed, [FOREIGN, *tasks])
    assert (binding.previous, binding.record.move) == (clusters, moving)
    assert [each.producer for each in binding.spec.graceful_eviction_tasks] == ["TaintManager"]


SHRINKING = Record({"alder": 2, "birch": 4}, move=move(alder=3))
LEFT = Record({"birch": 6}, move=move(alder=6))
EDITED = {
    "a cut takes what is leaving first": (SHRINKING, {"alder": 3, "birch": 4}, [], SHRINKING.clusters, move(alder=1)),
    "and then the share": (SHRINKING, {"alder": 1, "birch": 4}, [], {"alder": 1, "birch": 4}, move()),
    "the target is cut": (SHRINKING, {"alder": 5, "birch": 1}, [], {"alder": 2, "birch": 1}, move(alder=3)),
    "the target is evicted": (LEFT, {}, [task("alder", 6)], {}, move(alder=6)),
    "the source is evicted": (SHRINKING, {"birch": 4}, [FOREIGN | {"fromCluster": "alder"}], {"birch": 4}, move()),
    "the task is removed": (LEFT, {"birch": 6}, [], {"birch": 6}, move()),
    "the source is listed too": (LEFT, {"alder": 2, "birch": 6}, [task("alder", 6)], {"birch": 6}, move(alder=2)),
}


@pytest.mark.parametrize(("written", "listed", "tasks", "clusters", "moving"), EDITED.values(), ids=EDITED)
def test_the_spec_says_what_runs_after_others_edit_it(written, listed, tasks, clusters, moving):
    record = read(written, listed, tasks).record

    assert (record.clusters, record.move) == (clusters, moving)


@pytest.mark.parametrize(
    ("seconds_later", "clusters", "moving"),
    [
        (-1, {"alder": 2}, move(alder=3, birch=1)),
        (0, {"alder": 2}, move(alder=3, birch=1)),
        (1, {"alder": 5}, move(birch=1)),
    ],
    ids=["half written", "written", "decided since"],
)
def test_what_another_scheduler_has_listed_is_not_leaving(seconds_later, clusters, moving):
    written = Record({"alder": 2}, scheduled_at=SINCE, move=move(alder=3, birch=1))
    latest = api.format_time(SINCE + seconds_later)

    record = read(written, {"alder": 5}, [task("birch", 1)], lastScheduledTime=latest).record

    assert (record.clusters, record.move) == (clusters, moving)


def test_a_task_whose_annotation_is_lost_waits_for_every_replica():
    record = read(Record(), {"birch": 6}, [task("alder", 6)]).record

    assert (record.move.leaving, record.move.replicas) == (move(alder=6).leaving, api.MAX_COUNT)


@pytest.mark.parametrize(
    ("targets", "has_deps", "held"),
    [({"birch": 6}, False, 6), ({"alder": 1, "birch": 5}, False, 2), ({"birch": 6}, True, 2)],
    ids=["by a task", "with a share", "with dependencies"],
)
def test_a_task_holds_all_that_ran(targets, has_deps, held):
    assert as_held(move(alder=2), targets, {"alder": 6}, spec(propagateDeps=has_deps)) == move(alder=held)


@pytest.mark.parametrize(
    ("given", "rest", "ours"),
    [
        ({"replicas": 1, TASKS: [task("alder")]}, {"replicas": 1}, [task("alder")]),
        ({TASKS: [task("alder"), FOREIGN, 7]}, {TASKS: [FOREIGN, 7]}, [task("alder")]),
        ({TASKS: "none"}, {TASKS: "none"}, []),
        (None, None, []),
    ],
)
def test_only_our_tasks_are_taken_from_the_spec(given, rest, ours):
    assert without_own_tasks(given) == (rest, ours)
