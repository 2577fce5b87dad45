"""Where each kind of workload keeps its pod and its replicas, and what its binding is called."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

_TEMPLATE = ("spec", "template", "spec")


@dataclass(frozen=True, slots=True)
class Shape:
    pod: tuple[str, ...]
    """The path to the pod's spec."""
    replica_field: str = ""
    """The field of `spec` that says how many pods run at once, if there is one."""


_SHAPES = {
    ("apps/v1", "Deployment"): Shape(_TEMPLATE, "replicas"),
    ("apps/v1", "ReplicaSet"): Shape(_TEMPLATE, "replicas"),
    ("apps/v1", "StatefulSet"): Shape(_TEMPLATE, "replicas"),
    ("apps/v1", "DaemonSet"): Shape(_TEMPLATE),
    ("batch/v1", "Job"): Shape(_TEMPLATE, "parallelism"),
    ("batch/v1", "CronJob"): Shape(("spec", "jobTemplate", *_TEMPLATE)),
    ("v1", "Pod"): Shape(("spec",)),
}


def shape_of(obj: Json) -> Shape | None:
    """None for a kind that is not known to run pods."""
    return _SHAPES.get((obj["apiVersion"], obj["kind"]))


def kinds_in(api_version: str) -> list[str]:
    return [kind for version, kind in _SHAPES if version == api_version]


def pod_spec(obj: Json) -> Json:
    """Empty for an object that has none."""
    shape = shape_of(obj)
    return object_at(obj, *shape.pod) if shape else {}


def object_at(value: Any, *path: str) -> Json:
    """Empty where the path leads to no object."""
    for step in path:
        value = value.get(step) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def binding_name(kind: str, name: str) -> str:
    """As Karmada names it. A role's name may hold colons, which a binding's may not."""
    return f"{name}-{kind}".replace(":", ".").lower()
