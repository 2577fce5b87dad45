import pytest

from moorage.framework.offline.simulation import apply_patch
from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS
from tests.framework.support import WEB, Rig, cluster, workload

PATCHES = {
    "a key is added": ({"a": 1}, {"b": 2}, {"a": 1, "b": 2}),
    "null removes one, at any depth": ({"a": {"b": 1, "c": 2}}, {"a": {"b": None}}, {"a": {"c": 2}}),
    "a list is replaced whole": ({"a": [1, 2]}, {"a": [3]}, {"a": [3]}),
    "an object replaces a value, less its nulls": ({"a": 1}, {"a": {"b": None, "c": 2}}, {"a": {"c": 2}}),
}


@pytest.mark.parametrize(("target", "patch", "want"), PATCHES.values(), ids=PATCHES)
def test_apply_patch(target, patch, want):
    assert apply_patch(target, patch) == want


async def test_take_in_shows_the_objects_and_decides_nothing():
    rig = Rig()
    rig.apply(cluster(), workload())

    await rig.take_in()

    assert (list(rig.scheduler.handle.bindings), rig.scheduler.queue_depths()["active"], rig.turns) == ([WEB], 1, [])


async def test_restore_brings_back_what_was_lost_since_a_checkpoint():
    rig = await Rig().run(cluster(), cluster("birch"), workload(replicas=4))
    checkpoint = rig.checkpoint()
    rig.delete("Cluster", "alder")
    await rig.run()
    assert rig.placement() == {"birch": 4}

    rig.restore(checkpoint)
    await rig.run()

    assert (rig.placement(), rig.held(), rig.held("birch")) == ({"alder": 4}, 4, 0)


async def test_queues_are_not_all_sent_again_for_each_status(monkeypatch):
    simulation, lists = Simulation([PRESETS["default"]]), []
    put_queues = simulation.scheduler.put_queues
    monkeypatch.setattr(simulation.scheduler, "put_queues", lambda queues: put_queues(lists.append(1) or queues))
    names = [f"team-{number}" for number in range(10)]
    simulation.apply(cluster(), *({"kind": "Queue", "metadata": {"name": name}} for name in names))
    simulation.apply(*(workload(name, scheduling={"queue": name}) for name in names))

    await simulation.settle()

    assert len(lists) == 2
    assert [queue.status.scheduled for queue in simulation.scheduler.handle.queues.values()] == [1] * 10
