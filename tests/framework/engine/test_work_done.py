"""How many decisions each change costs. These count work, so that speed needs no timed test."""

import pytest

from benchmarks import workload
from moorage.framework.engine.store import Monitor
from moorage.framework.offline import simulation as engine
from moorage.framework.testing import placement_of
from moorage.plugins.presets import PRESETS

FLEET = 40


class Turns(Monitor):
    def __init__(self):
        self.decided, self.written = [], []

    def concluded(self, conclusion):
        key = conclusion.update.binding.key
        self.decided.append(key)
        self.written += [key] * conclusion.written


@pytest.fixture
def turns():
    return Turns()


async def settled(turns, bindings):
    simulation = engine.Simulation([PRESETS["default"]], now=0, monitor=turns)
    simulation.apply(*map(workload.cluster, range(FLEET)), *bindings)
    await simulation.settle()
    assert sorted(turns.decided) == sorted(turns.written) == sorted(simulation.bindings)
    turns.decided.clear()
    turns.written.clear()
    return simulation


async def test_capacity_reports_decide_nothing_that_still_cannot_fit(turns):
    placed = [workload.binding(number, FLEET) for number in range(20)]
    simulation = await settled(turns, placed + [workload.too_big(number, FLEET) for number in range(20, 60)])

    for report in (1, 2, 3):
        for number in range(FLEET):
            cluster = workload.cluster(number)
            cluster["status"]["resourceSummary"] = workload.figures(number, report)
            simulation.apply(cluster)
        await simulation.settle()

    assert turns.decided == []


async def test_losing_a_region_decides_only_the_bindings_on_it_and_each_once(turns):
    simulation = await settled(turns, [workload.binding(number, FLEET) for number in range(80)])
    lost = {workload.cluster_name(number) for number in range(0, FLEET, workload.REGIONS)}
    on_it = sorted(key for key, obj in simulation.bindings.items() if lost & placement_of(obj).keys())

    for name in lost:
        simulation.delete("Cluster", name)
    await simulation.settle()

    assert 0 < len(on_it) < 80
    assert sorted(turns.decided) == sorted(turns.written) == on_it
