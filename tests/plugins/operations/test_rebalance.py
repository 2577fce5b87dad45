import pytest

from moorage.framework import Result
from moorage.plugins.presets import PRESETS
from tests.controller.commands.daytwo.support import DUPLICATED, binding, cluster, terms
from tests.plugins.operations.support import REBALANCE, Fleet

EVEN = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}}
PACKED = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}
ONE_COPY = {
    "replicaScheduling": DUPLICATED,
    "spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}],
}

# The placement of four replicas that came to alder before the thrice larger birch, the request, and the outcome.
CASES = {
    "shares follow the room of today": ({}, "now", {"alder": 1, "birch": 3}),
    "equal shares are evened out": (EVEN, "now", {"alder": 2, "birch": 2}),
    "packed replicas go to the roomiest": (PACKED, "now", {"birch": 4}),
    "so does a single copy": (ONE_COPY, "now", {"birch": 4}),
    "the terms are tried from the first": (terms("birch", "alder"), "now", {"birch": 4}),
    "what is best placed stays": (terms("alder", "birch"), "now", {"alder": 4}),
    "an empty value asks for nothing": ({}, "", {"alder": 4}),
}


@pytest.mark.parametrize(("placement", "token", "want"), CASES.values(), ids=CASES)
async def test_rebalance(placement, token, want):
    fleet = Fleet()
    await fleet.apply(cluster("alder", 10), binding(placement=placement))
    await fleet.apply(cluster("birch", 30))
    assert fleet.state() == ({"alder": 4}, "Success")

    await fleet.ask({REBALANCE: token})

    assert fleet.state() == (want, "Success")


async def test_a_rebalance_is_served_once_even_across_a_restart(fleet):
    await fleet.cordon("alder")
    await fleet.apply(binding(replicas=6), binding("ordered", 2, terms("alder", "birch")))
    await fleet.cordon("alder", None)
    assert (fleet.state(), fleet.state("ordered")) == (({"birch": 6}, "Success"), ({"birch": 2}, "Success"))

    await fleet.ask({REBALANCE: "first"}, "ordered")
    await fleet.ask({REBALANCE: "first"})
    assert (fleet.state()[0], fleet.state("ordered")[0]) == ({"alder": 3, "birch": 3}, {"alder": 2})

    fleet.simulation.restart()
    await fleet.apply(cluster("cedar", 8))
    assert fleet.state()[0] == {"alder": 3, "birch": 3}
    await fleet.ask({REBALANCE: "second"})
    assert fleet.state()[0] == {"alder": 2, "birch": 2, "cedar": 2}


async def test_a_rebalance_that_cannot_be_met_does_not_fire_later(fleet):
    await fleet.apply(binding(replicas=12))
    await fleet.scale(40)
    await fleet.ask({REBALANCE: "first"})
    await fleet.apply(cluster("cedar"))

    await fleet.scale(12)

    assert fleet.state() == ({"alder": 6, "birch": 6}, "Success")


async def test_a_rebalance_that_cannot_be_met_leaves_the_binding_scheduled():
    class NothingAfresh:
        def filter(self, state, binding, cluster):
            return Result.unschedulable("not afresh") if state.plan.fresh else None

    fleet = Fleet(PRESETS["default"].with_plugin(NothingAfresh))
    await fleet.apply(cluster("alder"), binding())

    await fleet.ask({REBALANCE: "first"})

    assert fleet.state() == ({"alder": 4}, "Success")
