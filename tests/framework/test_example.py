"""What the example plugin does at each point, on top of the default preset."""

import importlib

import pytest

from moorage.framework.extension.points import POINTS, points_of
from moorage.framework.testing import Bench, Simulation, a_binding, binding_object, cluster_object
from moorage.plugins.presets import PRESETS
from tests.framework.support import DIVIDED
from tests.repo import ROOT


@pytest.fixture
def seats(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "samples" / "plugin")
    return importlib.import_module("moorage_seats").Seats


@pytest.fixture
def settled(seats, tmp_path):
    async def settle(*objects):
        simulation = Simulation([PRESETS["default"].with_plugin(seats, args={"folder": tmp_path})])
        simulation.apply(*objects)
        await simulation.settle()
        assert (simulation.faults, list(tmp_path.iterdir())) == ([], [])
        return simulation

    return settle


def site(name, seats=None, region="eu"):
    labels = {} if seats is None else {"example.com/seats": str(seats)}
    return cluster_object(name, labels=labels, region=region, capacity={"cpu": 100})


def licensed(name="web", replicas=1, per_replica=1, priority=0, **marks):
    notes = {f"example.com/{key}": value for key, value in {"seats-per-replica": str(per_replica), **marks}.items()}
    ranked = {"schedulePriority": {"priority": priority}}
    return binding_object(name, annotations=notes, replicas=replicas, requests={"cpu": 1}, placement=DIVIDED, **ranked)


def test_it_serves_every_point(seats):
    assert points_of(seats) == list(POINTS)


def test_alone_on_the_bench(seats, tmp_path):
    bench = Bench(seats, site("a", 9), site("b", 4), site("c"), args={"folder": tmp_path})
    binding = a_binding(annotations={"example.com/seats-per-replica": "2"})

    assert {name: result.message for name, result in bench.filter(binding).items()} == {
        "c": "cluster(s) had no licence"
    }
    assert bench.room(binding) == {"a": 4, "b": 2, "c": 0}
    assert bench.score(binding) == {"a": 100, "b": 0}
    assert (bench.filter(a_binding()), bench.room(a_binding()), bench.score(a_binding())) == ({}, {}, {})


CASES = {
    "fills the best cluster of the roomiest region": (
        [licensed(replicas=6, per_replica=2)],
        "Success",
        {"a": 4, "b": 2},
    ),
    "never spans regions": ([licensed(replicas=14)], "Unschedulable", {}),
    "the hungriest goes first": ([licensed(replicas=12), licensed("big", 2, 4)], "Unschedulable", {}),
    "an unpaid licence is held back": ([licensed(unpaid="yes")], None, {}),
    "a bad annotation is named": ([licensed(per_replica="two")], "InvalidSpec", {}),
    "partners go together": ([licensed(partner="db"), licensed("db", partner="web")], "Success", {"a": 1}),
    "without its partner it times out": ([licensed(partner="db")], "Unschedulable", {}),
}


@pytest.mark.parametrize(("bindings", "reason", "placement"), CASES.values(), ids=CASES)
async def test_in_a_whole_scheduler(settled, bindings, reason, placement):
    simulation = await settled(site("a", 8), site("b", 5), site("c"), site("d", 10, "us"), *bindings)

    assert (simulation.condition().get("reason"), simulation.placement()) == (reason, placement)


async def test_it_takes_the_seats_of_a_binding_that_yields(settled):
    simulation = await settled(site("a", 8), licensed("keeps", 4), licensed("yields", 4, yields="yes"))

    simulation.apply(licensed(replicas=3, priority=1))
    await simulation.settle()

    placements = [simulation.placement(f"default/{name}") for name in ("web", "keeps", "yields")]
    assert placements == [{"a": 3}, {"a": 4}, {}]
