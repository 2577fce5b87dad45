"""A member cluster: a real control plane, kube-scheduler and controllers included, whose nodes are stand-ins."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from moorage.controller.kube.resources import Json
from moorage.controller.local.control_plane import ControlPlane
from moorage.controller.local.programs import Programs

# Without the node lifecycle controller, a node stays Ready with no heartbeat. Nobody would then lift the not-ready
# taint that admission gives to each new node.
_API_SERVER_FLAGS = ("--disable-admission-plugins=TaintNodesByCondition",)
_CONTROLLERS = (
    *("deployment", "replicaset", "statefulset", "daemonset", "job"),
    *("namespace", "serviceaccount", "garbagecollector", "podgc"),
)
_SECONDS_TO_READY = "seconds-to-ready"
_CLIENT_FLAGS = (
    "--kubeconfig=kubeconfig",
    "--secure-port=0",
    "--leader-elect=false",
    "--kube-api-qps=500",
    "--kube-api-burst=500",
)


@dataclass(frozen=True)
class FakeNode:
    """A Ready Node with no machine behind it. Taints are written as for kubectl: `key=value:Effect`."""

    name: str
    cpu: int | str = 4
    memory: str = "64Gi"
    resources: Mapping[str, int | str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    taints: Sequence[str] = ()

    def manifest(self) -> Json:
        amounts = {"cpu": self.cpu, "memory": self.memory, "pods": 110, "ephemeral-storage": "100Gi", **self.resources}
        size = {name: str(amount) for name, amount in amounts.items()}
        labels = {"kubernetes.io/hostname": self.name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
        return {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": self.name, "labels": {**labels, **self.labels}},
            "spec": {"taints": [_taint(text) for text in self.taints]},
            "status": {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]},
        }


class MemberCluster(ControlPlane):
    """Workloads get pods, kube-scheduler binds them, and they turn Ready. No container runs."""

    def __init__(self, nodes: Sequence[FakeNode] = (), programs: Programs | None = None) -> None:
        super().__init__(programs, _API_SERVER_FLAGS)
        self._first_nodes = nodes

    def start_api_server(self) -> None:
        super().start_api_server()
        self._controllers = (
            self._start("kube-controller-manager", *_CLIENT_FLAGS, f"--controllers={','.join(_CONTROLLERS)}"),
            self._start("kube-scheduler", *_CLIENT_FLAGS),
        )

    def stop_api_server(self) -> None:
        """The controllers stop too. Left running, they would back off, and act a minute late after a long outage."""
        for controller in self._controllers:
            controller.kill()
            controller.wait()
        super().stop_api_server()

    def add_nodes(self, *nodes: FakeNode) -> None:
        items = [node.manifest() for node in nodes]
        self.kubectl(
            "create", "--validate=false", "-f-", input=json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
        )

    def remove_node(self, name: str) -> None:
        """Its pods go with it at once. Left to the pod garbage collector, they would stay for about a minute."""
        self.kubectl("delete", "node", name)
        self.kubectl("delete", "pods", "-A", f"--field-selector=spec.nodeName={name}", "--wait=false")

    def make_pods_ready_after(self, seconds: float) -> None:
        """From their start. It holds for those that are not yet ready too, and `math.inf` keeps them so."""
        draft = self.folder / f"{_SECONDS_TO_READY}.new"
        draft.write_text(str(seconds))
        draft.replace(self.folder / _SECONDS_TO_READY)

    def complete_pods(self, job: str, namespace: str = "default") -> None:
        """Lets the pods that this Job is now running succeed."""
        scope = ("-n", namespace)
        running = (f"--selector=batch.kubernetes.io/job-name={job}", "--field-selector=status.phase=Running")
        status = {"phase": "Succeeded", "conditions": [{"type": "Ready", "status": "False", "reason": "PodCompleted"}]}
        if pods := self.kubectl("get", "pods", *scope, *running, "-o=name").stdout.split():
            self.kubectl("patch", *scope, *pods, "--subresource=status", "-p", json.dumps({"status": status}))

    def _start_programs(self) -> None:
        super()._start_programs()
        self.make_pods_ready_after(0)
        command = (sys.executable, "-m", f"{__package__}.kubelet", self.kubeconfig, self.folder / _SECONDS_TO_READY)
        kubelet = self.processes.start("kubelet", command)
        if self._first_nodes:
            self.add_nodes(*self._first_nodes)
        # Admission refuses every pod until the controllers have made this account.
        self.processes.wait_until(
            lambda: self.kubectl("get", "--raw=/api/v1/namespaces/default/serviceaccounts/default", check=False).stdout,
            "kube-controller-manager to start",
            *self._controllers,
            kubelet,
        )


def _taint(text: str) -> Json:
    pair, _, effect = text.rpartition(":")
    key, _, value = pair.partition("=")
    return {"key": key, "value": value, "effect": effect}
