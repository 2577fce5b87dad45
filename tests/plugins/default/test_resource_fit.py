import pytest

from moorage.framework.testing import Bench, a_binding, a_cluster, binding_object, cluster_object
from moorage.plugins.default.resource_fit import ResourceFit
from tests.rules.model import AGGREGATED, DYNAMIC, STATIC, division

GPU = "example.com/gpu"
SIZE = {"cpu": 10, "memory": "8Gi"}
ALDER, UNSIZED = cluster_object(capacity=SIZE), cluster_object()
IN_USE = {"resourceSummary": {"allocated": {"cpu": 2}, "allocating": {"cpu": 3}}}
PARTS = [
    {"name": name, "replicas": replicas, "replicaRequirements": {"resourceRequest": {"cpu": 1}}}
    for name, replicas in (("boss", 1), ("hand", 3))
]


def asking(requests, strategy=DYNAMIC):
    return {"replicas": 20, "requests": requests, "placement": {"replicaScheduling": division(strategy)}}


def tenant(cpus):
    return binding_object("tenant", replicas=cpus, requests={"cpu": 1}, previous={"alder": cpus})


# The args, the objects, the binding's fields, and alder's room, if it has a limit.
CASES = {
    "only whole replicas count": ({}, [ALDER], asking({"cpu": 3}), 3),
    "parts of a cpu do": ({}, [ALDER], asking({"cpu": "250m"}), 40),
    "the scarcest resource counts": ({}, [ALDER], asking({"cpu": 1, "memory": "2Gi"}), 4),
    "a resource that the cluster lacks": ({}, [ALDER], asking({"cpu": 1, GPU: 1}), 0),
    "unless it is ignored": ({"ignoredResources": [GPU]}, [ALDER], asking({"cpu": 1, GPU: 1}), 10),
    "or none of it is asked for": ({}, [ALDER], asking({"cpu": 1, GPU: 0}), 10),
    "each replica takes a pod": ({}, [cluster_object(capacity=SIZE | {"pods": 2})], asking({"cpu": 1}), 2),
    "what is allocated or about to be is not free": (
        {},
        [cluster_object(capacity=SIZE, status=IN_USE)],
        asking({"cpu": 1}),
        5,
    ),
    "nor is what others are placed on": ({}, [ALDER, tenant(4)], asking({"cpu": 2}), 3),
    "an overcommitted cluster has no less than none": ({}, [ALDER, tenant(12)], asking({"cpu": 1}), 0),
    "components count in whole sets": ({}, [ALDER], {"components": PARTS}, 2),
    "an unknown size is no room for packing": ({}, [UNSIZED], asking({"cpu": 1}, AGGREGATED), 0),
    "and no limit to fixed shares": ({}, [UNSIZED], asking({"cpu": 1}, STATIC), None),
    "what asks for nothing has no limit": ({}, [ALDER, tenant(10)], {}, None),
}


@pytest.mark.parametrize(("args", "objects", "fields", "want"), CASES.values(), ids=CASES)
def test_room(args, objects, fields, want):
    assert Bench(ResourceFit, *objects, args=args).room(a_binding(**fields)) == (
        {} if want is None else {"alder": want}
    )


DETAILS = {
    "replicas": (
        SIZE,
        asking({"cpu": 1, "memory": "2Gi"}),
        "memory is short (8Gi free, 2Gi a replica): 4 fit, 20 needed",
    ),
    "a set": ({"cpu": 3}, {"components": PARTS}, "cpu is short (3 free, 4 a set): 0 fit, 1 needed"),
    "an unknown size": (None, asking({"cpu": 1}), "it reports no capacity"),
}


@pytest.mark.parametrize(("capacity", "fields", "want"), DETAILS.values(), ids=DETAILS)
def test_detail(capacity, fields, want):
    bench = Bench(ResourceFit, cluster_object(capacity=capacity))

    assert bench.plugin.describe(bench.state, a_binding(**fields), a_cluster(capacity=capacity)) == want
