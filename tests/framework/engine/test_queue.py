"""Who is decided when, on a virtual clock."""

import asyncio

import pytest

from moorage.framework import ClusterEvent, Result
from moorage.framework.engine.queue import Phase
from moorage.framework.engine.store import Monitor
from tests.framework.support import WEB, Rig, cluster, gate, only, plugin, workload


def refuser(events):
    return plugin(filter=lambda *_: Result.unschedulable("no"), retry_on=events)


@pytest.mark.parametrize(
    ("settings", "gaps"), [({}, [1, 2, 4, 8, 10, 10]), ({"initial_backoff": 3, "max_backoff": 7}, [3, 6, 7])]
)
async def test_backoff_doubles_up_to_its_limit(settings, gaps):
    rig = await Rig(plugin(pre_filter=lambda *_: 1 / 0), **settings).run(cluster(), workload())

    for turns, gap in enumerate(gaps, 1):
        await rig.run(seconds=gap - 0.5)
        assert len(rig.turns) == turns
        await rig.run(seconds=0.5)
        assert len(rig.turns) == turns + 1
    assert len(rig.writes) == 1


async def test_an_edit_skips_the_backoff_and_starts_it_again():
    rig = await Rig(plugin(pre_filter=lambda *_: 1 / 0)).run(cluster(), workload())
    await rig.run(seconds=1)

    rig.change(replicas=2)
    await rig.run()
    await rig.run(seconds=1)

    assert len(rig.turns) == 4


async def test_priority_goes_first_and_then_age():
    priorities = {"old": 0, "low": -1, "new": 0, "urgent": 5, "also-urgent": 5}

    rig = await Rig().run(cluster(), *(workload(name, priority=p) for name, p in priorities.items()))

    assert rig.turns == ["urgent", "also-urgent", "old", "new", "low"]


async def test_a_plugin_can_order_the_queue():
    rig = Rig(plugin(less=lambda first, second: first.binding.replicas > second.binding.replicas))

    await rig.run(cluster(), workload("a", 1), workload("b", 3), workload("c", 1), workload("d", 2))

    assert rig.turns == ["b", "d", "a", "c"]


async def test_a_woken_binding_keeps_its_age():
    rig = await Rig().run(cluster(cpu=0), workload("older"), workload("newer"))
    rig.change("older", replicas=2)
    await rig.run()

    await rig.run(cluster(cpu=2), workload("newest"))

    assert [rig.verdict(name)[0] for name in ("older", "newer", "newest")] == ["Success", *["Unschedulable"] * 2]


async def test_a_longer_backoff_does_not_let_a_lower_priority_take_a_new_cluster():
    rig = await Rig(refuser(ClusterEvent.NONE)).run(workload("high", priority=1))
    await rig.run(cluster(), seconds=1)
    await rig.run(workload("low"))
    rig.turns.clear()

    await rig.run(cluster("birch"))
    await rig.run(seconds=1)
    await rig.run(seconds=1)

    assert rig.turns == ["high", "low"]


def queue_object():
    return {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "team"}}


NOT_READY = {"type": "Ready", "status": "False", "reason": "Down", "message": ""}
NOT_READY["lastTransitionTime"] = "2030-01-01T00:00:00Z"
APIS = {"apiEnablements": [{"groupVersion": "v1", "resources": [{"name": "pods", "kind": "Pod"}]}]}
CHANGES = {
    ClusterEvent.REMOVED: lambda rig: rig.delete("Cluster", "alder"),
    ClusterEvent.LABELS_CHANGED: lambda rig: rig.relabel(env="prod"),
    ClusterEvent.SPEC_CHANGED: lambda rig: rig.edit("Cluster", "alder", {"spec": {"region": "eu"}}),
    ClusterEvent.APIS_CHANGED: lambda rig: rig.edit("Cluster", "alder", {"status": APIS}),
    ClusterEvent.READY_CHANGED: lambda rig: rig.edit("Cluster", "alder", {"status": {"conditions": [NOT_READY]}}),
    ClusterEvent.CAPACITY_CHANGED: lambda rig: report_allocated(rig, 6),
    ClusterEvent.ROOM_FREED: lambda rig: report_allocated(rig, 4),
    ClusterEvent.BINDING_CHANGED: lambda rig: rig.change("foreign", replicas=2),
    ClusterEvent.BINDING_REMOVED: lambda rig: rig.remove("foreign"),
    ClusterEvent.QUEUES_CHANGED: lambda rig: rig.apply(queue_object()),
}


def report_allocated(rig, cpu):
    rig.edit("Cluster", "alder", {"status": {"resourceSummary": {"allocated": {"cpu": str(cpu)}}}})


@pytest.mark.parametrize("event", CHANGES, ids=lambda event: event.name)
async def test_only_the_registered_events_wake_a_binding(event):
    woken_by = ClusterEvent.NONE
    for kind, change in CHANGES.items():
        rig = Rig(refuser(event))
        rig.apply(cluster(), workload(), workload("foreign", schedulerName="other"))
        report_allocated(rig, 5)
        await rig.run()

        change(rig)
        await rig.run(seconds=10)
        woken_by |= kind if len(rig.turns) > 1 else ClusterEvent.NONE

    freeing_is_a_report = ClusterEvent.ROOM_FREED if event is ClusterEvent.CAPACITY_CHANGED else event
    assert woken_by == event | freeing_is_a_report


async def test_a_plugin_that_did_not_stand_in_the_way_wakes_nobody():
    rig = await Rig(plugin(filter=lambda *_: None, retry_on=ClusterEvent.ALL)).run(cluster(), workload(replicas=11))

    rig.relabel(env="prod")
    await rig.run(seconds=10)

    assert rig.turns == ["web"]


async def test_a_new_cluster_wakes_a_binding_once_its_backoff_allows():
    rig = await Rig().run(workload())

    await rig.run(cluster())
    assert rig.phase() is Phase.BACKOFF

    await rig.run(seconds=1)
    assert rig.verdict() == ("Success", {"alder": 1})


async def test_room_wakes_a_binding_only_when_its_own_clusters_have_gained_enough():
    def with_free(name, cpu):
        return cluster(name, 50, status={"resourceSummary": {"allocated": {"cpu": str(50 - cpu)}}})

    fleet = (with_free(name, 1) for name in ("alder", "birch", "cedar", "dogwood"))
    rig = await Rig().run(*fleet, workload(replicas=5, placement=only("birch", "cedar")))
    rig.delete("Cluster", "alder")

    await rig.run(with_free("dogwood", 50), with_free("birch", 3), seconds=10)
    assert rig.turns == ["web"]

    await rig.run(with_free("cedar", 2))
    assert rig.verdict() == ("Success", {"birch": 3, "cedar": 2})


@pytest.mark.parametrize("free", [lambda rig: rig.remove("big"), lambda rig: rig.change("big", replicas=5)])
async def test_room_that_another_binding_gives_up_wakes_a_binding(free):
    rig = await Rig().run(cluster(), workload("big", 10), workload(replicas=5))

    free(rig)
    await rig.run()

    assert rig.verdict() == ("Success", {"alder": 5})


async def test_the_flush_is_a_safety_net_for_the_unplaced_alone():
    rig = await Rig().run(cluster(), workload(replicas=11), workload("placed"))

    await rig.run(seconds=299)
    assert rig.turns == ["web", "placed"]

    await rig.run(seconds=1)
    assert (rig.turns, len(rig.writes)) == (["web", "placed", "web"], 2)


async def test_a_plugin_can_ask_for_a_time_or_wake_a_binding_itself():
    rig = Rig(plugin(pre_filter=lambda state, _: state.retry_at(rig.clock.now() + 20)))
    await rig.run(cluster(), workload())

    await rig.run(seconds=19)
    assert len(rig.turns) == 1
    await rig.run(seconds=1)
    assert len(rig.turns) == 2
    rig.scheduler.handle.wake([WEB, "default/unknown"])
    await rig.run()
    assert len(rig.turns) == 3


IN_FLIGHT = {
    "room appears": (11, lambda rig: rig.apply(cluster(cpu=11)), {"alder": 11}),
    "a cluster joins": (11, lambda rig: rig.apply(cluster("birch")), {"alder": 10, "birch": 1}),
    "the chosen cluster is replaced": (
        1,
        lambda rig: (rig.apply(cluster("birch")), rig.delete("Cluster", "alder")),
        {"birch": 1},
    ),
}


@pytest.mark.parametrize(("replicas", "change", "want"), IN_FLIGHT.values(), ids=IN_FLIGHT)
async def test_an_event_during_the_write_is_not_lost(replicas, change, want):
    rig = Rig()
    rig.script.append(slow := gate())
    await rig.run(cluster(), workload(replicas=replicas))

    change(rig)
    await rig.run()
    slow.set_result(None)
    await rig.run()
    await rig.run(seconds=1)

    assert rig.verdict() == ("Success", want)


async def test_a_change_during_a_slow_search_waits_for_it_and_is_not_lost():
    async def slow_filter(*_):
        if len(rig.turns) == 1:
            rig.delete("Cluster", "alder")
            rig.apply(cluster("birch"))
            await asyncio.sleep(0)

    rig = Rig(plugin(filter=slow_filter))
    await rig.run(cluster(), workload())

    assert rig.verdict() == ("Success", {"birch": 1})


async def test_a_placement_that_someone_else_erases_is_decided_again():
    rig = await Rig().run(cluster(), workload())

    rig.edit("ResourceBinding", WEB, {"status": None})
    await rig.run()

    assert rig.verdict() == ("Success", {"alder": 1})


async def hang(*_):
    await gate()


PHASES = {
    "gated": ({"pre_enqueue": lambda _: Result.wait()}, 1, Phase.GATED),
    "backing off": ({"pre_filter": lambda *_: 1 / 0}, 1, Phase.BACKOFF),
    "waiting for room": ({}, 11, Phase.UNSCHEDULABLE),
    "waiting at Permit": ({"permit": lambda *_: Result.wait()}, 2, Phase.IN_FLIGHT),
    "in PreBind": ({"pre_bind": hang}, 2, Phase.IN_FLIGHT),
    "settled": ({}, 2, Phase.SETTLED),
}


@pytest.mark.parametrize(("members", "replicas", "phase"), PHASES.values(), ids=PHASES)
async def test_deletion_releases_everything(members, replicas, phase):
    unreserved = []
    rig = Rig(plugin(unreserve=lambda *_: unreserved.append(True), **members))
    await rig.run(cluster(), workload(replicas=replicas, previous={"alder": 1}))
    assert rig.phase() is phase

    rig.remove()
    await rig.run()

    assert rig.leftovers() == {}
    assert len(unreserved) == (phase is Phase.IN_FLIGHT)


async def test_a_binding_deleted_before_its_turn_is_never_decided():
    rig = await Rig().run(cluster())

    rig.apply(workload())
    rig.remove()
    await rig.run()

    assert (rig.turns, rig.leftovers()) == ([], {})


@pytest.mark.parametrize("recreated", [False, True], ids=["deleted", "deleted and recreated"])
async def test_deletion_during_the_write(recreated):
    rig = Rig()
    rig.script.append(slow := gate())
    await rig.run(cluster(), workload(replicas=8))

    rig.remove()
    await rig.run(*[workload(replicas=9)] * recreated)
    slow.set_result(None)
    await rig.run()

    if recreated:
        assert (rig.verdict(), rig.held(), rig.phase()) == (("Success", {"alder": 9}), 9, Phase.SETTLED)
        rig.remove()
        await rig.run()
    assert rig.leftovers() == {}


async def test_a_late_deletion_of_its_predecessor_spares_a_recreated_binding():
    rig = await Rig().run(cluster(), workload())

    rig.scheduler.remove_binding(WEB, "an-earlier-uid")
    await rig.run()

    assert (rig.held(), rig.phase()) == (1, Phase.SETTLED)


async def test_a_binding_handed_to_another_scheduler_is_left_alone_but_still_counts():
    rig = await Rig().run(cluster(), workload(replicas=4))

    rig.change(schedulerName="other", replicas=9)
    await rig.run(seconds=600)

    assert (rig.turns, rig.placement(), rig.held()) == (["web"], {"alder": 4}, 4)


async def test_stopping_gives_up_waits_and_starting_takes_them_up_again():
    answers = [None, Result.wait()]
    rig = await Rig(plugin(permit=lambda *_: answers.pop())).run(cluster(), workload())

    rig.scheduler.stop()
    await rig.run()
    assert (rig.leftovers(), rig.writes) == ({}, [])

    rig.scheduler.start()
    await rig.run()
    assert rig.verdict() == ("Success", {"alder": 1})


async def test_after_a_takeover_settled_bindings_are_checked_once_real_work_is_done():
    homes = {"calm": "alder", "displaced": "birch", "disturbed": "cedar", "edited": "alder"}
    works = [workload(name, placement=only(home)) for name, home in homes.items()]
    rig = await Rig().run(*map(cluster, ("alder", "birch", "cedar")), *works, workload("urgent", priority=1))
    rig.scheduler.stop()
    rig.delete("Cluster", "birch")
    rig.turns.clear()

    rig.scheduler.start(resuming=True)
    rig.apply(workload("new"))
    rig.relabel("cedar", tier="gold")
    rig.change("edited", replicas=2)
    await rig.run()

    assert list(dict.fromkeys(rig.turns)) == ["urgent", "displaced", "disturbed", "edited", "new", "calm"]


async def test_queue_duration_starts_at_activation_and_survives_an_edit(monkeypatch):
    rig, durations = await Rig().run(cluster()), []
    monkeypatch.setattr(Monitor, "record_queue_duration", lambda _, seconds: durations.append(seconds))
    for replicas in (1, 2):
        rig.apply(workload(replicas=replicas))
        await rig.take_in()
        rig.clock.advance(3)
    await rig.run()

    rig.clock.advance(100)
    rig.change(replicas=3)
    await rig.run()

    assert durations == [6, 0]


async def test_flight_durations_end_with_the_write_or_the_binding():
    rig, first_write, second_write = Rig(), gate(), gate()
    rig.script.extend([first_write, second_write])
    await rig.run(cluster(), workload("first"))
    await rig.run(workload("second"), seconds=2)
    await rig.run(seconds=1)
    assert rig.scheduler.get_in_flight_durations() == [3, 1]

    first_write.set_result(None)
    await rig.run()
    assert rig.scheduler.get_in_flight_durations() == [1]

    rig.scheduler.remove_binding("default/second")
    await rig.run()
    assert rig.scheduler.get_in_flight_durations() == []
    second_write.set_result(None)
    await rig.run()
