"""Which kinds have no namespace. With no server to ask, that is known, read from a CRD, or told from the name."""

from collections.abc import Iterable

from moorage.controller.workloads.kinds import Json, object_at

_CLUSTER_WIDE = {
    "": "ComponentStatus Namespace Node PersistentVolume",
    "admissionregistration.k8s.io": "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding"
    " MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"
    " ValidatingWebhookConfiguration",
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apiregistration.k8s.io": "APIService",
    "authentication.k8s.io": "SelfSubjectReview TokenReview",
    "authorization.k8s.io": "SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview",
    "certificates.k8s.io": "CertificateSigningRequest",
    "flowcontrol.apiserver.k8s.io": "FlowSchema PriorityLevelConfiguration",
    "gateway.networking.k8s.io": "GatewayClass",
    "internal.apiserver.k8s.io": "StorageVersion",
    "networking.k8s.io": "IPAddress IngressClass ServiceCIDR",
    "node.k8s.io": "RuntimeClass",
    "resource.k8s.io": "DeviceClass DeviceTaintRule ResourcePoolStatusRequest ResourceSlice",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
    "storagemigration.k8s.io": "StorageVersionMigration",
}


class Scopes:
    def __init__(self, objects: Iterable[Json]) -> None:
        self._cluster_wide = {(group, kind): True for group, kinds in _CLUSTER_WIDE.items() for kind in kinds.split()}
        for obj in objects:
            match obj:
                case {"kind": "CustomResourceDefinition", "spec": {"group": str(group), "names": {"kind": str(kind)}}}:
                    self._cluster_wide[group, kind] = obj["spec"].get("scope") == "Cluster"

    def namespace_of(self, obj: Json, usual: str) -> str:
        """Empty for a cluster-scoped object."""
        group, kind = obj["apiVersion"].rpartition("/")[0], obj["kind"]
        written = object_at(obj, "metadata").get("namespace")
        # Charts often give a ClusterRole a namespace, which the server drops.
        by_name = kind.startswith("Cluster") and (not written or group.endswith(".k8s.io"))
        return "" if self._cluster_wide.get((group, kind), by_name) else str(written or usual)
