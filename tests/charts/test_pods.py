"""Both programs as the chart runs them: PID 1, an unknown UID, a read-only root, and the service account's rights."""

import errno
from pathlib import Path

import pytest
import yaml

from moorage.controller.local import ProcessGroup, free_port
from tests.charts.pod import UID, Pod, why_no_pods
from tests.controller.members.support import NAMESPACE, once, shorten_token, stored_token
from tests.live.waiting import wait_for
from tests.repo import CHART, SAMPLES, assert_samples_placed

VALUES = {
    "crds": {"install": False},
    "podDisruptionBudget": {"enabled": False},
    "scheduler": {"config": {"profiles": [{"schedulerName": "default-scheduler"}]}},
    "collector": {"enabled": True, "replicaCount": 2, "periodSeconds": 0.1},
}
PROGRAMS = ("scheduler", "collector")
# The first library that either program imports.
STUCK_IMPORT = {"typer": "import threading\nprint('importing', flush=True)\nthreading.Event().wait()"}


@pytest.fixture(scope="module")
def rendered(control_plane, tmp_path_factory):
    if reason := why_no_pods(tmp_path_factory.mktemp("proc")):
        pytest.skip(reason)
    done = control_plane.helm("template", "pods", CHART, "-n", NAMESPACE, "--values=-", input=yaml.safe_dump(VALUES))
    return list(yaml.safe_load_all(done.stdout))


@pytest.fixture
def start(control_plane, server, rendered):
    """Starts a pod of the scheduler or of the collector."""
    server.apply(*rendered)
    deployments = {
        obj["metadata"]["labels"]["app.kubernetes.io/component"]: obj for obj in rendered if obj["kind"] == "Deployment"
    }
    pods = []

    def start(program, **settings):
        pods.append(Pod(processes, f"{program}-{len(pods)}", control_plane, server, deployments[program], **settings))
        return pods[-1]

    with ProcessGroup() as processes:
        yield start
        print(*(pod.log for pod in pods), sep="\n---\n")
    # The accounts stay: for ten seconds the server would remember the tokens of deleted ones.
    for obj in rendered:
        if obj["kind"] != "ServiceAccount":
            server.delete(obj["kind"], obj["metadata"]["name"], NAMESPACE)


def assert_confined(pod):
    proc = Path(f"/proc/{pod.program.pid}")
    status = dict(line.split(":", 1) for line in (proc / "status").read_text().splitlines())
    assert status["NSpid"].split()[-1] == "1"
    assert int(status["CapEff"], 16) == 0
    assert (proc / "uid_map").read_text().split()[0] == str(UID)
    assert not (proc / "root/etc/passwd").exists()
    with pytest.raises(OSError, check=lambda error: error.errno == errno.EROFS):
        (proc / "root/written").touch()


def assert_stops_cleanly(pod):
    assert pod.stop() == 0
    assert [word for word in ("Traceback", "ERROR", "forbidden") if word in pod.log] == []


def holder(server, lease):
    return server.get("Lease", lease, NAMESPACE)["spec"]["holderIdentity"]


def test_the_scheduler_places_the_samples(control_plane, server, start):
    control_plane.kubectl("apply", "-f", SAMPLES)
    pod = start("scheduler")
    pod.wait_ready()

    def placed():
        assert_samples_placed(server.list("ResourceBinding") + server.list("ClusterResourceBinding"))
        return server.list("Event")

    wait_for(placed, "the samples to be placed, with Events")
    assert_confined(pod)
    assert pod.probe("livenessProbe") == 200
    assert holder(server, "moorage")
    assert_stops_cleanly(pod)
    assert not holder(server, "moorage")


def test_two_collectors_report_renew_and_hand_over(server, member, start):
    alder = member("alder")
    alder.add_node("n1")
    alder.join()
    short = shorten_token(server, alder)
    first = start("collector")
    once(server, "alder", "True", "ClusterReady")
    assert stored_token(server) != short

    second = start("collector")
    second.wait_ready()
    assert_confined(second)
    assert (first.probe("readinessProbe"), second.probe("livenessProbe")) == (200, 200)
    assert "moorage_collector_leader 1.0" in first.metrics()
    assert "moorage_collector_leader 0.0" in second.metrics()

    assert_stops_cleanly(first)
    alder.add_node("n2")
    wait_for(lambda: server.get("Cluster", "alder")["status"]["nodeSummary"]["totalNum"] == 2)
    assert server.get("Cluster", "alder")["metadata"]["generation"] == 1, "it has been tainted"
    assert_stops_cleanly(second)
    assert not holder(server, "moorage-collector")


@pytest.mark.parametrize("program", PROGRAMS)
def test_sigterm_before_anything_is_imported(start, program):
    pod = start(program, modules=STUCK_IMPORT)
    pod.wait_until(lambda: "importing" in pod.log, "the first import")

    assert_stops_cleanly(pod)


@pytest.mark.parametrize("program", PROGRAMS)
def test_sigterm_while_the_api_server_is_down(start, program):
    pod = start(program, api_port=free_port())
    pod.wait_until(lambda: "Will keep trying" in pod.log, "the first failure")

    assert (pod.probe("livenessProbe"), pod.probe("readinessProbe")) == (200, 503)
    assert_stops_cleanly(pod)
