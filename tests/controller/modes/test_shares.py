import pytest

from moorage.controller.modes.shares import NoAnswer, shares_of
from moorage.framework.testing import binding_object

THEN = "2026-01-31T12:00:00Z"
ALDER, BIRCH = {"name": "alder", "replicas": 4}, {"name": "birch", "replicas": 2}
PLACED = {"lastScheduledTime": THEN, "schedulerObservedGeneration": 1}


def stored(status, generation=1, **spec):
    obj = binding_object(status=status, requests={"cpu": 1}, **{"replicas": 6} | spec)
    obj["metadata"]["generation"] = generation
    obj["spec"] = {name: value for name, value in obj["spec"].items() if value is not None}
    return obj


def verdict(reason, **more):
    return {"conditions": [{"type": "Scheduled", "status": str(reason == "Success"), "reason": reason, **more}]}


def standalone(reason, *clusters, status=PLACED, **spec):
    return stored(verdict(reason, observedGeneration=1) | {"clusters": list(clusters)} | status, **spec)


def on_karmada(reason, *clusters, status=PLACED, **spec):
    return stored(verdict(reason) | status, clusters=list(clusters), **spec)


def task(cluster, producer="TaintManager", **more):
    return {"gracefulEvictionTasks": [{"fromCluster": cluster, "producer": producer, "reason": "Why", **more}]}


LEAVING = {"leaving": [{"name": "alder", "replicas": 1}, {"name": "cedar", "replicas": 3}]}
IN_BOTH_MODES = {
    "placed": ("Success", [ALDER, BIRCH], {}, {"alder": 4, "birch": 2}),
    "edited since": ("Success", [ALDER], {"generation": 2}, {"alder": 4}),
    "a failure keeps the placement": ("Unschedulable", [ALDER], {}, {"alder": 4}),
    "listed without replicas": ("Success", [{"name": "alder"}], {"replicas": 0}, {"alder": 0}),
    "scaled to zero": ("Success", [], {"replicas": 0}, {}),
    "preempted": ("Preempted", [], {}, {}),
    "preempted, and now over its quota": ("QuotaExceeded", [], {}, {}),
    "never within its quota": ("QuotaExceeded", [], {"status": {}}, "QuotaExceeded"),
    "never placed": ("Unschedulable", [], {"status": {}}, "Unschedulable"),
    "no cluster fits any more": ("NoClusterFit", [], {}, "NoClusterFit"),
    "a fault": ("SchedulerError", [], {}, "SchedulerError"),
    "scaled up from zero since": ("Success", [], {"generation": 2}, "not been decided"),
    "at zero, and edited since": ("Success", [], {"generation": 2, "replicas": 0}, "not been decided"),
    "emptied by someone else": ("Success", [], {}, "has no cluster"),
    "an unreadable spec": ("Success", [ALDER], {"replicas": -1}, "spec.replicas"),
    "an unreadable placement": ("Success", [ALDER, {"name": "birch", "replicas": -1}], {}, "cannot be read"),
}
CASES = {
    f"{name}, {form.__name__}": (form(reason, *clusters, **more), want)
    for name, (reason, clusters, more, want) in IN_BOTH_MODES.items()
    for form in (standalone, on_karmada)
} | {
    "new": (stored({"observedGeneration": -1}), "not been decided"),
    "new, with a starting point": (stored(None, clusters=[ALDER]), "not been decided"),
    "emptied, with only initial replicas": (standalone("Success", replicas=None, initialReplicas=6), "has no cluster"),
    "leaving": (standalone("Success", ALDER, status=LEAVING), {"alder": 5, "cedar": 3}),
    "listed twice": (standalone("Success", status={"leaving": [ALDER, ALDER]}), {"alder": 8}),
    "a starting point is past": (standalone("Success", ALDER, previous={"birch": 6}), {"alder": 4}),
    "a standalone spell is past": (on_karmada("Success", ALDER, status={"clusters": [BIRCH]}), {"alder": 4}),
    "our task": (on_karmada("Success", ALDER, **task("birch", "moorage", replicas=2)), {"alder": 4, "birch": 2}),
    "Karmada's task": (on_karmada("Success", generation=2, **task("birch", replicas=2)), {"birch": 2}),
    "a task that purges": (on_karmada("Success", ALDER, **task("birch", purgeMode="Directly")), {"alder": 4}),
}


@pytest.mark.parametrize(("obj", "want"), CASES.values(), ids=CASES)
def test_shares(obj, want):
    if isinstance(want, dict):
        assert shares_of(obj) == want
    else:
        with pytest.raises(NoAnswer, match=want):
            shares_of(obj)
