"""The objects of an invented member, as large as an API server's: with probes, volumes and managed fields."""

import hashlib
import uuid
from collections.abc import Iterable

from moorage.controller.kube.resources import Json

REPLICAS = 20
REVISIONS = 3
SIDECAR_MILLICORES = 50

_CREATED = "2026-01-01T00:00:00Z"
_POD_CONDITIONS = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")
_PROBE = {"httpGet": {"path": "/healthz", "port": 8080, "scheme": "HTTP"}, "periodSeconds": 10, "failureThreshold": 3}
_TOLERATIONS = [
    {"key": f"node.kubernetes.io/{trouble}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
    for trouble in ("not-ready", "unreachable")
]
_MANAGED: list[Json] = [
    {
        "manager": manager,
        "operation": "Update",
        "time": _CREATED,
        "fieldsType": "FieldsV1",
        "fieldsV1": {f'k:{{"name":"field-{n}"}}': {".": {}, "f:name": {}, "f:value": {}} for n in range(20)},
    }
    for manager in ("kube-controller-manager", "kubelet")
]


def node(number: int) -> Json:
    name, cpu = _node_name(number), (32, 48, 64, 96)[number % 4]
    labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64" if number % 5 else "arm64",
        "topology.kubernetes.io/zone": f"west-{number % 3}",
        "node.kubernetes.io/instance-type": f"general-{cpu}",
        "example.com/pool": f"pool-{number % 20}",
        "example.com/rack": f"rack-{number // 40}",
        "example.com/machine": _digest(name)[:17],
    } | {f"features.example.com/flag-{n}": "true" for n in range(12)}
    size = {"cpu": f"{cpu * 1000 - 110}m", "memory": f"{cpu * 4_000_000}Ki", "pods": "110", "ephemeral-storage": "95Gi"}
    conditions = [_condition("Ready"), *(_condition(kind, "False") for kind in _PRESSURES)]
    images = [{"names": [_image(f"{number}-{n}")], "sizeBytes": 90_000_000} for n in range(50)]
    return {
        "metadata": _metadata(name, labels=labels),
        "spec": {"providerID": f"example://{_digest(name)}"},
        "status": {"capacity": size, "allocatable": size, "conditions": conditions, "images": images},
    }


def deployment(app: int) -> Json:
    return _controller(app, f"app-{app}", REPLICAS)


def replica_set(number: int) -> Json:
    app, revision = divmod(number, REVISIONS)
    return _controller(app, f"app-{app}-{_hash(app, revision)}", 0 if revision else REPLICAS)


def millicores(number: int, replaced: bool) -> int:
    """What a pod's main container asks for."""
    return 100 + number // REPLICAS % 90 * 10 + 10 * replaced


def pod(number: int, nodes: int, *, replaced: bool) -> Json:
    app = number // REPLICAS
    owner = f"app-{app}-{_hash(app, 0)}"
    name = f"{owner}-{number % REPLICAS:04d}{'b' if replaced else 'a'}"
    spec: Json = _pod_spec(app, millicores(number, replaced)) | {"nodeName": _node_name(number * 7 % nodes)}
    metadata = _metadata(
        name,
        namespace=_namespace(app),
        labels={"app": f"app-{app}", "pod-template-hash": _hash(app, 0)},
        annotations={"example.com/config-checksum": _digest(owner)},
        ownerReferences=[{"kind": "ReplicaSet", "name": owner, "uid": _uid(owner), "controller": True}],
    )
    status = {
        "phase": "Running",
        "conditions": [*map(_condition, _POD_CONDITIONS)],
        "containerStatuses": [*_running(name, spec["containers"])],
        "podIP": f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}",
        "qosClass": "Burstable",
        "startTime": _CREATED,
    }
    return {"metadata": metadata, "spec": spec, "status": status}


def reference(app: int) -> Json:
    return {"apiVersion": "apps/v1", "kind": "Deployment", "namespace": _namespace(app), "name": f"app-{app}"}


def _controller(app: int, name: str, replicas: int) -> Json:
    counts = dict.fromkeys(("replicas", "updatedReplicas", "readyReplicas", "availableReplicas"), replicas)
    return {
        "metadata": _metadata(name, namespace=_namespace(app), generation=REVISIONS),
        "spec": {"replicas": replicas, "template": {"spec": _pod_spec(app, millicores(app * REPLICAS, False))}},
        "status": counts | {"observedGeneration": REVISIONS, "conditions": [_condition("Available")]},
    }


def _pod_spec(app: int, cpu: int) -> Json:
    containers = [
        {
            "name": name,
            "image": _image(f"{name}-{app}"),
            "env": [{"name": f"SETTING_{n}", "value": f"value-{app}-{n}"} for n in range(8)],
            "resources": {"requests": {"cpu": f"{asked}m", "memory": f"{3 * asked}Mi"}, "limits": {"memory": "4Gi"}},
            "volumeMounts": [{"name": "config", "mountPath": "/etc/app", "readOnly": True}],
            "livenessProbe": _PROBE,
            "readinessProbe": _PROBE,
        }
        for name, asked in (("main", cpu), ("proxy", SIDECAR_MILLICORES))
    ]
    volumes = [{"name": "config", "configMap": {"name": f"app-{app}", "defaultMode": 420}}]
    return {"containers": containers, "volumes": volumes, "tolerations": _TOLERATIONS, "restartPolicy": "Always"}


def _running(pod_name: str, containers: list[Json]) -> Iterable[Json]:
    for container in containers:
        yield {key: container[key] for key in ("name", "image", "resources", "volumeMounts")} | {
            "allocatedResources": container["resources"]["requests"],
            "containerID": f"containerd://{_digest(pod_name + container['name'])}",
            "imageID": container["image"],
            "ready": True,
            "state": {"running": {"startedAt": _CREATED}},
        }


def _metadata(name: str, **more: object) -> Json:
    return {"name": name, "uid": _uid(name), "creationTimestamp": _CREATED, "managedFields": _MANAGED, **more}


def _condition(kind: str, status: str = "True") -> Json:
    return {"type": kind, "status": status, "lastProbeTime": None, "lastTransitionTime": _CREATED}


def _node_name(number: int) -> str:
    return f"ip-10-0-{number // 250}-{number % 250}.west.compute.internal"


def _namespace(app: int) -> str:
    return f"team-{app % 200}"


def _image(name: str) -> str:
    return f"registry.example.com/{name}@sha256:{_digest(name)}"


def _hash(app: int, revision: int) -> str:
    return _digest(f"{app}/{revision}")[:10]


def _uid(name: str) -> str:
    return str(uuid.UUID(_digest(name)[:32]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
