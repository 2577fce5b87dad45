"""`propagateDeps`: what a workload names gets a binding that follows the workload's."""

from collections.abc import Iterator

from moorage.controller.workloads.kinds import Json, object_at, pod_spec
from moorage.controller.workloads.needs import named_by
from moorage.controller.workloads.workload import Identity, Workload


def needed_by(workload: Workload) -> Iterator[Identity]:
    named = named_by(pod_spec(workload.obj))
    match workload.obj:
        case {"kind": "StatefulSet", "spec": {"volumeClaimTemplates": list(templates)}}:
            own = [("PersistentVolumeClaim", object_at(each, "metadata").get("name")) for each in templates]
            named = [each for each in named if each not in own]
        case {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "spec": {"tls": list(entries)}}:
            named = [("Secret", str(object_at(entry).get("secretName", ""))) for entry in entries]
        case {"kind": "ServiceImport"}:
            named = [("Service", f"derived-{workload.name}")]
    return (("", kind, workload.namespace, name) for kind, name in dict.fromkeys(named))


def attach(spec: Json, parent: Json) -> None:
    """With no policy of its own, it overwrites or is preserved if any of the bindings that need it is."""
    spec.setdefault("requiredBy", []).append({field: parent["metadata"][field] for field in ("namespace", "name")})
    if "placement" not in spec:
        if spec.get("conflictResolution") != "Overwrite":
            spec["conflictResolution"] = parent["spec"]["conflictResolution"]
        if not spec.get("preserveResourcesOnDeletion"):
            spec["preserveResourcesOnDeletion"] = parent["spec"].get("preserveResourcesOnDeletion", False)
