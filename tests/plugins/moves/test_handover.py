"""What keeps running during a move, and when it goes."""

import pytest

from moorage.framework import api
from moorage.framework.testing import binding_object
from tests.plugins.moves.support import COLLECTED, fleet_with, only, serving, terms
from tests.plugins.running.support import JOB, KEY, NOW, STRATEGIES, cluster, counted, item, spread, web
from tests.rules.pods import missing

CRASH = {"cause": "CrashLoopBackOff"}


async def drained(*objects, **options):
    fleet = await fleet_with(*objects, **options)
    await fleet.drain()
    return fleet


@pytest.mark.parametrize("strategy", STRATEGIES)
async def test_old_replicas_go_as_new_ones_turn_ready(strategy):
    fleet = await drained(serving({"alder": 12}, strategy=strategy, rules=spread(1, 1)))
    assert fleet.state() == ({"birch": 12}, {"alder": 12})
    placed_at, story = fleet.bindings[KEY]["status"]["lastScheduledTime"], fleet.story()

    await fleet.advance(86_400)
    assert fleet.state() == ({"birch": 12}, {"alder": 12})
    assert fleet.running()["message"] == "0/12 ready; birch: no report yet; kept running meanwhile: 12 on alder"

    await fleet.ready(alder=12, birch=5)
    fleet.restart()
    await fleet.ready(alder=7, birch=3)
    assert fleet.state() == ({"birch": 12}, {"alder": 7})

    await fleet.ready(alder=7, birch=12)
    status = fleet.bindings[KEY]["status"]
    assert (fleet.state(), fleet.running()["status"]) == (({"birch": 12}, {}), "True")
    assert (status["lastScheduledTime"], fleet.story()) == (placed_at, story)
    assert "move" not in status["appliedPlacement"]


# The binding and its clusters, and what is leaving once alder is drained.
AT_THE_START = {
    "nobody reports": ([web({"alder": 6}), cluster("alder"), cluster("birch")], {}),
    "the collector reports on the source alone": ([serving({"alder": 6}), cluster("birch")], {}),
    "it reports on the target alone": ([web({"alder": 6}), cluster("alder")], {"alder": 6}),
    "someone else reports": (
        [web({"alder": 6}, item("alder", "Healthy", replicas=6, readyReplicas=6)), cluster("birch")],
        {"alder": 6},
    ),
    "pods that are starting may serve already": ([web({"alder": 6}, counted("alder", 2, others=4))], {"alder": 6}),
    "pods that crash do not": ([web({"alder": 6}, counted("alder", 2, others=4, **CRASH))], {"alder": 2}),
    "nor does a workload that is not there": (
        [web({"alder": 6}, {"clusterName": "alder", "health": "Unknown", "status": {"unschedulable": []}})],
        {},
    ),
    "one whose last update was refused may": (
        [web({"alder": 6}, {"clusterName": "alder", "health": "Unknown", "appliedMessage": "denied by a webhook"})],
        {"alder": 6},
    ),
    "a Job is not run twice": ([serving({"alder": 6}, resource=JOB)], {}),
    "nor is what asks to be purged first": (
        [serving({"alder": 6}, failover={"cluster": {"purgeMode": "Directly"}})],
        {},
    ),
    "a copy that others stand in for": ([serving({"alder": 6, "birch": 6}, strategy="duplicated")], {}),
    "a copy that is the only one to serve": (
        [web({"alder": 6, "birch": 6}, counted("alder", 6), counted("birch", 0, others=6), strategy="duplicated")],
        {"alder": 6},
    ),
}


@pytest.mark.parametrize(("objects", "leaving"), AT_THE_START.values(), ids=AT_THE_START)
async def test_what_is_held(objects, leaving):
    assert (await drained(*objects)).state() == ({"birch": 6}, leaving)


def not_found(name):
    return {"clusterName": name} | missing()


async def drained_before_it_is_found(after):
    fleet = await fleet_with(web({}, replicas=6))
    await fleet.report(not_found("alder"), not_found("birch"))
    await fleet.advance(after)
    await fleet.drain()
    return fleet


async def test_what_was_placed_just_now_may_serve_though_it_is_not_found():
    fleet = await drained_before_it_is_found(after=2)
    assert fleet.state() == ({"birch": 6}, {"alder": 3})

    await fleet.ready(alder=3, birch=3)
    await fleet.advance(3600)
    assert fleet.state() == ({"birch": 6}, {"alder": 3})

    await fleet.ready(alder=3, birch=6)
    assert fleet.state() == ({"birch": 6}, {})


async def test_a_second_source_that_is_not_found_yet_is_held_like_the_first():
    fleet = await fleet_with(web({}, replicas=6), sizes=(12, 12, 12))
    await fleet.report(*map(not_found, ("alder", "birch", "cedar")))
    await fleet.fail("alder")
    await fleet.advance(1)

    await fleet.fail("birch")
    assert fleet.state() == ({"cedar": 6}, {"alder": 2, "birch": 3})

    await fleet.advance(29)
    assert fleet.state() == ({"cedar": 6}, {})


@pytest.mark.parametrize(("after", "wait"), [(2, 28), (30, 0)])
async def test_what_nobody_delivers_holds_no_drain_up_for_long(after, wait):
    fleet = await drained_before_it_is_found(after)

    await fleet.advance(wait)

    assert fleet.state() == ({"birch": 6}, {})


@pytest.mark.parametrize("counts", [(2, 6), (6, 2)])
async def test_of_two_reports_on_a_target_the_less_ready_counts(counts):
    fleet = await drained(serving({"alder": 6}))

    await fleet.report(counted("alder", 6), *(counted("birch", ready, others=6 - ready) for ready in counts))

    assert fleet.state() == ({"birch": 6}, {"alder": 4})


def unreported(since, reason="MemberForbidden"):
    condition = {"type": "WorkloadsReported", "status": "False", "lastTransitionTime": api.format_time(since)}
    return {"conditions": [condition | {"reason": reason}]}


async def test_reports_that_stop_in_mid_move_let_nothing_go():
    fleet = await drained(serving({"alder": 6}))
    await fleet.ready(alder=6, birch=2)

    await fleet.change("Cluster", "birch", {"status": unreported(fleet.clock.now())})
    await fleet.ready(alder=4)
    fleet.restart()
    await fleet.advance(3600)
    assert fleet.state() == ({"birch": 6}, {"alder": 4})
    assert "kept running meanwhile: 4 on alder" in fleet.running()["message"]

    await fleet.ready(alder=4, birch=6)
    assert fleet.state() == ({"birch": 6}, {})


async def test_nor_does_a_pipeline_that_clears_its_reports():
    source, target = (item(name, "Healthy", replicas=6, readyReplicas=6) for name in ("alder", "birch"))
    fleet = await drained(web({"alder": 6}, source), cluster("alder"), cluster("birch"))

    await fleet.report()
    await fleet.advance(3600)
    assert fleet.state() == ({"birch": 6}, {"alder": 6})

    await fleet.report(source, target)
    assert fleet.state() == ({"birch": 6}, {})


async def test_a_target_that_was_unreported_before_the_move_is_not_waited_for():
    target = cluster("birch", status=unreported(NOW - 1))
    fleet = await drained(serving({"alder": 6}, scheduling={"overlapSeconds": 60}), target)

    await fleet.advance(61)

    assert fleet.state() == ({"birch": 6}, {})


@pytest.mark.parametrize("reason", ["WatchFailed", "Listing"])
async def test_a_target_whose_reports_are_only_delayed_is_waited_for(reason):
    fleet = await drained(serving({"alder": 6}), cluster("birch", status=unreported(NOW - 1, reason)))
    assert fleet.state() == ({"birch": 6}, {"alder": 6})

    await fleet.ready(alder=6, birch=6)

    assert fleet.state() == ({"birch": 6}, {})


async def test_what_has_no_replicas_goes_once_the_new_copy_is_healthy():
    agent = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "web"}
    fleet = await fleet_with(binding_object(resource=agent, placement=only("alder")))
    await fleet.report(item("alder", "Healthy"))

    await fleet.ask(placement=only("birch"))
    await fleet.report(item("alder", "Healthy"), item("birch"))
    assert fleet.state() == ({"birch": 0}, {"alder": 0})

    await fleet.report(item("alder", "Healthy"), item("birch", "Healthy"))
    assert fleet.state() == ({"birch": 0}, {})


async def test_a_fixed_overlap_where_nobody_reports():
    fleet = await drained(web({"alder": 6}, scheduling={"overlapSeconds": 90}), cluster("birch"))

    await fleet.advance(89)
    fleet.restart()
    await fleet.settle()
    assert fleet.state() == ({"birch": 6}, {"alder": 6})

    await fleet.advance(1)
    assert fleet.state() == ({"birch": 6}, {})


async def test_part_of_a_share_leaves_on_top_of_the_rest():
    fleet = await fleet_with(serving({"alder": 12}, strategy="static"))

    await fleet.rebalance()
    assert fleet.state() == ({"alder": 6, "birch": 6}, {"alder": 6})

    await fleet.ready(alder=12, birch=4)
    assert fleet.state() == ({"alder": 6, "birch": 6}, {"alder": 2})


async def test_what_a_target_ran_already_replaces_nothing():
    fleet = await drained(serving({"alder": 6, "birch": 6}))

    assert fleet.state() == ({"birch": 12}, {"alder": 6})


async def test_a_report_of_replicas_that_were_told_to_stop_is_not_believed_at_once():
    fleet = await drained(web({"alder": 6}, counted("alder", 6), counted("birch", 6)))
    await fleet.advance(10)
    await fleet.ready(alder=6, birch=0)
    await fleet.advance(60)

    assert fleet.state() == ({"birch": 6}, {"alder": 6})


async def test_a_source_that_turns_unready_is_kept():
    fleet = await drained(serving({"alder": 6}))

    await fleet.report(counted("alder", 0, others=6, **CRASH), counted("birch", 0, others=6, **CRASH))
    await fleet.advance(600)

    assert fleet.state() == ({"birch": 6}, {"alder": 6})


async def test_replicas_that_were_failing_elsewhere_do_not_hold_it_up():
    binding = web({"alder": 4, "cedar": 4}, counted("alder", 4), counted("cedar", 1, others=3, **CRASH))
    fleet = await drained(binding, sizes=(4, 4, 4))

    await fleet.report(counted("alder", 4), counted("birch", 4), counted("cedar", 1, others=3, **CRASH))

    assert fleet.state() == ({"birch": 4, "cedar": 4}, {})


async def test_a_scale_down_holds_nothing():
    fleet = await fleet_with(
        web({"alder": 6, "birch": 6}, counted("alder", 2, others=4), counted("birch", 0, others=6))
    )

    await fleet.ask(replicas=4)

    assert (sum(fleet.placement().values()), fleet.state()[1]) == (4, {})


async def test_it_holds_room_and_no_quota():
    queue = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "q"}}
    fleet = await fleet_with(serving({"alder": 12}, scheduling={"queue": "q"}), queue | {"spec": {"max": {"cpu": 16}}})
    await fleet.ask(placement=only("birch"))

    fleet.apply(web({}, name="next", replicas=4, scheduling={"queue": "q"}))
    await fleet.settle()
    assert fleet.condition("default/next")["reason"] == "Unschedulable"

    await fleet.ready(alder=12, birch=4)
    await fleet.settle()
    assert fleet.placement("default/next") == {"alder": 4}


async def test_replicas_that_grow_are_held_only_as_far_as_they_fit():
    fleet = await fleet_with(serving({"alder": 6}, rules=only("alder")), sizes=(8, 20))

    await fleet.ask(placement=only("birch"), replicaRequirements={"resourceRequest": {"cpu": 2}})

    assert fleet.state() == ({"birch": 6}, {"alder": 4})


async def test_preemption_takes_nothing_that_is_leaving():
    fleet = await drained(serving({"alder": 12}))
    urgent = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}

    fleet.apply(web({}, name="urgent", replicas=12, **urgent))
    await fleet.settle()

    assert fleet.placement("default/urgent") == {"birch": 12}
    assert fleet.bindings.parsed()[KEY].record.runs == {"alder": 12}


async def test_what_a_workload_requires_stays_with_its_old_replicas():
    secret = {"apiVersion": "v1", "kind": "Secret", "name": "key"}
    follower = binding_object("key", resource=secret, requiredBy=[{"namespace": "default", "name": "web"}])
    fleet = await drained(serving({"alder": 6}), follower)
    assert list(fleet.placement("default/key")) == ["alder", "birch"]

    await fleet.ready(alder=6, birch=6)
    assert list(fleet.placement("default/key")) == ["birch"]


async def test_clearing_it_by_hand_ends_the_move():
    fleet = await drained(serving({"alder": 6}))

    await fleet.change("ResourceBinding", KEY, {"status": {"leaving": None}})

    assert fleet.state() == ({"birch": 6}, {})


async def test_a_source_that_may_serve_does_not_stand_in_for_another():
    fleet = await drained(web({"alder": 4}, counted("alder", 0, others=4), rules=terms("alder", "birch", "cedar")))
    fleet.apply(cluster("cedar", status=COLLECTED))

    await fleet.drain("birch")

    assert fleet.state() == ({"cedar": 4}, {"alder": 4, "birch": 4})


async def test_ready_replicas_are_not_traded_for_failing_ones_that_stay():
    reports = counted("alder", 6), counted("birch", 0, others=6, **CRASH)
    fleet = await fleet_with(web({"alder": 6, "birch": 6}, *reports, strategy="duplicated"))

    await fleet.ask(placement={"replicaScheduling": STRATEGIES["static"]})

    assert fleet.state() == ({"alder": 3, "birch": 3}, {"alder": 3})


async def test_a_report_on_a_copy_that_was_stopped_is_not_believed_by_a_later_move():
    fleet = await fleet_with(serving({"alder": 2, "birch": 2}, strategy="duplicated"))
    await fleet.ask(placement=only("alder"))
    await fleet.ask(placement={"clusterAffinity": None})

    await fleet.drain()

    assert fleet.state() == ({"birch": 2}, {"alder": 2})


async def test_a_scale_up_and_down_in_mid_move_loses_nothing_that_serves():
    fleet = await fleet_with(serving({"alder": 4}, strategy="static"))

    for each in (2, 3, 2):
        await fleet.ask(replicas=2 * each, scheduling={"maxReplicasPerCluster": each})

    assert fleet.state() == ({"alder": 2, "birch": 2}, {"alder": 2})


async def test_a_copy_that_cannot_be_counted_does_not_replace_the_one_that_leaves():
    unread = counted("cedar", 2) | {"health": "Unknown"}
    binding = web({"alder": 2, "cedar": 2}, counted("alder", 2), unread, strategy="duplicated", rules=spread(2, 2))
    fleet = await drained(binding, sizes=(4, 4, 4))

    await fleet.ready(alder=2, birch=0, cedar=2)

    assert fleet.state() == ({"birch": 2, "cedar": 2}, {"alder": 2})
