"""How replicas are shared out."""

import pytest

from tests.plugins.karmada.support import (
    AGGREGATED,
    DYNAMIC,
    EQUAL,
    decide,
    member,
    short,
    static,
    term,
    workload,
)

FLEET = [member("a", 10), member("b", 20), member("c", 30)]
FRESH = {"rescheduleTriggeredAt": "2025-01-02T00:00:00Z", "status": {"lastScheduledTime": "2025-01-01T00:00:00Z"}}
TIERS = {"clusterAffinities": [term("main", "a", overflowAffinities=[term("next", "b"), term("last", "c")])]}
PARTS = [{"name": "boss", "replicas": 1}, {"name": "hand", "replicas": 4}]


def with_uid(uid):
    return {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "uid": uid}}


DIVISIONS = {
    "Duplicated ignores room": (workload(99, {}), {"a": 99, "b": 99, "c": 99}),
    "static weights ignore room, and leave out the unlisted": (workload(90, static(a=2, b=1)), {"a": 60, "b": 30}),
    "weights that match nothing count as equal": (workload(3, static(z=5)), {"a": 1, "b": 1, "c": 1}),
    "an odd replica goes to the first name": (workload(1, EQUAL), {"a": 1}),
    "or to the last, if the uid's hash is odd": (workload(1, EQUAL, **with_uid("b")), {"c": 1}),
    "but not if it is even": (workload(1, EQUAL, **with_uid("a")), {"a": 1}),
    "dynamic weights follow room": (workload(12, DYNAMIC), {"a": 2, "b": 4, "c": 6}),
    "scaling up only adds": (workload(16, DYNAMIC, previous={"a": 10}), {"a": 11, "b": 2, "c": 3}),
    "scaling down follows what runs": (workload(3, DYNAMIC, previous={"a": 4, "c": 2}), {"a": 2, "c": 1}),
    "replicas on a lost cluster are made up": (workload(3, AGGREGATED, previous={"a": 1, "z": 2}), {"a": 3}),
    "a fresh decision weighs capacity": (workload(7, DYNAMIC, previous={"a": 10}, **FRESH), {"a": 2, "b": 2, "c": 3}),
    "Aggregated takes the roomiest": (workload(30, AGGREGATED), {"c": 30}),
    "and shares among as few as will do": (workload(35, AGGREGATED), {"b": 14, "c": 21}),
    "and shrinks to the first stored of equals": (workload(2, AGGREGATED, previous={"b": 2, "c": 2, "a": 2}), {"b": 2}),
    "too many": (workload(61, DYNAMIC), short(60)),
    "too many afresh": (workload(70, DYNAMIC, previous={"a": 5}, **FRESH), short(65, "failed to do fresh scale")),
    "overflow fills tier by tier": (workload(35, DYNAMIC | TIERS), {"a": 10, "b": 20, "c": 5}),
    "overflow can run out": (
        workload(61, DYNAMIC | TIERS),
        "Unschedulable: failed to assign replicas: Clusters available replicas are not enough to schedule.",
    ),
    "no replicas, with requirements, is nowhere": (workload(0, DYNAMIC), {}),
    "no replicas, without, is everywhere": (workload(0, DYNAMIC, requests=None), {"a": 0, "b": 0, "c": 0}),
    "components are listed, not divided": (workload(5, DYNAMIC, components=PARTS), {"a": 0, "b": 0, "c": 0}),
    "Divided needs a preference": (
        workload(1, {"replicaScheduling": {}}),
        "SchedulerError: failed to assign replicas: unsupported replica scheduling strategy, replicaSchedulingType: "
        "Divided, replicaDivisionPreference: , please try another scheduling strategy",
    ),
}


@pytest.mark.parametrize(("binding", "want"), DIVISIONS.values(), ids=DIVISIONS.keys())
def test_division(binding, want):
    assert decide(FLEET, binding) == want
