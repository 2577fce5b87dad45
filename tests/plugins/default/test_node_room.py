import pytest

from moorage.framework.testing import Bench, a_binding, a_cluster, binding_object, cluster_object
from moorage.plugins.default.node_room import NodeRoom
from tests.nodes import ARM, CORDONED, SPOT, node, pods, pool, pooled, reported
from tests.rules.scarce import settled

GPU = "nvidia.com/gpu"
MIXED = pooled(pool(2, 4), pool(1, 8, labels=ARM), pool(3, 16, taints=[SPOT]))


def placed(name, replicas, fields):
    return binding_object(name, replicas=replicas, previous={"alder": replicas}, **fields)


def parts(*each):
    return {"components": [{"name": f"p{i}", "replicas": n, **fields} for i, (n, fields) in enumerate(each)]}


# The objects, the binding's fields, and the limits.
CASES = {
    "what is left over on each node is no room": ([pooled(pool(3, 4))], pods(3), {"alder": 3}),
    "no node is large enough": ([pooled(pool(24, 4))], pods(6), {"alder": 0}),
    "GPUs come two to a node": ([pooled(pool(5, 8, more={GPU: 2}))], pods(1, {GPU: 4}), {"alder": 0}),
    "a resource that no node has": ([pooled(pool(5, 8))], pods(1, {GPU: 1}), {"alder": 0}),
    "pod slots": ([pooled(pool(2, 64, more={"pods": 3}))], pods(1), {"alder": 6}),
    "tainted nodes are left out": ([MIXED], pods(4), {"alder": 4}),
    "unless it tolerates them": ([MIXED], pods(4, tolerations=[{"key": "spot", "value": "yes"}]), {"alder": 16}),
    "a Gt toleration, after a binding with another bound was counted": (
        [
            pooled(*(pool(1, 4, taints=[SPOT | {"value": value}]) for value in ("850", "950"))),
            placed("other", 1, pods(1, tolerations=[{"key": "spot", "operator": "Lt", "value": "900"}])),
        ],
        pods(1, tolerations=[{"key": "spot", "operator": "Gt", "value": "900"}]),
        {"alder": 4},
    ),
    "a selector": ([MIXED], pods(1, nodeSelector=ARM), {"alder": 8}),
    "a pool counts up to maxCount": ([pooled(pool(1, 4, maxCount=5))], pods(3), {"alder": 5}),
    "reported nodes have what they say": ([reported(node("a", 8, 5), node("b", 8, 1))], pods(2), {"alder": 2}),
    "a reported member grows by the nodes that its pool lacks": (
        [reported(node("a", 4, 0, **ARM), node("b", 4, 0), nodePools=[pool(0, 4, maxCount=3, labels=ARM)])],
        pods(4),
        {"alder": 2},
    ),
    "a pool without labels has the nodes with its taints, cordoned or not": (
        [
            reported(
                node("a", 4, 0),
                node("b", 4) | CORDONED,
                node("c", 4) | {"taints": [SPOT]},
                nodePools=[pool(1, 4, maxCount=3)],
            )
        ],
        pods(4),
        {"alder": 1},
    ),
    "a cluster that says nothing of its nodes has no limit": (
        [pooled(pool(1, 4)), cluster_object("birch", capacity={"cpu": 9})],
        pods(1),
        {"alder": 4},
    ),
    "what is placed is spread over the nodes": (
        [pooled(pool(3, 4)), placed("other", 2, pods(1))],
        pods(4),
        {"alder": 1},
    ),
    "on those that it selects": ([MIXED, placed("other", 7, pods(1, nodeSelector=ARM))], pods(2), {"alder": 4}),
    "and on new nodes last, tightly": (
        [pooled(pool(1, 4, maxCount=4)), placed("other", 7, pods(1))],
        pods(4),
        {"alder": 2},
    ),
    "placements that fit only one way are found to": (
        [pooled(pool(2, 4), pool(1, 1, labels=ARM)), placed("a", 2, pods(2)), placed("b", 1, pods(4))],
        pods(1),
        {"alder": 1},
    ),
    "a set needs nodes for all of its parts at once": (
        [pooled(pool(2, 4)), pooled(pool(3, 4), name="birch")],
        parts((2, pods(3)), (1, pods(2))) | {"replicas": 0},
        {"alder": 0, "birch": 1},
    ),
    "each with its own claim": (
        [pooled(pool(9, 4))],
        parts((1, pods(1)), (1, pods(1, nodeSelector=ARM))) | {"replicas": 0},
        {"alder": 0},
    ),
}


@pytest.mark.parametrize(("objects", "fields", "want"), CASES.values(), ids=CASES)
def test_room(objects, fields, want):
    assert Bench(NodeRoom, *objects).room(a_binding(**{"replicas": 1} | fields)) == want


DETAILS = {
    "no node has 6 cpu free: the largest has 4": (pooled(pool(9, 4)), pods(6)),
    "no node has 12 cpu free: the largest has 8; 3 nodes have the untolerated taint spot=yes:NoSchedule": (
        MIXED,
        pods(12),
    ),
    "6 nodes do not match the node selector or affinity of its nodeClaim": (MIXED, pods(1, nodeSelector={"a": "b"})),
    "there is room for 2 more of 3 cpu, on 2 nodes": (pooled(pool(2, 4)), pods(3)),
    "no node has a pod slot free": (pooled(pool(2, 4, more={"pods": 0})), pods(3)),
    "no one node has 3 cpu and 3Gi memory free, and a pod slot": (
        pooled(pool(1, 4, more={"memory": "1Gi"}), pool(1, 1, more={"memory": "4Gi"})),
        pods(3, {"memory": "3Gi"}),
    ),
    "it has no nodes": (pooled(pool(0, 4)), pods(1)),
}


@pytest.mark.parametrize(("want", "case"), DETAILS.items(), ids=DETAILS)
def test_the_detail_names_the_cause(want, case):
    cluster, fields = case
    bench = Bench(NodeRoom, cluster)

    assert bench.plugin.describe(bench.state, a_binding(replicas=9, **fields), a_cluster(**cluster["spec"])) == want


async def test_what_waits_for_a_node_is_judged_by_totals_once_the_nodes_cannot_be_read():
    world = await settled(reported(node("a", 4, 2), node("b", 4, 2)), binding_object("web", replicas=1, **pods(3)))
    assert world.placement("default/web") == {}

    world.edit("Cluster", "alder", {"status": {"nodeRoom": {"used": [1]}}})
    await world.settle()

    assert world.placement("default/web") == {"alder": 1}


@pytest.mark.parametrize(("named", "placement"), [("8", {}), ("7", {"alder": 1})])
async def test_reported_pods_stay_laid_on_their_node_until_the_figures_that_have_them_are_seen(named, placement):
    """With version 7 the figures are said to have the pod, so the large node is really free."""
    alder = reported(node("large", 8, 4), *(node(name, 2, 2) for name in "abc"))
    alder["metadata"]["resourceVersion"] = "7"
    world = await settled(alder, binding_object("web", replicas=1, **pods(3)))
    items = [{"clusterName": "alder", "applied": True, "status": {"replicas": 1, "clusterVersion": named}}]
    world.edit("ResourceBinding", "default/web", {"status": {"aggregatedStatus": items}})

    world.apply(binding_object("next", replicas=1, **pods(3)))
    await world.settle()

    assert world.placement("default/next") == placement


@pytest.mark.parametrize(
    ("is_collected", "version", "placement"),
    [("True", "apps/v1", {}), ("False", "apps/v1", {"alder": 1}), ("True", "example.com/v1", {"alder": 1})],
    ids=["a report will come", "nobody reports", "its kind may never be reported on"],
)
async def test_pods_of_others_that_come_and_go_free_no_node_before_the_first_report(is_collected, version, placement):
    def alder(free):
        obj = reported(node("a", 4, free))
        obj["status"]["conditions"] = [{"type": "WorkloadsReported", "status": is_collected, "reason": "Any"}]
        return obj

    resource = {"apiVersion": version, "kind": "Deployment", "name": "web"}
    world = await settled(alder(4), binding_object("web", replicas=1, resource=resource, **pods(3)))

    world.apply(alder(1), alder(4), binding_object("next", replicas=1, **pods(3)))
    await world.settle()

    assert world.placement("default/next") == placement
