"""The mark that a cut leaves on its victim."""

from tests.rules.scarce import PREEMPTS, job, settled, site


def notes(world, name):
    return world.bindings[f"default/{name}"]["status"]["appliedPlacement"].get("notes", {})


async def preempted():
    world = await settled(site("alder", 5), job("low", 5))
    return await world.then(job("high", 2, 100, **PREEMPTS))


async def test_an_expired_mark_goes_with_the_next_write_and_causes_none():
    world = await preempted()
    writes = len(world.writes)

    await world.then(seconds=86400)
    assert "preemptedFor" in notes(world, "low")
    assert len(world.writes) == writes

    await world.then(job("low", 2))
    assert notes(world, "low") == {}
    assert len(world.writes) == writes + 1


async def test_a_mark_outlives_a_write_while_its_nomination_could_hold():
    world = await preempted()
    marked = notes(world, "low")

    await world.then(job("low", 2))

    assert list(marked) == ["preemptedFor"]
    assert notes(world, "low") == marked
