"""Two states of a fleet, and how the bindings fare between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from moorage.controller.snapshot.objects import Snapshot
from moorage.framework import Binding, Cluster, Targets
from moorage.framework.host import NOTHING, Simulation

NOT_DECIDED = "NotDecided"


@dataclass(frozen=True)
class State:
    clusters: Mapping[str, Cluster]
    bindings: Mapping[str, Binding]

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        return cls(dict(simulation.clusters), simulation.bindings.parsed())

    @classmethod
    def stored_in(cls, snapshot: Snapshot) -> Self:
        clusters = map(snapshot.mode.read_cluster, snapshot.clusters)
        bindings = map(snapshot.mode.read_binding, snapshot.bindings)
        return cls({c.name: c for c in clusters}, {b.key: b for b in bindings})


class Move(NamedTuple):
    binding: Binding
    was: Targets

    def changes(self) -> list[tuple[str, int | None, int | None]]:
        """Each cluster whose share changed, with its replicas before and after; None where it is not listed."""
        was, now = self.was, self.binding.previous
        shares = ((name, was.get(name), now.get(name)) for name in sorted({*was, *now}))
        return [share for share in shares if share[1] != share[2]]


class Unplaced(NamedTuple):
    binding: Binding
    was: Targets
    newly: bool
    """Whether it was placed in full before, or has lost some of what it had."""
    missing: int
    reason: str
    message: str


@dataclass(frozen=True)
class Comparison:
    before: State
    after: State
    accepts: Callable[[Binding], bool]
    scheduler_names: frozenset[str]

    @cached_property
    def changed(self) -> list[Binding]:
        old = self.before.bindings
        return [binding for key, binding in self.after.bindings.items() if old.get(key) is not binding]

    @cached_property
    def moves(self) -> list[Move]:
        """Bindings that end up placed, but otherwise than before. A first placement counts."""
        moves = (Move(binding, self.was(binding)) for binding in self.changed)
        return [move for move in moves if move.was != move.binding.previous and is_placed(move.binding)]

    @cached_property
    def unplaced(self) -> list[Unplaced]:
        return [found for binding in self.after.bindings.values() if (found := self.shortfall(binding))]

    @cached_property
    def broken(self) -> list[Unplaced]:
        return [found for binding in self.changed if (found := self.shortfall(binding)) and found.newly]

    def was(self, binding: Binding) -> Targets:
        old = self.before.bindings.get(binding.key)
        return old.previous if old else NOTHING

    def is_exempt(self, binding: Binding) -> bool:
        """Whether nobody means to place it."""
        return binding.deleting or not self.accepts(binding)

    def shortfall(self, binding: Binding) -> Unplaced | None:
        if self.is_exempt(binding) or is_placed(binding):
            return None
        old, record = self.before.bindings.get(binding.key), binding.record
        # One that may not move keeps its share of a cluster that is lost.
        left = {
            n: count
            for n, count in record.clusters.items()
            if n in self.after.clusters or n not in self.before.clusters
        }
        missing = missing_replicas(replace(binding, record=record._replace(clusters=left)))
        newly = old is not None and (is_placed(old) or _has_less(binding.previous, old.previous))
        failed = record.reason and not record.scheduled
        reason, message = (record.reason, record.message) if failed else (NOT_DECIDED, self._why_not_decided(binding))
        return Unplaced(binding, self.was(binding), newly, missing, str(reason), message)

    def _why_not_decided(self, binding: Binding) -> str:
        if binding.scheduler_name not in self.scheduler_names:
            known = ", ".join(sorted(self.scheduler_names))
            return f"its schedulerName is {binding.scheduler_name!r}, and this configuration serves {known}"
        if binding.spec.suspension and binding.spec.suspension.scheduling:
            return "spec.suspension.scheduling is true"
        return "it is not due, or a PreEnqueue plugin holds it back"


def leaving_of(binding: Binding) -> Targets:
    move = binding.record.move
    return {name: each.replicas for name, each in move.leaving.items()} if move else NOTHING


def is_placed(binding: Binding) -> bool:
    record = binding.record
    return (record.scheduled if record.reason else bool(record.clusters)) and not missing_replicas(binding)


def missing_replicas(binding: Binding) -> int:
    if binding.replicas in binding.previous.values() or binding.replicas == 0 or binding.is_over:
        return 0
    return binding.unplaced(binding.previous)


def _has_less(now: Targets, was: Targets) -> bool:
    return sum(now.values()) < sum(was.values()) or (len(now) < len(was) and not any(was.values()))
