"""A hub and its members with everything running: for tests that are judged by the members' own pods.

with Rig({"alder": [FakeNode("n1", cpu=8)]}) as rig:
    rig.submit(Workload("web", 3, {"cpu": "1"}))
    assert rig.running("web") == {"alder": 3}
"""

import json
import sys
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from importlib.resources import files

from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.controller.local import ControlPlane, Delivery, MemberCluster, Pipeline, together
from tests.live.controller import Controller
from tests.live.server import Server, placement, scheduled_condition
from tests.live.waiting import wait_for

_API_VERSIONS = {"Deployment": "apps/v1", "Job": "batch/v1"}
_BY_ROOM = {
    "replicaSchedulingType": "Divided",
    "replicaDivisionPreference": "Weighted",
    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
}


@dataclass(frozen=True)
class Workload:
    """`pod` adds to the pods' spec, and `spec` to the binding's."""

    name: str
    replicas: int
    requests: dict
    pod: dict = field(default_factory=dict)
    spec: dict = field(default_factory=dict)
    kind: str = "Deployment"

    def binding(self):
        claim = {key: self.pod[key] for key in ("nodeSelector", "tolerations") if key in self.pod}
        spec = {
            "resource": {"apiVersion": _API_VERSIONS[self.kind], "kind": self.kind, **self._identity()},
            "replicas": self.replicas,
            "replicaRequirements": {"resourceRequest": self.requests} | ({"nodeClaim": claim} if claim else {}),
            "placement": {"replicaScheduling": _BY_ROOM},
        }
        kind = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding"}
        return kind | {"metadata": self._identity(), "spec": spec | self.spec}

    def manifest(self, share):
        labels = {"app": self.name}
        container = {"name": "main", "image": "none", "resources": {"limits": self.requests}}
        pod = {"containers": [container]} | self.pod
        if self.kind == "Job":
            spec, pod = {"parallelism": share, "completions": share}, pod | {"restartPolicy": "Never"}
        else:
            spec = {"replicas": share, "selector": {"matchLabels": labels}}
        spec["template"] = {"metadata": {"labels": labels}, "spec": pod}
        return {"apiVersion": _API_VERSIONS[self.kind], "kind": self.kind, "metadata": self._identity(), "spec": spec}

    def _identity(self):
        return {"name": self.name, "namespace": "default"}


class Rig:
    """`server` is a client of the hub, and `servers` has one for each of the `members`."""

    def __init__(self, nodes_by_member, plugin_args=None, collector_flags=()):
        self.hub = ControlPlane()
        self.members = {name: MemberCluster(nodes) for name, nodes in nodes_by_member.items()}
        self.pipeline = Pipeline(self.hub, self.members)
        self._plugin_args = plugin_args or {}
        self._collector_flags = collector_flags
        self._workloads = {}

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(together(self.hub, *self.members.values()))
            self.hub.apply_crds(str(files("moorage") / "crds"))
            self.server = stack.enter_context(closing(Server(self.hub)))
            self.servers = {name: stack.enter_context(closing(Server(m))) for name, m in self.members.items()}
            for name, member in self.members.items():
                self.command("join", name, f"--member-kubeconfig={member.kubeconfig}")
            self.config = self.hub.folder / "scheduler.json"
            profile = {"pluginConfig": [{"name": name, "args": args} for name, args in self._plugin_args.items()]}
            kind = {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulerConfiguration"}
            self.config.write_text(json.dumps(kind | {"profiles": [profile]}))
            self.start_collector(*self._collector_flags)
            self.start_controller()
            stack.enter_context(self.pipeline)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start_collector(self, *flags):
        quick = ("--period-seconds=0.2", f"--kubeconfig={self.hub.kubeconfig}")
        self.collector = self.hub.processes.start(
            "collector", [sys.executable, "-m", "moorage", "collect", *quick, *flags]
        )

    def start_controller(self, *flags):
        flags = (f"--config={self.config}", *flags)
        self.controller = Controller(self.hub.processes, "controller", flags, self.hub.kubeconfig)
        self.controller.wait_ready()

    def logs(self):
        logs = {name: self.hub.processes.log_file(name) for name in ("collector", "controller")}
        return "\n".join(f"--- {name}\n{file.read_text(errors='replace')[-10_000:]}" for name, file in logs.items())

    def command(self, *words, code=0):
        """The standard output of a moorage command, run against the hub in this process."""
        words = [*map(str, words), f"--kubeconfig={self.hub.kubeconfig}"]
        result = CliRunner().invoke(app, words, catch_exceptions=False, env={"COLUMNS": "400"})
        assert result.exit_code == code, result.output
        return result.stdout

    def submit(self, *workloads):
        """Creates or updates their bindings, and has the pipeline deliver them."""
        for workload in workloads:
            self._workloads[workload.name] = workload
            delivery = self.pipeline.deliveries.setdefault(f"default/{workload.name}", Delivery(workload.manifest))
            delivery.manifest = workload.manifest
        self.server.apply(*(workload.binding() for workload in workloads))

    def delivery(self, name):
        """Has the workload's `history` of shares, and its `lowest_ready`."""
        return self.pipeline.deliveries[f"default/{name}"]

    def pods(self, name):
        """The workload's pods on each member, counted as `{(member, "Ready" or the phase): pods}`."""
        return Counter(
            (member, "Ready" if condition(pod, "Ready").get("status") == "True" else pod["status"]["phase"])
            for member, server in self.servers.items()
            for pod in server.request("GET", f"{server.path('Pod')}?labelSelector=app%3D{name}")["items"]
        )

    def running(self, name):
        """Waits until all replicas are placed and Ready, no other pod is left, and the hub knows. Gives the shares."""

        def settled():
            binding = self.server.get("ResourceBinding", name)
            shares, scheduled = placement(binding), scheduled_condition(binding)
            assert sum(shares.values()) == self._workloads[name].replicas, scheduled
            assert self.pods(name) == {(member, "Ready"): share for member, share in shares.items()}
            assert self.delivery(name).lowest_ready is not None
            assert (scheduled["status"], scheduled["observedGeneration"]) == ("True", binding["metadata"]["generation"])
            assert condition(binding, "Running").get("status") == "True", binding["status"]
            return shares

        return wait_for(settled, f"{name} to run")

    def clear(self):
        """Removes all bindings and pods, and waits until every Cluster reports that it is empty."""
        self.server.request("DELETE", self.server.path("ResourceBinding"))
        wait_for(lambda: not any(each.delivered for each in self.pipeline.deliveries.values()), "the workloads to go")
        self.pipeline.deliveries.clear()
        for name, member in self.members.items():
            member.make_pods_ready_after(0)
            self.command("uncordon", name)

        def empty():
            for name, server in self.servers.items():
                assert not server.request("DELETE", server.path("Pod"))["items"]
                status = self.server.get("Cluster", name).get("status", {})
                assert "resourceSummary" in status
                use = [status["resourceSummary"].get(kind, {}).get("pods", "0") for kind in ("allocated", "allocating")]
                assert use == ["0", "0"]
            return True

        wait_for(empty, "the members to be empty")


def condition(obj, kind):
    """The object's condition of this type, or {}."""
    return next((c for c in obj.get("status", {}).get("conditions", []) if c["type"] == kind), {})
