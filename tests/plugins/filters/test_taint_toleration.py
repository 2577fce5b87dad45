import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, Simulation, a_binding, a_cluster, binding_object, cluster_object
from moorage.plugins.filters.taint_toleration import TaintToleration
from moorage.plugins.presets import PRESETS
from tests.rules.support import NOW, at, decided

GPU = {"key": "gpu", "value": "a100", "effect": "NoSchedule"}
DOWN = {"key": "down", "effect": "NoExecute", "timeAdded": at(-60)}
FOR_GPU = {"alder": Result.unresolvable("cluster(s) had untolerated taint {gpu=a100:NoSchedule}")}
FOR_DOWN = {"alder": Result.unresolvable("cluster(s) had untolerated taint {down:NoExecute}")}
FREEZE, EVICT = {"freeze": True}, {"evict": True}


def exists(**fields):
    return {"operator": "Exists", **fields}


def tolerating(tolerations, **fields):
    return a_binding(placement={"clusterTolerations": tolerations}, **fields)


# The args, alder's taints, the tolerations, and who is refused.
NEWCOMERS = {
    "no taint": ({}, [], [], {}),
    "NoSchedule refuses": ({}, [GPU], [], FOR_GPU),
    "so does NoExecute": ({}, [DOWN], [], FOR_DOWN),
    "PreferNoSchedule does not": ({}, [GPU | {"effect": "PreferNoSchedule"}], [], {}),
    "the same key and value tolerate": ({}, [GPU], [{"key": "gpu", "value": "a100"}], {}),
    "another value does not": ({}, [GPU], [{"key": "gpu", "operator": "Equal", "value": "t4"}], FOR_GPU),
    "Exists takes any value": ({}, [GPU], [exists(key="gpu")], {}),
    "but not another key": ({}, [GPU], [exists(key="tpu")], FOR_GPU),
    "nor another effect": ({}, [GPU], [exists(key="gpu", effect="NoExecute")], FOR_GPU),
    "with no key it takes every taint": ({}, [GPU, DOWN], [exists()], {}),
    "the first untolerated taint is named": ({}, [GPU, DOWN], [], FOR_GPU),
    "each needs a toleration": ({}, [GPU, DOWN], [exists(key="gpu")], FOR_DOWN),
    "without args a toleration never runs out": ({}, [DOWN], [exists(tolerationSeconds=1)], {}),
    "with freeze it does, on the second": (FREEZE, [DOWN], [exists(tolerationSeconds=60)], FOR_DOWN),
    "and not before": (FREEZE, [DOWN], [exists(tolerationSeconds=61)], {}),
    "seconds mean nothing for NoSchedule": (FREEZE, [GPU | {"timeAdded": at(-60)}], [exists(tolerationSeconds=1)], {}),
}


@pytest.mark.parametrize(("args", "taints", "tolerations", "want"), NEWCOMERS.values(), ids=NEWCOMERS)
def test_a_newcomer(args, taints, tolerations, want):
    bench = Bench(TaintToleration, cluster_object("alder", taints=taints), cluster_object("birch"), args=args, now=NOW)

    assert bench.filter(tolerating(tolerations)) == want


# The same, and the limits on room.
RESIDENTS = {
    "without args it stays and may grow": ({}, [GPU, DOWN], [], {}, {}),
    "freeze leaves it no room": (FREEZE, [GPU, DOWN], [], {}, {"alder": 0}),
    "unless it tolerates the taint": (FREEZE, [GPU], [exists()], {}, {}),
    "evict moves it for NoExecute": (EVICT, [GPU, DOWN], [], FOR_DOWN, {}),
    "but not for NoSchedule": (EVICT, [GPU], [], {}, {}),
    "nor while its toleration lasts": (EVICT | FREEZE, [DOWN], [exists(tolerationSeconds=61)], {}, {}),
    "only once that is over": (EVICT, [DOWN], [exists(tolerationSeconds=60)], FOR_DOWN, {}),
    "the first toleration that matches counts": (EVICT, [DOWN], [exists(tolerationSeconds=30), exists()], FOR_DOWN, {}),
    "even if it is the longer": (EVICT, [DOWN], [exists(), exists(tolerationSeconds=30)], {}, {}),
    "one for another taint does not": (EVICT, [DOWN], [exists(key="gpu", tolerationSeconds=30), exists()], {}, {}),
}


@pytest.mark.parametrize(("args", "taints", "tolerations", "refused", "room"), RESIDENTS.values(), ids=RESIDENTS)
def test_a_binding_that_is_there(args, taints, tolerations, refused, room):
    bench = Bench(TaintToleration, cluster_object("alder", taints=taints), cluster_object("birch"), args=args, now=NOW)
    web = tolerating(tolerations, previous={"alder": 2})

    assert (bench.filter(web), bench.room(web)) == (refused, room)


def test_the_detail_tells_a_missing_toleration_from_a_spent_one():
    bench, web = Bench(TaintToleration, args=EVICT, now=NOW), tolerating([exists(key="down", tolerationSeconds=45)])

    assert bench.plugin.describe(bench.state, web, a_cluster(taints=[GPU, DOWN])) == (
        "taint gpu=a100:NoSchedule is not tolerated; the toleration of taint down:NoExecute ran out 15s ago"
    )


async def test_only_an_undated_no_execute_taint_is_noted_as_first_seen():
    undated = {"key": "lost", "effect": "NoExecute"}

    bench = await decided(cluster_object("alder", taints=[GPU, DOWN, undated]))

    assert bench.objects["Cluster"]["alder"]["status"] == {"taintsFirstSeen": [undated | {"timeAdded": at(0)}]}


async def test_a_long_list_of_tolerations_goes_with_its_binding():
    simulation = Simulation([PRESETS["default"]])
    tolerations = [{"key": f"example.com/{number}"} for number in range(100)]
    simulation.apply(cluster_object("alder"), binding_object(placement={"clusterTolerations": tolerations}))
    await simulation.settle()
    tables = simulation.scheduler.frameworks["default-scheduler"].plugins["TaintToleration"]._tables
    assert len(tables) == 1

    simulation.delete("ResourceBinding", "default/web")
    await simulation.settle()

    assert not tables
