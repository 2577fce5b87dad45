"""What the scheduler says on Clusters. Each test turns the loops by hand, so that no real silence is waited out."""

import pytest

from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.scheduler.heartbeats import SILENT_READS
from moorage.controller.scheduler.standing import Standing
from moorage.framework.host import read_cluster
from moorage.framework.testing import cluster_object
from tests.controller.commands.daytwo.support import flat, moorage
from tests.live.fault_proxy import calls
from tests.live.rig import condition

THEN = "2020-01-01T00:00:00Z"
JOINED = {"apiEndpoint": "https://127.0.0.1:1", "secretRef": {"namespace": "default", "name": "token"}}


def ready(status="True", since=THEN):
    return {"conditions": [{"type": "Ready", "status": status, "reason": "Seen", "lastTransitionTime": since}]}


class Hub:
    def __init__(self, server, client, *, owns=True):
        self.server, self.events, self.leads = server, [], True
        self.standing = Standing(client, self, lambda: self.leads, lambda: True, owns=owns)

    def emit(self, subject, reason, message, warning=False):
        self.events.append((subject.name, reason))

    def renew(self, second=0):
        lease = {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "moorage-collector"}}
        self.server.apply(lease | {"spec": {"renewTime": f"2020-01-01T01:00:{second:02}.000000Z"}})

    async def turn(self, reads=0):
        for _ in range(2):
            for obj in self.server.list("Cluster"):
                self.standing.put(obj, read_cluster(obj))
            for _ in range(reads):
                await self.standing.heartbeats.listen()
            reads = 0
            assert await self.standing.catch_up() is None

    def having(self, kind, **fields):
        found = {each["metadata"]["name"]: condition(each, kind) for each in self.server.list("Cluster")}
        return [name for name, each in found.items() if each and fields.items() <= each.items()]

    def stale(self):
        return self.having("Ready", reason="ReportStale")


@pytest.fixture
async def client(proxy):
    async with await Client.open(Source(proxy.kubeconfig)) as opened:
        yield opened


@pytest.fixture
def hub(server, client):
    return Hub(server, client)


async def test_only_what_a_silent_collector_reported_goes_stale(hub, server, proxy):
    elsewhere = JOINED | {"secretRef": {"namespace": "kube-public", "name": "token"}}
    server.apply(
        cluster_object("up", status=ready(), **JOINED),
        cluster_object("down", status=ready("False"), **JOINED),
        cluster_object("by-hand", status=ready()),
        cluster_object("new", **JOINED),
        cluster_object("no-lease", status=ready(), **elsewhere),
        cluster_object("written-since", status=ready(since="2020-01-01T02:00:00Z"), **JOINED),
    )
    hub.renew()

    await hub.turn(SILENT_READS)
    assert proxy.seen(lambda request: request.is_write) == []
    await hub.turn(1)

    assert hub.stale() == ["down", "up"]
    assert hub.having("Ready", status="Unknown") == ["up"]
    assert hub.having("Ready", status="False", lastTransitionTime=THEN) == ["down"]
    assert hub.events == [("down", "ClusterClosed"), ("up", "ClusterClosed")]

    # A collector that has no Lease is not fought with.
    server.patch("Cluster", "down", {"status": ready("False")}, status=True)
    await hub.turn(1)
    assert hub.stale() == ["up"]


def test_get_tells_a_stale_or_uncollected_member_from_a_ready_one(server, control_plane):
    stale = {"conditions": [{"type": "Ready", "status": "Unknown", "reason": "ReportStale"}]}
    members = {"fresh": ready(), "new": None, "old": stale}
    server.apply(cluster_object("by-hand"), *(cluster_object(n, status=s, **JOINED) for n, s in members.items()))

    said = flat(moorage("get", f"--kubeconfig={control_plane.kubeconfig}").output)

    assert all(row in said for row in ("by-hand Ready", "fresh Ready", "new NeverCollected", "old Stale"))


async def test_silence_is_counted_afresh_after_a_renewal_or_an_outage_of_the_hub(hub, server, proxy):
    server.apply(cluster_object("alder", status=ready(), **JOINED))
    hub.renew()
    await hub.turn(SILENT_READS)
    hub.renew(1)
    await hub.turn(SILENT_READS)
    with proxy.fail(503, calls("get", "leases")):
        await hub.turn(SILENT_READS + 1)

    await hub.turn(SILENT_READS)
    assert hub.stale() == []
    await hub.turn(1)
    assert hub.stale() == ["alder"]


@pytest.mark.parametrize(("owns", "braked"), [(True, ["alder", "birch"]), (False, [])], ids=["standalone", "karmada"])
async def test_the_brake_is_told_of_once_and_goes_off_again(server, client, owns, braked):
    hub = Hub(server, client, owns=owns)
    server.apply(*(cluster_object(name, status=ready()) for name in ("alder", "birch", "cedar")))
    await hub.turn()
    for name in ("alder", "birch"):
        assert not hub.standing.brake_is_on
        server.patch("Cluster", name, {"status": ready("False")}, status=True)
        await hub.turn()
    assert (hub.standing.brake_is_on, hub.having("FailoverBraked", status="True")) == (True, braked)

    server.delete("Cluster", "birch")
    hub.standing.remove("birch")
    await hub.turn()

    assert (hub.standing.brake_is_on, hub.having("FailoverBraked")) == (False, [])
    assert [reason for name, reason in hub.events if name == "alder"] == [
        "ClusterClosed",
        "FailoverBraked",
        "BrakeReleased",
    ]


async def test_a_cordon_and_a_taint_close_a_cluster_and_only_the_leader_says_so(hub, server):
    server.apply(cluster_object("alder"))
    await hub.turn()
    cordon = {"metadata": {"annotations": {"moorage.dev/cordoned": "now"}}}
    uncordon = {"metadata": {"annotations": None}}
    taint = {"spec": {"taints": [{"key": "repair", "effect": "NoSchedule"}]}}

    for hub.leads, patch in ((True, cordon), (True, uncordon), (False, cordon), (False, uncordon), (True, taint)):
        server.patch("Cluster", "alder", patch)
        await hub.turn()

    assert [reason for _, reason in hub.events] == ["ClusterClosed", "ClusterOpened", "ClusterClosed"]
