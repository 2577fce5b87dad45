"""`moorage.dev/max-placed` holds whatever happens, on either kind of cluster."""

import random

import pytest

from tests.rules.model import DUPLICATED
from tests.rules.scarce import GPU, PREEMPTS, gang, job, reporting, settled, site

A, CAP = "alder", "moorage.dev/max-placed"


def shared(cap, usage="Reported", in_use=40):
    """Of its 100 GPUs, other users hold some."""
    obj = reporting(A, 100, in_use)
    obj["metadata"]["annotations"] = {"moorage.dev/usage": usage} | ({} if cap is None else {CAP: f"{GPU}={cap}"})
    return obj


def replicas(world):
    return {name: targets.get(A, 0) for name, targets in world.placements.items()}


# Under a cap of 12, `first` runs 5 replicas of 2 GPUs, and `second` waits for as many. What happens, and the result.
CHANGES = {
    "nothing": ([], {}),
    "a smaller one arrives": ([job("third", 2)], {"third": 2}),
    "a gang that is too large": ([job(name, 2, gang=gang(2)) for name in "xy"], {"x": 0, "y": 0}),
    "a scale-up within it": ([job("first", 6, size=2)], {"first": 6}),
    "a scale-up past it": ([job("first", 7, size=2)], {}),
    "a scale-down frees it": ([job("first", 1, size=2)], {"first": 1, "second": 5}),
    "so do smaller replicas": ([job("first", 2, size=1)], {"first": 2, "second": 5}),
    "larger replicas past it": ([job("first", 5, size=3), job("third", 2)], {"third": 2}),
    "larger replicas within it": ([job("first", 4, size=3), job("third", 1)], {"first": 4, "third": 0}),
    "a preemptor takes no more than it needs": ([job("third", 6, 9, **PREEMPTS)], {"first": 3, "third": 6}),
    "one that is too large evicts nobody": ([job("third", 13, 9, **PREEMPTS)], {"third": 0}),
}


@pytest.mark.parametrize("usage", ["Declared", "Reported"])
@pytest.mark.parametrize("restart", [False, True], ids=["running", "restarted"])
@pytest.mark.parametrize(("arrivals", "want"), CHANGES.values(), ids=CHANGES)
async def test_placed_work_stays_within_the_cap(usage, restart, arrivals, want):
    world = await settled(shared(12, usage), job("first", 5, size=2), job("second", 5, size=2))
    if restart:
        world.restart()

    await world.then(*arrivals, seconds=0 if restart else 3600)

    assert replicas(world) == {"first": 5, "second": 0} | want


CAPS = {"lowered": (1, 0), "zero": (0, 0), "raised too little": (19, 0), "raised": (20, 5), "removed": (None, 5)}


@pytest.mark.parametrize(("cap", "second"), CAPS.values(), ids=CAPS)
async def test_a_new_cap_wakes_those_that_wait_and_evicts_nobody(cap, second):
    world = await settled(shared(12), site("birch", 0), job("first", 5, size=2), job("second", 5, size=2))

    await world.then(shared(cap))

    assert (replicas(world), world.verdict("first")[0]) == ({"first": 5, "second": second}, "Success")


async def test_a_cap_that_comes_later_counts_what_is_there_and_a_deletion_frees_it():
    world = await settled(shared(None), job("first", 10))
    await world.then(shared(12, in_use=50), job("second", 10), seconds=3600)
    assert world.verdict("second") == (
        "Unschedulable",
        f"not enough room: 2 replicas fit, 10 needed; {GPU} is capped by {CAP} on alder",
    )

    world.delete("ResourceBinding", "default/first")

    assert replicas(await world.then()) == {"second": 10}


async def test_a_cap_gives_no_room_that_others_use():
    world = await settled(shared(12, in_use=95), job("first", 6))

    assert world.verdict("first")[1] == f"not enough room: 5 replicas fit, 6 needed; {GPU} is short on alder"


async def test_a_cluster_of_unknown_size_can_be_capped():
    unsized = site(A, 0, annotations={CAP: "pods=3"})
    unsized["spec"] = {}

    world = await settled(unsized, *(job(name, 2, strategy=DUPLICATED) for name in "xy"))

    assert replicas(world) == {"x": 2, "y": 0}
    assert world.verdict("y")[1].endswith(f"pods is capped by {CAP} on alder")


@pytest.mark.parametrize("text", ["lots", "-1"])
async def test_a_cap_that_cannot_be_read_keeps_what_runs_and_admits_nothing(text):
    world = await settled(shared(12), job("first", 5))

    await world.then(shared(text), job("second", 1))

    assert replicas(world) == {"first": 5, "second": 0}
    assert world.clusters[A].problem.startswith(f"metadata.annotations.{CAP}: must be like cpu=200,memory=1Ti")


@pytest.mark.parametrize("seed", range(2))
async def test_no_write_passes_the_cap(seed):
    rng, world = random.Random(seed), await settled(shared(12, ["Declared", "Reported"][seed % 2]), site("birch", 4))
    use = {}
    for _ in range(25):
        sizes = [(rng.randint(0, 5), rng.randint(0, 3), rng.randint(1, 3)) for _ in range(2)]
        burst = [
            job(name, n, p, size=size, **PREEMPTS)
            for name, (n, p, size) in zip(rng.sample("vwxyz", 2), sizes, strict=True)
        ]
        if rng.random() < 0.3:
            world.restart()
        await world.then(*burst, seconds=rng.choice([0, 400]))

    for update in world.writes:
        use[update.binding.key] = update.record.clusters.get(A, 0) * update.record.requests.get(GPU, 0)
        assert sum(use.values()) <= 12
    assert sum(use.values())
