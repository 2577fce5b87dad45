import asyncio

import pytest

from moorage.controller.observability.survey import Survey
from moorage.controller.scheduler.census import Census
from moorage.controller.scheduler.fleet_metrics import GAUGES, MOST_RESOURCES, fleet_samples
from moorage.controller.snapshot.comparison import State
from moorage.controller.snapshot.use import use_in
from moorage.framework.host import read_binding
from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS
from tests.plugins.moves.support import fleet_with, serving
from tests.plugins.running.support import JOB, NOW, cluster, counted, ended, item, reported, settled, web

STATES = ("placed", "ready", "stuck", "leaving")
SET = {"replicas": 0, "requests": None, "components": [{"name": "head", "replicas": 1}, {"name": "w", "replicas": 4}]}


def served(world):
    """By name, and then the values of the labels."""
    census = Census()
    for binding in world.bindings.parsed().values():
        census.replace(None, binding)
    samples = [sample for each in fleet_samples(world.scheduler, census) for sample in each]
    assert all(len(labels) == len(GAUGES[name][1]) for name, labels, _ in samples)
    return {(name.removeprefix("moorage_"), *labels): value for name, labels, value in samples}


async def as_stored(*objects):
    world = Simulation([PRESETS["default"]], NOW)
    world.apply(*objects)
    await world.scheduler.take_in()
    return world


def replicas_on(values, name):
    return tuple(values.get((f"cluster_{state}_replicas", name)) for state in STATES)


def queue(name="shop", status=None, **spec):
    obj = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": name}, "spec": spec}
    return obj | ({"status": status} if status else {})


def noted(status, reason):
    condition = {"type": "WorkloadsReported", "status": status, "reason": reason}
    return {"status": {"conditions": [condition | {"lastTransitionTime": "2026-01-01T00:00:00Z"}]}}


DOWN = {"status": {"conditions": [{"type": "Ready", "status": "False"}]}}
REPLICAS = {
    "nobody reports": ({}, web({"alder": 4}), (4, None, None, 0)),
    "the collector has seen none yet": (noted("True", "Reported"), web({"alder": 4}), (4, 0, 0, 0)),
    "it has yet to list them": (noted("Unknown", "Listing"), web({"alder": 4}), (4, None, None, 0)),
    "it cannot list them": (noted("False", "WatchFailed"), web({"alder": 4}), (4, None, None, 0)),
    "some are stuck": ({}, web({"alder": 4}, counted("alder", 1, 2, others=1)), (4, 1, 2, 0)),
    "a surge is no more than the share": ({}, web({"alder": 4}, counted("alder", 5)), (4, 4, 0, 0)),
    "the workload is not there": ({}, web({"alder": 4}, {"clusterName": "alder", "applied": False}), (4, 0, 0, 0)),
    "an old report counts for nothing": (DOWN, web({"alder": 4}, counted("alder", 3, 1)), (4, 0, 0, 0)),
    "a finished Job": ({}, web({"alder": 4}, ended("alder"), resource=JOB), (0, None, None, 0)),
    "a set counts once": ({}, web({"alder": 0}, item("alder", "Healthy"), **SET), (1, 1, 0, 0)),
    "what has no pods": ({}, web({"alder": 0}, requests=None), (0, None, None, 0)),
}


@pytest.mark.parametrize(("fields", "binding", "expected"), REPLICAS.values(), ids=REPLICAS)
async def test_replicas(fields, binding, expected):
    assert replicas_on(served(await as_stored(cluster("alder", **fields), binding)), "alder") == expected


async def test_free_room_is_what_get_shows():
    node = {"count": 2, "allocatable": {"cpu": 4, "memory": "1Gi"}}
    pools = [node | {"name": "open"}, node | {"name": "closed", "taints": [{"key": "own", "effect": "NoSchedule"}]}]
    fleet = cluster("alder", 10), reported("birch", 10, used="2500m"), cluster_object("cedar", nodePools=pools)
    world = await settled(*fleet, web({}, replicas=3, strategy="duplicated"))

    values, state = served(world), State.of(world)

    assert [values["cluster_free", name, "cpu"] for name in world.clusters] == [7, 4.5, 5]
    assert values["cluster_allocatable", "cedar", "memory"] == 2 * 2**30
    for name, use in use_in(state, state, NOW).items():
        assert values["cluster_free", name, "cpu"] * 1000 == use.size["cpu"] - use.used["cpu"]


async def test_a_move_shows_until_it_ends():
    fleet = await fleet_with(serving({"alder": 6}))
    await fleet.drain()
    await fleet.advance(90)
    await fleet.ready(alder=6, birch=2)

    during = served(fleet)
    await fleet.ready(alder=4, birch=6)
    after = served(fleet)

    assert (replicas_on(during, "alder"), replicas_on(during, "birch")) == ((0, 0, 0, 4), (6, 2, 0, 0))
    assert (during["moves_in_flight", "Drain"], during["oldest_move_age_seconds",]) == (1, 90)
    assert (replicas_on(after, "alder"), replicas_on(after, "birch")) == ((0, 0, 0, 0), (6, 6, 0, 0))
    assert (after["moves_in_flight", "Drain"], after["oldest_move_age_seconds",]) == (0, 0)


async def test_the_census_keeps_nothing_of_a_binding_that_is_gone():
    fleet, census, old = await fleet_with(serving({"alder": 6})), Census(), None
    await fleet.drain()

    for new in (read_binding(web({"birch": 4}, counted("birch", 1, 3))), *fleet.bindings.parsed().values(), None):
        census.replace(old, old := new)

    assert vars(census) == vars(Census())


async def test_queues():
    bindings = (web({}, name=name, replicas=n, scheduling={"queue": "shop"}) for name, n in (("a", 3), ("b", 5)))
    world = await settled(
        cluster("alder"), queue(guaranteed={"cpu": "1500m"}, max={"cpu": 4, "a.io/gpu": 1}), *bindings
    )

    assert {key: value for key, value in served(world).items() if key[0].startswith("quota")} == {
        ("quota_guaranteed", "shop", "cpu"): 1.5,
        ("quota_max", "shop", "cpu"): 4,
        ("quota_max", "shop", "a.io/gpu"): 1,
        ("quota_used", "shop", "cpu"): 3,
        ("quota_used", "shop", "memory"): 0,
        ("quota_used", "shop", "pods"): 3,
        ("quota_used", "shop", "a.io/gpu"): 0,
        ("quota_waiting_bindings", "shop"): 1,
    }


async def test_the_bound_holds_whatever_bindings_say():
    many = {"cpu": 1, "memory": 1, "hugepages-2Mi": 1, "pods": 1} | {f"example.com/device-{n}": 1 for n in range(20)}
    fleet = cluster_object("alder", capacity=many), queue(status={"used": {"own/kind": "1"}}, guaranteed=many, max=many)
    odd = web({"alder": 1, "nowhere": 1}, counted("alder", 1), counted("unheard-of", 1), requests={"own/kind": 1})
    odd["status"] |= {"leaving": [{"name": "made-up", "replicas": 1}]}
    odd["status"] |= {"appliedPlacement": {"move": {"reason": "own", "replicas": 1}}}

    values = served(await as_stored(*fleet, odd, binding_object("b", scheduling={"queue": "missing"})))

    counts = [sum(name in key for key in values) for name in ("alder", "shop")]
    assert (MOST_RESOURCES, counts, len(values)) == (8, [22, 25], 22 + 25 + 11)
    assert (values["moves_in_flight", "Other"], values["oldest_move_age_seconds",]) == (1, 0)
    assert {("cluster_free", "alder", name) for name in ("cpu", "pods")} <= values.keys()


async def test_a_status_that_cannot_be_read_costs_only_its_series():
    values = served(await as_stored(queue(status={"used": {"cpu": "plenty", "pods": "2"}})))

    assert (values.get(("quota_used", "shop", "cpu")), values["quota_used", "shop", "pods"]) == (None, 2)


async def test_a_cluster_that_goes_during_a_reading_is_left_out():
    world = await as_stored(cluster("alder"), cluster("birch"))
    steps = fleet_samples(world.scheduler, Census())
    next(steps), next(steps)

    world.delete("Cluster", "birch")
    await world.scheduler.take_in()

    assert list(steps) == []


async def test_a_scrape_during_a_trial_sees_the_real_placements():
    loop, asked, scrapes = asyncio.get_running_loop(), asyncio.Event(), []

    def post(work):
        loop.call_soon_threadsafe(lambda: (world.scheduler.post(work), asked.set()))

    class Trying:
        def __init__(self, handle):
            self.handle = handle

        async def plan(self, state, binding):
            with self.handle.trial(state, binding):
                world.scheduler.ledger.suppose(binding, {"alder": 9})
                scrapes.append(loop.run_in_executor(None, list, survey.collect()))
                await asked.wait()

    world = Simulation([PRESETS["default"].with_plugin(Trying)], NOW)
    survey = Survey(GAUGES, lambda: fleet_samples(world.scheduler, Census()), post, lambda: True)
    world.apply(cluster("alder", 10), web({}, replicas=2))
    await world.settle()

    [free] = [family for family in await scrapes[0] if family.name == "moorage_cluster_free"]
    assert ([sample.value for sample in free.samples], world.faults) == ([8], [])
