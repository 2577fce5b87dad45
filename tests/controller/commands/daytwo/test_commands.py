import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from moorage.controller.commands.daytwo import follow
from moorage.controller.errors import UserError
from tests.controller.commands.daytwo.support import binding, cluster, flat, moorage, only, terms
from tests.live.server import placement
from tests.live.waiting import wait_for


@pytest.fixture
def run(control_plane, server):
    def run(*words, code=0):
        return flat(moorage(*words, f"--kubeconfig={control_plane.kubeconfig}", code=code).output)

    return run


def stored(server):
    return [*server.list("Cluster"), *server.list("ResourceBinding")]


def test_a_cluster_is_drained_in_steps_and_filled_again(server, control_plane, run_controller, run):
    manifests = [cluster("alder", 20), cluster("birch", 20), binding("pinned", 1, only("alder"))]
    manifests += [binding("api", labels={"team": "a"}), binding("web", schedulePriority={"priority": 5})]
    from_git = json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})
    control_plane.kubectl("apply", "-f", "-", input=from_git)
    controller = run_controller()

    def placed():
        return {name: placement(server.decided(name, reason="Success")) for name in ("api", "pinned", "web")}

    start = placed()
    assert start == {"api": {"alder": 2, "birch": 2}, "pinned": {"alder": 1}, "web": {"alder": 2, "birch": 2}}
    before = stored(server)
    said = run("drain", "alder", "--dry-run")
    assert "2 bindings would move default/web alder -2, birch +2" in said
    assert "1 binding cannot move default/pinned 0/2 clusters are available" in said
    assert stored(server) == before

    assert "[1/1] default/web is now on birch=4" in run("drain", "alder", "--max-moves=1", "--wait")
    assert placed() == start | {"web": {"birch": 4}}
    assert "alder still has 1 binding: default/pinned" in run("drain", "alder", "--wait", code=1)
    assert placed() == start | {"web": {"birch": 4}, "api": {"birch": 4}}

    control_plane.kubectl("apply", "-f", "-", input=from_git)
    control_plane.kubectl("apply", "--server-side", "--force-conflicts", "-f", "-", input=from_git)
    assert "alder Ready,Draining - 1 1/20 (5%) - - birch Ready - 2 8/20 (40%)" in run("get")
    assert "default/pinned Deployment 1/1 1 - Success,Leaving" in run("get", "alder")
    assert "asked to leave alder" in run("explain", "pinned")

    run("uncordon", "alder")
    assert "It keeps its 1 binding" in run("cordon", "alder")
    assert "alder Ready,Cordoned" in run("get")
    assert "There is nothing to move" in run("rebalance", "--all")
    run("uncordon", "alder")
    # A request is tried once, and only a new scheduler is sure to know of the uncordon already.
    controller.stop()
    run_controller()

    before = stored(server)
    assert "2 bindings would move" in run("rebalance", "-n", "default", "--dry-run")
    assert "Looking at 0 placed bindings" in run("rebalance", "-n", "other")
    assert stored(server) == before
    run("rebalance", "-l", "team=a", "--wait")
    assert placed() == start | {"web": {"birch": 4}}
    run("rebalance", "--all", "--max-moves=1", "--wait")
    assert placed() == start
    assert {obj["metadata"]["generation"] for obj in stored(server)} == {1}


@pytest.mark.parametrize(
    ("room", "want"),
    [(10, "2 bindings would move"), (5, "would change as a result default/app becomes Unschedulable")],
    ids=["it follows", "it is left behind"],
)
def test_a_drain_tells_what_becomes_of_a_dependent(server, run, room, want):
    beside_db = {"dependsOn": [{"name": "db", "sameCluster": True}]}
    server.apply(cluster("alder"), cluster("birch", room))
    server.apply(binding("app", previous={"alder": 4}, scheduling=beside_db), binding("db", previous={"alder": 4}))

    said = run("drain", "alder", "--dry-run")

    assert want in said
    assert ("cannot move" in said) == (room == 5)


def test_a_stopped_scheduler_is_reported(server, run, monkeypatch):
    monkeypatch.setattr(follow, "ANSWER_SECONDS", 0.0)
    server.apply(cluster("alder"), cluster("birch"), binding(previous={"alder": 4}))

    assert "no scheduler has acted yet" in run("drain", "alder")
    # The simulation has served the first request by now, which must not pass for the real thing.
    assert "1 binding still to move: default/web" in run("drain", "alder", "--wait", "--timeout=0", code=1)


def test_decisions_of_the_karmada_preset_are_noticed(server, run):
    condition = {"type": "Scheduled", "status": "True", "reason": "Success", "message": ""}
    status = {"conditions": [condition | {"lastTransitionTime": "2026-01-01T00:00:00Z"}]}
    server.apply(cluster("alder"), binding(previous={"alder": 4}, status=status))

    assert "the stored decisions were made by the karmada preset" in run("cordon", "alder")


REFUSED = {
    "cordon under the karmada preset": (["cordon", "alder", "--preset=karmada"], "the scheduler would not act"),
    "drain under the karmada preset": (["drain", "alder", "--preset=karmada"], "the scheduler would not act"),
    "rebalance under the karmada preset": (["rebalance", "--all", "--preset=karmada"], "the scheduler would not act"),
    "draining a misspelt cluster": (["drain", "aldr"], "Did you mean 'alder'"),
    "uncordoning one": (["uncordon", "aldr"], "Did you mean 'alder'"),
    "getting one": (["get", "aldr"], "Did you mean 'alder'"),
    "no scope": (["rebalance"], "say which bindings"),
    "an empty selector": (["rebalance", "-n", "default", "-l", ""], "must not be empty"),
    "a malformed selector": (["rebalance", "-l", "a in"], "unable to parse"),
    "a malformed timeout": (["drain", "alder", "--timeout=soon"], "must be a duration"),
}


def test_a_refused_command_changes_nothing(server, run):
    server.apply(cluster("alder"), cluster("birch"), binding(previous={"alder": 4}))
    before = stored(server)

    for case, (words, want) in REFUSED.items():
        with pytest.raises(UserError, match=want):
            run(*words)
        assert stored(server) == before, case


def test_kubectl_finds_the_plugin(server, control_plane, monkeypatch):
    server.apply(cluster("alder"), binding())
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")

    assert control_plane.kubectl("moorage", "explain", "web").stdout.startswith("default/web fits: alder=4\n")


def test_kubectl_wait_does_not_take_an_old_decision_for_a_new_one(server, control_plane):
    condition = {"type": "Scheduled", "status": "True", "reason": "Success", "message": "", "observedGeneration": 1}
    server.apply(binding(status={"conditions": [condition | {"lastTransitionTime": "2026-01-01T00:00:00Z"}]}))

    def is_met():
        return control_plane.kubectl("wait", "rb/web", "--for=condition=Scheduled", "--timeout=0", check=False).stdout

    assert is_met()
    server.patch("ResourceBinding", "web", {"spec": {"replicas": 5}})
    assert not is_met()


def test_an_affinity_group_is_drained_as_one(server, run_controller, run):
    group = {"previous": {"alder": 3}, "workloadAffinityGroups": {"affinityGroup": "app=shop"}}
    server.apply(cluster("alder"), cluster("birch", 5), binding("api", 3, **group), binding("web", 3, **group))
    assert "2 bindings cannot move default/api it can leave only with default/web" in run("drain", "alder", "--dry-run")

    server.apply(cluster("birch", 6))
    run_controller()
    assert "default/web, which is more than --max-moves allows" in run("drain", "alder", "--max-moves=1", "--dry-run")
    assert "alder is drained" in run("drain", "alder", "--max-moves=2", "--wait")

    assert [placement(server.decided(name, reason="Success")) for name in ("api", "web")] == [{"birch": 3}] * 2


def test_a_plan_tells_what_state_and_scheduling_move_mean_for_it(server, run):
    db = binding("db", previous={"alder": 4}, resource={"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db"})
    server.apply(cluster("alder", 20), cluster("birch", 20), db)
    server.apply(binding("fixed", previous={"alder": 4}, scheduling={"move": "Never"}))

    said = run("drain", "alder", "--dry-run")

    assert "default/db alder -4, birch +4; leaves its state behind" in said
    assert "default/fixed it would have to move from alder (4) to birch (4) for a drain, and scheduling.move is" in said
    assert "for a rebalance, and scheduling.move is OnFailure for its kind" in run("rebalance", "--all", "--dry-run")


def test_a_rebalance_asks_for_room_that_leaving_replicas_hold_only_once_they_are_gone(server, run_controller, run):
    def on_second_term(name, first, second):
        status = {"schedulerObservingAffinityName": second}
        overlap = {"overlapSeconds": 1}
        return binding(name, 4, terms(first, second), previous={second: 4}, status=status, scheduling=overlap)

    server.apply(cluster("alder", 4), cluster("birch", 4), cluster("cedar", 4))
    server.apply(on_second_term("api", "alder", "birch"), on_second_term("web", "birch", "cedar"))
    run_controller()
    server.decided("api"), server.decided("web")

    said = run("rebalance", "--all", "--wait")

    assert "default/api birch -4, alder +4 default/web cedar -4, birch +4; waits its turn" in said
    statuses = [server.get("ResourceBinding", name) for name in ("api", "web")]
    assert [(placement(each), each["status"].get("leaving")) for each in statuses] == [
        ({"alder": 4}, None),
        ({"birch": 4}, None),
    ]


def test_a_wait_ends_when_the_drain_is_called_off(server, run):
    def uncordon():
        wait_for(lambda: server.get("ResourceBinding", "web")["metadata"].get("annotations"))
        server.patch("Cluster", "alder", {"metadata": {"annotations": {"moorage.dev/cordoned": None}}})

    server.apply(cluster("alder"), cluster("birch"), binding(previous={"alder": 4}))

    with ThreadPoolExecutor() as threads:
        threads.submit(uncordon)
        assert run("drain", "alder", "--wait", "--timeout=1m", code=1).endswith("It has been called off.")
