"""Member clusters for tests: real API servers that hold Node and Pod objects, though nothing runs on them.

alder = member("alder")
alder.add_node("n1", cpu="8")
alder.join("--region", "eu")
run_collector()
"""

import sys
from contextlib import ExitStack, closing

import pytest
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.controller.local import ControlPlane, ProcessGroup
from tests.live.server import Server


def a_node(name, *, ready=True, cordoned=False, **allocatable):
    status = {
        "allocatable": {"cpu": "4", "memory": "16Gi", "pods": "110"} | allocatable,
        "conditions": [{"type": "Ready", "status": str(ready)}],
    }
    spec = {"unschedulable": True} if cordoned else {}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "spec": spec, "status": status}


def a_container(name="main", **requests):
    return {"name": name, "image": "none", "resources": {"requests": requests}}


def a_pod(name, node=None, status=None, **requests):
    spec = {"containers": [a_container(**requests)]} | ({"nodeName": node} if node else {})
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec, "status": status or {}}


class Member:
    """Stop it with `plane.stop_api_server()`; the next test that needs it starts it again."""

    def __init__(self, name, plane, server, hub):
        self.name = name
        self.plane = plane
        self.server = server
        self.kubeconfig = plane.kubeconfig
        self._hub = hub

    def add_node(self, name, **settings):
        return self.server.apply(a_node(name, **settings))

    def add_pod(self, name, node=None, **settings):
        return self.server.create(a_pod(name, node, **settings))

    def join(self, *flags):
        return self.command("join", self.name, "--member-kubeconfig", self.kubeconfig, *flags)

    def unjoin(self, *flags):
        return self.command("unjoin", self.name, "--member-kubeconfig", self.kubeconfig, *flags)

    def command(self, *words):
        """Runs a command against the hub, in this process. Returns its output, or raises its UserError."""
        words = [*map(str, words), f"--kubeconfig={self._hub.kubeconfig}"]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def reset(self):
        if self.plane.api_server.poll() is not None:
            self.plane.start_api_server()
        self.server.request("DELETE", "/api/v1/namespaces/default/pods?gracePeriodSeconds=0")
        self.server.request("DELETE", "/api/v1/nodes")
        # Admission wants it for each pod, and no controller-manager is there to make it.
        self.server.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}})


@pytest.fixture(scope="session")
def _member_planes(control_plane):
    """Started when first needed, and then shared."""
    planes = []

    def nth(index):
        if index == len(planes):
            # No controller runs here to take the not-ready taint off a new node.
            flags = ["--disable-admission-plugins=TaintNodesByCondition"]
            planes.append(stack.enter_context(ControlPlane(control_plane.programs, flags)))
        return planes[index]

    with ExitStack() as stack:
        yield nth


@pytest.fixture
def member(_member_planes, control_plane, server):
    """Each call gives another member, with no nodes or pods."""
    members = []

    def new(name):
        plane = _member_planes(len(members))
        members.append(Member(name, plane, stack.enter_context(closing(Server(plane))), control_plane))
        members[-1].reset()
        return members[-1]

    with ExitStack() as stack:
        yield new


@pytest.fixture
def run_collector(control_plane, server):
    """Starts `moorage collect`, quick to react, and returns the process. Later flags win. `.log()` reads its log."""

    def run(*flags, kubeconfig=None):
        quick = ["--period-seconds=0.1", "--grace-seconds=1", f"--kubeconfig={kubeconfig or control_plane.kubeconfig}"]
        return processes.start("collector", [sys.executable, "-m", "moorage", "collect", *quick, *flags])

    with ProcessGroup() as processes:
        run.log = lambda: processes.log_file("collector").read_text(errors="replace")
        yield run
        if processes.log_file("collector").exists():
            print(f"--- moorage collect\n{run.log()[-20_000:]}")
