import asyncio
import uuid

import pytest

from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from tests.controller.kube.support import Widgets


@pytest.fixture(autouse=True)
def _no_ambient_cluster(monkeypatch, tmp_path):
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
async def client(proxy):
    """Its requests go through `proxy`; those of `server` do not."""
    async with await Client.open(Source(proxy.kubeconfig)) as opened:
        yield opened


@pytest.fixture
async def start(client):
    """Runs a coroutine until the test ends, and fails the test if it raised."""
    tasks = []

    def spawn(coroutine):
        tasks.append(asyncio.create_task(coroutine))
        return tasks[-1]

    yield spawn
    for task in tasks:
        task.cancel()
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert [outcome for outcome in outcomes if isinstance(outcome, Exception)] == []


@pytest.fixture
def widgets(server):
    """A kind of this test's own, not yet installed."""
    kind = Widgets(server, f"w{uuid.uuid4().hex[:8]}.example.com")
    yield kind
    kind.uninstall()


@pytest.fixture
def powerless_kubeconfig(control_plane, server, tmp_path):
    """Of a service account that has no role."""
    server.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "powerless"}})
    return control_plane.write_kubeconfig(tmp_path / "powerless", token=server.token_for("powerless"))
