"""What the scheduler offers a plugin beyond the arguments of its methods."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from moorage.framework import api
from moorage.framework.errors import PlacementError, Reason
from moorage.framework.extension.budget import Budget
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.columns import Mask
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.fleet.node_room import NodeView
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster, Resources
from moorage.framework.objects.record import Nomination, Targets, Victim


class ClusterInfo(NamedTuple):
    """A cluster together with what is placed on it."""

    cluster: Cluster
    bindings: list[Binding]
    free: Resources
    """What is left of each resource that it lists, once the ledger is counted."""


class LedgerView(Protocol):
    """Placements as they count now: with decisions that are not stored yet, and with any trial under way."""

    @property
    def in_trial(self) -> bool:
        """Whether a what-if is under way, so that nothing should come of what is decided."""

    @property
    def nodes(self) -> NodeView:
        """The same by node, on the clusters whose nodes are known."""

    def placed(self, key: str) -> Targets: ...

    def bindings_on(self, cluster: str) -> list[Binding]: ...

    def held(self, cluster: str) -> Resources:
        """What counts on top of the cluster's own figures."""

    def awaited(self, key: str) -> Targets:
        """The replicas that a binding's nomination holds beyond its placement."""

    def being_emptied(self) -> Collection[str]:
        """The keys of the bindings whose replicas or clusters a write under way takes all away."""

    def nominees(self) -> list[Binding]: ...

    def nomination(self, key: str) -> Nomination | None:
        """The nomination or earmark that holds room for a binding now."""

    def noted(self, note: str) -> Mapping[str, str]:
        """The value of a note, by the key of each binding that has it."""

    def moving(self, reason: str) -> Collection[str]:
        """The keys of the bindings that have replicas leaving, by the reason of their move."""

    def unshrunk(self, nominee: Binding, nomination: Nomination) -> list[Victim]:
        """The victims that have yet to be cut for a nomination, which is known by its nominee and expiry."""

    def shrunk_for(self, victim: Binding) -> list[Nomination]:
        """The nominations that a binding was cut for and that still hold room."""


class Tally(Protocol):
    """What groups of bindings use over the whole fleet. Like the ledger, it follows trials."""

    def placed(self, group: Hashable) -> Resources: ...

    def claimed(self, group: Hashable) -> Resources:
        """What is placed, and what nominations hold on top of that."""

    def claimed_by(self, key: str) -> Resources:
        """One binding's part of `claimed`."""

    def on_release(self, listener: Callable[[Hashable], None]) -> None:
        """Tells the listener each group whose claims fall. It may wake bindings, and must do nothing else."""


class BindingIndex(Protocol):
    def __getitem__(self, value: Hashable) -> list[Binding]:
        """The bindings filed under a value, in key order."""

    def counts(self, first: Hashable) -> Mapping[Any, int]:
        """For values that are pairs `(first, second)`, how many bindings each second has. It walks none of them."""


class WaitingBinding(Protocol):
    """A binding held at Permit."""

    @property
    def binding(self) -> Binding: ...

    @property
    def targets(self) -> Targets: ...

    def allow(self, plugin: str) -> None:
        """Lifts that plugin's wait. The binding goes on once no plugin holds it."""

    def reject(self, plugin: str, message: str) -> None: ...


class TrialResult(NamedTuple):
    targets: Targets | None
    """None if nothing could be placed."""
    error: PlacementError | None
    """Why not all of it could."""
    state: CycleState
    nomination: Nomination | None = None
    resolvable: Mask | None = None
    """The clusters that some term passed, or refused in a way that evictions could lift. None if no filter ran."""


class Trial(Protocol):
    """A what-if on the ledger, undone when the `with` block ends. Trials nest."""

    def place(self, other: Binding, targets: Targets) -> None:
        """Supposes that a binding has this placement, and tells AddBinding and RemoveBinding on the cloned state."""

    def release(self, other: Binding) -> None:
        """Supposes that a binding holds no reservation or nomination, only its stored placement."""

    async def retry(self, *, terms: Iterable[int] | None = None) -> TrialResult:
        """Runs Filter to Assign again for the trial's own binding, on the cloned state."""

    async def decide(self, other: Binding, state: CycleState | None = None, *, preempt: bool = False) -> TrialResult:
        """Runs a whole search for any binding; with `preempt`, PostFilter too. Nothing is placed by it."""


class Handle(Protocol):
    @property
    def fleet(self) -> Fleet: ...

    @property
    def ledger(self) -> LedgerView: ...

    @property
    def bindings(self) -> Mapping[str, Binding]:
        """By key, those of other schedulers included."""

    @property
    def queues(self) -> Mapping[str, api.Queue]: ...

    @property
    def waiting(self) -> Mapping[str, WaitingBinding]:
        """The bindings held at Permit now. One drops out as soon as it is let go or rejected."""

    @property
    def budget(self) -> Budget:
        """That of the decision under way."""

    @property
    def dry_run(self) -> bool:
        """True in `simulate`, `explain` and shadow mode, where a plugin must change nothing outside the process."""

    def now(self) -> float: ...

    def cluster_info(self, name: str) -> ClusterInfo: ...

    def index(self, values_of: Callable[[Binding], Iterable[Hashable]]) -> BindingIndex:
        """Files every binding under its values, and keeps that true. Call it once, in the constructor."""

    def tally(self, group_of: Callable[[Binding], Hashable | None]) -> Tally:
        """Totals by group, leaving out bindings of the group None. Call it in the constructor."""

    def plugins_for(self, binding: Binding) -> Collection[str]:
        """The plugins of the profile that decides a binding; none if this scheduler leaves it alone."""

    def earmark(self, binding: Binding, room: Nomination | None) -> None:
        """Holds room for a binding until it expires or None is given. It is not stored, and evicts nobody.

        Only where the fleet may change: from `plan` to `permit` outside a trial, in `unreserve`, or in `observe`
        of a binding's event.
        """

    def wake(self, keys: Iterable[str], *, unhurried: bool = False) -> None:
        """Has these bindings decided again, without waiting for a backoff.

        If `unhurried`, they need no room but what is held for them, and many of them take turns with other bindings.
        """

    def trial(self, state: CycleState, binding: Binding) -> AbstractContextManager[Trial]:
        """From `plan` to `permit`, while the fleet holds still."""

    def shrink(self, victim: Victim, reason: Reason, message: str) -> None:
        """Stores a smaller placement for a binding, unless it moves first, and then queues it."""

    async def store_decision(self, binding: Binding) -> None:
        """For a Bind plugin: writes the decision being bound."""

    def report_status(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        """Has these fields merged into the status of a Cluster or a Queue, soon."""
