"""The extension points. A plugin is a plain class with a `name` and any of these methods; it inherits nothing.

Its constructor may take `args`, an instance of its pydantic model `Args`, and `handle`. A method whose point is marked
in `points.py` as able to wait may be `async`.
"""

from collections.abc import Awaitable, Set
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from moorage.framework.errors import PlacementError
from moorage.framework.events import Event
from moorage.framework.extension.candidates import Candidates
from moorage.framework.extension.scores import ClusterScoreList
from moorage.framework.extension.state import CycleState
from moorage.framework.extension.verdicts import Verdicts
from moorage.framework.fleet.columns import Ints, Mask
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster
from moorage.framework.objects.record import Move, Nomination, Targets
from moorage.framework.results import Result

type MaybeAsync[T] = T | Awaitable[T]
Answer = MaybeAsync[Result | None]


@dataclass(frozen=True, slots=True)
class QueuedBinding:
    binding: Binding
    arrival: int
    """Counts up as bindings start to wait, so smaller is older."""


class ScoreExtensions(Protocol):
    def normalize_score(self, state: CycleState, binding: Binding, scores: ClusterScoreList) -> Result | None:
        """Changes the scores in place, so that all lie between 0 and 100."""


class Plugin(ScoreExtensions, Protocol):
    """Every method that a plugin may have. `points.py` says which point each one serves."""

    def pre_enqueue(self, binding: Binding) -> Result | None:
        """Anything but success keeps the binding out of the queue, and nothing is written."""

    def less(self, first: QueuedBinding, second: QueuedBinding) -> bool: ...

    def sort_key(self, queued: QueuedBinding) -> float | tuple[float, ...]:
        """The smallest goes first."""

    def plan(self, state: CycleState, binding: Binding) -> MaybeAsync[None]:
        """Fills in `state.plan`, or raises `api.InvalidObject`."""

    def pre_filter(self, state: CycleState, binding: Binding) -> MaybeAsync[Result | Set[str] | None]:
        """A set of names narrows the search to those clusters."""

    def add_binding(self, state: CycleState, binding: Binding, other: Binding, targets: Targets) -> Result | None:
        """Preemption tries evictions on a copy of the state. Update what `pre_filter` cached about other bindings."""

    def remove_binding(
        self, state: CycleState, binding: Binding, other: Binding, targets: Targets
    ) -> Result | None: ...

    def filter(self, state: CycleState, binding: Binding, cluster: Cluster) -> Answer: ...

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> MaybeAsync[Verdicts | Mask | None]:
        """A plain mask is true where the cluster passes."""

    def room(self, state: CycleState, binding: Binding, cluster: Cluster) -> MaybeAsync[int | None]:
        """How many more replicas the cluster can take, or None for no limit. The lowest answer counts."""

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> MaybeAsync[Ints | None]: ...

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        """The detail behind a refusal or a lack of room: which label, which taint, how much is missing."""

    def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> MaybeAsync[Nomination | None]:
        """Runs after a refusal before Filter, after every term has failed, and after a partial placement.

        The first nomination counts.
        """

    def pre_score(self, state: CycleState, binding: Binding, candidates: Candidates) -> Answer: ...

    def score(self, state: CycleState, binding: Binding, cluster: Cluster) -> MaybeAsync[int]: ...

    def score_clusters(
        self, state: CycleState, binding: Binding, candidates: Candidates
    ) -> MaybeAsync[NDArray[Any] | None]:
        """Whole numbers, one per candidate, or None to have no say."""

    def select(self, state: CycleState, binding: Binding, candidates: Candidates) -> MaybeAsync[Candidates | None]:
        """Narrows or reorders the candidates for the next Select plugin, or raises UnschedulableError."""

    def assign(
        self, state: CycleState, binding: Binding, selected: Candidates, replicas: int
    ) -> MaybeAsync[Targets | None]:
        """The first answer that is not None counts."""

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> Answer: ...

    def unreserve(self, state: CycleState, binding: Binding, targets: Targets) -> MaybeAsync[None]:
        """Runs on any failure from Reserve on, in reverse order, even if this plugin's `reserve` never ran."""

    def permit(self, state: CycleState, binding: Binding, targets: Targets) -> Answer: ...

    def pre_bind(self, state: CycleState, binding: Binding, targets: Targets) -> Answer: ...

    def bind(self, state: CycleState, binding: Binding, targets: Targets) -> Answer:
        """The first that does not Skip binds. The decision is stored afterwards if that binder did not store it."""

    def post_bind(self, state: CycleState, binding: Binding, targets: Targets) -> MaybeAsync[None]: ...

    def applies_to(self, binding: Binding) -> bool:
        """If not, the scheduler may leave the plugin out of this binding's cycle, which saves calling it."""

    def judge_running(self, binding: Binding, targets: Targets) -> tuple[str, str] | None:
        """The reason and message of the Running condition, were the binding placed so; None to have none."""

    def review_move(self, state: CycleState, binding: Binding, targets: Targets) -> tuple[str, str] | None:
        """After Assign, in trials too. Names a move by a reason and in words, or raises a PlacementError.

        That fails the term. With the reason Waiting, no later term is tried either.
        """

    def hand_over(self, state: CycleState, binding: Binding, targets: Targets | None, reason: str) -> Move | None:
        """What is to keep running, after any search. `targets` is None if the stored placement stays."""

    def observe(self, event: Event) -> None:
        """Hears of every change between cycles, so that it can wake exactly the bindings that it holds up."""
