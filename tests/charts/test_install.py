"""The chart on a real API server. No kubelet runs there, so the test starts the Deployment's command itself."""

import json
from contextlib import closing

import pytest

from moorage.controller.local import ControlPlane, ProcessGroup
from tests.live.controller import HEALTH_FLAG, METRICS_FLAG, Controller
from tests.live.server import ApiError, Server
from tests.live.waiting import wait_for
from tests.repo import CHART, ROOT, SAMPLES, assert_samples_placed

NAMESPACE = "moorage-system"
DEPLOYMENT = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/moorage"
KEPT_KINDS = ("CustomResourceDefinition", "Cluster", "ResourceBinding", "ClusterResourceBinding")
# Turns on the optional parts of the pod, so that the server gets to check them.
UPGRADED_VALUES = {
    "replicaCount": 3,
    "scheduler": {"config": {"profiles": [{"schedulerName": "batch"}]}, "extraArgs": ["--kube-api-qps=100"]},
    "pluginPackages": ["example-plugin==1.0"],
    "image": {"digest": "sha256:" + "0" * 64},
    "imagePullSecrets": [{"name": "registry"}],
    "nodeSelector": {"pool": "system"},
    "tolerations": [{"operator": "Exists"}],
    "podAnnotations": {"team": "platform"},
    "extraEnv": [{"name": "TZ", "value": "UTC"}],
    "extraVolumes": [{"name": "scratch", "emptyDir": {}}],
    "extraVolumeMounts": [{"name": "scratch", "mountPath": "/scratch"}],
}


@pytest.fixture(scope="module")
def bare_plane():
    """A server of its own, because the shared one has the CRDs already."""
    with ControlPlane() as plane:
        yield plane


@pytest.fixture
def admin(bare_plane):
    with closing(Server(bare_plane)) as client:
        yield client
        helm(bare_plane, "uninstall", "moorage", "--ignore-not-found")
        client.wipe()


def helm(plane, *args, values=None):
    return plane.helm(*args, f"--namespace={NAMESPACE}", input=json.dumps(values))


def install(plane, server, *flags):
    # The strictest Pod Security level: the server warns of a Deployment that falls short of it.
    labels = {"pod-security.kubernetes.io/warn": "restricted"}
    server.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "labels": labels}})
    assert "PodSecurity" not in helm(plane, "install", "moorage", CHART, *flags).stderr


def users_objects(server):
    return {
        (kind, obj["metadata"]["uid"], obj["metadata"]["generation"], obj["metadata"].get("deletionTimestamp"))
        for kind in KEPT_KINDS
        for obj in server.list(kind)
    }


def assert_upgrade_and_uninstall_keep_objects(plane, server, *flags):
    plane.kubectl("apply", "-f", SAMPLES)
    before = users_objects(server)
    assert {kind for kind, *_ in before} == set(KEPT_KINDS)

    helm(plane, "upgrade", "moorage", CHART, *flags, "--values=-", values=UPGRADED_VALUES)
    assert server.request("GET", DEPLOYMENT)["spec"]["replicas"] == 3
    assert users_objects(server) == before

    helm(plane, "uninstall", "moorage")
    with pytest.raises(ApiError, match=r"^404"):
        server.request("GET", DEPLOYMENT)
    assert users_objects(server) == before


def test_the_rendered_command_places_the_samples_with_the_charts_own_rights(bare_plane, admin, tmp_path):
    install(bare_plane, admin)
    pod = admin.request("GET", DEPLOYMENT)["spec"]["template"]["spec"]
    [container] = pod["containers"]
    assert container["command"] == ["moorage", "run"]
    flags = [arg for arg in container["args"] if not arg.startswith((HEALTH_FLAG, METRICS_FLAG))]
    token = admin.token_for(pod["serviceAccountName"], NAMESPACE)
    kubeconfig = bare_plane.write_kubeconfig(tmp_path / "kubeconfig", token=token, namespace=NAMESPACE)

    with ProcessGroup() as processes:
        controller = Controller(processes, "controller", flags, kubeconfig)
        controller.wait_ready()
        bare_plane.kubectl("apply", "-f", SAMPLES)

        def check():
            assert_samples_placed(admin.list("ResourceBinding") + admin.list("ClusterResourceBinding"))
            return admin.list("Event")

        wait_for(check, "the samples to be placed, with Events")
        assert controller.probe(container["livenessProbe"]["httpGet"]["path"]) == 200
        assert admin.get("Lease", "moorage", NAMESPACE)["spec"]["holderIdentity"]
        assert controller.stop() == 0
        assert "forbidden" not in controller.log.lower()


def test_the_scheduler_reads_no_secret_and_edits_no_spec(bare_plane, admin):
    install(bare_plane, admin)

    with closing(Server(bare_plane, admin.token_for("moorage", NAMESPACE))) as scheduler:
        assert wait_for(lambda: may(scheduler, "patch", "work.karmada.io", "resourcebindings", subresource="status"))
        assert wait_for(lambda: may(scheduler, "update", "coordination.k8s.io", "leases", name="moorage"))
        assert not any(may(scheduler, verb, "", "secrets") for verb in ("get", "list", "watch"))
        assert not may(scheduler, "patch", "work.karmada.io", "resourcebindings")
        assert not may(scheduler, "update", "coordination.k8s.io", "leases", name="someone-elses")


def may(client, verb, group, resource, **rest):
    attributes = {"verb": verb, "group": group, "resource": resource, "namespace": NAMESPACE, **rest}
    path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
    return client.request("POST", path, {"spec": {"resourceAttributes": attributes}})["status"]["allowed"]


def test_standalone_upgrade_and_uninstall_keep_objects(bare_plane, admin):
    install(bare_plane, admin)
    assert len(admin.list("CustomResourceDefinition")) == len(list(ROOT.glob("crds/*.yaml")))

    assert_upgrade_and_uninstall_keep_objects(bare_plane, admin)


def test_on_karmada_someone_elses_crds_and_objects_are_left_alone(control_plane, server):
    values = ("--values", CHART / "values-karmada.yaml")
    crds = server.list("CustomResourceDefinition")
    install(control_plane, server, *values)

    assert_upgrade_and_uninstall_keep_objects(control_plane, server, *values)
    assert server.list("CustomResourceDefinition") == crds
