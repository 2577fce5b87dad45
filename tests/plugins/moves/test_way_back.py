"""Moves that are overtaken."""

import pytest

from tests.plugins.moves.support import COLLECTED, Fleet, fleet_with, only, serving, terms
from tests.plugins.running.support import KEY, cluster, counted, spread

CALLED_OFF = {
    "a drain is called off": (Fleet.drain, Fleet.uncordon),
    "the source recovers": (Fleet.fail, Fleet.recover),
    "the rules change back": (
        lambda f: f.ask(placement=only("birch")),
        lambda f: f.ask(placement=only("alder", "birch")),
    ),
}


@pytest.mark.parametrize(("started", "expected"), [(0, {"alder": 12}), (5, {"alder": 7, "birch": 5})])
@pytest.mark.parametrize(("begin", "end"), CALLED_OFF.values(), ids=CALLED_OFF)
async def test_what_is_ready_stays_where_it_is(begin, end, started, expected):
    fleet = await fleet_with(serving({"alder": 12}, rules=only("alder", "birch")))
    await begin(fleet)
    await fleet.ready(alder=12, birch=started)
    await fleet.ready(alder=12 - started, birch=started)

    await end(fleet)

    assert fleet.state() == (expected, {})
    assert fleet.condition()["status"] == "True"


@pytest.mark.parametrize("rules", [terms("alder", "birch"), spread(1, 1)], ids=["terms", "one cluster"])
@pytest.mark.parametrize(
    ("started", "expected"), [(2, ({"alder": 12}, {"birch": 2})), (9, ({"birch": 12}, {"alder": 3}))]
)
async def test_what_cannot_be_split_goes_where_more_is_ready(rules, started, expected):
    fleet = await fleet_with(serving({"alder": 12}, rules=rules))
    await fleet.drain()
    await fleet.ready(alder=12, birch=started)
    await fleet.ready(alder=12 - started, birch=started)

    await fleet.uncordon()

    assert fleet.state() == expected


async def delete_birch(fleet):
    fleet.delete("Cluster", "birch")
    await fleet.settle()


async def stick_on_birch(fleet):
    await fleet.report(counted("alder", 12), counted("birch", 0, stuck=12, since=fleet.clock.now()))
    await fleet.advance(61)


async def lose_sight_of_birch(fleet):
    await fleet.change("Cluster", "birch", {"status": {"conditions": [{"type": "Ready", "status": "False"}]}})


@pytest.mark.parametrize("mishap", [lambda f: f.fail("birch"), delete_birch, stick_on_birch, lose_sight_of_birch])
async def test_a_free_move_whose_target_fails_goes_back(mishap):
    fleet = await fleet_with(serving({"alder": 12}, rules=terms("birch", "cedar", "alder")), sizes=(12, 12, 12))
    await fleet.rebalance()
    assert fleet.state() == ({"birch": 12}, {"alder": 12})

    await mishap(fleet)

    assert fleet.state() == ({"alder": 12}, {})


async def test_a_drain_whose_target_fails_goes_on_to_another():
    fleet = await fleet_with(serving({"alder": 12}, rules=terms("alder", "birch", "cedar")), sizes=(12, 12, 12))
    await fleet.drain()

    await fleet.fail("birch")

    assert fleet.state() == ({"cedar": 12}, {"alder": 12})


async def test_a_drain_with_nowhere_left_to_go_stays():
    fleet = await fleet_with(serving({"alder": 12}))
    await fleet.drain()

    await delete_birch(fleet)

    assert (fleet.state(), fleet.condition()["status"]) == (({"alder": 12}, {}), "True")


async def test_a_source_that_may_not_be_used_runs_on_when_its_target_is_gone():
    fleet = await fleet_with(serving({"alder": 12}, rules=only("alder")))
    await fleet.ask(placement=only("birch"))

    await delete_birch(fleet)
    await fleet.advance(600)

    assert fleet.state() == ({}, {"alder": 12})


async def test_a_free_move_is_not_undone_by_a_look():
    fleet = await fleet_with(serving({"alder": 12}, strategy="static"))
    await fleet.rebalance()
    before = len(fleet.writes)

    fleet.restart()
    await fleet.advance(600)

    assert (fleet.state(), len(fleet.writes)) == (({"alder": 6, "birch": 6}, {"alder": 6}), before)


@pytest.mark.parametrize(
    ("replicas", "expected"), [(4, ({"birch": 4}, {"alder": 4})), (0, ({}, {})), (15, ({"birch": 15}, {"alder": 12}))]
)
async def test_scaling_in_mid_drain(replicas, expected):
    fleet = await fleet_with(serving({"alder": 12}), sizes=(12, 20))
    await fleet.drain()

    await fleet.ask(replicas=replicas)

    assert fleet.state() == expected


async def test_what_going_back_takes_from_a_share_keeps_running():
    fleet = await fleet_with(serving({"alder": 4, "birch": 4}, strategy="static"), sizes=(4, 4, 4))
    await fleet.drain("alder")
    await fleet.ready(alder=4, birch=4)

    fleet.edit("Cluster", "alder", {"metadata": {"annotations": {"moorage.dev/cordoned": None}}})
    await fleet.fail("birch")

    assert fleet.state() == ({"alder": 4, "cedar": 4}, {"birch": 4})


async def test_a_drain_does_not_bounce_for_lack_of_the_room_that_it_holds_itself():
    zones = {"alder": "a", "cedar": "a", "birch": "b", "elm": "b"}
    rules = spread(2, 2)
    rules["spreadConstraints"].append({"spreadByField": "region", "minGroups": 1, "maxGroups": 1})
    clusters = [cluster(name, 4, region=region, status=COLLECTED) for name, region in zones.items()]
    fleet = await fleet_with(*clusters, serving({"alder": 4, "cedar": 4}, strategy="duplicated", rules=rules))
    await fleet.drain()
    before = len(fleet.writes)

    await fleet.advance(600)

    assert (fleet.state(), len(fleet.writes)) == (({"birch": 4, "elm": 4}, {"alder": 4, "cedar": 4}), before)


async def test_going_back_is_no_way_past_a_quota():
    queue = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "q"}}
    scheduling = {"queue": "q", "allowPartial": True}
    fleet = await fleet_with(
        serving({"alder": 4}, scheduling=scheduling), queue | {"spec": {"max": {"cpu": 4}}}, sizes=(4, 4)
    )
    await fleet.drain()
    turns = fleet.turns

    def stop_a_loop():
        assert fleet.turns < turns + 100

    fleet.edit("ResourceBinding", KEY, {"spec": {"replicas": 6}})
    await fleet.settle(on_step=stop_a_loop)

    assert (fleet.state(), fleet.condition()["reason"]) == (({"birch": 4}, {"alder": 4}), "PartiallyScheduled")


async def test_a_standby_is_not_given_up_for_lack_of_the_room_that_it_holds_itself():
    weights = [{"targetCluster": {"clusterNames": [name]}, "weight": 1} for name in ("alder", "birch")]
    rules = {
        "replicaScheduling": {"replicaSchedulingType": "Divided", "weightPreference": {"staticWeightList": weights}}
    }
    fleet = await fleet_with(sizes=(6, 1))

    def stop_a_loop():
        assert len(fleet.writes) < 20

    fleet.apply(serving({"alder": 6}, rules=rules, scheduling={"minReplicasPerCluster": 1}))
    await fleet.settle(on_step=stop_a_loop)
    before = len(fleet.writes)
    fleet.restart()
    await fleet.settle(on_step=stop_a_loop)

    assert (fleet.state(), len(fleet.writes)) == (({"alder": 5, "birch": 1}, {"alder": 1}), before)


async def test_no_way_back_leads_away_from_a_partner():
    group = {"workloadAffinityGroups": {"affinityGroup": "shop"}}
    partner = serving({"birch": 2}, name="db", rules=only("birch"), **group)
    fleet = await fleet_with(partner, serving({"alder": 4}, **group))
    assert fleet.state() == ({"birch": 4}, {"alder": 4})

    fleet.edit("Cluster", "birch", {"status": {"conditions": [{"type": "Ready", "status": "False"}]}})

    def stays_with_it():
        assert fleet.state() == ({"birch": 4}, {"alder": 4})

    await fleet.settle(skip_waits=False, on_step=stays_with_it)
    stays_with_it()
