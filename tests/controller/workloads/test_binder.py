import pytest
import yaml

from moorage.framework.testing import binding_object
from tests.controller.commands.simulate.support import BY_ROOM, cluster, reporting
from tests.controller.workloads.support import DEPLOYMENTS, deployment, policy, selecting, thing

CHART = """\
---
# Source: shop/templates/unused.yaml
---
# Source: shop/templates/list.yaml
apiVersion: v1
kind: List
items:
---
apiVersion: v1
kind: List
items:
  - {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: shop}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop, labels: null}
    spec:
      replicas:
      novelty: true
      template: {spec: {nodeSelector: null, containers: [{name: shop, resources: {}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}}
spec: {parallelism: 5, completions: 3, template: {spec: {containers: [{name: up}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
spec: {parallelism: 5, completions: 3, template: {spec: {containers: [{name: up}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {generateName: notify-, annotations: {helm.sh/hook: post-install}}
---
apiVersion: v1
kind: Pod
metadata: {name: smoke, annotations: {helm.sh/hook: test}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: wipe, annotations: {helm.sh/hook: pre-delete}}
spec: {template: {spec: {containers: [{name: down}]}}}
"""


@pytest.fixture
def specs(moorage):
    return lambda *words: {name: item["spec"] for name, item in moorage("bind", "-o", "json", *words).items.items()}


def test_a_chart_is_taken_as_helm_prints_it(moorage):
    run = moorage("bind", "--all", "-n", "retail", CHART)

    made = [(obj["metadata"], obj["spec"]["replicas"], obj["spec"]["placement"]) for obj in yaml.safe_load_all(run.out)]
    assert made == [
        ({"name": "shop-deployment", "namespace": "retail"}, 1, {"replicaScheduling": BY_ROOM}),
        ({"name": "migrate-job", "namespace": "retail"}, 3, {"replicaScheduling": BY_ROOM}),
    ]
    assert "a Job gets no binding: it has a generateName" in run.err
    assert "skipped 1 ServiceMonitor (monitoring.coreos.com/v1), 1 Pod (v1)" in run.err


@pytest.mark.parametrize(
    ("namespace", "why"),
    [("shop", "no policy selects it in the namespace shop"), ("kube-system", "the namespace kube-system is reserved")],
)
def test_a_workload_without_a_binding_is_noted_and_not_checked(moorage, namespace, why):
    run = moorage("bind", [deployment(replicas="two", metadata={"namespace": namespace}), policy()])

    assert (run.code, run.out) == (0, "")
    assert f"f0: Deployment 'web' gets no binding: {why}" in run.err


CLAIM = {"propagationpolicy.karmada.io/name": "b", "propagationpolicy.karmada.io/namespace": "default"}
CHOICES = {
    "a claim stands": ({"annotations": CLAIM}, policy("a", priority=9)),
    "a deleted policy is over": ({}, policy("a", metadata={"deletionTimestamp": "2026-01-01T00:00:00Z"})),
    "a priority may be negative": ({}, policy("a", priority=-1)),
    "another namespace's policy": ({}, policy("a", metadata={"namespace": "other"})),
    "other labels": ({"labels": {"x": "1"}}, policy("a", DEPLOYMENTS | {"labelSelector": {"matchLabels": {"x": "2"}}})),
}


@pytest.mark.parametrize(("metadata", "loser"), CHOICES.values(), ids=CHOICES.keys())
def test_which_policy_wins(specs, metadata, loser):
    made = specs([deployment(metadata=metadata), loser, policy("b", schedulerName="winner")])

    assert made["web-deployment"]["schedulerName"] == "winner"


def test_the_scope_of_a_kind_picks_the_kind_of_binding(moorage):
    definition = {"group": "x.example", "names": {"kind": "Tenant"}, "scope": "Cluster"}
    objects = [
        thing("ClusterRole", "a", "rbac.authorization.k8s.io/v1", {"namespace": "stray"}),
        thing("ClusterIssuer", "b", "cert-manager.io/v1"),
        thing("Tenant", "c", "x.example/v1"),
        thing("Rollout", "d", "x.example/v1", spec={"replicas": 3}),
    ]
    crd = thing("CustomResourceDefinition", "tenants.x.example", "apiextensions.k8s.io/v1", spec=definition)
    everywhere = policy("p", *map(selecting, objects), kind="ClusterPropagationPolicy")

    run = moorage("bind", "-o", "json", [*objects, crd, everywhere])

    assert [item["kind"] for item in run.json["items"]] == ["ClusterResourceBinding"] * 3 + ["ResourceBinding"]
    assert "Rollout 'd' is of a kind whose pods are not known" in run.err


@pytest.mark.parametrize(
    ("api_version", "kind", "expected"),
    [
        ("v1", "ComponentStatus", "ClusterResourceBinding"),
        ("authentication.k8s.io/v1", "SelfSubjectReview", "ClusterResourceBinding"),
        ("authentication.k8s.io/v1", "TokenReview", "ClusterResourceBinding"),
        ("authorization.k8s.io/v1", "SelfSubjectAccessReview", "ClusterResourceBinding"),
        ("authorization.k8s.io/v1", "SelfSubjectRulesReview", "ClusterResourceBinding"),
        ("authorization.k8s.io/v1", "SubjectAccessReview", "ClusterResourceBinding"),
        ("certificates.k8s.io/v1", "ClusterTrustBundle", "ClusterResourceBinding"),
        ("internal.apiserver.k8s.io/v1alpha1", "StorageVersion", "ClusterResourceBinding"),
        ("resource.k8s.io/v1", "DeviceTaintRule", "ClusterResourceBinding"),
        ("resource.k8s.io/v1alpha3", "ResourcePoolStatusRequest", "ClusterResourceBinding"),
        ("storagemigration.k8s.io/v1", "StorageVersionMigration", "ClusterResourceBinding"),
        ("resource.k8s.io/v1", "ResourceClaimTemplate", "ResourceBinding"),
    ],
)
def test_the_scope_of_built_in_kinds(moorage, api_version, kind, expected):
    obj = thing(kind, "a", api_version)

    run = moorage("bind", "-o", "json", [obj, policy("p", selecting(obj), kind="ClusterPropagationPolicy")])

    assert [item["kind"] for item in run.json["items"]] == [expected]


def test_a_gt_toleration_in_a_pod_template_is_applied_to_node_pools(moorage):
    pools = [
        {
            "name": f"sla-{value}",
            "count": 1,
            "allocatable": {"cpu": cpu},
            "taints": [{"key": "sla", "value": value, "effect": "NoSchedule"}],
        }
        for value, cpu in (("850", 100), ("950", 3))
    ]
    member = thing("Cluster", "alder", "cluster.karmada.io/v1alpha1", spec={"nodePools": pools})
    workload = deployment(replicas=4, tolerations=[{"key": "sla", "operator": "Gt", "value": "900"}])
    bindings = moorage("bind", "--all", "-o", "json", [workload]).json["items"]

    run = moorage("explain", "web-deployment", [member, *bindings])

    assert "3 replicas fit, 4 needed" in run.out


def test_what_several_workloads_need_follows_them_all(specs):
    shared, own = thing("Secret", "shared"), thing("Secret", "own")
    a, b = (deployment(name, imagePullSecrets=[{"name": each} for each in ("shared", "own", "x")]) for name in "ab")
    ingress = thing("Ingress", "c", "networking.k8s.io/v1", spec={"tls": [{"secretName": "shared"}]})
    policies = [
        policy("a", selecting(a), propagateDeps=True, conflictResolution="Overwrite"),
        policy("b", selecting(b), selecting(ingress), propagateDeps=True),
        policy("c", selecting(own)),
    ]

    made = specs([shared, own, a, b, ingress, *policies])

    needers = {name: [each["name"] for each in spec["requiredBy"]] for name, spec in made.items() if "secret" in name}
    both = ["a-deployment", "b-deployment"]
    assert needers == {"shared-secret": [*both, "c-ingress"], "own-secret": both}
    assert [made[name]["conflictResolution"] for name in needers] == ["Overwrite", "Abort"]
    assert ["placement" in made[name] for name in needers] == [False, True]


@pytest.mark.parametrize(
    ("preset", "expected"),
    {
        "default": {"cpu": "1500m", "ephemeral-storage": "1G", "memory": "128M"},
        "karmada": {"cpu": "1500m", "ephemeral-storage": "1G", "memory": "125000Ki"},
    }.items(),
)
def test_how_quantities_are_written(specs, preset, expected):
    web = deployment(requests={"cpu": 1.5, "memory": "128M", "ephemeral-storage": "1e9"}, nodeSelector={"edge": ""})

    needs = specs("--all", "--preset", preset, [web])["web-deployment"]["replicaRequirements"]

    assert (needs["resourceRequest"], needs["nodeClaim"]) == (expected, {"nodeSelector": {"edge": ""}})


def test_a_field_of_a_newer_karmada_is_kept(moorage):
    run = moorage("bind", "-o", "json", [deployment(), policy(placement={"carbonBudget": 3}, zeal=1)])

    assert run.items["web-deployment"]["spec"]["placement"] == {"carbonBudget": 3}
    assert "f0:4: PropagationPolicy 'p': spec.placement.carbonBudget: unknown field, copied" in run.err
    assert "spec.zeal: unknown field, ignored" in run.err


@pytest.mark.parametrize("command", ["bind", "simulate"])
@pytest.mark.parametrize(("name", "resource"), [("web-deployment", "other"), ("by-hand", "web")])
def test_a_binding_in_the_input_wins(moorage, command, name, resource):
    written = binding_object(name, replicas=7, resource=DEPLOYMENTS | {"name": resource})

    items = moorage(command, "-o", "json", [deployment(), policy(), written, cluster("a", 9)]).items

    assert {name: item["spec"]["replicas"] for name, item in items.items()} == {name: 7}


def test_simulate_and_explain_place_workloads(moorage):
    files = [
        cluster("a", 4),
        deployment(replicas=6, requests={"cpu": 2}),
        policy(placement={"replicaScheduling": BY_ROOM}),
    ]

    assert moorage("simulate", "--require-all", files).code == 1
    assert "2 replicas fit, 6 needed" in moorage("explain", "web-deployment", files).out


@pytest.mark.parametrize(("flags", "cpu"), [((), "3"), (("--preset", "karmada"), "2"), (("--mode", "karmada"), "2")])
def test_simulate_counts_by_its_preset(moorage, flags, cpu):
    sidecar = {"name": "proxy", "restartPolicy": "Always", "resources": {"requests": {"cpu": 2}}}

    run = moorage("simulate", "-o", "json", *flags, [reporting("a", 9), deployment(initContainers=[sidecar]), policy()])

    assert run.items["web-deployment"]["spec"]["replicaRequirements"]["resourceRequest"] == {"cpu": cpu}
    assert run.reasons == {"web-deployment": "Success"}


SELECTORS = {
    "labels": ({"matchLabels": {"app": "web"}}, True),
    "an expression": ({"matchExpressions": [{"key": "app", "operator": "Exists"}]}, True),
    "empty": ({"matchLabels": {}}, False),
    "an unknown operator": ({"matchExpressions": [{"key": "app", "operator": "Like"}]}, False),
    "not a selector": ({"matchLabels": ["app"]}, False),
}


@pytest.mark.parametrize(("selector", "is_copied"), SELECTORS.values(), ids=SELECTORS)
@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_only_a_deployments_usable_selector_is_its_pod_selector(specs, kind, selector, is_copied):
    workload = deployment() | {"kind": kind}
    workload["spec"]["selector"] = selector

    spec = specs("--all", "--preset", "karmada", [workload])[f"web-{kind.lower()}"]

    assert "podSelector" not in specs("--all", [workload])[f"web-{kind.lower()}"]
    assert spec.get("podSelector") == (selector if is_copied and kind == "Deployment" else None)


def build_prioritized(**fields):
    priority_class = thing("PriorityClass", "high", "scheduling.k8s.io/v1", value=7, **fields)
    return [deployment(), priority_class, policy(schedulePriority={"priorityClassName": "high"})]


@pytest.mark.parametrize("preset", ["default", "karmada"])
@pytest.mark.parametrize("written", [None, "PreemptLowerPriority", "Never"])
def test_a_priority_class_preempts_unless_it_says_never(specs, preset, written):
    spec = specs("--preset", preset, build_prioritized(preemptionPolicy=written))["web-deployment"]

    expected = {} if written == "Never" else {"preemptionPolicy": "PreemptLowerPriority"}
    assert spec["schedulePriority"] == {"priority": 7} | expected


def test_a_misspelt_preemption_policy_is_refused(moorage):
    run = moorage("bind", build_prioritized(preemptionPolicy="never"))

    assert (run.code, "must be PreemptLowerPriority or Never" in run.err) == (2, True)


@pytest.mark.parametrize(("old_name", "new_name"), [("Graciously", "Gracefully"), ("Immediately", "Directly")])
def test_a_purge_mode_that_karmada_removed_is_refused_for_karmada_only(moorage, old_name, new_name):
    objects = [deployment(), policy(failover={"application": {"decisionConditions": {}, "purgeMode": old_name}})]

    run = moorage("bind", "--preset", "karmada", objects)

    assert (run.code, f"purgeMode: Karmada v1.19 removed {old_name}. Write {new_name}." in run.err) == (2, True)
    assert moorage("bind", objects).code == 0
