"""Which moves are allowed, and how many at once."""

import json

import pytest

from moorage.controller.cli import main
from moorage.framework.testing import placement_of
from tests.plugins.moves.support import STATEFUL, Fleet, fleet_with, only, serving, terms
from tests.plugins.running.support import JOB, KEY, cluster, counted, web
from tests.repo import ROOT


async def delete_alder(fleet):
    fleet.delete("Cluster", "alder")
    await fleet.settle()
    fleet.restart()
    await fleet.settle()


async def fail_back(fleet):
    await fleet.ask(scheduling={"failBackAfterSeconds": 0})


# How the binding on alder is asked to leave, its terms, and the settings of scheduling.move that let it.
CAUSES = {
    "a failover": (Fleet.fail, ("alder", "birch"), "Always OnFailure"),
    "a deleted cluster": (delete_alder, ("alder", "birch"), "Always OnFailure"),
    "a drain": (Fleet.drain, ("alder", "birch"), "Always OnFailure"),
    "its rules": (lambda f: f.ask(placement=terms("birch")), ("alder", "birch"), "Always OnFailure"),
    "a requested reschedule": (Fleet.reschedule, ("birch", "alder"), "Always OnFailure Never"),
    "a rebalance": (Fleet.rebalance, ("birch", "alder"), "Always"),
    "a fail-back": (fail_back, ("birch", "alder"), "Always"),
    "a scale-up": (lambda f: f.ask(replicas=13), ("alder", "birch"), "Always"),
}


@pytest.mark.parametrize("policy", ["Always", "OnFailure", "Never"])
@pytest.mark.parametrize("cause", CAUSES)
async def test_what_each_setting_allows(cause, policy):
    happen, order, allowing = CAUSES[cause]
    fleet = await fleet_with(serving({"alder": 4}, rules=terms(*order), scheduling={"move": policy}), sizes=(12, 20))

    await happen(fleet)

    if policy not in allowing.split():
        assert fleet.state() == ({"alder": 4}, {})
        return
    clusters, leaving = fleet.state()
    assert (list(clusters), leaving) == (["birch"], {} if cause == "a deleted cluster" else {"alder": 4})
    assert fleet.story().startswith("from alder (4) to birch")
    assert fleet.story().endswith(f"for {cause.replace('a deleted cluster', 'a failover')}")


@pytest.mark.parametrize("resource", [STATEFUL, JOB], ids=["StatefulSet", "Job"])
async def test_what_has_state_moves_only_on_failure(resource):
    fleet = await fleet_with(web({"alder": 4}, rules=terms("birch", "alder"), resource=resource))

    await fleet.rebalance()
    assert (fleet.placement(), fleet.condition()["status"]) == ({"alder": 4}, "True")

    await fleet.fail()
    assert fleet.story() == "from alder (4) to birch (4), for a failover; it leaves its state behind"


async def test_a_refused_scale_up_goes_on_once_its_cluster_has_room():
    fleet = await fleet_with(serving({"alder": 12}, rules=terms("alder", "birch"), resource=STATEFUL), sizes=(12, 20))
    await fleet.ask(replicas=13)
    assert fleet.condition()["status"] == "False"

    fleet.apply(cluster("alder", 13))
    await fleet.settle()

    assert (fleet.placement(), fleet.condition()["status"]) == ({"alder": 13}, "True")


@pytest.mark.parametrize(
    ("name", "placed", "unplaced"),
    [("scale-up-moves-components", {"alder": 0}, 0), ("scale-up-switches-term", {"alder": 4}, 1)],
)
def test_growing_is_no_cause_to_leave_state_behind(monkeypatch, capsys, name, placed, unplaced):
    file = str(ROOT / f"tests/data/moves/{name}.yaml")
    monkeypatch.setattr("sys.argv", ["moorage", "simulate", "-f", file, "--now=2026-03-02T12:00:00Z", "-o", "json"])
    with pytest.raises(SystemExit):
        main()

    (binding,) = json.loads(capsys.readouterr().out)["items"]

    assert placement_of(binding) == placed
    assert {c["type"]: c["status"] for c in binding["status"]["conditions"]}["Scheduled"] == "False"
    assert binding["status"]["decision"]["unplacedReplicas"] == unplaced


async def crowd(count=25, **fields):
    bindings = [
        serving({"alder": 1}, name=f"w{n:02}", schedulePriority={"priority": n}, **fields) for n in range(count)
    ]
    return await fleet_with(*bindings, sizes=(100, 100)), [f"default/w{n:02}" for n in range(count)]


def moving(fleet, keys):
    return [key for key in keys if fleet.state(key)[1]]


async def rebalance_all(fleet, keys):
    for key in keys:
        fleet.edit("ResourceBinding", key, {"metadata": {"annotations": {"moorage.dev/rebalance": "now"}}})


def ask_all(spec):
    async def ask(fleet, keys):
        for key in keys:
            fleet.edit("ResourceBinding", key, {"spec": spec})

    return ask


PACED = {
    "a drain": (lambda fleet, keys: fleet.drain(keys=keys), "Success"),
    "a rebalance": (rebalance_all, "Success"),
    "a fail-back": (ask_all({"scheduling": {"failBackAfterSeconds": 0}}), "Success"),
    "changed rules": (ask_all({"placement": terms("birch")}), "Waiting"),
}


@pytest.mark.parametrize(("happen", "meanwhile"), PACED.values(), ids=PACED)
async def test_twenty_move_at_once_and_the_rest_follow_by_priority(happen, meanwhile):
    fleet, keys = await crowd(rules=terms("birch", "alder"))

    await happen(fleet, keys)
    await fleet.settle(skip_waits=False)
    assert moving(fleet, keys) == keys[5:]
    assert (fleet.placement(keys[0]), fleet.condition(keys[0])["reason"]) == ({"alder": 1}, meanwhile)

    await fleet.ready(keys[-1], alder=1, birch=1)
    assert moving(fleet, keys) == keys[4:-1]

    fleet.restart()
    fleet.delete("ResourceBinding", keys[-2])
    await fleet.settle(skip_waits=False)
    assert moving(fleet, keys[:-2]) == keys[3:-2]

    for key in reversed(keys[:-2]):
        await fleet.ready(key, alder=1, birch=1)
    assert [fleet.state(key) for key in keys[:-2]] == [({"birch": 1}, {})] * 23


async def test_a_failover_is_not_paced():
    fleet, keys = await crowd()

    await fleet.fail()

    assert moving(fleet, keys) == keys


async def test_moves_that_nobody_reports_on_are_not_paced():
    fleet = await fleet_with(cluster("alder"), cluster("birch"), *(web({"alder": 1}, name=f"w{n}") for n in range(25)))
    keys = list(fleet.bindings)

    await fleet.drain(keys=keys)

    assert [fleet.state(key) for key in keys] == [({"birch": 1}, {})] * 25


async def test_a_binding_that_waits_for_its_turn_can_be_scaled():
    fleet, keys = await crowd()
    await fleet.drain(keys=keys)

    await fleet.change("ResourceBinding", keys[0], {"spec": {"replicas": 3}})

    assert fleet.state(keys[0]) == ({"alder": 1, "birch": 2}, {})


async def test_stuck_replicas_of_a_stateful_workload_move_and_are_not_held():
    fleet = await fleet_with(web({"alder": 6}, counted("alder", 2, stuck=4), resource=STATEFUL, rules=only("alder")))

    await fleet.ask(placement=only("alder", "birch"))

    assert fleet.state(KEY) == ({"alder": 2, "birch": 4}, {})
