"""What the commands make of moves."""

import asyncio
import json
from itertools import count

import pytest

from moorage.controller.commands.daytwo import draining, listing
from moorage.controller.commands.daytwo.moves import plan_moves
from moorage.controller.modes.mode import KARMADA, STANDALONE
from moorage.controller.snapshot.comparison import State
from moorage.controller.snapshot.objects import Snapshot
from moorage.controller.snapshot.view import Rules, viewing
from moorage.framework import api
from moorage.framework.testing import cluster_object
from tests.controller.commands.daytwo.support import flat, moorage
from tests.controller.commands.simulate.support import KARMADA_LABEL
from tests.plugins.moves.support import COLLECTED, STATEFUL, fleet_with, only, serving, terms
from tests.plugins.running.support import NOW, cluster, counted, reported

THEN = api.format_time(NOW)
ASKED_TO_LEAVE = {"annotations": {"moorage.dev/drain": "alder=token"}}
NEVER = {"scheduling": {"move": "Never"}}


def fleet(alder=100, birch=100, cordoned=False, **others):
    sizes = {"alder": alder, "birch": birch} | others
    cordon = {"alder": {"moorage.dev/cordoned": "token"}} if cordoned else {}
    return [cluster(name, cpu, status=COLLECTED, annotations=cordon.get(name)) for name, cpu in sizes.items()]


def crowd(size, **fields):
    return [serving({"alder": 2}, name=f"web-{number:02}", **fields) for number in range(size)]


def run(objects, *words, code=0):
    return moorage(*words, f"--now={THEN}", objects=objects, code=code).stdout


def objects_of(world):
    return json.loads(json.dumps([*world.objects["Cluster"].values(), *world.bindings.values()]))


async def half_drained(**fields):
    """6 of 12 replicas are ready on birch."""
    world = await fleet_with(serving({"alder": 12}, **fields))
    await world.drain()
    await world.ready(alder=12, birch=6)
    return world


SIMULATED = {
    "what is leaving": (
        [*fleet(), serving({"alder": 4}, rules=only("birch"))],
        [],
        "WAS LEAVING default/web Success 4/4 birch=4 alder=4 alder=4 1 of 1",
    ),
    "state that stays behind": (
        [*fleet(), serving({"alder": 4}, resource=STATEFUL)],
        ["--without-cluster=alder"],
        "default/web alder=4 birch=4 leaves its state behind Use per cluster",
    ),
    "state in a ranking": (
        [*fleet(), serving({"alder": 4}, resource=STATEFUL)],
        ["--each-failure=cluster"],
        "LEAVE STATE BEHIND alder yes 0 0 1 default/web birch yes 0 0 0",
    ),
    "a scale-down is no move": (
        [*fleet(), serving({"alder": 4}, resource=STATEFUL, replicas=2)],
        [],
        "alder=2 alder=4 1 of 1",
    ),
    "a turn to wait for": (
        [*fleet(), *crowd(22, rules=only("birch"))],
        ["--require-all"],
        "web-19 Success 2/2 birch=2 alder=2 alder=2 default/web-20 Success 2/2 birch=2 alder=2 alder=2 waits its turn",
    ),
    "no room when its turn comes": (
        [*fleet(birch=42), *crowd(22, rules=only("birch"))],
        [],
        "default/web-21: Unschedulable not enough room",
    ),
    "room that leaving replicas hold": (
        [
            *fleet(alder=4),
            serving({"alder": 4}, rules=only("birch")),
            serving({}, name="new", replicas=4, rules=only("alder")),
        ],
        ["--require-all"],
        "default/new Success - alder=4 - - waits its turn",
    ),
    "a loss while others wait": (
        [*fleet(cedar=100), *crowd(30, rules=only("birch", "cedar"))],
        ["--each-failure=cluster", "--require-all"],
        "survives 3 of 3",
    ),
    "the loss of what may not move": (
        [*fleet(), serving({"alder": 4}, **NEVER)],
        ["--each-failure=cluster"],
        "alder no 1 4 0",
    ),
}


@pytest.mark.parametrize(("objects", "flags", "want"), SIMULATED.values(), ids=SIMULATED)
def test_simulate(objects, flags, want):
    said = flat(run(objects, "simulate", *flags))

    assert want in said
    assert "Not running" not in said


def test_simulate_lists_what_would_be_stored_at_once():
    items = json.loads(run([*fleet(), *crowd(22, rules=only("birch"))], "simulate", "-o", "json"))["items"]

    leaving = [{"name": "alder", "replicas": 2, "since": THEN}]
    found = [(item["status"]["conditions"][-1]["reason"], item["status"].get("leaving")) for item in items]
    assert found == [("Success", leaving)] * 20 + [("Waiting", None)] * 2
    assert json.loads(run([*fleet(), *items], "simulate", "-o", "json"))["items"] == items


def test_a_loss_strikes_while_a_move_can_still_turn_back():
    """alder's report counts the leaving replicas, so it would have no room for them anew."""
    moving = serving({"birch": 4})
    moving["status"] |= {
        "leaving": [{"name": "alder", "replicas": 4, "since": THEN}],
        "aggregatedStatus": [counted("alder", 4), counted("birch", 0, others=4)],
    }

    said = run([reported("alder", 4, used=4), cluster("birch"), moving], "simulate", "--each-failure=cluster")

    assert "survives 2 of 2" in said


def on_second_term(**fields):
    binding = serving({"alder": 4}, rules=terms("birch", "alder"), scheduling={"failBackAfterSeconds": 0}, **fields)
    binding["status"]["schedulerObservingAffinityName"] = "alder"
    return binding


EXPLAINED = {
    "a move that would begin": (
        [*fleet(), serving({"alder": 4}, rules=only("birch"), resource=STATEFUL)],
        "It moves from alder (4) to birch (4), for its rules; it leaves its state behind.",
    ),
    "changed rules that wait": (
        [*fleet(), *crowd(20, rules=only("birch")), serving({"alder": 4}, rules=only("birch"))],
        "Under way: default/web-00, default/web-01, default/web-02 and 17 more. If those cannot end, raise maxInFlight",
    ),
    "a drain that waits": (
        [*fleet(cordoned=True), *crowd(20, **ASKED_TO_LEAVE), serving({"alder": 4}, **ASKED_TO_LEAVE)],
        "It was asked to leave alder, and will once it can: it waits for its turn to move",
    ),
    "a rebalance that waits": (
        [
            *fleet(),
            *crowd(20, rules=only("birch")),
            serving({"alder": 4}, annotations={"moorage.dev/rebalance": "now"}),
        ],
        "It was asked to rebalance: it waits for its turn to move",
    ),
    "changed rules that may not move it": (
        [*fleet(), serving({"alder": 4}, rules=only("birch"), **NEVER)],
        "Set scheduling.move to OnFailure, to let it move. Then it fits: birch=4",
    ),
    "a drain that may not": (
        [*fleet(cordoned=True), serving({"alder": 4}, **ASKED_TO_LEAVE, **NEVER)],
        "for a drain, and scheduling.move is Never. Set scheduling.move to OnFailure",
    ),
    "a fail-back that may not": (
        [*fleet(), on_second_term(resource=STATEFUL)],
        "for a fail-back, and scheduling.move is OnFailure for its kind. Set scheduling.move to Always",
    ),
}


@pytest.mark.parametrize(("objects", "want"), EXPLAINED.values(), ids=EXPLAINED)
def test_explain(objects, want):
    assert want in flat(run(objects, "explain", "web"))


def test_explain_shows_a_move_under_way():
    objects = objects_of(asyncio.run(half_drained()))

    assert json.loads(run(objects, "explain", "web", "-o", "json"))["move"] == {
        "reason": "Drain",
        "leaving": [{"name": "alder", "replicas": 6, "since": THEN}],
        "waitsFor": "12 are ready on birch",
    }
    assert (
        f"Leaving 6 on alder since {THEN} (Drain), until 12 are ready on birch "
        "Running no (NotReady): 6/12 ready; birch: 6 of 12 ready"
    ) in flat(run(objects, "explain", "web"))


def test_explain_sees_what_the_search_sees_when_a_move_turns_back():
    world = asyncio.run(half_drained())
    world.edit("Cluster", "alder", {"metadata": {"annotations": {"moorage.dev/cordoned": None}}})

    found = json.loads(run(objects_of(world), "explain", "web", "-o", "json"))

    assert {c["name"]: (c["before"], c["replicas"]) for c in found["terms"][0]["clusters"]} == {
        "alder": (6, 6),
        "birch": (12, 6),
    }
    assert "counted as placed again" in found["notes"][0]


@pytest.mark.parametrize("cpu", [1, 100], ids=["the rest is too small as well", "the rest is ample"])
def test_explain_names_the_selector_once_its_only_node_is_gone(cpu):
    pools = [{"name": "x86", "count": 1, "allocatable": {"cpu": cpu, "pods": 110}}]
    binding = serving({}, replicas=4, requests={"cpu": 2})
    binding["spec"]["replicaRequirements"]["nodeClaim"] = {"nodeSelector": {"kubernetes.io/arch": "arm64"}}

    said = flat(run([cluster_object("alder", nodePools=pools), binding], "explain", "web"))

    assert "node selector or affinity of its nodeClaim" in said
    assert "is short" not in said


async def test_get_lists_what_is_leaving():
    state = State.of(await half_drained())

    assert "default/web Deployment 0/12 6/12 6 - Success,Leaving(6)" in flat(
        " ".join(listing.bindings_on(state, "alder")[1])
    )
    assert "alder Ready,Draining - 1 6/12" in flat(" ".join(listing.clusters(state)[1]))


def as_on_karmada(objects):
    apis = [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}]
    for obj in objects:
        if obj["kind"] == "Cluster":
            obj["status"] = obj["status"] | {"apiEnablements": apis}
        else:
            obj["metadata"]["labels"] = KARMADA_LABEL
            obj["spec"]["clusters"] = obj["status"].pop("clusters")
    return objects


@pytest.mark.parametrize("mode", [STANDALONE, KARMADA], ids=["standalone", "karmada"])
async def test_a_drain_is_planned_to_its_end(mode):
    objects = [*fleet(birch=88, cordoned=True), *crowd(45), serving({"alder": 1}, **NEVER, name="db")]
    objects = as_on_karmada(objects) if mode is KARMADA else objects
    for obj, uid in zip(objects, count()):
        obj["metadata"]["uid"] = str(uid)

    async with viewing(Snapshot(objects[:2], objects[2:], mode=mode), Rules(preset="default"), NOW) as view:
        moves = await plan_moves(view, view.stored.values(), draining._leaving("alder", "token"), None)

    assert [move.binding.previous for move in moves.planned] == [{"birch": 2}] * 44
    assert [moves.course.marks(move) for move in moves.planned] == [[]] * 20 + [["waits its turn"]] * 24
    assert moves.stuck.keys() == {"default/db", "default/web-44"}
    assert "not enough room" in moves.stuck["default/web-44"]
    assert moves.knock_on == []
