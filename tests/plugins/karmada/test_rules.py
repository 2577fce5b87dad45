"""When a binding is decided again, and what becomes of its placement."""

import pytest

from moorage.framework import api
from moorage.framework.objects.applied import placement_text
from moorage.framework.testing import placement_of
from tests.plugins.karmada.recorded import answer
from tests.plugins.karmada.support import APPLIED, DYNAMIC, EQUAL, SETS, decide, job, member, short, term, workload

FLEET = [member("a"), member("b")]
NOWHERE = {"clusterAffinity": {"clusterNames": ["z"]}}
LEFT, MOVED = {"a": 2}, {"a": 1, "b": 1}


def terms(*each):
    return EQUAL | {"clusterAffinities": list(each)}


def placed(placement=EQUAL, applied=EQUAL, replicas=2, **fields):
    return workload(replicas, placement, applied=applied, previous=LEFT, **fields)


def condition(reason):
    time = "2025-01-01T00:00:00Z"
    return {"conditions": [{"type": "Scheduled", "status": "False", "reason": reason, "lastTransitionTime": time}]}


def asked_at(time):
    return {"rescheduleTriggeredAt": time, "status": {"lastScheduledTime": "2025-01-01T00:00:00Z"}}


ON_MAIN = {"status": {"schedulerObservingAffinityName": "main"}}
DUE = {
    "nothing changed": (placed(), LEFT),
    "no annotation": (placed(applied=None), MOVED),
    "an unreadable annotation": (placed(annotations={APPLIED: "{"}), LEFT),
    "another strategy": (placed(applied=DYNAMIC), MOVED),
    "other replicas": (placed(replicas=4), {"a": 2, "b": 2}),
    "Duplicated, always": (placed({}, {}), {"a": 2, "b": 2}),
    "a later request": (placed(**asked_at("2025-01-01T00:00:01Z")), MOVED),
    "a request as old as the decision": (placed(**asked_at("2025-01-01T00:00:00Z")), LEFT),
    "a request with no decision on record": (placed(rescheduleTriggeredAt="2025-01-01T00:00:00Z"), LEFT),
    "an edit to the term in use": (placed(terms(term("main")), terms(term("main", "a")), **ON_MAIN), MOVED),
    "an edit to another term": (placed(terms(term("main"), term("x")), terms(term("main")), **ON_MAIN), LEFT),
    "a reason that Karmada never writes": (placed(status=condition("InvalidSpec")), MOVED),
    "a failure of Karmada's outlives its cause": (placed(status=condition("Unschedulable")), "Unschedulable: "),
}


@pytest.mark.parametrize(("binding", "want"), DUE.values(), ids=DUE.keys())
def test_due(binding, want):
    assert decide(FLEET, binding) == want


def test_components_without_a_cluster_are_due_only_with_the_gate():
    evicted = job(applied=job()["spec"]["placement"])

    assert (decide([member("a")], evicted), decide([member("a")], evicted, SETS)) == ({}, {"a": 0})


def test_replicas_leave_a_cluster_that_is_being_deleted():
    leaving = member("a")
    leaving["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"

    assert decide([leaving, member("b")], placed()) == {"b": 2}


def test_a_division_stays_on_a_cluster_that_is_gone():
    assert decide([member("b")], placed()) == LEFT


def test_no_fit_withdraws_the_placement_and_other_failures_keep_it(fleet_of):
    too_many = workload(99, DYNAMIC, "big", previous={"a": 2, "gone": 1})

    fleet = fleet_of(*FLEET, placed(EQUAL | NOWHERE), too_many)

    assert fleet.outcome() == (
        "NoClusterFit: 0/2 clusters are available: "
        "2 cluster(s) did not match the placement cluster affinity constraint."
    )
    assert placement_of(fleet.binding()) == {}
    assert (fleet.outcome("big"), placement_of(fleet.binding("big"))) == (short(20), {"a": 2, "gone": 1})


TERMS = {
    "the first that fits": (terms(term("x", "z"), term("main", "b"), term("y", "a")), "", {"b": 2}, "main"),
    "never an earlier one": (terms(term("x", "a"), term("main", "b")), "main", {"b": 2}, "main"),
    "from the start if the name is unknown": (terms(term("x", "a"), term("y", "b")), "main", {"a": 2}, "x"),
    "a repeated name means its first term": (terms(term("x", "z"), term("x", "a"), term("y", "b")), "", {"b": 2}, "y"),
    "the name stays if all fail": (terms(term("x", "a"), term("main", "z")), "main", {}, "main"),
    "and if the terms are gone": (EQUAL, "main", MOVED, "main"),
    "clusterAffinity outweighs terms": (terms(term("x", "a")) | {"clusterAffinity": {}}, "", MOVED, "x"),
}


@pytest.mark.parametrize(("placement", "current", "clusters", "name"), TERMS.values(), ids=TERMS.keys())
def test_terms(fleet_of, placement, current, clusters, name):
    fleet = fleet_of(*FLEET, workload(2, placement, status={"schedulerObservingAffinityName": current}))

    found = answer(fleet.binding())
    assert (found["clusters"], found["affinityName"]) == (clusters, name)


def test_a_request_dated_in_the_future_is_served_once(fleet_of):
    fleet = fleet_of(*FLEET, placed(**asked_at("2099-01-01T00:00:00Z")))
    assert fleet.outcome() == MOVED

    fleet.simulation.restart()
    fleet.apply(member("A"))
    assert fleet.outcome() == MOVED

    fleet.edit(rescheduleTriggeredAt="2099-01-02T00:00:00Z")
    assert fleet.outcome() == {"A": 1, "a": 1}


@pytest.mark.parametrize(("is_requested", "expected"), [(True, {"a": 3}), (False, {"b": 3})])
def test_only_a_requested_reschedule_starts_from_the_first_term(is_requested, expected):
    placement = terms(term("first", "a"), term("second", "b"))
    status = {"schedulerObservingAffinityName": "second", "lastScheduledTime": "2025-01-01T00:00:00Z"}
    request = {"rescheduleTriggeredAt": "2025-01-02T00:00:00Z"} if is_requested else {}

    assert (
        decide(FLEET, workload(3, placement, applied=placement, previous={"b": 2}, status=status, **request))
        == expected
    )


def test_an_ordinary_request_leaves_no_note(fleet_of):
    fleet = fleet_of(*FLEET, placed(**asked_at("2025-01-02T00:00:00Z")))

    assert list(fleet.binding()["status"]["appliedPlacement"]) == ["placement"]


GOLD = {"clusterAffinity": {"labelSelector": {"matchLabels": {"tier": "gold"}}}}
WAKES = {
    "a new cluster ends NoClusterFit": (workload(2, EQUAL | NOWHERE), member("z"), {"z": 2}),
    "so does a new label": (workload(2, EQUAL | GOLD), member("b", labels={"tier": "gold"}), {"b": 2}),
    "more room ends Unschedulable": (workload(30, DYNAMIC), member("b", 20), {"a": 10, "b": 20}),
    "Duplicated follows the fleet": (workload(2, {}), member("c"), {"a": 2, "b": 2, "c": 2}),
    "so does what is no workload": (workload(0, EQUAL, requests=None), member("c"), {"a": 0, "b": 0, "c": 0}),
    "a division does not": (workload(6, EQUAL), member("c"), {"a": 3, "b": 3}),
}


@pytest.mark.parametrize(("binding", "change", "want"), WAKES.values(), ids=WAKES.keys())
def test_a_change_to_the_fleet(fleet_of, binding, change, want):
    fleet = fleet_of(*FLEET, binding)

    fleet.apply(change)

    assert fleet.outcome() == want


def test_the_applied_placement_is_karmadas_text():
    selector = {
        "matchExpressions": [{"values": ["x"], "operator": "In", "key": "k"}],
        "matchLabels": {"b": "", "a": "1"},
    }
    placement = {
        "workloadAffinity": {"antiAffinity": {"groupByLabelKey": "y"}, "affinity": {"groupByLabelKey": "x"}},
        "replicaScheduling": {"weightPreference": {"staticWeightList": [{"weight": 2, "targetCluster": {}}]}},
        "spreadConstraints": [{"minGroups": 1, "maxGroups": 2, "spreadByField": "region"}, {"minGroups": 0}],
        "clusterTolerations": [{"tolerationSeconds": 0, "effect": "NoExecute", "value": "<&>é", "key": ""}],
        "clusterAffinities": [
            {"overflowAffinities": [term("o", "b")], "exclude": [], "labelSelector": selector, "affinityName": "t"}
        ],
    }

    assert placement_text(api.parse(api.Placement, placement)) == (
        '{"clusterAffinities":[{"affinityName":"t","labelSelector":{"matchLabels":{"a":"1","b":""},'
        '"matchExpressions":[{"key":"k","operator":"In","values":["x"]}]},'
        '"overflowAffinities":[{"affinityName":"o","clusterNames":["b"]}]}],'
        '"clusterTolerations":[{"value":"\\u003c\\u0026\\u003eé","effect":"NoExecute","tolerationSeconds":0}],'
        '"spreadConstraints":[{"spreadByField":"region","maxGroups":2,"minGroups":1},{}],'
        '"replicaScheduling":{"replicaSchedulingType":"Divided",'
        '"weightPreference":{"staticWeightList":[{"targetCluster":{},"weight":2}]}},'
        '"workloadAffinity":{"affinity":{"groupByLabelKey":"x"},"antiAffinity":{"groupByLabelKey":"y"}}}'
    )
