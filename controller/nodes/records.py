"""The little that is kept of a Node and of a Pod. A record is equal to the last one unless something in it matters."""

import functools
from collections.abc import Hashable, Sequence
from typing import NamedTuple, cast

import orjson

from moorage.controller.nodes.requests import Amounts, Json, container_reports, offered_by, taken_by
from moorage.framework import api
from moorage.framework.host import NodeRules, node_rules

_CORDON = api.NodeTaint(key="node.kubernetes.io/unschedulable", effect="NoSchedule")
_LONGEST_CAUSE = 500
# Claims have a topology. Inline disks count against a node's attachment limit, or conflict with another pod's.
_CONSTRAINED_VOLUME_TYPES = {
    *("persistentVolumeClaim", "ephemeral", "awsElasticBlockStore", "azureDisk", "azureFile", "cinder"),
    *("gcePersistentDisk", "iscsi", "portworxVolume", "rbd", "vsphereVolume"),
}


class Node(NamedTuple):
    name: str
    ready: bool
    deleting: bool
    labels: tuple[tuple[str, str], ...]
    taints: tuple[api.NodeTaint, ...]
    """Those that keep pods off. A cordon is one."""
    allocatable: Amounts


class Workload(NamedTuple):
    namespace: str
    kind: str
    name: str


class Wish(NamedTuple):
    """Where a pod without a node may be bound."""

    priority: int
    claim: str
    """Its `nodeClaim` as JSON, which is small and can be sorted. It is known to be readable."""

    @property
    def rules(self) -> NodeRules:
        return _rules(self.claim)


class Pod(NamedTuple):
    workloads: tuple[Workload, ...]
    """Its controller, and after a ReplicaSet that one's Deployment. A pod without a controller is its own."""
    node: str
    """Empty while it waits for one."""
    ready: bool
    deleting: bool
    nominated: str
    """The node that is being cleared for it."""
    unschedulable_since: str
    """When kube-scheduler first refused it, in RFC 3339. Empty if it is bound, gated, deleting or nominated."""
    cause: str
    """Why it is not ready, if that is known."""
    requests: Amounts
    wish: Wish | None
    """None if it has a node, or is not about to get one."""


def read_node(node: Json) -> Node:
    meta, spec, status = node["metadata"], node.get("spec") or {}, node.get("status") or {}
    taints = {api.parse(api.NodeTaint, taint, "spec.taints") for taint in spec.get("taints") or ()}
    taints |= {_CORDON} if spec.get("unschedulable") else set()
    barring = (taint for taint in taints if taint.effect != "PreferNoSchedule")
    return Node(
        name=_shared(meta["name"]),
        ready=_condition(status, "Ready").get("status") == "True",
        deleting=bool(meta.get("deletionTimestamp")),
        labels=tuple(map(_shared, sorted((meta.get("labels") or {}).items()))),
        taints=_shared(tuple(sorted(barring, key=lambda taint: (taint.key, taint.value, taint.effect)))),
        allocatable=_shared(offered_by(status)),
    )


def read_pod(pod: Json) -> Pod | None:
    """None for a pod that has finished."""
    meta, spec, status = pod["metadata"], pod["spec"], pod.get("status") or {}
    if status.get("phase") in ("Succeeded", "Failed"):
        return None
    node, deleting = spec.get("nodeName") or "", bool(meta.get("deletionTimestamp"))
    ready = _condition(status, "Ready").get("status") == "True"
    nominated = "" if node else status.get("nominatedNodeName") or ""
    queued = not (node or deleting or spec.get("schedulingGates"))
    scheduled = _condition(status, "PodScheduled")
    refused = queued and not nominated and scheduled.get("reason") == "Unschedulable"
    since = scheduled.get("lastTransitionTime") or meta.get("creationTimestamp") or ""
    # After its first sentence, kube-scheduler only lists the remedies that it tried.
    cause = "" if ready else _container_trouble(status) if node else (scheduled.get("message") or "").partition(". ")[0]
    resize_refused = _condition(status, "PodResizePending").get("reason") == "Infeasible"
    return Pod(
        workloads=_shared(_workloads(meta)),
        node=_shared(node),
        ready=ready,
        deleting=deleting,
        nominated=nominated,
        unschedulable_since=_shared(since) if refused else "",
        cause=_shared(cause[:_LONGEST_CAUSE]),
        requests=_shared(taken_by(spec, status, resize_refused=resize_refused)),
        wish=_wish(spec) if queued and not (refused and _has_other_rules(spec)) else None,
    )


def _shared[Value: Hashable](value: Value) -> Value:
    """An equal value that was seen lately, so that the many pods of a workload or a node hold one copy."""
    return cast(Value, _first_seen(value))


@functools.lru_cache(maxsize=32_768)
def _first_seen(value: Hashable) -> Hashable:
    return value


def _condition(status: Json, kind: str) -> Json:
    return next((condition for condition in status.get("conditions") or () if condition["type"] == kind), {})


def _workloads(meta: Json) -> tuple[Workload, ...]:
    namespace = meta.get("namespace") or "default"
    owner = next((owner for owner in meta.get("ownerReferences") or () if owner.get("controller")), None)
    if owner is None:
        return (Workload(namespace, "Pod", meta.get("name", "")),)
    controller = Workload(namespace, owner["kind"], owner["name"])
    stem, _, suffix = controller.name.rpartition("-")
    if controller.kind == "ReplicaSet" and suffix == (meta.get("labels") or {}).get("pod-template-hash"):
        return controller, Workload(namespace, "Deployment", stem)
    return (controller,)


def _container_trouble(status: Json) -> str:
    waiting = ((report.get("state") or {}).get("waiting") or {} for report in container_reports(status))
    reason: str = next(filter(None, (state.get("reason") for state in waiting)), "")
    # The kubelet goes back and forth between the two for as long as the image is missing.
    return "ImagePullBackOff" if reason == "ErrImagePull" else reason


def _wish(spec: Json) -> Wish:
    claim = {
        "nodeSelector": spec.get("nodeSelector"),
        "hardNodeAffinity": _required(spec, "nodeAffinity"),
        "tolerations": spec.get("tolerations"),
    }
    wish = Wish(int(spec.get("priority") or 0), orjson.dumps(claim, option=orjson.OPT_SORT_KEYS).decode())
    _rules(wish.claim)
    return _shared(wish)


@functools.lru_cache(maxsize=256)
def _rules(claim: str) -> NodeRules:
    return node_rules(api.parse(api.NodeClaim, orjson.loads(claim), "spec"))


def _required(spec: Json, affinity: str) -> object:
    return ((spec.get("affinity") or {}).get(affinity) or {}).get("requiredDuringSchedulingIgnoredDuringExecution")


def _has_other_rules(spec: Json) -> bool:
    """Whether more than room and `NodeRules` can keep it off a node."""
    containers = (*(spec.get("containers") or ()), *(spec.get("initContainers") or ()))
    return bool(
        _required(spec, "podAffinity")
        or _required(spec, "podAntiAffinity")
        or spec.get("resourceClaims")
        or spec.get("schedulingGroup")
        or spec.get("workloadRef")  # The name of schedulingGroup in Kubernetes 1.35.
        or spec.get("schedulerName") not in (None, "", "default-scheduler")
        or any(each.get("whenUnsatisfiable") == "DoNotSchedule" for each in spec.get("topologySpreadConstraints") or ())
        or any(not _CONSTRAINED_VOLUME_TYPES.isdisjoint(volume) for volume in spec.get("volumes") or ())
        or any(port.get("hostPort") for container in containers for port in container.get("ports") or ())
        or _requires_declared_feature(spec, containers)
    )


def _requires_declared_feature(spec: Json, containers: Sequence[Json]) -> bool:
    """Whether the pod can run only on a node that lists a feature in `status.declaredFeatures`."""
    restart_rules = (rule for container in containers for rule in container.get("restartPolicyRules") or ())
    mounts = (mount for container in containers for mount in container.get("volumeMounts") or ())
    return bool(
        (spec.get("hostNetwork") and spec.get("hostUsers") is False)
        or any(rule.get("action") == "RestartAllContainers" for rule in restart_rules)
        or any(mount.get("bindMountOptions") for mount in mounts)
    )
