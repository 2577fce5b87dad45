"""The node's cluster joined to itself as a member, with workloads that run in real containers."""

import yaml

from tests.e2e.harness.images import PAUSE_IMAGE
from tests.e2e.harness.release import NAMESPACE
from tests.live.server import placement

MEMBER_NAME = "local"
SECRET_NAME = f"moorage-member-{MEMBER_NAME}"
# Keeps the samples, whose workloads do not exist, from reserving the node's capacity.
_TAINT = {"key": "e2e", "effect": "NoSchedule"}
_WORKLOAD_LABEL = "e2e-workload"


class Member:
    def __init__(self, release):
        self._release = release
        self._node = release.node
        self._client = release.client

    def join(self):
        """Runs `moorage join` from the installed image, so that the member's objects are that version's."""
        flags = "--kubeconfig /tmp/admin.conf --member-kubeconfig /tmp/admin.conf"
        script = f"cat >/tmp/admin.conf; moorage join {MEMBER_NAME} {flags}"
        self._release.run_in_scheduler(script, input=self._node.kubeconfig.read_text())
        self._client.patch("Cluster", MEMBER_NAME, {"spec": {"taints": [_TAINT]}})
        self._node.wait_until(lambda: self.get_ready_condition().get("status") == "True", "the member to be Ready")

    def unjoin(self):
        self._node.sandbox.run(
            "moorage", "unjoin", MEMBER_NAME, "--force", "--member-kubeconfig", self._node.kubeconfig
        )

    def get_ready_condition(self):
        conditions = self._client.get("Cluster", MEMBER_NAME).get("status", {}).get("conditions", ())
        return next((condition for condition in conditions if condition["type"] == "Ready"), {})

    def get_registration(self):
        """Returns the hub's objects that `join` created, without their status."""
        cluster = self._client.get("Cluster", MEMBER_NAME)
        return cluster["metadata"]["uid"], cluster["spec"], self._client.get("Secret", SECRET_NAME, NAMESPACE)

    def deploy_workload(self, name, replicas):
        """Binds and delivers the Deployment `name`, and waits until the collector reports `replicas` ready pods."""
        manifest = self._node.sandbox.directory / f"{name}.yaml"
        manifest.write_text(yaml.safe_dump_all(_build_manifests(name, replicas)))
        self._node.sandbox.run_script(f"moorage bind -f {manifest} | kubectl apply -f -")

        def check_placement():
            assert placement(self._get_binding(name)) == {MEMBER_NAME: replicas}, self._get_binding(name).get("status")
            return True

        def check_report():
            assert self.get_report(name) == ("Healthy", replicas)
            return True

        self._node.wait_until(check_placement, f"{name} to be placed on the member")
        self._node.sandbox.run_script(
            f"moorage render -f {manifest} --live --cluster {MEMBER_NAME} | kubectl apply -f -"
        )
        self._node.wait_until(check_report, f"the collector to report {name} as ready")

    def get_report(self, name):
        """Returns the health and the ready replica count that the collector reports for the workload `name`."""
        [item] = self._get_binding(name)["status"].get("aggregatedStatus") or [{}]
        return item.get("health"), item.get("status", {}).get("readyReplicas")

    def delete_workloads(self):
        self._node.run_kubectl("delete", "deployments", f"--selector={_WORKLOAD_LABEL}", "--cascade=foreground")

    def _get_binding(self, name):
        return self._client.get("ResourceBinding", f"{name}-deployment")


def _build_manifests(name, replicas):
    labels = {_WORKLOAD_LABEL: name}
    resources = {"requests": {"cpu": "10m", "memory": "8Mi"}}
    container = {"name": "pause", "image": PAUSE_IMAGE, "imagePullPolicy": "Never", "resources": resources}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    deployment = {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "labels": labels},
        "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template},
    }
    policy = {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": "PropagationPolicy",
        "metadata": {"name": name},
        "spec": {
            "resourceSelectors": [{"apiVersion": "apps/v1", "kind": "Deployment"}],
            "placement": {
                "clusterAffinity": {"clusterNames": [MEMBER_NAME]},
                "clusterTolerations": [_TAINT | {"operator": "Exists"}],
                "replicaScheduling": {
                    "replicaSchedulingType": "Divided",
                    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
                },
            },
        },
    }
    return [deployment, policy]
