"""The members and the pipeline by themselves: no part of moorage decides anything here."""

import math
from contextlib import closing
from datetime import datetime
from importlib.resources import files

import psutil
import pytest
import yaml

from moorage.controller.local import Delivery, FakeNode, MemberCluster, Pipeline
from tests.live.fault_proxy import FaultProxy, calls
from tests.live.rig import Workload, condition
from tests.live.server import Server
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def member():
    others = set(psutil.Process().children())
    with MemberCluster([FakeNode("first"), FakeNode("reserved", taints=["team=a:NoSchedule"])]) as member:
        member.children = set(psutil.Process().children()) - others
        with closing(Server(member)) as member.server:
            yield member


def pods(member, name):
    return [pod for pod in member.server.list("Pod") if pod["metadata"]["labels"]["app"] == name]


def test_nothing_listens_beyond_loopback(member):
    sockets = [socket for child in member.children for socket in child.net_connections()]

    assert {s.laddr for s in sockets if s.status == psutil.CONN_LISTEN} == {("127.0.0.1", member.port)}


def test_pods_follow_their_nodes(member):
    def places():
        return [(pod["spec"].get("nodeName"), pod["status"]["phase"]) for pod in pods(member, "web")]

    member.kubectl("create", "deployment", "web", "--image=none", "--replicas=2")
    member.kubectl("rollout", "status", "deployment/web", "--timeout=60s")
    assert places() == [("first", "Running")] * 2

    member.remove_node("first")
    wait_for(lambda: places() == [(None, "Pending")] * 2)
    member.add_nodes(FakeNode("second"))
    wait_for(lambda: places() == [("second", "Running")] * 2)


def test_pods_turn_ready_late_or_never(member):
    def ready():
        return [condition(pod, "Ready").get("status") for pod in pods(member, "slow")]

    member.make_pods_ready_after(math.inf)
    member.server.apply(Workload("slow", 1, {}).manifest(1))
    wait_for(lambda: ready() == ["False"])
    member.make_pods_ready_after(2)
    wait_for(lambda: ready() == ["True"])
    member.make_pods_ready_after(0)

    (pod,) = pods(member, "slow")
    born, up = pod["metadata"]["creationTimestamp"], condition(pod, "Ready")["lastTransitionTime"]
    assert (datetime.fromisoformat(up) - datetime.fromisoformat(born)).total_seconds() >= 2


@pytest.fixture(scope="module")
def hub(member):
    """The member is its own hub, so that its schema can take any status."""
    crd = yaml.safe_load((files("moorage") / "crds" / "work.karmada.io_resourcebindings.yaml").read_text())
    crd["spec"]["versions"][0]["schema"] = {
        "openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    }
    (member.folder / "crd.yaml").write_text(yaml.safe_dump(crd))
    member.apply_crds(member.folder / "crd.yaml")
    return member


def test_the_pipeline_runs_what_is_leaving_notes_dips_and_outlasts_an_outage(member, hub):
    shop = Workload("shop", 3, {})
    delivery = Delivery(shop.manifest)

    def place(staying, leaving):
        entries = {"clusters": staying, "leaving": leaving}
        status = {key: [{"name": "alder", "replicas": count}] if count else [] for key, count in entries.items()}
        member.server.apply(shop.binding() | {"status": status})
        wait_for(lambda: len(pods(member, "shop")) == delivery.ready.get("alder") == staying + leaving)
        return delivery.lowest_ready

    with Pipeline(hub, {"alder": member}) as pipeline:
        pipeline.deliveries["default/shop"] = delivery
        assert place(2, 0) is None
        place(3, 0)
        assert place(1, 3) == 3
        place(1, 0)
        member.stop_api_server()
        member.start_api_server()
        assert place(3, 0) == 1
        place(0, 0)

    assert delivery.history == [*({"alder": share} for share in (2, 3, 4, 1, 3)), {}]
    assert (delivery.delivered, delivery.lowest_ready) == ({}, 0)


def test_the_pipeline_removes_a_workload_whose_creation_it_never_heard_of(member, hub):
    stray = Workload("stray", 1, {})
    with FaultProxy(member) as proxy, Pipeline(hub, {"alder": proxy}) as pipeline:
        lost = proxy.lose_reply(calls("create", "deployments"))
        proxy.refuse(lambda request: request.verb == "patch" and lost.hits)
        pipeline.deliveries["default/stray"] = Delivery(stray.manifest)
        hub.server.apply(stray.binding() | {"status": {"clusters": [{"name": "alder", "replicas": 1}]}})
        wait_for(lambda: pods(member, "stray"))

        hub.server.delete("ResourceBinding", "stray")

        wait_for(lambda: not pods(member, "stray"))
