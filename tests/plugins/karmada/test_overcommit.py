import pytest

from moorage.framework import Result
from tests.plugins.karmada.support import (
    DYNAMIC,
    OVERCOMMIT,
    decide,
    flagged,
    job,
    member,
    short,
    workload,
)

# What was decided just before on a cluster of 10 cpus, and the room that is then left.
ASSUMED = {
    "each replica counts at its own size": ([workload(2, DYNAMIC, "first", requests={"cpu": "3"})], 4),
    "several bindings add up": ([workload(2, DYNAMIC, "first"), workload(3, DYNAMIC, "second")], 5),
    "a scale-up counts whole": ([workload(6, DYNAMIC, "first", applied=DYNAMIC, previous={"a": 5})], 4),
    "a copy that is decided as before does not count": ([workload(6, {}, "first", applied={}, previous={"a": 6})], 10),
    "nor does a binding that failed": ([workload(11, DYNAMIC, "first")], 10),
    "components count as one set": ([job(name="first")], 3),
    "room ends at nothing": ([workload(99, {}, "first")], 0),
}


@pytest.mark.parametrize(("earlier", "room"), ASSUMED.values(), ids=ASSUMED.keys())
def test_what_is_assumed(earlier, room):
    assert decide([member("a"), *earlier], workload(11, DYNAMIC), OVERCOMMIT) == short(room)


def test_a_restart_forgets(fleet_of):
    fleet = fleet_of(member("a"), workload(6, DYNAMIC, "first"), profile=OVERCOMMIT)

    fleet.simulation.restart()
    fleet.apply(workload(6, DYNAMIC))

    assert fleet.outcome() == {"a": 6}


@pytest.mark.parametrize(("profile", "want"), [(flagged(), {"a": 6}), (OVERCOMMIT, short(4))], ids=["off", "on"])
def test_overcommit_protection(fleet_of, profile, want):
    fleet = fleet_of(member("a"), workload(6, DYNAMIC, "first"), workload(6, DYNAMIC), profile=profile)

    assert fleet.outcome() == want


def test_assumed_pods_take_up_modelled_nodes(fleet_of):
    first, second = workload(2, DYNAMIC, "first", requests={"cpu": "3"}), workload(9, DYNAMIC, requests={"cpu": "2"})

    assert fleet_of(member("a", 99, nodes={4: 3}), first, second, profile=OVERCOMMIT).outcome() == short(2)


def test_a_cluster_binding_is_not_assumed(fleet_of):
    first = workload(6, DYNAMIC, "first", namespace="")

    assert fleet_of(member("a"), first, workload(6, DYNAMIC), profile=OVERCOMMIT).outcome() == {"a": 6}


HEALTHY = {"aggregatedStatus": [{"clusterName": "a", "health": "Healthy"}]}
ENDS = {
    "healthy there": lambda fleet: fleet.edit("first", status=HEALTHY),
    "deleted": lambda fleet: fleet.simulation.delete("ResourceBinding", "default/first"),
    "withdrawn": lambda fleet: fleet.edit("first", placement={"clusterAffinity": {"exclude": ["a"]}}),
    "five minutes on": lambda fleet: fleet.wait(100),
}


@pytest.mark.parametrize("end", ENDS.values(), ids=ENDS.keys())
def test_an_assumption_ends(fleet_of, end):
    fleet = fleet_of(member("a"), workload(6, DYNAMIC, "first"), workload(6, DYNAMIC), profile=OVERCOMMIT)
    fleet.wait(200)
    assert fleet.outcome() == short(4)

    end(fleet)
    fleet.wait(11)

    assert fleet.outcome() == {"a": 6}


def test_a_decision_that_is_not_stored_is_not_assumed(fleet_of):
    class Veto:
        def permit(self, state, binding, targets):
            return Result.unresolvable("vetoed") if binding.name == "first" else None

    fleet = fleet_of(member("a"), workload(6, DYNAMIC, "first"), profile=OVERCOMMIT.with_plugin(Veto))

    fleet.apply(workload(6, DYNAMIC))

    assert fleet.outcome() == {"a": 6}
