import pytest

from moorage.framework.testing import Bench, a_binding, a_cluster, binding_object, cluster_object
from moorage.plugins.default.node_fit import NodeFit
from moorage.plugins.presets import PRESETS
from tests.nodes import pool
from tests.rules import support
from tests.rules.model import AGGREGATED


def with_nodes(*grades, free=1000, total=0):
    """Each grade is a number of nodes, and the range of each resource."""
    models = [
        {"grade": grade, "ranges": [{"name": name, "min": low, "max": high} for name, (low, high) in spans.items()]}
        for grade, (_, spans) in enumerate(grades)
    ]
    summary = {
        "allocatable": {"cpu": free, "memory": free, "example.com/gpu": free},
        "allocatableModelings": [{"grade": grade, "count": count} for grade, (count, _) in enumerate(grades)],
    }
    return {"resourceModels": models, "status": {"resourceSummary": summary, "nodeSummary": {"totalNum": total}}}


def alder(*grades, **options):
    return cluster_object("alder", **with_nodes(*grades, **options))


def replicas(count=1, **requests):
    return {"replicas": count, "requests": requests}


THREE_UNDER_5 = (3, {"cpu": (4, 5)})
CPU_OR_MEMORY = (3, {"cpu": (1, 2), "memory": (4, 16)})
PLAIN = cluster_object("birch", capacity={"cpu": 1000})
PARTS = [{"name": name, "replicas": 1, "replicaRequirements": {"resourceRequest": {"cpu": 3}}} for name in "xy"]

# The args, the objects, the binding's fields, and the limits.
CASES = {
    "each node has less than its grade's maximum": (
        {},
        [alder((9, {"cpu": (1, 2)}), (2, {"cpu": (2, 6)}), (3, {"cpu": (6, 7)}))],
        replicas(cpu=2),
        {"alder": 13},
    ),
    "of one resource, which may be any": ({}, [alder(CPU_OR_MEMORY)], replicas(cpu=4, memory=5), {"alder": 9}),
    "so one that it does not ask for proves nothing": ({}, [alder(CPU_OR_MEMORY)], replicas(cpu=4), {}),
    "nor does a grade without an end": ({}, [alder((1, {"cpu": (4, 2**63 - 1)}))], replicas(cpu=9), {}),
    "nor do models that miss some nodes": ({}, [alder(THREE_UNDER_5, total=4)], replicas(cpu=2), {}),
    "what the models leave out does not count": (
        {},
        [alder(THREE_UNDER_5, total=3)],
        replicas(cpu=2, **{"example.com/gpu": 1}),
        {"alder": 6},
    ),
    "and sets no limit by itself": ({}, [alder(THREE_UNDER_5)], replicas(memory=1), {}),
    "placements that the models do not show are taken off": (
        {},
        [alder(THREE_UNDER_5), binding_object("other", previous={"alder": 4}, **replicas(4, cpu=1))],
        replicas(cpu=2),
        {"alder": 4},
    ),
    "a cap takes nothing from the nodes": (
        {},
        [cluster_object("alder", annotations={"moorage.dev/max-placed": "cpu=20"}, **with_nodes(THREE_UNDER_5))],
        replicas(cpu=2),
        {"alder": 6},
    ),
    "a cluster without models has no limit": ({}, [alder(THREE_UNDER_5), PLAIN], replicas(cpu=2), {"alder": 6}),
    "no say where the summary allows no more": ({}, [alder(THREE_UNDER_5, free=12)], replicas(cpu=2), {}),
    "nor on sets of components": ({}, [alder(THREE_UNDER_5)], {"components": PARTS}, {}),
    "nor when it is turned off": ({"resourceModels": False}, [alder(THREE_UNDER_5)], replicas(cpu=2), {}),
}


@pytest.mark.parametrize(("args", "objects", "fields", "want"), CASES.values(), ids=CASES)
def test_room(args, objects, fields, want):
    assert Bench(NodeFit, *objects, args=args).room(a_binding(**fields)) == want


def test_the_detail_gives_both_numbers():
    bench = Bench(NodeFit)

    detail = bench.plugin.describe(bench.state, a_binding(**replicas(5, cpu=3)), a_cluster(**with_nodes(THREE_UNDER_5)))

    assert detail == "by its resource models, its nodes have room for at most 3 of this size, 5 needed"


async def test_the_message_names_the_models():
    bench = await support.decided(alder(THREE_UNDER_5), support.binding(1, requests={"cpu": 5}))

    assert bench.message().endswith("; the resource models show too few nodes with room for a replica on alder")


async def test_known_nodes_overrule_the_models():
    cluster = cluster_object("alder", nodePools=[pool(1, 8)], **with_nodes(THREE_UNDER_5))

    assert (await support.decided(cluster, support.binding(1, requests={"cpu": 5}))).result()[0] == {"alder": 1}


@pytest.mark.parametrize(("count", "want"), [(2, {"birch": 2}), (5, {"alder": 3, "birch": 2})])
async def test_what_surely_fits_is_used_first(count, want):
    sure = cluster_object("birch", **with_nodes((2, {"cpu": (5, 9), "memory": (0, 9)}), free=10))
    bench = await support.decided(alder(CPU_OR_MEMORY), sure, support.binding(count, requests={"cpu": 5}))

    assert bench.result() == (want, "Success")


@pytest.mark.parametrize(("cpu", "want"), [(4, "alder"), (10, "birch"), (30, "alder")])
async def test_a_cluster_whose_mean_node_is_too_small_comes_last(cpu, want):
    fleet = [
        cluster_object(name, capacity={"cpu": size}, status={"nodeSummary": {"totalNum": nodes}})
        for name, size, nodes in (("alder", 96, 24), ("birch", 20, 1))
    ]

    assert (await support.decided(*fleet, support.binding(1, AGGREGATED, requests={"cpu": cpu}))).result()[0] == {
        want: 1
    }


@pytest.mark.parametrize(("cpu", "want"), [(4, ({}, "Unschedulable")), (2, ({"alder": 1}, "Success"))])
async def test_a_resource_that_resource_fit_ignores_changes_nothing(cpu, want):
    ignored = "example.com/seat"
    bench = support.Bench(PRESETS["default"].with_args("ResourceFit", {"ignoredResources": [ignored]}))

    await bench.put(alder((9, {"cpu": (2, 3)})), support.binding(1, requests={"cpu": cpu, ignored: 1}))

    assert bench.result() == want
    assert ignored not in bench.message()
