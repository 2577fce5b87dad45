import asyncio

from moorage.framework.testing import binding_object, cluster_object

BY_ROOM = {
    "replicaSchedulingType": "Divided",
    "replicaDivisionPreference": "Weighted",
    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
}
ONE_CLUSTER = {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
ARM, AMD = ({"nodeSelector": {"kubernetes.io/arch": arch}} for arch in ("arm64", "amd64"))


def member(name, cpu=100, used=0, usage="Reported", nodes=0, **spec):
    size = {"cpu": cpu, "memory": "400Gi", "pods": 500, "example.com/gpu": 4}
    status = {
        "resourceSummary": {"allocatable": size, "allocated": {"cpu": used}},
        "nodeSummary": {"totalNum": nodes},
        "apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}],
    }
    annotations = {"moorage.dev/usage": usage, **spec.pop("annotations", {})}
    return cluster_object(name, annotations=annotations, status=status, **spec)


def work(name="web", replicas=1, cpu=1, claim=None, requests=None, **spec):
    needs = {"resourceRequest": {"cpu": cpu, **(requests or {})}} | ({"nodeClaim": claim} if claim else {})
    spec = {"placement": {"replicaScheduling": BY_ROOM}} | spec
    return binding_object(name, replicas=replicas, replicaRequirements=needs, **spec)


def flink(name="web"):
    parts = [
        {"name": "manager", "replicas": 1, "replicaRequirements": {"resourceRequest": {"cpu": 1}}},
        {"name": "worker", "replicas": 3},
    ]
    resource = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name, "namespace": "jobs"}
    return binding_object(name, components=parts, placement=ONE_CLUSTER, resource=resource)


async def until(condition):
    async with asyncio.timeout(20):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.002)


FLEET = (member("alder"), member("birch"))
