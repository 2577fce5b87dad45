"""The chart's release on the node, managed with the documented commands."""

import shlex

from tests.e2e.harness.manual import find_block
from tests.live.server import placement, scheduled_condition
from tests.repo import SAMPLES, sample_binding_names

NAMESPACE = "moorage-system"
SCHEDULER_LEASE = "moorage"
COLLECTOR_LEASE = "moorage-collector"
INSTALL_PREFIX = f"helm install moorage charts/moorage --namespace {NAMESPACE}"
NEVER_PULL = "--set=image.pullPolicy=Never"
WITH_COLLECTOR = "--set=collector.enabled=true"


class Release:
    """`flags` are appended to the documented Helm command, and `options` are passed to `Sandbox.run`."""

    def __init__(self, node):
        self.node = node
        self.client = node.client
        self._audit_offset = len(node.read_audit_events())

    def install(self, *flags, **options):
        return self._run_helm(find_block(INSTALL_PREFIX)[0], NEVER_PULL, *flags, **options)

    def upgrade(self, tag, *flags, **options):
        [command] = find_block("helm upgrade")
        return self._run_helm(command.replace("NEW_TAG", tag), *flags, **options)

    def roll_back(self, *flags):
        [command] = find_block("helm rollback")
        return self._run_helm(command, *flags)

    def uninstall(self):
        self.node.sandbox.run_script(*find_block("helm uninstall"))

    def purge(self):
        """Uninstalls the release if there is one, and deletes the CRDs and the namespace."""
        self.node.sandbox.run_script(
            f"helm uninstall moorage --namespace {NAMESPACE} --ignore-not-found",
            "moorage crds | kubectl delete --ignore-not-found -f -",
            f"kubectl delete namespace {NAMESPACE} --ignore-not-found",
        )

    def apply_samples(self):
        self.node.run_kubectl("apply", "-f", SAMPLES)
        self.wait_for_samples()

    def wait_for_samples(self):
        """Waits for the final decisions. An earlier one may have been made before the scheduler saw every Cluster."""
        expected_reasons = dict.fromkeys(sample_binding_names(), "Success") | {"fraud-model": "NoClusterFit"}

        def check_decisions():
            bindings = {binding["metadata"]["name"]: binding for binding in self.list_bindings()}
            reasons = {name: scheduled_condition(bindings[name]).get("reason") for name in expected_reasons}
            assert reasons == expected_reasons
            # These two are duplicated to every matching cluster.
            assert len(placement(bindings["gateway"])) == 4
            assert len(placement(bindings["auditor"])) >= 7
            return True

        self.node.wait_until(check_decisions, "a decision on every sample")

    def assert_scheduler_decides(self, name):
        """Creates the binding `name` on a sample cluster, and waits for its placement."""
        spec = {
            "resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
            "replicas": 1,
            "placement": {"clusterAffinity": {"clusterNames": ["virginia"]}},
        }
        binding = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "metadata": {"name": name}}
        self.client.create(binding | {"spec": spec})
        actual = self.node.wait_until(lambda: placement(self.client.get("ResourceBinding", name)), f"{name}'s clusters")
        assert actual == {"virginia": 1}

    def list_bindings(self):
        return self.client.list("ResourceBinding") + self.client.list("ClusterResourceBinding")

    def get_decisions(self, names=None):
        """Returns what must not change while no binding moves, for the bindings in `names` or for all."""
        return {
            binding["metadata"]["name"]: {
                "uid": binding["metadata"]["uid"],
                "spec": binding["spec"],
                "scheduled": [scheduled_condition(binding)[key] for key in ("reason", "lastTransitionTime")],
                **{key: binding["status"].get(key) for key in ("clusters", "leaving", "lastScheduledTime")},
            }
            for binding in self.list_bindings()
            if names is None or binding["metadata"]["name"] in names
        }

    def list_pods(self, component=None):
        pods = self.client.list("Pod", NAMESPACE)
        return [pod for pod in pods if component in (None, pod["metadata"]["labels"]["app.kubernetes.io/component"])]

    def get_ready_pod_names(self, component=None):
        return {pod["metadata"]["name"] for pod in self.list_pods(component) if is_ready(pod)}

    def wait_for_image(self, tag):
        """Waits until the pods of earlier revisions are gone, and every pod is ready with the image `tag`."""

        def check_pods():
            states = {(pod["spec"]["containers"][0]["image"].split(":")[1], is_ready(pod)) for pod in self.list_pods()}
            assert states == {(tag, True)}
            return True

        self.node.wait_until(check_pods, f"every pod to run {tag}")

    def get_lease(self, name):
        return self.client.get("Lease", name, NAMESPACE)["spec"]

    def wait_for_leader(self, lease_name):
        """Returns the name of the ready pod that holds the Lease `lease_name`."""

        def find_leader():
            leases = {lease["metadata"]["name"]: lease["spec"] for lease in self.client.list("Lease", NAMESPACE)}
            pod_name = leases.get(lease_name, {}).get("holderIdentity", "").partition("_")[0]
            assert pod_name in self.get_ready_pod_names()
            return pod_name

        return self.node.wait_until(find_leader, f"a ready pod to hold the Lease {lease_name}")

    def run_in_scheduler(self, script, **options):
        """Returns the output of the shell script `script`, run in the leader's container."""
        pod_name = self.wait_for_leader(SCHEDULER_LEASE)
        arguments = ("exec", f"--namespace={NAMESPACE}", "--stdin", pod_name, "--", "sh", "-ec", script)
        return self.node.run_kubectl(*arguments, **options).stdout

    def list_denied_requests(self):
        """Returns the requests of the chart's accounts that got 403 since this object was created."""
        return [
            (event["user"]["username"], event["verb"], event["requestURI"])
            for event in self.node.read_audit_events()[self._audit_offset :]
            if event["responseStatus"]["code"] == 403
        ]

    def collect_diagnostics(self):
        script = (
            "kubectl get pods,leases,mcluster,rb --all-namespaces",
            f"kubectl get events --namespace {NAMESPACE} --field-selector type=Warning,reason!=MissingClusterDNS",
            f"kubectl logs --namespace {NAMESPACE} --selector app.kubernetes.io/name=moorage --prefix --tail=30",
        )
        return self.node.sandbox.run_script("set +e; exec 2>&1", *script, check=False).stdout

    def _run_helm(self, command, *flags, **options):
        return self.node.sandbox.run(*shlex.split(command), *flags, **options)


def is_ready(pod):
    conditions = {condition["type"]: condition["status"] for condition in pod["status"].get("conditions", ())}
    return conditions.get("Ready") == "True" and "deletionTimestamp" not in pod["metadata"]
