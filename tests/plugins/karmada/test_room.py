"""How many replicas, or sets of components, a cluster can take."""

import pytest

from moorage.framework.testing import Bench, a_binding
from moorage.plugins.karmada.room import KarmadaRoom
from tests.nodes import CORDONED, node, reported
from tests.plugins.karmada.support import (
    DYNAMIC,
    SETS,
    decide,
    flagged,
    job,
    member,
    short,
    workload,
)


def summary(cpu="8", pods="100", **parts):
    return {"summary": {"allocatable": {"cpu": cpu, "pods": pods}, **parts}}


GPU = {"example.com/gpu": "1"}
ROOMS = {
    "no summary": ({"summary": {}}, {"cpu": "1"}, 0, "it reports no resourceSummary"),
    "no pods listed": ({"summary": {"allocatable": {"cpu": "8"}}}, {"cpu": "1"}, 0, "it lists no pods in allocatable"),
    "what is used is taken off": (
        summary(allocated={"cpu": "2"}, allocating={"cpu": "1500m"}),
        {"cpu": "1"},
        4,
        "has 4500m cpu free, and each replica needs 1",
    ),
    "a request is rounded up": (summary("1"), {"cpu": "333333u"}, 2, "has 1 cpu free, and each replica needs 334m"),
    "pods limit too": (summary(pods="3"), {"cpu": "1"}, 3, "has 3 pods free, and each replica needs 1"),
    "and alone without requests": (summary(), None, 100, "has 100 pods free, and each replica needs 1"),
    "an unlisted resource": (summary(), GPU, 0, "it lists no example.com/gpu in allocatable"),
    "models overrule the summary": (
        summary("1") | {"nodes": {1: 9, 4: 2, 5: 3}},
        {"cpu": "2"},
        10,
        "the nodes of its resource models have room for 10 replicas",
    ),
    "a modelled node takes 110 pods": (
        summary(pods="999") | {"nodes": {4: 2}},
        {"unknown": "1"},
        220,
        "the nodes of its resource models have room for 220 replicas",
    ),
    "pods limit models": (summary(pods="3") | {"nodes": {4: 2}}, {}, 3, "has 3 pods free, and each replica needs 1"),
    "models hide what they omit": (
        {"summary": {"allocatable": {"pods": "9", **GPU}}, "nodes": {4: 2}},
        GPU,
        0,
        "the nodes of its resource models have room for 0 replicas",
    ),
}


@pytest.mark.parametrize(("cluster", "requests", "room", "detail"), ROOMS.values(), ids=ROOMS.keys())
def test_room(fleet_of, cluster, requests, room, detail):
    fleet = fleet_of(member("a", **cluster), workload(5000, DYNAMIC, requests=requests))

    assert fleet.outcome() == short(room)
    assert fleet.binding()["status"]["decision"]["rejections"][0]["detail"] == f"a: {detail}"


def test_a_cluster_can_gain_more_grades_than_any_had(fleet_of):
    fleet = fleet_of(member("a", nodes={1: 1}), workload(7, DYNAMIC))

    fleet.apply(member("a", nodes={1: 1, 2: 1, 4: 1}))

    assert fleet.outcome() == {"a": 7}


def test_sums_of_room_do_not_wrap():
    huge = [member(name, **summary(pods="2e9")) for name in "ab"]

    assert decide(huge, workload(4, DYNAMIC, requests=None)) == {"a": 2, "b": 2}


def test_an_ignored_resource_sets_no_limit():
    profile = flagged().with_args("KarmadaRoom", {"ignoredResources": list(GPU)})

    assert decide([member("a", 10)], workload(11, DYNAMIC, requests={"cpu": "1", **GPU}), profile) == short(10)


NO_SET = "Unschedulable: failed to select clusters: no enough resource when selecting 1 clusters"
SET_CASES = {
    "the most whole sets win": ([member("a", 13), member("b", 14)], {"b": 0}),
    "not even one fits": ([member("a", 6)], NO_SET),
    "no modelled node holds the largest pod": ([member("a", 99, nodes={2: 40})], NO_SET),
    "small pods fill the gaps": ([member("a", 99, nodes={4: 3}), member("b", 99, nodes={1: 2, 4: 3})], {"b": 0}),
    "the summary still limits": ([member("a", 6, nodes={4: 9})], NO_SET),
}


@pytest.mark.parametrize(("clusters", "want"), SET_CASES.values(), ids=SET_CASES.keys())
def test_component_sets(clusters, want):
    assert decide(clusters, job(), SETS) == want
    assert decide(clusters, job()) == {"a": 0}


def test_a_joined_member_has_no_room_on_nodes_that_are_out_of_service():
    bench = Bench(KarmadaRoom, reported(node("a", 4, 1), node("b", 40) | CORDONED))

    assert bench.room(a_binding(replicas=2, requests={"cpu": 1})) == {"alder": 1}
