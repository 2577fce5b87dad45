import asyncio
import json
import subprocess
import sys

import pytest

from moorage.framework.testing import cluster_object
from tests.controller.estimator.support import work
from tests.live.server import placement
from tests.released.support import command
from tests.repo import SAMPLES

ON = "--enable-scheduler-estimator", "--scheduler-estimator-service-namespace=default"


async def test_run_and_the_commands_find_the_same_room(control_plane, server, run_controller, estimator):
    estimator.answers = {"alder": 0, "birch": 5}

    def moorage(*words):
        argv = [sys.executable, "-m", "moorage", *words, f"--kubeconfig={control_plane.kubeconfig}"]
        return subprocess.run(argv, capture_output=True, text=True, check=True)

    def story():
        server.apply(*(cluster_object(name, capacity={"cpu": 100}) for name in estimator.answers), work(replicas=2))
        simulated = json.loads(moorage("simulate", "--live", "-o", "json", *ON).stdout)
        assert placement(simulated["items"][0]) == {"birch": 2}

        run_controller(*ON)
        assert placement(server.decided("web")) == {"birch": 2}
        explained = moorage("explain", "web", "--cluster=alder", *ON)
        assert "its estimator finds no room" in explained.stdout
        assert "the estimator" in explained.stdout
        assert explained.stderr == ""
        assert "no estimator was asked" in moorage("explain", "web").stderr

    names = [f"karmada-scheduler-estimator-{cluster}" for cluster in estimator.answers]
    for name in names:
        metadata = {"name": name, "namespace": "default"}
        service = {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": estimator.service()}
        server.request("POST", "/api/v1/namespaces/default/services", service)
    try:
        await asyncio.to_thread(story)
    finally:
        control_plane.kubectl("delete", "service", "-n", "default", *names)


def test_files_alone_cannot_ask_and_grpc_is_loaded_only_to_ask():
    code, _, err = command("simulate", "-f", str(SAMPLES), ON[0])
    assert (code, "--enable-scheduler-estimator needs a server" in err) == (2, True)

    script = "import sys, moorage.controller.cli.application, moorage.controller.scheduler.process; print(*sys.modules)"
    assert "grpclib" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


@pytest.mark.parametrize("words", [["run", "--kubeconfig=none"], ["simulate", "-f", str(SAMPLES)]], ids=lambda w: w[0])
def test_a_port_that_cannot_be(words):
    code, _, err = command(*words, ON[0], "--scheduler-estimator-port=103520")

    assert (code, "--scheduler-estimator-port must be from 0 to 65535" in err) == (2, True)
