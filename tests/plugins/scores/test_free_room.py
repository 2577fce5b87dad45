import pytest

from moorage.framework.testing import Bench, a_binding, binding_object, cluster_object
from moorage.plugins.scores.free_room import FreeRoom
from tests.nodes import CORDONED, SPOT, node, pods, reported
from tests.plugins.scores.support import DEFAULT, chosen, sized

ROOM_FLEET = (
    cluster_object("empty", capacity={"cpu": 10, "memory": 10, "pods": 1000}),
    cluster_object("busy", capacity={"cpu": 10, "memory": 10}),
    cluster_object("cpu-only", capacity={"cpu": 10}),
    cluster_object("over", capacity={"cpu": 1, "memory": 1}),
    cluster_object("unknown"),
)
TENANT = {"name": "tenant", "replicas": 8, "requests": {"cpu": 1}, "previous": {"busy": 6, "over": 2}}
ROOM = {
    "one resource": ({}, {"requests": {"cpu": 1}}, [100, 40, 100, 0, 50]),
    "the mean of several": ({}, {"requests": {"cpu": 1, "memory": 1}}, [100, 70, 50, 50, 50]),
    "packing": ({"strategy": "MostAllocated"}, {"requests": {"cpu": 1, "memory": 1}}, [0, 30, 0, 50, 50]),
    "weights": ({"resources": {"cpu": 3, "memory": 1}}, {"requests": {"cpu": 1, "memory": 1}}, [100, 55, 75, 25, 50]),
    "only what is weighted": ({"resources": {"cpu": 1}}, {"requests": {"cpu": 1, "memory": 1}}, [100, 40, 100, 0, 50]),
    "unless none of it is asked for": ({"resources": {"memory": 1}}, {"requests": {"cpu": 1}}, [100, 40, 100, 0, 50]),
    "its own replicas do not count": ({}, TENANT, [100, 100, 100, 100, 50]),
    "a resource that a cluster lacks scores 0": ({}, {"requests": {"memory": 1}}, [100, 100, 0, 100, 50]),
    "pods, if nothing else is asked for": ({}, {"replicas": 1}, [100, 50, 50, 50, 50]),
    "no say without replicas": ({}, {}, []),
}


@pytest.mark.parametrize(("args", "fields", "want"), ROOM.values(), ids=ROOM)
def test_free_room(args, fields, want):
    scores = Bench(FreeRoom, *ROOM_FLEET, binding_object(**TENANT), args=args).score(a_binding(**fields))

    assert scores == dict(zip(("empty", "busy", "cpu-only", "over", "unknown"), want, strict=False))


ANY, FOR_A_WHILE = {"operator": "Exists"}, {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
# Beside a node with 1 of 4 cpu free is an empty one of 36. Its taints, the binding's tolerations, and the score.
CLOSED = {
    "an open node counts": ([], [], 92),
    "a cordoned one does not": (CORDONED["taints"], [ANY], 25),
    "nor a tainted one": ([SPOT], [], 25),
    "unless the pods may tolerate that": ([SPOT], [ANY], 92),
    "for good": ([SPOT], [FOR_A_WHILE], 25),
}


@pytest.mark.parametrize(("taints", "tolerations", "want"), CLOSED.values(), ids=CLOSED)
def test_closed_nodes_do_not_make_a_cluster_look_empty(taints, tolerations, want):
    bench = Bench(FreeRoom, reported(node("a", 4, 1), node("b", 36) | {"taints": taints}))

    assert bench.score(a_binding(replicas=1, **pods(1, tolerations=tolerations))) == {"alder": want}


async def test_packing_changes_the_chosen_cluster():
    fleet = sized("a", 10), sized("b", 60)

    assert await chosen(DEFAULT, *fleet) == "a"
    assert await chosen(DEFAULT.with_args("FreeRoom", {"strategy": "MostAllocated"}), *fleet) == "b"


async def test_the_larger_share_wins_over_the_larger_amount():
    fleet = cluster_object("a", capacity={"cpu": 999}, status=sized("a", 500)["status"]), sized("b", 10)

    assert await chosen(DEFAULT.without_plugin("FreeRoom"), *fleet) == "a"
    assert await chosen(DEFAULT, *fleet) == "b"
