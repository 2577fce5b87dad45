from tests.controller.commands.daytwo.support import flat, moorage
from tests.controller.scheduler.support import PATCHES, a_cluster, add_clusters, divided, events_about, wait_idle
from tests.live.server import placement
from tests.live.waiting import wait_for
from tests.plugins.running.support import JOB, counted, ended

THEIRS = {"type": "Delivered", "status": "True", "reason": "Done"}


def report(server, *reports, **status):
    server.patch("ResourceBinding", "web", {"status": {"aggregatedStatus": reports, **status}}, status=True)


def shows(server, ready):
    return wait_for(lambda: (found := server.get("ResourceBinding", "web"))["status"].get("ready") == ready and found)


def test_running_follows_the_reports_and_stuck_replicas_move(control_plane, server, controller):
    add_clusters(server, controller, a_cluster("alder"), a_cluster("birch"))
    server.create(divided(replicas=12))
    [scheduled] = server.decided("web")["status"]["conditions"]
    wait_idle(controller)
    controller.proxy.requests.clear()

    report(server, counted("alder", 3, others=3), counted("birch", 6), conditions=[THEIRS, scheduled])
    binding = shows(server, "9/12")
    assert "web True 9/12 alder=6,birch=6 Success" in flat(control_plane.kubectl("get", "rb").stdout)
    assert binding["status"]["conditions"][::2] == [THEIRS, scheduled]

    report(server, counted("alder", 3, others=3, nodes={"a": 6}), counted("birch", 6))
    report(server, counted("alder", 6), counted("birch", 6))
    shows(server, "12/12")
    control_plane.kubectl("wait", "--for=condition=Running", "rb/web")
    wait_idle(controller)
    assert [set(write.json["status"]) for write in controller.proxy.seen(PATCHES)] == [{"conditions", "ready"}] * 2
    assert len(events_about(server, binding)) == 1

    report(server, counted("alder", 4, 2, since=0), counted("birch", 6))
    wait_for(lambda: placement(server.get("ResourceBinding", "web")) == {"alder": 4, "birch": 8})
    assert shows(server, "10/12")["status"]["conditions"][0] == THEIRS

    report(server)
    assert [each["type"] for each in shows(server, None)["status"]["conditions"]] == ["Delivered", "Scheduled"]


def test_a_drain_does_not_wait_for_a_finished_job(control_plane, server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided(resource=JOB))
    server.decided("web")
    report(server, ended("alder"))
    shows(server, "Completed")

    assert "alder is drained" in moorage("drain", "alder", "--wait", f"--kubeconfig={control_plane.kubeconfig}").output
