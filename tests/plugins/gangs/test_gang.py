import itertools

import pytest

from moorage.framework import Result, WriteRefused
from tests.rules.model import DUPLICATED
from tests.rules.scarce import DEFAULT, PREEMPTS, World, gang, job, queue, reporting, s19, settled, site

A, B = "alder", "birch"


def trio(replicas=2, priority=0, needed=3, **fields):
    return [job(name, replicas, priority, gang=gang(needed), **fields) for name in "abc"]


def each(targets, names="abc"):
    return dict.fromkeys(names, targets)


CASES = {
    "a gang that fits is placed": ([site(A, 6), *trio()], each({A: 2})),
    "one that does not fit holds no room": (s19(), each({}) | {"lone": {A: 3}}),
    "one that lacks a member holds none": (
        [site(A, 6), *trio()[:2], job("lone", 6)],
        each({}, "ab") | {"lone": {A: 6}},
    ),
    "members beyond the minimum may wait": ([site(A, 5), *trio(needed=2)], each({A: 2}, "ab") | {"c": {}}),
    "placed members count": ([site(A, 6), *trio(on={A: 2})[:2], trio()[2]], each({A: 2})),
    "two gangs do not take half each": (
        [site(A, 3), *(job(name, 1, gang=gang(2, team)) for name, team in zip("axby", "pqpq", strict=True))],
        each({A: 1}, "ab") | each({}, "xy"),
    ),
    "a gang goes with its highest priority": (
        [site(A, 2), job("lone", 1, 5), job("a", 1, 0, gang=gang(2)), job("b", 1, 9, gang=gang(2))],
        each({A: 1}, "ab") | {"lone": {}},
    ),
    "a member leaves a choosier one its room": (
        [site(A, 3), site(B, 2), job("a", 2, gang=gang(2)), job("b", 1, size=3, gang=gang(2))],
        {"a": {B: 2}, "b": {A: 1}},
    ),
    "members may depend on each other": (
        [
            site(A, 3),
            site(B, 9),
            job("a", 1, gang=gang(3), dependsOn=[{"name": "b", "sameCluster": True}]),
            job("b", 1, gang=gang(3), dependsOn=[{"name": "c", "sameCluster": True}]),
            job("c", 1, only=[A], gang=gang(3)),
        ],
        each({A: 1}),
    ),
    "the quota must cover all": ([site(A, 9), queue("q", most=5), *trio(queue="q")], each({})),
    "namespaces keep gangs apart": (
        [site(A, 9), job("a", 1, gang=gang(2)), job("b", 1, gang=gang(2), namespace="other")],
        each({}, "ab"),
    ),
    "a gang preempts for all its members": (
        [site(A, 8), job("low", 8, on={A: 8}), *trio(priority=9, **PREEMPTS)],
        each({A: 2}) | {"low": {A: 2}},
    ),
    "also if its first member has no replicas": (
        [site(A, 2), job("low", 2, on={A: 2}), job("a", 0, 9, gang=gang(2)), job("b", 2, 9, gang=gang(2), **PREEMPTS)],
        {"low": {}, "a": {}, "b": {A: 2}},
    ),
    "or for none": ([site(A, 5), job("low", 5, on={A: 5}), *trio(priority=9, **PREEMPTS)], each({}) | {"low": {A: 5}}),
}


@pytest.mark.parametrize(("objects", "want"), CASES.values(), ids=CASES.keys())
async def test_all_or_none(objects, want):
    world = await settled(*objects)

    assert world.placements == want
    ever_placed = {u.binding.name for u in world.writes if u.record.clusters and not u.binding.previous}
    assert all(want[name] for name in ever_placed), "a member was placed and taken back"


async def test_a_member_says_how_the_gang_stood_when_it_began_to_wait():
    a, b, c = trio()
    world = await settled(site(A, 5), a)
    await world.then(b, seconds=60)
    await world.then(c, seconds=60)

    assert [world.verdict(name) for name in "ab"] == [
        ("Waiting", "gang training has 1 of the 3 members that it needs (as of 2027-01-15T08:00:00Z)"),
        ("Waiting", "gang training has 2 of the 3 members that it needs (as of 2027-01-15T08:01:00Z)"),
    ]
    reason, message = world.verdict("c")
    assert reason == "Unschedulable"
    assert "has 3 members, but only 2 of the 3 that it needs can be placed (as of 2027-01-15T08:02:00Z)" in message

    world.delete("ResourceBinding", "default/a")
    assert "has 2 of the 3 members" in (await world.then()).verdict("c")[1]

    await world.then(a, site(A, 6))
    for name in "abc":
        assert world.status(name)["appliedPlacement"]["notes"] == {"gang": "member"}


async def test_one_member_tells_of_a_new_cause():
    world = await settled(site(A, 5), queue("q", most=9), *trio(queue="q"))

    await world.then(queue("q", most=3))

    assert sorted(world.verdict(name)[0] for name in "abc") == ["QuotaExceeded", "Unschedulable", "Unschedulable"]


def mixed():
    return [job("a", 1, 9, size=3, gang=gang(2)), job("b", 1, 9, size=2, gang=gang(2))]


# What waits, what then changes, and where the members go.
LATER = {
    "room for the whole shortfall, bit by bit": ([site(A, 0), *trio()], [site(A, 3), site(A, 6)], each({A: 2})),
    "room for a size that its listener does not have": (
        [site(A, 3), site(B, 1), *mixed()],
        [site(B, 2)],
        {"a": {A: 1}, "b": {B: 1}},
    ),
    "more quota": ([site(A, 9), queue("q", most=5), *trio(queue="q")], [queue("q", most=6)], each({A: 2})),
    "quota that another gives up": (
        [site(A, 9), site(B, 1), queue("q", most=6), job("lone", 1, only=[B], queue="q"), *trio(queue="q", only=[A])],
        [job("lone", 1, only=[B])],
        each({A: 2}) | {"lone": {B: 1}},
    ),
    "a member that shrinks": ([site(A, 5), *trio()], [job("c", 1, gang=gang(3))], each({A: 2}, "ab") | {"c": {A: 1}}),
    "a smaller newcomer": (
        [site(A, 5), *trio()],
        [job("d", 1, gang=gang(3))],
        each({A: 2}, "ab") | {"c": {}, "d": {A: 1}},
    ),
    "a dependency of one member": (
        [site(A, 9), *trio()[:2], job("c", 2, gang=gang(3), dependsOn=[{"name": "lone"}])],
        [job("lone", 1)],
        each({A: 2}) | {"lone": {A: 1}},
    ),
}


@pytest.mark.parametrize(("objects", "changes", "want"), LATER.values(), ids=LATER)
async def test_a_waiting_gang_hears_of_what_lets_it_in(objects, changes, want):
    world = await settled(*objects)

    for change in changes:
        assert not world.placements["a"]
        await world.then(change)

    assert world.placements == want


@pytest.mark.parametrize("leaver", "abc")
async def test_another_member_listens_when_one_goes(leaver):
    world = await settled(site(A, 3), *trio(needed=2))

    world.delete("ResourceBinding", f"default/{leaver}")
    await world.then()

    assert list((await world.then(site(A, 4))).placements.values()) == [{A: 2}, {A: 2}]


async def test_new_room_goes_to_a_gang_before_a_lower_priority():
    world = await settled(site(A, 0), job("lone", 6), *trio(priority=9))

    assert (await world.then(site(A, 6))).placements == each({A: 2}) | {"lone": {}}


async def test_a_running_gang_is_kept_when_a_member_goes():
    world = await settled(site(A, 6), *trio())

    world.delete("ResourceBinding", "default/c")

    assert (await world.then(seconds=600)).placements == each({A: 2}, "ab")


STRANDED = {
    "its gang lacks a member": (3, 4, {"a": {}, "b": {A: 2}, "low": {A: 2}}),
    "its gang is whole with it": (2, 4, {"a": {A: 2}, "b": {A: 2}, "low": {}}),
    "its gang is whole without it": (1, 4, {"a": {A: 2}, "b": {A: 2}, "low": {}}),
    "with free room it needs no gang": (3, 6, {"a": {A: 2}, "b": {A: 2}, "low": {A: 2}}),
}


@pytest.mark.parametrize(("needed", "gpus", "want"), STRANDED.values(), ids=STRANDED.keys())
async def test_a_member_whose_last_cluster_is_deleted_preempts_only_if_it_can_be_placed(needed, gpus, want):
    members = [job(name, 2, 9, on={on: 2}, gang=gang(needed), **PREEMPTS) for name, on in (("a", B), ("b", A))]
    world = await settled(site(A, gpus), site(B, 2), job("low", 2, on={A: 2}), *members)

    world.delete("Cluster", B)

    assert (await world.then()).placements == want
    assert world.evictions == ([] if want["low"] else ["low"])


@pytest.mark.parametrize(
    ("gpus", "want"), [(3, each({}, "ab") | {"low": {A: 3}}), (4, each({A: 2}, "ab") | {"low": {}})]
)
async def test_a_gang_whose_cluster_is_deleted_preempts_for_all_or_none(gpus, want):
    members = trio(priority=9, needed=2, on={B: 2}, **PREEMPTS)[:2]
    world = await settled(site(A, gpus), site(B, 4), job("low", gpus, on={A: gpus}), *members)

    world.delete("Cluster", B)

    assert (await world.then()).placements == want


async def test_a_half_written_gang_is_completed_before_anything_else():
    world = await settled(site(A, 6))
    assert await world.crash_after(1, *trio(), job("late", 1))
    assert sum(map(bool, world.placements.values())) == 1

    await world.then(job("late", 4, 100))

    assert world.placements == each({A: 2}) | {"late": {}}


async def test_a_half_written_gang_that_cannot_be_completed_is_undone():
    world = await settled(site(A, 6))
    await world.crash_after(1, *trio(), job("late", 9))

    await world.then(site(A, 4))
    await world.then(seconds=31)

    assert world.placements == each({}) | {"late": {}}


async def test_a_crash_anywhere_in_a_gangs_preemption_changes_nothing():
    for writes in itertools.count(1):
        world = await settled(site(A, 7), job("low", 3), job("lower", 4, -1))
        crashed = await world.crash_after(writes, *trio(priority=9, **PREEMPTS))
        await world.then()

        assert world.placements == each({A: 2}) | {"low": {A: 1}, "lower": {}}
        assert world.evictions == ["low", "lower"]
        if not crashed:
            break
    assert writes > 6


async def test_room_freed_for_a_gang_is_held_while_figures_lag():
    world = await settled(reporting(A, 8, 8), job("low", 8, on={A: 8}), *trio(priority=9, **PREEMPTS))

    world.restart()
    await world.then(reporting(A, 8, 4), job("other", 2, 99))
    assert world.placements == each({}) | {"low": {A: 2}, "other": {}}

    assert (await world.then(reporting(A, 8, 2))).placements == each({A: 2}) | {"low": {A: 2}, "other": {}}


async def test_a_gang_takes_the_very_packing_that_it_preempted_for():
    """Once low is gone, a fresh rehearsal would give a two copies, and with them the room that b needs."""
    team = {"gang": gang(2), **PREEMPTS}
    world = await settled(site(A, 2), site(B, 2), job("low", 2, on={B: 2}, only=[B]))

    await world.then(job("a", 2, 9, strategy=DUPLICATED, **team), job("b", 2, 9, strategy=DUPLICATED, **team))

    assert (world.placements, world.evictions) == ({"low": {}, "a": {A: 2}, "b": {B: 2}}, ["low"])


def refusing(name, times, *, for_good):
    refusals = iter(range(times))

    def before_write(update):
        if update.binding.name == name and update.record.clusters and next(refusals, None) is not None:
            raise WriteRefused("denied", for_good=for_good)

    return before_write


async def test_a_failed_write_is_tried_again_and_its_room_held():
    world = World(site(A, 6), *trio(), job("lone", 2), retry_faults=True)
    world.before_write = refusing("b", 2, for_good=False)

    assert (await world.then()).placements == each({A: 2}) | {"lone": {}}


@pytest.mark.parametrize("for_good", [True, False])
async def test_a_write_that_stays_refused_undoes_the_gang_once(for_good):
    world = World(site(A, 6), *trio(), retry_faults=True)
    world.before_write = refusing("b", 1000, for_good=for_good)

    for _ in range(3):
        assert (await world.then(seconds=60)).placements == each({})
    assert sorted(u.binding.name for u in world.writes if u.record.clusters and not u.binding.previous) == ["a", "c"]
    assert "default/b: denied" in world.verdict("a")[1]

    world.before_write = lambda update: None
    assert (await world.then(seconds=60)).placements == each({A: 2})


class Broken:
    def reserve(self, state, binding, targets):
        return Result.unschedulable("no licence") if binding.name == "c" else None


class Absent:
    """Lets c be rehearsed, but never lets it take its turn."""

    def __init__(self, handle):
        self.ledger = handle.ledger

    def pre_enqueue(self, binding):
        return Result.wait("held") if binding.name == "c" and not self.ledger.in_trial else None


@pytest.mark.parametrize(("plugin", "why"), [(Broken, "no licence"), (Absent, "timed out after 30s")])
async def test_members_at_permit_are_rejected_together(plugin, why):
    world = await settled(site(A, 6), *trio(), job("lone", 6), profiles=[DEFAULT.with_plugin(plugin)])

    assert world.placements == each({}) | {"lone": {A: 6}}
    assert all(why in world.verdict(name)[1] for name in "ab")
    assert [update.binding.name for update in world.writes if update.record.clusters] == ["lone"]


async def test_a_gang_that_is_called_off_again_and_again_stops_writing():
    world = await settled(site(A, 6), *trio(), profiles=[DEFAULT.with_plugin(Broken)])
    await world.then(seconds=300)
    world.writes.clear()

    for _ in range(3):
        await world.then(seconds=300)

    assert world.writes == []
