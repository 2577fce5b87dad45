"""Whatever a plugin does wrong, its binding keeps its placement and says so, and everything else goes on."""

import asyncio
import math
import sys

import numpy as np
import pytest

from moorage.framework import ClusterEvent, Nomination, Result, Verdicts, api
from moorage.framework.engine.queue import Phase
from moorage.framework.testing import binding_object
from tests.framework.recorder import BINDING, NEVER_WAIT, SEARCHING
from tests.framework.support import Rig, cluster, only, plugin, workload


def raising(error):
    def method(*_):
        raise error

    return method


def only_for_web(method, broken):
    def guarded(*args):
        if broken and any(getattr(arg, "key", "") == "default/web" for arg in args):
            return method(*args)
        return None

    return guarded


async def check_contained(point, method, *, replicas=3):
    """Returns the message that the binding was given."""
    broken = [True]
    members = {point: only_for_web(method, broken)}
    if point == "score":
        members = {point: lambda *args: answer if (answer := only_for_web(method, broken)(*args)) is not None else 0}
    if point == "normalize_score":
        members["score"] = lambda *_: 0
    if point == "post_filter":
        members["filter"] = only_for_web(lambda *_: Result.unschedulable(), broken)
    web = workload(replicas=replicas, previous={"alder": 1}, placement=only("alder"))

    rig = await Rig(plugin(**members)).run(cluster(), cluster("birch"), web, workload("other"))
    message = rig.condition()["message"]
    assert (rig.verdict(), rig.phase()) == (("SchedulerError", {"alder": 1}), Phase.BACKOFF)
    assert (rig.verdict("other"), rig.held()) == (("Success", {"alder": 1}), 2)

    broken.clear()
    await rig.run(seconds=1)
    assert rig.verdict() == ("Success", {"alder": replicas})
    return message


FAULTS = {
    "raises": raising(ValueError("broken")),
    "returns an error": lambda *_: Result.from_exception(ValueError("broken")),
    "exits": raising(SystemExit("broken")),
}


@pytest.mark.parametrize("point", [*NEVER_WAIT, *SEARCHING, *BINDING])
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
async def test_a_fault_at_any_point(point, fault):
    message = await check_contained(point, fault)

    assert message.startswith("plugin Probe failed at ")
    assert message.endswith("broken")


@pytest.mark.parametrize("point", ["filter", "reserve", "bind"])
async def test_a_plugin_that_awaits_something_cancelled(point):
    async def await_cancelled(*_):
        future = asyncio.get_running_loop().create_future()
        future.cancel()
        await future

    assert "CancelledError" in await check_contained(point, await_cancelled)


NONSENSE = {
    "a filter answers with a bool": ("filter", lambda *_: False, "must return a Result or None, returned bool"),
    "a mask is too short": ("filter_clusters", lambda *_: np.ones(1, bool), "for all 2 clusters"),
    "a code has no result": ("filter_clusters", lambda *_: Verdicts(np.array([5, 5]), [None]), "IndexError"),
    "pre_filter answers with a list": ("pre_filter", lambda *_: ["alder"], "returned list"),
    "room is a fraction": ("room", lambda *_: 1.5, "whole number"),
    "a score is too high": ("score", lambda *_: 101, "gave cluster alder the score 101, which is outside 0..100"),
    "a score is negative": ("score", lambda *_: -1, "the score -1"),
    "a score is enormous": ("score", lambda *_: 2**64, "whole number"),
    "scores are floats": ("score_clusters", lambda *_: np.array([math.nan]), "whole number"),
    "normalising leaves the range": ("normalize_score", lambda _, __, s: s.values.fill(101), "the score 101"),
    "select answers with names": ("select", lambda *_: ["alder"], "some of the candidates"),
    "assign loses replicas": ("assign", lambda *_: {"alder": 2}, "assigned 2 replicas of 3"),
    "assign loses all of them": ("assign", lambda *_: {}, "assigned 0 replicas of 3"),
    "assign invents replicas": ("assign", lambda *_: {"alder": 4}, "0 to 3 replicas"),
    "assign uses a refused cluster": ("assign", lambda *_: {"birch": 3}, "birch, which was not selected"),
    "post_filter answers with a name": ("post_filter", lambda *_: "alder", "must return a Nomination"),
    "a nomination lists names": ("post_filter", lambda *_: Nomination(["alder"], 4e9), "Probe"),
    "a nomination never expires": ("post_filter", lambda *_: Nomination({"alder": 1}, math.inf), "Probe"),
    "a timeout is text": ("permit", lambda *_: Result.wait(timeout="5"), "Probe"),
    "a binder answers with a bool": ("bind", lambda *_: True, "returned bool"),
    "rows that do not exist": ("pre_filter", lambda state, _: state.retry_on_room(np.array([9]), 1), "IndexError"),
    "notes that are not a dict": ("pre_filter", lambda state, _: setattr(state, "notes", 5), "TypeError"),
}


@pytest.mark.parametrize(("point", "method", "said"), NONSENSE.values(), ids=NONSENSE)
async def test_a_nonsensical_answer(point, method, said):
    assert said in await check_contained(point, method)


EMPTIERS = {
    "select keeps none": {"select": lambda _, __, candidates: candidates.take(slice(0))},
    "assign lists none": {"assign": lambda *_: {}},
}


@pytest.mark.parametrize("members", EMPTIERS.values(), ids=EMPTIERS)
async def test_something_without_replicas_is_not_taken_off_its_clusters(members):
    settings = binding_object(previous={"alder": 0}, resource={"apiVersion": "v1", "kind": "ConfigMap", "name": "web"})

    rig = await Rig(plugin(**members)).run(cluster(), settings)

    assert rig.placement() == {"alder": 0}
    assert rig.condition()["status"] == "False"


@pytest.mark.parametrize("point", BINDING)
async def test_changing_the_targets_does_not_change_what_is_stored(point):
    rig = Rig(plugin(**{point: lambda _, __, targets: targets.clear()}))

    await rig.run(cluster(), workload(previous={"alder": 1}))

    assert (rig.placement(), rig.held()) == ({"alder": 1}, 1)


async def test_a_fault_does_not_send_a_workload_to_its_next_term():
    terms = {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in ("alder", "birch")]}
    rig = Rig(plugin(score=lambda _, __, cluster: 1 // (cluster.name != "alder")))

    await rig.run(cluster(), cluster("birch"), workload(previous={"alder": 1}, placement=terms))

    assert rig.verdict() == ("SchedulerError", {"alder": 1})


def handing_over(hand_over):
    return type("Probe", (), {"__init__": lambda _, handle: hand_over(handle) and None, "plan": lambda *_: None})


ASIDE = {
    "post_bind": plugin(post_bind=raising(ValueError("broken"))),
    "observe": plugin(plan=lambda *_: None, observe=raising(ValueError("broken"))),
    "sort_key": plugin(sort_key=raising(ValueError("broken"))),
    "less": plugin(less=raising(ValueError("broken"))),
    "keys that cannot be compared": plugin(sort_key=lambda queued: {"web": 1}.get(queued.binding.name)),
    "an answer of less with no truth value": plugin(less=lambda *_: np.ones(2)),
    "an index": handing_over(lambda handle: handle.index(raising(ValueError("broken")))),
    "an index that exits": handing_over(lambda handle: handle.index(raising(SystemExit("broken")))),
    "an index of lists": handing_over(lambda handle: handle.index(lambda _: [[]])),
}


@pytest.mark.parametrize("faulty", ASIDE.values(), ids=ASIDE)
async def test_a_fault_beside_the_decision_is_reported_and_changes_nothing(faulty):
    rig = await Rig(faulty).run(cluster(), workload(), workload("other"))

    assert rig.verdict() == rig.verdict("other") == ("Success", {"alder": 1})
    assert rig.faults


@pytest.mark.parametrize("error", [ValueError("broken"), api.InvalidObject(("spec",), "broken")], ids=type)
async def test_a_fault_in_an_explanation_leaves_the_verdict(error):
    refuser = plugin(filter=lambda *_: Result.unschedulable("no"), describe=raising(error))

    rig = await Rig(refuser).run(cluster(), workload())

    assert rig.verdict() == ("NoClusterFit", {})


SPINNERS = {
    "a retry in the past": {"pre_filter": lambda state, _: state.retry_at(30)},
    "a nomination that has expired": {"post_filter": lambda *_: Nomination({"alder": 1}, 30)},
}


@pytest.mark.parametrize("members", SPINNERS.values(), ids=SPINNERS)
async def test_a_time_in_the_past_does_not_spin(members):
    rig = await Rig(plugin(retry_on=ClusterEvent.NONE, **members)).run(cluster(), workload(replicas=11))

    assert rig.turns == ["web"]


async def test_a_plugin_can_call_a_spec_invalid():
    rig = Rig(plugin(plan=raising(api.InvalidObject(("spec", "replicas"), "must be even"))))

    await rig.run(cluster(), workload(previous={"alder": 1}))

    assert (rig.verdict(), rig.condition()["message"]) == (("InvalidSpec", {"alder": 1}), "spec.replicas: must be even")


TALLIES = {
    "raises": lambda binding: binding.labels["team"],
    "exits": lambda binding: binding.labels.get("team") or sys.exit("broken"),
    "gives a list": lambda binding: binding.labels.get("team", []),
}


@pytest.mark.parametrize("group_of", TALLIES.values(), ids=TALLIES)
async def test_a_binding_that_a_tally_fails_on_is_in_no_group(group_of):
    rig = Rig()
    tally = rig.scheduler.handle.tally(group_of)

    await rig.run(cluster(), workload(), workload("other", 2, labels={"team": "a"}))

    assert (rig.verdict(), rig.verdict("other")) == (("Success", {"alder": 1}), ("Success", {"alder": 2}))
    assert tally.placed("a") == {"cpu": 2000, "pods": 2}
    assert all("failed at tally" in str(fault) and "default/web" in str(fault) for fault in rig.faults)
    assert rig.faults


async def test_a_listener_that_raises_does_not_silence_the_next():
    rig, heard = Rig(), []
    tally = rig.scheduler.handle.tally(lambda binding: binding.namespace)
    tally.on_release(raising(ValueError("broken")))
    tally.on_release(heard.append)
    await rig.run(cluster(), workload())

    rig.remove()
    await rig.run()

    assert (heard, tally.claimed("default"), rig.leftovers()) == (["default"], {}, {})
    assert len(rig.faults) == 1


async def test_an_index_takes_in_a_binding_that_it_failed_on_before():
    rig = Rig()
    index = rig.scheduler.handle.index(lambda binding: [binding.labels["team"]])
    await rig.run(cluster(), workload())

    await rig.run(workload(labels={"team": "a"}))

    assert [binding.name for binding in index["a"]] == ["web"]
