import json

import pytest
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.controller.modes.mode import KARMADA
from moorage.framework import WriteRefused, api
from moorage.framework.testing import Simulation, placement_of
from moorage.plugins.presets import PRESETS
from tests.plugins.moves.support import OUTAGE, Fleet, only, serving, terms
from tests.plugins.running.support import NOW, cluster, web
from tests.repo import ROOT
from tests.rules.model import division

NOT_READY = "cluster.karmada.io/not-ready"
PACED = "the brake holds its failover: most of the fleet is out, so one binding fails over every 10s, by priority"
PREEMPTS = {"scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}


def ready(status="True", ago=3600, reason="Seen"):
    since = api.format_time(NOW - ago)
    return {"conditions": [{"type": "Ready", "status": status, "reason": reason, "lastTransitionTime": since}]}


def up(name, ago=3600, cpu=100):
    return cluster(name, cpu, status=ready(ago=ago))


def down(name, *more, key=NOT_READY, effects=("NoSchedule", "NoExecute"), reason="ClusterNotReachable"):
    taints = [{"key": key, "effect": effect, "timeAdded": api.format_time(NOW - 100)} for effect in effects]
    return cluster(name, taints=[*taints, *more], status=ready("False", reason=reason))


def closed(name):
    return down(name, effects=["NoSchedule"])


def queue_of(count, source="alder", **fields):
    """w0 has the lowest priority."""
    return [web({source: 1}, name=f"w{n}", schedulePriority={"priority": n}, **fields) for n in range(count)]


async def fleet_of(*objects, **options):
    fleet = Fleet(*objects, **options)
    await fleet.settle(skip_waits=False)
    return fleet


def on(fleet, name):
    return sorted(key.removeprefix("default/") for key in fleet.bindings if name in fleet.placement(key))


STAYS, MOVES = {"alder": 4}, {"birch": 4}
TARGETS = {
    "Ready for a minute": ([down("alder"), up("birch", 60)], MOVES),
    "Ready for less": ([down("alder"), up("birch", 59)], STAYS),
    "no Ready condition": ([down("alder"), cluster("birch")], MOVES),
    "by a clock that is a little ahead": ([down("alder"), up("birch", -2)], STAYS),
    "by a clock that is far ahead": ([down("alder"), up("birch", -86400)], MOVES),
    "another has been Ready for longer": ([down("alder"), up("birch", cpu=4), up("cedar", 5)], MOVES),
    "unreachable counts too": ([down("alder", key="cluster.karmada.io/unreachable"), up("birch", 5)], STAYS),
    "a person's taint": ([cluster("alder", taints=[OUTAGE]), up("birch", 5)], MOVES),
    "a person's taint on a cluster that is down": ([down("alder", OUTAGE), up("birch", 5)], MOVES),
    "a deleted cluster": ([up("birch", 5), down("cedar")], MOVES),
    "the source's report is stale": ([down("alder", reason="ReportStale"), up("birch")], STAYS),
    "a person's taint on a stale source": ([down("alder", OUTAGE, reason="ReportStale"), up("birch")], MOVES),
    "the target's report is stale": (
        [down("alder"), cluster("birch", status=ready("Unknown", 5, "ReportStale"))],
        STAYS,
    ),
}


@pytest.mark.parametrize(("clusters", "want"), TARGETS.values(), ids=TARGETS.keys())
async def test_who_takes_a_failover(clusters, want):
    assert (await fleet_of(*clusters, web(STAYS))).placement() == want


WAYS = {
    "by room": (web(STAYS), MOVES),
    "by static weights": (web(STAYS, strategy="static"), MOVES),
    "to a cluster that it is on": (web({"alder": 2, "birch": 2}), MOVES),
    "in part": (web(STAYS, scheduling={"allowPartial": True}), MOVES),
    "to a later term": (web(STAYS, rules=terms("alder", "birch")), MOVES),
    "as a fail-back": (web(STAYS, rules=terms("birch", "alder"), scheduling={"failBackAfterSeconds": 1}), MOVES),
    "as a new copy": (web(STAYS, strategy="duplicated"), MOVES),
    "by giving up a copy": (web(STAYS | MOVES, strategy="duplicated"), MOVES),
    "with the right to preempt": (web(STAYS, **PREEMPTS), MOVES),
}


@pytest.mark.parametrize(("binding", "want"), WAYS.values(), ids=WAYS.keys())
async def test_every_way_of_failing_over_waits_for_the_minute(binding, want):
    fleet = await fleet_of(down("alder"), up("birch", 5), binding)

    await fleet.advance(54)
    assert fleet.placement() == placement_of(binding)
    await fleet.advance(1)
    assert fleet.placement() == want


async def test_a_weighted_cluster_that_is_just_back_is_waited_for():
    weighted = web(STAYS, rules={"replicaScheduling": division("static", {"alder": 1, "birch": 1})})
    fleet = await fleet_of(down("alder"), up("birch", 5), up("cedar"), weighted)

    await fleet.advance(54)
    assert fleet.placement() == STAYS
    await fleet.advance(1)
    assert fleet.placement() == MOVES


async def test_new_work_need_not_wait():
    assert (await fleet_of(down("alder"), up("birch", 0), web({}, replicas=4))).placement() == MOVES


async def test_no_copy_is_given_up_for_others_that_are_as_far_out_of_sight():
    fleet = await fleet_of(down("alder"), closed("birch"), web(STAYS | MOVES, strategy="duplicated"))

    assert fleet.placement() == STAYS | MOVES


async def test_a_source_that_is_heard_from_again_and_still_down_fails_over():
    fleet = await fleet_of(down("alder", reason="ReportStale"), up("birch"), web(STAYS))
    assert "the report on alder is stale" in fleet.condition()["message"]

    await fleet.change("Cluster", "alder", {"status": down("alder")["status"]})

    assert fleet.placement() == MOVES


async def test_a_stale_target_lets_no_old_replica_go():
    fleet = await fleet_of(up("alder"), up("birch"), serving(STAYS))
    await fleet.report(*fleet.bindings["default/web"]["status"]["aggregatedStatus"], {"clusterName": "birch"})
    await fleet.ask(placement={"clusterAffinity": {"clusterNames": ["birch"]}})
    assert fleet.state() == (MOVES, STAYS)

    await fleet.change("Cluster", "birch", {"status": ready("Unknown", 0, "ReportStale")})
    await fleet.ready(alder=4, birch=4)

    assert (fleet.state(), fleet.running()["reason"]) == ((MOVES, STAYS), "ClusterNotReady")


WAYS_BACK = {
    "all of its replicas still run": (0, up("alder", 5), down("birch"), STAYS, STAYS),
    "some must start on a source that is just back": (1, up("alder", 5), down("birch"), MOVES, STAYS),
    "or on one that has long been Ready": (1, up("alder"), down("birch"), STAYS, STAYS),
    "and the target's report is stale": (1, up("alder"), down("birch", reason="ReportStale"), MOVES, MOVES),
}


@pytest.mark.parametrize(("stopped", "source", "target", "at_once", "later"), WAYS_BACK.values(), ids=WAYS_BACK.keys())
async def test_a_way_back_that_starts_replicas_is_a_failover(stopped, source, target, at_once, later):
    fleet = await fleet_of(up("alder"), up("birch"), serving(STAYS))
    await fleet.report(*fleet.bindings["default/web"]["status"]["aggregatedStatus"], {"clusterName": "birch"})
    await fleet.fail("alder")
    await fleet.ready(alder=4, birch=stopped)
    await fleet.ready(alder=4 - stopped, birch=0)
    assert fleet.state() == (MOVES, {"alder": 4 - stopped})

    fleet.apply(source, target)
    await fleet.advance(54)
    assert fleet.placement() == at_once
    await fleet.advance(1)
    assert fleet.placement() == later


def test_the_first_cluster_back_is_not_given_everything():
    file = str(ROOT / "tests/data/moves/all-down-first-back.yaml")
    result = CliRunner().invoke(app, ["simulate", "-f", file, "--now=2026-03-02T12:00:00Z", "-o", "json"])

    placed = {each["metadata"]["name"]: placement_of(each) for each in json.loads(result.stdout)["items"]}

    assert placed == {"shop": {"birch": 4}, "search": {"cedar": 4}, "mail": {"dogwood": 4}}


MOST_OUT = (down("alder"), up("birch"), closed("cedar"))
FLEETS = {
    "two of three": (MOST_OUT, 1),
    "one of three": ([down("alder"), up("birch"), closed("cedar") | {"spec": {"taints": [OUTAGE]}, "status": {}}], 3),
    "half": ([*MOST_OUT, cluster("dogwood", 0)], 3),
    "a fleet of two": ([down("alder"), up("birch")], 3),
    "a person's taint": ([down("alder", OUTAGE), *MOST_OUT[1:]], 3),
}


@pytest.mark.parametrize(("clusters", "moved"), FLEETS.values(), ids=FLEETS.keys())
async def test_when_failover_is_paced(clusters, moved):
    assert len(on(await fleet_of(*clusters, *queue_of(3)), "birch")) == moved


@pytest.mark.parametrize("restarts", [False, True])
async def test_one_goes_every_ten_seconds_by_priority(restarts):
    fleet = await fleet_of(*MOST_OUT, *queue_of(4))
    assert (fleet.condition("default/w0")["reason"], fleet.condition("default/w0")["message"]) == ("Waiting", PACED)

    for gone in (["w3"], ["w2", "w3"], ["w1", "w2", "w3"]):
        written = len(fleet.writes)
        if restarts:
            fleet.restart()
        await fleet.advance(9)
        assert (on(fleet, "birch"), len(fleet.writes)) == (gone, written)
        await fleet.advance(1)
        assert len(fleet.writes) == written + 1


async def test_the_rest_go_at_once_when_the_brake_comes_off():
    fleet = await fleet_of(*MOST_OUT, *queue_of(4))

    fleet.apply(cluster("cedar", 0))
    await fleet.settle(skip_waits=False)

    assert on(fleet, "alder") == []


async def test_one_with_nowhere_to_go_takes_no_turn():
    pinned = web({"alder": 1}, rules=only("alder"), schedulePriority={"priority": 9})
    fleet = await fleet_of(*MOST_OUT, pinned, *queue_of(3))

    await fleet.advance(10)

    assert on(fleet, "birch") == ["w1", "w2"]


async def test_one_whose_write_is_refused_gives_its_turn_back():
    class Refusing(Simulation):
        async def write(self, update):
            if update.binding.name == "w2" and "birch" in update.record.clusters:
                raise WriteRefused("a webhook says no")
            await super().write(update)

    fleet = Refusing([PRESETS["default"]], NOW)
    fleet.apply(*MOST_OUT, *queue_of(3))
    await fleet.advance(10)

    assert "w1" in on(fleet, "birch")


async def test_a_gang_goes_in_one_turn():
    gang = [web({"alder": 1}, name=name, scheduling={"gang": {"name": "g", "minMembers": 2}}) for name in ("g1", "g2")]
    fleet = await fleet_of(*MOST_OUT, *gang, web({"alder": 1}, schedulePriority={"priority": 9}))
    assert on(fleet, "alder") == ["g1", "g2"]

    await fleet.advance(10)

    assert on(fleet, "alder") == []


async def test_nobody_is_preempted_until_the_brake_is_off():
    urgent = web(STAYS, schedulePriority={"priority": 9}, **PREEMPTS)
    fleet = await fleet_of(down("alder"), up("birch", cpu=4), closed("cedar"), web(MOVES, name="low"), urgent)
    await fleet.advance(600)
    assert on(fleet, "birch") == ["low"]

    fleet.apply(cluster("cedar", 0))
    await fleet.settle()

    assert on(fleet, "birch") == ["web"]


@pytest.mark.parametrize("ask", [Fleet.drain, Fleet.reschedule])
async def test_a_person_need_not_wait(ask):
    fleet = await fleet_of(down("alder"), up("birch", 5), closed("cedar"), web(STAYS))

    await ask(fleet)

    assert fleet.placement() == MOVES


def evicted_by_karmada(name, priority=0):
    task = {"fromCluster": "alder", "producer": "TaintManager", "reason": "TaintUntolerated", "replicas": 1}
    return web({}, name=name, replicas=1, gracefulEvictionTasks=[task], schedulePriority={"priority": priority})


async def test_what_karmada_has_evicted_waits_in_the_same_way():
    bindings = [evicted_by_karmada("w0"), evicted_by_karmada("w1", 1)]
    fleet = await fleet_of(down("alder"), up("birch", 5), closed("cedar"), *bindings, mode=KARMADA)

    for seconds, want in ((54, []), (1, ["w1"]), (10, ["w0", "w1"])):
        await fleet.advance(seconds)
        assert on(fleet, "birch") == want


async def test_what_karmada_has_evicted_returns_to_its_old_copy_when_all_come_back():
    fleet = await fleet_of(up("alder", 1), up("birch", 5), evicted_by_karmada("web"), mode=KARMADA)

    assert fleet.placement() == {"alder": 1}
