"""Places licensed software. Each cluster has a number of seats, and each replica takes some of them."""

import asyncio
import json
import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from moorage.framework import (
    Binding,
    Candidates,
    Cluster,
    ClusterEvent,
    ClusterScoreList,
    CycleState,
    Handle,
    Nomination,
    PlacementError,
    PluginArgs,
    QueuedBinding,
    Result,
    Strategy,
    Targets,
    Victim,
    api,
)
from moorage_seats.tracing import trace_calls

# A cluster's label.
SEATS = "example.com/seats"
# A binding's annotations. Without the first, the plugin leaves it alone.
PER_REPLICA = "example.com/seats-per-replica"
UNPAID = "example.com/unpaid"
YIELDS = "example.com/yields"
PARTNER = "example.com/partner"

NOMINATION_SECONDS = 60

log = logging.getLogger(__name__)


@dataclass
class Order:
    """The plugin's entry in CycleState: worked out once, and read at the later points."""

    per_replica: int
    taken: Counter[str] = field(default_factory=Counter)
    """Other bindings' seats, by cluster."""

    def seats_left(self, cluster: Cluster) -> int:
        return whole_number(cluster.labels.get(SEATS, "")) - self.taken[cluster.name]

    def count(self, other: Binding, targets: Targets, sign: int = 1) -> None:
        for cluster, replicas in targets.items():
            self.taken[cluster] += sign * replicas * seats_per_replica(other)


class Seats:
    name = "Seats"
    retry_on = ClusterEvent.LABELS_CHANGED | ClusterEvent.BINDING_CHANGED | ClusterEvent.BINDING_REMOVED

    class Args(PluginArgs):
        folder: Path
        """Where a licence file is written for each placed binding."""
        partner_timeout_seconds: float = Field(default=30, gt=0)
        """How long a binding holds its seats while it waits for its partner."""
        trace: bool = False
        """Print every call."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle
        self._licensed = handle.index(lambda binding: [True] if seats_per_replica(binding) else [])
        # By uid, since a deleted binding's name can be in use again before its Unreserve has run.
        self._reserved: set[str] = set()
        if args.trace:
            trace_calls(self)

    # The queue.

    def pre_enqueue(self, binding: Binding) -> Result | None:
        return Result.wait("its licence is unpaid") if UNPAID in binding.annotations else None

    def less(self, first: QueuedBinding, second: QueuedBinding) -> bool:
        """Within a priority, those that need the most seats go first, while there still are some."""

        def rank(queued: QueuedBinding) -> tuple[int, int, int]:
            return -queued.binding.priority, -seats_per_replica(queued.binding), queued.arrival

        return rank(first) < rank(second)

    # The search: one binding at a time, on a fleet that holds still.

    def plan(self, state: CycleState, binding: Binding) -> None:
        if PER_REPLICA in binding.annotations and not seats_per_replica(binding):
            problem = f"must be a whole number above 0, found {binding.annotations[PER_REPLICA]!r}"
            raise api.InvalidObject(("metadata", "annotations", PER_REPLICA), problem)

    def pre_filter(self, state: CycleState, binding: Binding) -> Result | None:
        if not seats_per_replica(binding):
            return Result.skip()
        order = state[self.name] = Order(seats_per_replica(binding))
        for other in self._licensed[True]:
            if other.key != binding.key:
                order.count(other, self._handle.ledger.placed(other.key))
                order.count(other, self._handle.ledger.awaited(other.key))
        return None

    def add_binding(self, state: CycleState, binding: Binding, other: Binding, targets: Targets) -> None:
        state[self.name].count(other, targets)

    def remove_binding(self, state: CycleState, binding: Binding, other: Binding, targets: Targets) -> None:
        state[self.name].count(other, targets, -1)

    def filter(self, state: CycleState, binding: Binding, cluster: Cluster) -> Result | None:
        return None if SEATS in cluster.labels else Result.unresolvable("cluster(s) had no licence")

    def room(self, state: CycleState, binding: Binding, cluster: Cluster) -> int | None:
        if order := state.get(self.name):
            return int(order.seats_left(cluster) // order.per_replica - binding.previous.get(cluster.name, 0))
        return None

    async def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> Nomination | None:
        """Takes the seats of one binding that offers them, if that is enough."""
        for other in self._licensed[True] if self.name in state else ():
            if YIELDS in other.annotations and other.priority < binding.priority:
                with self._handle.trial(state, binding) as trial:
                    trial.place(other, {})
                    found = await trial.retry()
                if found.targets and not found.error:
                    expires = self._handle.now() + NOMINATION_SECONDS
                    return Nomination(found.targets, expires, (Victim(other.key, other.uid, keep={}),))
        return None

    def pre_score(self, state: CycleState, binding: Binding, candidates: Candidates) -> Result | None:
        return None if self.name in state else Result.skip()

    def score(self, state: CycleState, binding: Binding, cluster: Cluster) -> int:
        return int(state[self.name].seats_left(cluster))

    def normalize_score(self, state: CycleState, binding: Binding, scores: ClusterScoreList) -> None:
        scores.rescale()

    def select(self, state: CycleState, binding: Binding, candidates: Candidates) -> Candidates | None:
        """A licence covers one region: the one that the binding is in, else the one that can hold the most."""
        if self.name not in state:
            return None
        regions = candidates.fleet.field("region").array[candidates.rows]

        def merit(region: int) -> tuple[bool, int]:
            return bool(candidates.placed[regions == region].any()), int(candidates.most[regions == region].sum())

        return candidates.take(regions == max(regions, key=merit))

    def assign(self, state: CycleState, binding: Binding, selected: Candidates, replicas: int) -> Targets | None:
        """Fills the best cluster first, so that few licence servers are needed."""
        if self.name not in state or not binding.has_replicas or binding.strategy is not Strategy.AGGREGATED:
            return None
        shares = selected.least.copy()
        for position in (-selected.scores).argsort(kind="stable"):
            shares[position] = min(selected.most[position], shares[position] + max(0, replicas - shares.sum()))
        # If they do not fit, the preset's own Assign says by how much.
        return selected.targets(shares) if shares.sum() == replicas else None

    # The binding: many at once from Permit's wait on.

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        self._reserved.add(binding.uid)

    def unreserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        self._reserved.discard(binding.uid)
        if self._writes_a_file(state):
            self._file(binding, "draft").unlink(missing_ok=True)

    def permit(self, state: CycleState, binding: Binding, targets: Targets) -> Result | None:
        """A client is of no use without its server, so each waits until the other has a place too."""
        if PARTNER not in binding.annotations:
            return None
        key = f"{binding.namespace}/{binding.annotations[PARTNER]}"
        partner = self._handle.bindings.get(key)
        if partner is None or not (partner.previous or partner.uid in self._reserved):
            return Result.wait(f"{key} has no place yet", timeout=self._args.partner_timeout_seconds)
        if waiting := self._handle.waiting.get(key):
            waiting.allow(self.name)
        return None

    async def pre_bind(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if self._writes_a_file(state):
            seats = {cluster: replicas * state[self.name].per_replica for cluster, replicas in targets.items()}
            await asyncio.to_thread(self._file(binding, "draft").write_text, json.dumps(seats))

    async def bind(self, state: CycleState, binding: Binding, targets: Targets) -> Result | None:
        """Issues the licence before the decision is stored, so that no replica starts without one."""
        if not self._writes_a_file(state):
            return Result.skip()
        await asyncio.to_thread(self._file(binding, "draft").replace, self._file(binding, "json"))
        await self._handle.store_decision(binding)
        return None

    def post_bind(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        self._reserved.discard(binding.uid)
        if self._writes_a_file(state):
            log.info("issued %s", self._file(binding, "json"))

    def _writes_a_file(self, state: CycleState) -> bool:
        return self.name in state and not self._handle.dry_run

    def _file(self, binding: Binding, suffix: str) -> Path:
        return self._args.folder / f"{binding.namespace}_{binding.name}.{suffix}"


def seats_per_replica(binding: Binding) -> int:
    return whole_number(binding.annotations.get(PER_REPLICA, ""))


def whole_number(text: str) -> int:
    """0 for anything else: one badly labelled object must not fail every binding."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
