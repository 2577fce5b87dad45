import pytest

from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS
from tests.rules.support import NOW, at, binding, cluster

TERMS = {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in "abc"]}
OUTAGE = 100


async def failed_over(settling):
    """On its last term, and its other clusters have been down for a while."""
    simulation = Simulation([PRESETS["default"]], NOW)
    web = binding(3, placement=TERMS, scheduling={"failBackAfterSeconds": settling})
    simulation.apply(cluster("a", ready=False), cluster("b", ready=False), cluster("c"), web)
    await simulation.advance(OUTAGE)
    return simulation


def standing(simulation):
    """Its placement, and its note: "blocked", or since when an earlier term has fitted."""
    notes = simulation.bindings["default/web"]["status"]["appliedPlacement"].get("notes", {})
    return simulation.placement(), notes.get("failBack")


def back(name, room=100):
    return cluster(name, room, ready_since=OUTAGE)


# The settling time, the clusters that recover, the seconds that then pass, and the outcome.
CASES = {
    "nothing recovers": (600, [], 9000, ({"c": 3}, "blocked")),
    "a second too soon": (600, [back("a")], 599, ({"c": 3}, at(OUTAGE))),
    "on time": (600, [back("a")], 600, ({"a": 3}, None)),
    "a settling time of 0 returns at once": (0, [back("a")], 0, ({"a": 3}, None)),
    "the earliest term that fits is taken": (600, [back("a"), back("b")], 600, ({"a": 3}, None)),
    "a middle term will do, and the first is still awaited": (600, [back("b")], 600, ({"b": 3}, "blocked")),
    "a cluster without room has not recovered": (600, [back("a", 2)], 9000, ({"c": 3}, "blocked")),
    "a claim to have been ready during the outage is not believed": (600, [cluster("a")], 599, ({"c": 3}, at(OUTAGE))),
}


@pytest.mark.parametrize(("settling", "recovered", "seconds", "want"), CASES.values(), ids=CASES)
async def test_fail_back(settling, recovered, seconds, want):
    simulation = await failed_over(settling)

    simulation.apply(*recovered)
    await simulation.advance(seconds)

    assert standing(simulation) == want


MEANWHILE = {
    "the room goes": ("Cluster", "a", {"status": back("a", 2)["status"]}, ({"c": 3}, "blocked")),
    "the setting goes": ("ResourceBinding", "default/web", {"spec": {"scheduling": None}}, ({"c": 3}, None)),
}


@pytest.mark.parametrize(("kind", "key", "patch", "want"), MEANWHILE.values(), ids=MEANWHILE)
async def test_while_the_clock_runs(kind, key, patch, want):
    simulation = await failed_over(600)
    simulation.apply(back("a"))
    await simulation.advance(300)

    simulation.edit(kind, key, patch)
    await simulation.advance(300)

    assert standing(simulation) == want
