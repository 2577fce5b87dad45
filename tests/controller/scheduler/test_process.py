"""Starting, stopping and handing over."""

from tests.controller.scheduler.support import PATCHES, a_cluster, divided, events_about, metric, wait_idle, wait_metric
from tests.live.fault_proxy import calls
from tests.live.server import placement, scheduled_condition
from tests.live.waiting import wait_for


def test_a_backlog_then_sigterm_then_a_restart_that_writes_nothing(server, proxy, run_controller):
    server.apply(a_cluster("alder", 20), divided("queued", 1, scheduling={"queue": "team"}))
    server.apply({"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "team"}, "spec": {}})
    server.apply(*(divided(f"web-{index}", 1) for index in range(18)), divided("too-large", 30))
    proxy.down()
    first = run_controller(kubeconfig=proxy.kubeconfig, wait=False)
    wait_for(lambda: "Will keep trying" in first.log)
    assert (first.probe("/healthz"), first.probe("/readyz")) == (200, 503)
    proxy.up()
    wait_for(lambda: all(map(scheduled_condition, server.list("ResourceBinding"))))
    wait_idle(first)
    assert len(proxy.seen(PATCHES)) == 20
    assert proxy.seen(calls("get", "resourcebindings")) == []

    with proxy.hold(PATCHES) as held:
        server.create(divided("last", 1))
        wait_for(lambda: held.hits)
        first.process.terminate()
        wait_for(lambda: first.probe("/readyz") == 503)
    assert first.process.wait(60) == 0
    assert len(events_about(server, server.decided("last", reason="Success"))) == 1

    proxy.requests.clear()
    second = run_controller(kubeconfig=proxy.kubeconfig)
    wait_metric(second, "workqueue_work_duration_seconds_count", 21)
    assert metric(second, "workqueue_queue_duration_seconds_count") >= 21
    wait_for(
        lambda: 'unfinished_work_seconds{controller="scheduler-queue",name="scheduler-queue"} 0.0\n' in second.metrics()
    )
    assert second.stop() == 0
    assert proxy.seen(lambda request: request.is_write) == []


def test_a_standby_that_was_silently_behind_catches_up_before_it_decides(server, proxy, run_controller):
    server.apply(a_cluster("alder", 4))
    # With a Lease this long, only its release can explain a hand-over.
    lease = ("--leader-elect", "--leader-elect-lease-duration=1h", "--leader-elect-retry-period=100ms")
    leader = run_controller(*lease, wait=False)
    with proxy.fail(503, calls(resource="leases")):
        standby = run_controller(*lease, kubeconfig=proxy.kubeconfig, wait=False)
        leader.wait_ready()
        wait_metric(leader, "moorage_leader", 1)
    standby.wait_ready()
    server.create(divided("waiting", 5))
    wait_metric(standby, "moorage_bindings", 1)
    wait_for(lambda: proxy.silence_watches(calls(resource="resourcebindings")))
    server.create(divided("first", 4))
    server.decided("first", reason="Success")
    assert (metric(standby, "moorage_leader"), proxy.seen(PATCHES)) == (0, [])
    assert 'leader_election_master_status{name=""} 1.0' in leader.metrics()
    assert 'leader_election_master_status{name=""} 0.0' in standby.metrics()

    assert leader.stop() == 0
    server.patch("Cluster", "alder", {"spec": {"capacity": {"cpu": 6}}})

    wait_idle(standby)
    assert metric(standby, "moorage_bindings") == 2
    assert metric(standby, "leader_election_master_status") == 1
    assert placement(server.decided("waiting", reason="Unschedulable")) == {}


def test_requests_for_bindings_and_for_the_lease_are_counted(control_plane, server, run_controller):
    server.apply(a_cluster("alder", 4), divided("web", 1))
    controller = run_controller("--leader-elect", "--leader-elect-retry-period=100ms")
    labels = {"code": "200", "host": control_plane.url.removeprefix("https://")}

    server.decided("web", reason="Success")

    wait_for(lambda: metric(controller, "rest_client_requests_total", method="PATCH", **labels) >= 1)
    wait_for(lambda: metric(controller, "rest_client_requests_total", method="PUT", **labels) >= 1)


def test_each_missing_right_is_named_and_granting_it_is_enough(control_plane, server, run_controller, tmp_path):
    def grant(*rules):
        header = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": "narrow"}}
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "narrow"}
        account = {"kind": "ServiceAccount", "name": "narrow", "namespace": "default"}
        server.apply(
            header | {"kind": "ClusterRole", "rules": rules},
            header | {"kind": "ClusterRoleBinding", "roleRef": role, "subjects": [account]},
        )

    server.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "narrow"}})
    server.apply(a_cluster("alder"), divided())
    kubeconfig = control_plane.write_kubeconfig(tmp_path / "kubeconfig", token=server.token_for("narrow"))
    controller = run_controller(kubeconfig=kubeconfig, wait=False)
    wait_for(lambda: "cannot list clusters.cluster.karmada.io" in controller.log)
    assert controller.probe("/readyz") == 503

    reading = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["list", "watch"]}
    grant(reading)
    wait_for(lambda: "cannot patch resourcebindings.work.karmada.io/status" in controller.log)

    grant(reading, {"apiGroups": ["work.karmada.io"], "resources": ["resourcebindings/status"], "verbs": ["patch"]})
    server.decided("web", reason="Success")
