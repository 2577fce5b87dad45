"""What placements count for beyond a cluster's own figures."""

import random

import pytest

from moorage.framework import Result
from moorage.framework.engine.store import WriteConflict, WriteRefused
from tests.framework.support import WEB, Rig, cluster, gate, only, plugin, workload


def reported(name="alder", cpu=10, allocated=0):
    summary = {"resourceSummary": {"allocated": {"cpu": str(allocated), "pods": str(allocated)}}}
    return cluster(name, cpu, annotations={"moorage.dev/usage": "Reported"}, status=summary)


async def test_on_a_declared_cluster_a_placement_counts_for_as_long_as_it_exists():
    rig = await Rig().run(cluster(), workload(replicas=4))

    await rig.run(seconds=3600)
    assert rig.held() == 4
    rig.restart()
    await rig.run()
    assert (rig.held(), len(rig.writes)) == (4, 1)
    rig.remove()
    await rig.run()
    assert rig.held() == 0


async def test_a_move_counts_on_both_clusters_until_it_is_stored():
    rig = await Rig().run(cluster(), cluster("birch"), workload(replicas=4))
    rig.script.append(slow := gate())

    rig.change(placement={"clusterAffinity": {"clusterNames": ["birch"]}})
    await rig.run()
    assert (rig.held(), rig.held("birch")) == (4, 4)

    slow.set_result(None)
    await rig.run()
    assert (rig.held(), rig.held("birch")) == (0, 4)


async def test_on_a_reported_cluster_only_added_replicas_are_promised():
    rig = await Rig().run(reported(allocated=3), workload(replicas=5, previous={"alder": 3}))

    assert rig.held() == 2


async def test_promises_end_oldest_first_as_the_figures_grow():
    rig = await Rig().run(reported(), workload("older", 3))
    await rig.run(workload("newer", 3), seconds=5)

    await rig.run(reported(allocated=4))
    assert rig.held() == 2

    rig.remove("older")
    await rig.run()
    assert rig.held() == 2


async def test_a_promise_ends_after_five_minutes_and_wakes_whoever_waits():
    rig = await Rig().run(reported(), workload(replicas=8))
    await rig.run(workload("next", 8), seconds=100)

    await rig.run(seconds=199)
    assert rig.verdict("next")[0] == "Unschedulable"

    await rig.run(seconds=1)
    assert rig.verdict("next")[0] == "Success"


HEALTH = {
    "healthy with all ready": ({"health": "Healthy", "status": {"readyReplicas": 4}}, 0),
    "healthy with no count": ({"health": "Healthy"}, 0),
    "healthy from before a scale-up": ({"health": "Healthy", "status": {"readyReplicas": 1}}, 4),
    "unhealthy": ({"health": "Unhealthy"}, 4),
}


@pytest.mark.parametrize(("report", "held"), HEALTH.values(), ids=HEALTH)
async def test_a_promise_ends_when_the_workload_runs(report, held):
    rig = await Rig().run(reported(), workload(replicas=4))

    rig.edit("ResourceBinding", WEB, {"status": {"aggregatedStatus": [{"clusterName": "alder", **report}]}})
    await rig.run()

    assert rig.held() == held


def at_version(version, allocated=0):
    obj = reported(allocated=allocated)
    obj["metadata"]["resourceVersion"] = version
    return obj


def report_ready(rig, replicas, version):
    status = {"readyReplicas": replicas, "clusterVersion": version}
    items = [{"clusterName": "alder", "health": "Healthy", "status": status}]
    rig.edit("ResourceBinding", WEB, {"status": {"aggregatedStatus": items}})


@pytest.mark.parametrize(
    ("seen", "named", "held"), [("9", "10", 4), ("10", "10", 0), ("10", "9", 0), ("", "10", 0), ("9", "ten", 0)]
)
@pytest.mark.parametrize("restarts", [False, True])
async def test_a_report_ends_no_promise_before_the_figures_that_it_names_are_seen(seen, named, held, restarts):
    rig = await Rig().run(at_version(seen), workload(replicas=4))

    report_ready(rig, 4, named)
    if restarts:
        rig.restart()
    await rig.run()

    assert rig.held() == held


async def test_a_report_counts_once_its_figures_come_though_they_show_no_growth():
    rig = await Rig().run(at_version("5", allocated=4), workload(replicas=4))
    report_ready(rig, 4, "7")
    await rig.run(workload("next", 6), at_version("6", allocated=4))
    assert rig.verdict("next")[0] == "Unschedulable"

    await rig.run(at_version("7", allocated=4), seconds=10)

    assert rig.verdict("next") == ("Success", {"alder": 6})


async def test_late_figures_of_what_runs_do_not_end_the_promise_of_another():
    rig = await Rig().run(at_version("5"), workload(replicas=4))
    await rig.run(workload("newer", 4), seconds=5)
    report_ready(rig, 4, "6")
    await rig.run()

    await rig.run(at_version("6", allocated=4))

    assert rig.held() == 4


@pytest.mark.parametrize(("downtime", "held"), [(299, 4), (300, 0)])
async def test_a_restart_counts_recent_promises_again(downtime, held):
    rig = await Rig().run(reported(), workload(replicas=4))

    rig.restart()
    await rig.run(seconds=downtime)

    assert (rig.held(), len(rig.writes)) == (held, 1)


# Each step is a report of used cpus, or the replicas of a new binding.
HISTORIES = {
    "shown in full": ([("use", 0), ("place", 4), ("use", 4)], 0),
    "shown in part": ([("use", 3), ("place", 4), ("use", 4)], 3),
    "what was used before shows nothing": ([("use", 5), ("place", 4)], 4),
    "growth counts for only one of two": ([("use", 0), ("place", 3), ("place", 3), ("use", 4)], 2),
    "growth before a promise is not its own": ([("use", 0), ("place", 2), ("use", 5), ("place", 3)], 3),
    "after a fall, a later promise starts lower": ([("use", 5), ("use", 1), ("place", 3), ("use", 4)], 0),
}


@pytest.mark.parametrize("pause", [0, 5])
@pytest.mark.parametrize(("steps", "held"), HISTORIES.values(), ids=HISTORIES)
async def test_a_restart_finds_how_far_the_figures_have_caught_up(steps, held, pause):
    rig = Rig()
    for number, (step, amount) in enumerate(steps):
        await rig.run(
            reported(allocated=amount) if step == "use" else workload(f"w{9 - number}", amount), seconds=pause
        )
    before = rig.held(), len(rig.writes)

    rig.restart()
    await rig.run()

    assert before[0] == held
    assert (rig.held(), len(rig.writes)) == before


@pytest.mark.parametrize("cluster_first", [True, False])
async def test_a_standby_finds_it_too_in_whatever_order_it_hears(cluster_first):
    leader = await Rig().run(reported(allocated=1), workload(replicas=4))
    news = [reported(allocated=4), leader.bindings[WEB]]
    standby = await Rig().run(reported(allocated=1))

    standby.apply(*(news if cluster_first else reversed(news)))
    await standby.run()

    assert standby.held() == 1


async def test_growth_that_ended_one_promise_does_not_end_another_after_a_restart():
    rig = await Rig().run(reported(), workload("first", 3), workload("second", 3))
    await rig.run(reported(allocated=3))
    rig.change("first", placement=only("alder"))
    await rig.run(seconds=5)

    rig.restart()
    await rig.run()

    assert rig.held() == 3


async def test_growth_from_an_expired_promise_does_not_end_a_younger_one():
    rig = await Rig().run(reported(), workload("first", 4))
    await rig.run(workload("second", 4), seconds=280)
    await rig.run(reported(allocated=4), seconds=10)

    rig.restart()
    await rig.run(workload("third", 6), seconds=11)

    assert (rig.held(), rig.verdict("third")) == (4, ("Unschedulable", {}))


async def test_a_restart_in_a_steady_flow_keeps_what_the_reports_lag_behind():
    rig = await Rig().run(reported(cpu=99))
    for number in range(40):
        await rig.run(reported(cpu=99, allocated=max(0, number - 2)), workload(f"w{number}"), seconds=10)

    rig.restart()
    await rig.run()

    assert rig.held() == 3


async def test_a_promise_that_names_no_use_counts_in_full():
    rig = await Rig().run(reported(), workload(replicas=4))
    stored = rig.bindings[WEB]
    del stored["status"]["appliedPlacement"]["promises"][0]["used"]

    assert (await Rig().run(reported(allocated=4), stored)).held() == 4


async def test_changing_how_a_cluster_is_counted_recounts_it():
    rig = await Rig().run(cluster(), workload(replicas=4))

    await rig.run(reported(allocated=4))
    assert rig.held() == 0
    await rig.run(cluster())
    assert rig.held() == 4


async def test_a_promise_to_a_deleted_cluster_is_given_back_only_once():
    rig = await Rig().run(reported(), reported("birch"), workload(replicas=15))

    rig.delete("Cluster", "alder")
    await rig.run()
    assert rig.verdict() == ("Unschedulable", {"birch": 5})
    await rig.run(seconds=300)

    assert rig.held() == 0


async def churn(rig, chance):
    """One random thing that the outside world can do."""
    name, place = chance.choice("uvwx"), chance.choice("abc")
    exists = f"default/{name}" in rig.bindings
    match chance.randrange(8):
        case 0 | 1 if not exists:
            rig.apply(workload(name, chance.randint(1, 9), chance.randrange(2)))
        case 0 | 1:
            rig.change(name, replicas=chance.randint(1, 9))
        case 2 if exists:
            rig.remove(name)
        case 3:
            size = chance.randint(2, 9)
            rig.apply(chance.choice([cluster(place, size), reported(place, size, chance.randrange(size))]))
        case 4 if place in rig.objects["Cluster"]:
            rig.delete("Cluster", place)
        case 5:
            rig.script.append(chance.choice([WriteConflict(), WriteRefused("no"), gate()]))
            return rig.script[-1]
        case 6:
            await rig.run(seconds=chance.choice([1, 5, 200]))
    return None


@pytest.mark.parametrize("seed", range(15))
async def test_after_any_churn_nobody_who_fits_waits_and_nothing_leaks(seed):
    chance, calm, reserved, failures = random.Random(seed), [], [], {}

    def unreserve(state, binding, targets):
        reserved.remove(binding.uid)
        failures[binding.key] = str(state.failure)

    answers = [None, None, None, Result.wait(timeout=3), Result.from_exception(OSError())]
    moody = plugin(
        reserve=lambda _, binding, __: reserved.append(binding.uid),
        unreserve=unreserve,
        plan=lambda _, binding: failures.pop(binding.key, None),
        post_bind=lambda _, binding, __: reserved.remove(binding.uid),
        permit=lambda *_: None if calm else chance.choice(answers),
    )
    rig, steps = Rig(moody), []
    for _ in range(60):
        steps.append(await churn(rig, chance))
        if chance.random() < 0.5:
            await rig.run()
    calm.append(True)
    rig.script.clear()
    for step in steps:
        if hasattr(step, "set_result") and not step.done():
            step.set_result(None)
    for _ in range(3):
        await rig.run(seconds=10)

    # A Permit timeout waits for an event or the flush. Of the others, a needless turn must change nothing.
    resting = [key for key in rig.bindings if "timed out" not in failures.get(key, "")]
    before = {key: rig.condition(key)["status"] for key in resting}
    rig.scheduler.handle.wake(key for key in resting if before[key] == "False")
    await rig.run()
    assert {key: rig.condition(key)["status"] for key in resting} == before

    for key in list(rig.bindings):
        rig.delete("ResourceBinding", key)
    await rig.run(*map(cluster, "abc"))
    assert (rig.leftovers(), reserved) == ({}, [])
