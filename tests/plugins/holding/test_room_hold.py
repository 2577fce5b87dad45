from dataclasses import replace

import pytest

from moorage.framework import api
from moorage.framework.testing import binding_object
from tests.nodes import ARM, pods, pool, pooled
from tests.rules.model import AGGREGATED, DUPLICATED
from tests.rules.scarce import DEFAULT, GPU, NOW, PREEMPTS, gang, job, own_object, queue, reporting, settled, site

A, B = "alder", "birch"
HOUR = 3600


def old(obj, hours=24):
    return obj | {"metadata": obj["metadata"] | {"creationTimestamp": api.format_time(NOW - hours * HOUR)}}


def big(name="train", replicas=8, priority=5, hours=24, **fields):
    return old(job(name, replicas, priority, **{"holdRoomAfterSeconds": HOUR} | fields), hours)


def half_full(**fields):
    return [site(A, 8), job("older", 4, on={A: 4}, **fields)]


def running(world):
    return {name: sum(targets.values()) for name, targets in world.placements.items() if targets}


async def ended(world, *names):
    for name in names:
        world.delete("ResourceBinding", f"default/{name}")
    return running(await world.then())


def pair(**fields):
    return [big(name, 4, gang=gang(2), **fields) for name in ("boss", "hand")]


POLICY = own_object("SchedulingPolicy", "all", {"scheduling": {"holdRoomAfterSeconds": HOUR}})
SNACK = job("snack", 3)
# With 4 of alder's 8 GPUs in use, the objects of one burst, and whether `snack` is placed.
BURSTS = {
    "a binding that has waited holds what is free": ([big(), SNACK], False),
    "not by default": ([big(holdRoomAfterSeconds=None), SNACK], True),
    "a policy can ask for it": ([POLICY, big(holdRoomAfterSeconds=None), SNACK], False),
    "not before its time": ([big(hours=0.5), SNACK], True),
    "a whole copy is held too": ([big(strategy=DUPLICATED), SNACK], False),
    "and the rest of a partial placement": ([big(replicas=4, size=2, allowPartial=True), SNACK], False),
    "an equal priority waits": ([big(priority=0), SNACK], False),
    "a higher one does not": ([big(), job("snack", 3, 6)], True),
    "nor an equal one that has waited longer": ([big(), big("snack", 3, hours=25)], True),
    "nothing is held for what could never fit": ([big(replicas=9), SNACK], True),
    "nor for what its rules forbid": ([big(maxReplicasPerCluster=7), SNACK], True),
    "nor on a cluster that it may not use": ([big(only=[B]), site(B, 8), job("full", 8, on={B: 8}), SNACK], True),
    "nor past a cap": ([site(A, 8, annotations={"moorage.dev/max-placed": f"{GPU}=7"}), big(), SNACK], True),
    "nor for what waits for something else": ([big(dependsOn=[{"name": "missing"}]), SNACK], True),
    "nor in place of what it depends on": ([big(dependsOn=[{"name": "older"}]), SNACK], True),
    "nor past its queue's maximum": ([queue("q", most=7), big(queue="q"), SNACK], True),
    "a guarantee outweighs a hold": ([queue("q", 3), big(), job("snack", 3, queue="q")], True),
    "borrowing does not": ([queue("q", 2), big(), job("snack", 3, queue="q")], False),
    "a gang holds room for all its members": ([*pair(), SNACK], False),
    "not while one is missing": ([pair()[0], SNACK], True),
    "nor if they could never all fit": ([*pair(size=2), SNACK], True),
}


@pytest.mark.parametrize(("objects", "placed"), BURSTS.values(), ids=BURSTS)
async def test_who_is_kept_out(objects, placed):
    world = await settled(*half_full(), *objects)

    assert (bool(world.placements["snack"]), world.placements["older"]) == (placed, {A: 4})


async def test_room_is_gathered_as_it_frees_and_waiting_writes_nothing():
    world = await settled(site(A, 8), *(job(name, 2, on={A: 2}) for name in "wxyz"), big(), job("snack", 2))
    assert world.verdict("snack")[1].endswith(
        f"{GPU} is held for a binding that has waited long (default/train) on alder"
    )
    world.writes.clear()

    for name in "wxy":
        await ended(world, name)
        await world.then(seconds=HOUR)
        world.restart()
        assert "snack" not in running(await world.then())
    assert world.writes == []

    assert await ended(world, "z") == {"train": 8}
    assert "notes" not in world.status("train")["appliedPlacement"]
    assert await ended(world, "train") == {"snack": 2}


@pytest.mark.parametrize("running_first", [False, True], ids=["new", "scaling up"])
async def test_the_hold_begins_by_itself_when_the_time_is_up(running_first):
    world = await settled(*half_full(), *([big(replicas=1, hours=0)] if running_first else ()))
    await world.then(big(hours=0), seconds=HOUR * running_first)

    await world.then(job("early", 1), seconds=HOUR - 1)
    await world.then(seconds=1)

    assert running(await world.then(job("late", 1))).keys() - {"train"} == {"older", "early"}


def with_spec(obj, **spec):
    return obj | {"spec": obj["spec"] | spec}


ENDINGS = {
    "it stops asking": big(holdRoomAfterSeconds=None),
    "it asks for later": big(holdRoomAfterSeconds=99 * HOUR),
    "it outgrows the fleet": big(replicas=9),
    "it is scaled to nothing": big(replicas=0),
    "its priority falls": big(priority=-1),
    "it wants another cluster": big(only=[B]),
    "it is suspended": with_spec(big(), suspension={"scheduling": True}),
    "it goes to another scheduler": with_spec(big(), schedulerName="other"),
    "it becomes invalid": with_spec(big(), placement={"clusterTolerations": [{"operator": "Gt"}]}),
    "its cluster shrinks": site(A, 7),
    "it fits elsewhere": site(B, 8),
    "it is deleted": None,
}


@pytest.mark.parametrize("change", ENDINGS.values(), ids=ENDINGS)
async def test_the_room_is_given_out_as_soon_as(change):
    world = await settled(*half_full(), big(strategy=AGGREGATED), job("snack", 3, only=[A]))
    assert world.placements["snack"] == {}

    await (world.then(change) if change else ended(world, "train"))

    assert world.placements["snack"] == {A: 3}


async def test_holders_take_turns_by_priority_and_then_by_their_wait():
    holders = [big("young", hours=2), big("old"), big("urgent", priority=6, hours=2)]
    world = await settled(*half_full(), *holders, SNACK)

    turns = [await ended(world, name) for name in ("older", "urgent", "old", "young")]

    assert turns == [{"urgent": 8}, {"old": 8}, {"young": 8}, {"snack": 3}]


async def test_each_holds_the_cluster_that_is_nearest_to_enough_and_no_more():
    fleet = [obj for name, n in ((A, 6), (B, 4), ("cedar", 5)) for obj in (site(name, 8), job(name, n, on={name: n}))]
    holders = [big(name, 8, strategy=DUPLICATED) for name in ("one", "two")]

    world = await settled(*fleet, *holders, job("snack", 9, allowPartial=True))

    assert world.placements["snack"] == {A: 2}


async def test_a_holder_makes_way_for_one_that_goes_ahead_of_it():
    world = await settled(*half_full(), site(B, 2), big(replicas=10))

    await world.then(big("urgent", priority=6, only=[A]), job("snack", 2))

    assert running(world) == {"older": 4, "snack": 2}


async def test_a_new_holder_displaces_one_other_at_most():
    fleet = [obj for name in "abcd" for obj in (site(name, 8), job(name, 4, on={name: 4}))]
    world = await settled(*fleet)
    writes = []

    for priority in range(6):
        world.writes.clear()
        await world.then(big(f"train-{priority}", priority=priority, most_clusters=1))
        writes.append(len(world.writes))

    assert writes == [1, 1, 1, 1, 2, 2]


async def test_the_next_holder_begins_while_a_gang_is_taking_its_room():
    world = await settled(site(A, 10), job("older", 4, on={A: 4}), *pair(), big(replicas=10, hours=2))
    await ended(world, "older")

    assert running(await world.then(job("snack", 2))) == {"boss": 4, "hand": 4}


async def test_what_it_does_not_need_is_left_to_others():
    world = await settled(site(A, 8), site(B, 2), job("older", 4, on={A: 4}), big(replicas=6, only=[A]))
    await world.then(job("elsewhere", 2), job("snack", 2))

    assert await ended(world, "older") == {"train": 6, "elsewhere": 2, "snack": 2}


async def test_a_preemptor_that_is_kept_out_evicts_nobody_for_the_holder():
    fleet = [*half_full(), site(B, 2), job("other", 2, on={B: 2})]

    world = await settled(*fleet, big(replicas=6, only=[A]), job("middle", 2, 3, **PREEMPTS))

    assert world.placements == {"older": {A: 4}, "other": {}, "train": {}, "middle": {B: 2}}


async def test_running_work_may_shrink_but_not_grow_into_held_room():
    world = await settled(*half_full(), big())

    for edited, reason in ((job("older", 5), "Unschedulable"), (job("older", 4, size=2), "Unschedulable")):
        assert ((await world.then(edited)).verdict("older")[0], running(world)) == (reason, {"older": 4})
    assert running(await world.then(job("older", 3))) == {"older": 3}


async def test_while_its_queue_is_short_it_holds_quota_and_no_room():
    team = [queue("q", most=8), site(A, 12), job("older", 4, on={A: 4}, queue="q")]
    world = await settled(*team, big(queue="q"), job("peer", 3, queue="q"), job("stranger", 6))
    assert running(world) == {"older": 4, "stranger": 6}
    assert world.verdict("peer")[1].endswith("quota held for a binding that has waited long (default/train)")

    assert await ended(world, "older") == {"stranger": 6}
    assert running(await world.then(SNACK)) == {"stranger": 6}
    assert await ended(world, "stranger") == {"train": 8, "snack": 3}


async def test_a_gang_holds_room_once_it_has_the_quota():
    team = [queue("q", most=8), job("peer", 2, on={A: 2}, queue="q")]
    world = await settled(*half_full(), *team, *pair(queue="q"))

    await ended(world, "peer")

    assert running(await world.then(SNACK)) == {"older": 4}


async def test_a_reported_cluster_is_held_until_its_figures_fall():
    world = await settled(reporting(A, 8, 4), job("older", 4, on={A: 4}), big(), SNACK)

    assert await ended(world, "older") == {}
    assert running(await world.then(reporting(A, 8, 2), seconds=HOUR)) == {}
    assert running(await world.then(reporting(A, 8, 0))) == {"train": 8}


async def test_no_hold_begins_on_what_other_users_have():
    world = await settled(reporting(A, 8, 4), big(), SNACK)

    assert running(world) == {"snack": 3}


async def test_a_gang_whose_members_come_one_by_one_holds_room_when_its_time_is_up():
    world = await settled(*half_full())
    for member in pair(hours=0):
        await world.then(member)

    await world.then(seconds=HOUR)

    assert running(await world.then(SNACK)) == {"older": 4}


async def test_a_gang_is_placed_in_the_room_that_it_held():
    world = await settled(*half_full(), *pair(), SNACK)
    world.restart()

    assert await ended(world, "older") == {"boss": 4, "hand": 4}


@pytest.mark.parametrize("member", ["boss", "hand"])
async def test_a_gang_that_loses_a_member_lets_go(member):
    assert await ended(await settled(*half_full(), *pair(), SNACK), member) == {"older": 4, "snack": 3}


@pytest.mark.parametrize("ending", ["it asks for later", "its cluster shrinks", "it is suspended"])
async def test_a_gang_that_is_kept_out_is_placed_when_the_hold_ends(ending):
    world = await settled(*half_full(), big(), *(job(name, 1, gang=gang(2)) for name in "xy"))
    assert running(world) == {"older": 4}

    assert running(await world.then(ENDINGS[ending])) == {"older": 4, "x": 1, "y": 1}


async def test_a_hold_counts_in_other_profiles_before_it_is_stored():
    profiles = [DEFAULT, replace(DEFAULT, scheduler_name="other")]

    world = await settled(*half_full(), big(), with_spec(SNACK, schedulerName="other"), profiles=profiles)

    assert running(world) == {"older": 4}


@pytest.mark.parametrize("note", ["", "[]", '{"since":1,"units":{"default/older":9},"clusters":{}}'])
async def test_a_note_that_makes_no_sense_is_replaced(note):
    train = big() | {"status": {"appliedPlacement": {"notes": {"roomHeld": note}}}}

    world = await settled(*half_full(), train, SNACK)

    assert await ended(world, "older") == {"train": 8}


AMD = {"kubernetes.io/arch": "amd64"}
# The one arm64 node is half full, and all of it is waited for. What is asked for, and whether that is placed.
BY_NODE = {
    "what is free on that node is held": (pods(1, nodeSelector=ARM), 1, False),
    "also against pods that only might go there": (pods(1), 1, False),
    "all of the other nodes stay free": (pods(1, nodeSelector=AMD), 12, True),
}


@pytest.mark.parametrize(("asks", "replicas", "placed"), BY_NODE.values(), ids=BY_NODE)
async def test_a_hold_is_for_the_nodes_that_it_can_use(asks, replicas, placed):
    waits = {"schedulePriority": {"priority": 5}, "scheduling": {"holdRoomAfterSeconds": HOUR}}
    world = await settled(
        pooled(pool(3, 4, labels=AMD), pool(1, 4, labels=ARM)),
        binding_object("older", replicas=1, previous={A: 1}, **pods(2, nodeSelector=ARM)),
        old(binding_object("train", replicas=1, **pods(4, nodeSelector=ARM), **waits)),
        binding_object("snack", replicas=replicas, **asks),
    )

    assert running(world) == {"older": 1} | ({"snack": replicas} if placed else {})
    assert "train" in await ended(world, "older")
