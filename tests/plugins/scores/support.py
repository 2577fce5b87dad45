from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS

DEFAULT = PRESETS["default"]
ONE_CLUSTER = {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}
CHEAP = {"properties": [{"key": "price"}]}


def sized(name, used=0, pods=None, **fields):
    status = {"resourceSummary": {"allocated": {"cpu": str(used)}}, "podSummary": pods or {}}
    return cluster_object(name, capacity={"cpu": 100}, status=status, **fields)


def soft(*keys):
    return [{"key": key, "effect": "PreferNoSchedule"} for key in keys]


def preferring(**weights):
    return {"preferredClusters": [{"weight": w, "affinity": {"clusterNames": [*n]}} for n, w in weights.items()]}


async def chosen(profile, *clusters, **fields):
    simulation = Simulation([profile])
    simulation.apply(*clusters, binding_object(replicas=1, requests={"cpu": 1}, placement=ONE_CLUSTER, **fields))
    await simulation.settle()
    assert simulation.faults == []
    [name] = simulation.placement()
    return name
