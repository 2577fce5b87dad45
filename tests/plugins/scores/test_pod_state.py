import pytest

from moorage.framework import api
from moorage.framework.testing import Bench, Simulation, a_binding, binding_object
from moorage.plugins.scores.pod_state import PodState
from tests.plugins.scores.support import DEFAULT, ONE_CLUSTER, chosen, sized


def evicting(cluster, replicas):
    tasks = [{"fromCluster": cluster, "producer": "test", "reason": "Test", "replicas": replicas}]
    return binding_object(f"leaving-{cluster}", gracefulEvictionTasks=tasks)


BALANCES = {
    "from 0 for the lowest to 100 for the highest": (
        [sized("a", pods={"terminating": 6}), sized("b", pods={"terminating": 1, "nominated": 3}), sized("c")],
        {"a": 100, "b": 0, "c": 25},
    ),
    "evicted replicas add to terminating pods": (
        [sized("a", pods={"terminating": 1}), sized("b"), sized("c"), evicting("a", 3), evicting("b", 2)],
        {"a": 100, "b": 50, "c": 0},
    ),
    "no say if the two cancel out": ([sized("a", pods={"terminating": 2, "nominated": 2}), sized("b")], {}),
    "nor in a quiet fleet": ([sized("a"), sized("b"), sized("c")], {}),
}


@pytest.mark.parametrize(("objects", "want"), BALANCES.values(), ids=BALANCES)
def test_pod_state(objects, want):
    assert Bench(PodState, *objects).score(a_binding()) == want


DECIDERS = {
    "for terminating pods": [sized("a", 0), sized("b", 90, {"terminating": 1})],
    "against nominated pods": [sized("a", 0, {"nominated": 1}), sized("b", 90)],
}


@pytest.mark.parametrize("fleet", DECIDERS.values(), ids=DECIDERS)
async def test_it_changes_the_chosen_cluster(fleet):
    assert await chosen(DEFAULT, *fleet) == "a"
    assert await chosen(DEFAULT.with_plugin(PodState), *fleet) == "b"


def test_pod_state_counts_others_nominations_and_their_victims():
    victims = [{"namespace": "default", "name": "low", "uid": "u", "keep": [{"name": "b", "replicas": 1}]}]
    nominated = {"clusters": [{"name": "a", "replicas": 6}], "expires": api.format_time(4e9), "victims": victims}
    nominee = binding_object("high", replicas=6, status={"clusters": [], "nominated": nominated})
    victim = binding_object("low", replicas=3, previous={"b": 3})
    victim["metadata"]["uid"] = "u"
    bench = Bench(PodState, *map(sized, "abc"), nominee, victim)

    assert bench.score(a_binding()) == {"a": 0, "b": 100, "c": 75}
    assert bench.score(a_binding("high")) == {"a": 0, "b": 100, "c": 0}


async def test_pod_state_follows_evictions_as_they_start_and_end():
    simulation = Simulation([DEFAULT.with_plugin(PodState)])
    tasks = [{"fromCluster": "b", "producer": "test", "reason": "Test", "replicas": 3}]
    leaving = binding_object("leaving", schedulerName="other", gracefulEvictionTasks=tasks)

    async def next_choice(name):
        simulation.apply(binding_object(name, replicas=1, requests={"cpu": 1}, placement=ONE_CLUSTER))
        await simulation.settle()
        return set(simulation.placement(f"default/{name}"))

    simulation.apply(sized("a"), sized("b", 50))
    assert await next_choice("before") == {"a"}
    simulation.apply(leaving)
    assert await next_choice("during") == {"b"}
    simulation.delete("ResourceBinding", "default/leaving")
    assert await next_choice("after") == {"a"}
