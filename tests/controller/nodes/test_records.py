import pytest

from moorage.controller.nodes.records import read_node, read_pod
from tests.controller.nodes.support import deleted, refused, with_spec
from tests.live.members import a_container, a_node, a_pod


def sidecar(**requests):
    return a_container("sidecar", **requests) | {"restartPolicy": "Always"}


def resized_from(cpu, **status):
    return {"containerStatuses": [{"name": "main", "resources": {"requests": {"cpu": cpu}}}], **status}


ONE = [a_container(cpu="1")]
REFUSED = [{"type": "PodResizePending", "status": "True", "reason": "Infeasible"}]
REQUESTS = {
    "no requests still take a pod": ({"containers": [{"name": "main"}]}, {}, {}),
    "containers add up": (
        {"containers": [a_container(cpu="250m", memory="1Ki"), a_container(cpu="1")]},
        {},
        {"cpu": 1250, "memory": 1024},
    ),
    "the largest init container counts, for each resource": (
        {"containers": ONE, "initContainers": [a_container(cpu="3"), a_container(cpu="2", memory="5")]},
        {},
        {"cpu": 3000, "memory": 5},
    ),
    "a small init container adds nothing": ({"containers": ONE, "initContainers": ONE}, {}, {"cpu": 1000}),
    "a sidecar runs beside the containers": (
        {"containers": ONE, "initContainers": [sidecar(cpu="2")]},
        {},
        {"cpu": 3000},
    ),
    "and beside later init containers": (
        {"containers": ONE, "initContainers": [sidecar(cpu="2"), a_container(cpu="4")]},
        {},
        {"cpu": 6000},
    ),
    "but not beside earlier ones": (
        {"containers": ONE, "initContainers": [a_container(cpu="4"), sidecar(cpu="2")]},
        {},
        {"cpu": 4000},
    ),
    "overhead comes on top": (
        {"containers": ONE, "initContainers": [a_container(cpu="2")], "overhead": {"cpu": "100m"}},
        {},
        {"cpu": 2100},
    ),
    "a pod-level request replaces that resource only": (
        {"containers": [a_container(cpu="1", memory="5")], "resources": {"requests": {"cpu": "4"}}},
        {},
        {"cpu": 4000, "memory": 5},
    ),
    "fractions are rounded after the sum": ({"containers": [a_container(memory="500m")] * 2}, {}, {"memory": 1}),
    "a shrinking container holds its old size": ({"containers": ONE}, resized_from("2"), {"cpu": 2000}),
    "a growing one holds its new size": ({"containers": ONE}, resized_from("500m"), {"cpu": 1000}),
    "unless the node refused it": ({"containers": ONE}, resized_from("500m", conditions=REFUSED), {"cpu": 500}),
    "a limit stands in for a missing request": (
        {"containers": [{"name": "main", "resources": {"limits": {"cpu": 2, "gpu": 1}, "requests": {"cpu": "0"}}}]},
        {},
        {"gpu": 1},
    ),
    "a pod-level limit only where no container asks": (
        {"containers": ONE, "resources": {"limits": {"cpu": "4", "memory": "5"}}},
        {},
        {"cpu": 1000, "memory": 5},
    ),
    "a container's request of 0 prevents the default from a pod-level limit": (
        {"containers": [a_container(cpu="0")], "resources": {"limits": {"cpu": "4"}}},
        {},
        {},
    ),
    "a pod-level hugepages limit replaces the containers' sum, for that page size only": (
        {
            "containers": [
                {"name": "main", "resources": {"limits": {"hugepages-2Mi": "256Mi", "hugepages-1Gi": "2Gi"}}}
            ],
            "resources": {"limits": {"hugepages-2Mi": "1Gi"}},
        },
        {},
        {"hugepages-2Mi": 2**30, "hugepages-1Gi": 2**31},
    ),
    "devices have no pod level": ({"containers": ONE, "resources": {"requests": {"gpu": "1"}}}, {}, {"cpu": 1000}),
}


@pytest.mark.parametrize(("spec", "status", "want"), REQUESTS.values(), ids=REQUESTS.keys())
def test_pod_requests(spec, status, want):
    assert dict(read_pod({"metadata": {}, "spec": spec, "status": status}).requests) == want | {"pods": 1}


def build_status(allocated, actuated):
    """The cpu in a pod's or a container's status. None omits the field."""
    status = {"allocatedResources": {"cpu": allocated}} if allocated else {}
    return status | ({"resources": {"requests": {"cpu": actuated}}} if actuated else {})


def build_resizing_pod(*, containers=(), init_containers=(), sidecars=(), pod_level=(None, None, None)):
    """Each container, and `pod_level`, is a tuple of the desired, allocated and actuated cpu."""
    spec = {"containers": [], "initContainers": []}
    status = {"containerStatuses": [], "initContainerStatuses": [], **build_status(*pod_level[1:])}
    if pod_level[0]:
        spec["resources"] = {"requests": {"cpu": pod_level[0]}}
    for prefix, entries, fields in (
        ("container", containers, {}),
        ("initContainer", sidecars, {"restartPolicy": "Always"}),
        ("initContainer", init_containers, {}),
    ):
        for desired, *reported in entries:
            name = f"{prefix}-{len(spec[f'{prefix}s'])}"
            spec[f"{prefix}s"].append(a_container(name, cpu=str(desired)) | fields)
            status[f"{prefix}Statuses"].append({"name": name, **build_status(*reported)})
    return {"metadata": {}, "spec": spec, "status": status}


# The arguments of build_resizing_pod, the expected cpu, and the expected cpu if the resize is infeasible.
RESIZES = {
    "pod-level decrease": ({"pod_level": (1, 8, 8)}, 8, 8),
    "pod-level decrease, allocated but not actuated": ({"pod_level": (1, 1, 8)}, 8, 8),
    "pod-level increase": ({"pod_level": (100, 2, 2)}, 100, 2),
    "pod-level allocation above the other two": ({"pod_level": (1, 8, 2)}, 8, 8),
    "pod-level status without an allocation": ({"pod_level": (1, None, 8)}, 8, 8),
    "pod-level allocation without status.resources": ({"pod_level": (3, 8, None)}, 3, 3),
    "pod-level request without a status": ({"pod_level": (3, None, None), "containers": [(1, 1, 1)]}, 3, 3),
    "containers exchange sizes": ({"containers": [(1, 4, 4), (4, 1, 1)]}, 5, 5),
    "containers exchange sizes, allocated but not actuated": ({"containers": [(1, 1, 4), (4, 4, 1)]}, 5, 5),
    "a container and a sidecar exchange sizes": ({"containers": [(1, 4, 4)], "sidecars": [(4, 1, 1)]}, 5, 5),
    "init container decrease": ({"containers": [(1, 1, 1)], "init_containers": [(1, 8, 8)]}, 8, 8),
    "init container increase after a sidecar": ({"sidecars": [(1, 1, 1)], "init_containers": [(9, 2, 2)]}, 10, 3),
    "container allocation without status.resources": ({"containers": [(1, 8, None)]}, 8, 8),
    "the allocation substitutes for missing actuated requests": ({"containers": [(1, 3, None), (1, 1, 4)]}, 7, 7),
    "container without a status": ({"containers": [(2, None, None), (1, 4, 4)]}, 6, 4),
    "pod totals override container statuses": ({"containers": [(1, 8, 8)], "pod_level": (None, 2, 3)}, 3, 3),
    "container increase above the pod totals": ({"containers": [(9, 2, 2)], "pod_level": (None, 2, 2)}, 9, 2),
    "a single pod total is ignored": ({"containers": [(1, 1, 1)], "pod_level": (None, None, 8)}, 1, 1),
}


@pytest.mark.parametrize(("arguments", "expected", "expected_if_infeasible"), RESIZES.values(), ids=RESIZES)
def test_requests_during_a_resize(arguments, expected, expected_if_infeasible):
    pod = build_resizing_pod(**arguments)
    infeasible_pod = pod | {"status": pod["status"] | {"conditions": REFUSED}}

    assert dict(read_pod(pod).requests) == {"cpu": expected * 1000, "pods": 1}
    assert dict(read_pod(infeasible_pod).requests) == {"cpu": expected_if_infeasible * 1000, "pods": 1}


@pytest.mark.parametrize("phase", ["Succeeded", "Failed"])
def test_a_finished_pod_takes_nothing(phase):
    assert read_pod(a_pod("p", "n", {"phase": phase}, cpu="1")) is None


def owned(kind, name, **labels):
    owners = [{"kind": "Other", "name": "x"}, {"kind": kind, "name": name, "controller": True}]
    return a_pod("p") | {"metadata": {"name": "p", "namespace": "shop", "labels": labels, "ownerReferences": owners}}


HASH = {"pod-template-hash": "5d9f"}
WORKLOADS = {
    "a bare pod": (a_pod("p"), [("default", "Pod", "p")]),
    "a Job": (owned("Job", "a-5d9f", **HASH), [("shop", "Job", "a-5d9f")]),
    "a Deployment": (
        owned("ReplicaSet", "a-b-5d9f", **HASH),
        [("shop", "ReplicaSet", "a-b-5d9f"), ("shop", "Deployment", "a-b")],
    ),
    "a ReplicaSet of its own": (owned("ReplicaSet", "a-b"), [("shop", "ReplicaSet", "a-b")]),
}


@pytest.mark.parametrize(("pod", "want"), WORKLOADS.values(), ids=WORKLOADS.keys())
def test_workloads(pod, want):
    assert list(read_pod(pod).workloads) == want


def held_up(reason):
    return a_pod("p", "n", {"containerStatuses": [{"name": "main", "state": {"waiting": {"reason": reason}}}]})


SINCE = "2026-01-01T00:00:00Z"
TROUBLE = {
    "refused": (refused(a_pod("p")), (SINCE, "no room")),
    "refused and deleting": (deleted(refused(a_pod("p"))), ("", "no room")),
    "refused and nominated": (refused(a_pod("p", status={"nominatedNodeName": "n"})), ("", "no room")),
    "gated": (with_spec(a_pod("p"), schedulingGates=[{"name": "g"}]), ("", "")),
    "crashing": (held_up("CrashLoopBackOff"), ("", "CrashLoopBackOff")),
    "without its image": (held_up("ErrImagePull"), ("", "ImagePullBackOff")),
}


@pytest.mark.parametrize(("pod", "want"), TROUBLE.values(), ids=TROUBLE.keys())
def test_trouble(pod, want):
    assert (read_pod(pod).unschedulable_since, read_pod(pod).cause) == want


def test_the_pods_of_a_workload_hold_one_copy_of_what_they_share():
    first, second = (read_pod(with_spec(owned("Job", "a"), priority=1000)) for _ in range(2))

    assert all(one is other for one, other in zip(first, second, strict=True))


def test_a_heartbeat_and_the_order_of_labels_and_taints_change_no_record():
    taints = [{"key": key, "effect": "NoSchedule", "timeAdded": SINCE} for key in "ab"]
    before, after = with_spec(a_node("n"), taints=taints), with_spec(a_node("n"), taints=taints[::-1])
    before["metadata"]["labels"], after["metadata"]["labels"] = {"a": "1", "b": "2"}, {"b": "2", "a": "1"}
    after["status"]["conditions"][0]["lastHeartbeatTime"] = SINCE

    assert read_node(before) == read_node(after)
