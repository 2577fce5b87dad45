"""What a gang costs in writes, turns and searches, and what it makes others wait for."""

import asyncio

import pytest

from moorage.framework.engine.cache import Index
from moorage.framework.engine.lanes import WIDTH
from tests.rules.scarce import DEFAULT, PREEMPTS, World, gang, job, reporting, settled, site

A = "alder"
N = 12


class Counts:
    def __init__(self, handle):
        self.ledger, self.turns, self.tries = handle.ledger, [], 0

    def plan(self, state, binding):
        if self.ledger.in_trial:
            self.tries += 1
        else:
            self.turns.append(binding.name)


COUNTED = [DEFAULT.with_plugin(Counts)]


def members(count=N, needed=N, priority=0, **fields):
    return [job(f"m{number:03}", 1, priority, gang=gang(needed), **fields) for number in range(count)]


def one_by_one(objects):
    return [[each] for each in objects]


def placed(world):
    return sum(bool(targets) for name, targets in world.placements.items() if name.startswith("m"))


LOW = job("low", N, on={A: N})
# What is there, what comes batch by batch, and then how many members are placed, with how many writes of theirs.
WRITES = {
    "all at once": ([site(A, N)], [members()], N, 2 * N),
    "one by one": ([site(A, N)], one_by_one(members()), N, 3 * N - 1),
    "more than needed, at once": ([site(A, 8)], [members(needed=4)], 8, 2 * 8 + 2 * 4),
    "more than needed, one by one": ([site(A, 8)], one_by_one(members(needed=4)), 8, 3 * 4 - 1 + 8),
    "it never fits": ([site(A, N - 1)], one_by_one(members()), 0, N),
    "it waits for members, then for room": (
        [site(A, 1)],
        [*one_by_one(members()), [site(A, 5)], [site(A, N)]],
        N,
        3 * N,
    ),
    # Each stores its nomination, and one then stores the victims.
    "it preempts, at once": ([site(A, N), LOW], [members(priority=9, **PREEMPTS)], N, 3 * N + 1),
    "it preempts, one by one": ([site(A, N), LOW], one_by_one(members(priority=9, **PREEMPTS)), N, 4 * N),
}


@pytest.mark.parametrize(("objects", "batches", "want", "most"), WRITES.values(), ids=WRITES)
async def test_writes(objects, batches, want, most):
    world = await settled(*objects)

    for batch in batches:
        await world.then(*batch, seconds=2)
    await world.then(seconds=600)

    assert placed(world) == want
    assert sum(update.binding.name != "low" for update in world.writes) <= most


@pytest.mark.parametrize(("gpus", "turns", "tries"), [(3, 0, 0), (N - 1, 1, N)], ids=["far off", "nearly fits"])
async def test_a_wobble_costs_no_write_and_at_most_one_rehearsal(gpus, turns, tries):
    world = await settled(reporting(A, gpus, 0), *members(), profiles=COUNTED)
    counts = world.plugin("Counts")
    world.writes, counts.turns, counts.tries = [], [], 0

    for in_use in (1, 2, 0):
        await world.then(reporting(A, gpus, in_use), seconds=20)

    assert (world.writes, len(counts.turns), counts.tries) == ([], turns, tries)


async def test_a_placed_member_keeps_a_note_in_older_words():
    world = await settled(site(A, 2), *members(2, 2))
    for stored in list(world.bindings.values()):
        stored["status"]["appliedPlacement"]["notes"] = {"gang": "2 members present, 2 needed"}
        world.apply(stored)
    world.restart()
    world.writes.clear()

    assert (await world.then()).writes == []


@pytest.mark.parametrize(("room", "needed"), [(1, 1), (0.5, 0.5), (0.25, 0.5)], ids=["fits", "half fits", "never fits"])
async def test_work_grows_in_proportion(monkeypatch, room, needed):
    listed, list_them = [], Index.__getitem__
    monkeypatch.setattr(Index, "__getitem__", lambda *args: listed.extend(found := list_them(*args)) or found)

    async def work(size):
        listed.clear()
        world = await settled(site(A, int(room * size)), profiles=COUNTED)
        for member in members(size, int(needed * size)):
            await world.then(member, seconds=2)
        return len(listed), len(world.plugin("Counts").turns), world.plugin("Counts").tries

    small, large = await work(16), await work(48)

    assert all(more <= 3.3 * less for less, more in zip(small, large, strict=True))


async def test_another_binding_waits_neither_for_all_turns_nor_for_all_writes():
    size = 3 * WIDTH
    world = World(site(A, size + 1), *members(size, size), job("lone", 1), profiles=COUNTED)
    store, under_way, most = world.write, set(), 0

    async def slowly(update):
        nonlocal most
        under_way.add(update.binding.name)
        most = max(most, len(under_way - {"lone"}))
        for _ in range(3):
            await asyncio.sleep(0)
        await store(update)
        under_way.remove(update.binding.name)

    world.write = slowly
    await world.then()

    assert (placed(world), world.placements["lone"], most) == (size, {A: 1}, WIDTH)
    assert world.plugin("Counts").turns.index("lone") < 20


async def test_a_large_round_has_time_for_its_writes():
    world = World(site(A, 40), *(job(f"m{n}", 1, gang=gang(40, timeoutSeconds=1)) for n in range(40)))
    world.before_write = lambda update: world.clock.advance(0.05)

    await world.then()

    assert (placed(world), len(world.writes)) == (40, 2 * 40)
