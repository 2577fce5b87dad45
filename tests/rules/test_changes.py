"""What the default preset does as the fleet, the binding and the time change."""

import pytest

from tests.rules.cases import EVEN, FLOOR_1, NO_FIT, NO_ROOM, OK, ONE_CLUSTER, PAIR, PARTIAL, TERMS, TRIO
from tests.rules.model import DUPLICATED
from tests.rules.support import (
    NO_EXECUTE,
    NO_SCHEDULE,
    REPORTED,
    at,
    binding,
    cluster,
    decided,
    tolerating,
)

SMALL = cluster("alder", 1)
OBSTACLES = {
    "room appears": (SMALL, cluster("alder", 6)),
    "a cluster joins": (cluster("birch", 0), cluster("alder", 6)),
    "the API appears": (cluster("alder", kind="Job"), cluster("alder")),
    "the cluster becomes ready": (cluster("alder", ready=False), cluster("alder")),
    "the taint goes": (cluster("alder", taints=NO_SCHEDULE), cluster("alder")),
    "the cluster first reports its size": (cluster("alder", None), cluster("alder", 6)),
    "the cluster is said to autoscale": (
        SMALL,
        cluster("alder", 1, annotations={"moorage.dev/max-allocatable": "cpu=9"}),
    ),
    "the cluster is put right": (cluster("alder", annotations={"moorage.dev/usage": "Guessed"}), cluster("alder")),
}


@pytest.mark.parametrize(("before", "after"), OBSTACLES.values(), ids=OBSTACLES.keys())
async def test_a_waiting_binding_is_placed_when_the_obstacle_goes(before, after):
    bench = await decided(before, binding(4))
    assert bench.result()[0] == {}

    await bench.put(after)

    assert bench.result() == ({"alder": 4}, OK)


async def test_a_failed_search_observes_no_generation_and_ends_with_its_cause():
    bench = await decided(cluster("alder", 4), binding(3))
    await bench.put(binding(9))
    assert (bench.result(), bench.status()["schedulerObservedGeneration"]) == (({"alder": 3}, NO_ROOM), 1)

    await bench.put(binding(3))

    assert (bench.result(), bench.status()["schedulerObservedGeneration"]) == (({"alder": 3}, OK), 3)


async def test_a_partial_placement_is_completed():
    bench = await decided(cluster("alder", 2), cluster("birch", 1), binding(5, scheduling={"allowPartial": True}))
    assert bench.status()["decision"]["unplacedReplicas"] == 2

    await bench.put(cluster("birch", 3))

    assert bench.result() == ({"alder": 2, "birch": 3}, OK)


async def test_a_placement_that_never_fitted_moves_to_where_it_does():
    bench = await decided(SMALL, binding(5, placement=ONE_CLUSTER, scheduling={"allowPartial": True}))
    await bench.put(cluster("birch"))
    assert bench.result() == ({"birch": 5}, OK)


async def test_a_partial_scale_up_stays_put_even_after_a_restart():
    rules = {"placement": ONE_CLUSTER, "scheduling": {"allowPartial": True}}
    bench = await decided(cluster("alder", 3), binding(2, **rules))
    await bench.put(cluster("birch"), binding(5, **rules))

    bench.restart()
    await bench.settle()

    assert bench.result() == ({"alder": 3}, PARTIAL)


async def test_growing_never_shrinks_a_cluster():
    bench, seen = await decided(*TRIO), []
    for replicas in (5, 6, 7):
        await bench.put(binding(replicas, weights={"alder": 11, "birch": 7, "cedar": 4}))
        seen.append(list(bench.result()[0].values()))

    assert seen == [[2, 2, 1], [3, 2, 1], [4, 2, 1]]


async def test_new_weights_share_the_replicas_out_anew():
    bench = await decided(*PAIR, binding(8, weights=EVEN))
    await bench.put(binding(8, weights={"alder": 1, "birch": 3}))
    assert bench.result() == ({"alder": 2, "birch": 6}, OK)


async def test_a_standby_gets_its_floor_once_it_can_take_it():
    web = binding(4, weights={"alder": 9, "birch": 1}, scheduling=FLOOR_1)
    bench = await decided(cluster("alder"), cluster("birch", 0), web)
    await bench.put(cluster("birch"))
    assert bench.result() == ({"alder": 3, "birch": 1}, OK)


async def test_unweighted_clusters_stand_in_only_while_no_weighted_one_can_be_used():
    bench = await decided(cluster("alder", ready=False), cluster("birch"), binding(2, weights={"alder": 1}))
    assert bench.result() == ({"birch": 2}, OK)

    await bench.put(cluster("alder"))

    assert bench.result() == ({"alder": 2}, OK)


async def test_a_roomier_cluster_is_no_cause_to_move():
    bench = await decided(cluster("alder", 5), binding(4, placement=ONE_CLUSTER))
    await bench.put(cluster("birch", 500), binding(5, placement=ONE_CLUSTER))
    assert bench.result() == ({"alder": 5}, OK)


async def test_a_cluster_that_is_being_deleted_is_left_when_there_is_somewhere_to_go():
    going = cluster("alder")
    going["metadata"]["deletionTimestamp"] = at(0)
    bench = await decided(going, binding(2, previous={"alder": 2}))
    assert bench.result() == ({"alder": 2}, NO_FIT)

    await bench.put(cluster("birch"))

    assert bench.result() == ({"birch": 2}, OK)


async def test_a_lost_cluster_is_made_up_for_even_if_that_takes_a_move():
    two_at_most = {"spreadConstraints": [{"maxGroups": 2}]}
    bench = await decided(SMALL, cluster("birch", 9), binding(10, placement=two_at_most))
    bench.delete("Cluster", "birch")
    await bench.settle()
    assert bench.result() == ({"alder": 1}, NO_ROOM)

    await bench.put(cluster("cedar", 5), cluster("elm", 5))

    assert bench.result() == ({"cedar": 5, "elm": 5}, OK)


async def test_a_reschedule_is_done_once():
    bench = await decided(cluster("alder"), binding(4, weights=EVEN))
    await bench.put(cluster("birch"), binding(4, rescheduleTriggeredAt=at(3600)))
    assert bench.result() == ({"alder": 2, "birch": 2}, OK)

    await bench.put(cluster("cedar", 1000))
    bench.restart()
    await bench.settle()

    assert bench.result() == ({"alder": 2, "birch": 2}, OK)


@pytest.mark.parametrize("restart", [False, True])
async def test_promised_room_is_counted_once(restart):
    fleet = [cluster("alder", 3, annotations=REPORTED), cluster("birch", 2, annotations=REPORTED)]
    names = [f"web-{number}" for number in range(6)]
    bench = await decided(*fleet, *(binding(1, name=name) for name in names))
    if restart:
        bench.restart()
        await bench.settle()
    assert sorted("".join(bench.result(name)[0]) for name in names) == ["", *["alder"] * 3, *["birch"] * 2]

    await bench.put(cluster("alder", 1, used=3, annotations=REPORTED))

    assert bench.result("web-5") == ({"alder": 1}, OK)


@pytest.mark.parametrize("dated", [{}, {"timeAdded": at(0)}], ids=["from when it was first seen", "from timeAdded"])
async def test_a_toleration_runs_out_on_time_across_a_restart(dated):
    bench = await decided(cluster("alder"), binding(2, placement=tolerating(60)))
    await bench.put(cluster("alder", taints=[NO_EXECUTE[0] | dated]), cluster("birch"))
    await bench.wait(40)
    bench.restart()
    await bench.wait(19)
    assert bench.result() == ({"alder": 2}, OK)

    await bench.wait(1)

    assert bench.result() == ({"birch": 2}, OK)


async def test_a_taint_that_comes_back_starts_a_new_clock():
    bench = await decided(cluster("alder", taints=NO_EXECUTE), binding(2, placement=tolerating(60)))
    await bench.wait(50)
    await bench.put(cluster("alder"), cluster("birch"))
    await bench.put(cluster("alder", taints=NO_EXECUTE))

    await bench.wait(50)

    assert bench.result() == ({"alder": 2}, OK)


async def failed_over(**scheduling):
    bench = await decided(*PAIR, binding(3, DUPLICATED, placement=TERMS, scheduling=scheduling))
    await bench.put(cluster("alder", taints=NO_EXECUTE))
    await bench.wait(3600)
    await bench.put(cluster("alder"))
    return bench


async def test_without_a_settling_time_it_stays_on_the_backup():
    bench = await failed_over()
    await bench.wait(86400)
    assert bench.result() == ({"birch": 3}, OK)


async def test_a_cluster_whose_clock_is_ahead_is_still_returned_to():
    bench = await failed_over(failBackAfterSeconds=600)
    await bench.put(cluster("alder", ready_since=10**6))
    await bench.wait(600)
    assert bench.result() == ({"alder": 3}, OK)


RELAPSES = {
    "no relapse": (cluster("alder"), 60),
    "a taint": (cluster("alder", taints=NO_SCHEDULE), 600),
    "not ready": (cluster("alder", ready=False), 600),
}


@pytest.mark.parametrize(("relapse", "seconds_left"), RELAPSES.values(), ids=RELAPSES.keys())
async def test_it_fails_back_after_a_settling_time_that_a_relapse_restarts(relapse, seconds_left):
    bench = await failed_over(failBackAfterSeconds=600)
    await bench.wait(540)
    await bench.put(relapse)
    await bench.put(cluster("alder"))
    bench.restart()
    await bench.wait(seconds_left - 1)
    assert bench.result() == ({"birch": 3}, OK)

    await bench.wait(1)

    assert (bench.result(), bench.status()["schedulerObservingAffinityName"]) == (({"alder": 3}, OK), "main")
