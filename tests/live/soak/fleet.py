"""The soak's members, and the workloads that come to them. Without any one member or node, only GPUs are short."""

from dataclasses import replace

from moorage.controller.local import FakeNode
from tests.controller.commands.daytwo.support import terms
from tests.live.rig import Workload
from tests.live.soak.history import Ask

GPU = "nvidia.com/gpu"
HOME = "alder"
_ARM = {"kubernetes.io/arch": "arm64"}


def _nodes(name, count, **settings):
    return [FakeNode(f"{name}-{number}", **settings) for number in range(count)]


_CONTROL = _nodes("control", 1, cpu=32, taints=["node-role.kubernetes.io/control-plane:NoSchedule"])
_ARM_NODE = _nodes("arm", 1, cpu=8, labels=_ARM, taints=["arm:NoSchedule"])
_GPU_NODES = _nodes("gpu", 2, resources={GPU: 2})
NODES = {
    "alder": [*_CONTROL, *_nodes("small", 4, cpu=5), *_ARM_NODE, *_GPU_NODES],
    "birch": [*_nodes("big", 2, cpu=48), *_GPU_NODES[:1]],
    "cedar": [*_CONTROL, *_nodes("big", 1, cpu=48), *_nodes("small", 2, cpu=5), *_ARM_NODE],
}
GPUS = sum(node.resources.get(GPU, 0) for nodes in NODES.values() for node in nodes)

_BY_ROOM = Workload("", 0, {}).binding()["spec"]["placement"]
_SMALL = {"cpu": "200m"}


def _on(clusters):
    return {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": clusters, "maxGroups": clusters}]}


def _shape(name, most, requests=_SMALL, placement=_BY_ROOM, pod=None, kind="Deployment", **spec):
    """Only work on GPUs is below a preemptor."""
    priority = {"schedulePriority": {"priority": 1 if GPU in requests else 9}}
    return Workload(name, most, requests, pod or {}, {"placement": placement} | priority | spec, kind)


# `replicas` is the most that each may have.
SERVICES = [
    _shape("web", 8),
    _shape("wide", 4, {"cpu": "6"}),
    _shape("arm", 4, pod={"nodeSelector": _ARM, "tolerations": [{"key": "arm", "operator": "Exists"}]}),
    _shape("apart", 6),
    _shape("even", 6, placement={"replicaScheduling": {"replicaSchedulingType": "Divided"}}),
    _shape("single", 4, placement=_BY_ROOM | _on(1)),
    _shape("pair", 3, placement={"replicaScheduling": {"replicaSchedulingType": "Duplicated"}} | _on(2)),
    _shape("homing", 4, placement=_BY_ROOM | terms(*NODES), scheduling={"failBackAfterSeconds": 1}),
    _shape("batch", GPUS, {GPU: "1"}, scheduling={"allowPartial": True}),
]
# A Job's completions cannot be changed, so it must never be split or shrunk.
JOBS = [
    _shape("report", 2, placement=_BY_ROOM | _on(1), kind="Job"),
    _shape("train", 1, {GPU: "1"}, kind="Job"),
]
_PREEMPTS = {"preemptionPolicy": "PreemptLowerPriority"}
URGENT = _shape("urgent", 3, {GPU: "1"}, schedulePriority={"priority": 5}, scheduling=_PREEMPTS)


def instance(shape, number, replicas):
    name = f"{shape.name}-{number}"
    alone = {"labelSelector": {"matchLabels": {"app": name}}, "topologyKey": "kubernetes.io/hostname"}
    apart = {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [alone]}}}
    return replace(shape, name=name, replicas=replicas, pod=apart if shape.name == "apart" else shape.pod)


def shape_of(name):
    return next(shape for shape in (*SERVICES, *JOBS, URGENT) if name.startswith(f"{shape.name}-"))


def ask_for(workload):
    shape = shape_of(workload.name)
    pods = workload.replicas * (2 if shape.name == "pair" else 1)
    return Ask(workload.name, pods, shape in JOBS, GPU in shape.requests, shape is URGENT)
