"""Nodes and pods with more to them, and their summary as the scheduler reads it."""

from moorage.controller.nodes.records import read_node, read_pod
from moorage.controller.nodes.summary import summarise
from moorage.framework import api
from moorage.framework.host import node_rules, read_cluster


def with_spec(obj, **fields):
    return obj | {"spec": obj["spec"] | fields}


def labelled(obj, **labels):
    return obj | {"metadata": obj["metadata"] | {"labels": labels}}


def tainted(node, key="dedicated", effect="NoSchedule"):
    return with_spec(node, taints=[{"key": key, "effect": effect}])


def deleted(obj):
    return obj | {"metadata": obj["metadata"] | {"deletionTimestamp": "2026-01-01T00:00:00Z"}}


def refused(pod):
    condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "no room"}
    return pod | {
        "status": pod["status"] | {"conditions": [condition | {"lastTransitionTime": "2026-01-01T00:00:00Z"}]}
    }


def status_of(nodes, pods=(), **options):
    return summarise([*map(read_node, nodes)], [*filter(None, map(read_pod, pods))], **options)


def nodes_in(status):
    return read_cluster({"metadata": {"name": "member"}, "spec": {}, "status": status}).nodes


def room_for(nodes, requests, claim):
    """`requests` are counted amounts."""
    rows = nodes.layout.resources
    if not requests.keys() <= rows.keys():
        return 0
    fits = nodes.free[rows["pods"]]
    for resource, amount in requests.items():
        fits = fits.clip(max=nodes.free[rows[resource]] // amount)
    return int(fits[nodes.layout.allowed(node_rules(api.parse(api.NodeClaim, claim)))].sum())
