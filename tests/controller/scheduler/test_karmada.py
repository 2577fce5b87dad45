"""On a server of its own, whose binding CRDs lack our fields, as Karmada's do."""

import json
from contextlib import closing

import pytest

from benchmarks.crds import karmadas_crds
from moorage.controller.local import ControlPlane, ProcessGroup
from moorage.framework.testing import binding_object, cluster_object
from tests.controller.commands.daytwo.support import flat, moorage
from tests.controller.scheduler.support import (
    PATCHES,
    QUICK_BACKOFF,
    add_clusters,
    divided,
    events_about,
    metric,
    wait_empty,
    wait_idle,
    wait_metric,
)
from tests.live.controller import Controller
from tests.live.fault_proxy import FaultProxy, calls
from tests.live.server import Server, scheduled_condition
from tests.live.waiting import wait_for
from tests.plugins.running.support import item

OWNED = {"propagationpolicy.karmada.io/permanent-id": "1"}
APPLIED = "policy.karmada.io/applied-placement"
SPEC_WRITES = calls("patch", "resourcebindings", subresource="")
STATUS_WRITES = calls("patch", "resourcebindings", subresource="status")
TERMS = {
    "clusterAffinities": [
        {"affinityName": "main", "labelSelector": {"matchLabels": {"tier": "main"}}},
        {"affinityName": "backup", "clusterNames": ["birch"]},
    ]
}
# From the Deployment of Karmada's plain manifests.
KARMADAS_FLAGS = (
    "--enable-scheduler-estimator=true",
    "--scheduler-estimator-ca-file=/etc/karmada/pki/scheduler-estimator-client/ca.crt",
    "--feature-gates=AllAlpha=true,AllBeta=true",
    "--logging-format=json",
    "--leader-elect=true",
    "--v=4",
)


@pytest.fixture(scope="module")
def plane():
    with ControlPlane() as plane, closing(Server(plane)) as server, FaultProxy(plane) as proxy, ProcessGroup() as group:
        server.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "karmada-system"}})
        plane.proxy, plane.started = proxy, []

        def start(*flags):
            plane.started.append(Controller(group, f"c{len(plane.started)}", flags, proxy.kubeconfig))
            return plane.started[-1]

        plane.start = start
        early = start(*KARMADAS_FLAGS, *QUICK_BACKOFF)
        wait_for(lambda: "Install the CRDs" in early.log)
        plane.probes_without_crds = early.probe("/healthz"), early.probe("/readyz")
        server.apply(*karmadas_crds())
        early.wait_ready()
        yield plane


@pytest.fixture
def server(plane):
    with closing(Server(plane)) as client:
        yield client
        plane.proxy.end_faults()
        for kind in ("ResourceBinding", "ClusterResourceBinding", "Cluster", "Event"):
            client.request("DELETE", client.path(kind))
        print(plane.started[-1].log[-5000:])


@pytest.fixture
def controller(plane, server):
    running = next((each for each in plane.started if each.process.poll() is None), None)
    if running is None:
        running = plane.start(*QUICK_BACKOFF)
        running.wait_ready()
    wait_empty(running)
    add_clusters(server, running, a_member("alder", 30), a_member("birch", 10))
    plane.proxy.requests.clear()
    return running


def a_member(name, cpu, **fields):
    status = {
        "apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}],
        "resourceSummary": {"allocatable": {"cpu": str(cpu), "pods": "1000"}},
    }
    return cluster_object(name, syncMode="Push", status=status, **fields)


def owned(name="web", replicas=4, **fields):
    binding = divided(name, replicas, labels=OWNED, **fields)
    binding["spec"]["resource"] |= {"namespace": "default", "uid": f"workload-{name}"}
    return binding


def targets(binding):
    return {target["name"]: target["replicas"] for target in binding["spec"].get("clusters", [])}


def settled(server, name="web", reason="Success"):
    def current():
        binding = server.get("ResourceBinding", name)
        assert scheduled_condition(binding).get("reason") == reason, binding.get("status")
        observed = binding["status"].get("schedulerObservedGeneration")
        assert reason != "Success" or observed == binding["metadata"]["generation"], binding["status"]
        return binding

    return wait_for(current, f"{reason} on {name}")


def test_it_waits_for_the_crds_then_runs_karmadas_command_line_on_karmadas_lease(plane, server, controller):
    lines = [json.loads(line)["msg"] for line in plane.started[0].log.splitlines()]

    assert plane.probes_without_crds == (200, 503)
    assert "Running in karmada mode, as default-scheduler" in lines
    assert server.get("Lease", "karmada-scheduler", "karmada-system")["spec"]["acquireTime"]


def test_it_writes_what_karmada_writes_to_the_bindings_that_karmada_takes(plane, server, controller):
    server.create(divided("unowned"))
    server.create(binding_object("no-placement", labels=OWNED))
    created = server.create(owned())

    binding = settled(server)
    wait_idle(controller)

    assert targets(binding) == {"alder": 3, "birch": 1}
    assert json.loads(binding["metadata"]["annotations"][APPLIED]) == created["spec"]["placement"]
    assert binding["status"].keys() == {"conditions", "lastScheduledTime", "schedulerObservedGeneration"}
    assert "observedGeneration" not in scheduled_condition(binding)
    writes = plane.proxy.seen(PATCHES)
    assert [(write.name, write.subresource, write.status) for write in writes] == [
        ("web", "", 200),
        ("web", "status", 200),
    ]
    assert all(write.json["metadata"]["resourceVersion"] for write in writes)
    text = "Binding has been scheduled successfully. Result: {alder:3, birch:1}"
    assert events_about(server, {"metadata": {"uid": "workload-web"}}) == [("Normal", "ScheduleBindingSucceed", text)]
    [(_, _, explained)] = events_about(server, binding)
    assert explained.startswith(f"{text} [scores: ")


def test_failures_keep_or_withdraw_the_placement_as_karmada_does(plane, server, controller):
    server.create(owned())
    theirs = scheduled_condition(settled(server)) | {"type": "FullyApplied"}
    conditions = [theirs, scheduled_condition(settled(server))]
    server.patch("ResourceBinding", "web", {"status": {"conditions": conditions}}, status=True)

    server.patch("ResourceBinding", "web", {"spec": {"replicas": 400}})
    assert targets(settled(server, reason="Unschedulable")) == {"alder": 3, "birch": 1}
    assert len(plane.proxy.seen(SPEC_WRITES)) == 1

    server.patch("ResourceBinding", "web", {"spec": {"placement": {"clusterAffinity": {"clusterNames": ["none"]}}}})
    binding = settled(server, reason="NoClusterFit")
    assert ("clusters" in binding["spec"], binding["status"]["conditions"][0]) == (False, theirs)
    wait_for(lambda: any("ClusterAffinity refused alder, birch" in told for *_, told in events_about(server, binding)))


def test_a_quota_refusal_is_named_and_retried(plane, server, controller):
    message = "FederatedResourceQuota(default/team) exceeded for resource cpu"
    with plane.proxy.fail(403, SPEC_WRITES, message=message, reason="QuotaExceeded"):
        server.create(owned())
        binding = settled(server, reason="QuotaExceeded")
        assert (targets(binding), scheduled_condition(binding)["message"]) == ({}, message)

    assert targets(settled(server)) == {"alder": 3, "birch": 1}


def test_a_failure_whose_cause_changes_is_told_anew(server, controller):
    task = {"fromCluster": "alder", "reason": "TaintUntolerated", "producer": "TaintManager"}
    server.patch("Cluster", "alder", {"spec": {"taints": [{"key": "outage", "effect": "NoExecute"}]}})
    # Once the scheduler has this one, it has the taint too.
    add_clusters(server, controller, a_member("cedar", 1))
    server.create(owned(placement={"clusterAffinity": {"clusterNames": ["alder"]}}, gracefulEvictionTasks=[task]))

    def says(words):
        return words in scheduled_condition(server.get("ResourceBinding", "web")).get("message", "")

    wait_for(lambda: says("untolerated taint"))
    server.patch("Cluster", "alder", {"spec": {"taints": None}})
    wait_for(lambda: says("in the process of eviction"))


def test_a_lost_first_reply_and_a_refused_second_write_are_both_made_good(plane, server, controller):
    plane.proxy.lose_reply(SPEC_WRITES)
    plane.proxy.fail(400, STATUS_WRITES, times=1)
    server.create(owned(placement=TERMS))

    binding = settled(server)

    assert (targets(binding), binding["status"]["schedulerObservingAffinityName"]) == ({"birch": 4}, "backup")
    assert len(plane.proxy.seen(SPEC_WRITES)) == 1
    failed = "failed to schedule ResourceBinding(default/web) with clusterAffiliates index(0): 0/2 clusters are"
    wait_for(lambda: any(told.startswith(failed) for *_, told in events_about(server, binding)))


def test_a_kill_between_the_two_writes_is_finished_and_nothing_moves(plane, server, controller):
    server.create(owned("rescheduled"))
    server.create(owned("scaled"))
    settled(server, "scaled")
    settled(server, "rescheduled")
    with plane.proxy.refuse(STATUS_WRITES):
        server.create(owned("first"))
        server.create(owned("terms", placement=TERMS))
        server.patch("ResourceBinding", "scaled", {"spec": {"replicas": 8}})
        server.patch("Cluster", "birch", {"status": {"resourceSummary": {"allocatable": {"cpu": "900"}}}}, status=True)
        add_clusters(server, controller, cluster_object("useless", syncMode="Push"))
        asked = {"rescheduleTriggeredAt": "2099-01-01T00:00:00Z"}
        server.patch("ResourceBinding", "rescheduled", {"spec": asked})
        names = {"first", "terms", "scaled", "rescheduled"}
        wait_for(lambda: {write.name for write in plane.proxy.seen(STATUS_WRITES) if not write.status} == names)
        controller.kill()
    half_written = {name: server.get("ResourceBinding", name) for name in names}
    assert targets(half_written["rescheduled"]) == {"birch": 4}
    # Any fresh decision would now prefer alder, and the first term.
    server.apply(a_member("alder", 90_000, labels={"tier": "main"}))
    plane.proxy.requests.clear()

    restarted = plane.start(*QUICK_BACKOFF)

    finished = {name: settled(server, name) for name in names}
    wait_idle(restarted)
    assert {name: each["spec"] for name, each in finished.items()} == {n: e["spec"] for n, e in half_written.items()}
    assert finished["terms"]["status"]["schedulerObservingAffinityName"] == "backup"
    assert all(each["status"]["lastScheduledTime"] for each in finished.values())
    assert sorted((write.name, write.subresource) for write in plane.proxy.seen(PATCHES)) == [
        (name, "status") for name in sorted(names)
    ]


def test_without_anything_to_keep_there_is_no_annotation_of_ours(server, controller):
    server.create(owned())

    assert settled(server)["metadata"]["annotations"].keys() == {APPLIED}


# It leaves its controller running, so it comes after the tests that need Karmada's preset.
def test_the_default_preset_moves_nothing_and_keeps_its_ledger_in_an_annotation(plane, server, controller):
    server.create(owned("old"))
    before = settled(server, "old")["spec"]
    assert controller.stop() == 0
    server.patch("ResourceBinding", "old", {"status": {"lastScheduledTime": "2020-01-01T00:00:00Z"}}, status=True)
    plane.proxy.requests.clear()
    successor = plane.start("--preset=default")
    server.create(owned("new", 30))

    state = json.loads(settled(server, "new")["metadata"]["annotations"]["moorage.dev/state"])
    assert sum(promise["replicas"] for promise in state["appliedPlacement"]["promises"]) == 30
    server.create(owned("too-many", 11))
    settled(server, "too-many", reason="Unschedulable")
    wait_idle(successor)
    assert settled(server, "old")["spec"] == before
    assert [write.subresource for write in plane.proxy.seen(calls("patch", name="new"))] == ["", "status"]
    assert [write.subresource for write in plane.proxy.seen(calls("patch", name="old"))] == [""]


def test_only_a_success_lets_karmada_end_an_eviction(plane, server, controller):
    """It drops the task once `schedulerObservedGeneration` is current and what is placed is healthy."""
    assert "--preset=default" in controller.flags or controller.stop() == 0
    controller = controller if "--preset=default" in controller.flags else plane.start("--preset=default")
    server.create(owned(placement={"replicaScheduling": {"replicaSchedulingType": "Duplicated"}}))
    last_success = settled(server)["metadata"]["generation"]

    def after(patch, generations):
        generation = server.patch("ResourceBinding", "web", {"spec": patch})["metadata"]["generation"] + generations

        def kept():
            state = server.get("ResourceBinding", "web")["metadata"]["annotations"]["moorage.dev/state"]
            return json.loads(state).get("placed", {}).get("generation") == generation

        wait_for(kept)
        wait_idle(controller)
        binding = settled(server, reason="PartiallyScheduled")
        return targets(binding), binding["status"]["schedulerObservedGeneration"]

    task = {"fromCluster": "cedar", "reason": "TaintUntolerated", "producer": "TaintManager"}
    assert after({"replicas": 12, "gracefulEvictionTasks": [task]}, 1) == ({"alder": 12, "birch": 4}, last_success)
    stamped = task | {"creationTimestamp": "2030-01-01T00:00:00Z"}
    assert after({"gracefulEvictionTasks": [stamped]}, 0) == ({"alder": 12, "birch": 4}, last_success)

    assert controller.stop() == 0
    plane.proxy.requests.clear()
    controller = plane.start("--preset=default")
    controller.wait_ready()
    wait_metric(controller, "moorage_queue_bindings", 1, queue="unschedulable")
    assert plane.proxy.seen(PATCHES) == []

    server.delete("Cluster", "birch")
    assert targets(settled(server)) == {"alder": 12}

    add_clusters(server, controller, a_member("closed", 1, taints=[{"key": "closed", "effect": "NoSchedule"}]))
    last_success = settled(server)["metadata"]["generation"]
    server.delete("Cluster", "alder")
    lost = settled(server, reason="NoClusterFit")
    assert (targets(lost), lost["status"]["schedulerObservedGeneration"]) == ({}, last_success)


def test_a_shadow_writes_nothing_and_follows_what_stands(plane, server, controller):
    assert controller.stop() == 0
    server.create(owned())
    plane.proxy.requests.clear()
    shadow = plane.start("--shadow", "--leader-elect")
    shadow.wait_ready()

    def answer(**replicas):
        applied = {"annotations": {APPLIED: json.dumps(owned()["spec"]["placement"])}}
        clusters = [{"name": name, "replicas": count} for name, count in replicas.items()]
        server.patch("ResourceBinding", "web", {"metadata": applied, "spec": {"clusters": clusters}})

    wait_metric(shadow, "karmada_scheduler_schedule_attempts_total", 1)
    answer(birch=4)
    wait_for(lambda: "default/web would be {alder:3, birch:1}, but stands at {birch:4}" in shadow.log)
    assert metric(shadow, "moorage_shadow_differences") == 1
    answer(alder=3, birch=1)
    wait_metric(shadow, "moorage_shadow_differences", 0)

    assert metric(shadow, "karmada_scheduler_schedule_attempts_total") == 1
    assert shadow.stop() == 0
    assert plane.proxy.seen(lambda request: request.is_write or request.resource == "leases") == []


def test_standalone_is_refused_here(plane, server):
    refused = plane.start("--mode=standalone")

    assert refused.process.wait(60) == 2
    assert "has no status.clusters" in refused.log
    assert "Traceback" not in refused.log


def test_the_default_preset_hears_karmadas_reports_and_its_descheduler(plane, server, controller):
    assert controller.stop() == 0
    controller = plane.start("--preset=default", *QUICK_BACKOFF)
    controller.wait_ready()
    server.create(owned())
    applied = {"type": "FullyApplied", "status": "True", "reason": "FullyAppliedSuccess", "message": ""}
    conditions = [*settled(server)["status"]["conditions"], applied]
    reports = [item("alder", replicas=3, readyReplicas=1), item("birch", replicas=1, readyReplicas=1)]

    def says(message):
        found = {each["type"]: each for each in settled(server)["status"]["conditions"]}
        return found.get("Running", {}).get("message") == message and found["FullyApplied"] == applied

    patch = {"status": {"conditions": conditions, "aggregatedStatus": reports}}
    server.patch("ResourceBinding", "web", patch, status=True)
    wait_for(lambda: says("2/4 ready; alder: 1 of 3 ready"))
    cut = [{"name": "alder", "replicas": 1}, {"name": "birch", "replicas": 1}]
    server.patch("ResourceBinding", "web", {"spec": {"clusters": cut}})
    wait_for(lambda: says("2/4 ready; birch: 1 of 3 ready"))

    assert targets(settled(server)) == {"alder": 1, "birch": 3}
    assert controller.stop() == 0


FOREIGN_TASK = {"fromCluster": "cedar", "producer": "TaintManager", "reason": "TaintUntolerated", "replicas": 2}


def report(server, **ready):
    reports = [item(name, replicas=count, readyReplicas=count) for name, count in ready.items()]
    server.patch("ResourceBinding", "web", {"status": {"aggregatedStatus": reports}}, status=True)


def conditions(server):
    return "\n".join(each["message"] for each in server.get("ResourceBinding", "web")["status"]["conditions"])


def wait_spec(server, clusters, held):
    def holds():
        binding = settled(server)
        tasks = binding["spec"]["gracefulEvictionTasks"]
        ours = {each["fromCluster"]: each["replicas"] for each in tasks[1:] if each["suppressDeletion"]}
        assert (targets(binding), ours, tasks[0]) == (clusters, held, FOREIGN_TASK)
        return True

    wait_for(holds)


def test_a_move_holds_its_source_by_a_task_or_else_in_the_placement(plane, server, controller):
    def ask(**spec):
        server.patch("ResourceBinding", "web", {"spec": spec})

    def on(*names):
        return {"clusterAffinity": {"clusterNames": list(names)}}

    assert controller.stop() == 0
    controller = plane.start("--preset=default", *QUICK_BACKOFF)
    controller.wait_ready()
    server.create(owned(gracefulEvictionTasks=[FOREIGN_TASK]))
    wait_spec(server, {"alder": 3, "birch": 1}, {})
    report(server, alder=3, birch=1)

    ask(placement=on("birch"))
    wait_spec(server, {"birch": 4}, {"alder": 3})
    assert controller.stop() == 0
    controller = plane.start("--preset=default", *QUICK_BACKOFF)
    report(server, alder=3, birch=2)
    wait_for(lambda: "birch: 2 of 4 ready; kept running meanwhile: 3 on alder" in conditions(server))
    wait_idle(controller)
    wait_spec(server, {"birch": 4}, {"alder": 3})
    report(server, birch=4)
    wait_spec(server, {"birch": 4}, {})
    told = [message for _, _, message in events_about(server, {"metadata": {"uid": "workload-web"}})]
    assert [message.partition("Result: ")[2] for message in told] == [
        "{alder:3, birch:1}",
        "{birch:4}. It moves from alder (3) to birch (3), for its rules.",
    ]

    ask(placement=on("alder", "birch") | {"replicaScheduling": {"weightPreference": None}})
    wait_spec(server, {"alder": 2, "birch": 4}, {})
    report(server, alder=2, birch=4)
    wait_spec(server, {"alder": 2, "birch": 2}, {})

    report(server, alder=2, birch=2)
    with plane.proxy.fail(403, SPEC_WRITES, message="over the limit", reason="QuotaExceeded"):
        ask(placement=on("alder"), propagateDeps=True)
        assert targets(settled(server, reason="QuotaExceeded")) == {"alder": 2, "birch": 2}
        assert "a move needs quota for the old replicas too, until the new ones are ready: over" in conditions(server)
    wait_spec(server, {"alder": 4, "birch": 2}, {})
    report(server, alder=4, birch=2)
    wait_spec(server, {"alder": 4}, {})

    report(server, alder=4)
    ask(placement=on("birch"), propagateDeps=False)
    wait_spec(server, {"birch": 4}, {"alder": 4})
    ask(gracefulEvictionTasks=[FOREIGN_TASK])
    wait_for(lambda: "leaving" not in settled(server)["metadata"]["annotations"]["moorage.dev/state"])
    wait_spec(server, {"birch": 4}, {})
    assert controller.stop() == 0


def test_a_drain_lasts_until_its_task_is_gone(plane, server, controller):
    def drain(*flags, code=0):
        words = ("drain", "alder", "--preset=default", "--wait", f"--kubeconfig={plane.kubeconfig}", *flags)
        return flat(moorage(*words, code=code).stdout)

    assert "--preset=default" in controller.flags or controller.stop() == 0
    controller = controller if "--preset=default" in controller.flags else plane.start("--preset=default")
    server.create(owned(gracefulEvictionTasks=[FOREIGN_TASK]))
    wait_spec(server, {"alder": 3, "birch": 1}, {})
    report(server, alder=3, birch=1)

    with plane.proxy.fail(403, SPEC_WRITES, message="over the limit", reason="QuotaExceeded"):
        assert "default/web alder -3, birch +3" in drain("--timeout=0", code=1)
        settled(server, reason="QuotaExceeded")
        assert "default/web cannot move yet: over the limit" in drain("--timeout=0", code=1)
    wait_spec(server, {"birch": 4}, {"alder": 3})
    wait_for(lambda: "1/4 ready" in json.dumps(settled(server)["status"]["conditions"]))
    said = drain("--timeout=0", code=1)
    assert "Already leaving it: default/web. default/web is moving to birch=4: 1/4 ready" in said
    assert "drained" not in said

    report(server, alder=3, birch=4)
    assert drain().endswith("alder is drained.")
