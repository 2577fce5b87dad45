"""The kinds we read and write, and where an API server keeps them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Resource:
    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool

    def __str__(self) -> str:
        """The name that kubectl and RBAC messages use."""
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def group_path(self) -> str:
        return f"/apis/{self.api_version}" if self.group else f"/api/{self.version}"

    def path(self, namespace: str | None = None, name: str | None = None, subresource: str = "") -> str:
        """The path of one object, or of the collection: without a namespace, across all of them."""
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace and self.namespaced else ""
        path = f"{self.group_path}{scope}/{self.plural}"
        if name is not None:
            path += f"/{quote(name, safe='')}"
        return f"{path}/{subresource}" if subresource else path


def object_key(obj: Json) -> str:
    """`namespace/name`, or the bare name of a cluster-scoped object."""
    metadata = obj["metadata"]
    name: str = metadata["name"]
    namespace = metadata.get("namespace")
    return f"{namespace}/{name}" if namespace else name


def timestamp(moment: datetime) -> str:
    """A time as Kubernetes stores it."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


CLUSTER = Resource("cluster.karmada.io", "v1alpha1", "clusters", "Cluster", False)
RESOURCE_BINDING = Resource("work.karmada.io", "v1alpha2", "resourcebindings", "ResourceBinding", True)
CLUSTER_RESOURCE_BINDING = Resource(
    "work.karmada.io", "v1alpha2", "clusterresourcebindings", "ClusterResourceBinding", False
)
SCHEDULING_POLICY = Resource("moorage.dev", "v1alpha1", "schedulingpolicies", "SchedulingPolicy", True)
QUEUE = Resource("moorage.dev", "v1alpha1", "queues", "Queue", False)

EVENT = Resource("", "v1", "events", "Event", True)
NAMESPACE = Resource("", "v1", "namespaces", "Namespace", False)
NODE = Resource("", "v1", "nodes", "Node", False)
POD = Resource("", "v1", "pods", "Pod", True)
SECRET = Resource("", "v1", "secrets", "Secret", True)
SERVICE_ACCOUNT = Resource("", "v1", "serviceaccounts", "ServiceAccount", True)
LEASE = Resource("coordination.k8s.io", "v1", "leases", "Lease", True)
ROLE = Resource("rbac.authorization.k8s.io", "v1", "roles", "Role", True)
ROLE_BINDING = Resource("rbac.authorization.k8s.io", "v1", "rolebindings", "RoleBinding", True)
CLUSTER_ROLE = Resource("rbac.authorization.k8s.io", "v1", "clusterroles", "ClusterRole", False)
CLUSTER_ROLE_BINDING = Resource("rbac.authorization.k8s.io", "v1", "clusterrolebindings", "ClusterRoleBinding", False)


def binding_resource(namespace: str) -> Resource:
    return RESOURCE_BINDING if namespace else CLUSTER_RESOURCE_BINDING
