"""Whole decisions on clusters whose nodes are known."""

import random

import numpy as np
import pytest

from moorage.framework import CycleState
from moorage.framework.engine.snapshot import snapshot_of
from moorage.framework.testing import cluster_object
from tests.nodes import ARM, SPOT, node, pods, pool, pooled, reported
from tests.rules.model import AGGREGATED, DUPLICATED, DYNAMIC
from tests.rules.scarce import PREEMPTS
from tests.rules.support import Bench, binding, decided, spread

WAITS = ({}, "Unschedulable")


def work(name, replicas, fields, strategy=DYNAMIC, priority=0, **more):
    return binding(
        replicas, strategy, name=name, requests=None, schedulePriority={"priority": priority}, **fields, **more
    )


def urgent(replicas, fields):
    return work("urgent", replicas, fields, priority=9, scheduling=PREEMPTS)


def on_arm(cpu):
    return pods(cpu, nodeSelector=ARM)


def heard(**status):
    return {"aggregatedStatus": [{"clusterName": "alder", "applied": True, "status": status}]}


ONE_ARM_NODE = {
    "declared": pooled(pool(9, 8), pool(1, 4, labels=ARM)),
    "reported": reported(node("big", 72), node("arm", 4, **ARM)),
}


@pytest.mark.parametrize("cluster", ONE_ARM_NODE.values(), ids=ONE_ARM_NODE)
async def test_one_node_is_promised_once_and_goes_to_the_next_when_it_is_free(cluster):
    bench = await decided(cluster, work("a", 1, on_arm(3)), work("b", 1, on_arm(3)))
    bench.restart()
    await bench.settle()
    assert (bench.result("a"), bench.result("b")) == (({"alder": 1}, "Success"), WAITS)

    bench.delete("ResourceBinding", "default/a")
    await bench.advance(0)

    assert bench.result("b") == ({"alder": 1}, "Success")


async def test_growth_on_other_nodes_does_not_free_a_node_whose_pods_are_yet_to_come():
    bench = await decided(ONE_ARM_NODE["reported"], work("a", 1, on_arm(3), status=heard(replicas=0)))

    await bench.put(reported(node("big", 72, 60), node("arm", 4, **ARM)), work("b", 1, on_arm(3)))

    assert bench.result("b") == WAITS


async def test_pods_that_the_report_shows_are_not_counted_twice():
    bench = await decided(ONE_ARM_NODE["reported"], work("a", 1, on_arm(2)))

    shown = work("a", 1, on_arm(2), status=heard(replicas=1))
    await bench.put(reported(node("big", 72), node("arm", 4, 2, **ARM)), shown, work("b", 1, on_arm(2)))

    assert bench.result("b") == ({"alder": 1}, "Success")


@pytest.mark.parametrize(
    "then",
    [
        reported(node("a", 8, 6), node("b", 8, 4)),
        reported(node("a", 8, 5), node("b", 8, 5), node("c", 8)),
    ],
    ids=["a node clears while the totals stay", "a node joins"],
)
async def test_a_waiting_binding_is_woken_by_its_node(then):
    bench = await decided(reported(node("a", 8, 5), node("b", 8, 5)), work("web", 1, pods(6)))
    assert bench.result() == WAITS

    bench.apply(then)
    await bench.advance(0)

    assert bench.result() == ({"alder": 1}, "Success")


async def test_a_node_that_is_labelled_for_it_wakes_it():
    bench = await decided(reported(node("a", 8)), work("web", 1, on_arm(1)))

    bench.apply(reported(node("a", 8, **ARM)))
    await bench.advance(0)

    assert bench.result() == ({"alder": 1}, "Success")


async def test_nodes_that_go_or_close_take_no_placement_with_them():
    bench = await decided(reported(node("a", 8, **ARM)), pooled(pool(1, 4, labels=ARM), name="birch"))
    await bench.put(work("web", 8, on_arm(1), AGGREGATED))

    for cluster in (reported(node("a", 8) | {"taints": [SPOT]}), reported()):
        await bench.put(cluster)
        bench.restart()
        await bench.settle()
        assert bench.result() == ({"alder": 8}, "Success")


@pytest.mark.parametrize(("ready", "want"), [(0, {"birch": 2}), (2, {"alder": 2})])
async def test_an_edit_that_leaves_no_node_moves_what_is_not_known_to_serve(ready, want):
    bench = await decided(
        pooled(pool(9, 8)), pooled(pool(1, 4, labels=ARM), name="birch"), work("web", 2, pods(1), AGGREGATED)
    )

    await bench.put(work("web", 2, on_arm(1), AGGREGATED, status=heard(readyReplicas=ready) if ready else {}))

    assert bench.result() == (want, "Success")


@pytest.mark.parametrize(("cpu", "want"), [(4, {"alder": 2}), (5, {"birch": 2})])
@pytest.mark.parametrize("usage", ["declared", "reported"])
async def test_replicas_that_grow_give_back_their_old_size_first(usage, cpu, want):
    small = pooled(pool(3, 4)) if usage == "declared" else reported(*(node(name, 4) for name in "abc"))
    bench = await decided(small, work("web", 2, pods(3), AGGREGATED))
    if usage == "reported":
        await bench.put(reported(node("a", 4, 1), node("b", 4, 1), node("c", 4)))

    await bench.put(pooled(pool(2, 8), name="birch"), work("web", 2, pods(cpu), AGGREGATED))

    assert bench.result() == (want, "Success")


GROWS = pooled(pool(1, 4, maxCount=50))
FIXED = pooled(pool(2, 4), name="birch")
ONE_CLUSTER = spread({"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1})


@pytest.mark.parametrize(
    ("replicas", "fields", "want"),
    [
        (3, {}, {"alder": 1, "birch": 2}),
        (9, {}, {"alder": 7, "birch": 2}),
        (2, {"strategy": AGGREGATED}, {"birch": 2}),
        (3, {"strategy": AGGREGATED}, {"alder": 1, "birch": 2}),
        (2, {"strategy": DUPLICATED, "placement": ONE_CLUSTER}, {"birch": 2}),
        (3, {"strategy": DUPLICATED, "placement": ONE_CLUSTER}, {"alder": 3}),
        (2, {"strategy": DUPLICATED}, {"alder": 2, "birch": 2}),
        (3, {"weights": {"alder": 2, "birch": 1}}, {"alder": 2, "birch": 1}),
    ],
)
async def test_room_that_exists_is_used_before_a_pool_grows(replicas, fields, want):
    assert (await decided(GROWS, FIXED, work("web", replicas, pods(4), **fields))).result() == (want, "Success")


async def test_the_decision_says_where_a_claim_was_not_checked():
    fleet = [pooled(pool(1, 4, labels=ARM)), cluster_object("birch", capacity={"cpu": 4})]

    bench = await decided(*fleet, work("web", 1, on_arm(1), DUPLICATED), work("plain", 1, pods(1), DUPLICATED))

    assert bench.status()["decision"]["notes"] == [
        "its nodeClaim could not be checked on birch, where room is not counted by node"
    ]
    assert "notes" not in bench.status("plain")["decision"]


async def test_victims_are_on_the_nodes_that_the_preemptor_can_use():
    amd = {"kubernetes.io/arch": "amd64"}
    cluster = pooled(pool(300, 1, labels=amd), pool(1, 4, labels=ARM))
    others = [work(f"amd-{n}", 1, pods(1, nodeSelector=amd)) for n in range(270)]
    bench = await decided(cluster, *others, work("arm", 4, on_arm(1), priority=5))

    await bench.put(urgent(1, on_arm(3)))

    assert (bench.result("urgent")[0], bench.result("arm")[0]) == ({"alder": 1}, {"alder": 1})
    assert {bench.result(f"amd-{n}")[1] for n in range(270)} == {"Success"}


async def test_nobody_is_evicted_for_a_pod_that_no_node_could_hold():
    bench = await decided(pooled(pool(4, 4)), work("web", 16, pods(1)))

    await bench.put(urgent(1, pods(6)))

    assert (bench.result("urgent"), bench.result()) == (WAITS, ({"alder": 16}, "Success"))


async def test_the_victim_is_one_that_clears_a_node_and_not_one_that_the_totals_would_do_with():
    sizes = {"a": 2, "b": 2, "c": 1, "d": 1}
    bench = await decided(pooled(pool(2, 4)), *(work(name, 1, pods(cpu)) for name, cpu in sizes.items()))

    await bench.put(urgent(1, pods(3)))

    assert bench.result("urgent")[0] == {"alder": 1}
    assert [cpu for name, cpu in sizes.items() if not bench.result(name)[0]] == [2]


async def test_the_report_says_which_victim_is_on_the_node():
    cluster = reported(node("plain", 4, 0), node("arm", 4, 0, **ARM))
    victims = [
        work(
            name,
            1,
            pods(4),
            previous={"alder": 1},
            priority=priority,
            status=heard(replicas=1, readyReplicas=1, nodes={on: 1}),
        )
        for name, on, priority in (("low", "plain", 0), ("higher", "arm", 5))
    ]
    bench = await decided(cluster, *victims)

    await bench.put(urgent(1, on_arm(4)))
    assert (bench.result("low")[0], bench.result("higher")[0]) == ({"alder": 1}, {})

    await bench.put(reported(node("plain", 4, 0), node("arm", 4, **ARM)))
    assert bench.result("urgent") == ({"alder": 1}, "Success")


def room_of(ledger, fleet, probe):
    return [each.tolist() for each in ledger.nodes.room(probe, np.ones(len(fleet), np.bool_))]


@pytest.mark.parametrize("seed", range(6))
async def test_every_placed_pod_has_a_node_and_trials_leave_no_trace(seed):
    chance = random.Random(seed)

    def some_cluster(name):
        kinds = chance.sample([{}, {}, {"labels": ARM}, {"taints": [SPOT]}], 3)
        return pooled(
            *(pool(n := chance.randint(0, 3), chance.choice([2, 4, 8]), maxCount=n + 1, **k) for k in kinds), name=name
        )

    def some_work(name):
        claim = chance.choice([{}, {}, {"nodeSelector": ARM}, {"tolerations": [{"operator": "Exists"}]}])
        fields = pods(chance.choice([1, 2, 3, 5]), **claim) | chance.choice([{}, {"scheduling": PREEMPTS}])
        return work(
            name, chance.randint(1, 5), fields, chance.choice([DYNAMIC, AGGREGATED, DUPLICATED]), chance.randrange(3)
        )

    bench = await Bench().put(*map(some_cluster, ("alder", "birch", "cedar")))
    world = bench.scheduler._world
    for step in range(25):
        if chance.random() < 0.25 and bench.bindings:
            bench.delete("ResourceBinding", chance.choice(sorted(bench.bindings)))
        await bench.put(some_work(f"w{step}"))
        probe, before = world.bindings[f"default/w{step}"], dict(world.ledger._on_nodes.packings)

        for name, packing in before.items():
            free = packing.nodes.free.copy()
            for other in world.ledger.bindings_on(name):
                (laid,) = packing.laid[other.key]
                assert laid.spots.pods.sum() == other.previous[name]
                assert packing.nodes.layout.allowed(other.pod_groups[0].rules)[laid.spots.nodes].all()
                free[0, laid.spots.nodes] -= laid.spots.pods * other.requests["cpu"]
            assert (free >= 0).all()
            assert (free[0] == packing.free[0]).all()
        room = room_of(world.ledger, world.fleet, probe)
        with bench.scheduler.handle.trial(CycleState(), probe) as trial:
            for other in world.ledger.bindings_on("alder"):
                trial.place(other, {})
            room_of(world.ledger, world.fleet, probe)
        assert room_of(world.ledger, world.fleet, probe) == room
        assert room_of(snapshot_of(world)[id(world.ledger)], world.fleet, probe) == room
    assert bench.faults == []
