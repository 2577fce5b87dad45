"""The CustomResourceDefinitions, built from the models. `crds/` holds the result."""

from typing import Any

from moorage.framework.api.binding import ResourceBinding
from moorage.framework.api.kinds import Kind
from moorage.framework.api.schema import structural_schema


def _column(name: str, path: str, type_: str = "string", *, wide: bool = False) -> dict[str, Any]:
    return {"name": name, "type": type_, "jsonPath": path} | ({"priority": 1} if wide else {})


def _condition(type_: str, field: str) -> str:
    return f'.status.conditions[?(@.type=="{type_}")].{field}'


def _capacity(resource: str) -> str:
    # A column shows its first match, so this union reads "spec.capacity, or else the reported allocatable".
    return f".*['capacity','resourceSummary.allocatable'].{resource}"


_BINDING_COLUMNS = [
    _column("Scheduled", _condition("Scheduled", "status")),
    _column("Ready", ".status.ready"),
    _column("Clusters", ".status.decision.summary"),
    _column("Reason", _condition("Scheduled", "reason")),
    _column("Message", _condition("Scheduled", "message"), wide=True),
]
_COLUMNS = {
    "Cluster": [
        _column("Ready", _condition("Ready", "status")),
        _column("Region", ".spec.region"),
        _column("CPU", _capacity("cpu")),
        _column("Memory", _capacity("memory")),
        _column("Provider", ".spec.provider", wide=True),
        _column("Version", ".status.kubernetesVersion", wide=True),
    ],
    "ResourceBinding": _BINDING_COLUMNS,
    "ClusterResourceBinding": _BINDING_COLUMNS,
    "SchedulingPolicy": [_column("Queue", ".spec.scheduling.queue")],
    "Queue": [
        _column("Used", ".status.used"),
        _column("Pending", ".status.pending", "integer"),
        _column("Scheduled", ".status.scheduled", "integer"),
    ],
}
_AGE = _column("Age", ".metadata.creationTimestamp", "date")

# Other projects have `clusters` and `queues` too.
_OTHER_NAMES = {
    "Cluster": {"shortNames": ["mcluster"], "categories": ["moorage"]},
    "ResourceBinding": {"shortNames": ["rb"], "categories": ["karmada-io", "moorage"]},
    "ClusterResourceBinding": {"shortNames": ["crb"], "categories": ["karmada-io", "moorage"]},
    "SchedulingPolicy": {"shortNames": ["mpolicy"], "categories": ["moorage"]},
    "Queue": {"shortNames": ["mqueue"], "categories": ["moorage"]},
}


_SCALE = {
    "specReplicasPath": ".spec.replicas",
    "statusReplicasPath": ".status.replicas",
    "labelSelectorPath": ".status.selector",
}


def definition(kind: Kind) -> dict[str, Any]:
    schema = structural_schema(kind.model)
    status = schema["properties"].get("status")
    subresources: dict[str, Any] = {"status": {}} if status else {}
    if issubclass(kind.model, ResourceBinding):
        subresources["scale"] = _SCALE
        # With no status at all, kstatus would take a new binding for settled. Files get neither default.
        status["default"] = {"observedGeneration": -1}
        status["properties"]["selector"]["default"] = "moorage.dev/pods=elsewhere"
    names = {"kind": kind.name, "listKind": f"{kind.name}List", "plural": kind.plural, "singular": kind.name.lower()}
    version = {
        "name": kind.version,
        "served": True,
        "storage": True,
        **({"subresources": subresources} if subresources else {}),
        "additionalPrinterColumns": [*_COLUMNS[kind.name], _AGE],
        "schema": {"openAPIV3Schema": schema},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.plural}.{kind.group}"},
        "spec": {
            "group": kind.group,
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "names": names | _OTHER_NAMES[kind.name],
            "versions": [version],
        },
    }
