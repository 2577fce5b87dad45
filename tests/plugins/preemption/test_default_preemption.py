import itertools
from dataclasses import replace

import pytest

from moorage.framework import Result, api
from moorage.plugins.presets import PRESETS
from tests.rules.model import DUPLICATED
from tests.rules.scarce import DEFAULT, NOW, PREEMPTS, World, gang, job, reporting, s18, settled, site

A, B = "alder", "birch"
S18_DONE = {"low-a": {}, "low-b": {}, "mid": {A: 2}, "high": {A: 4}}


def high(replicas, **fields):
    return job("high", replicas, 100, **PREEMPTS | fields)


# What runs, what arrives, and the placements that differ afterwards.
CASES = {
    "the lowest priorities go": (s18(), high(4), {"low-a": {}, "low-b": {}, "high": {A: 4}}),
    "nobody goes if it would still not fit": (s18(), high(7), {}),
    "nobody goes without the policy": (s18(), high(4, preemptionPolicy="Never"), {}),
    "an equal priority is safe": ([site(A, 2), job("peer", 2, 100)], high(1), {}),
    "a victim keeps what was not taken": ([site(A, 5), job("low", 5)], high(2), {"low": {A: 3}, "high": {A: 2}}),
    "free room is used first": ([site(A, 6), job("low", 5)], high(2), {"low": {A: 4}, "high": {A: 2}}),
    "a low priority that would not help is spared": (
        [site(A, 5), job("low", 1, 1), job("mid", 1, 50, size=4)],
        high(1, size=4),
        {"mid": {}, "high": {A: 1}},
    ),
    "many of the lowest go before one of the next": (
        [site(A, 8), job("low", 4, 1), job("mid", 1, 50, size=4)],
        high(1, size=4),
        {"low": {}, "high": {A: 1}},
    ),
    "one large replica goes before several small ones": (
        [site(A, 8), job("small", 4), job("large", 1, size=4)],
        high(1, size=4),
        {"large": {}, "high": {A: 1}},
    ),
    "a small replica goes if it is enough": (
        [site(A, 5), job("large", 1, size=4), job("small", 1)],
        high(1),
        {"small": {}, "high": {A: 1}},
    ),
    "the cluster that needs the fewest evictions is chosen": (
        [site(A, 4), site(B, 4), job("four", 4, only=[A]), job("one", 1, only=[B])],
        high(1, size=4),
        {"one": {}, "high": {B: 1}},
    ),
    "a cluster that it may not use is left alone": (
        [site(A, 2), site(B, 2), job("low", 2, 1, only=[A]), job("mid", 2, 50, only=[B])],
        high(2, only=[B]),
        {"mid": {}, "high": {B: 2}},
    ),
    "its spread rule decides where room is made": (
        [site(A, 2), site(B, 3), job("low", 2, 1, only=[A]), job("mid", 3, 50, only=[B])],
        high(3, most_clusters=1),
        {"mid": {}, "high": {B: 3}},
    ),
    "minAvailable sends it on to the next victim": (
        [site(A, 6), job("low", 4, 1, minAvailable=3), job("mid", 2, 50)],
        high(2),
        {"low": {A: 3}, "mid": {A: 1}, "high": {A: 2}},
    ),
    "minAvailable counts over all clusters": ([site(A, 2), site(B, 2), job("low", 4, minAvailable=2)], high(3), {}),
    "a budget is spent where it helps": (
        [site(A, 2), site(B, 3), job("low", 4, on={A: 2, B: 2}, minAvailable=2)],
        high(3, most_clusters=1),
        {"low": {A: 2}, "high": {B: 3}},
    ),
    "a victim is not left under its floor": (
        [site(A, 3), job("low", 3, minReplicasPerCluster=3)],
        high(1),
        {"low": {}, "high": {A: 1}},
    ),
    "a Duplicated victim loses a whole cluster": (
        [site(A, 3), site(B, 3), job("low", 3, strategy=DUPLICATED)],
        high(1, only=[A]),
        {"low": {B: 3}, "high": {A: 1}},
    ),
    "a Duplicated victim's budget forbids a part": (
        [site(A, 3), job("low", 3, strategy=DUPLICATED, minAvailable=1)],
        high(1),
        {},
    ),
    "a Duplicated preemptor needs one cluster's worth": (
        [site(A, 2), site(B, 2), job("low", 2, 1, only=[A]), job("mid", 2, 50, only=[B])],
        high(2, strategy=DUPLICATED),
        {"low": {}, "high": {A: 2}},
    ),
    "a gang at its minimum is spared": (
        [site(A, 2), job("a", 1, gang=gang(2)), job("b", 1, gang=gang(2))],
        high(1),
        {},
    ),
    "a gang gives up a member that it can spare": (
        [site(A, 4), job("a", 1, gang=gang(2)), job("b", 1, gang=gang(2)), job("c", 2, gang=gang(2))],
        high(2),
        {"c": {}, "high": {A: 2}},
    ),
    "but not two": ([site(A, 3), *(job(name, 1, gang=gang(2)) for name in "abc")], high(2), {}),
    "its own dependency is spared": ([site(A, 2), job("db", 2)], high(1, dependsOn=[{"name": "db"}]), {}),
    "a victim moves to room that the preemptor cannot use": (
        [site(A, 2), site(B, 2), job("low", 2, on={A: 2})],
        high(2, only=[A]),
        {"low": {B: 2}, "high": {A: 2}},
    ),
}


@pytest.mark.parametrize(("running", "arrival", "changes"), CASES.values(), ids=CASES.keys())
async def test_who_gives_way(running, arrival, changes):
    world = await settled(*running)
    before = world.placements

    await world.then(arrival)

    assert world.placements == before | {"high": {}} | changes
    assert world.evictions == sorted(changes.keys() - {"high"})
    assert "nominated" not in world.status("high")


async def test_the_nomination_is_stored_first_and_victims_are_told_why():
    world = await settled(*s18())
    world.writes.clear()

    await world.then(high(4))

    assert [victim.key for victim in world.writes[0].record.nomination.victims] == ["default/low-a", "default/low-b"]
    assert world.verdict("low-a") == ("Preempted", "preempted to make room for default/high (priority 100)")


async def test_victims_return_in_priority_order():
    world = await (await settled(*s18())).then(high(6))

    await world.then(site(A, 8))

    assert world.placements == {"low-a": {}, "low-b": {}, "mid": {A: 2}, "high": {A: 6}}


async def test_a_crash_after_any_write_changes_nothing():
    for writes in itertools.count(1):
        world = await settled(*s18())
        crashed = await world.crash_after(writes, high(4))
        await world.then()

        assert (world.placements, world.evictions) == (S18_DONE, ["low-a", "low-b"])
        if not crashed:
            break
    assert writes > 2


async def test_two_preemptors_take_no_more_than_they_need():
    world = await settled(site(A, 8), job("low", 8))

    await world.then(high(2), job("higher", 3, 200, **PREEMPTS))

    assert world.placements == {"low": {A: 3}, "high": {A: 2}, "higher": {A: 3}}


async def lagging_s18():
    """Alder reports its usage, and still shows the victims. Low-a has found room on birch."""
    running = [job(name, 2, priority, on={A: 2}) for name, priority in (("low-a", 1), ("low-b", 1), ("mid", 50))]
    world = await settled(reporting(A, 6, 6), site(B, 2), *running)
    await world.then(high(4, only=[A]))
    assert world.placements == {"low-a": {B: 2}, "low-b": {}, "mid": {A: 2}, "high": {}}
    return world


async def test_freed_room_is_held_while_figures_lag_also_across_a_restart():
    world = await lagging_s18()

    world.restart()
    await world.then(reporting(A, 6, 4), job("other", 2, 200))
    assert world.placements == {"low-a": {B: 2}, "low-b": {}, "mid": {A: 2}, "high": {}, "other": {}}
    await world.then(reporting(A, 6, 2))

    assert (world.placements["high"], world.evictions) == ({A: 4}, ["low-a", "low-b"])


async def test_a_second_preemptor_waits_for_the_figures_too():
    world = await settled(reporting(A, 8, 8), job("low", 8, on={A: 8}))
    await world.then(high(2), job("next", 2, 90, **PREEMPTS))
    assert world.placements["low"] == {A: 6}

    await world.then(reporting(A, 8, 6))
    await world.then(reporting(A, 8, 8))
    await world.then(reporting(A, 8, 6))

    assert world.placements == {"low": {A: 4}, "high": {A: 2}, "next": {A: 2}}


async def test_a_cluster_that_stops_reporting_costs_no_more_victims():
    world = await (await settled(reporting(A, 8, 8), job("low", 8, on={A: 8}))).then(high(2))

    for _ in range(3):
        await world.then(seconds=361)

    assert (world.placements["low"], "nominated" in world.status("high")) == ({A: 6}, False)
    assert (await world.then(reporting(A, 8, 6))).placements == {"low": {A: 6}, "high": {A: 2}}


@pytest.mark.parametrize(("args", "seconds"), [({}, 360), ({"nominationSeconds": 45}, 45)])
async def test_how_long_freed_room_is_held(args, seconds):
    profile = DEFAULT.with_args("DefaultPreemption", args)

    world = await settled(reporting(A, 8, 8), job("low", 8, on={A: 8}), high(2), profiles=[profile])

    assert world.status("high")["nominated"]["expires"] == api.format_time(NOW + seconds)


async def test_deleting_the_nominee_frees_the_room():
    world = await lagging_s18()
    await world.then(reporting(A, 6, 4))

    world.delete("ResourceBinding", "default/high")

    assert (await world.then()).placements["low-b"] == {A: 2}


async def test_a_budget_that_is_lifted_is_noticed():
    world = await (await settled(site(A, 2), job("low", 2, minAvailable=2))).then(high(2))

    assert (await world.then(job("low", 2))).placements == {"low": {}, "high": {A: 2}}


@pytest.mark.parametrize("scheduler", ["karmada", "a-stranger"])
async def test_bindings_of_a_scheduler_that_would_put_them_back_are_spared(scheduler):
    low = job("low", 2, on={A: 2})
    low["spec"]["schedulerName"] = scheduler
    profiles = (DEFAULT, replace(PRESETS["karmada"], scheduler_name="karmada"))

    world = await settled(site(A, 2), low, high(2), profiles=profiles)

    assert (world.placements["high"], world.evictions) == ({}, [])


async def veto(binding, nomination):
    return None


async def protect_low(binding, nomination):
    return replace(nomination, victims=tuple(v for v in nomination.victims if "low" not in v.key))


@pytest.mark.parametrize(("reviewer", "evicted"), [(veto, []), (protect_low, ["mid"])])
async def test_a_reviewer_has_the_last_word(reviewer, evicted):
    world = await settled(*s18(), profiles=[DEFAULT.with_args("DefaultPreemption", {"reviewers": [reviewer]})])

    assert (await world.then(high(2))).evictions == evicted


class OneTenant:
    """Allows one binding a cluster, by a count that only AddBinding and RemoveBinding keep true."""

    def __init__(self, handle):
        self.ledger = handle.ledger

    def pre_filter(self, state, binding):
        state["tenants"] = sum(other.key != binding.key for other in self.ledger.bindings_on(A))

    def add_binding(self, state, binding, other, targets):
        state["tenants"] += 1

    def remove_binding(self, state, binding, other, targets):
        state["tenants"] -= 1

    def filter(self, state, binding, cluster):
        return Result.unschedulable("cluster(s) had a tenant") if state["tenants"] else None


async def test_victims_are_tried_through_add_and_remove_binding():
    world = await settled(site(A, 10), job("low", 2), profiles=[DEFAULT.with_plugin(OneTenant)])

    assert (await world.then(high(1))).placements == {"low": {}, "high": {A: 1}}


class Counter:
    searches = 0

    def filter_clusters(self, state, binding, fleet):
        Counter.searches += binding.priority == 100


async def test_a_thousand_lower_priorities_take_few_searches():
    running = [job(f"low-{n}", 1, n % 7, on={f"c{n % 4}": 1}) for n in range(1000)]
    world = World(*(site(f"c{n}", 250) for n in range(4)), *running, profiles=[DEFAULT.with_plugin(Counter)])
    Counter.searches = 0

    await world.then(high(3), job("hopeless", 1001, 100, **PREEMPTS))

    assert [int(name[4:]) % 7 for name in world.evictions] == [0, 0, 0]
    assert Counter.searches < 30


def with_spec(binding, **fields):
    return binding | {"spec": binding["spec"] | fields}


def build_class_preemptor(**fields):
    """Returns a binding whose policy comes from its PriorityClass."""
    priority = {"priority": 100, "preemptionPolicy": "PreemptLowerPriority"}
    return with_spec(job("high", 2, **fields), schedulePriority=priority)


STATEFUL_SET = {"resource": {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "low"}}
SELECTOR = {"podSelector": {"matchLabels": {"app": "low"}}}
CLASS_POLICY = {
    "in its namespace": (build_class_preemptor(), job("low", 2), True),
    "in another namespace": (build_class_preemptor(), job("low", 2, namespace="other"), False),
    "a kind without a pod selector": (build_class_preemptor(), with_spec(job("low", 2), **STATEFUL_SET), False),
    "that kind with one": (build_class_preemptor(), with_spec(job("low", 2), **STATEFUL_SET, **SELECTOR), True),
    "a cluster-scoped preemptor": (build_class_preemptor(namespace=""), job("low", 2, namespace=""), False),
    "Never overrides it": (build_class_preemptor(preemptionPolicy="Never"), job("low", 2), False),
    "scheduling widens it": (build_class_preemptor(**PREEMPTS), job("low", 2, namespace="other"), True),
}


@pytest.mark.parametrize(("preemptor", "running", "is_evicted"), CLASS_POLICY.values(), ids=CLASS_POLICY)
async def test_the_policy_of_a_priority_class(preemptor, running, is_evicted):
    world = await settled(site(A, 2), running)

    await world.then(preemptor)

    assert world.placements == ({"low": {}, "high": {A: 2}} if is_evicted else {"low": {A: 2}, "high": {}})


async def test_a_gang_preempts_by_the_policy_of_its_priority_class():
    world = await settled(site(A, 4), job("low", 4))
    members = [
        build_class_preemptor(gang=gang(2)) | {"metadata": {"name": name, "namespace": "default"}} for name in "ab"
    ]

    await world.then(*members)

    assert world.placements == {"low": {}, "a": {A: 2}, "b": {A: 2}}


SPARED = {
    "preserved resources": ({"preserveResourcesOnDeletion": True}, False),
    "suspended dispatching": ({"suspension": {"dispatching": True}}, False),
    "suspended dispatching there": ({"suspension": {"dispatchingOnClusters": {"clusterNames": [A]}}}, False),
    "suspended dispatching elsewhere": ({"suspension": {"dispatchingOnClusters": {"clusterNames": [B]}}}, True),
    "an eviction task there": ({"gracefulEvictionTasks": [{"fromCluster": A, "producer": "x", "reason": "X"}]}, False),
}


@pytest.mark.parametrize("preemptor", [high(2), build_class_preemptor()], ids=["scheduling", "schedulePriority"])
@pytest.mark.parametrize(("fields", "is_evicted"), SPARED.values(), ids=SPARED)
async def test_a_victim_whose_pods_would_not_stop_is_spared(preemptor, fields, is_evicted):
    world = await settled(site(A, 4), with_spec(job("low", 2, 1, on={A: 2}), **fields), job("mid", 2, 50))

    await world.then(preemptor)

    assert (world.evictions, world.placements["high"]) == (["low" if is_evicted else "mid"], {A: 2})
