"""A plugin that hangs, in the real process: the Lease and the probes go on, and so do the other bindings."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace

import pytest

from moorage.controller.kube.client import Client, connect
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.modes.mode import STANDALONE
from moorage.controller.observability.metrics import Metrics
from moorage.controller.scheduler import service
from moorage.controller.scheduler.flags import parse_flags
from moorage.controller.scheduler.leadership import Leadership
from moorage.controller.scheduler.setup import resolve
from moorage.controller.scheduler.steward import Steward
from tests.controller.scheduler.support import a_cluster, divided
from tests.live.waiting import wait_for
from tests.repo import ROOT

LEASE = "/apis/coordination.k8s.io/v1/namespaces/default/leases/moorage"
QUICK_LEASE = (
    "--leader-elect-lease-duration=3s",
    "--leader-elect-renew-deadline=2s",
    "--leader-elect-retry-period=100ms",
)


@pytest.fixture
def hanging(run_controller, server, tmp_path):
    """A controller whose plugin hangs on a binding for as long as a file of that name exists."""
    enabled = {"multiPoint": {"enabled": [{"name": "tests.controller.scheduler.plugins:Hangs"}]}}
    config = {
        "apiVersion": "moorage.dev/v1alpha1",
        "kind": "SchedulerConfiguration",
        "profiles": [{"plugins": enabled}],
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    server.apply(a_cluster("alder"))
    flags = (f"--config={tmp_path / 'config.json'}", "--leader-elect=true", "--leader-elect-retry-period=100ms")
    return run_controller(*flags, env={"PYTHONPATH": str(ROOT), "HANG_IN": str(tmp_path)})


def renewed_at(server):
    return server.request("GET", LEASE)["spec"]["renewTime"]


def test_a_search_that_hangs_costs_only_its_binding(hanging, server, tmp_path):
    names = ("awaits", "sleeps", "spins")
    for name in names:
        (tmp_path / name).touch()
        server.apply(divided(name, replicas=1))
    wait_for(lambda: "moorage_long_searches 3.0" in hanging.metrics())

    server.apply(divided("innocent", replicas=1))
    server.decided("innocent", reason="Success")
    assert not any("clusters" in server.get("ResourceBinding", name)["status"] for name in names)

    for name in names:
        (tmp_path / name).unlink()
        server.decided(name, reason="Success")


def test_deleting_a_binding_ends_the_thread_that_spins_on_it(hanging, server, tmp_path):
    (tmp_path / "spins").touch()
    server.apply(divided("spins", replicas=1))
    wait_for((tmp_path / "spins in a thread").exists)

    server.delete("ResourceBinding", "spins")

    wait_for(lambda: not (tmp_path / "spins in a thread").exists())


def test_the_lease_and_the_probes_go_on_while_the_event_loop_is_blocked(hanging, server, tmp_path):
    (tmp_path / "binds").touch()
    server.apply(divided("binds", replicas=1))
    wait_for((tmp_path / "binds in the main thread").exists)

    before = renewed_at(server)
    wait_for(lambda: renewed_at(server) != before)
    answers = hanging.probe("/healthz"), hanging.probe("/readyz")

    assert (tmp_path / "binds in the main thread").exists()
    assert answers == (200, 200)
    (tmp_path / "binds").unlink()
    server.decided("binds", reason="Success")


async def test_a_loop_that_is_stuck_for_good_is_not_alive_and_gives_up_the_lease(control_plane, server, monkeypatch):
    monkeypatch.setattr(service, "_CYCLE_STUCK_AFTER", 2.0)
    released = asyncio.Event()

    class IgnoresCancellation:
        async def pre_filter(self, state, binding):
            while not released.is_set():
                with suppress(asyncio.CancelledError):
                    await released.wait()

    setup = resolve(parse_flags(QUICK_LEASE), STANDALONE)
    setup = replace(setup, profiles=[setup.profiles[0].with_plugin(IgnoresCancellation)])
    server.apply(a_cluster("alder"), divided())
    with Steward() as steward:
        for_lease = await steward.run(Client.open(Source(control_plane.kubeconfig)))
        async with connect(control_plane.kubeconfig) as client, steward.entered(for_lease):
            leadership = Leadership()
            leadership.elect_through(steward, for_lease, setup.lease, "default")
            running = service.Service(client, setup, Metrics(), [], leadership)
            task = asyncio.create_task(running.run())
            try:
                await asyncio.to_thread(wait_for, lambda: leadership.tenure)
                await asyncio.to_thread(wait_for, lambda: running.liveness_problem() and leadership.tenure is None)
                assert "cycle has been stuck" in running.liveness_problem()

                released.set()
                await asyncio.to_thread(server.decided, "web", reason="Success")
                assert running.liveness_problem() is None
            finally:
                released.set()
                task.cancel()
                await asyncio.wait([task])
