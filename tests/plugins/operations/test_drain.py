import pytest

from tests.controller.commands.daytwo.support import DUPLICATED, binding, cluster, only, terms
from tests.plugins.operations.support import DRAIN

TWO_CLUSTERS = {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": 2, "maxGroups": 2}]}
SHOP = {"affinityGroup": "app=shop"}
DRAINS = {
    "divided replicas move": (binding(), {"birch": 4}),
    "a later term takes over": (binding(placement=terms("alder", "birch")), {"birch": 4}),
    "a copy goes if the others are enough": (binding(placement={"replicaScheduling": DUPLICATED}), {"birch": 4}),
    "a copy that a spread rule needs stays": (
        binding(placement={"replicaScheduling": DUPLICATED} | TWO_CLUSTERS),
        {"alder": 4, "birch": 4},
    ),
    "the last copy stays": (binding(placement={"replicaScheduling": DUPLICATED} | only("alder")), {"alder": 4}),
    "what does not fit elsewhere stays": (binding(replicas=12), {"alder": 6, "birch": 6}),
    "allowPartial is no way to lose replicas": (
        binding(replicas=12, scheduling={"allowPartial": True}),
        {"alder": 6, "birch": 6},
    ),
}


@pytest.mark.parametrize(("obj", "want"), DRAINS.values(), ids=DRAINS.keys())
async def test_drain(fleet, obj, want):
    await fleet.apply(obj)
    await fleet.cordon("alder")
    await fleet.ask({DRAIN: "alder=one"})

    assert fleet.state() == (want, "Success")


# Alder is under the cordon "one", birch under "two", and cedar under none.
REQUESTS = {
    "only the named cluster is left": ("alder=one", {"birch": 2, "cedar": 4}),
    "several can be named": ("alder=one,birch=two", {"cedar": 6}),
    "another cordon's request does not count": ("alder=two", {"alder": 2, "birch": 2, "cedar": 2}),
    "nor one that names no cordon": ("alder,cedar=", {"alder": 2, "birch": 2, "cedar": 2}),
    "nor one for a cluster that is not cordoned": ("cedar=one", {"alder": 2, "birch": 2, "cedar": 2}),
    "an unknown cluster is passed over": ("gone=one,birch=two", {"alder": 2, "cedar": 4}),
}


@pytest.mark.parametrize(("annotation", "want"), REQUESTS.values(), ids=REQUESTS)
async def test_which_requests_count(fleet, annotation, want):
    await fleet.apply(cluster("cedar"), binding(replicas=6))
    await fleet.cordon("alder", "one")
    await fleet.cordon("birch", "two")

    await fleet.ask({DRAIN: annotation})

    assert fleet.state() == (want, "Success")


WAYS_OUT = {
    "a new cluster": lambda fleet: fleet.apply(cluster("cedar")),
    "a larger cluster": lambda fleet: fleet.apply(cluster("birch", 20)),
    "fewer replicas": lambda fleet: fleet.scale(8),
}


@pytest.mark.parametrize("way_out", WAYS_OUT.values(), ids=WAYS_OUT.keys())
async def test_what_had_to_stay_leaves_once_it_can(fleet, way_out):
    await fleet.apply(binding(replicas=12))
    await fleet.cordon("alder")
    await fleet.ask({DRAIN: "alder=one"})

    await way_out(fleet)

    placed, reason = fleet.state()
    assert ("alder" in placed, reason) == (False, "Success")


@pytest.mark.parametrize("later", [None, "two"], ids=["uncordon", "a later cordon"])
async def test_a_drain_request_ends_with_its_cordon(fleet, later):
    await fleet.apply(binding(replicas=12))
    await fleet.cordon("alder")
    await fleet.ask({DRAIN: "alder=one"})

    await fleet.cordon("alder", later)
    await fleet.apply(cluster("birch", 20))

    assert fleet.state() == ({"alder": 6, "birch": 6}, "Success")


async def test_the_decision_says_why_the_cluster_was_left(fleet):
    await fleet.apply(binding())
    await fleet.cordon("alder")

    await fleet.ask({DRAIN: "alder=one"})

    [rejection] = fleet.simulation.bindings["default/web"]["status"]["decision"]["rejections"]
    assert (rejection["reason"], rejection["detail"]) == ("cluster(s) were being drained", "alder: it is being drained")


def partner(name, **rules):
    one_cluster = {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
    return binding(name, 3, one_cluster | rules, previous={"alder": 3}, workloadAffinityGroups=SHOP)


# Besides a and b on alder: the other objects, who is asked to leave, and where all of the group ends up.
GROUPS = {
    "a group leaves together": ([], "ab", "birch"),
    "however large it is": ([partner("c")], "abc", "birch"),
    "not until all are asked": ([], "a", "alder"),
    "nor if only one would fit": ([cluster("birch", 5)], "ab", "alder"),
    "nor if one may not follow": ([partner("b", **only("alder"))], "ab", "alder"),
    "it goes where all can follow": ([cluster("birch", 5), cluster("cedar", 6)], "ab", "cedar"),
}


@pytest.mark.parametrize(("others", "asked", "want"), GROUPS.values(), ids=GROUPS)
async def test_an_affinity_group(fleet, others, asked, want):
    await fleet.apply(partner("a"), partner("b"), *others)
    await fleet.cordon("alder")

    for name in asked:
        await fleet.ask({DRAIN: "alder=one"}, name)

    assert [fleet.state(name) for name in sorted({*"ab", *asked})] == [({want: 3}, "Success")] * len({*"ab", *asked})


async def test_a_group_that_had_to_stay_leaves_once_all_fit(fleet):
    await fleet.apply(cluster("birch", 5), partner("a"), partner("b"))
    await fleet.cordon("alder")
    for name in "ab":
        await fleet.ask({DRAIN: "alder=one"}, name)

    await fleet.apply(cluster("birch", 6))

    assert [fleet.state(name) for name in "ab"] == [({"birch": 3}, "Success")] * 2


async def test_a_request_past_the_limit_is_invalid_and_moves_nothing(fleet):
    await fleet.apply(binding())
    before, _ = fleet.state()
    await fleet.cordon("alder")

    await fleet.ask({DRAIN: ",".join(["alder=one"] * 10_001)})

    assert fleet.state() == (before, "InvalidSpec")
