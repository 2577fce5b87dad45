"""The scale subresource, and bindings as kstatus reads them. Helm's `--wait` is the real kstatus."""

import json

import pytest

from tests.controller.scheduler.support import PATCHES, a_cluster, add_clusters, divided, wait_idle
from tests.live.server import ApiError, placement, scheduled_condition
from tests.live.waiting import wait_for
from tests.plugins.running.support import counted

INVALID = {"spreadConstraints": [{"spreadByField": "cluster", "maxGroups": -1}]}
COPIES = {"replicaScheduling": {"replicaSchedulingType": "Duplicated"}}


def kstatus(binding):
    status, generation = binding["status"], binding["metadata"]["generation"]
    true = {each["type"] for each in status.get("conditions", ()) if each["status"] == "True"}
    if status.get("observedGeneration", generation) != generation or "Reconciling" in true:
        return "InProgress"
    return "Failed" if "Stalled" in true else "Current"


def scale(server, name="web"):
    return server.request("GET", server.path("ResourceBinding", name) + "/scale")


def test_kubectl_scales_and_each_decision_is_one_write(control_plane, server, controller):
    add_clusters(server, controller, a_cluster("alder"), a_cluster("birch"))
    assert kstatus(server.create(divided())) == "InProgress"
    assert kstatus(server.decided("web")) == "Current"

    steps = [(6, 6, "Current"), (99, 6, "InProgress"), (0, 0, "Current"), (2, 2, "Current")]
    for asked, placed, reads in steps:
        control_plane.kubectl("scale", "rb/web", f"--replicas={asked}")
        binding, seen = server.decided("web"), scale(server)
        assert (sum(placement(binding).values()), seen["status"]["replicas"], kstatus(binding)) == (
            placed,
            placed,
            reads,
        )
        assert seen["status"]["selector"]

    assert kstatus(server.patch("ResourceBinding", "web", {"spec": {"placement": INVALID}})) == "InProgress"
    assert kstatus(server.decided("web")) == "Failed"
    wait_idle(controller)
    assert len(controller.proxy.seen(PATCHES)) == len(steps) + 2
    with pytest.raises(ApiError, match=r"spec\.replicas.*non-negative"):
        server.patch("ResourceBinding", "web", {"spec": {"replicas": -3}})


def test_another_controllers_condition_of_the_same_name_is_kept(server, controller):
    theirs = {"type": "Reconciling", "status": "False", "reason": "Delivered"}
    server.create(divided(replicas=99))
    ours = scheduled_condition(server.decided("web"))
    server.patch("ResourceBinding", "web", {"status": {"conditions": [theirs, ours]}}, status=True)

    server.patch("ResourceBinding", "web", {"spec": {"replicas": 98}})

    binding = server.decided("web")
    assert binding["status"]["conditions"] == [theirs, scheduled_condition(binding)]


def test_copies_count_once_and_need_not_run_yet(server, controller):
    add_clusters(server, controller, a_cluster("alder"), a_cluster("birch"))
    server.create(divided(placement=COPIES))
    assert placement(server.decided("web")) == {"alder": 4, "birch": 4}

    server.patch("ResourceBinding", "web", {"status": {"aggregatedStatus": [counted("alder", 1)]}}, status=True)

    binding = wait_for(lambda: (found := server.get("ResourceBinding", "web"))["status"].get("ready") and found)
    assert (scale(server)["status"]["replicas"], kstatus(binding)) == (4, "Current")


AS_RELEASED = {
    "placed": ({}, "Current"),
    "failed": ({"replicas": 99}, "InProgress"),
    "invalid": ({"placement": INVALID}, "Failed"),
}


@pytest.mark.parametrize(("spec", "reads"), AS_RELEASED.values(), ids=AS_RELEASED)
def test_a_status_as_the_release_wrote_it_is_completed_with_one_write(server, controller, spec, reads):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided(**spec))
    whole = server.decided("web")
    wait_idle(controller)
    controller.proxy.requests.clear()

    older = {"observedGeneration": None, "replicas": None, "conditions": [scheduled_condition(whole)]}
    server.patch("ResourceBinding", "web", {"status": older}, status=True)

    wait_for(lambda: server.get("ResourceBinding", "web")["status"] == whole["status"])
    wait_idle(controller)
    assert (kstatus(whole), len(controller.proxy.seen(PATCHES))) == (reads, 1)


def test_helm_waits_for_the_decision(control_plane, server, controller, tmp_path):
    def upgrade(binding, timeout):
        (tmp_path / "templates" / "web.yaml").write_text(json.dumps(binding))
        return control_plane.helm(
            "upgrade", "--install", "web", tmp_path, "--wait", f"--timeout={timeout}", check=False
        )

    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: web, version: 1.0.0}")
    add_clusters(server, controller, a_cluster("alder"))
    try:
        assert upgrade(divided(), "60s").returncode == 0
        assert placement(server.get("ResourceBinding", "web")) == {"alder": 4}
        refused = upgrade(divided(replicas=99), "2s")
        assert (refused.returncode, "status: InProgress" in refused.stderr) == (1, True), refused.stderr
    finally:
        control_plane.helm("uninstall", "web")
