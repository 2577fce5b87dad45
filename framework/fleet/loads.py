"""What a claim puts on a cluster's nodes, beyond what the cluster's own figures show."""

from collections.abc import Collection

from moorage.framework.fleet.claims import Claim, promises_to
from moorage.framework.fleet.packing import Load
from moorage.framework.fleet.promises import PROMISE_SECONDS, RESIZED, Promises, is_ahead
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster, Resources
from moorage.framework.objects.record import NOTHING

_ALWAYS_COUNTED = {
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("apps/v1", "ReplicaSet"),
    ("batch/v1", "Job"),
}


def loads_of(binding: Binding, units: int, ignored: Collection[str] = (), size: Resources | None = None) -> list[Load]:
    """So many replicas or sets. `size` replaces a replica's requests."""
    loads = []
    for pods, requests, rules in binding.pod_groups:
        requests = size if size and not binding.is_set else requests
        counted = {name: amount for name, amount in requests.items() if name not in ignored} if ignored else requests
        loads.append(Load(pods * units, counted, rules))
    return loads


def declared_loads(claim: Claim, cluster: str) -> tuple[Load, ...]:
    units = claim.units_on(cluster)
    if claim.nomination and (nominated := claim.units(claim.nomination.clusters, cluster)):
        return tuple(loads_of(claim.binding, max(units, nominated)))
    # In a trial an empty load stays, to keep its nodes in mind.
    keeps = units or claim.supposed is not None
    return tuple(loads_of(claim.binding, units, size=_size(claim))) if keeps else ()


def reported_loads(claim: Claim, cluster: Cluster, promises: Promises, now: float) -> tuple[Load, ...]:
    name = cluster.name
    awaited = claim.awaited(name)
    units = awaited + (_unseen(claim, cluster, promises, now) if claim.has_promises else 0)
    if claim.supposed is not None:
        units += claim.units_on(name) - claim._replace(supposed=None).units_on(name)
    if units < 0:
        return shown_loads(claim, name, -units)
    size = None if awaited else _size(claim)
    return tuple(loads_of(claim.binding, units, size=size)) if units else ()


def shown_loads(claim: Claim, cluster: str, units: int) -> tuple[Load, ...]:
    """Takes away so many of the replicas or sets that a Reported cluster's figures show."""
    binding, report = claim.binding, claim.binding.reports.get(cluster)
    shown_on = report.nodes if report and not binding.is_set else NOTHING
    shown = sum(shown_on.values()) or claim.units(binding.record.runs, cluster)
    loads = loads_of(binding, 1, size=claim.size(binding.record))
    return tuple(load._replace(pods=-load.pods * units, shown=load.pods * shown, shown_on=shown_on) for load in loads)


def _size(claim: Claim) -> Resources:
    return claim.binding.requests if claim.supposed and claim.outgrows(claim.supposed) else claim.size(claim.latest)


def _unseen(claim: Claim, cluster: Cluster, promises: Promises, now: float) -> int:
    """Growth on any node ends a promise, so a report of which pods exist is the better guide."""
    name, record = cluster.name, claim.latest
    shown = _pods_shown(claim, cluster)
    if shown is not None and not claim.binding.is_set:
        recent = [promise for promise in promises_to(record, name) if promise.since + PROMISE_SECONDS > now]
        if all(str(promise.since) != record.notes.get(RESIZED) for promise in recent):
            return max(0, min(sum(p.replicas for p in recent), claim.units(record.runs, name) - shown))
    return promises.units_outstanding(claim, name)


def _pods_shown(claim: Claim, cluster: Cluster) -> int | None:
    """How many of its pods the cluster's figures are known to have. None if no report will tell."""
    report, resource = claim.binding.reports.get(cluster.name), claim.binding.spec.resource
    if report is None:
        return 0 if cluster.reports_workloads and (resource.api_version, resource.kind) in _ALWAYS_COUNTED else None
    return 0 if report.pods and is_ahead(claim, cluster.name, cluster) else report.pods
