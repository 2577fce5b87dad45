import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, Simulation, a_binding, a_cluster, binding_object, cluster_object
from moorage.plugins.filters.cluster_eviction import ClusterEviction
from moorage.plugins.presets import PRESETS

EVICTING = Result.unresolvable("cluster(s) is in the process of eviction")


def evicted(**reasons):
    tasks = [{"fromCluster": name, "reason": reason, "producer": "test"} for name, reason in reasons.items()]
    return {"gracefulEvictionTasks": tasks}


CASES = {
    "no tasks": ({}, ""),
    "the cluster of a task": (evicted(b="TaintUntolerated"), "b"),
    "of each task": (evicted(a="TaintUntolerated", c="ApplicationFailure"), "ac"),
    "even if the binding is still there": (evicted(b="TaintUntolerated") | {"previous": {"b": 1}}, "b"),
    "a task for a cluster that is gone": (evicted(gone="TaintUntolerated"), ""),
}


@pytest.mark.parametrize(("fields", "refused"), CASES.values(), ids=CASES)
def test_filter(fields, refused):
    bench = Bench(ClusterEviction, *map(cluster_object, "abc"))

    assert bench.filter(a_binding(**fields)) == dict.fromkeys(refused, EVICTING)


def test_the_detail_gives_that_clusters_reason():
    bench, web = Bench(ClusterEviction), a_binding(**evicted(a="TaintUntolerated", c="ApplicationFailure"))

    detail = bench.plugin.describe(bench.state, web, a_cluster("c"))

    assert detail == "it is in spec.gracefulEvictionTasks (ApplicationFailure)"


APIS = {"apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}]}
DIVIDED = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}
OUTAGE = [{"key": "outage", "effect": "NoExecute"}]


def member(name, used=0, **spec):
    summary = {"allocatable": {"cpu": "4", "pods": "99"}, "allocated": {"cpu": str(used)}}
    usage = {"moorage.dev/usage": "Reported"}
    return cluster_object(name, annotations=usage, status=APIS | {"resourceSummary": summary}, **spec)


async def evicted_from_a(*fleet, preset="default", tolerations=(), **task):
    task = {"fromCluster": "a", "reason": "TaintUntolerated", "producer": "TaintManager", "replicas": 3} | task
    placement = {"replicaScheduling": DIVIDED, "clusterTolerations": list(tolerations)}
    world = Simulation([PRESETS[preset]])
    world.apply(*fleet)
    world.apply(binding_object(replicas=3, requests={"cpu": 1}, placement=placement, gracefulEvictionTasks=[task]))
    await world.settle()
    return world


RETURNS = {
    "the only cluster has recovered": ([member("a")], {}, {"a": 3}),
    "its old copy is room to it": ([member("a", 4)], {}, {"a": 3}),
    "but no more than that": ([member("a", 4)], {"replicas": 2}, {}),
    "the other is full": ([member("a"), member("b", 4)], {}, {"a": 3}),
    "another comes first": ([member("a"), member("b", 1)], {}, {"b": 3}),
    "the taint is still there": ([member("a", taints=OUTAGE)], {}, {}),
    "and would evict it again": (
        [member("a", taints=OUTAGE)],
        {"tolerations": [{"operator": "Exists", "tolerationSeconds": 60}]},
        {},
    ),
    "the application failed there": ([member("a")], {"reason": "ApplicationFailure"}, {}),
    "the old copy must go first": ([member("a")], {"purgeMode": "Directly"}, {}),
    "Karmada never returns": ([member("a")], {"preset": "karmada"}, {}),
}


@pytest.mark.parametrize(("fleet", "fields", "want"), RETURNS.values(), ids=RETURNS)
async def test_returning(fleet, fields, want):
    assert (await evicted_from_a(*fleet, **fields)).placement() == want


async def test_it_returns_when_the_taint_goes_and_stays_before_and_after_the_task_ends():
    world = await evicted_from_a(member("a", 3, taints=OUTAGE))
    world.apply(member("a", 3))
    await world.settle()
    assert (world.placement(), world.condition()["reason"]) == ({"a": 3}, "Success")

    world.apply(member("b"))
    world.restart()
    await world.settle()
    assert world.placement() == {"a": 3}

    world.edit("ResourceBinding", "default/web", {"spec": {"gracefulEvictionTasks": None}})
    await world.settle()
    assert world.placement() == {"a": 3}
    assert "notes" not in world.bindings["default/web"]["status"]["appliedPlacement"]
