import pytest

from moorage.framework.objects.cluster import read_cluster
from moorage.framework.offline.simulation import apply_patch
from tests.nodes import ARM, node, pool, pooled, reported


def test_totals_follow_from_the_pools():
    cluster = read_cluster(pooled(pool(2, 4, more={"pods": 9}), pool(1, 8, more={"pods": 1}, maxCount=3)))

    assert (cluster.allocatable, cluster.max_allocatable) == ({"cpu": 16000, "pods": 19}, {"cpu": 32000, "pods": 21})


def test_a_capacity_replaces_the_totals_that_it_lists():
    cluster = read_cluster(pooled(pool(2, 4, more={"memory": 5}, maxCount=3), capacity={"cpu": 6}))

    assert (cluster.allocatable, cluster.max_allocatable) == ({"cpu": 6000, "memory": 10}, {"memory": 15})


def test_a_report_replaces_the_nodes_that_pools_declare():
    cluster = read_cluster(reported(node("a", 4, 1, **ARM), nodePools=[pool(1, 4, labels=ARM), pool(7, 64)]))

    assert (cluster.unused["cpu"], cluster.max_allocatable, cluster.node_source) == (1000, {}, "reported nodes")


@pytest.mark.parametrize(("most", "source"), [(None, ""), (2, "reported nodes and node pools"), (1, "reported nodes")])
def test_a_largest_size_hides_the_reported_nodes_unless_a_pool_says_how_it_grows(most, source):
    obj = reported(node("a", 4), nodePools=[pool(1, 4, maxCount=most)])
    obj["metadata"]["annotations"]["moorage.dev/max-allocatable"] = "cpu=100"

    assert read_cluster(obj).node_source == source


INVALID = {
    "spec.nodePools[0].maxCount: must be at least count, 3, found 2": [pool(3, 4, maxCount=2)],
    "spec.nodePools[0].count: must not be negative, found -1": [pool(-1, 4)],
    "spec.nodePools[0].allocatable: is required": [{"name": "a", "count": 1}],
    "spec.nodePools: the limit is 100000 nodes, found 2000000000": [pool(1, 4, maxCount=2 * 10**9)],
    "spec.nodePools: the limit is 1000 pools, found 1001": [pool(1, 4)] * 1001,
    "spec.nodePools: the limit is 64 different resources, found 65": [pool(1, 4, more={f"r{n}": 1 for n in range(64)})],
}


@pytest.mark.parametrize(("problem", "pools"), INVALID.items(), ids=INVALID)
def test_pools_that_are_wrong_make_the_cluster_invalid(problem, pools):
    assert read_cluster(pooled(*pools)).problem == problem


def one_node(**fields):
    return {"groups": [{"allocatable": [1, 1], "nodes": [{"free": [1, 1]} | fields]}]}


@pytest.mark.parametrize(
    "damage",
    [
        "text",
        {"resources": None},
        {"resources": ["cpu", "cpu"]},
        {"used": [1]},
        {"allocatable": [2**63 - 1, 1]},
        {"groups": 7},
        one_node(free=[1]),
        one_node(free=[-1, 1]),
        one_node(count=2**31 - 1),
    ],
    ids=str,
)
def test_a_report_that_cannot_be_read_leaves_the_totals(damage):
    obj = reported(node("a", 4, 3), nodePools=[pool(1, 64)])

    cluster = read_cluster(apply_patch(obj, {"status": {"nodeRoom": damage}}))

    assert (cluster.problem, cluster.node_source, cluster.unused) == ("", "", {"cpu": 3000})
