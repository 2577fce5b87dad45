"""What `run` writes on Karmada's CRDs, to which a newer release has added fields."""

import asyncio
import json
from contextlib import closing

import pytest

from benchmarks.crds import karmadas_crds
from moorage.controller.local import ProcessGroup
from moorage.controller.modes.karmada import read_from_spec
from moorage.controller.scheduler.karmada import _object_patch
from moorage.framework.host import STATE, Update
from moorage.framework.objects.preemption import Preemption
from tests.controller.estimator.conftest import estimator, names  # noqa: F401
from tests.controller.estimator.server import VICTIMS
from tests.controller.estimator.test_karmada_v1_20 import encode_victims
from tests.controller.scheduler.support import QUICK_BACKOFF, add_clusters
from tests.controller.scheduler.test_karmada import settled
from tests.live.controller import Controller
from tests.live.server import Server, scheduled_condition
from tests.live.waiting import wait_for
from tests.plugins.karmada.support import APPLIED, EQUAL, member, start_control_plane, workload
from tests.plugins.karmada.test_components import build_components, build_job, build_list
from tests.plugins.preemption.test_karmada_preemption import TASK, build_preemptor, build_running

STOCK_GATES = "--feature-gates=AllAlpha=true,AllBeta=true,FutureGate=true"
FUTURE = {"future": "kept"}
FOREIGN_TASK = {"fromCluster": "gone", "producer": "x", "reason": "Other", "suppressDeletion": False} | FUTURE


@pytest.fixture(scope="module")
def plane():
    crds = karmadas_crds()
    for crd in crds:
        spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
        if entry := spec["properties"].get("clusters", {}).get("items"):
            tasks, placement = spec["properties"]["gracefulEvictionTasks"], spec["properties"]["placement"]
            for schema in (spec, entry, entry["properties"]["components"]["items"], tasks["items"], placement):
                schema["properties"]["future"] = {"type": "string"}
    with start_control_plane(crds) as plane:
        yield plane


@pytest.fixture
def server(plane):
    with closing(Server(plane)) as client:
        yield client
        for kind in ("ResourceBinding", "Cluster", "Event"):
            client.request("DELETE", client.path(kind))


@pytest.fixture
def start_controller(plane, server):
    with ProcessGroup() as processes:

        def start(*flags):
            flags = (STOCK_GATES, "--leader-elect=false", *QUICK_BACKOFF, *flags)
            controller = Controller(processes, "moorage", flags, plane.kubeconfig)
            controller.wait_ready()
            return controller

        yield start


def wait_for_spec(server, name, condition):
    return wait_for(lambda: condition((binding := settled(server, name))["spec"]) and binding)


@pytest.mark.parametrize("preset", ["karmada", "default"])
def test_component_lists_and_unknown_fields_survive_scaling(server, start_controller, preset):
    controller = start_controller(f"--preset={preset}")
    add_clusters(server, controller, member("a", 1000))
    assert "FutureGate is ignored" in controller.log
    entry = {"name": "a", "replicas": 2} | FUTURE
    server.create(workload(4, EQUAL | FUTURE, clusters=[entry], gracefulEvictionTasks=[FOREIGN_TASK], **FUTURE))
    server.create(build_job(4, name="job"))

    web = settled(server)
    assert web["spec"]["clusters"] == [entry | {"replicas": 4}]
    assert (web["spec"]["future"], web["spec"]["gracefulEvictionTasks"]) == ("kept", [FOREIGN_TASK])
    assert json.loads(web["metadata"]["annotations"][APPLIED]) == EQUAL | FUTURE
    assert settled(server, "job")["spec"]["clusters"] == [{"name": "a", "components": build_list(4)}]

    def build_entry(worker_count):
        return {"name": "a", "components": [part | FUTURE for part in build_list(worker_count)]} | FUTURE

    server.patch("ResourceBinding", "job", {"spec": {"clusters": [build_entry(4)], "components": build_components(6)}})
    wait_for_spec(server, "job", lambda spec: spec["clusters"] == [build_entry(6)])

    server.patch("ResourceBinding", "job", {"spec": {"components": build_components(5000)}})
    job = settled(server, "job", "Unschedulable")
    assert job["spec"]["clusters"] == [build_entry(6)]
    assert job["status"]["schedulerObservedGeneration"] < job["metadata"]["generation"]


def test_karmadas_own_text_of_a_placement_with_an_unknown_field_is_not_rewritten(server, start_controller):
    text = '{"future":"kept","clusterAffinity":{"clusterNames":["a"]}}'
    server.create(member("a"))
    server.create(workload(2, json.loads(text), annotations={APPLIED: text}, previous={"a": 2}))

    start_controller()

    binding = settled(server)
    assert (binding["metadata"]["annotations"], binding["metadata"]["generation"]) == ({APPLIED: text}, 1)


def test_evicting_a_victim_without_a_status_does_not_claim_its_new_generation():
    victim = read_from_spec(build_running("low", metadata={"uid": "1", "generation": 1}))
    update = Update(
        victim, victim.record._replace(clusters={}), None, preemption=Preemption("default/high", 100, "a", 2)
    )

    patch = _object_patch(update, victim)

    assert (patch["spec"]["gracefulEvictionTasks"], patch["metadata"]["annotations"]) == ([TASK], {STATE: None})


async def test_a_preemption_is_written_as_karmada_scheduler_writes_it(server, start_controller, estimator):  # noqa: F811
    free_replicas = [0]
    estimator.answers["a"] = lambda call: encode_victims("low") if call.method == VICTIMS else free_replicas[0]
    metadata = {"name": "karmada-scheduler-estimator-a", "namespace": "default"}
    service = {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": estimator.service()}
    server.request("POST", "/api/v1/namespaces/default/services", service)

    def list_events(reason):
        events = (event for event in server.list("Event") if event["reason"] == reason)
        return sorted((event["involvedObject"]["kind"], event["type"], event["message"]) for event in events)

    def run_scenario():
        server.create(member("a"))
        server.create(build_running("low", gracefulEvictionTasks=[FOREIGN_TASK]))
        start_controller("--enable-scheduler-estimator", "--scheduler-estimator-service-namespace=default")
        settled(server, "low")
        server.create(build_preemptor())

        victim = settled(server, "low", "NoClusterFit")
        assert (victim["spec"].get("clusters"), victim["spec"]["gracefulEvictionTasks"]) == (None, [FOREIGN_TASK, TASK])
        # A current generation would have Karmada end the task before its grace period.
        assert victim["status"]["schedulerObservedGeneration"] == 1
        assert scheduled_condition(settled(server, "high", "Unschedulable"))["message"].endswith("on cluster a")
        for reason, expected in {
            "Preempted": ("Warning", "Preempted by ResourceBinding default/high (priority=100) from cluster a"),
            "PreemptionInitiated": ("Normal", "Initiated preemption of 1 binding(s) on cluster a"),
        }.items():
            wait_for(lambda reason=reason: len(list_events(reason)) >= 2)
            assert list_events(reason) == [("Deployment", *expected), ("ResourceBinding", *expected)]

        free_replicas[0] = 2
        server.patch("Cluster", "a", {"status": member("a", 12)["status"]}, status=True)
        preemptor = settled(server, "high")
        assert preemptor["spec"]["clusters"] == [{"name": "a", "replicas": 2}]
        assert "nominated" not in preemptor["metadata"]["annotations"].get("moorage.dev/state", "")

    await asyncio.to_thread(run_scenario)
