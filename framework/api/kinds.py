"""Where each kind is served."""

from dataclasses import dataclass

from moorage.framework.api.binding import ClusterResourceBinding, ResourceBinding
from moorage.framework.api.cluster import Cluster
from moorage.framework.api.meta import KubernetesObject
from moorage.framework.api.scheduling import Queue, SchedulingPolicy

OWN_GROUP = "moorage.dev"


@dataclass(frozen=True, slots=True)
class Kind:
    model: type[KubernetesObject]
    group: str
    version: str
    plural: str
    namespaced: bool

    @property
    def name(self) -> str:
        return self.model.__name__

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}"


KINDS = {
    kind.name: kind
    for kind in (
        Kind(Cluster, "cluster.karmada.io", "v1alpha1", "clusters", namespaced=False),
        Kind(ResourceBinding, "work.karmada.io", "v1alpha2", "resourcebindings", namespaced=True),
        Kind(ClusterResourceBinding, "work.karmada.io", "v1alpha2", "clusterresourcebindings", namespaced=False),
        Kind(SchedulingPolicy, OWN_GROUP, "v1alpha1", "schedulingpolicies", namespaced=True),
        Kind(Queue, OWN_GROUP, "v1alpha1", "queues", namespaced=False),
    )
}
