import pytest

from moorage.framework import ConfigError
from moorage.framework.testing import Bench
from moorage.plugins.default.spread_select import SpreadSelect
from tests.rules.model import AGGREGATED, DUPLICATED, spread_by
from tests.rules.support import binding, cluster, decided, spread

FLEET = [
    cluster("e1", 20, region="east", provider="p"),
    cluster("e2", 30, region="east", provider="q"),
    cluster("n1", 10, region="north", provider="q"),
    cluster("w1", 5, region="west", provider="q"),
]


def over(**bounds):
    return spread(*(spread_by(key, *limits) for key, limits in bounds.items()))


def copies(replicas, previous=None, **bounds):
    return binding(replicas, DUPLICATED, placement=over(**bounds), previous=previous)


CASES = {
    "a copy goes wherever it fits whole": (copies(8), {"e1": 8, "e2": 8, "n1": 8}),
    "a maximum takes the roomiest": (copies(2, cluster=(1, 1)), {"e2": 2}),
    "a maximum of regions takes all of the best one": (copies(2, region=(1, 1)), {"e1": 2, "e2": 2}),
    "a minimum of regions takes the best of each": (
        copies(2, region=(3, 3), cluster=(1, 3)),
        {"e2": 2, "n1": 2, "w1": 2},
    ),
    "the best cluster is left out if two rules need that": (
        copies(2, region=(2, 2), provider=(2, 2), cluster=(2, 2)),
        {"e1": 2, "n1": 2},
    ),
    "the cluster that it is on is kept": (copies(2, {"w1": 2}, cluster=(1, 1)), {"w1": 2}),
    "and joined by the best to meet a minimum": (copies(2, {"w1": 2}, cluster=(2, 2)), {"w1": 2, "e2": 2}),
    "a lower maximum keeps the cluster with most replicas": (
        binding(5, placement=over(cluster=(1, 1)), previous={"e2": 1, "n1": 4}),
        {"n1": 5},
    ),
    "each region of a minimum gets a replica": (
        binding(10, AGGREGATED, placement=over(region=(3, 0))),
        {"e2": 8, "n1": 1, "w1": 1},
    ),
    "a floor limits the number of clusters": (binding(8, scheduling={"minReplicasPerCluster": 4}), {"e1": 4, "e2": 4}),
    "a ceiling raises it": (
        binding(9, AGGREGATED, scheduling={"maxReplicasPerCluster": 3}),
        {"e1": 3, "e2": 3, "n1": 3},
    ),
}


@pytest.mark.parametrize(("web", "want"), CASES.values(), ids=CASES)
async def test_select(web, want):
    assert (await decided(*FLEET, web)).result() == (want, "Success")


async def test_fewer_replicas_than_groups_are_refused():
    bench = await decided(*FLEET, binding(2, placement=over(region=(3, 0))))

    assert bench.result() == ({}, "Unschedulable")
    assert bench.message() == "the spread minimum needs 1 on each of 3 cluster(s), but there are only 2 replica(s)"


def test_the_search_must_be_given_some_time():
    with pytest.raises(ConfigError, match=r"args\.searchSeconds: .*greater than 0"):
        Bench(SpreadSelect, args={"searchSeconds": 0})
