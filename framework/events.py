"""Changes that can alter a decision."""

from dataclasses import dataclass
from enum import Flag, auto

from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster


class ClusterEvent(Flag):
    """What a plugin names in `retry_on`."""

    NONE = 0
    ADDED = auto()
    REMOVED = auto()
    LABELS_CHANGED = auto()
    """Labels or annotations."""
    SPEC_CHANGED = auto()
    """Taints, region and the rest of the spec, the start of its deletion, or its first known size."""
    APIS_CHANGED = auto()
    READY_CHANGED = auto()
    CAPACITY_CHANGED = auto()
    """The cluster's own figures. This is frequent."""
    ROOM_FREED = auto()
    """More is free on a cluster after the ledger is counted."""
    BINDING_CHANGED = auto()
    """A binding was created or edited, or its stored placement changed."""
    BINDING_REMOVED = auto()
    QUEUES_CHANGED = auto()
    ALL = 2**11 - 1

    __hash__ = object.__hash__  # Enum's own is written in Python, and these key the queue's tables.


@dataclass(frozen=True, slots=True)
class Event:
    """What a plugin's `observe` is told. An object is given as it now is, or as it last was if it is gone."""

    kind: ClusterEvent
    cluster: Cluster | None = None
    binding: Binding | None = None
    old_binding: Binding | None = None


def cluster_changes(old: Cluster | None, new: Cluster) -> ClusterEvent:
    if old is None:
        return ClusterEvent.ADDED
    changes = ClusterEvent.NONE
    if (old.labels, old.annotations) != (new.labels, new.annotations):
        changes |= ClusterEvent.LABELS_CHANGED
    if _standing(old) != _standing(new):
        changes |= ClusterEvent.SPEC_CHANGED
    if old.apis != new.apis:
        changes |= ClusterEvent.APIS_CHANGED
    if (old.ready, old.stale) != (new.ready, new.stale):
        changes |= ClusterEvent.READY_CHANGED
    if (old.allocatable, old.unused, old.grades, old.nodes) != (new.allocatable, new.unused, new.grades, new.nodes):
        changes |= ClusterEvent.CAPACITY_CHANGED
    return changes


def _standing(cluster: Cluster) -> tuple[object, ...]:
    unknown = cluster.allocatable is None, cluster.nodes is None
    return cluster.spec, cluster.taints, cluster.deleting, cluster.problem, unknown
