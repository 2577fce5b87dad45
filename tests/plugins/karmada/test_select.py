"""Selection under spread constraints."""

import pytest

from tests.plugins.karmada.support import DYNAMIC, EQUAL, decide, member, short, spread, weighted, workload

FLEET = [
    member("e1", 10, region="east", provider="p"),
    member("e2", 10, region="east", provider="p"),
    member("e3", 4, region="east", provider="p"),
    member("n1", 2, region="north", provider="p"),
    member("w1", 30, region="west", provider="p"),
]


def failure(problem):
    return f"SchedulerError: failed to select clusters: {problem}"


CASES = {
    "the roomiest, then by name": (workload(1, spread(cluster=(1, 2))), {"w1": 1, "e1": 1}),
    "a previous cluster ranks first": (workload(1, spread(cluster=(1, 1)), previous={"n1": 0}), {"n1": 1}),
    "unless a division would not fit": (workload(9, DYNAMIC | spread(cluster=(1, 1)), previous={"n1": 1}), {"w1": 9}),
    "nothing would fit": (
        workload(41, DYNAMIC | spread(cluster=(1, 2))),
        "Unschedulable: failed to select clusters: no enough resource when selecting 2 clusters",
    ),
    "too few clusters": (
        workload(1, spread(cluster=(6, 6))),
        failure("the number of feasible clusters is less than spreadConstraint.MinGroups"),
    ),
    "no maxGroups means none": (
        workload(1, spread(cluster=(1, 0))),
        "SchedulerError: failed to assign replicas: no clusters available to schedule",
    ),
    "static weights ignore the bounds": (
        workload(5, EQUAL | spread(cluster=(1, 1))),
        {"e1": 1, "e2": 1, "e3": 1, "n1": 1, "w1": 1},
    ),
    "an empty weightPreference does not": (workload(5, weighted({}) | spread(cluster=(1, 1))), {"w1": 5}),
    "a provider alone": (
        workload(1, spread(provider=(1, 1))),
        failure("just support cluster and region spread constraint"),
    ),
    "Duplicated favours regions where more clusters fit": (
        workload(5, spread(region=(1, 1), cluster=(1, 2))),
        {"e1": 5, "e2": 5},
    ),
    "each region gets one before any gets two": (
        workload(1, spread(region=(3, 3), cluster=(3, 4))),
        {"e1": 1, "n1": 1, "w1": 1, "e2": 1},
    ),
    "a previous cluster holds its region": (
        workload(2, DYNAMIC | spread(region=(1, 1), cluster=(1, 1)), previous={"n1": 1}),
        {"n1": 2},
    ),
    "regions are chosen without regard to the total": (
        workload(20, DYNAMIC | spread(region=(1, 1), cluster=(1, 1))),
        short(10),
    ),
    "too few regions": (
        workload(1, spread(region=(4, 4), cluster=(1, 9))),
        failure("the number of feasible region is less than spreadConstraint.MinGroups"),
    ),
    "too few clusters in them": (
        workload(1, spread(region=(1, 1), cluster=(4, 9))),
        failure("the number of clusters is less than the cluster spreadConstraint.MinGroups"),
    ),
}


@pytest.mark.parametrize(("binding", "want"), CASES.values(), ids=CASES.keys())
def test_selection(binding, want):
    assert decide(FLEET, binding) == want
