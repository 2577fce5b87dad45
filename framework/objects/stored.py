"""Between a Record and the fields that hold it: status when standalone; spec and annotations on Karmada."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import orjson

from moorage.framework import api
from moorage.framework.objects.limits import RECORDED_RESOURCES, first_keys
from moorage.framework.objects.progress import PROGRESS_FIELDS
from moorage.framework.objects.record import (
    NO_RECORD,
    NOTHING,
    Leaving,
    Move,
    Nomination,
    Promise,
    Record,
    Targets,
    Victim,
)
from moorage.framework.objects.running import Running, with_running
from moorage.framework.objects.spec_moves import told_apart

APPLIED_PLACEMENT = "policy.karmada.io/applied-placement"
STATE = "moorage.dev/state"
"""Holds what Karmada's schema has no field for: `{"appliedPlacement": ..., "nominated": ...}`, as in our status."""
SCHEDULED = "Scheduled"

_NOTHING_APPLIED = api.AppliedPlacement()


def read_record(
    meta: api.ObjectMeta,
    spec_clusters: tuple[api.TargetCluster, ...],
    own_tasks: tuple[api.GracefulEvictionTask, ...],
    status: api.BindingStatus,
    has_status_clusters: bool,
    in_spec: bool,
) -> Record:
    """Until `status.clusters` exists, Karmada's fields are read instead; with `in_spec` they always are."""
    in_status = has_status_clusters and not in_spec
    extras = status if in_status else _annotated_state(meta.annotations.get(STATE))
    applied = extras.applied_placement or _NOTHING_APPLIED
    condition = _scheduled_condition(status)
    # A placement that was carried over without being due has no condition.
    looked_at = condition.observed_generation if condition else status.scheduler_observed_generation
    generation = looked_at if in_status else 0
    entries = status.clusters if in_status else spec_clusters
    clusters = _targets(entries)
    counts = _targets(extras.leaving)
    leaving = {each.name: Leaving(counts[each.name], int(_epoch(each.since) or 0)) for each in extras.leaving}
    # Where others have removed all that was leaving, a move is left for the next write to strike out.
    has_move = bool(leaving or (own_tasks and not in_status))
    if has_move and not in_status:
        # If another scheduler has decided since, all that it lists is its placement.
        ours, latest = extras.last_scheduled_time, status.last_scheduled_time
        still_leaving = {} if ours and latest and latest > ours else leaving
        clusters, leaving = told_apart(clusters, own_tasks, still_leaving, _targets(extras.clusters))
    record = Record(
        clusters=clusters,
        reason=sys.intern(condition.reason) if condition else "",
        message=sys.intern(condition.message) if condition else "",
        transition_at=_epoch(condition.last_transition_time) if condition else None,
        # Karmada's condition names no generation, so a new one is no reason to write it again.
        generation=meta.generation if in_spec else generation,
        observed_generation=status.scheduler_observed_generation,
        term=status.scheduler_observing_affinity_name,
        scheduled_at=_epoch(status.last_scheduled_time),
        applied_placement=sys.intern(applied.placement or meta.annotations.get(APPLIED_PLACEMENT, "")),
        requests=first_keys(applied.requests, RECORDED_RESOURCES) or NOTHING,
        promises=tuple(sorted(map(_promise, applied.promises), key=lambda promise: promise.cluster)),
        notes=applied.notes or NOTHING,
        nomination=_nomination(extras.nominated) if extras.nominated else None,
        move=_move(leaving, applied.move) if has_move else None,
        components=next((entry.components for entry in entries if entry.components), ()),
    )
    return NO_RECORD if record == NO_RECORD else record


def condition_json(record: Record) -> dict[str, Any]:
    return {
        "type": SCHEDULED,
        "status": str(record.scheduled),
        "reason": str(record.reason),
        "message": record.message,
        "lastTransitionTime": api.format_time(record.transition_at or 0),
    }


def state_json(record: Record) -> dict[str, Any]:
    """The value of the STATE annotation, before it is encoded; empty if there is nothing to keep."""
    state: dict[str, Any] = {}
    if applied := _applied_json(record):
        state["appliedPlacement"] = applied
    if record.nomination:
        state["nominated"] = _nomination_json(record.nomination)
    if record.move:
        state["leaving"] = _leaving_json(record.move)
        state["clusters"] = targets_json({n: count for n, count in record.clusters.items() if n in record.move.leaving})
        if record.scheduled_at:
            state["lastScheduledTime"] = api.format_time(record.scheduled_at)
    return state


def status_json(
    record: Record, other_conditions: Iterable[Mapping[str, Any]], running: Running | None = None
) -> dict[str, Any]:
    """Our part of a standalone status, less `decision`. A field that must go is absent."""
    conditions, applied = with_running(other_conditions, running), _applied_json(record)
    if record.reason:
        conditions.append(condition_json(record) | {"observedGeneration": record.generation})
    optional = {
        "leaving": record.move and _leaving_json(record.move),
        "conditions": conditions,
        "ready": running and running.ready,
        "schedulerObservedGeneration": record.observed_generation,
        "schedulerObservingAffinityName": record.term,
        "lastScheduledTime": record.scheduled_at and api.format_time(record.scheduled_at),
        "appliedPlacement": {"placement": record.applied_placement} | applied if record.applied_placement else applied,
        "nominated": record.nomination and _nomination_json(record.nomination),
    }
    return {"clusters": targets_json(record.clusters, record.components)} | _present(optional)


STATUS_FIELDS = (
    "clusters",
    "leaving",
    "conditions",
    "ready",
    "schedulerObservedGeneration",
    "schedulerObservingAffinityName",
    "lastScheduledTime",
    "appliedPlacement",
    "nominated",
    *PROGRESS_FIELDS,
)
"""Every field that follows from a record."""


def targets_json(targets: Targets, components: Sequence[api.TargetComponent] = ()) -> list[dict[str, Any]]:
    """Returns one cluster entry for each of `targets`, in name order. Each entry lists `components`, if any."""
    entries: list[dict[str, Any]] = [
        {"name": name, "replicas": count} if count else {"name": name} for name, count in sorted(targets.items())
    ]
    return [entry | {"components": [*map(api.dump, components)]} for entry in entries] if components else entries


def _applied_json(record: Record) -> dict[str, Any]:
    applied: dict[str, Any] = {}
    if record.requests:
        applied["requests"] = dict(record.requests)
    if record.promises:
        applied["promises"] = [
            _present({"cluster": cluster, "replicas": replicas, "since": api.format_time(since), "used": dict(used)})
            for cluster, replicas, since, used in record.promises
        ]
    if record.notes:
        applied["notes"] = dict(record.notes)
    if move := record.move:
        not_before = move.not_before and api.format_time(move.not_before)
        applied["move"] = _present({"reason": move.reason, "notBefore": not_before}) | {"replicas": move.replicas}
    return applied


def _leaving_json(move: Move) -> list[dict[str, Any]]:
    return [
        _present({"name": name, "replicas": replicas, "since": api.format_time(since)})
        for name, (replicas, since) in sorted(move.leaving.items())
    ]


def _nomination_json(nomination: Nomination) -> dict[str, Any]:
    return {
        "clusters": targets_json(nomination.clusters),
        "expires": api.format_time(nomination.expires),
        "victims": [_victim_json(victim) for victim in nomination.victims],
    }


def _victim_json(victim: Victim) -> dict[str, Any]:
    namespace, _, name = victim.key.rpartition("/")
    return _present({"namespace": namespace, "name": name, "uid": victim.uid, "keep": targets_json(victim.keep)})


def _present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _annotated_state(text: str | None) -> api.BindingStatus:
    try:
        return api.parse(api.BindingStatus, orjson.loads(text)) if text else _NO_STATE
    except ValueError:
        # It holds no placement, only bookkeeping that the next decision writes anew.
        return _NO_STATE


_NO_STATE = api.BindingStatus()


def _scheduled_condition(status: api.BindingStatus) -> api.Condition | None:
    for condition in status.conditions:
        if condition.type == SCHEDULED:
            return condition
    return None


def _promise(stored: api.Promise) -> Promise:
    return Promise(stored.cluster, stored.replicas, int(stored.since.timestamp()), tuple(sorted(stored.used.items())))


def _targets(entries: Iterable[api.TargetCluster | api.Leaving]) -> Targets:
    targets: dict[str, int] = {}
    for entry in entries:
        targets[sys.intern(entry.name)] = targets.get(entry.name, 0) + entry.replicas
    return targets or NOTHING


def _move(leaving: Mapping[str, Leaving], stored: api.Move | None) -> Move:
    """Without its record, it waits for every replica."""
    stored = stored or api.Move(replicas=api.MAX_COUNT)
    return Move(stored.reason, leaving, stored.replicas, int(_epoch(stored.not_before) or 0))


def _nomination(stored: api.Nomination) -> Nomination:
    victims = (Victim(binding_key(v.namespace, v.name), v.uid, _targets(v.keep)) for v in stored.victims)
    return Nomination(_targets(stored.clusters), stored.expires.timestamp(), tuple(victims))


def binding_key(namespace: str, name: str) -> str:
    return f"{namespace}/{name}" if namespace else name


def _epoch(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
