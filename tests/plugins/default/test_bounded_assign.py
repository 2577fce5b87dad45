import pytest

from moorage.framework.testing import cluster_object
from tests.rules.model import AGGREGATED, DUPLICATED
from tests.rules.support import binding, decided

FLEET = [cluster_object(name, capacity={"cpu": cpus}) for name, cpus in {"a": 10, "b": 20, "c": 30}.items()]
EVEN = {"a": 1, "b": 1, "c": 1}
LIKES_B = {"preferredClusters": [{"weight": 1, "affinity": {"clusterNames": ["b"]}}]}


def of_a(kind, **fields):
    return {"resource": {"apiVersion": "v1", "kind": kind, "name": "web", **fields}}


CASES = {
    "each copy is whole": (binding(3, DUPLICATED), {"a": 3, "b": 3, "c": 3}),
    "what has no replicas is only listed": (binding(0, requests=None, **of_a("ConfigMap")), {"a": 0, "b": 0, "c": 0}),
    "static shares follow the weights, not the room": (binding(8, weights={"a": 3, "c": 1}), {"a": 6, "c": 2}),
    "weights that match nothing count as equal": (binding(6, weights={"gone": 5}), {"a": 2, "b": 2, "c": 2}),
    "what spills over follows the other weights": (
        binding(22, weights={"a": 50, "b": 2, "c": 1}),
        {"a": 10, "b": 8, "c": 4},
    ),
    "a static scale-up first fills the shares that are short": (
        binding(10, weights=EVEN, previous={"a": 6}),
        {"a": 6, "b": 2, "c": 2},
    ),
    "dynamic shares follow the room": (binding(12), {"a": 2, "b": 4, "c": 6}),
    "up to a ceiling": (binding(12, scheduling={"maxReplicasPerCluster": 5}), {"a": 2, "b": 5, "c": 5}),
    "only new replicas follow the room that is left": (binding(32, previous={"a": 4}), {"a": 7, "b": 10, "c": 15}),
    "shrinking keeps the proportions": (binding(6, previous={"a": 8, "c": 4}), {"a": 4, "c": 2}),
    "packing fills one cluster before the next": (binding(35, AGGREGATED), {"c": 30, "b": 5}),
    "and starts where it is": (binding(14, AGGREGATED, previous={"a": 2}), {"a": 10, "c": 4}),
    "an odd replica goes to the first name": (binding(4, weights=EVEN), {"a": 2, "b": 1, "c": 1}),
    "or to the last, by the uid": (binding(4, weights=EVEN, **of_a("Deployment", uid="b")), {"a": 1, "b": 1, "c": 2}),
    "but a better score comes first": (binding(4, weights=EVEN, scheduling=LIKES_B), {"a": 1, "b": 2, "c": 1}),
}


@pytest.mark.parametrize(("web", "want"), CASES.values(), ids=CASES)
async def test_assign(web, want):
    assert (await decided(*FLEET, web)).result() == (want, "Success")
