"""`moorage get`: the clusters with their use, or the bindings on one."""

import time
from collections.abc import Iterator
from dataclasses import replace

from moorage.controller.escapes import printable
from moorage.controller.kube.resources import Json
from moorage.controller.output.text import columns
from moorage.controller.snapshot.comparison import State, leaving_of
from moorage.controller.snapshot.use import Use, use_in
from moorage.controller.snapshot.view import require_cluster
from moorage.framework import Binding, Cluster, Fleet, Resources, api
from moorage.plugins.operations.cordon import cordon_of
from moorage.plugins.operations.drain import clusters_to_leave

_USUAL = ("cpu", "memory", "pods")
_BINARY_UNITS = {"Pi": 2**50, "Ti": 2**40, "Gi": 2**30, "Mi": 2**20}


def clusters(state: State) -> tuple[list[Json], Iterator[str]]:
    """As data, and as lines of text."""
    fleet = Fleet(state.clusters.values())
    draining = {
        name for binding in state.bindings.values() for name in clusters_to_leave(_with_leaving(binding), fleet)
    }
    uses = use_in(state, state, time.time())
    items: list[Json] = [
        {
            "name": cluster.name,
            "status": _status(cluster, cluster.name in draining),
            "region": cluster.region,
            "usage": cluster.usage.value,
            "bindings": uses[cluster.name].bindings,
            "allocatable": _quantities(uses[cluster.name].size),
            "used": _quantities(uses[cluster.name].used),
        }
        for cluster in fleet
    ]
    rows = [["NAME", "STATUS", "REGION", "BINDINGS", *map(str.upper, _USUAL), "OTHER"]]
    for item in items:
        use = uses[item["name"]]
        other = ",".join(f"{name}={_fraction(use, name)}" for name in sorted(use.size.keys() - {*_USUAL}))
        usual = (f"{_fraction(use, name)} ({use.share(name):.0%})" if name in use.size else "-" for name in _USUAL)
        rows.append([item["name"], ",".join(item["status"]), item["region"] or "-", str(use.bindings), *usual, other])
    return items, _lines(rows)


def bindings_on(state: State, name: str) -> tuple[list[Json], Iterator[str]]:
    placed = [binding for _, binding in sorted(state.bindings.items()) if name in binding.record.runs]
    if not placed:
        require_cluster(name, state.clusters)
    fleet = Fleet(filter(None, [state.clusters.get(name)]))
    items: list[Json] = [
        {
            "kind": binding.kind,
            "namespace": binding.namespace,
            "name": binding.name,
            "replicas": binding.previous.get(name, 0),
            "leavingReplicas": binding.record.runs[name] - binding.previous.get(name, 0),
            "requests": _quantities(_requests(binding, name)),
            "reason": binding.record.reason,
            "leaving": name in clusters_to_leave(binding, fleet) or name in leaving_of(binding),
            "finished": name in binding.finished,
            "ready": binding.running.ready if binding.running else None,
        }
        for binding in placed
    ]
    rows = [["BINDING", "WORKLOAD", "REPLICAS", "READY", "CPU", "MEMORY", "STATUS"]]
    for binding, item in zip(placed, items, strict=True):
        requests = _requests(binding, name)
        sizes = (_rounded(each, requests[each]) if requests.get(each) else "-" for each in ("cpu", "memory"))
        replicas = f"{item['replicas']}/{binding.replicas}" if binding.has_replicas else "-"
        leaving = f"Leaving({item['leavingReplicas']})" if item["leavingReplicas"] else "Leaving" * item["leaving"]
        flags = (binding.record.reason, leaving, "Finished" * item["finished"])
        status = ",".join(filter(None, flags)) or "-"
        rows.append([binding.key, binding.spec.resource.kind, replicas, item["ready"] or "-", *sizes, status])
    if not any(binding.running for binding in placed):
        rows = [row[:3] + row[4:] for row in rows]
    return items, _lines(rows)


def _status(cluster: Cluster, draining: bool) -> list[str]:
    flags = {
        _readiness(cluster): True,
        "Draining" if draining else "Cordoned": cordon_of(cluster),
        "Tainted": any(taint.effect != "PreferNoSchedule" for taint in cluster.taints),
        "Invalid": cluster.problem,
        "Deleting": cluster.deleting,
    }
    return [flag for flag, holds in flags.items() if holds]


def _readiness(cluster: Cluster) -> str:
    if not cluster.ready:
        return "Stale" if cluster.stale else "NotReady"
    return "NeverCollected" if cluster.spec.secret_ref and cluster.ready_since is None else "Ready"


def _with_leaving(binding: Binding) -> Binding:
    record = binding.record
    return replace(binding, record=record._replace(clusters=record.runs)) if record.move else binding


def _requests(binding: Binding, cluster: str) -> Resources:
    each, units = binding.record.requests or binding.requests, binding.units(binding.record.runs[cluster])
    return {resource: amount * units for resource, amount in each.items() if cluster not in binding.finished}


def _quantities(resources: Resources) -> dict[str, str]:
    return {name: api.format_count(name, amount) for name, amount in resources.items()}


def _fraction(use: Use, resource: str) -> str:
    return f"{_rounded(resource, use.used[resource])}/{_rounded(resource, use.size[resource])}"


def _rounded(resource: str, amount: int) -> str:
    """Real nodes report sizes such as 16374512Ki."""
    if resource == "cpu":
        return f"{round(amount / 1000, 2):g}"
    if resource.endswith(("memory", "storage")) or resource.startswith("hugepages-"):
        for suffix, size in _BINARY_UNITS.items():
            if amount >= size:
                return f"{round(amount / size, 1):g}{suffix}"
    return str(amount)


def _lines(rows: list[list[str]]) -> Iterator[str]:
    """Without a last column that is empty."""
    width = None if any(row[-1] for row in rows[1:]) else -1
    return columns([[printable(cell) for cell in row[:width]] for row in rows])
