"""Keeps other work off a cluster while a preemptor's pods have yet to be bound to the nodes that were cleared for them.

The member does not know which nodes those are. Its scheduler favours empty ones, so smaller pods would go just there.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from moorage.framework import UNLIMITED, Binding, Cluster, ClusterEvent, CycleState, Event, Fleet, Handle, Ints, Targets
from moorage.plugins.lib.limits import note_limit
from moorage.plugins.lib.roster import gang_of

NOTE = "clearedNodes"
"""`UNTIL CLUSTER ...`"""

# In case its pods are never delivered.
_MOST_SECONDS = 120


class ClearedNodes:
    name = "ClearedNodes"
    # `observe` wakes exactly those that it has kept out.
    retry_on = ClusterEvent.NONE

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._kept_out: set[str] = set()
        # The ledger has a note from Reserve only once its write has ended.
        self._unwritten: dict[str, str] = {}

    def applies_to(self, binding: Binding) -> bool:
        return bool(self._unwritten or self._handle.ledger.noted(NOTE) or self._handle.ledger.nominees())

    def plan(self, state: CycleState, binding: Binding) -> None:
        if NOTE in state.notes and not self._handle.ledger.in_trial:
            self._unwritten.pop(binding.key, None)
        until, clusters = _read(state.notes.get(NOTE, ""))
        if until > self._handle.now() and not all(_is_bound(binding, name) for name in clusters):
            state.retry_at(until)
        else:
            state.notes.pop(NOTE, None)

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        if not (binding.requests and (closed := dict(self._closed_to(binding)))):
            return None
        self._kept_out.add(binding.key)
        state.retry_at(self._handle.now() + _MOST_SECONDS)
        room = np.where(fleet.named(closed), 0, UNLIMITED)
        note_limit(state, "nodes that were cleared for another binding are kept for it on", room)
        return room

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        preemptor = dict(self._closed_to(binding)).get(cluster.name)
        return f"nodes were cleared there for {preemptor}, whose pods are not bound yet" if preemptor else ""

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        nomination = binding.record.nomination
        if nomination and nomination.victims and (clusters := self._watched(targets.keys() & nomination.clusters)):
            state.notes[NOTE] = " ".join([str(int(self._handle.now()) + _MOST_SECONDS), *clusters])
            self._unwritten[binding.key] = state.notes[NOTE]

    def unreserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        self._unwritten.pop(binding.key, None)

    def observe(self, event: Event) -> None:
        is_removed = event.kind is ClusterEvent.BINDING_REMOVED
        old, new = (event.binding, None) if is_removed else (event.old_binding, event.binding)
        if old and new is None:
            self._unwritten.pop(old.key, None)
        if new and NOTE in new.record.notes:
            # A turn sets its alarm, or drops the note.
            is_news = not old or NOTE not in old.record.notes or old.reports != new.reports
            self._handle.wake([new.key] if is_news else [])
        elif old and (NOTE in old.record.notes or (old.record.nomination and not (new and new.record.nomination))):
            self._handle.wake(sorted(self._kept_out))
            self._kept_out.clear()

    def _closed_to(self, binding: Binding) -> Iterator[tuple[str, str]]:
        """Each such cluster, with its preemptor. Preemptors do not wait for each other."""
        ledger, bindings, gang = self._handle.ledger, self._handle.bindings, gang_of(binding)
        if binding.record.nomination:
            return
        notes = {key: _read(note) for key, note in (*ledger.noted(NOTE).items(), *self._unwritten.items())}
        cleared = {
            key: names for key, (until, names) in notes.items() if key in bindings and until > self._handle.now()
        }
        for nominee in ledger.nominees():
            if (nomination := ledger.nomination(nominee.key)) and nomination.victims:
                cleared[nominee.key] = list(nomination.clusters)
        for key, clusters in cleared.items():
            other = bindings[key]
            if key != binding.key and other.priority >= binding.priority and not (gang and gang_of(other) == gang):
                yield from ((n, key) for n in self._watched(clusters) if ledger.nodes.may_share(other, binding, n))

    def _watched(self, names: Iterable[str]) -> list[str]:
        fleet = self._handle.fleet
        return sorted(
            name for name in names if name in fleet and fleet[name].node_source and fleet[name].reports_workloads
        )


def _read(note: str) -> tuple[int, list[str]]:
    until, *clusters = note.split() or [""]
    return int(until[:11]) if until.isdecimal() else 0, clusters


def _is_bound(binding: Binding, cluster: str) -> bool:
    report, share = binding.reports.get(cluster), binding.previous.get(cluster)
    if share is None or (report and report.finished):
        return True
    if report is None:
        return False
    # Pods that no node has looked at yet are not counted as refused.
    bound = max(report.ready_replicas or 0, sum(report.nodes.values()))
    return bound >= share if binding.has_replicas else report.healthy
