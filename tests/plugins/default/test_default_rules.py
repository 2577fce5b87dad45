import pytest

from moorage.framework import CycleState
from moorage.framework.testing import Bench, a_binding
from moorage.plugins.default.default_rules import DefaultRules
from tests.rules.model import DUPLICATED, DYNAMIC, division
from tests.rules.support import at, binding, cluster, decided, tolerating

TERMS = {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in "abc"]}
DIVIDED = {"replicaScheduling": division(DYNAMIC)}
USUAL = {"due": True, "fresh": False, "terms": [0, 1, 2], "allow_partial": False, "list_empty_clusters": False}


def on(name, term, **status):
    return {"previous": {name: 2}, "status": {"schedulerObservingAffinityName": term, **status}}


def asked(seconds):
    return on("c", "c", lastScheduledTime=at(0)) | {"rescheduleTriggeredAt": at(seconds)}


# The args, the binding's fields, and how its plan differs from the usual one.
PLANS = {
    "a new binding tries the terms in order": ({}, {}, {}),
    "a placed one tries its own first": ({}, on("b", "b"), {"terms": [1, 0, 2]}),
    "by name, wherever it is": ({}, on("b", "c"), {"terms": [2, 0, 1]}),
    "with no name stored, the one that it is in": ({}, {"previous": {"c": 2}}, {"terms": [2, 0, 1]}),
    "a name that is gone means the first": ({}, on("c", "gone"), {}),
    "one that lost its place starts at the top": ({}, on("c", "c") | {"previous": {}}, {}),
    "one scaled to zero keeps its term": ({}, on("c", "c") | {"previous": {}, "replicas": 0}, {"terms": [2, 0, 1]}),
    "a reschedule starts afresh, at the top": ({}, asked(1), {"fresh": True}),
    "one from before the last decision does not": ({}, asked(-1), {"terms": [2, 0, 1]}),
    "a part is placed if that is allowed": ({}, {"scheduling": {"allowPartial": True}}, {"allow_partial": True}),
    "copies can always fall short": ({}, {"placement": TERMS}, {"allow_partial": True}),
    "empty clusters are listed on request": ({"emptyWorkloadPropagation": True}, {}, {"list_empty_clusters": True}),
}


@pytest.mark.parametrize(("args", "fields", "changes"), PLANS.values(), ids=PLANS)
def test_plan(args, fields, changes):
    state, web = CycleState(), a_binding(**{"replicas": 2, "placement": TERMS | DIVIDED} | fields)
    state.plan.terms = [0, 1, 2]

    Bench(DefaultRules, *map(cluster, "abc"), args=args).plugin.plan(state, web)

    assert {name: getattr(state.plan, name) for name in USUAL} == USUAL | changes


EVEN, BOTH = {"a": 1, "b": 1}, {"clusterAffinity": {"clusterNames": ["a", "b"]}}
STAYS, ANEW = {"a": 4}, {"a": 2, "b": 2}
AHEAD = binding(4, rescheduleTriggeredAt=at(3600))
# A binding that was placed while there was only a, what it is changed to once b has joined, and the outcome.
EDITS = {
    "a toleration moves nothing": (binding(4), binding(4, placement=tolerating(60)), STAYS),
    "another strategy shares anew": (binding(4), binding(4, weights=EVEN), ANEW),
    "so does naming other clusters for fixed shares": (
        binding(4, weights=EVEN),
        binding(4, weights=EVEN, placement=BOTH),
        ANEW,
    ),
    "but not for shares by room": (binding(4), binding(4, placement=BOTH), STAYS),
    "a request in the second of the last decision is new": (binding(4), binding(4, rescheduleTriggeredAt=at(0)), ANEW),
    "one that was served is not, even if dated ahead": (AHEAD, AHEAD, STAYS),
}


@pytest.mark.parametrize(("before", "after", "want"), EDITS.values(), ids=EDITS)
async def test_an_edit(before, after, want):
    bench = await decided(cluster("a"), before)
    await bench.put(cluster("b"))

    await bench.put(after)

    assert bench.result() == (want, "Success")


def by_field(key, *values):
    return {"fieldSelector": {"matchExpressions": [{"key": key, "operator": "In", "values": list(values)}]}}


def overflowing(**fields):
    return {"clusterAffinities": [{"affinityName": "main", "overflowAffinities": [{"affinityName": "more", **fields}]}]}


NO_PLANET = "fieldSelector.matchExpressions[0].key: must be provider, region or zone, found 'planet'"
# tests/rules/test_messages.py has more.
INVALID = {
    "copies cannot overflow": (
        binding(1, DUPLICATED, placement=overflowing()),
        "spec.placement.clusterAffinities[0].overflowAffinities: needs Divided replicas, but these are Duplicated",
    ),
    "a mistake in an overflow group": (
        binding(1, placement=overflowing(**by_field("planet", "mars"))),
        f"spec.placement.clusterAffinities[0].overflowAffinities[0].{NO_PLANET}",
    ),
    "a mistake in a preference": (
        binding(1, scheduling={"preferredClusters": [{"weight": 1, "affinity": by_field("planet", "mars")}]}),
        f"spec.scheduling.preferredClusters[0].affinity.{NO_PLANET}",
    ),
}


@pytest.mark.parametrize(("web", "message"), INVALID.values(), ids=INVALID)
async def test_a_mistake_is_reported(web, message):
    bench = await decided(cluster("a"), web)

    assert (bench.result(), bench.message()) == (({}, "InvalidSpec"), message)
