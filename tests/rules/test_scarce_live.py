"""On the real API server, with the scheduler killed at the worst moments."""

from contextlib import closing

import pytest

from moorage.controller.local import ControlPlane, ProcessGroup
from moorage.framework.testing import placement_of
from tests.controller.scheduler.support import add_clusters, events_about, wait_metric
from tests.controller.scheduler.test_karmada import karmadas_crds
from tests.live.controller import Controller
from tests.live.fault_proxy import calls
from tests.live.server import Server, scheduled_condition
from tests.live.waiting import wait_for
from tests.repo import ROOT
from tests.rules.scarce import GPU, PREEMPTS, gang, job, own_object, queue, reporting, s18, s19, site

A, B = "alder", "birch"


def placements(server):
    return {binding["metadata"]["name"]: placement_of(binding) for binding in server.list("ResourceBinding")}


def wait_placements(server, want):
    def reached():
        assert placements(server) == want
        return True

    wait_for(reached, "the placements")


def wait_message(server, name, text):
    def said():
        assert text in scheduled_condition(server.get("ResourceBinding", name)).get("message", "")
        return True

    wait_for(said, f"{name} to say so")


def test_urgent_work_goes_first_and_preempts_once_across_a_kill(server, proxy, run_controller):
    first = run_controller(kubeconfig=proxy.kubeconfig)
    add_clusters(server, first, site(A, 0))
    for name, priority in (("low", 1), ("high", 100)):
        server.apply(job(name, 2, priority))
        server.decided(name, reason="Unschedulable")
    # One whose write has not been answered yet is not back in the queue.
    wait_metric(first, "moorage_queue_bindings", 2, queue="unschedulable")
    server.apply(site(A, 2))
    wait_placements(server, {"low": {}, "high": {A: 2}})

    for name in ("low", "high"):
        server.delete("ResourceBinding", name)
    server.apply(*s18())
    running = {"low-a": {A: 2}, "low-b": {A: 2}, "mid": {A: 2}}
    wait_placements(server, running)
    server.apply(job("high", 7, 100, **PREEMPTS), job("meek", 4, 99))
    for name in ("high", "meek"):
        server.decided(name, reason="Unschedulable")
    assert placements(server) == running | {"high": {}, "meek": {}}

    with proxy.hold(calls("patch", "resourcebindings", name="low-b")) as held:
        server.apply(job("high", 4, 100, **PREEMPTS))
        low_a = server.decided("low-a", reason="Preempted")
        wait_for(lambda: held.hits, "low-b's write")
        first.kill()
        assert placements(server) == running | {"low-a": {}, "high": {}, "meek": {}}
        server.apply(job("rival", 2, 200))

        run_controller()
        wait_placements(server, {"low-a": {}, "low-b": {}, "mid": {A: 2}, "high": {A: 4}, "meek": {}, "rival": {}})

    told = ("Warning", "ScheduleBindingFailed", "preempted to make room for default/high (priority 100)")
    wait_for(lambda: told in events_about(server, server.get("ResourceBinding", "low-b")), "low-b to be told")
    assert server.get("ResourceBinding", "low-a")["metadata"] == low_a["metadata"], "it was written again"
    assert "nominated" not in server.get("ResourceBinding", "high")["status"]


def test_a_gang_holds_no_room_until_it_fits_and_is_completed_after_a_kill(server, proxy, run_controller):
    server.apply(*s19())
    first = run_controller(kubeconfig=proxy.kubeconfig)
    waiting = {"a": {}, "b": {}, "c": {}, "lone": {A: 3}}
    wait_placements(server, waiting)
    for name in "abc":
        wait_message(server, name, "of the 3 that it needs can be placed")

    with proxy.hold(calls("patch", "resourcebindings", name="b")):
        server.apply(site(A, 9))
        wait_placements(server, waiting | {"a": {A: 2}, "c": {A: 2}})
        first.kill()
        server.apply(job("rival", 2, 200))

        run_controller()
        wait_placements(server, {"a": {A: 2}, "b": {A: 2}, "c": {A: 2}, "lone": {A: 3}, "rival": {}})


def through_a_policy(binding):
    """The binding as Karmada would make it, and a policy that carries its settings."""
    name, scheduling = binding["metadata"]["name"], binding["spec"].pop("scheduling")
    binding["metadata"]["labels"] = {"propagationpolicy.karmada.io/permanent-id": "1"}
    return own_object("SchedulingPolicy", name, {"selector": {"name": name}, "scheduling": scheduling}), binding


@pytest.mark.live
def test_all_four_work_on_karmadas_crds():
    running = [job("borrower", 6, 50, on={A: 6}, only=[A], queue="red"), job("low", 2, on={B: 2}, only=[B])]
    arrivals = [
        job("urgent", 1, 9, only=[B], **PREEMPTS),
        job("a", 2, only=[A], queue="blue", gang=gang(2)),
        job("b", 2, queue="blue", gang=gang(2), dependsOn=[{"name": "a", "sameCluster": True}]),
    ]
    with ControlPlane() as plane, closing(Server(plane)) as server, ProcessGroup() as processes:
        server.apply(*karmadas_crds())
        for path in sorted(ROOT.glob("crds/moorage.dev_*.yaml")):
            plane.apply_crds(path)
        server.apply(reporting(A, 6, 6), reporting(B, 2, 2), queue("red", 2), queue("blue", 4))
        server.apply(*(obj for binding in running + arrivals for obj in through_a_policy(binding)))

        Controller(processes, "moorage", ["--preset=default"], plane.kubeconfig).wait_ready()
        cut = {"borrower": {A: 2}, "low": {B: 1}}
        wait_placements(server, cut | {"urgent": {}, "a": {}, "b": {}})
        wait_message(server, "borrower", "preempted to make room for default/a (priority 0, queue blue)")
        server.apply(reporting(A, 6, 2), reporting(B, 2, 1))

        wait_placements(server, cut | {"urgent": {B: 1}, "a": {A: 2}, "b": {A: 2}})
        assert "clusters" not in server.get("ResourceBinding", "a")["status"]
        wait_for(lambda: server.get("Queue", "blue").get("status", {}).get("scheduled") == 2, "the queue's status")
        row = plane.kubectl("get", "queue", "blue", "--no-headers").stdout.split()
        assert row[1:4] == [f'{{"{GPU}":"4","pods":"4"}}', "0", "2"]


def test_room_under_a_cap_is_held_across_a_kill(server, run_controller):
    first = run_controller()
    add_clusters(server, first, site(A, 100, annotations={"moorage.dev/max-placed": f"{GPU}=8"}))
    server.apply(job("older", 4))
    server.decided("older", reason="Success")
    server.apply(job("train", 8, 9, holdRoomAfterSeconds=0))
    wait_message(server, "train", "is capped by moorage.dev/max-placed on alder")

    first.kill()
    server.apply(job("snack", 3))
    run_controller()
    wait_message(server, "snack", "is held for a binding that has waited long (default/train)")

    server.delete("ResourceBinding", "older")
    wait_placements(server, {"train": {A: 8}, "snack": {}})
