"""The objects of its own namespace that a pod names, and cannot start without."""

from collections.abc import Iterator
from typing import Any

from moorage.controller.workloads.kinds import Json

_CONTAINERS = ("initContainers", "containers", "ephemeralContainers")
_DRIVERS_WITH_SECRET = ("cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos")

_PATHS = {
    "ConfigMap": (
        *(f"{group}.envFrom.configMapRef.name" for group in _CONTAINERS),
        *(f"{group}.env.valueFrom.configMapKeyRef.name" for group in _CONTAINERS),
        "volumes.configMap.name",
        "volumes.projected.sources.configMap.name",
    ),
    "Secret": (
        *(f"{group}.envFrom.secretRef.name" for group in _CONTAINERS),
        *(f"{group}.env.valueFrom.secretKeyRef.name" for group in _CONTAINERS),
        *(f"volumes.{driver}.secretRef.name" for driver in _DRIVERS_WITH_SECRET),
        "imagePullSecrets.name",
        "volumes.azureFile.secretName",
        "volumes.csi.nodePublishSecretRef.name",
        "volumes.projected.sources.secret.name",
        "volumes.secret.secretName",
    ),
    "PersistentVolumeClaim": ("volumes.persistentVolumeClaim.claimName",),
}


def named_by(pod: Json) -> list[tuple[str, str]]:
    """The kind and name of each, sorted. All are of apiVersion v1. The account `default` exists everywhere."""
    found = {(kind, name) for kind, paths in _PATHS.items() for path in paths for name in _names(pod, path.split("."))}
    account = pod.get("serviceAccountName") or pod.get("serviceAccount")
    found.update(("ServiceAccount", name) for name in _names(account, []) if name != "default")
    return sorted(found)


def _names(value: Any, path: list[str]) -> Iterator[str]:
    """A list on the way stands for each of its items."""
    if isinstance(value, list):
        for item in value:
            yield from _names(item, path)
    elif path and isinstance(value, dict):
        yield from _names(value.get(path[0]), path[1:])
    elif not path and isinstance(value, str) and value:
        yield value
