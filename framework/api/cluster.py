"""A member of the fleet."""

from copy import deepcopy
from dataclasses import field
from typing import Annotated, Any

from pydantic import GetJsonSchemaHandler
from pydantic_core import CoreSchema

from moorage.framework.api.meta import Condition, KubernetesObject
from moorage.framework.api.model import ATOMIC, Count, Flag, Int32, Time, model, one_of
from moorage.framework.api.nodes import NodePool, NodeRoom
from moorage.framework.api.quantity import Quantity, ResourceList, TypedResourceList, require_countable


class _OwnedSingly:
    """Makes taints a keyed list in the CRD, so that a server-side apply keeps those of the collector."""

    def __get_pydantic_json_schema__(self, source: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        taints = handler(source)
        taint = deepcopy(handler.resolve_ref_schema(taints["items"]))
        # A Cluster may have two taints of one key and effect. So the value is a key too, for which it needs a default.
        taint["properties"]["value"]["default"] = ""
        keys = ["key", "effect", "value"]
        return taints | {"items": taint, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys}


@model
class Taint:
    key: str
    """What the taint is about."""
    value: str = ""
    """A value that tolerations can match."""
    effect: Annotated[str, one_of("NoExecute", "NoSchedule", "PreferNoSchedule")]
    """For workloads that do not tolerate it: NoSchedule keeps new ones off, PreferNoSchedule makes the cluster
    a last choice, and NoExecute also moves away those that are there."""
    time_added: Time | None = None
    """When the taint appeared. A toleration's seconds count from here."""


@model
class SecretReference:
    namespace: str
    """The Secret's namespace."""
    name: str
    """The Secret's name."""


@model
class ResourceModelRange:
    name: str
    """The resource, such as cpu or memory."""
    min: Quantity
    """The least that a node of this grade has free."""
    max: Quantity
    """A node of this grade has less than this free."""

    def __post_init__(self) -> None:
        require_countable(self.name, self.min, "min")


@model
class ResourceModel:
    grade: Int32
    """The number of this grade; higher grades have more free."""
    ranges: tuple[ResourceModelRange, ...]
    """The bounds of the grade, for each resource."""


@model
class ClusterSpec:
    provider: str = ""
    """Who runs the infrastructure, such as a cloud's name."""
    region: str = ""
    """The region that the cluster is in."""
    zone: str = ""
    """The older form of zones, for a single zone."""
    zones: tuple[str, ...] = ()
    """The zones that the cluster spans."""
    taints: Annotated[tuple[Taint, ...], _OwnedSingly()] = ()
    """Marks that repel workloads without a matching toleration."""
    capacity: TypedResourceList = field(default_factory=dict)
    """What the cluster can hold, by resource: for example cpu: 64, memory: 256Gi. It stands in for
    status.resourceSummary.allocatable, which a plain apply cannot set."""
    node_pools: tuple[NodePool, ...] = ()
    """The cluster's nodes, from which its totals follow. Where a collector reports the nodes, only the growth up to
    maxCount is taken from here."""
    resource_models: tuple[ResourceModel, ...] = ()
    """Grades that sort nodes by their free resources, for a closer estimate of room."""
    sync_mode: str = ""
    """How Karmada reaches the cluster: Push or Pull."""
    id: str = ""
    """An identifier that tells this cluster from every other."""
    api_endpoint: str = ""
    """The URL of the cluster's API server."""
    secret_ref: SecretReference | None = None
    """The Secret with the token and CA bundle for that API server."""
    impersonator_secret_ref: SecretReference | None = None
    """The Secret with the token that Karmada uses to act there for its users."""
    insecure_skip_tls_verification: Flag = False
    """Connect without checking the API server's certificate."""
    proxy_url: str = ""
    """A proxy through which to reach the API server."""
    proxy_header: dict[str, str] = field(default_factory=dict)
    """HTTP headers to send to that proxy."""


@model
class APIResource:
    name: str
    """The resource's plural name, such as deployments."""
    kind: str
    """Its kind, such as Deployment."""


@model
class APIEnablement:
    group_version: str
    """An API group and version, such as apps/v1."""
    resources: tuple[APIResource, ...] = ()
    """What the cluster serves in it."""


@model
class NodeSummary:
    total_num: Int32 = 0
    """How many nodes there are."""
    ready_num: Int32 = 0
    """How many of them are ready."""


@model
class PodSummary:
    terminating: Count = 0
    """Pods that are being deleted and still hold their room."""
    nominated: Count = 0
    """Pods that wait for a node where others were preempted for them."""


@model
class AllocatableModeling:
    grade: Int32
    """A grade from spec.resourceModels."""
    count: Count
    """How many nodes are in it."""


@model
class ResourceSummary:
    allocatable: ResourceList = field(default_factory=dict)
    """What the nodes offer to pods in all."""
    allocated: ResourceList = field(default_factory=dict)
    """What the pods on nodes request."""
    allocating: ResourceList = field(default_factory=dict)
    """What the pods still waiting for a node request."""
    allocatable_modelings: tuple[AllocatableModeling, ...] = ()
    """The number of nodes in each resource grade."""


@model
class ClusterStatus:
    conditions: tuple[Condition, ...] = ()
    """The Ready condition says whether the cluster can take work."""
    kubernetes_version: str = ""
    """The version that the cluster runs."""
    api_enablements: tuple[APIEnablement, ...] = ()
    """The APIs that the cluster serves."""
    node_summary: NodeSummary | None = None
    """Counts of its nodes."""
    node_room: Annotated[NodeRoom, ATOMIC] | None = None
    """What each node has free, and which pods it admits. The collector writes it."""
    pod_summary: PodSummary | None = None
    """Counts of pods that are on their way in or out."""
    resource_summary: ResourceSummary | None = None
    """Its resources, and how much of them is taken."""
    remedy_actions: tuple[str, ...] = ()
    """Actions that Karmada's remedy controller wants taken on the cluster."""
    taints_first_seen: tuple[Taint, ...] = ()
    """NoExecute taints that came without timeAdded. Here timeAdded is when the scheduler first saw each."""


@model
class Cluster(KubernetesObject):
    """A Kubernetes cluster that workloads can be placed on."""

    spec: ClusterSpec | None = None
    """Where the cluster is, what it can hold, and how to reach it."""
    status: ClusterStatus | None = None
    """What was last reported about the cluster."""
