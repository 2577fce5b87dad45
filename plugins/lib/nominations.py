"""Carrying a nomination from one cycle to the next, so that it is seen through and nobody pays for it twice."""

import zlib
from collections.abc import Collection, Iterable
from dataclasses import replace

from moorage.framework import WAITING_FOR_PREEMPTION, Binding, Cluster, CycleState, Handle, Nomination, Usage, Victim
from moorage.plugins.lib.preemption_rules import is_evictable
from moorage.plugins.lib.shares import units_in

FIGURES = "preemptedAtFigures"
"""The note of what Reported clusters said was in use when room was made on them."""

ADOPTED = "adoptedPreemption"
"""The note of the cluster on which a nomination waits for victims that karmada-scheduler evicted."""
# A victim's eviction task, its pods' termination and its cluster's next report take about this long together.
_KARMADA_PREEMPTION_SECONDS = 120


def find_karmada_preemption(handle: Handle, binding: Binding) -> str | None:
    """Returns the cluster on which karmada-scheduler's victims for `binding` may still be stopping, if any.

    That scheduler stores only a message and the victims' tasks, and its message can outlast the preemption.
    """
    record = binding.record
    if record.nomination or not record.message.startswith(WAITING_FOR_PREEMPTION):
        return None
    is_recent = handle.now() - (record.transition_at or 0) < _KARMADA_PREEMPTION_SECONDS
    tasks = (task for other in handle.bindings.values() for task in other.spec.graceful_eviction_tasks)
    if is_recent or any(task.message.endswith(f" ResourceBinding {binding.key}") for task in tasks):
        return record.message.removeprefix(WAITING_FOR_PREEMPTION)
    return None


def adopt_karmada_preemption(handle: Handle, state: CycleState, binding: Binding) -> Nomination | None:
    """Returns a nomination without victims for as long as karmada-scheduler's victims may need to stop."""
    if cluster := find_karmada_preemption(handle, binding):
        state.notes[ADOPTED] = cluster
        return Nomination({cluster: binding.replicas}, handle.now() + _KARMADA_PREEMPTION_SECONDS)
    if ADOPTED in state.notes and (stored := stored_nomination(handle, binding)):
        return stored
    state.notes.pop(ADOPTED, None)
    return None


def stored_nomination(handle: Handle, binding: Binding) -> Nomination | None:
    nomination = binding.record.nomination
    return nomination if nomination and nomination.expires > handle.now() else None


def reported(handle: Handle, names: Iterable[str]) -> set[str]:
    return {name for name in names if name in handle.fleet and handle.fleet[name].usage is Usage.REPORTED}


def cut_clusters(handle: Handle, victims: Iterable[Victim]) -> set[str]:
    placements = ((victim, handle.ledger.placed(victim.key)) for victim in victims)
    return {name for victim, placed in placements for name, n in placed.items() if victim.keep.get(name) != n}


def still_clearing(handle: Handle, nominees: Iterable[Binding]) -> dict[str, Nomination]:
    """Their nominations, if victims have been cut and the room may not show yet. A new search would evict more."""
    held = {b.key: nomination for b in nominees if (nomination := stored_nomination(handle, b))}
    clusters = {name for nomination in held.values() for name in nomination.clusters}
    pending = {key: {v.key for v in handle.ledger.unshrunk(handle.bindings[key], n)} for key, n in held.items()}
    cut = [v.key for key, nomination in held.items() for v in nomination.victims if v.key not in pending[key]]
    unwritten = any(
        key in handle.bindings and handle.bindings[key].previous != handle.ledger.placed(key) for key in cut
    )
    if not (cut and clusters <= handle.fleet.rows.keys() and (unwritten or reported(handle, clusters))):
        return {}
    for key, nomination in held.items():
        victims = (_as_it_stands(handle, v, clusters) if v.key in pending[key] else v for v in nomination.victims)
        held[key] = replace(nomination, victims=tuple(filter(None, victims)))
    return held


def renewed(handle: Handle, binding: Binding, wanted: Nomination) -> Nomination:
    """The stored nomination if that is all it comes to, so that nothing is written."""
    if stored := stored_nomination(handle, binding):
        pending = handle.ledger.unshrunk(binding, stored)
        if (stored.clusters, pending) == (wanted.clusters, list(wanted.victims)):
            return stored
    # Victims are marked with the expiry of the nomination that cut them, so a new one must not reuse it.
    unmarked = handle.ledger.unshrunk(binding, replace(wanted, expires=0))
    while handle.ledger.unshrunk(binding, wanted) != unmarked:
        wanted = replace(wanted, expires=wanted.expires + 1)
    return wanted


def noted(handle: Handle, state: CycleState, binding: Binding, nomination: Nomination) -> Nomination:
    if nomination.victims and len(handle.ledger.unshrunk(binding, nomination)) == len(nomination.victims):
        names = sorted(reported(handle, cut_clusters(handle, nomination.victims)))
        if names and nomination != binding.record.nomination:
            state.notes[FIGURES] = " ".join(_figures(handle.fleet[name]) for name in names)
    return nomination


def awaits_figures(handle: Handle, binding: Binding) -> bool:
    """Whether its nomination ran out on a cluster that has not reported since. More evictions would not show either."""
    note, last = binding.record.notes.get(FIGURES), binding.record.nomination
    if not note or stored_nomination(handle, binding):
        return False
    if last and len(handle.ledger.unshrunk(binding, last)) == len(last.victims):
        return False
    clusters = ((handle.fleet.get(entry.partition("=")[0]), entry) for entry in note.split())
    return any(c and c.ready and c.usage is Usage.REPORTED and _figures(c) == entry for c, entry in clusters)


def _figures(cluster: Cluster) -> str:
    return f"{cluster.name}={zlib.crc32(repr(sorted(cluster.used.items())).encode()):08x}"


def _as_it_stands(handle: Handle, victim: Victim, nominated: Collection[str]) -> Victim | None:
    """A victim may have moved, gained a budget or been suspended since it was chosen, while the scheduler was down."""
    binding, placed = handle.bindings[victim.key], handle.ledger.placed(victim.key)
    keep = victim.keep
    if keep or not binding.scheduling.gang:
        keep = {name: n for name, n in placed.items() if name not in nominated}
        keep |= {name: min(n, victim.keep[name]) for name, n in placed.items() if name in victim.keep.keys() - keep}
    if not all(is_evictable(binding, name) for name, count in placed.items() if keep.get(name) != count):
        return None
    return replace(victim, keep=keep) if units_in(binding, keep) >= (binding.scheduling.min_available or 0) else None
