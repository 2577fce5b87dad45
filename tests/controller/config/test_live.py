import sys

from moorage.controller.local import ProcessGroup
from moorage.framework.testing import binding_object, cluster_object
from tests.controller.config.support import HERE, named, write
from tests.controller.extenders.support import ONE_CLUSTER
from tests.live.controller import HEALTH_FLAG, METRICS_FLAG
from tests.live.server import placement
from tests.repo import ROOT

NO_LISTENERS = (f"{HEALTH_FLAG}=0", f"{METRICS_FLAG}=0")

KUBE_FILE = """
apiVersion: kubescheduler.config.k8s.io/v1beta2
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
clientConnection: {kubeconfig: PATH}
profiles:
- schedulerName: default-scheduler
  plugins: {score: {enabled: [{name: PodState}]}}
"""


def test_a_kube_scheduler_file_runs_unchanged(tmp_path, control_plane, server):
    path = write(tmp_path, KUBE_FILE.replace("PATH", str(control_plane.kubeconfig)), header=None)
    pods = {"alder": {}, "birch": {"nominated": 3}, "cedar": {"terminating": 5}}
    server.apply(*(cluster_object(name, status={"podSummary": counts}) for name, counts in pods.items()))
    server.apply(binding_object(replicas=1, placement=ONE_CLUSTER))

    with ProcessGroup() as processes:
        command = [sys.executable, "-m", "moorage", "run", "--config", str(path), *NO_LISTENERS]
        processes.start("controller", command, {"KUBECONFIG": str(tmp_path / "absent")})

        assert placement(server.decided("web")) == {"cedar": 1}
    assert server.list("Lease", "default") == []


def test_a_program_of_ones_own_runs_several_profiles(tmp_path, control_plane, server):
    profiles = [{}, {"schedulerName": "picky", "plugins": {"filter": {"enabled": named("Avoid")}}}]
    path = write(tmp_path, {"leaderElection": {"leaderElect": False}, "profiles": profiles})
    program = f"import moorage; from {HERE} import Avoid; raise SystemExit(moorage.main(plugins=[Avoid]))"
    server.apply(cluster_object("alder"), cluster_object("birch"))
    # The foreign one would be decided first, if it were decided at all.
    server.apply(binding_object("foreign", replicas=1, schedulerName="other", schedulePriority={"priority": 9}))
    server.apply(binding_object("plain", replicas=1), binding_object("picky", replicas=1, schedulerName="picky"))

    with ProcessGroup() as processes:
        flags = ["--config", str(path), "--kubeconfig", str(control_plane.kubeconfig), *NO_LISTENERS]
        processes.start("controller", [sys.executable, "-c", program, "run", *flags], {"PYTHONPATH": str(ROOT)})

        assert placement(server.decided("plain")) == {"alder": 1, "birch": 1}
        assert placement(server.decided("picky")) == {"birch": 1}
    assert "clusters" not in server.get("ResourceBinding", "foreign")["status"]
