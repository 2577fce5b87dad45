"""Several collectors, and one whose role has no Lease."""

import asyncio

import pytest

from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.lease import COLLECTOR_LEASE, Timings
from moorage.controller.members.lease import CollectorLease
from tests.controller.kube.support import until
from tests.controller.members.support import NAMESPACE, once, shorten_token, stored_token
from tests.live.fault_proxy import calls
from tests.live.waiting import wait_for

LEASES = calls(resource="leases")


def a_lease(holder, seconds, namespace="default"):
    metadata = {"name": COLLECTOR_LEASE, "namespace": namespace}
    spec = {"holderIdentity": holder, "leaseDurationSeconds": seconds}
    return {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata, "spec": spec}


@pytest.fixture
async def campaign(proxy):
    def start(namespace="default"):
        lease = CollectorLease(hub, namespace, Timings(3600, 1800, 0.01), lambda: None)
        tasks.append(asyncio.create_task(lease.run()))
        return lease

    tasks = []
    async with await Client.open(Source(proxy.kubeconfig)) as hub:
        yield start
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def test_it_writes_alone_only_until_it_sees_a_holder(server, proxy, campaign):
    server.create(a_lease("other", 3600))
    with proxy.fail(403, LEASES):
        lease = campaign()
        await until(lease.may_write)
        assert lease.problem is None
    await until(lambda: not lease.may_write())

    with proxy.fail(403, LEASES) as refused:
        await until(lambda: refused.hits > 2)
        assert not lease.may_write()
        assert "cannot get leases" in lease.problem


async def test_an_outage_is_no_reason_to_write_alone(proxy, campaign):
    failed = proxy.fail(503, LEASES)
    lease = campaign()

    await until(lambda: failed.hits > 2)
    assert not lease.may_write()


async def test_it_needs_no_namespace_and_takes_the_lease_once_there_is_one(server, campaign):
    lease = campaign("made-later")
    await until(lease.may_write)
    assert server.list("Lease", "made-later") == []

    server.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "made-later"}})
    await until(lambda: server.list("Lease", "made-later"))
    await lease.release()
    assert not lease.may_write()


def test_only_the_holder_writes_and_a_takeover_taints_nothing(member, server, proxy, run_collector):
    alder = member("alder")
    alder.join()
    server.create(a_lease("other", 3600, NAMESPACE))
    run_collector("--grace-seconds=0", kubeconfig=proxy.kubeconfig)
    wait_for(lambda: len(proxy.seen(LEASES)) > 1 and proxy.seen(calls("list", "clusters")))
    assert proxy.seen(lambda request: request.is_write or request.resource == "secrets") == []

    # The holder has died.
    server.patch("Lease", COLLECTOR_LEASE, {"spec": {"leaseDurationSeconds": 1}}, NAMESPACE)
    once(server, "alder", "True")
    assert [request.subresource for request in proxy.seen(calls("patch"))] == ["status"]

    server.patch("Lease", COLLECTOR_LEASE, {"spec": a_lease("other", 3600)["spec"]}, NAMESPACE)
    wait_for(lambda: "No longer following cluster alder" in run_collector.log())


def test_a_role_from_before_leases_and_renewal_still_collects(member, server, control_plane, run_collector, tmp_path):
    header = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": "old-collector"}}
    rules = [
        {"apiGroups": ["cluster.karmada.io"], "resources": ["clusters"], "verbs": ["get", "list", "watch", "patch"]},
        {"apiGroups": ["cluster.karmada.io"], "resources": ["clusters/status"], "verbs": ["patch"]},
        {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]},
    ]
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "old-collector"}
    account = {"kind": "ServiceAccount", "name": "old-collector", "namespace": "default"}
    server.apply(
        header | {"apiVersion": "v1", "kind": "ServiceAccount"},
        header | {"kind": "ClusterRole", "rules": rules},
        header | {"kind": "ClusterRoleBinding", "roleRef": role, "subjects": [account]},
    )
    alder = member("alder")
    alder.join()
    short = shorten_token(server, alder)
    kubeconfig = control_plane.write_kubeconfig(tmp_path / "kubeconfig", token=server.token_for("old-collector"))

    collector = run_collector(kubeconfig=kubeconfig)

    ready = once(server, "alder", "True", "TokenExpiring")["status"]["conditions"][0]
    assert f"may not patch secrets in namespace {NAMESPACE}" in ready["message"]
    assert stored_token(server) == short
    collector.terminate()
    assert collector.wait(60) == 0
    assert run_collector.log().count("Collecting without a Lease") == 1
    assert "ERROR" not in run_collector.log()
