"""The metrics of each cluster and each Queue, and of moves. No label takes a value that a binding supplies."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from moorage.controller.observability.survey import Sample
from moorage.controller.scheduler.census import REASONS, Census
from moorage.framework import Cluster, api
from moorage.framework.host import Ledger, Scheduler

MOST_RESOURCES = 8

_USUAL = ("cpu", "memory", "pods")
# Not `cluster`, which many setups put on every series to say which Prometheus it came from.
_CLUSTER, _QUEUE = ("cluster_name",), ("queue",)

GAUGES = {
    "moorage_cluster_ready": ("1 while the cluster is Ready.", _CLUSTER),
    "moorage_cluster_report_stale": ("1 while the cluster's collector is silent.", _CLUSTER),
    "moorage_cluster_allocatable": ("The cluster's size, in cores, bytes or pieces.", (*_CLUSTER, "resource")),
    "moorage_cluster_free": ("Its size less its use, by the ledger.", (*_CLUSTER, "resource")),
    "moorage_cluster_placed_replicas": ("Replicas that belong there and have not finished.", _CLUSTER),
    "moorage_cluster_ready_replicas": ("Placed replicas that are reported ready.", _CLUSTER),
    "moorage_cluster_stuck_replicas": ("Placed replicas whose pods no node takes.", _CLUSTER),
    "moorage_cluster_leaving_replicas": ("Replicas that run there until their move ends.", _CLUSTER),
    "moorage_quota_used": ("What the Queue's placed bindings request.", (*_QUEUE, "resource")),
    "moorage_quota_guaranteed": ("What the Queue is entitled to.", (*_QUEUE, "resource")),
    "moorage_quota_max": ("The most that the Queue may use.", (*_QUEUE, "resource")),
    "moorage_quota_waiting_bindings": ("The Queue's bindings that wait to be placed.", _QUEUE),
    "moorage_moves_in_flight": ("Bindings that have replicas leaving.", ("reason",)),
    "moorage_oldest_move_age_seconds": ("How long replicas have been leaving, at most.", ()),
}


def fleet_samples(scheduler: Scheduler, census: Census) -> Iterator[list[Sample]]:
    """Object by object. Each step must be taken between cycles, and the fleet may change from one to the next."""
    handle = scheduler.handle
    now = handle.now()
    yield [
        *(Sample("moorage_moves_in_flight", (reason,), census.moves.get(reason, 0)) for reason in REASONS),
        Sample("moorage_oldest_move_age_seconds", (), max(0, now - min(census.leaving_since, default=now))),
    ]
    for name in list(handle.fleet.names):
        if cluster := handle.fleet.get(name):
            yield [*_of_cluster(cluster, census), *_of_room(name, scheduler.ledger)]
    for queue in handle.queues.values():
        yield list(_of_queue(queue))


def _of_cluster(cluster: Cluster, census: Census) -> Iterator[Sample]:
    name, labels = cluster.name, (cluster.name,)
    yield Sample("moorage_cluster_ready", labels, cluster.ready)
    yield Sample("moorage_cluster_report_stale", labels, cluster.stale)
    for state in ("placed", "leaving"):
        yield Sample(f"moorage_cluster_{state}_replicas", labels, census.replicas.get((name, state), 0))
    # Where nobody reports, 0 would say that nothing runs.
    if (cluster.reports_workloads and not cluster.reports_lost_at) or (name, "reported") in census.replicas:
        for state in ("ready", "stuck"):
            count = census.replicas.get((name, state), 0) if cluster.ready else 0
            yield Sample(f"moorage_cluster_{state}_replicas", labels, count)


def _of_room(name: str, ledger: Ledger) -> Iterator[Sample]:
    size, use = ledger.size_of(name), ledger.use_of(name)
    for resource in _shown(resource for resource, amount in size.items() if amount > 0):
        free = size[resource] - max(0, use.get(resource, 0))
        yield _amount("moorage_cluster_allocatable", name, resource, size[resource])
        yield _amount("moorage_cluster_free", name, resource, free)


def _of_queue(queue: api.Queue) -> Iterator[Sample]:
    name, spec = queue.metadata.name, queue.spec or api.QueueSpec()
    # Not all that the status lists, since a binding may ask for any resource.
    resources = _shown({*_USUAL, *spec.guaranteed, *spec.max})
    for metric, limits in (("moorage_quota_guaranteed", spec.guaranteed), ("moorage_quota_max", spec.max)):
        yield from (_amount(metric, name, r, api.count(r, limits[r])) for r in resources if r in limits)
    if queue.status:
        yield Sample("moorage_quota_waiting_bindings", (name,), queue.status.pending)
        for resource in resources:
            with suppress(ValueError):
                used = api.parse_quantity(queue.status.used.get(resource, "0"))
                yield _amount("moorage_quota_used", name, resource, api.count(resource, used))


def _shown(resources: Iterable[str]) -> list[str]:
    """The usual ones first, then devices such as GPUs."""
    return sorted(resources, key=lambda name: (name not in _USUAL, "/" not in name, name))[:MOST_RESOURCES]


def _amount(metric: str, name: str, resource: str, counted: int) -> Sample:
    return Sample(metric, (name, resource), counted / 1000 if resource == "cpu" else counted)
