"""The figures of a Cluster's status."""

from collections import Counter
from collections.abc import Collection, Iterable

from moorage.controller.nodes.records import Node, Pod
from moorage.controller.nodes.requests import Json
from moorage.controller.nodes.room import NAMED_NODES, node_room
from moorage.controller.nodes.table import Table
from moorage.framework.api import MAX_COUNT, format_count

__all__ = ["NAMED_NODES", "summarise"]


def summarise(nodes: Collection[Node], pods: Collection[Pod], *, exact: bool = False) -> Json:
    """Changes nothing, so it may run in a thread. With `exact`, the result may be too large to store."""
    table = Table(nodes, pods)
    return {
        "nodeSummary": {"totalNum": len(nodes), "readyNum": sum(node.ready for node in nodes)},
        "podSummary": {
            "terminating": sum(pod.deleting for pod in pods),
            "nominated": sum(bool(pod.nominated) for pod in pods),
        },
        "resourceSummary": _resource_summary(table),
        "nodeRoom": node_room(table, exact=exact),
    }


def _resource_summary(table: Table) -> Json:
    """A node that ordinary pods cannot use is left out, together with the pods that are on it or bound for it."""
    usable = {row for row, node in enumerate(table.nodes) if node.ready and not (node.taints or node.deleting)}

    def total(parts: Iterable[Iterable[tuple[str, int]]]) -> dict[str, str]:
        sums: Counter[str] = Counter()
        for amounts in parts:
            for resource, amount in amounts:
                sums[resource] += amount
        # One absurd request must not make the whole Cluster unreadable.
        return {name: format_count(name, min(sums[name], MAX_COUNT)) for name in table.resources if sums[name]}

    return {
        "allocatable": dict.fromkeys(table.resources, "0") | total(table.nodes[row].allocatable for row in usable),
        "allocated": total(table.bound[row].items() for row in usable),
        "allocating": total(requests for row, requests in table.expected if row in usable),
    }
