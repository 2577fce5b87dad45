"""Builders of manifests and of decided bindings."""


def thing(kind, name, api_version="v1", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}} | fields


def template(name, **pod):
    return {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "main", "image": "none"}]} | pod}


def deployment(name="web", **pod):
    spec = {"replicas": 6, "selector": {"matchLabels": {"app": name}}, "template": template(name, **pod)}
    return thing("Deployment", name, "apps/v1", spec=spec)


def job(name="crunch", **spec):
    return thing("Job", name, "batch/v1", spec={"template": template(name, restartPolicy="Never")} | spec)


def service(name="web", app="web"):
    return thing("Service", name, spec={"selector": {"app": app}, "ports": [{"port": 80}]})


def policy(obj):
    selectors = [{"apiVersion": obj["apiVersion"], "kind": obj["kind"]}]
    return thing("PropagationPolicy", "all", "policy.karmada.io/v1alpha1", spec={"resourceSelectors": selectors})


def cluster(name):
    return thing("Cluster", name, "cluster.karmada.io/v1alpha1", spec={"syncMode": "Push"})


def targets(shares):
    return [{"name": name, "replicas": replicas} for name, replicas in shares.items()]


def asked(obj, replicas=6, **spec):
    """A binding that the scheduler has not seen."""
    resource = {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "name": obj["metadata"]["name"]}
    placement = {"replicaScheduling": {"replicaSchedulingType": "Divided"}}
    spec = {"resource": resource, "replicas": replicas, "placement": placement} | spec
    name = f"{resource['name']}-{obj['kind']}".lower()
    return thing("ResourceBinding", name, "work.karmada.io/v1alpha2", spec=spec)


def decided(obj, shares, replicas=6, reason="Success", status=(), generation=1, **spec):
    condition = {"type": "Scheduled", "status": str(reason == "Success"), "reason": reason, "message": "why"}
    condition |= {"observedGeneration": 1, "lastTransitionTime": "2030-01-01T00:00:00Z"}
    binding = asked(obj, replicas, **spec)
    binding["metadata"]["generation"] = generation
    return binding | {"status": {"clusters": targets(shares), "conditions": [condition], **dict(status)}}


def leaving(**shares):
    return {"leaving": [each | {"since": "2030-01-01T00:00:00Z"} for each in targets(shares)]}
