"""The scheduler, a restarted one and the commands agree on what is free while promises are open."""

import json

import moorage
from moorage.controller.snapshot.comparison import State
from moorage.controller.snapshot.use import use_in
from moorage.framework.testing import Simulation, binding_object, cluster_object, placement_of
from moorage.plugins.presets import PRESETS
from tests.live.server import placement
from tests.live.waiting import wait_for
from tests.nodes import SPOT, pods, pool, pooled

PACKED = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}
PREEMPTS = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}


def job(name, replicas, **fields):
    return binding_object(name, replicas=replicas, requests={"cpu": 1}, placement=PACKED, **fields)


def alder(used):
    summary = {"allocatable": {"cpu": "10"}, "allocated": {"cpu": str(used)}}
    return cluster_object(annotations={"moorage.dev/usage": "Reported"}, status={"resourceSummary": summary})


def test_replicas_that_a_cluster_has_reported_count_once(control_plane, server, run_controller, capsys, tmp_path):
    def command(*words):
        assert moorage.main(argv=[*words, "-o", "json", "--kubeconfig", str(control_plane.kubeconfig)]) == 0
        return json.loads(capsys.readouterr().out)

    def report(used):
        server.patch("Cluster", "alder", {"status": alder(used)["status"]}, status=True)

    server.create(alder(0))
    first = run_controller("--leader-elect=false")
    server.create(job("low", 4))
    server.decided("low")
    first.stop()

    assert command("get")["items"][0]["used"] == {"cpu": "4"}
    report(3)
    assert command("get")["items"][0]["used"] == {"cpu": "4"}
    report(4)
    assert command("get")["items"][0]["used"] == {"cpu": "4"}
    assert command("explain", "low")["terms"][0]["clusters"][0]["room"]["replicas"] == 6

    (tmp_path / "high.json").write_text(json.dumps(job("high", 7, **PREEMPTS)))
    tried = {
        obj["metadata"]["name"]: obj
        for obj in command("simulate", "--live", "-f", str(tmp_path / "high.json"))["items"]
    }
    assert placement_of(tried["low"]) == {"alder": 3}

    server.create(job("high", 5, **PREEMPTS))
    run_controller("--leader-elect=false")
    wait_for(lambda: placement(server.get("ResourceBinding", "high")) == {"alder": 5})
    assert placement(server.get("ResourceBinding", "low")) == {"alder": 4}


async def test_room_that_is_held_for_a_nominee_is_not_use():
    simulation = Simulation([PRESETS["default"]])
    simulation.apply(alder(0), job("low", 10))
    await simulation.settle()
    simulation.apply(alder(10), job("high", 5, **PREEMPTS))
    await simulation.settle()
    state = State.of(simulation)

    assert simulation.bindings["default/high"]["status"]["nominated"]["clusters"] == [{"name": "alder", "replicas": 5}]
    assert use_in(state, state, simulation.clock.now())["alder"].used == {"cpu": 10_000}


async def test_a_tainted_node_counts_only_as_far_as_it_is_used():
    simulation = Simulation([PRESETS["default"]])
    tolerant = binding_object("batch", replicas=1, **pods(6, tolerations=[{"key": "spot", "operator": "Exists"}]))
    spot = pool(3, 8, name="spot", more={"nvidia.com/gpu": 2}, taints=[SPOT])
    simulation.apply(pooled(pool(2, 4), spot), job("web", 7), tolerant)
    await simulation.settle()
    state = State.of(simulation)

    use = use_in(state, state, simulation.clock.now())["alder"]

    assert (use.size, use.used["cpu"]) == ({"cpu": 14_000, "nvidia.com/gpu": 6}, 13_000)


async def test_a_pool_that_must_grow_is_not_overfilled():
    simulation = Simulation([PRESETS["default"]])
    simulation.apply(pooled(pool(1, 4, maxCount=5)), job("web", 13))
    await simulation.settle()
    state = State.of(simulation)

    assert use_in(state, state, simulation.clock.now())["alder"].share("cpu") == 1


async def test_a_tainted_node_counts_for_placements_that_are_not_stored_yet():
    simulation = Simulation([PRESETS["default"]])
    tolerant = binding_object("batch", replicas=1, **pods(6, tolerations=[{"key": "spot", "operator": "Exists"}]))
    simulation.apply(pooled(pool(1, 4), pool(1, 8, name="spot", taints=[SPOT])), tolerant)
    stored = State.of(simulation)
    await simulation.settle()

    use = use_in(State.of(simulation), stored, simulation.clock.now())["alder"]

    assert (use.size, use.used) == ({"cpu": 10_000}, {"cpu": 6_000})
