"""A search that needs more than its budget goes on beside the others, and is checked before it is stored."""

import asyncio
import contextlib
import sqlite3
import threading
import time

import pytest

from moorage.framework import Budget, Nomination, Result, Victim
from moorage.framework.extension.budget import OverBudget
from moorage.framework.extension.hooks import Hook, Stopwatch
from moorage.framework.testing import a_binding
from moorage.plugins.presets import PRESETS
from tests.framework.support import WEB, Rig, cluster, gate, only, plugin, workload
from tests.live.waiting import wait_for
from tests.rules.scarce import PREEMPTS


class Held:
    """Holds the bindings named slow-something at Filter, until the test lets them go."""

    def __init__(self):
        self.gate, self.calls, self.running = gate(), 0, 0

    async def filter_clusters(self, state, binding, fleet):
        if binding.name.startswith("slow"):
            self.calls, self.running = self.calls + 1, self.running + 1
            try:
                await asyncio.shield(self.gate)
            finally:
                self.running -= 1


async def held_aside(*objects, plugins=(), **settings):
    """Returns once the search of `slow` has left the main line and is waiting again."""
    rig = Rig(Held, *plugins, decision_budget=0.01, **settings)
    rig.held_at = rig.plugin("Held")
    await rig.run(*objects)
    await rig.until(lambda: rig.held_at.calls == 2)
    return rig


async def let_go(rig):
    rig.clock.advance(0.01)
    rig.held_at.gate.set_result(None)
    await rig.until(lambda: not rig.scheduler.long_searches)
    await rig.run()


async def test_others_are_placed_meanwhile_and_it_is_placed_in_the_end():
    rig = await held_aside(cluster(), cluster("birch"), workload("slow", 4, placement=only("alder")))

    await rig.run(workload("quick", 3, placement=only("birch")))
    assert (rig.verdict("quick"), rig.verdict("slow")) == (("Success", {"birch": 3}), (None, {}))

    await let_go(rig)
    assert (rig.verdict("slow"), rig.held(), rig.held_at.calls) == (("Success", {"alder": 4}), 4, 2)


def relabel(rig):
    rig.relabel(tier="none")


def add_first_cluster(rig):
    rig.apply(cluster("acacia", 0))


ON_GOLD = {"clusterAffinity": {"labelSelector": {"matchLabels": {"tier": "gold"}}}}
MEANWHILE = {
    "its room is taken": (
        lambda rig: rig.apply(workload("quick", 7, placement=only("alder"))),
        {"alder": 3, "birch": 1},
    ),
    "its cluster shrinks": (
        lambda rig: rig.edit("Cluster", "alder", {"spec": {"capacity": {"cpu": 1}}}),
        {"alder": 1, "birch": 3},
    ),
    "its cluster is deleted": (lambda rig: rig.delete("Cluster", "alder"), {"birch": 4}),
    "its cluster stops matching": (relabel, {"birch": 4}),
    "the rows of the fleet shift": (add_first_cluster, {"alder": 4}),
}


@pytest.mark.parametrize(("change", "want"), MEANWHILE.values(), ids=MEANWHILE)
async def test_only_what_still_holds_is_stored(change, want):
    gold = [cluster(name, labels={"tier": "gold"}) for name in ("alder", "birch")]
    rig = await held_aside(*gold, workload("slow", 4, placement=ON_GOLD))

    change(rig)
    await rig.run()
    await let_go(rig)

    assert [write.record.clusters for write in rig.writes if write.binding.name == "slow"] == [want]


async def test_a_quick_filter_is_asked_again_about_the_live_world():
    class Alone:
        def __init__(self, handle):
            self.ledger = handle.ledger

        def filter(self, state, binding, cluster):
            rivals = [other for other in self.ledger.bindings_on(cluster.name) if other.key != binding.key]
            return Result.unschedulable("taken") if rivals else None

    rig = await held_aside(cluster(), cluster("birch"), workload("slow"), plugins=[Alone])

    await rig.run(workload("quick"))
    await let_go(rig)

    assert (rig.placement("default/quick"), rig.placement("default/slow")) == ({"alder": 1}, {"birch": 1})


async def test_a_search_sees_its_snapshot_and_its_trials_stay_there():
    class Looks:
        def __init__(self, handle):
            self.handle, self.seen = handle, []
            self.all, self.totals = handle.index(lambda _: ["all"]), handle.tally(lambda _: "all")

        async def pre_filter(self, state, binding):
            if binding.name == "slow":
                with self.handle.trial(state, binding) as trial:
                    trial.place(self.handle.bindings[WEB], {"alder": 1})
                    self.seen.append(None)
                    await asyncio.shield(resume)
                    free = self.handle.fleet.free("cpu").tolist()
                    names = [other.name for other in self.all["all"]]
                    self.seen.append((free, names, self.totals.placed("all")["cpu"], len(self.handle.bindings)))

    resume = gate()
    rig = await Rig(Looks, decision_budget=0.01).run(cluster(), workload(replicas=6), workload("slow"))
    seen = rig.plugin("Looks").seen
    await rig.until(lambda: len(seen) == 2)

    await rig.run(workload("large", 5), workload("small", 2))
    assert (rig.verdict("large")[0], rig.held()) == ("Unschedulable", 8)
    resume.set_result(None)
    await rig.until(lambda: rig.placement("default/slow"))

    assert seen[2] == ([9000], ["slow", "web"], 1000, 2)


async def test_deleting_it_ends_the_search():
    rig = await held_aside(cluster(), workload("slow"))

    rig.remove("slow")
    await rig.run()

    assert (rig.held_at.running, rig.scheduler.long_searches, rig.writes, rig.leftovers()) == (0, 0, [], {})


async def test_editing_it_ends_the_search_for_the_old_spec():
    rig = await held_aside(cluster(), workload("slow", 4))

    rig.change("slow", replicas=2)
    await rig.until(lambda: rig.held_at.calls == 4)
    assert rig.held_at.running == 1
    await let_go(rig)

    assert [write.record.clusters for write in rig.writes] == [{"alder": 2}]


async def test_losing_the_lease_ends_the_search():
    rig = await held_aside(cluster(), workload("slow"))

    rig.scheduler.stop()
    await rig.run()

    assert (rig.held_at.running, rig.leftovers()) == (0, {})


async def test_room_that_came_during_a_failing_search_is_not_missed():
    rig = await held_aside(cluster(), workload(replicas=8), workload("slow", 4))

    rig.remove()
    await rig.run()
    await let_go(rig)
    await rig.run(seconds=1)
    await rig.until(lambda: rig.placement("default/slow"))

    assert rig.verdict("slow") == ("Success", {"alder": 4})


async def test_a_search_that_never_ends_keeps_the_placement_and_waits_for_a_change():
    placed = workload("slow", 4, previous={"alder": 2})
    rig = await held_aside(cluster(), placed, decision_timeout=0.05)

    await rig.until(lambda: rig.condition("default/slow"))
    await rig.run(workload("quick"), seconds=200)

    assert rig.verdict("slow") == ("SchedulerError", {"alder": 2})
    assert (
        rig.condition("default/slow")["message"] == "the decision did not finish within 0.05s, in plugin Held at filter"
    )
    assert rig.held_at.calls == 2
    rig.relabel(tier="gold")
    await rig.until(lambda: rig.held_at.calls > 2)


async def test_one_budget_covers_every_term_and_a_long_search_takes_turns():
    def costly(state, binding, fleet):
        if binding.name == "slow":
            rig.clock.advance(0.1)
            where.append(rig.scheduler.handle.budget.on_snapshot)

    where = []
    terms = [{"affinityName": f"t{n}", "clusterNames": ["nowhere"]} for n in range(40)]
    rig = Rig(plugin(filter_clusters=costly), decision_budget=0.25)

    await rig.run(cluster(), workload("slow", placement={"clusterAffinities": terms}), workload("quick"))
    await rig.until(lambda: rig.condition("default/slow"))

    assert where == [False] * 3 + [True] * 40
    assert [write.binding.name for write in rig.writes] == ["quick", "slow"]


@pytest.mark.parametrize(
    ("change", "cut"), [({}, [{"alder": 6}]), ({"replicas": 9}, [{"alder": 6}]), ({"replicas": 5}, [])]
)
async def test_a_victim_is_cut_only_as_it_was_seen(change, cut):
    class Preempts:
        def __init__(self, handle):
            self.handle = handle

        def post_filter(self, state, binding, error):
            victim = self.handle.bindings[WEB]
            if binding.name == "slow":
                return Nomination({"alder": 4}, self.handle.now() + 60, (Victim(WEB, victim.uid, {"alder": 6}),))
            return None

    rig = await held_aside(cluster(), workload(replicas=8), workload("slow", 4, 9), plugins=[Preempts])

    rig.change(**change)
    await rig.run()
    await let_go(rig)
    await rig.until(lambda: rig.placement("default/slow"))

    assert [w.record.clusters for w in rig.writes if w.record.reason == "Preempted"] == cut
    assert sum(bool(w.record.nomination) for w in rig.writes) == len(cut)


@pytest.mark.parametrize("point", ["reserve", "permit", "pre_bind", "bind", "post_bind", "unreserve"])
async def test_a_plugin_that_hangs_later_costs_only_its_binding(point):
    async def hangs(state, binding, targets):
        if binding.name == "slow":
            reached.append(point)
            await resume

    def refuses_once(state, binding, targets):
        return (
            Result.from_exception(OSError())
            if point == "unreserve" and binding.name == "slow" and not reached
            else None
        )

    reached, resume = [], gate()
    rig = Rig(plugin(**{point: hangs}), plugin("Refuses", pre_bind=refuses_once), decision_budget=0.01)
    await rig.run(cluster(), workload("slow", 6))
    await rig.until(lambda: reached)

    await rig.run(workload("fits", 4), workload("late", 1))
    await rig.until(lambda: rig.condition("default/late"))
    assert (rig.verdict("fits")[0], rig.verdict("late")[0], reached) == ("Success", "Unschedulable", [point])

    rig.remove("late")
    resume.set_result(None)
    await rig.run()
    await rig.run(seconds=10)
    await rig.until(lambda: rig.placement("default/slow"))
    assert rig.held() == 10


async def test_a_reserve_that_never_answers_gives_its_room_back():
    rig = Rig(plugin(reserve=lambda *_: gate()), decision_budget=0.01, decision_timeout=0.05)

    await rig.run(cluster(), workload(replicas=6))
    await rig.until(rig.condition)

    assert (rig.condition()["message"], rig.held()) == (
        "plugin Probe failed at reserve: did not finish within 0.05s",
        0,
    )


async def test_flights_that_hang_do_not_fill_the_line_of_writes():
    rig = Rig(plugin(pre_bind=lambda _, binding, __: None if binding.name == "web" else gate()), decision_budget=9)
    await rig.run(cluster(cpu=999), *(workload(f"slow-{n}") for n in range(256)), workload())
    assert rig.placement() == {}

    await rig.run(seconds=1.5)

    assert rig.placement() == {"alder": 1}
    rig.scheduler.abandon()


async def test_pre_bind_sees_real_placements_while_another_binding_is_in_a_trial():
    class Both:
        def __init__(self, handle):
            self.handle = handle

        async def pre_bind(self, state, binding, targets):
            if binding.name == "reader":
                await in_trial
                has_read.set_result(self.look())

        async def pre_filter(self, state, binding):
            if binding.name == "trier":
                with self.handle.trial(state, binding) as outer:
                    outer.place(self.handle.bindings[WEB], {"alder": 1})
                    with self.handle.trial(state, binding) as inner:
                        inner.place(self.handle.bindings["default/reader"], {})
                        in_trial.set_result(None)
                        await has_read
                        self.afterwards = self.look()

        def look(self):
            return self.handle.ledger.in_trial, self.handle.ledger.placed(WEB), self.handle.fleet.free("cpu").tolist()

    in_trial, has_read = gate(), gate()

    rig = await Rig(Both).run(cluster(), workload(replicas=2), workload("reader"), workload("trier"))

    assert has_read.result() == (False, {"alder": 2}, [7000])
    assert rig.plugin("Both").afterwards == (True, {"alder": 1}, [9000])
    assert rig.held() == 4


async def test_a_slow_rule_that_cannot_be_asked_again_is_not_trusted_past_a_newcomer():
    class SlowlyAlone(Held):
        name = "Held"

        def __init__(self, handle):
            super().__init__()
            self.ledger = handle.ledger

        async def filter_clusters(self, state, binding, fleet):
            await super().filter_clusters(state, binding, fleet)
            return ~fleet.named(name for name in fleet.names if self.ledger.bindings_on(name))

    rig = await held_aside(cluster(), cluster("birch"), workload("slow"), plugins=[SlowlyAlone])

    await rig.run(workload("quick"))
    await let_go(rig)

    assert (rig.placement("default/quick"), rig.placement("default/slow")) == ({"alder": 1}, {"birch": 1})


async def test_a_placement_is_not_withdrawn_for_a_cause_that_has_passed():
    def withdraws(state, binding):
        state.plan.withdraw_on_no_fit = True

    placed = workload("slow", 2, placement=ON_GOLD, previous={"alder": 2})
    rig = await held_aside(cluster(), cluster("birch"), placed, plugins=[plugin(plan=withdraws)])

    rig.relabel("birch", tier="gold")
    await rig.run()
    await let_go(rig)

    assert [write.record.clusters for write in rig.writes] == [{"birch": 2}]


def free_birch(rig):
    rig.remove("other")


@pytest.mark.parametrize(
    ("change", "cuts"), [(lambda rig: None, 1), (free_birch, 0)], ids=["nothing", "room elsewhere"]
)
async def test_nobody_is_cut_for_room_that_came_meanwhile(change, cuts):
    rig = Rig(profiles=[PRESETS["default"].with_plugin(Held)], decision_budget=0.01)
    rig.held_at = rig.plugin("Held")
    await rig.run(
        cluster(),
        cluster("birch"),
        workload(replicas=10, placement=only("alder")),
        workload("other", 10, 99, only("birch")),
    )
    await rig.until(lambda: rig.placement() and rig.placement("default/other"))
    await rig.run(workload("slow", 4, 9, scheduling=PREEMPTS))
    await rig.until(lambda: rig.held_at.calls == 2)

    change(rig)
    await rig.run()
    await let_go(rig)
    await rig.until(lambda: rig.placement("default/slow"))

    assert sum(w.record.reason == "Preempted" and w.record.clusters != w.binding.previous for w in rig.writes) == cuts


async def test_a_flood_of_slow_bindings_gets_less_and_less_of_the_main_line():
    async def hangs(state, binding):
        if (budget := rig.scheduler.handle.budget).on_snapshot:
            await gate()
        given.append(round(budget.seconds_left, 6))
        rig.clock.advance(1)

    given = []
    rig = Rig(plugin(pre_filter=hangs), decision_budget=0.48)

    await rig.run(cluster(), *(workload(f"slow-{n}") for n in range(20)))

    assert (given[:4], given[-4:]) == ([0.48, 0.24, 0.16, 0.12], [0.03] * 4)
    rig.scheduler.abandon()


async def test_a_clean_up_that_hangs_too_is_cut_off():
    async def hangs_twice(state, binding):
        try:
            await (gate() if binding.name == "slow" else asyncio.sleep(0))
        finally:
            await (
                gate() if binding.name == "slow" and not rig.scheduler.handle.budget.on_snapshot else asyncio.sleep(0)
            )

    rig = Rig(plugin(pre_filter=hangs_twice), decision_budget=0.01)

    await rig.run(cluster(), workload("slow"), workload())
    await rig.until(rig.placement)

    assert rig.scheduler.long_searches == 1
    rig.scheduler.abandon()


async def test_a_computation_that_never_ends_is_stopped_and_gives_its_thread_back():
    def endless(budget):
        while True:
            rig.clock.advance(0.001)
            budget.check()
            time.sleep(0.001)

    async def computes(state, binding):
        budget = rig.scheduler.handle.budget
        await budget.run(lambda: endless(budget))

    rig = Rig(plugin(pre_filter=computes), decision_budget=0.01, decision_timeout=0.05)

    await rig.run(cluster(), *(workload(name) for name in "abc"))
    await rig.until(lambda: all(rig.condition(f"default/{name}") for name in "abc"))

    assert {rig.verdict(name)[0] for name in "abc"} == {"SchedulerError"}


def blocking(method):
    hook = Hook("Probe", "filter", "filter", method, Stopwatch())
    hook.has_blocked = True
    return hook


async def test_a_call_that_is_tied_to_its_thread_goes_back_to_the_event_loop():
    with contextlib.closing(sqlite3.connect(":memory:")) as database, Budget(copies={0: None}):
        hook = blocking(lambda state, binding: database.execute("select 7").fetchone()[0])

        with pytest.raises(OverBudget):
            await hook(None, a_binding())

        assert (await hook(None, a_binding()), hook.can_start_over) == (7, False)


async def test_no_second_thread_is_started_beside_one_that_is_stuck():
    def stuck(state, binding):
        calls.append(binding.name)
        release.wait()

    calls, release = [], threading.Event()
    hook = blocking(stuck)
    with Budget(copies={0: None}):
        for _ in range(2):
            call = asyncio.create_task(hook(None, a_binding()))
            await asyncio.to_thread(wait_for, lambda: calls)
            call.cancel()
            await asyncio.wait([call])
        assert calls == ["web"]

        release.set()
        await hook(None, a_binding())

    assert calls == ["web", "web"]
