"""A cluster's nodes: as someone declares them, and as the collector reports them."""

from dataclasses import field
from typing import Annotated

from moorage.framework.api.codec import InvalidObject
from moorage.framework.api.model import Count, Count64, NonNegative, model, one_of
from moorage.framework.api.quantity import TypedResourceList


@model
class NodeTaint:
    key: str
    """What the taint is about."""
    value: str = ""
    """A value that tolerations can match."""
    effect: Annotated[str, one_of("NoExecute", "NoSchedule", "PreferNoSchedule")]
    """NoSchedule and NoExecute keep off the pods that do not tolerate it."""


@model
class NodePool:
    name: str
    """A name for the pool."""
    count: NonNegative = 0
    """How many nodes it has."""
    max_count: NonNegative | None = None
    """How many nodes it can grow to, if it autoscales."""
    allocatable: TypedResourceList
    """What one node offers to pods, by resource: for example cpu: 8, memory: 32Gi."""
    labels: dict[str, str] = field(default_factory=dict)
    """The labels of each node."""
    taints: tuple[NodeTaint, ...] = ()
    """The taints of each node."""

    def __post_init__(self) -> None:
        if self.max_count is not None and self.max_count < self.count:
            raise InvalidObject(("maxCount",), f"must be at least count, {self.count}, found {self.max_count}")


@model
class ReportedNode:
    name: str = ""
    """The node's name; absent where the entry stands for several."""
    count: Count = 1
    """How many nodes the entry stands for."""
    labels: dict[str, str] = field(default_factory=dict)
    """Its labels beyond those of its group."""
    free: tuple[Count64, ...]
    """What it has free, or at least has, in the order of resources."""
    steps: tuple[Count64, ...] = ()
    """For each resource, the unit of more."""
    more: tuple[str, ...] = ()
    """For each resource, a byte for each node in base64: how many steps it has beyond free. Where there are fewer
    bytes than nodes, node i has byte i * bytes / count, rounded down."""


@model
class NodeGroup:
    labels: dict[str, str] = field(default_factory=dict)
    """The labels of each node, beyond those that all of the cluster's have."""
    listed_labels: tuple[NonNegative, ...] = ()
    """More of them, by their positions in labelList."""
    unknown_labels: tuple[str, ...] = ()
    """Keys that were left out to save space, so that no rule on them can be said to hold. * is every key that is
    not given, and metadata.name the node's name."""
    taints: tuple[NodeTaint, ...] = ()
    """The taints that keep pods off each node. A cordon counts as one."""
    allocatable: tuple[Count64, ...]
    """What each node offers, or at least offers, in the order of resources."""
    nodes: tuple[ReportedNode, ...]
    """The nodes."""


@model
class NodeRoom:
    resources: tuple[str, ...]
    """The resources that the other lists count: cpu in millicores, the others in whole units."""
    allocatable: tuple[Count64, ...]
    """What all nodes offer together, tainted ones included."""
    used: tuple[Count64, ...]
    """How much of that is taken by pods, or about to be."""
    labels: dict[str, str] = field(default_factory=dict)
    """The labels that all nodes have."""
    unknown_labels: tuple[str, ...] = ()
    """Keys that were left out for all groups."""
    label_list: tuple[str, ...] = ()
    """Labels as key=value, for groups to refer to."""
    groups: tuple[NodeGroup, ...] = ()
    """Nodes that are alike but for what they have free."""
