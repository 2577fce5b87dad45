"""One allowance for a whole decision, and no second search of a problem that has not changed for the better."""

import pytest

from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.default import solver
from moorage.plugins.default.exact import SearchLimitError
from moorage.plugins.presets import PRESETS

SPREAD = [{"spreadByLabel": key, "minGroups": 2, "maxGroups": 2} for key in "ab"]
SPREAD += [{"spreadByField": "cluster", "minGroups": 4}]
# A ring of six holds no two-by-two block, and counting cannot tell.
RING = [
    cluster_object(f"c{n}", labels={"a": f"v{n // 2}", "b": f"v{(n + 1) // 2 % 3}"}, capacity={"cpu": 4})
    for n in range(6)
]


def hard(name="web", **fields):
    terms = [{"affinityName": f"t{n}", "exclude": [f"c{n}"] * bool(n)} for n in range(3)]
    rules = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
    placement = {"clusterAffinities": terms, "spreadConstraints": SPREAD, "replicaScheduling": rules}
    return binding_object(name, replicas=8, requests={"cpu": 1}, placement=placement, **fields)


@pytest.fixture
def searches(monkeypatch):
    """The seconds that each exact search was given. It uses them all, on a clock of the test's."""
    given = []

    def runs_out(problem, seconds, budget):
        given.append(seconds)
        raise SearchLimitError

    monkeypatch.setattr(solver, "solve_exactly", runs_out)
    monkeypatch.setattr(solver, "pruned", lambda problem, goes_on: problem)
    monkeypatch.setattr(solver, "time", type("Clock", (), {"monotonic": lambda: float(sum(given))}))
    return given


async def decided(*objects):
    simulation = Simulation([PRESETS["default"]])
    simulation.apply(*RING, *objects)
    await simulation.settle()
    return simulation


async def test_the_terms_share_one_allowance(searches):
    simulation = await decided(hard())

    assert searches == [10]
    assert "hit its limit of 10s" in simulation.condition()["message"]


async def test_so_do_the_members_of_a_gang(searches):
    gang = {"gang": {"name": "g", "minMembers": 3}}

    await decided(*(hard(f"m{n}", scheduling=gang) for n in range(3)))

    assert searches == [10]


CHANGES = {
    "a label that it does not spread by": ({"metadata": {"labels": {"other": "x"}}}, 1),
    "less room": ({"spec": {"capacity": {"cpu": 3}}}, 1),
    "more room": ({"spec": {"capacity": {"cpu": 5}}}, 2),
    "a label that it spreads by": ({"metadata": {"labels": {"a": "v9"}}}, 2),
}


@pytest.mark.parametrize(("patch", "count"), CHANGES.values(), ids=CHANGES)
async def test_it_is_searched_again_only_after_a_change_that_could_help(searches, patch, count):
    simulation = await decided(hard())

    simulation.edit("Cluster", "c0", patch)
    await simulation.settle()
    await simulation.advance(3600)

    assert len(searches) == count
