"""A member's nodes and pods, and its Cluster as a collector would report it."""

import random

from benchmarks import workload
from moorage.controller.kube.resources import Json
from moorage.controller.local import FakeNode
from moorage.controller.nodes.records import read_node, read_pod
from moorage.controller.nodes.summary import summarise

# Cores, architecture and taints.
_KINDS = ((32, "amd64", ("dedicated=batch:NoSchedule",)), (64, "amd64", ()), (96, "amd64", ()), (64, "arm64", ()))
_REPORTING = {
    "type": "WorkloadsReported",
    "status": "True",
    "reason": "Reported",
    "message": "",
    "lastTransitionTime": "2026-01-01T00:00:00Z",
}


def nodes(count: int) -> list[Json]:
    """Of four kinds, one of them tainted."""
    made = []
    for number in range(count):
        cores, architecture, taints = _KINDS[number % len(_KINDS)]
        labels = {"kubernetes.io/arch": architecture}
        made.append(FakeNode(f"node-{number:04d}", cores, f"{4 * cores}Gi", labels=labels, taints=taints).manifest())
    return made


def pods(on: list[Json], seed: object) -> list[Json]:
    """One on each node, which takes 10% to 60% of it, so that no two nodes have the same left."""
    dice, made = random.Random(f"pods {seed}"), []
    for node in on:
        name, millicores = node["metadata"]["name"], int(node["status"]["capacity"]["cpu"]) * dice.randrange(100, 600)
        requests = {"cpu": f"{millicores}m", "memory": f"{4 * millicores}Mi"}
        spec = {
            "nodeName": name,
            "containers": [{"name": "main", "image": "none", "resources": {"requests": requests}}],
        }
        made.append({"metadata": {"name": f"on-{name}", "namespace": "default"}, "spec": spec, "status": {}})
    return made


def figures(its_nodes: list[Json], its_pods: list[Json]) -> Json:
    return summarise([read_node(node) for node in its_nodes], [read for pod in its_pods if (read := read_pod(pod))])


def cluster(number: int, reported: Json) -> Json:
    made = workload.cluster(number)
    made["metadata"]["annotations"] = {"moorage.dev/usage": "Reported"}
    made["status"] |= reported | {"conditions": [*made["status"]["conditions"], _REPORTING]}
    return made
