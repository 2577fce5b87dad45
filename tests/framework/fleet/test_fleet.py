import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moorage.framework import api, matching
from moorage.framework.fleet.fleet import Fleet, LiveFleet
from moorage.framework.testing import a_cluster

NAMES = st.sampled_from("abcde")
CLUSTERS = st.builds(
    a_cluster,
    NAMES,
    labels=st.dictionaries(st.sampled_from(["env", "tier"]), st.sampled_from("xyz")),
    zones=st.lists(st.sampled_from("xyz"), max_size=2),
    capacity=st.dictionaries(st.sampled_from(["cpu", "memory"]), st.integers(0, 9)),
)


def columns(fleet):
    categories = (fleet.label("env"), fleet.label("tier"), fleet.field("zone"))
    return (
        fleet.names,
        dict(fleet.rows),
        [[each.values[code] for code in each.array] for each in categories],
        [each.containing(["x"]).tolist() for each in categories],
        [fleet.free(resource).tolist() for resource in ("cpu", "memory", "pods")],
        fleet.column("labels", lambda cluster: len(cluster.labels)).tolist(),
        None if (mask := fleet.where("env", lambda cluster: "env" in cluster.labels)) is None else mask.tolist(),
    )


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(CLUSTERS | NAMES, max_size=15))
def test_columns_stay_true_as_clusters_come_change_and_go(changes):
    fleet, current = LiveFleet(), {}
    for change in changes:
        if not isinstance(change, str):
            fleet.put(change)
            current[change.name] = change
        elif current.pop(change, None):
            fleet.remove(change)

        assert columns(fleet) == columns(Fleet(current.values()))


def test_a_capacity_report_recomputes_one_row_and_drops_no_column():
    fleet, asked = LiveFleet(a_cluster(name, labels={"env": name}, capacity={"cpu": 1}) for name in "abc"), []
    labels, column = fleet.label("env"), fleet.column("mine", lambda cluster: asked.append(cluster.name) or 0)
    fleet.free("cpu")

    fleet.put(a_cluster("b", labels={"env": "b"}, capacity={"cpu": 2}))

    assert fleet.label("env") is labels
    assert fleet.column("mine", None) is column
    assert asked == ["a", "b", "c", "b"]
    assert fleet.free("cpu").tolist() == [1000, 2000, 1000]


def test_a_label_that_keeps_changing_does_not_pile_up():
    fleet = LiveFleet()
    for tick in range(100):
        fleet.put(a_cluster(labels={"tick": str(tick)}))
        assert fleet.label("tick").containing([str(tick)]).tolist() == [True]

    assert len(fleet.label("tick").values) < 20


def test_no_plugin_can_write_to_a_column():
    with pytest.raises(ValueError, match="read-only"):
        Fleet([a_cluster()]).free("cpu")[0] = 1


def test_a_column_that_fails_on_a_cluster_fails_only_for_whoever_asks():
    def price(cluster):
        return int(cluster.labels["price"])

    fleet = LiveFleet([a_cluster("a", labels={"price": "1"})])
    fleet.column("price", price)

    fleet.put(a_cluster("b"))

    assert fleet.names == ["a", "b"]
    with pytest.raises(KeyError):
        fleet.column("price", price)


SUMMARY = {"resourceSummary": {"allocatable": {"cpu": "8"}, "allocated": {"cpu": "2"}, "allocating": {"cpu": "500m"}}}
FREE = {
    "no size sets no limit": ({}, "cpu", api.MAX_COUNT),
    "allocated and allocating are taken off": ({"status": SUMMARY}, "cpu", 5500),
    "declared capacity stands in for allocatable": ({"status": SUMMARY, "capacity": {"cpu": 4}}, "cpu", 1500),
    "a sized cluster has none of what it leaves out": ({"capacity": {"cpu": 4}}, "memory", 0),
    "except pods": ({"capacity": {"cpu": 4}}, "pods", api.MAX_COUNT),
    "an autoscaler's limit adds room": (
        {"status": SUMMARY, "annotations": {"moorage.dev/max-allocatable": "cpu=10"}},
        "cpu",
        7500,
    ),
}


@pytest.mark.parametrize(("fields", "resource", "want"), FREE.values(), ids=FREE)
def test_free(fields, resource, want):
    assert Fleet([a_cluster(**fields)]).free(resource).tolist() == [want]


def rule(key, operator, *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


AFFINITIES = {
    "nothing asked": ({}, "abc"),
    "names less exclusions": ({"clusterNames": ["a", "b", "gone"], "exclude": ["b"]}, "a"),
    "a label": ({"labelSelector": {"matchLabels": {"env": "prod"}}}, "a"),
    "NotIn includes the unlabelled": ({"labelSelector": rule("env", "NotIn", "prod")}, "bc"),
    "Exists": ({"labelSelector": rule("env", "Exists")}, "ab"),
    "a label that nobody has": ({"labelSelector": rule("other", "DoesNotExist")}, "abc"),
    "any of several zones": ({"fieldSelector": rule("zone", "In", "z2")}, "ab"),
    "a malformed selector matches none": ({"labelSelector": rule("env", "In")}, ""),
}


@pytest.mark.parametrize(("affinity", "want"), AFFINITIES.values(), ids=AFFINITIES)
def test_matching(affinity, want):
    prod = a_cluster("a", labels={"env": "prod"}, zones=["z1", "z2"])
    fleet = Fleet([a_cluster("c"), a_cluster("b", labels={"env": "test"}, zone="z2"), prod])

    mask = matching(fleet, api.parse(api.ClusterAffinity, affinity))

    assert mask.tolist() == [name in want for name in "abc"]
