"""`--nodes CLUSTER=FILE`: a dump of a member's nodes and pods, in place of the collector's report."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from moorage.controller.errors import UserError
from moorage.controller.kube.resources import Json, object_key
from moorage.controller.manifests.core_checks import check_node, check_pod
from moorage.controller.manifests.document import FileError
from moorage.controller.manifests.long_lists import Item, read_items
from moorage.controller.manifests.sources import STDIN, source_name
from moorage.controller.nodes.records import Node, Pod, Workload, read_node, read_pod
from moorage.controller.nodes.summary import summarise
from moorage.controller.output.text import note, some_of
from moorage.controller.snapshot.objects import Snapshot
from moorage.controller.snapshot.view import require_cluster
from moorage.framework import Usage, api
from moorage.framework.host import MOST_RESOURCES, USAGE

_COMMAND = "`kubectl get nodes,pods -A -o json`"


def dump_paths(flags: Sequence[str], files: Sequence[str]) -> dict[str, str]:
    """By cluster. `files` are those of -f."""
    paths: dict[str, str] = {}
    for flag in flags:
        cluster, _, path = flag.partition("=")
        if not (cluster and path):
            raise UserError(f"--nodes: must be CLUSTER=FILE, such as edge=edge.json, found {flag!r}")
        if cluster in paths:
            raise UserError(f"--nodes: cluster {cluster!r} is given twice. Put its nodes and pods in one file.")
        if path == STDIN and STDIN in (*files, *paths.values()):
            raise UserError("--nodes: standard input can be read only once. Put one of the inputs in a file.")
        paths[cluster] = os.path.expanduser(path)  # noqa: PTH111 - Path would turn ./- into standard input.
    return paths


def apply_dumps(paths: Mapping[str, str], *snapshots: Snapshot) -> None:
    """Changes the snapshots' objects."""
    clusters = [cluster for snapshot in snapshots for cluster in snapshot.clusters]
    for name in paths:
        try:
            require_cluster(name, {*map(object_key, clusters)})
        except UserError as error:
            raise UserError(f"--nodes: {error}") from None
    for name, path in paths.items():
        nodes, pods = _read(path)
        status = summarise(nodes, pods, exact=True)
        if left_out := {r for node in nodes for r, _ in node.allocatable}.difference(status["nodeRoom"]["resources"]):
            note(f"{name}: only {MOST_RESOURCES} resources are counted, so it has no {some_of(sorted(left_out))}")
        for cluster in clusters:
            if object_key(cluster) == name:
                meta = cluster["metadata"]
                meta["annotations"] = (meta.get("annotations") or {}) | {USAGE: Usage.REPORTED.value}
                cluster["status"] = (cluster.get("status") or {}) | status
        _name_nodes([binding for snapshot in snapshots for binding in snapshot.bindings], name, pods)


def _read(path: str) -> tuple[list[Node], list[Pod]]:
    source = source_name(path)
    nodes: dict[str, Node] = {}
    pods: dict[str, Pod | None] = {}
    others: Counter[str] = Counter()
    for item in read_items(path):
        try:
            if item.kind == "Node":
                node = read_node(check_node(item.value))
                nodes[_new(node.name, nodes)] = node
            elif item.kind == "Pod":
                pods[_new(object_key(item.value), pods)] = read_pod(check_pod(item.value))
            else:
                others[item.kind] += 1
        except api.InvalidObject as error:
            raise _located(item, error) from None
    rest = some_of([f"{count} {kind}" for kind, count in (others + Counter(Pod=len(pods) * (not nodes))).items()])
    if not nodes:
        found = f"holds no Node, only {rest}" if rest else "is empty"
        raise UserError(f"{source}: {found}. --nodes takes what {_COMMAND} prints.")
    if others:
        note(f"{source}: skipped {rest}: --nodes reads only Nodes and Pods")
    if not pods:
        note(f"{source}: holds no Pod, so every node counts as empty. {_COMMAND} prints both")
    return [*nodes.values()], [*filter(None, pods.values())]


def _new(key: str, seen: Mapping[str, object]) -> str:
    if key in seen:
        raise api.InvalidObject((), "duplicate object. Give a dump of one cluster, once.")
    return key


def _located(item: Item, error: api.InvalidObject) -> FileError:
    meta = item.value.get("metadata")
    name = meta.get("name") if isinstance(meta, dict) else None
    subject = f"{item.kind} {name[:253]!r}" if isinstance(name, str) else item.kind
    return FileError(item.document.source, item.document.line((*item.place, *error.location)), f"{subject}: {error}")


def _name_nodes(bindings: list[Json], cluster: str, pods: list[Pod]) -> None:
    """Only in a report that has a status: a new one would also say that the workload is there, and how it fares."""
    by_workload: dict[Workload, list[str]] = defaultdict(list)
    for pod in pods:
        for workload in pod.workloads if pod.node and not pod.deleting else ():
            by_workload[workload].append(pod.node)
    for binding in bindings:
        resource = (binding.get("spec") or {}).get("resource") or {}
        namespace = resource.get("namespace") or binding["metadata"].get("namespace", "")
        found = by_workload.get(Workload(namespace, resource.get("kind", ""), resource.get("name", "")))
        for report in (binding.get("status") or {}).get("aggregatedStatus") or ():
            if found and report.get("clusterName") == cluster and report.get("status"):
                report["status"] = report["status"] | {"nodes": dict(sorted(Counter(found).items()))}
