"""Members whose API servers stop, while their pods run on."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from moorage.controller.local import FakeNode, MemberCluster
from tests.controller.scheduler.support import wait_metric
from tests.live.rig import Rig, Workload, condition
from tests.live.server import placement
from tests.live.waiting import wait_for

pytestmark = pytest.mark.live

BOTH = {"alder": 2, "birch": 2}
EVENLY = {"replicaScheduling": {"replicaSchedulingType": "Divided"}, "clusterAffinity": {"clusterNames": [*BOTH]}}


@pytest.fixture(scope="module")
def rig():
    nodes = {name: [FakeNode("n1", cpu=8)] for name in BOTH}
    with Rig(nodes, {"Brake": {"readySeconds": 4}}, ("--grace-seconds=0.5", "--evict-after-seconds=4")) as rig:
        yield rig
        print(rig.logs())


def test_a_blind_hub_moves_nothing_and_a_member_that_stays_down_fails_over_once(rig):
    # With it, two members are most of a fleet of three.
    rig.server.apply({"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": {"name": "spare"}})
    rig.submit(Workload("web", 4, {"cpu": "1"}, spec={"placement": EVENLY}))
    assert rig.running("web") == BOTH

    with ThreadPoolExecutor() as threads:
        list(threads.map(MemberCluster.stop_api_server, rig.members.values()))
    wait_for(lambda: all(_effects(rig, name) == {"NoSchedule", "NoExecute"} for name in BOTH))
    wait_for(lambda: condition(rig.server.get("Cluster", "alder"), "FailoverBraked"))
    wait_metric(rig.controller, "moorage_brake_on", 1)
    rig.server.decided("web", reason="NoClusterFit")
    assert rig.delivery("web").history == [BOTH]

    rig.members["birch"].start_api_server()
    wait_metric(rig.controller, "moorage_brake_on", 0)
    wait_for(lambda: placement(_web(rig)) == {"birch": 4} and not _web(rig)["status"].get("leaving"))
    back = condition(rig.server.get("Cluster", "birch"), "Ready")["lastTransitionTime"]
    waited = datetime.fromisoformat(_web(rig)["status"]["lastScheduledTime"]) - datetime.fromisoformat(back)
    assert waited.total_seconds() >= 4
    assert _reported(rig) == ["alder", "birch"]

    rig.members["alder"].start_api_server()

    assert rig.running("web") == {"birch": 4}
    wait_for(lambda: _reported(rig) == ["birch"] and not _effects(rig, "alder"))
    assert {shares["birch"] for shares in rig.delivery("web").history[1:]} == {4}
    assert rig.delivery("web").lowest_ready == 4
    wait_for(lambda: _events(rig, "alder") == {"ClusterClosed", "FailoverBraked", "BrakeReleased", "ClusterOpened"})


def _web(rig):
    return rig.server.get("ResourceBinding", "web")


def _reported(rig):
    return sorted(item["clusterName"] for item in _web(rig)["status"]["aggregatedStatus"])


def _effects(rig, name):
    return {taint["effect"] for taint in rig.server.get("Cluster", name)["spec"].get("taints", ())}


def _events(rig, name):
    return {event["reason"] for event in rig.server.list("Event") if event["involvedObject"]["name"] == name}
