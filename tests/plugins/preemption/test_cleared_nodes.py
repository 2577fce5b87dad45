import pytest

from tests.nodes import node, reported
from tests.plugins.moves.support import COLLECTED
from tests.plugins.running.support import counted, settled, web

URGENT = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}


def alder(*free, collected=True):
    cluster = reported(*(node(f"n{index}", 4, each) for index, each in enumerate(free)))
    cluster["status"] |= COLLECTED if collected else {}
    return cluster


async def after_a_preemption(*, collected=True):
    """`high` needs a whole node. The victim frees two, and `small` has been waiting for any room."""
    low = web({"alder": 1}, counted("alder", 1, nodes={"n0": 1}), name="low", requests={"cpu": 4})
    world = await settled(alder(0, 0, collected=collected), low)
    world.apply(web({}, name="small", replicas=2), web({}, name="high", replicas=1, requests={"cpu": 4}, **URGENT))
    await world.settle()
    world.delete("ResourceBinding", "default/low")
    world.apply(alder(4, 2, collected=collected))
    await world.settle()
    assert world.placement("default/high") == {"alder": 1}
    return world


async def delete_it(world):
    world.delete("ResourceBinding", "default/high")
    await world.settle()


ENDS = {
    "its pod is bound": lambda world: world.report(counted("alder", 0, others=1, nodes={"n0": 1}), key="default/high"),
    "it is never delivered": lambda world: world.advance(120),
    "it is deleted": delete_it,
}


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("end", ENDS.values(), ids=ENDS)
async def test_smaller_pods_wait_until(end, restart):
    world = await after_a_preemption()
    if restart:
        world.restart()
    await world.report(counted("alder", 0, others=1), key="default/high")
    assert world.placement("default/small") == {}

    await end(world)

    assert world.placement("default/small") == {"alder": 2}
    assert not any("clearedNodes" in world.notes(key) for key in world.bindings)


async def test_nobody_waits_where_the_pods_would_never_be_reported():
    world = await after_a_preemption(collected=False)

    assert world.placement("default/small") == {"alder": 2}
