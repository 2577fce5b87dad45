"""The collector's reports on bindings, between two real API servers. The tests play the member's controllers."""

from unittest.mock import ANY

import pytest
import yaml

from moorage.controller.members.health import NOTE, condition_of
from tests.controller.commands.daytwo.support import binding
from tests.controller.members.support import NAMESPACE, account_of, once
from tests.live.fault_proxy import FaultProxy, calls
from tests.live.members import a_container, a_pod
from tests.live.server import scheduled_condition
from tests.live.waiting import wait_for
from tests.repo import CHART

RBAC = "/apis/rbac.authorization.k8s.io/v1"
FOREIGN = {"clusterName": "elsewhere", "applied": True, "health": "Healthy", "status": {"replicas": 7}}
CAUSE = "0/1 nodes are available: 1 Insufficient cpu"
REFUSED = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": f"{CAUSE}. preemption: no."}
NOON = "2026-03-02T12:00:00Z"
COMPLETE = {
    "succeeded": 1,
    "startTime": NOON,
    "completionTime": NOON,
    "conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}],
}
BINDING_WRITES = calls("patch", "resourcebindings")


def a_workload(kind, name, **status):
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [a_container()]}}
    spec = {"template": template, "replicas": 2, "selector": {"matchLabels": {"app": name}}}
    if kind == "Job":
        spec = {"template": {"spec": template["spec"] | {"restartPolicy": "Never"}}}
    version = "batch/v1" if kind == "Job" else "apps/v1"
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec, "status": status}


def a_replica(name, node=None, of=("apps/v1", "ReplicaSet", "web-abc"), **status):
    owner = dict(zip(("apiVersion", "kind", "name"), of, strict=True), uid="1", controller=True)
    metadata = {"name": name, "labels": {"pod-template-hash": "abc"}, "ownerReferences": [owner]}
    return a_pod(name, node, status, cpu="1") | {"metadata": metadata}


def bind(server, workload, *items, kind="ResourceBinding"):
    name = workload["metadata"]["name"]
    resource = {"apiVersion": workload["apiVersion"], "kind": workload["kind"], "name": name, "uid": "first"}
    server.create(
        {
            "apiVersion": "work.karmada.io/v1alpha2",
            "kind": kind,
            "metadata": {"name": name},
            "spec": {"resource": resource | {"namespace": "default"}, "replicas": 2},
            "status": {"clusters": [{"name": "alder", "replicas": 2}], "aggregatedStatus": list(items)},
        }
    )


def items_of(server, name, kind="ResourceBinding"):
    return server.get(kind, name)["status"].get("aggregatedStatus", [])


def reported(server, name, kind="ResourceBinding", **fields):
    """Waits until alder's item, or its status, has these fields. Returns the status."""

    def current():
        item = next((item for item in items_of(server, name, kind) if item["clusterName"] == "alder"), {"status": {}})
        assert fields.items() <= (item | item["status"]).items()
        return item["status"]

    return wait_for(current)


def note_on(server):
    return condition_of(server.get("Cluster", "alder")["status"]["conditions"], NOTE)


def await_rounds(proxy, count):
    rounds = len(proxy.seen(calls("get", "secrets")))
    wait_for(lambda: len(proxy.seen(calls("get", "secrets"))) > rounds + count)


@pytest.fixture
def alder(member):
    alder = member("alder")
    alder.add_node("n1")
    yield alder
    for path in ("apps/v1/namespaces/default/deployments", "batch/v1/namespaces/default/jobs"):
        alder.server.request("DELETE", f"/apis/{path}?propagationPolicy=Background")


def test_a_deployment_is_followed_from_its_delivery_to_its_removal(alder, server, proxy, run_collector):
    alder.join()
    web = a_workload("Deployment", "web", replicas=2, readyReplicas=1, observedGeneration=1)
    bind(server, web, FOREIGN)
    bind(server, a_pod("alone"), kind="ClusterResourceBinding")
    bind(server, {"apiVersion": "example.com/v1", "kind": "CloneSet", "metadata": {"name": "clones"}})
    # Only news from the member can start a round in time.
    run_collector("--period-seconds=3600", kubeconfig=proxy.kubeconfig)
    reported(server, "web", applied=False, appliedMessage="Deployment default/web was not found")

    with proxy.hold(calls("patch", "clusters")) as held:
        # So that the next round has figures to store, even if it sees the Deployment before the pods.
        server.patch("Cluster", "alder", {"status": {"kubernetesVersion": "outdated"}}, status=True)
        alder.server.create(a_replica("web-1", "n1", conditions=[{"type": "Ready", "status": "True"}]))
        alder.server.create(a_replica("web-2", conditions=[REFUSED | {"lastTransitionTime": NOON}]))
        alder.server.create(web)
        wait_for(lambda: held.hits)
        # The figures are not stored yet, so a write that the hub's own change causes must not tell of the pods.
        server.patch("ResourceBinding", "web", {"status": {"aggregatedStatus": [FOREIGN]}}, status=True)
        reported(server, "web", applied=False)
    assert reported(server, "web", applied=True, health="Unhealthy", cause=CAUSE) == web["status"] | {
        "generation": 1,
        "unschedulable": [{"replicas": 1, "since": NOON}],
        "cause": CAUSE,
        "nodes": {"n1": 1},
        "clusterVersion": ANY,
    }

    with proxy.hold(BINDING_WRITES) as held:
        alder.server.delete("Pod", "web-2")
        wait_for(lambda: held.hits)
        server.patch(
            "ResourceBinding", "web", {"status": {"aggregatedStatus": [FOREIGN | {"health": "Unknown"}]}}, status=True
        )
    assert "cause" not in reported(server, "web", applied=True, unschedulable=[])

    server.patch("ResourceBinding", "web", {"status": {"clusters": []}}, status=True)
    alder.server.patch("Deployment", "web", {"status": {"readyReplicas": 2}}, status=True)
    alder.add_pod("alone", "n1", status={"phase": "Succeeded"})
    reported(server, "web", readyReplicas=2)
    reported(server, "alone", "ClusterResourceBinding", health="Healthy", phase="Succeeded")
    alder.server.delete("Deployment", "web")
    wait_for(lambda: items_of(server, "web") == [FOREIGN | {"health": "Unknown"}])

    assert items_of(server, "clones") == []
    alder.server.create(a_replica("clone", "n1", ("example.com/v1", "CloneSet", "clones")))
    reported(server, "clones", health="Unhealthy", replicas=1, readyReplicas=0, nodes={"n1": 1})
    alder.server.request("DELETE", alder.server.path("Pod", "clone") + "?gracePeriodSeconds=0")
    wait_for(lambda: items_of(server, "clones") == [])
    assert "ERROR" not in run_collector.log()


def test_an_outage_loses_no_count_and_a_finished_job_stays_finished(alder, server, proxy, run_collector):
    web = alder.server.create(a_workload("Deployment", "web", replicas=2, readyReplicas=2))
    job = alder.server.create(a_workload("Job", "sums", startTime=NOON))
    bind(server, web)
    bind(server, job)
    with FaultProxy(alder.plane) as to_alder:
        alder.join(f"--api-endpoint={to_alder.url}")
        with to_alder.hold(calls("list", "deployments")):
            run_collector("--grace-seconds=0.3", kubeconfig=proxy.kubeconfig)
            reported(server, "sums", applied=True)
            assert items_of(server, "web") == []
        reported(server, "web", readyReplicas=2)

        alder.server.patch("Job", "sums", {"status": COMPLETE}, status=True)
        alder.server.request("DELETE", alder.server.path("Job", "sums") + "?propagationPolicy=Background")
        reported(server, "sums", succeeded=1)
        finished, writes = items_of(server, "sums"), len(proxy.seen(BINDING_WRITES))
        await_rounds(proxy, 8)
        assert [request.json for request in proxy.seen(BINDING_WRITES)[writes:]] == []

        to_alder.down()
        reported(server, "web", applied=True, health="Unknown", readyReplicas=2)
        to_alder.up()
        reported(server, "web", health="Unhealthy")
        assert items_of(server, "sums") == finished

        server.patch("ResourceBinding", "sums", {"spec": {"resource": {"uid": "second"}}})
        reported(server, "sums", applied=False)
        alder.server.create(a_workload("Job", "sums", startTime=NOON, active=1))
        assert "conditions" not in reported(server, "sums", applied=True, active=1)

        server.patch("ResourceBinding", "web", {"status": {"clusters": []}}, status=True)
        alder.unjoin("--force")
        wait_for(lambda: items_of(server, "web") == [])


def test_two_collectors_share_a_binding_and_a_restart_corrects_only_what_changed(
    alder, member, server, proxy, run_collector
):
    birch = member("birch")
    alder.join()
    birch.join("--namespace=default")
    web, kept = (a_workload("Deployment", name, replicas=2) for name in ("web", "kept"))
    for workload in (web, kept):
        bind(server, alder.server.create(workload))
    targets = [{"name": "alder", "replicas": 2}, {"name": "birch", "replicas": 1}]
    server.patch("ResourceBinding", "web", {"status": {"clusters": targets}}, status=True)

    def applied():
        return {item["clusterName"]: item["applied"] for item in items_of(server, "web")}

    first = run_collector()
    run_collector("--namespace=default")
    wait_for(lambda: applied() == {"alder": True, "birch": False})
    reported(server, "kept", replicas=2)
    first.terminate()
    assert first.wait(60) == 0
    alder.server.delete("Deployment", "web")
    run_collector(kubeconfig=proxy.kubeconfig)

    wait_for(lambda: applied() == {"alder": False, "birch": False})
    await_rounds(proxy, 8)
    assert [request.name for request in proxy.seen(BINDING_WRITES)] == ["web"]
    assert proxy.seen(calls("patch", "clusters")) == []
    assert server.get("ResourceBinding", "web")["status"]["clusters"] == targets

    server.patch("Cluster", "alder", {"spec": {"secretRef": None}})
    reported(server, "kept", health="Unknown", replicas=2)
    birch.unjoin("--force", "--namespace=default")


def test_released_roles_get_a_note_until_they_are_widened(alder, server, control_plane, run_collector, tmp_path):
    def set_rules(where, name, rules):
        where.request("PATCH", f"{RBAC}/clusterroles/{name}", {"rules": rules}, "application/merge-patch+json")

    alder.join()
    account = account_of(server)[1]
    rules = alder.server.request("GET", f"{RBAC}/clusterroles/{account}")["rules"]
    assert {verb for rule in rules if "resources" in rule for verb in rule["verbs"]} == {"list", "watch"}
    set_rules(alder.server, account, [rule for rule in rules if rule.get("apiGroups", [""]) == [""]])
    chart = ("old", CHART, "-n", NAMESPACE, "--set=collector.enabled=true", "--show-only=templates/collector-rbac.yaml")
    objects = list(yaml.safe_load_all(control_plane.helm("template", *chart).stdout))
    server.apply(*objects)
    hub_account, role = (obj["metadata"]["name"] for obj in objects[:2])
    set_rules(server, role, [rule for rule in objects[1]["rules"] if rule["apiGroups"] == ["cluster.karmada.io"]])
    bind(server, alder.server.create(a_workload("Deployment", "web", replicas=2)))
    token = server.token_for(hub_account, NAMESPACE)
    run_collector(kubeconfig=control_plane.write_kubeconfig(tmp_path / "collector", token=token))

    assert once(server, "alder", "True", "ClusterReady")["status"]["nodeSummary"]["totalNum"] == 1
    wait_for(lambda: "Run `moorage join` again" in note_on(server).get("message", ""))
    set_rules(alder.server, account, rules)
    wait_for(lambda: note_on(server)["reason"] == "HubForbidden")
    assert items_of(server, "web") == []
    set_rules(server, role, objects[1]["rules"])
    reported(server, "web", replicas=2)
    wait_for(lambda: note_on(server)["status"] == "True")

    assert "WARNING" not in run_collector.log()
    for obj in objects:
        server.delete(obj["kind"], obj["metadata"]["name"], NAMESPACE)


def test_reports_that_are_only_late_are_not_called_missing(alder, server, run_collector):
    """The scheduler would not hold a move to such a cluster."""
    deployments = calls(resource="deployments")
    with FaultProxy(alder.plane) as link:
        alder.join(f"--api-endpoint={link.url}")
        with link.hold(deployments):
            run_collector()
            once(server, "alder", "True")
            assert note_on(server)["reason"] == "Listing"
        wait_for(lambda: note_on(server)["status"] == "True")

        # An API server that is starting refuses everyone, and the watch of Deployments is the last to try again.
        with link.fail(500, calls(path="/readyz")):
            once(server, "alder", "False")
            refused = link.fail(403, deployments, times=5)
            slow = link.hold(deployments)
            link.cut_watches(deployments)
            wait_for(lambda: slow.hits)
            probes = len(link.seen(calls(path="/readyz")))
            wait_for(lambda: len(link.seen(calls(path="/readyz"))) > probes)
        once(server, "alder", "True")

        assert (refused.hits, note_on(server)["status"]) == (5, "True")


def test_room_is_not_promised_twice_while_the_scheduler_hears_late_of_clusters(
    alder, server, proxy, run_collector, run_controller
):
    """Its two watches keep no order between them, so a report can reach it before the figures that came first."""
    alder.join()
    run_collector()
    cpus = int(once(server, "alder", "True")["status"]["resourceSummary"]["allocatable"]["cpu"])
    run_controller(kubeconfig=proxy.kubeconfig)
    server.create(binding("web", replicas=2))
    server.decided("web", reason="Success")
    assert proxy.silence_watches(calls(resource="clusters")) == 1

    for name in ("web-1", "web-2"):
        alder.server.create(a_replica(name, "n1", conditions=[{"type": "Ready", "status": "True"}]))
    counts = dict.fromkeys(("replicas", "readyReplicas", "updatedReplicas", "availableReplicas"), 2)
    alder.server.create(a_workload("Deployment", "web", observedGeneration=1, **counts))
    wait_for(lambda: server.get("ResourceBinding", "web")["status"].get("ready") == "2/2")
    server.create(binding("next", replicas=cpus))

    assert f"{cpus - 2} replicas fit" in scheduled_condition(server.decided("next"))["message"]


def test_a_new_collector_gives_a_right_that_the_last_one_had_time_to_return(alder, server, proxy, run_collector):
    """An API server that is starting refuses everyone, and a move to a cluster without reports is not held."""
    with FaultProxy(alder.plane) as link:
        alder.join(f"--api-endpoint={link.url}")
        first = run_collector()
        once(server, "alder", "True")
        wait_for(lambda: note_on(server)["status"] == "True")
        first.terminate()
        assert first.wait(60) == 0

        refused = link.fail(403, calls(resource="deployments"))
        patient = run_collector("--grace-seconds=3600", kubeconfig=proxy.kubeconfig)
        wait_for(lambda: refused.hits > 1)
        await_rounds(proxy, 8)
        assert note_on(server)["status"] == "True"

        patient.terminate()
        assert patient.wait(60) == 0
        run_collector()
        wait_for(lambda: note_on(server)["reason"] == "MemberForbidden")
