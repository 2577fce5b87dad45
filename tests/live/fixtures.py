"""Fixtures for tests on the real API server."""

from contextlib import closing
from importlib.resources import files

import pytest

from moorage.controller.local import ControlPlane, ProcessGroup
from tests.live.controller import Controller
from tests.live.fault_proxy import FaultProxy
from tests.live.server import Server


@pytest.fixture(scope="session")
def control_plane():
    """One for each pytest process, with our CRDs. A test that stops or changes it puts it back as it was."""
    with ControlPlane() as plane:
        plane.apply_crds(str(files("moorage") / "crds"))
        yield plane


@pytest.fixture
def server(control_plane):
    with closing(Server(control_plane)) as client:
        yield client
        client.wipe()


@pytest.fixture
def run_controller(control_plane, server):
    """Starts `moorage run` with the given flags. It asks for `server` so that controllers end before the wipe."""
    started = []

    def run(*flags, kubeconfig=None, env=None, wait=True):
        name = f"controller-{len(started)}"
        controller = Controller(processes, name, flags, kubeconfig or control_plane.kubeconfig, env)
        started.append(controller)
        if wait:
            controller.wait_ready()
        return controller

    with ProcessGroup() as processes:
        yield run
        for controller in started:
            print(f"--- moorage run {' '.join(controller.flags)}\n{controller.log[-20_000:]}")


@pytest.fixture
def proxy(control_plane, server):
    """A fault-injecting proxy. Point a client at it with `proxy.kubeconfig`."""
    with FaultProxy(control_plane) as fault_proxy:
        yield fault_proxy
