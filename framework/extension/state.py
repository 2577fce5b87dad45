"""What plugins share during one binding's cycle."""

import copy
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from moorage.framework import api
from moorage.framework.events import ClusterEvent
from moorage.framework.fleet.columns import Ints, Mask
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Targets


@dataclass(slots=True)
class Plan:
    """How a binding is to be decided. Plugins at the `plan` point fill it in, which is how presets differ."""

    due: bool = True
    """If not, the binding is left as it is."""
    fresh: bool = False
    """A reschedule was asked for, so where the replicas are now carries no weight."""
    redistribute: bool = False
    """The rules of division changed: the replicas are shared out anew, though current clusters are still favoured."""
    terms: list[int] = field(default_factory=list)
    """Indexes into `clusterAffinities`, in the order to try them."""
    allow_partial: bool = False
    ceiling: tuple[int, str] | None = None
    """With `allow_partial`, the most replicas to assign, and why no more. It may be set as late as Select."""
    list_empty_clusters: bool = False
    """Whether selected clusters that got no replicas are listed too."""
    withdraw_on_no_fit: bool = False
    """Whether NoClusterFit removes the placement."""
    zero_always_fits: bool = False
    """Whether a workload scaled to zero is scheduled even if every cluster is refused."""
    forget_deleted_clusters: bool = True
    """Whether a failure drops the clusters that no longer exist from the placement that it keeps."""
    forget_term: bool = True
    """Whether a success without affinity terms clears the stored name of an earlier term."""
    keep_ledger: bool = True
    """Whether replica size and promises are stored with the decision."""
    keep_message: bool = False
    """Whether a failure's stored message will do while its reason holds, though the cause may have changed."""
    list_components: bool = True
    """Whether a placement's cluster entry lists the binding's `target_components`."""
    karmada_preemption: bool = False
    """Whether a nomination is reported, and its victims are evicted, as by karmada-scheduler."""
    targets: Targets | None = None
    """The placement itself, if it is known by the end of PreFilter. Filter to Assign are then left out."""
    spare_finished: bool = False
    """Whether what has finished stays as it is, whatever else is planned. Only the rest is then decided."""
    decide_as: Binding | None = None
    """The binding as the plugins after this one, and the rest of the search, are to see it."""

    def replicas_for(self, binding: Binding) -> int:
        return min(binding.replicas, self.ceiling[0]) if self.ceiling else binding.replicas


@dataclass(slots=True)
class Wakeup:
    """What should bring a binding back to the queue, besides an edit or a change to a cluster that it is on."""

    events: ClusterEvent = ClusterEvent.NONE
    at: float = math.inf
    room_rows: Ints | None = None
    room_missing: int = 0


class CycleState(dict[str, Any]):
    """A dict for plugins' own entries, best keyed by plugin name, and the facts of the cycle as attributes."""

    def __init__(self) -> None:
        super().__init__()
        self.plan = Plan()
        self.affinity: api.ClusterAffinity | None = None
        """The term being tried, or `clusterAffinity`."""
        self.overflow: tuple[api.OverflowAffinity, ...] = ()
        self.feasible: Mask = _NO_CLUSTERS
        """During Filter, the clusters that a costly filter still has to look at."""
        self.notes: dict[str, str] = {}
        """Stored with the binding, and found here in its next cycle. A change causes a write."""
        self.wants_more = False
        """Set it if a success could be bettered, to have the binding woken by the events that would wake a failure."""
        self.failure: BaseException | None = None
        """During Unreserve, what went wrong."""
        self.room_sources: dict[str, Mask] = {}
        """The clusters whose room was counted node by node, under the words for who told of their nodes."""
        self.wakeup = Wakeup()
        self.skipped_filters: set[str] = set()
        self.narrowed: dict[str, Mask] = {}

    def clone(self) -> CycleState:
        """An entry is copied by its own `clone()` if it has one, else deeply."""
        twin = CycleState()
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        twin.update({key: v.clone() if hasattr(v, "clone") else copy.deepcopy(v) for key, v in self.items()})
        return twin

    def retry_on(self, events: ClusterEvent) -> None:
        self.wakeup.events |= events

    def retry_at(self, time: float) -> None:
        self.wakeup.at = min(self.wakeup.at, time)

    def retry_on_room(self, rows: Ints, missing: int) -> None:
        """Decide again once these clusters have, between them, gained room for `missing` more replicas."""
        wakeup = self.wakeup
        if wakeup.room_rows is not None:
            rows, missing = np.union1d(rows, wakeup.room_rows), min(missing, wakeup.room_missing)
        wakeup.room_rows, wakeup.room_missing = rows, missing


_NO_CLUSTERS = np.zeros(0, np.bool_)
