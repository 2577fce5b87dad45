"""Workloads and policies, as small as they can be."""

DEPLOYMENTS = {"apiVersion": "apps/v1", "kind": "Deployment"}


def thing(kind, name, api_version="v1", metadata=None, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **fields}


def deployment(name="web", replicas=2, metadata=None, *, requests=None, **pod):
    containers = [{"name": "app", "resources": {"requests": requests or {"cpu": 1}}}]
    spec = {"replicas": replicas, "template": {"spec": {"containers": containers, **pod}}}
    return thing("Deployment", name, "apps/v1", metadata, spec=spec)


def policy(name="p", *selectors, kind="PropagationPolicy", metadata=None, **spec):
    spec = {"resourceSelectors": list(selectors or [DEPLOYMENTS]), **spec}
    return thing(kind, name, "policy.karmada.io/v1alpha1", metadata, spec=spec)


def selecting(obj):
    return {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "name": obj["metadata"]["name"]}
