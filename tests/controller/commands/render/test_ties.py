import pytest

from tests.controller.commands.render.support import decided, deployment, policy, service, thing

WEB = deployment(serviceAccountName="web", volumes=[{"name": "v", "configMap": {"name": "web"}}])
API = deployment("api")
PLACED = [WEB, decided(WEB, {"alder": 6}), API, decided(API, {"birch": 6})]
SETTINGS = thing("ConfigMap", "web")
ROUTE = {"defaultBackend": {"service": {"name": "web"}}, "tls": [{"secretName": "tls"}]}
INGRESS = thing("Ingress", "front", "networking.k8s.io/v1", spec=ROUTE)
DATABASE = thing("Database", "db", "example.com/v1", spec={"size": 1})
ROLLOUT = thing("Rollout", "canary", "argoproj.io/v1alpha1", spec={"template": WEB["spec"]["template"]})
ISSUER = thing("Issuer", "ca", "example.com/v1")
ISSUER_BINDING = decided(ISSUER, {"cedar": 0}, 0) | {"kind": "ClusterResourceBinding"}
BUDGET = thing("PodDisruptionBudget", "api", "policy/v1", spec={"selector": {"matchLabels": {"app": "api"}}})


def hook(when, kind="Pod"):
    return thing(kind, "t", spec={}) | {"metadata": {"name": "t", "annotations": {"helm.sh/hook": when}}}


CASES = {
    "what a pod names": (SETTINGS, [], ["alder"]),
    "a Service follows the pods that it selects": (service("front", "api"), [], ["birch"]),
    "so does a disruption budget": (BUDGET, [], ["birch"]),
    "an Ingress follows its Service": (INGRESS, [service()], ["alder"]),
    "and its Secret follows it": (thing("Secret", "tls"), [INGRESS, service()], ["alder"]),
    "an account's pull Secret": (
        thing("Secret", "pull"),
        [thing("ServiceAccount", "web", imagePullSecrets=[{"name": "pull"}])],
        ["alder"],
    ),
    "the Namespace follows all that is in it": (thing("Namespace", "default"), [], ["alder", "birch"]),
    "what has no known tie goes with its namespace": (ISSUER, [], ["alder", "birch"]),
    "or with everything": (thing("ClusterRole", "reader", "rbac.authorization.k8s.io/v1"), [], ["alder", "birch"]),
    "its own binding adds to where it is needed": (SETTINGS, [decided(SETTINGS, {"cedar": 0}, 0)], ["alder", "cedar"]),
    "a cluster-scoped custom kind": (ISSUER, [ISSUER_BINDING], ["cedar"]),
    "pods that cannot be read may need anything": (
        SETTINGS,
        [DATABASE, decided(DATABASE, {"cedar": 0}, 0, components=[{"name": "a", "replicas": 1}])],
        ["alder", "cedar"],
    ),
    "also if their binding has no replicas, as bind makes it": (
        SETTINGS,
        [ROLLOUT, decided(ROLLOUT, {"cedar": 0}, 0)],
        ["alder", "cedar"],
    ),
    "a policy stays on the hub": (policy(WEB), [], []),
    "a chart's test is not run": (hook("test"), [], []),
    "nor is what cleans up after it": (hook("pre-delete, post-rollback"), [decided(hook(""), {"alder": 1}, 1)], []),
    "a hook that an install needs is delivered": (hook("test,pre-install", "Secret"), [], ["alder", "birch"]),
    "what has no name cannot be applied": (hook("") | {"metadata": {"generateName": "t-"}}, [], []),
}


@pytest.mark.parametrize(("follower", "others", "want"), CASES.values(), ids=CASES.keys())
def test_where_it_goes(everywhere, follower, others, want):
    rendered = everywhere([*PLACED, follower, *others])

    assert [name for name, objects in rendered.items() if follower["kind"] in {obj["kind"] for obj in objects}] == want


@pytest.mark.parametrize(("shares", "want"), [({}, {}), ({"alder": 6}, {"alder": ["ConfigMap", "Deployment"]})])
def test_a_follower_may_be_placed_nowhere(everywhere, shares, want):
    parent = {"namespace": "default", "name": "web-deployment"}
    follower = decided(SETTINGS, {}, 0, placement=None, requiredBy=[parent])

    rendered = everywhere([WEB, decided(WEB, shares, sum(shares.values())), SETTINGS, follower])

    assert {name: [obj["kind"] for obj in objects] for name, objects in rendered.items()} == want


def test_what_is_needed_comes_first(everywhere):
    rendered = everywhere([*PLACED, SETTINGS, thing("Namespace", "default")])

    assert [obj["kind"] for obj in rendered["alder"]] == ["Namespace", "ConfigMap", "Deployment"]
