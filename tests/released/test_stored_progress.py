"""The scheduler carries on from what format 2 stored: moves, finished Jobs, stuck replicas, reports and nodes."""

import json

import pytest

from moorage.controller.modes.mode import mode_named
from tests.live.waiting import wait_for
from tests.released.stored import RECORDINGS, flags, named, newcomer, record, restore, stored

pytestmark = pytest.mark.parametrize("name", ["v2/standalone", "v2/karmada-default"])

MOVE_TARGETS = {"moving": {"cedar": 6}, "shifting": {"alder": 1, "cedar": 3}, "drained": {"cedar": 2}}


def report_ready(binding, cluster, ready_count):
    [report] = [each for each in binding["status"]["aggregatedStatus"] if each["clusterName"] == cluster]
    report["status"] |= {"readyReplicas": ready_count, "availableReplicas": ready_count}
    if ready_count == report["status"]["replicas"]:
        report["health"] = "Healthy"


def remove_note(binding, note):
    if "appliedPlacement" in binding["status"]:
        del binding["status"]["appliedPlacement"]["notes"][note]
    else:
        annotations = binding["metadata"]["annotations"]
        state = json.loads(annotations["moorage.dev/state"])
        del state["appliedPlacement"]["notes"][note]
        annotations["moorage.dev/state"] = json.dumps(state)


def test_plugins_are_given_the_moves_reports_and_finished_jobs(name):
    read_binding = mode_named(RECORDINGS[name]["mode"]).read_binding
    bindings = {obj["metadata"]["name"]: read_binding(obj) for obj in stored(name) if obj["kind"] != "Cluster"}

    assert [binding.problem for binding in bindings.values() if binding.problem] == []
    assert {key: each.record.move.reason for key, each in bindings.items() if each.record.move} == {
        "moving": "RulesChanged",
        "shifting": "DivisionChanged",
        "drained": "Drain",
    }
    assert bindings["shifting"].previous == MOVE_TARGETS["shifting"]
    assert bindings["shifting"].record.runs == {"alder": 4, "cedar": 3}
    report = bindings["moving"].reports["cedar"]
    assert (report.pods, report.ready_replicas, report.healthy) == (6, 2, False)
    assert report.nodes == ({"general": 6} if name == "v2/standalone" else {})
    assert {key: list(each.finished) for key, each in bindings.items() if each.finished} == {
        "finished": ["dogwood"],
        "half-finished": ["birch"],
    }


@pytest.mark.parametrize("binding", MOVE_TARGETS)
def test_a_move_continues_while_one_replica_is_not_ready(simulate, name, binding):
    objects = stored(name)
    report_ready(named(objects, binding), "cedar", MOVE_TARGETS[binding]["cedar"] - 1)

    after = simulate(name, objects, later=120)[binding]

    assert dict(after["clusters"]) == MOVE_TARGETS[binding]
    assert [cluster for cluster, _, _ in after["leaving"]] == ["dogwood" if binding == "drained" else "alder"]


def test_a_running_scheduler_ends_the_moves_when_their_target_reports_ready(server, run_controller, name):
    restored = restore(server, name)
    run_controller(*flags(name))

    for key, shares in MOVE_TARGETS.items():
        report_ready(binding := named(restored, key), "cedar", shares["cedar"])
        reports = {"aggregatedStatus": binding["status"]["aggregatedStatus"]}
        server.patch("ResourceBinding", key, {"status": reports}, status=True)

    def assert_moves_ended():
        for key, shares in MOVE_TARGETS.items():
            after = record(server.get("ResourceBinding", key))
            assert (dict(after["clusters"]), after["running"]) == (shares, "AllReady")
            assert (after["leaving"], after["move"], after["eviction tasks"]) == ([], None, [])
        return True

    wait_for(assert_moves_ended)


def test_a_finished_job_does_not_run_again(simulate, name):
    """Its report is gone and its cluster is being drained, so only the note keeps it from moving."""
    objects = stored(name)
    job = named(objects, "finished")
    del job["status"]["aggregatedStatus"]
    without_cluster = [obj for obj in objects if obj["metadata"]["name"] != "dogwood"]

    for fleet in (objects, without_cluster):
        after = simulate(name, fleet)["finished"]
        assert (after["clusters"], after["running"]) == ([("dogwood", 2)], "Completed")

    remove_note(job, "finished")
    assert simulate(name, without_cluster)["finished"]["clusters"] == [("cedar", 2)]


def test_the_stuck_note_still_caps_its_cluster(simulate, name):
    objects = stored(name)
    binding = named(objects, "stuck")
    binding["spec"]["replicas"] += 3
    binding["metadata"]["generation"] += 1

    assert simulate(name, objects, later=3600)["stuck"]["clusters"] == [("alder", 2), ("birch", 6)]

    remove_note(binding, "stuck")
    assert dict(simulate(name, objects, later=3600)["stuck"]["clusters"])["alder"] > 2


@pytest.mark.parametrize(
    ("cluster", "requests", "node_claim", "fits"),
    [
        ("birch", {"cpu": "2"}, {"nodeSelector": {"disk": "ssd"}}, True),
        ("birch", {"cpu": "2"}, {"nodeSelector": {"disk": "hdd"}}, False),
        ("birch", {"cpu": "5"}, {}, False),
        ("cedar", {"nvidia.com/gpu": "2"}, {"tolerations": [{"key": "gpu", "operator": "Exists"}]}, True),
        ("cedar", {"nvidia.com/gpu": "2"}, {}, False),
    ],
    ids=["label", "other label", "larger than a node", "tolerated taint", "taint"],
)
def test_the_node_summaries_decide_what_fits(simulate, name, cluster, requests, node_claim, fits):
    binding = newcomer(cluster)
    binding["spec"]["replicaRequirements"] = {"resourceRequest": requests, "nodeClaim": node_claim}

    after = simulate(name, [*stored(name), binding])

    assert after["newcomer"]["clusters"] == ([(cluster, 1)] if fits else [])
