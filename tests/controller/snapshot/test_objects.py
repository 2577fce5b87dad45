import pytest

from moorage.controller.snapshot import objects
from moorage.controller.snapshot.objects import Snapshot
from moorage.framework.testing import binding_object


@pytest.mark.parametrize("count", [0, 4, 5])
def test_a_simulation_that_consumes_the_bindings_gets_each_in_order(monkeypatch, count):
    monkeypatch.setattr(objects, "_BATCH", 2)
    names = [f"app-{count - n}" for n in range(count)]
    snapshot = Snapshot(bindings=[binding_object(name) for name in names])

    simulation = snapshot.simulation(snapshot.mode.configuration(None, None), 0, pytest.fail, consume=True)

    assert [obj["metadata"]["name"] for obj in simulation.bindings.values()] == names
    assert snapshot.bindings == []
