import pytest

from moorage.controller.members.items import dated, within_limits
from moorage.controller.members.membership import targets_of
from moorage.controller.members.workloads import CONTROLLERS, read_workload, workload_of

KINDS = {kind.resource.kind: kind for kind in CONTROLLERS}
ROLLED_OUT = {"observedGeneration": 2, "updatedReplicas": 3, "availableReplicas": 3}
EVERYWHERE = {"observedGeneration": 2, "desiredNumberScheduled": 5, "updatedNumberScheduled": 5, "numberAvailable": 5}
FAILED = {"conditions": [{"type": "Failed", "status": "True", "lastProbeTime": None}]}
STATES = {
    "a Deployment that has rolled out": ("Deployment", ROLLED_OUT, (True, False)),
    "one whose change has not been seen": ("Deployment", ROLLED_OUT | {"observedGeneration": 1}, (False, False)),
    "one with an old replica": ("Deployment", ROLLED_OUT | {"updatedReplicas": 2}, (False, False)),
    "a StatefulSet that lacks a replica": ("StatefulSet", ROLLED_OUT | {"availableReplicas": 2}, (False, False)),
    "a ReplicaSet counts no updates": ("ReplicaSet", {"observedGeneration": 2, "availableReplicas": 3}, (True, False)),
    "a DaemonSet on all its nodes": ("DaemonSet", EVERYWHERE, (True, False)),
    "one that misses a node": ("DaemonSet", EVERYWHERE | {"numberAvailable": 4}, (False, False)),
    "a Job that runs": ("Job", {"active": 1}, (True, False)),
    "one that has failed": ("Job", FAILED, (True, True)),
}


@pytest.mark.parametrize(("kind", "status", "want"), STATES.values(), ids=STATES.keys())
def test_health_and_end(kind, status, want):
    obj = {"metadata": {"uid": "u", "generation": 2}, "spec": {"replicas": 3}, "status": status}
    found = read_workload(KINDS[kind], obj)

    assert (found.healthy, found.finished) == want


@pytest.mark.parametrize(
    ("version", "kind", "replicas", "want"),
    [
        ("apps/v1", "DaemonSet", 0, True),
        ("example.com/v1", "CloneSet", 2, True),
        ("v1", "ConfigMap", 0, False),
        ("example.com/v1", "StatefulSet", 2, False),
    ],
)
def test_what_is_reported_on(version, kind, replicas, want):
    spec = {"resource": {"apiVersion": version, "kind": kind, "name": "a"}, "replicas": replicas}

    assert workload_of({"metadata": {"namespace": "team"}, "spec": spec}) == (("team", kind, "a") if want else None)


def test_a_cluster_that_is_being_left_is_still_a_target():
    status = {"clusters": [{"name": "birch"}], "leaving": [{"name": "alder"}, {"name": "birch"}]}

    assert targets_of({"status": status}) == ["birch", "alder"]


@pytest.mark.parametrize(("clusters", "named"), [(10, True), (11, False)])
def test_a_binding_on_many_clusters_names_no_nodes(clusters, named):
    item = {"status": {"unschedulable": [], "replicas": 200, "nodes": {f"n{n}": 1 for n in range(200)}}}
    bare = {"status": {"unschedulable": [], "replicas": 200}}

    assert within_limits([item] * clusters) == [item if named else bare] * clusters


def test_only_news_gets_a_newer_version_of_the_cluster():
    def item(ready, **more):
        return {"applied": True, "status": {"unschedulable": [], "readyReplicas": ready, **more}}

    old = dated(item(1), None, "5")

    assert old == dated(item(1), old, "9") == item(1, clusterVersion="5")
    assert dated(item(2), old, "9") == item(2, clusterVersion="9")
