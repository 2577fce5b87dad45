"""Room for what is not a plain replica: sets of components, nodes of a size, replicas that grow."""

import pytest

from moorage.framework.testing import binding_object
from tests.rules.cases import NO_ROOM, OK, ONE_CLUSTER, PARTIAL
from tests.rules.model import DUPLICATED, DYNAMIC
from tests.rules.support import REPORTED, binding, cluster, decided


def job(name):
    """A set takes 5 CPUs."""
    components = [
        {"name": part, "replicas": replicas, "replicaRequirements": {"resourceRequest": {"cpu": cpus}}}
        for part, replicas, cpus in [("manager", 1, 1), ("worker", 2, 2)]
    ]
    return binding_object(name, components=components, placement=ONE_CLUSTER)


@pytest.mark.parametrize("annotations", [{}, REPORTED], ids=["declared", "reported"])
async def test_components_are_counted_by_whole_sets(annotations):
    clusters = [cluster("alder", 14, annotations=annotations), cluster("birch", 4, annotations=annotations)]

    bench = await decided(*clusters, job("first"), job("second"), job("third"))

    assert [bench.result(name) for name in ("first", "second", "third")] == [({"alder": 0}, OK)] * 2 + [({}, NO_ROOM)]
    await bench.put(cluster("birch", 5, annotations=annotations))
    assert bench.result("third") == ({"birch": 0}, OK)


def with_nodes(count, cpus, *, free, gpus=0, below=None, **fields):
    models = [{"grade": 0, "ranges": [{"name": "cpu", "min": cpus, "max": below or cpus + 1}]}]
    summary = {
        "allocatable": {"cpu": free, "nvidia.com/gpu": gpus},
        "allocatableModelings": [{"grade": 0, "count": count}],
    }
    return cluster("alder", free, summary=summary, resourceModels=models, **fields)


MODELS = {
    "no node is big enough": (with_nodes(8, 1, free=8), {"cpu": 2}, 0),
    "each node takes whole replicas": (with_nodes(2, 3, free=6), {"cpu": 2}, 2),
    "a wide grade proves no cap": (with_nodes(8, 1, free=8, below=1000), {"cpu": 2}, 4),
    "models never overrule the summary": (with_nodes(8, 1, free=1), {"cpu": 1}, 1),
    "a resource that they leave out goes by the summary": (
        with_nodes(4, 2, free=8, gpus=3),
        {"cpu": 1, "nvidia.com/gpu": 1},
        3,
    ),
    "an autoscaling cluster is not held to the nodes it has": (
        with_nodes(2, 1, free=2, annotations={"moorage.dev/max-allocatable": "cpu=10"}),
        {"cpu": 2},
        5,
    ),
}


@pytest.mark.parametrize(("alder", "requests", "fit"), MODELS.values(), ids=MODELS.keys())
async def test_resource_models(alder, requests, fit):
    bench = await decided(alder, binding(20, requests=requests, scheduling={"allowPartial": True}))

    assert sum(bench.result()[0].values()) == fit


async def test_modelled_nodes_are_not_promised_twice():
    bindings = [binding(1, name=f"web-{number}", requests={"cpu": 2}) for number in range(3)]

    bench = await decided(with_nodes(2, 3, free=6), *bindings)

    assert [bench.result(f"web-{number}")[1] for number in range(3)] == [OK, OK, NO_ROOM]


GROWTH = {
    "those that no longer fit move": (DYNAMIC, {}, 100, ({"alder": 2, "birch": 2}, OK)),
    "with nowhere to go they stay": (DYNAMIC, {}, 2, ({"alder": 4}, NO_ROOM)),
    "a copy moves whole": (DUPLICATED, ONE_CLUSTER, 100, ({"birch": 4}, OK)),
    "a copy that cannot move is cut, and says so": (DUPLICATED, {}, 100, ({"alder": 2, "birch": 4}, PARTIAL)),
    "but never the last copy": (DUPLICATED, {}, 2, ({"alder": 4}, NO_ROOM)),
}


@pytest.mark.parametrize(("strategy", "placement", "birch_room", "want"), GROWTH.values(), ids=GROWTH.keys())
async def test_replicas_that_grow_in_size(strategy, placement, birch_room, want):
    bench = await decided(cluster("alder", 5), binding(4, strategy, placement=placement))

    await bench.put(cluster("birch", birch_room), binding(4, strategy, placement=placement, requests={"cpu": 2}))

    assert bench.result() == want


async def test_a_change_of_size_takes_and_frees_room():
    bench = await decided(cluster("alder", 8), binding(4))
    await bench.put(binding(4, requests={"cpu": 2}), binding(1, name="other"))
    assert (bench.result(), bench.result("other")) == (({"alder": 4}, OK), ({}, NO_ROOM))

    await bench.put(binding(4))

    assert bench.result("other") == ({"alder": 1}, OK)
