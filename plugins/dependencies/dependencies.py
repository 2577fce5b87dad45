"""Decides a binding after those that it depends on, again when they move, and on their clusters if it asks for that."""

from collections.abc import Iterable

import numpy as np

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    PlacementError,
    Reason,
    Result,
    Targets,
    Verdicts,
    api,
)
from moorage.plugins.lib.graph import cycle_through, dependency_keys, key_beside, placement_seen_by
from moorage.plugins.lib.roster import is_tentative

APART = Result.unresolvable("cluster(s) did not hold a binding that this one must share a cluster with")

_NOTE = "awaitedDependencies"
_SKIP = Result.skip()


def placed_dependencies(handle: Handle, binding: Binding) -> list[tuple[api.Dependency, Targets]]:
    found = ((d, handle.bindings.get(key_beside(binding, d.name))) for d in binding.scheduling.depends_on or ())
    placed = ((dependency, placement_seen_by(handle, binding, other)) for dependency, other in found if other)
    return [(dependency, targets) for dependency, targets in placed if targets is not None]


class Dependencies:
    name = "Dependencies"
    # `observe` wakes exactly the dependents of what changed.
    retry_on = ClusterEvent.NONE

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._dependents = handle.index(dependency_keys)

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.scheduling.depends_on) or _NOTE in binding.record.notes

    def pre_filter(self, state: CycleState, binding: Binding) -> Result | None:
        state.notes.pop(_NOTE, None)
        if not binding.scheduling.depends_on:
            return _SKIP
        if self._dependents[binding.key] and (cycle := cycle_through(binding, self._handle.bindings)):
            names = " -> ".join(self._handle.bindings[key].name for key in cycle)
            raise PlacementError(f"scheduling.dependsOn: forms a cycle: {names}", Reason.INVALID_SPEC)
        if binding.is_scaled_to_zero:
            return _SKIP
        if awaited := [text for d in binding.scheduling.depends_on if (text := self._obstacle(binding, d.name))]:
            # As a note too, or the message would not be written anew when it waits for something else.
            state.notes[_NOTE] = "; ".join(awaited)
            return Result.wait(f"waiting for its dependencies: {state.notes[_NOTE]}")
        return None

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        shared = [fleet.named(targets) for d, targets in placed_dependencies(self._handle, binding) if d.same_cluster]
        return Verdicts.refusing((~np.logical_and.reduce(shared), APART)) if shared else None

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        placed = placed_dependencies(self._handle, binding)
        return ", ".join(f"{d.name} is not there" for d, on in placed if d.same_cluster and cluster.name not in on)

    def observe(self, event: Event) -> None:
        new, old = event.binding, event.old_binding
        if new is None:
            if event.cluster and event.kind & ClusterEvent.SPEC_CHANGED:
                # Its region or zones may have changed, and with them the cost of reaching what runs there.
                self._wake_dependents(self._handle.ledger.bindings_on(event.cluster.name))
        elif not self._dependents[new.key]:
            return
        elif old is None or old.scheduling.depends_on != new.scheduling.depends_on:
            self._wake_all_downstream(new)
        elif _standing(old) != _standing(new):
            self._wake_dependents([new])

    def _obstacle(self, binding: Binding, name: str) -> str:
        dependency = self._handle.bindings.get(key_beside(binding, name))
        if dependency is None:
            return f"{name} does not exist"
        return f"{name} is not placed yet" if placement_seen_by(self._handle, binding, dependency) is None else ""

    def _wake_dependents(self, bindings: Iterable[Binding]) -> None:
        self._handle.wake(dependent.key for binding in bindings for dependent in self._dependents[binding.key])

    def _wake_all_downstream(self, binding: Binding) -> None:
        """An edge came or went, which can make or break a cycle for any of them."""
        seen: dict[str, None] = {}
        frontier = self._dependents[binding.key]
        while frontier:
            if (key := frontier.pop().key) not in seen:
                seen[key] = None
                frontier += self._dependents[key]
        if seen:
            self._handle.wake(seen)


def _standing(binding: Binding) -> tuple[object, ...]:
    return binding.previous, binding.record.scheduled, is_tentative(binding)
