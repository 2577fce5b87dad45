"""How many replicas a checked workload has, and what each needs."""

from collections import Counter

from moorage.controller.nodes.requests import requests_of, taken_by
from moorage.controller.workloads.kinds import Json, pod_spec, shape_of
from moorage.controller.workloads.workload import Workload
from moorage.framework import api

_OUTAGES = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
_BYTES = ("memory", "ephemeral-storage", "hugepages-")


def replica_count(obj: Json) -> int | None:
    """With the API server's defaults. None for a kind that has no replicas."""
    shape = shape_of(obj)
    if not (shape and shape.replica_field):
        return 1 if shape and obj["kind"] == "Pod" else None
    count: int = obj["spec"].get(shape.replica_field, 1)
    return min(count, obj["spec"].get("completions", count)) if obj["kind"] == "Job" else count


def requirements(workload: Workload, *, like_karmada: bool) -> Json:
    """Empty if a replica asks for nothing."""
    pod = pod_spec(workload.obj)
    needs = {
        "resourceRequest": _karmada_requests(pod) if like_karmada else _requests(pod),
        "nodeClaim": _node_claim(pod, is_bare=workload.obj["kind"] == "Pod"),
    }
    if not any(needs.values()):
        return {}
    needs_in_full = needs | {"namespace": workload.namespace, "priorityClassName": pod.get("priorityClassName")}
    return {field: value for field, value in needs_in_full.items() if value}


def _requests(pod: Json) -> Json:
    taken = taken_by(pod, {}, resize_refused=False)
    return {resource: api.format_count(resource, amount) for resource, amount in taken if resource != "pods"}


def _karmada_requests(pod: Json) -> Json:
    """It rounds each container up, takes a sidecar for any other init container, and overlooks the pod's own."""

    def rounded(container: Json) -> Counter[str]:
        return Counter({resource: api.count(resource, nanos) for resource, nanos in requests_of(container).items()})

    total = sum(map(rounded, pod["containers"]), Counter[str]())
    for container in pod.get("initContainers", ()):
        total |= rounded(container)
    total += rounded({"resources": {"requests": pod.get("overhead")}})
    return {resource: _as_karmada_writes(resource, amount) for resource, amount in sorted(total.items())}


def _as_karmada_writes(resource: str, amount: int) -> str:
    """The largest suffix that leaves a whole number. For bytes a binary one is preferred, so 128M is 125000Ki."""
    if resource.startswith(_BYTES) and amount % 1024 == 0:
        base, suffixes = 1024, ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
    else:
        base, suffixes = 1000, ["m"] * (resource == "cpu") + ["", "k", "M", "G", "T", "P", "E"]
    power = max(power for power in range(len(suffixes)) if amount % base**power == 0)
    return f"{amount // base**power}{suffixes[power]}"


def _node_claim(pod: Json, *, is_bare: bool) -> Json:
    tolerations = pod.get("tolerations", [])
    affinity = pod.get("affinity", {}).get("nodeAffinity", {})
    claim = {
        "nodeSelector": pod.get("nodeSelector"),
        "hardNodeAffinity": affinity.get("requiredDuringSchedulingIgnoredDuringExecution"),
        "tolerations": tolerations + _added_on_admission(tolerations) if is_bare else tolerations,
    }
    return api.dump(api.parse(api.NodeClaim, claim))


def _added_on_admission(tolerations: list[Json]) -> list[Json]:
    """An API server lets a Pod sit out five minutes of each outage that it says nothing about."""
    covered = {each.get("key") or "" for each in tolerations if each.get("effect") in (None, "", "NoExecute")}
    return [
        {"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in _OUTAGES
        if not covered & {key, ""}
    ]
