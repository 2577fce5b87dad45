"""From Reserve to PostBind, and what the store can answer."""

import pytest

from moorage.framework import ClusterEvent, Reason, Result, WriteRefused
from moorage.framework.engine.queue import Phase
from moorage.framework.engine.store import WriteConflict
from moorage.framework.testing import Simulation
from tests.framework.recorder import BINDING, recorder
from tests.framework.support import WEB, Rig, cluster, gate, plugin, profile, workload

NO = Result.unschedulable("no")


def from_reserve_on(calls):
    return [call for call in calls if call.rpartition(".")[2] in (*BINDING, "unreserve", "post_bind")]


@pytest.mark.parametrize("point", BINDING)
async def test_a_refusal_unreserves_everyone_in_reverse(point):
    calls = []
    plugins = [recorder(calls, name, signed=True, **({point: NO} if name == "B" else {})) for name in "ABC"]

    rig = await Rig(*plugins).run(cluster(), workload(replicas=3, previous={"alder": 1}))

    assert calls[-4:] == [f"B.{point}", "C.unreserve", "B.unreserve", "A.unreserve"]
    assert (rig.verdict(), rig.held(), rig.phase()) == (("Unschedulable", {"alder": 1}), 1, Phase.UNSCHEDULABLE)


async def test_unreserve_is_told_why_and_goes_on_past_a_fault():
    told = []
    listener = plugin("A", unreserve=lambda state, *_: told.append(str(state.failure)))

    rig = await Rig(listener, recorder([], permit=NO, unreserve=KeyError("x"))).run(cluster(), workload())

    assert told == ["no"]
    assert [str(fault) for fault in rig.faults] == ["plugin Probe failed at unreserve: KeyError: 'x'"]


async def waiting_on(calls, **timeouts):
    waiters = (recorder(calls, name, permit=Result.wait("why", timeout=t)) for name, t in timeouts.items())
    rig = await Rig(*waiters).run(cluster(), workload(replicas=4))
    calls.clear()
    return rig, rig.scheduler.handle.waiting[WEB]


async def test_a_waiting_binding_holds_its_room_until_every_plugin_allows_it():
    rig, waiting = await waiting_on([], A=10, B=20)
    assert (waiting.binding.key, waiting.targets, rig.held()) == (WEB, {"alder": 4}, 4)

    waiting.allow("A")
    await rig.run(seconds=15)
    assert rig.writes == []

    waiting.allow("B")
    await rig.run()
    assert (rig.verdict(), rig.held(), rig.scheduler.handle.waiting) == (("Success", {"alder": 4}), 4, {})


async def test_a_waiting_binding_can_be_rejected():
    calls = []
    rig, waiting = await waiting_on(calls, A=10)

    waiting.reject("A", "changed my mind")
    waiting.allow("A")
    await rig.run()

    assert (calls, rig.held(), rig.condition()["message"]) == (["unreserve"], 0, "changed my mind")


@pytest.mark.parametrize(("asked", "granted"), [(10, 10), (None, 900), (1e9, 900)])
async def test_a_wait_times_out(asked, granted):
    calls = []
    rig, _ = await waiting_on(calls, A=asked)

    await rig.run(seconds=granted - 0.5)
    assert calls == []

    await rig.run(seconds=0.5)
    assert (calls, rig.held()) == (["unreserve"], 0)
    assert rig.condition()["message"] == f"timed out after {granted}s waiting on plugin A: why"


async def test_an_edit_ends_a_wait_and_the_new_spec_is_decided():
    calls = []
    rig, _ = await waiting_on(calls, A=10)

    rig.change(replicas=2)
    await rig.run()

    assert from_reserve_on(calls) == ["unreserve", "reserve", "permit"]
    assert (rig.held(), rig.writes) == (2, [])


async def test_any_number_may_wait_without_holding_up_the_rest():
    waiter = plugin(permit=lambda _, binding, __: None if binding.name == "web" else Result.wait())

    rig = await Rig(waiter).run(cluster(cpu=1000), *(workload(f"w{n}") for n in range(300)), workload())

    assert (rig.verdict(), rig.held()) == (("Success", {"alder": 1}), 301)


async def test_the_first_binder_that_does_not_skip_binds_and_the_decision_is_stored():
    calls = []
    answers = {"C": None, "B": None, "A": Result.skip()}

    rig = Rig(*(recorder(calls, name, signed=True, bind=answer) for name, answer in answers.items()))
    await rig.run(cluster(), workload())

    assert [call for call in calls if call.endswith(".bind")] == ["A.bind", "B.bind"]
    assert (rig.verdict(), len(rig.writes)) == (("Success", {"alder": 1}), 1)


@pytest.mark.parametrize("point", ["pre_bind", "bind"])
async def test_binding_times_out(point):
    async def hang(*_):
        await gate()

    rig = await Rig(plugin(**{point: hang}), bind_timeout=0.01).run(cluster(), workload())
    await rig.until(rig.condition)

    assert (rig.verdict(), rig.held(), rig.phase()) == (("SchedulerError", {}), 0, Phase.BACKOFF)
    assert rig.condition()["message"].endswith("did not finish within 0.01s")


@pytest.mark.parametrize(("point", "permit"), [("post_bind", None), ("unreserve", NO)])
async def test_a_plugin_that_hangs_afterwards_is_cut_off(point, permit):
    async def hang(*_):
        await gate()

    rig = Rig(plugin(permit=lambda *_: permit, **{point: hang}), bind_timeout=0.01)
    rig.apply(cluster(), workload())
    await rig.until(lambda: rig.faults and rig.phase() is not Phase.IN_FLIGHT)

    [fault] = rig.faults
    assert str(fault).endswith("did not finish within 0.01s")


async def test_a_binder_that_fails_after_storing_still_leads_to_post_bind():
    class Sloppy:
        def __init__(self, handle):
            self.handle = handle

        async def bind(self, state, binding, targets):
            await self.handle.store_decision(binding)
            raise OSError("too late")

    calls = []
    rig = await Rig(Sloppy, recorder(calls)).run(cluster(), workload())

    assert (rig.verdict(), calls[-1], len(rig.faults)) == (("Success", {"alder": 1}), "post_bind", 1)


async def test_the_next_decision_does_not_wait_for_a_write_but_counts_it():
    rig = Rig()
    rig.script.append(slow := gate())

    await rig.run(cluster(), cluster("birch"), workload(replicas=8), workload("next", 8))
    assert (rig.verdict(), rig.placement("default/next")) == ((None, {}), {"alder": 2, "birch": 6})

    slow.set_result(None)
    await rig.run()
    assert (rig.placement(), rig.turns) == ({"alder": 8}, ["web", "next"])


async def test_a_conflict_is_decided_again_and_not_reported():
    calls = []
    rig = Rig(recorder(calls))
    rig.script.append(WriteConflict())

    await rig.run(cluster(), workload())
    assert (calls[-1], rig.held(), rig.writes) == ("unreserve", 0, [])

    await rig.run(seconds=1)
    assert (rig.verdict(), rig.faults) == (("Success", {"alder": 1}), [])


async def test_an_edit_during_a_write_wins():
    rig = Rig()
    rig.script.append(slow := gate())
    await rig.run(cluster(), workload(replicas=8))

    rig.change(replicas=2)
    await rig.run()
    assert (rig.held(), rig.turns) == (8, ["web"])

    slow.set_result(None)
    await rig.run()
    assert (rig.verdict(), rig.held(), len(rig.writes)) == (("Success", {"alder": 2}), 2, 1)


REFUSALS = {
    "with a reason": ([WriteRefused("over quota", Reason.QUOTA_EXCEEDED)], "QuotaExceeded"),
    "a fault in the store": ([RuntimeError("bug")], "SchedulerError"),
    "the report is refused too": ([WriteRefused("no"), WriteRefused("no")], None),
}


@pytest.mark.parametrize(("script", "reason"), REFUSALS.values(), ids=REFUSALS)
async def test_a_refused_write_keeps_the_placement_and_is_retried(script, reason):
    rig = Rig()
    rig.script.extend(script)

    await rig.run(cluster(), workload(replicas=3, previous={"alder": 1}))
    assert (rig.verdict(), rig.held(), rig.phase()) == ((reason, {"alder": 1}), 1, Phase.BACKOFF)

    await rig.run(seconds=1)
    assert rig.verdict() == ("Success", {"alder": 3})


async def test_an_event_before_a_late_refusal_is_not_lost():
    answer = gate()

    async def ask(*_):
        return await answer if not answer.done() else None

    rig = await Rig(plugin(pre_bind=ask, retry_on=ClusterEvent.LABELS_CHANGED)).run(cluster(), workload())
    await rig.run(cluster("birch"))
    rig.relabel("birch", ready="yes")
    await rig.run()
    answer.set_result(NO)
    await rig.run()

    await rig.run(seconds=1)
    assert rig.verdict() == ("Success", {"alder": 1})


async def test_a_refused_binding_is_not_woken_by_the_room_that_it_gave_back():
    rig = await Rig(plugin(permit=lambda *_: NO)).run(cluster(), workload())

    await rig.run(seconds=60)

    assert rig.turns == ["web"]


async def test_a_simulation_ends_even_if_refused_bindings_keep_waking_each_other():
    rig = Rig(plugin(permit=lambda *_: NO), retry_faults=False)
    await rig.run(cluster(), workload(), workload("other"))

    for _ in range(20):
        await rig.run(seconds=10)

    assert rig.scheduler.next_timeout() is None
    assert len(rig.writes) == 2


async def test_the_harness_advances_no_further_than_it_is_told():
    simulation = Simulation([profile(plugin(permit=lambda *_: Result.wait(timeout=10)))])
    simulation.apply(cluster(), workload())

    await simulation.advance(9)
    assert simulation.condition() == {}

    await simulation.advance(1)
    assert simulation.condition()["reason"] == "Unschedulable"
