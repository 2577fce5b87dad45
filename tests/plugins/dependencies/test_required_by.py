import pytest

from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS

APIS = {"apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}]}
KEYS = "default/keys"


def on(*clusters):
    return {"clusterAffinity": {"clusterNames": list(clusters)}}


def app(name, *clusters, **fields):
    return binding_object(name, replicas=2, placement=on(*clusters), **fields)


def by(name, *clusters, namespace="default"):
    return {"name": name, "namespace": namespace, "clusters": [{"name": each} for each in clusters]}


def secret(*required_by, name="keys", **fields):
    resource = {"apiVersion": "v1", "kind": "Secret", "name": name}
    return binding_object(name, resource=resource, requiredBy=list(required_by), **fields)


@pytest.fixture(params=PRESETS)
def world(request):
    world = Simulation([PRESETS[request.param]])
    world.apply(*(cluster_object(name, status=APIS) for name in "abc"))
    return world


CASES = {
    "one binding, wherever its entry says that it was": ([secret(by("web", "c")), app("web", "a")], {"a": 0}),
    "several": ([app("web", "a"), app("db", "b"), secret(by("web"), by("db"))], {"a": 0, "b": 0}),
    "a cluster-scoped one": ([app("web", "b", namespace=""), secret(by("web", namespace=""))], {"b": 0}),
    "the entry stands in for one that is missing": ([secret(by("web", "c", "gone"))], {"c": 0}),
    "one that is nowhere": ([app("web", "none"), secret(by("web", "c"))], {}),
    "through another follower": ([secret(by("ca")), secret(by("web"), name="ca"), app("web", "b")], {"b": 0}),
    "in a circle": (
        [secret(by("ca"), previous={"a": 0}), secret(by("keys"), by("web"), name="ca"), app("web", "b")],
        {"b": 0},
    ),
    "a workload runs whole": ([app("web", "a"), binding_object("keys", replicas=3, requiredBy=[by("web")])], {"a": 3}),
    "rules of its own come first": ([app("web", "a"), app("keys", "c", requiredBy=[by("web")])], {"c": 2}),
}


@pytest.mark.parametrize(("objects", "want"), CASES.values(), ids=CASES)
async def test_it_follows(world, objects, want):
    world.apply(*objects)
    await world.settle()

    assert (world.placement(KEYS), world.condition(KEYS)["reason"], world.faults) == (want, "Success", [])


async def test_it_moves_with_what_it_follows(world):
    world.apply(app("web", "a"), secret(by("web", "a")))
    await world.settle()

    world.edit("ResourceBinding", "default/web", {"spec": {"placement": on("b", "c")}})
    await world.settle()

    assert world.placement(KEYS) == {"b": 0, "c": 0}


async def test_it_joins_work_on_a_cluster_that_takes_nothing_new(world):
    world.apply(app("web", "a"))
    await world.settle()
    world.edit("Cluster", "a", {"spec": {"taints": [{"key": "closed", "effect": "NoSchedule"}]}})

    world.apply(secret(by("web")))
    await world.settle()

    assert world.placement(KEYS) == {"a": 0}


async def test_with_nothing_to_go_by_it_waits_where_it_is(world):
    world.apply(secret(by("web"), previous={"c": 0}))
    await world.settle()
    assert (world.placement(KEYS), world.condition(KEYS)["reason"]) == ({"c": 0}, "Waiting")

    world.apply(app("web", "a"))
    await world.settle()

    assert world.placement(KEYS) == {"a": 0}
