"""A rehearsal that goes on beside the main line, while the world changes."""

import asyncio

import pytest

from tests.framework.support import Rig, gate
from tests.rules.scarce import DEFAULT, PREEMPTS, gang, job, site

A, B = "alder", "birch"


class Held:
    """Holds each rehearsal at its last member, until the test lets it go."""

    def __init__(self, handle):
        self.handle, self.gate, self.calls = handle, gate(), 0

    async def filter_clusters(self, state, binding, fleet):
        if binding.name == "c" and self.handle.ledger.in_trial and not self.gate.done():
            self.calls += 1
            await asyncio.shield(self.gate)


def trio(priority=0, **fields):
    return [job(name, 2, priority, gang=gang(3), **fields) for name in "abc"]


async def rehearsing(*objects):
    rig = Rig(profiles=[DEFAULT.with_plugin(Held)], decision_budget=0.01)
    await rig.run(*objects)
    await rig.until(lambda: rig.plugin("Held").calls >= 2)
    return rig


async def let_go(rig):
    rig.plugin("Held").gate.set_result(None)
    await rig.until(lambda: not (rig.scheduler.long_searches or rig.scheduler.is_busy))


def placements(rig, names="abc"):
    return [rig.placement(f"default/{name}") for name in names]


async def test_the_other_members_neither_rehearse_nor_write():
    rig = await rehearsing(site(A, 7), *trio())

    await rig.run(job("lone", 1))
    assert ([write.binding.name for write in rig.writes], rig.plugin("Held").calls) == (["lone"], 2)

    await let_go(rig)
    assert (placements(rig), len(rig.writes)) == ([{A: 2}] * 3, 1 + 2 * 3)


async def test_a_member_whose_room_was_taken_meanwhile_goes_elsewhere():
    rig = await rehearsing(site(A, 6), *trio())

    await rig.run(job("lone", 2), site(B, 2))
    await let_go(rig)

    assert [sum(targets.values()) for targets in placements(rig)] == [2, 2, 2]
    assert len(rig.writes) == 1 + 2 * 3, "it was called off"


MEANWHILE = {
    "the rehearsing member is deleted": lambda rig: rig.remove("a"),
    "another is deleted": lambda rig: rig.remove("b"),
    "the rehearsing member grows": lambda rig: rig.change("a", replicas=3),
    "another grows": lambda rig: rig.change("b", replicas=3),
    "a newcomer needs more members": lambda rig: rig.apply(job("d", 1, 9, gang=gang(5))),
}


@pytest.mark.parametrize("others", [[], [job("low", 6, on={A: 6})]], ids=["with room", "by preempting"])
@pytest.mark.parametrize("change", MEANWHILE.values(), ids=MEANWHILE)
async def test_nothing_comes_of_a_rehearsal_that_was_overtaken(change, others):
    rig = await rehearsing(site(A, 6), *trio(9, **PREEMPTS), *others)

    change(rig)
    await rig.run()
    await let_go(rig)

    assert not any(write.record.nomination or write.record.clusters != write.binding.previous for write in rig.writes)
    assert rig.verdict("c")[0] in ("Waiting", "Unschedulable")


async def test_a_victim_that_gains_a_budget_meanwhile_is_not_named():
    rig = await rehearsing(site(A, 6), *trio(9, **PREEMPTS), job("low", 6, on={A: 6}))

    rig.change("low", scheduling={"minAvailable": 6})
    await rig.run()
    await let_go(rig)

    assert not any(write.record.nomination for write in rig.writes)
    assert (rig.verdict("low"), rig.verdict("c")) == (("Success", {A: 6}), ("Unschedulable", {}))


async def test_a_long_rehearsal_may_preempt():
    rig = await rehearsing(site(A, 6), *trio(9, **PREEMPTS), job("low", 6, on={A: 6}))

    await let_go(rig)

    assert placements(rig, [*"abc", "low"]) == [{A: 2}] * 3 + [{}]


async def test_room_that_came_meanwhile_is_not_missed():
    rig = await rehearsing(site(A, 5), *trio())

    await rig.run(site(A, 6))
    await let_go(rig)
    await rig.run(seconds=2)
    await rig.until(lambda: not (rig.scheduler.long_searches or rig.scheduler.is_busy))

    assert placements(rig) == [{A: 2}] * 3


async def test_after_a_rehearsal_that_ran_out_of_time_no_other_member_begins_one():
    rig = Rig(profiles=[DEFAULT.with_plugin(Held)], decision_budget=0.01, decision_timeout=0.05)

    await rig.run(site(A, 6), *trio())
    await rig.until(lambda: rig.verdict("c")[0])

    assert [rig.verdict(name)[0] for name in "abc"] == ["SchedulerError", "Waiting", "Waiting"]
    assert rig.condition("default/b")["message"] == "gang training could not be tried: see default/a"
