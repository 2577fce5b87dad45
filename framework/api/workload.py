"""The workload behind a binding, and what its replicas need."""

from dataclasses import field
from typing import Annotated

from moorage.framework.api.model import ATOMIC, Count, Schema, model
from moorage.framework.api.placement import Toleration
from moorage.framework.api.quantity import TypedResourceList
from moorage.framework.api.selectors import Requirement


@model
class ObjectReference:
    api_version: str
    """The workload's API group and version, such as apps/v1."""
    kind: str
    """The workload's kind, such as Deployment."""
    name: str
    """The workload's name."""
    namespace: str = ""
    """The workload's namespace; empty if it is cluster-scoped."""
    uid: str = ""
    """The workload's UID."""
    resource_version: str = ""
    """The version of the workload that this binding was made from."""


@model
class NodeSelectorTerm:
    match_expressions: tuple[Requirement, ...] = ()
    """Rules on a node's labels that must all hold."""
    match_fields: tuple[Requirement, ...] = ()
    """Rules on a node's fields that must all hold."""


@model
class NodeSelector:
    node_selector_terms: tuple[NodeSelectorTerm, ...]
    """A node must match at least one of these."""


@model
class NodeClaim:
    hard_node_affinity: Annotated[NodeSelector, ATOMIC] | None = None
    """The required node affinity of the workload's pods."""
    node_selector: dict[str, str] = field(default_factory=dict)
    """Labels that a node must have."""
    tolerations: tuple[Toleration, ...] = ()
    """The node taints that the pods put up with."""


@model
class ComponentRequirements:
    resource_request: TypedResourceList = field(default_factory=dict)
    """What one replica asks for, by resource: for example cpu: 500m, memory: 1Gi."""
    node_claim: NodeClaim | None = None
    """The nodes that a replica can run on."""
    priority_class_name: str = ""
    """The PriorityClass of the pods in the member cluster."""


@model
class ReplicaRequirements(ComponentRequirements):
    namespace: str = ""
    """The namespace that the replicas run in."""


@model
class Component:
    name: Annotated[str, Schema(maxLength=32)]
    """The name of this part of the workload."""
    replicas: Count
    """How many replicas this part has."""
    replica_requirements: ComponentRequirements | None = None
    """What each replica of this part needs."""


@model
class TargetComponent:
    name: str
    """The name of an entry of spec.components."""
    replicas: Count
    """How many replicas it had when it was placed."""


@model
class TargetCluster:
    name: str
    """The cluster's name."""
    replicas: Count = 0
    """The replicas on that cluster; absent or 0 for a workload that has none."""
    components: tuple[TargetComponent, ...] = ()
    """The components that were placed there, if the workload has several and must be on exactly one cluster."""
