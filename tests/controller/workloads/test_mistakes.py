import pytest

from tests.repo import SAMPLES

SHOP = (SAMPLES / "bind/shop.yaml").read_text()
SELECTOR = "kind: Deployment}"
PLACEMENT = "  placement:\n"

# What is replaced, by what, the line at fault, and what is said.
MISTAKES = [
    ("replicas: 6", "replicas: -6", 7, "Deployment 'shop': spec.replicas: must be at least 0"),
    ("replicas: 6", "replica: 6", 7, "Did you mean 'replicas'?"),
    ("kind: Deployment\n", "kind: Deploymnet\n", 3, "Did you mean 'Deployment'?"),
    ("256Mi", "256MB", 18, "containers[0].resources.requests.memory: must be a quantity"),
    ("requests:", "request:", 18, "Did you mean 'requests'?"),
    ("containers:", "pods:", 13, "spec.template.spec.containers: is required"),
    ("  name: shop\nspec", f"  name: {'s' * 250}\nspec", 5, "the name of its binding must be at most 253"),
    ("500m", "8Ei", 2, "its binding would be invalid"),
    ("v1alpha1", "v1", 20, "must be policy.karmada.io/v1alpha1"),
    ("PropagationPolicy", "PropogationPolicy", 21, "Did you mean 'PropagationPolicy'?"),
    (SELECTOR, "kind: Deployment, namespace: x}", 26, "must be the policy's own, 'default'"),
    (SELECTOR, "kind: Deployment, labelSelector: {matchExpressions: [{key: a, operator: Is}]}}", 26, "must be In,"),
    ("Type: Divided", "Type: Divide", 29, "Did you mean 'Divided'?"),
    (PLACEMENT, f"{PLACEMENT}    clusterAfinity: {{}}\n", 28, "Did you mean 'clusterAffinity'?"),
    (PLACEMENT, f"{PLACEMENT}    clusterNames: [a]\n", 28, "Check its indentation"),
    (PLACEMENT, f"{PLACEMENT}    clusterAffinity: {{purgeMode: Never}}\n", 28, "purgeMode: unknown field. Check its"),
    (PLACEMENT, f"{PLACEMENT}    spreadConstraints: [{{minGroups: 3, maxGroups: 2}}]\n", 28, "at least minGroups"),
    (PLACEMENT, f"  schedulePriority: {{priorityClassName: x}}\n{PLACEMENT}", 27, "no PriorityClass 'x'"),
]


@pytest.mark.parametrize(("old", "new", "line", "said"), MISTAKES, ids=[mistake[-1] for mistake in MISTAKES])
def test_a_mistake_is_named_with_its_line(moorage, old, new, line, said):
    run = moorage("bind", SHOP.replace(old, new))

    assert (run.code, run.out) == (2, "")
    assert run.err.startswith(f"error: f0:{line}: ")
    assert said in run.err


@pytest.mark.parametrize(("old", "new", "first"), [("replicas: 6", "replicas: 7", 2), ("Divided", "Duplicated", 20)])
def test_two_differing_versions_of_an_object_are_refused(moorage, old, new, first):
    run = moorage("bind", SHOP, SHOP.replace(old, new))

    assert run.code == 2
    assert run.err.startswith(f"error: f1:{first}: ")
    assert f"at f0:{first}" in run.err
