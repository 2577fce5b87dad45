"""What is Scheduled runs: `join`, `collect` and `run`, judged by the pods that the members' own schedulers bind."""

import json
import math
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.controller.local import FakeNode
from tests.controller.commands.daytwo.support import flat, only, terms
from tests.controller.scheduler.support import events_about
from tests.live.members import a_pod
from tests.live.rig import Rig, Workload, condition
from tests.live.server import placement
from tests.live.waiting import wait_for

GPU = "nvidia.com/gpu"
ARM = {"kubernetes.io/arch": "arm64"}
CONTROL_PLANE = ["node-role.kubernetes.io/control-plane:NoSchedule"]
# In all, alder has more cpu and more GPUs. But its usable nodes are small, and birch has only three without a taint.
FLEET = {
    "alder": [
        *(FakeNode(f"control-{n}", cpu=32, taints=CONTROL_PLANE) for n in range(3)),
        *(FakeNode(f"small-{n}", cpu=4) for n in range(5)),
        *(FakeNode(f"gpu-{n}", cpu=4, resources={GPU: 2}) for n in range(5)),
    ],
    "birch": [
        *(FakeNode(f"big-{n}", cpu=36) for n in range(2)),
        FakeNode("arm", cpu=8, labels=ARM, taints=["arm:NoSchedule"]),
        FakeNode("gpu", cpu=4, resources={GPU: 4}),
    ],
}

ARM_ONLY = Workload(
    "arm-only", 6, {"cpu": "1"}, {"nodeSelector": ARM, "tolerations": [{"key": "arm", "operator": "Exists"}]}
)
WIDE = Workload("wide", 6, {"cpu": "6"})
FOUR_GPUS = Workload("four-gpus", 1, {GPU: "4"})
_ALONE = {"labelSelector": {"matchLabels": {"app": "apart"}}, "topologyKey": "kubernetes.io/hostname"}
_ANTI_AFFINITY = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [_ALONE]}}
APART = Workload("apart", 12, {"cpu": "500m"}, {"affinity": _ANTI_AFFINITY})


@pytest.fixture(scope="module")
def live_rig():
    with Rig(FLEET, {"StuckReplicas": {"afterSeconds": 3}}) as rig:
        yield rig


@pytest.fixture
def rig(live_rig):
    live_rig.clear()
    yield live_rig
    print(live_rig.logs())


@pytest.mark.parametrize("workload", [ARM_ONLY, FOUR_GPUS, APART], ids=lambda workload: workload.name)
def test_by_totals_a_workload_would_be_left_waiting(rig, workload):
    """Guards the fleet's shape: on an easier one, the other tests would prove nothing."""
    clusters = rig.server.list("Cluster")
    for cluster in clusters:
        del cluster["status"]["nodeRoom"]
    objects = json.dumps({"apiVersion": "v1", "kind": "List", "items": [*clusters, workload.binding()]})

    result = CliRunner().invoke(app, ["simulate", "-f", "-", "-o", "json"], input=objects, catch_exceptions=False)

    shares = placement(json.loads(result.stdout)["items"][0])
    assert shares["birch"] > 3 if workload is APART else shares["alder"] > 0


def test_all_four_workloads_end_up_running(rig):
    rig.submit(ARM_ONLY, WIDE, FOUR_GPUS, APART)
    apart = rig.running(APART.name)

    for workload in (ARM_ONLY, FOUR_GPUS, WIDE):
        assert rig.delivery(workload.name).history == [rig.running(workload.name)] == [{"birch": workload.replicas}]
    on_birch = [shares["birch"] for shares in rig.delivery(APART.name).history]
    assert on_birch[0] > apart["birch"] == 3
    assert on_birch == sorted(on_birch, reverse=True)
    heading, *rows = map(str.split, rig.hub.kubectl("get", "rb").stdout.splitlines())
    ready = {row[0]: row[heading.index("READY")] for row in rows}
    assert ready == {"arm-only": "6/6", "four-gpus": "1/1", "wide": "6/6", "apart": "12/12"}


def test_a_waiting_pod_that_fits_no_node_takes_no_room(rig):
    for name, server in rig.servers.items():
        server.create(a_pod("giant", cpu="500"))
        # The collector sees pods in order, so a report that has this one knows of the giant.
        server.create(a_pod("marker"))
        wait_for(lambda name=name: _summary(rig, name).get("allocated", {}).get("pods") == "1")

    rig.submit(Workload("everything", 29, {"cpu": "4"}))

    assert rig.running("everything") == {"alder": 10, "birch": 19}


def test_a_job_that_completes_frees_its_room_and_stays_put(rig):
    rig.submit(Workload("train", 1, {GPU: "4"}, kind="Job"))
    assert rig.running("train") == {"birch": 1}
    rig.submit(FOUR_GPUS)
    rig.server.decided(FOUR_GPUS.name, reason="Unschedulable")

    rig.members["birch"].complete_pods("train")

    assert rig.running(FOUR_GPUS.name) == {"birch": 1}
    # The pod's room is free at once, but the Job controller takes a second more to call the Job Complete.
    wait_for(lambda: condition(rig.server.get("ResourceBinding", "train"), "Running")["reason"] == "Completed")
    assert rig.delivery("train").history == [{"birch": 1}]
    assert rig.pods("train") == {("birch", "Succeeded"): 1}
    assert condition(rig.server.get("ResourceBinding", "train"), "Scheduled")["status"] == "True"
    assert _failures(rig)["birch"] == ["default/four-gpus"]


def test_a_loss_is_not_survived_where_no_node_could_take_the_work(rig):
    workloads = (ARM_ONLY, FOUR_GPUS, WIDE, Workload("small", 6, {"cpu": "1"}))
    rig.submit(*workloads)
    for workload in workloads:
        rig.running(workload.name)

    assert _failures(rig) == {"alder": [], "birch": ["default/arm-only", "default/four-gpus", "default/wide"]}


def test_a_burst_is_not_promised_the_one_arm_node_twice(rig):
    burst = [replace(ARM_ONLY, name=f"arm-{number}", replicas=1, requests={"cpu": "3"}) for number in range(5)]
    rig.submit(*burst)

    placed = [each.name for each in burst if placement(rig.server.decided(each.name))]

    assert [rig.running(name) for name in placed] == [{"birch": 1}] * 2


def test_preemption_clears_the_node_that_is_needed(rig):
    may_preempt = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}
    on_arm = replace(ARM_ONLY, replicas=8, spec={"schedulePriority": {"priority": 5}})
    rig.submit(WIDE, on_arm)
    rig.running(WIDE.name)
    rig.running(on_arm.name)

    rig.submit(replace(ARM_ONLY, name="urgent", replicas=1, requests={"cpu": "3"}, spec=may_preempt))

    assert rig.running("urgent") == {"birch": 1}
    assert [rig.delivery(each.name).lowest_ready for each in (WIDE, on_arm)] == [6, 5]


def test_a_cleared_node_is_not_taken_by_smaller_pods_that_were_waiting(rig):
    may_preempt = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}
    on_alder = {"placement": WIDE.binding()["spec"]["placement"] | {"clusterAffinity": {"clusterNames": ["alder"]}}}
    rig.submit(Workload("low", 40, {"cpu": "1"}, spec=on_alder))
    rig.running("low")
    rig.submit(Workload("small", 20, {"cpu": "1"}, spec=on_alder))
    rig.server.decided("small")

    rig.submit(Workload("urgent", 1, {"cpu": "4"}, spec=on_alder | may_preempt))

    assert rig.running("urgent") == {"alder": 1}


def test_explain_names_the_cause_on_the_nodes(rig):
    placement = WIDE.binding()["spec"]["placement"] | {"clusterAffinity": {"clusterNames": ["alder"]}}
    rig.submit(Workload("wide", 6, {"cpu": "6"}, spec={"placement": placement}))
    rig.server.decided("wide")

    text = " ".join(rig.command("explain", "wide").split())

    assert "no node has 6 cpu free: the largest has 4" in text
    assert "3 nodes have the untolerated taint node-role.kubernetes.io/control-plane" in text


def test_no_move_lowers_the_ready_replicas(rig):
    """The four side by side, each from alder to birch, and with the scheduler killed on the way."""
    fail_back = {"scheduling": {"failBackAfterSeconds": 0}}
    moved = {
        "rebalanced": _small("rebalanced", terms("birch", "alder")),
        "failed-back": _small("failed-back", terms("birch", "alder"), **fail_back),
        "edited": _small("edited", only("alder")),
        "drained": _small("drained", {}),
    }
    rig.command("cordon", "birch")
    # Too large for birch. Its reason changes once the scheduler has seen the cordon.
    rig.submit(replace(_small("canary", only("birch")), requests={"cpu": "500"}))
    rig.server.decided("canary", reason="NoClusterFit")
    rig.submit(*moved.values())
    assert [rig.running(name) for name in moved] == [{"alder": 6}] * 4
    rig.members["birch"].make_pods_ready_after(8)

    rig.command("uncordon", "birch")
    rig.submit(_small("edited", only("birch")))
    wait_for(lambda: _moves_told(rig, "failed-back") and _moves_told(rig, "edited"))
    rig.hub.kubectl("label", "rb/rebalanced", "rebalance=yes")
    rig.command("rebalance", "-l", "rebalance=yes")
    wait_for(lambda: _moves_told(rig, "rebalanced"))
    rig.controller.kill()
    assert _leaving(rig, "rebalanced")
    rig.start_controller()
    said = rig.command("drain", "alder", "--wait", "--timeout=1m")

    assert not any(_leaving(rig, name) for name in moved)
    assert "default/drained is moving to birch=6: 0/6 ready" in said
    assert said.endswith("alder is drained.\n")
    assert [rig.running(name) for name in moved] == [{"birch": 6}] * 4
    assert [rig.delivery(name).lowest_ready for name in moved] == [6] * 4
    assert [_moves_told(rig, name) for name in moved] == [
        [f"from alder (6) to birch (6), for {why}."] for why in ("a rebalance", "a fail-back", "its rules", "a drain")
    ]
    assert len(events_about(rig.server, rig.server.get("ResourceBinding", "drained"))) == 2


def test_the_source_runs_on_while_the_target_never_turns_ready(rig):
    rig.submit(_small("web", only("alder")))
    rig.running("web")
    rig.members["birch"].make_pods_ready_after(math.inf)

    rig.submit(_small("web", only("birch")))
    wait_for(lambda: "birch: 0 of 6 ready" in condition(rig.server.get("ResourceBinding", "web"), "Running")["message"])

    said = rig.command("drain", "alder", "--wait", "--timeout=1s", code=1)
    assert "Already leaving it: default/web" in said
    assert "default/web is moving to birch=6: 0/6 ready; birch: 0 of 6 ready" in said
    assert "drained" not in said
    assert "alder=" in rig.server.get("ResourceBinding", "web")["metadata"]["annotations"]["moorage.dev/drain"]
    explained = flat(rig.command("explain", "web"))
    assert "(RulesChanged), until 6 are ready on birch Running no (NotReady): 0/6 ready; birch: 0 of 6" in explained
    assert "default/web Deployment 0/6 0/6 0.6 - Success,Leaving(6)" in flat(rig.command("get", "alder"))
    assert rig.pods("web")["alder", "Ready"] == rig.delivery("web").lowest_ready == 6


def _small(name, rules, **spec):
    return Workload(name, 6, {"cpu": "100m"}, spec={"placement": WIDE.binding()["spec"]["placement"] | rules, **spec})


def _leaving(rig, name):
    return rig.server.get("ResourceBinding", name)["status"].get("leaving")


def _moves_told(rig, name):
    events = events_about(rig.server, rig.server.get("ResourceBinding", name))
    return [message.partition("It moves ")[2] for _, _, message in events if "It moves" in message]


def _summary(rig, member):
    return rig.server.get("Cluster", member)["status"]["resourceSummary"]


def _failures(rig):
    """By member, the bindings that its loss would leave unplaced."""
    failures = json.loads(rig.command("simulate", "--live", "--each-failure=cluster", "--output=json"))["failures"]
    assert all(failure["survived"] == (not failure["unplaced"]) for failure in failures)
    return {failure["name"]: sorted(entry["binding"] for entry in failure["unplaced"]) for failure in failures}
