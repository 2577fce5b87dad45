import pytest
from grpclib import GRPCError, Status

from moorage.framework.testing import binding_object
from tests.controller.estimator.server import SETS
from tests.controller.estimator.support import AMD, ARM, FLEET, ONE_CLUSTER, flink, member, work

BAD = {
    "an error": GRPCError(Status.UNKNOWN, "cluster name does not match"),
    "unavailable": GRPCError(Status.UNAVAILABLE),
    "negative": -7,
    "not protobuf": b"\xff\xff",
    "not a number": b"\x0a\x01x",
}
PRESETS = ("default", "karmada")
URGENT = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("alder", "birch", "placement"),
    [
        pytest.param(0, 30, {"birch": 8}, id="no node"),
        pytest.param(30, 10, {"alder": 6, "birch": 2}, id="by their room"),
        pytest.param(2**31 - 1, 100, {"alder": 4, "birch": 4}, id="never above the totals"),
        pytest.param(-1, 0, {"alder": 8}, id="does not know"),
        pytest.param(3, 4, {}, id="too little"),
    ],
)
async def test_answers(scheduler, estimator, preset, alder, birch, placement):
    estimator.answers = {"alder": alder, "birch": birch}

    assert (await scheduler(preset, *FLEET, work(replicas=8))).placement() == placement


@pytest.mark.parametrize(("preset", "placement"), [("default", {"alder": 8}), ("karmada", {"alder": 4, "birch": 4})])
@pytest.mark.parametrize("failure", [*BAD, "pull mode"])
async def test_one_clusters_failure_costs_its_answer_or_in_karmada_all(
    scheduler, estimator, preset, placement, failure
):
    estimator.answers = {"alder": BAD.get(failure, 0), "birch": 0}
    objects = member("alder", syncMode="Pull"), member("birch"), work(replicas=8)
    flags = ["--disable-scheduler-estimator-in-pull-mode"] * (failure == "pull mode")

    assert (await scheduler(preset, *objects, flags=flags)).placement() == placement


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("answer", [0, -1, -(2**31), 2**31 - 1, *BAD.values()], ids=repr)
async def test_no_answer_takes_a_replica_away(scheduler, estimator, preset, answer):
    estimator.answers = {"alder": answer}
    again = {"rescheduleTriggeredAt": "2029-01-01T00:00:00Z"}
    running = {
        "grown": work("grown", 5, previous={"alder": 4}),
        "moved": work("moved", 4, previous={"alder": 4}, **again),
        "copied": work("copied", 4, previous={"alder": 4}, placement=ONE_CLUSTER, **again),
    }

    simulation = await scheduler(preset, member("alder"), *running.values())

    assert [name for name in running if simulation.placement(f"default/{name}").get("alder", 0) < 4] == []


@pytest.mark.parametrize("preset", PRESETS)
async def test_only_workloads_and_only_candidates_are_asked_about(scheduler, estimator, preset):
    estimator.answers = {"birch": 1}
    config = binding_object("config", resource={"apiVersion": "v1", "kind": "ConfigMap", "name": "config"})
    pinned = work(placement={"clusterAffinity": {"clusterNames": ["birch"]}})

    await scheduler(preset, *FLEET, config, work("idle", 0), pinned)

    assert [call.cluster for call in estimator.calls] == ["birch"]


@pytest.mark.parametrize("preset", PRESETS)
async def test_a_waiting_binding_asks_again_though_no_cluster_changes(scheduler, estimator, preset):
    estimator.answers = {"alder": 0}
    simulation = await scheduler(preset, member("alder"), work())
    (rejection,) = simulation.bindings["default/web"]["status"]["decision"]["rejections"]
    assert rejection["detail"] == "alder: its estimator finds no room on the nodes that the pods may use"

    estimator.answers = {"alder": 1}
    await simulation.advance(31)

    assert simulation.placement() == {"alder": 1}


@pytest.mark.parametrize(
    "alder",
    [
        member("alder", nodePools=[{"name": "a", "count": 1, "allocatable": {"cpu": 4}}]),
        member("alder", annotations={"moorage.dev/max-allocatable": "cpu=200"}),
    ],
    ids=["its nodes are known", "it autoscales"],
)
async def test_default_does_not_ask_where(scheduler, estimator, alder):
    assert (await scheduler("default", alder, work())).placement() == {"alder": 1}
    assert estimator.calls == []


async def test_default_counts_sets(scheduler, estimator):
    estimator.answers = {"alder": 0, "birch": 1}

    simulation = await scheduler("default", *FLEET, flink("first"), flink("second"))

    assert {call.method for call in estimator.calls} == {SETS}
    assert [simulation.placement(f"default/{name}") for name in ("first", "second")] == [{"birch": 0}, {}]
    assert "the estimator finds too little room" in simulation.condition("default/second")["message"]


def one_node(call):
    """8 cpu and a GPU are free on it."""
    free = {"cpu": 8, "example.com/gpu": 1}
    return min((free[name] // int(amount) for name, amount in call.requests.items()), default=99)


GPU = {"example.com/gpu": 1}
BURSTS = {
    "the same node": (work("first", cpu=6, claim=ARM), work(cpu=6, claim=ARM), False),
    "smaller pods first": (work("first", 3, claim=ARM), work(cpu=6, claim=ARM), False),
    "pods that may go anywhere": (work("first", 3), work(cpu=6, claim=ARM), False),
    "the same GPU": (work("first", requests=GPU), work(cpu=2, requests=GPU), False),
    "room for both": (work("first", 2, claim=ARM), work(replicas=6, claim=ARM), True),
    "other nodes": (work("first", cpu=6, claim=AMD), work(cpu=6, claim=ARM), True),
    "cpu to spare beside the GPU": (work("first", 6), work(requests=GPU), True),
}


@pytest.mark.parametrize("usage", ["Reported", "Declared"])
@pytest.mark.parametrize(("first", "second", "fits"), BURSTS.values(), ids=BURSTS)
async def test_what_was_just_promised_is_not_room(scheduler, estimator, usage, first, second, fits):
    estimator.answers = {"alder": one_node}

    simulation = await scheduler("default", member("alder", usage=usage), first, second)

    assert simulation.placement("default/first")
    assert bool(simulation.placement()) == fits


@pytest.mark.parametrize("usage", ["Reported", "Declared"])
async def test_nobody_is_evicted_for_replicas_that_the_estimator_may_count_already(scheduler, estimator, usage):
    estimator.answers = {"alder": one_node}
    simulation = await scheduler("default", member("alder", usage=usage), work("first", cpu=6))
    simulation.apply(work(cpu=6, **URGENT))
    await simulation.settle()
    assert (simulation.placement("default/first"), simulation.placement()) == ({"alder": 1}, {})

    report = {"clusterName": "alder", "applied": True, "health": "Healthy", "status": {"readyReplicas": 1}}
    simulation.edit("ResourceBinding", "default/first", {"status": {"aggregatedStatus": [report]}})
    await simulation.advance(31)

    assert (simulation.placement("default/first"), simulation.placement()) == ({"alder": 1}, {"alder": 1})


TAINTED = {"tolerations": [{"key": "dedicated", "operator": "Exists"}]}
PREEMPTIONS = {
    "on its nodes": ({"cpu": 6, "claim": ARM}, {"claim": ARM}, 0),
    "smaller pods, and no more than it takes": ({"replicas": 8, "claim": ARM}, {}, 2),
    "memory is free already": ({"cpu": 6}, {"requests": {"memory": "1Gi"}}, 0),
    "on other nodes": ({"cpu": 6, "claim": AMD}, {"claim": ARM}, 1),
    "perhaps on other nodes": ({"cpu": 6}, {"claim": ARM}, 1),
    "perhaps behind a taint": ({"cpu": 6, "claim": TAINTED}, {}, 1),
    "no node is large enough": ({"replicas": 20}, {"cpu": 12}, 20),
    "it frees no GPU": ({"cpu": 6}, {"requests": GPU}, 1),
}


@pytest.mark.parametrize(("victim", "preemptor", "kept"), PREEMPTIONS.values(), ids=PREEMPTIONS)
async def test_a_victim_must_make_room_on_the_nodes(scheduler, estimator, victim, preemptor, kept):
    estimator.answers = {"alder": lambda call: 0 if call.requests.keys() - {"memory"} else 99}
    low = work("low", previous={"alder": victim.get("replicas", 1)}, **victim)
    simulation = await scheduler("default", member("alder", used=20, nodes=10), low)
    await simulation.advance(301)

    simulation.apply(work(**{"cpu": 6} | preemptor, **URGENT))
    await simulation.settle()

    assert simulation.placement("default/low").get("alder", 0) == kept
    if kept < victim.get("replicas", 1):
        estimator.answers = {"alder": 1}
        await simulation.advance(31)
        assert simulation.placement() == {"alder": 1}
