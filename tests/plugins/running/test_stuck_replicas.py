import random

import pytest

from moorage.controller.modes.mode import KARMADA
from moorage.framework import api
from moorage.framework.testing import cluster_object
from tests.nodes import SPOT, pool, pooled
from tests.plugins.running.support import KEY, NOW, World, cluster, counted, item, reported, settled, spread, web

FLEET = [cluster("alder"), cluster("birch")]
FIVE, MOVED = {"alder": 5}, {"alder": 2, "birch": 3}
STUCK = counted("alder", 2, 3)
UNREADY = item("alder", replicas=5, readyReplicas=2)
TERMS = {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in ("alder", "birch")]}
QUEUE = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "q"}, "spec": {"max": {"cpu": 5}}}
GROWING = cluster("alder", annotations={"moorage.dev/max-allocatable": "cpu=200"})
SET = {
    "resource": {"apiVersion": "example.com/v1", "kind": "Pipeline", "name": "web"},
    "requests": None,
    "strategy": "duplicated",
    "rules": spread(1, 1),
    "components": [
        {"name": name, "replicas": 2, "replicaRequirements": {"resourceRequest": {"cpu": 1}}} for name in "ab"
    ],
}
ONE_COPY = {"strategy": "duplicated", "rules": spread(1, 1)}


def refused(name, pods):
    return item(name, unschedulable=[{"replicas": pods, "since": api.format_time(NOW - 100)}])


CASES = {
    "by room": (FLEET, web(FIVE, STUCK), MOVED),
    "by static weights": (FLEET, web(FIVE, STUCK, strategy="static"), MOVED),
    "aggregated": (FLEET, web(FIVE, STUCK, strategy="aggregated"), MOVED),
    "not yet": (FLEET, web(FIVE, counted("alder", 2, 3, since=NOW - 59)), FIVE),
    "not yet where nodes may come": ([GROWING, FLEET[1]], web(FIVE, STUCK), FIVE),
    "nor where its pool grows": ([pooled(pool(2, 4, maxCount=3)), FLEET[1]], web(FIVE, STUCK), FIVE),
    "where only a pool that it cannot use grows": (
        [pooled(pool(2, 4), pool(0, 4, maxCount=3, taints=[SPOT])), FLEET[1]],
        web(FIVE, STUCK),
        MOVED,
    ),
    "where none came": ([GROWING, FLEET[1]], web(FIVE, counted("alder", 2, 3, since=NOW - 600)), MOVED),
    "pods that crash": ([reported("alder", 5, 5), FLEET[1]], web(FIVE, counted("alder", 2, others=3)), FIVE),
    "those beside pods that crash": (FLEET, web(FIVE, counted("alder", 1, 3, others=1)), MOVED),
    "those that wait behind a stuck one": (FLEET, web(FIVE, counted("alder", 2, 1)), MOVED),
    "a surge pod": (FLEET, web(FIVE, counted("alder", 5, 1)), FIVE),
    "a rolling update": (FLEET, web(FIVE, counted("alder", 4, 2, updatedReplicas=2)), FIVE),
    "an update with nothing ready": (FLEET, web(FIVE, counted("alder", 0, 6, updatedReplicas=2)), {"birch": 5}),
    "a report from before the cut": (FLEET, web(MOVED, STUCK), MOVED),
    "an old report": (
        [cluster("alder", status={"conditions": [{"type": "Ready", "status": "False"}]}), FLEET[1]],
        web(FIVE, STUCK),
        FIVE,
    ),
    "nowhere to go": (FLEET[:1], web(FIVE, STUCK), FIVE),
    "room for some": ([FLEET[0], cluster("birch", 2)], web(FIVE, STUCK), {"alder": 3, "birch": 2}),
    "room for some, partial allowed": (
        [FLEET[0], cluster("birch", 2)],
        web(FIVE, STUCK, scheduling={"allowPartial": True}),
        {"alder": 3, "birch": 2},
    ),
    "not from one stuck place to another": (
        [*FLEET, cluster("cedar", 4)],
        web({"alder": 5, "birch": 5}, STUCK, counted("birch", 2, 3)),
        {"alder": 2, "birch": 4, "cedar": 4},
    ),
    "with its quota used up": ([*FLEET, QUEUE], web(FIVE, STUCK, scheduling={"queue": "q"}), MOVED),
    "in a gang": (FLEET, web(FIVE, STUCK, scheduling={"gang": {"name": "g", "minMembers": 1}}), MOVED),
    "ready ones would have to follow": (FLEET, web(FIVE, STUCK, rules=spread(1, 1)), FIVE),
    "a spread minimum keeps one": (
        FLEET,
        web({"alder": 3, "birch": 3}, counted("alder", 0, 3), rules=spread(2, 2)),
        {"alder": 1, "birch": 5},
    ),
    "a floor keeps one": (
        FLEET,
        web({"alder": 5, "birch": 3}, STUCK, scheduling={"minReplicasPerCluster": 3}),
        {"alder": 3, "birch": 5},
    ),
    "ready ones keep their term": (FLEET, web(FIVE, STUCK, rules=TERMS), FIVE),
    "to the next term": (FLEET, web(FIVE, counted("alder", 0, 5), rules=TERMS), {"birch": 5}),
    "a copy that serves": (FLEET, web(FIVE, STUCK, **ONE_COPY), FIVE),
    "a copy that does not": (FLEET, web(FIVE, counted("alder", 0, 5), **ONE_COPY), {"birch": 5}),
    "a copy with no stand-in": (
        FLEET,
        web({"alder": 5, "birch": 5}, counted("alder", 0, 5), strategy="duplicated"),
        {"alder": 5, "birch": 5},
    ),
    "a set": (FLEET, web({"alder": 0}, refused("alder", 4), **SET), {"birch": 0}),
    "a set that has started": (FLEET, web({"alder": 0}, refused("alder", 1), **SET), {"alder": 0}),
    "unready with no room": ([reported("alder", 5, 8), FLEET[1]], web(FIVE, UNREADY), MOVED),
    "unready with room": ([reported("alder", 9, 8), FLEET[1]], web(FIVE, UNREADY), FIVE),
    "unready in room set aside": ([cluster("alder", 5), FLEET[1]], web(FIVE, UNREADY), FIVE),
}


@pytest.mark.parametrize(("fleet", "binding", "expected"), CASES.values(), ids=CASES)
async def test_what_moves(fleet, binding, expected):
    world = await settled(*fleet, binding)
    assert (world.placement(), world.condition()["reason"]) == (expected, "Success")

    world.writes.clear()
    world.restart()
    await world.settle()
    assert world.writes == []


async def test_the_karmada_preset_moves_nothing():
    assert (await settled(*FLEET, web(FIVE, STUCK), preset="karmada")).placement() == FIVE


@pytest.mark.parametrize("strategy", ["dynamic", "static", "aggregated"])
@pytest.mark.parametrize("report", [STUCK, UNREADY], ids=["counted", "unready"])
@pytest.mark.parametrize(
    "request_",
    [{"rescheduleTriggeredAt": api.format_time(NOW - 1)}, {"annotations": {"moorage.dev/rebalance": "1"}}],
    ids=["reschedule", "rebalance"],
)
async def test_a_fresh_start_does_not_take_waiting_pods_for_room(request_, report, strategy):
    world = World(reported("alder", 2, 5), reported("birch", 3), web(FIVE, report, strategy=strategy, **request_))
    await world.settle(skip_waits=False)

    assert (world.placement(), world.writes) == (MOVED, ["decision"])


async def test_a_fresh_start_may_leave_fewer_there_than_were_ready():
    binding = web(FIVE, STUCK, rescheduleTriggeredAt=api.format_time(NOW - 1))
    world = await settled(cluster("alder"), cluster("birch", 8), binding)

    assert (world.placement(), "stuck" in world.notes()) == ({"alder": 1, "birch": 4}, True)


async def test_each_pod_has_its_own_minute():
    world = await settled(*FLEET, web(FIVE))
    waits = [{"replicas": 1, "since": api.format_time(NOW)}, {"replicas": 2, "since": api.format_time(NOW + 30)}]
    await world.report(item("alder", replicas=5, readyReplicas=2, unschedulable=waits))

    seen = []
    for seconds in (59, 1, 30):
        await world.advance(seconds)
        seen.append(world.placement()["alder"])
    assert seen == [5, 4, 2]


async def test_the_five_minutes_start_when_it_stops_running():
    world = await settled(reported("alder", 5, 5), FLEET[1], web(FIVE, item("alder", replicas=5, readyReplicas=5)))
    await world.report(UNREADY)

    await world.advance(299)
    assert (world.placement(), world.running()["message"]) == (
        FIVE,
        "2/5 ready; alder: 2 of 5 ready, and the cluster is full",
    )
    await world.advance(1)
    assert world.placement() == MOVED


@pytest.mark.parametrize("before", [[], [cluster("birch", 0)]], ids=["a new cluster", "more room"])
async def test_they_go_as_soon_as_they_can(before):
    world = await settled(FLEET[0], *before, web(FIVE, STUCK))
    world.apply(FLEET[1])
    await world.settle()

    assert world.placement() == MOVED


async def test_nobody_is_preempted_for_them():
    rude = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}
    world = await settled(FLEET[0], cluster("birch", 3), web({"birch": 3}, name="meek"), web(FIVE, STUCK, **rude))

    assert (world.placement(), world.placement("default/meek")) == (FIVE, {"birch": 3})


CHANGES = {
    "its own pods go": (reported("alder", 100, 57), {}, False),
    "use goes down a little": (reported("alder", 100, 50), {}, False),
    "use goes down a lot": (reported("alder", 100, 10), {}, True),
    "a node comes": (reported("alder", 104, 57), {}, True),
    "smaller pods": (None, {"replicaRequirements": {"resourceRequest": {"cpu": "900m"}}}, True),
    "other nodes": (None, {"replicaRequirements": {"nodeClaim": {"nodeSelector": {"a": "b"}}}}, True),
    "a reschedule": (None, {"rescheduleTriggeredAt": api.format_time(NOW + 1)}, True),
}


@pytest.mark.parametrize(("alder", "spec", "returns"), CHANGES.values(), ids=CHANGES)
async def test_a_cluster_gets_no_more_until_it_changes(alder, spec, returns):
    world = await settled(reported("alder", 100, 60), cluster("birch", 3), web(FIVE, STUCK))
    await world.report(counted("alder", 2), counted("birch", 3))
    world.restart()
    await world.ask(replicas=6)
    assert (world.placement(), world.condition()["reason"]) == (MOVED, "Unschedulable")
    assert "replicas were stuck, so no more go to alder" in world.condition()["message"]

    world.apply(*filter(None, [alder]))
    await world.ask(**spec)

    assert (world.placement()["alder"] > 2, "stuck" in world.notes()) == (returns, not returns)


def on_karmada(placed, *reports, **fields):
    binding = web(placed, *reports, **fields)
    binding["spec"]["clusters"] = binding["status"].pop("clusters")
    binding["metadata"]["generation"] = 2
    return binding


async def test_a_limit_goes_with_its_cluster():
    world = await settled(*FLEET, web(FIVE, counted("alder", 0, 5)))
    assert "stuck" in world.notes()

    world.delete("Cluster", "alder")
    await world.settle()

    assert "stuck" not in world.notes()


DESCHEDULED = {
    "a cut": (100, on_karmada({"alder": 2, "birch": 1}, UNREADY, replicas=6), {"alder": 2, "birch": 4}),
    "a deep cut": (
        20,
        on_karmada({"alder": 2, "birch": 2}, item("alder", replicas=8, readyReplicas=2), replicas=10),
        {"alder": 2, "birch": 8},
    ),
    "a cut on each": (
        20,
        on_karmada({"alder": 2, "birch": 2}, UNREADY, UNREADY | {"clusterName": "birch"}, replicas=10),
        {"alder": 2, "birch": 2},
    ),
    "an empty entry": (100, on_karmada({"alder": 0}, replicas=1), {"birch": 1}),
    "room for some": (3, on_karmada({"alder": 2, "birch": 1}, UNREADY, replicas=6), {"alder": 2, "birch": 3}),
    "no room": (0, on_karmada({"alder": 2}, UNREADY, replicas=5), {"alder": 2}),
    "a scale-up is no cut": (0, on_karmada({"alder": 5}, UNREADY, replicas=7), {"alder": 7}),
    "nor is one during an update": (
        0,
        on_karmada({"alder": 4}, item("alder", replicas=5, readyReplicas=4, updatedReplicas=1), replicas=7),
        {"alder": 7},
    ),
}


@pytest.mark.parametrize(("cpu", "binding", "expected"), DESCHEDULED.values(), ids=DESCHEDULED)
async def test_the_descheduler(cpu, binding, expected):
    world = await settled(reported("alder", 1000), cluster("birch", cpu), binding, mode=KARMADA)
    assert world.placement() == expected

    world.restart()
    await world.advance(3600)
    assert world.placement() == expected


@pytest.mark.parametrize("strategy", ["dynamic", "aggregated"])
@pytest.mark.parametrize("replicas", [1, 10])
async def test_cut_by_cut_it_ends_where_it_can_run_even_with_no_report(strategy, replicas):
    fleet = [reported("alder", 90), reported("birch", 20), reported("cedar", 100)]
    world = await settled(*fleet, web({}, replicas=replicas, strategy=strategy))
    for name in ("cedar", "alder"):
        cut = [{"name": each, "replicas": count * (each != name)} for each, count in world.placement().items()]
        world.edit("ResourceBinding", KEY, {"status": {"clusters": cut}})
        await world.settle()

    assert world.placement() == {"birch": replicas}


@pytest.mark.parametrize("seed", range(12))
async def test_one_pod_to_a_node_ends_running_though_reports_come_late(seed):
    rng = random.Random(seed)
    nodes = {name: rng.randint(1, 6) for name in ("alder", "birch", "cedar", "elm")}
    replicas, strategy = rng.randint(4, sum(nodes.values())), rng.choice(["dynamic", "static", "aggregated"])
    pools = {
        name: [{"name": "p", "count": n, "allocatable": {"cpu": rng.choice([8, 64])}}] for name, n in nodes.items()
    }
    fleet = [cluster_object(name, nodePools=pool) for name, pool in pools.items()]
    world = await settled(*fleet, web({}, replicas=replicas, strategy=strategy))
    since, reports = {}, {}

    for _ in range(30):
        placed = world.placement()
        for name in (name for name in nodes if rng.random() < 0.7):
            pods = placed.get(name, 0)
            ready, start = min(pods, nodes[name]), since.setdefault((name, pods), world.clock.now())
            reports[name] = counted(name, ready, pods - ready, since=start)
        await world.report(*reports.values())
        if rng.random() < 0.1:
            world.restart()
        await world.advance(25)
        assert sum(world.placement().values()) == replicas
        assert all(world.placement().get(name, 0) >= min(count, nodes[name]) for name, count in placed.items())
        if world.running().get("status") == "True":
            break

    assert world.running()["message"] == f"{replicas}/{replicas} ready"
