import pytest

from moorage.framework import api
from tests.plugins.running.support import JOB, KEY, NOW, cluster, counted, ended, item, reported, settled, spread, web

FLEET = [cluster("alder"), cluster("birch")]
BOTH = {"alder": 6, "birch": 6}
DOWN = {"conditions": [{"type": "Ready", "status": "False"}]}
EVICTING = [{"key": "down", "effect": "NoExecute"}]
CONFIG = {
    "resource": {"apiVersion": "v1", "kind": "ConfigMap", "name": "web"},
    "requests": None,
    "strategy": "duplicated",
}
ONLY_ALDER = {"clusterAffinity": {"clusterNames": ["alder"]}}
UNDELIVERED = {"clusterName": "birch", "appliedMessage": "no such namespace"}

RUNNING = {
    "all ready": (web(BOTH, counted("alder", 6), counted("birch", 6)), "AllReady", "12/12 ready"),
    "pods crash": (
        web(BOTH, counted("alder", 3, others=3, cause="CrashLoopBackOff"), counted("birch", 6)),
        "NotReady",
        "9/12 ready; alder: 3 of 6 ready: CrashLoopBackOff",
    ),
    "pods wait for a node": (
        web(BOTH, counted("alder", 4, 2, since=NOW, cause="0/4 nodes"), counted("birch", 5, others=1)),
        "Unschedulable",
        "9/12 ready; alder: 4 of 6 ready, and no node takes 2: 0/4 nodes; birch: 5 of 6 ready",
    ),
    "one cluster's surplus is not another's share": (
        web(BOTH, counted("alder", 9), counted("birch", 3)),
        "NotReady",
        "9/12 ready; birch: 3 of 6 ready",
    ),
    "one cluster is silent": (web(BOTH, counted("alder", 6)), "NotReported", "6/12 ready; birch: no report yet"),
    "the collector has lost sight of it": (
        web(BOTH, counted("alder", 6), counted("birch", 6, cause="out of sight") | {"health": "Unknown"}),
        "NotReady",
        "6/12 ready; birch: 0 of 6 ready: out of sight",
    ),
    "not delivered": (
        web(BOTH, counted("alder", 6), UNDELIVERED),
        "NotApplied",
        "6/12 ready; birch: the workload is not there: no such namespace",
    ),
    "a rolling update with its share ready": (web({"alder": 4}, counted("alder", 4, 1)), "AllReady", "4/4 ready"),
    "copies add up": (
        web(BOTH, counted("alder", 6), counted("birch", 6), strategy="duplicated"),
        "AllReady",
        "12/12 ready",
    ),
    "a partial placement": (
        web({"alder": 100}, counted("alder", 100), replicas=103, rules=ONLY_ALDER, scheduling={"allowPartial": True}),
        "NotPlaced",
        "100/103 ready; 3 without a cluster",
    ),
    "scaled to zero": (web({"alder": 2}, counted("alder", 2), replicas=0), "AllReady", "0/0 ready"),
    "no replicas": (
        web({"alder": 0, "birch": 0}, item("alder", "Healthy"), item("birch"), **CONFIG),
        "NotReady",
        "1/2 ready; birch: not healthy",
    ),
    "a Job near its end": (
        web({"alder": 4}, item("alder", "Healthy", active=1, succeeded=7), resource=JOB),
        "AllReady",
        "4/4 ready",
    ),
    "a Job is Healthy even with no pod": (
        web({"alder": 4}, item("alder", "Healthy", unschedulable=[]), resource=JOB),
        "NotReady",
        "0/4 ready; alder: 0 of 4 ready",
    ),
    "completed": (web({"alder": 4}, ended("alder"), resource=JOB), "Completed", "0/4 ready; it has completed"),
    "failed": (
        web(BOTH, ended("alder"), ended("birch", "Failed", "DeadlineExceeded"), resource=JOB),
        "Failed",
        "0/12 ready; birch: it has failed: DeadlineExceeded",
    ),
    "completed in part": (web(BOTH, ended("alder"), item("birch", active=6), resource=JOB), "AllReady", "6/6 ready"),
}


@pytest.mark.parametrize(("binding", "reason", "message"), RUNNING.values(), ids=RUNNING)
async def test_running(binding, reason, message):
    world = await settled(*FLEET, binding)

    running = world.running()
    assert (running["status"], running["reason"], running["message"]) == (str(reason == "AllReady"), reason, message)
    assert world.bindings[KEY]["status"]["ready"] == (
        reason if reason in ("Completed", "Failed") else message.split()[0]
    )


@pytest.mark.parametrize(("preset", "reports"), [("default", []), ("karmada", [counted("alder", 2)])])
async def test_nothing_is_said(preset, reports):
    world = await settled(*FLEET, web({"alder": 2}, *reports), preset=preset)

    assert (world.running(), "running" in world.writes, "ready" in world.bindings[KEY]["status"]) == ({}, False, False)


async def test_it_goes_with_the_last_report():
    world = await settled(*FLEET, web({"alder": 2}, counted("alder", 2)))
    await world.report()

    assert (world.running(), "ready" in world.bindings[KEY]["status"]) == ({}, False)


async def test_another_controllers_condition_of_that_name_is_kept():
    binding, theirs = web({"alder": 2}, counted("alder", 2)), {"type": "Running", "status": "False", "reason": "Mine"}
    binding["status"]["conditions"].append(theirs)

    assert (await settled(*FLEET, binding)).running() == theirs


async def test_a_scale_up_turns_it_false_in_the_same_write():
    world = await settled(FLEET[0], web({"alder": 2}, counted("alder", 2)))
    world.writes.clear()
    await world.ask(replicas=3)

    assert world.writes == ["decision"]
    assert (world.running()["message"], world.running()["observedGeneration"]) == ("2/3 ready; alder: 2 of 3 ready", 2)


async def test_a_cluster_that_is_not_ready_is_not_believed():
    world = await settled(*FLEET, web({"alder": 2}, counted("alder", 2), suspension={"scheduling": True}))
    world.apply(cluster("alder", status=DOWN))
    await world.settle()

    assert world.running()["reason"] == "ClusterNotReady"


@pytest.mark.parametrize("replicas", [4, 4000], ids=["placed", "failing"])
async def test_a_report_costs_no_turn_and_a_write_only_if_it_is_news(replicas):
    world = await settled(FLEET[0], web({"alder": 4}, counted("alder", 1, others=3), replicas=replicas))
    world.writes, world.turns = [], 0

    await world.report(counted("alder", 1, others=3, nodes={"a": 4}))
    assert world.writes == []
    await world.report(counted("alder", 2, others=2))
    assert (world.writes, world.turns) == (["running"], 0)


def job(previous, *reports, **fields):
    return web(previous, *reports, resource=JOB, **fields)


def edit(kind, key, patch):
    return lambda world: world.edit(kind, key, patch)


def drain(world):
    world.edit("Cluster", "alder", {"metadata": {"annotations": {"moorage.dev/cordoned": "1"}}})
    world.edit("ResourceBinding", KEY, {"metadata": {"annotations": {"moorage.dev/drain": "alder=1"}}})


UPSETS = {
    "its cluster is deleted": lambda world: world.delete("Cluster", "alder"),
    "a taint": edit("Cluster", "alder", {"spec": {"taints": EVICTING}}),
    "a drain": drain,
    "a rebalance": edit("ResourceBinding", KEY, {"metadata": {"annotations": {"moorage.dev/rebalance": "1"}}}),
    "a reschedule": edit("ResourceBinding", KEY, {"spec": {"rescheduleTriggeredAt": api.format_time(NOW)}}),
    "a scale-up": edit("ResourceBinding", KEY, {"spec": {"replicas": 9}}),
    "new rules": edit("ResourceBinding", KEY, {"spec": {"placement": {"clusterAffinity": {"exclude": ["alder"]}}}}),
}


@pytest.mark.parametrize("how", ["Complete", "Failed"])
@pytest.mark.parametrize("upset", UPSETS.values(), ids=UPSETS)
async def test_a_finished_job_stays_even_once_its_report_is_gone(upset, how):
    world = await settled(*FLEET, job({"alder": 4}))
    await world.report(ended("alder", how))
    await world.report()
    world.restart()
    upset(world)
    await world.settle()

    assert (world.placement(), world.condition()["reason"]) == ({"alder": 4}, "Success")
    assert world.running()["reason"] == ("Failed" if how == "Failed" else "Completed")


QUEUE = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "q"}, "spec": {"max": {"cpu": 4}}}


@pytest.mark.parametrize("cpu", [4, 100], ids=["room", "quota"])
async def test_finishing_wakes_whoever_waits(cpu):
    queued = {"scheduling": {"queue": "q"}} if cpu > 4 else {}
    world = await settled(
        cluster("alder", cpu), QUEUE, job({"alder": 4}, **queued), web({}, name="next", replicas=3, **queued)
    )
    assert world.placement("default/next") == {}

    await world.report(ended("alder"))

    assert world.placement("default/next") == {"alder": 3}
    assert world.objects["Queue"]["q"]["status"]["used"]["cpu"] == ("3" if queued else "0")


async def test_finishing_ends_a_promise():
    world = await settled(reported("alder", 4), job({}, replicas=4), web({}, name="next", replicas=3))
    await world.report(ended("alder"))

    assert world.placement("default/next") == {"alder": 3}


async def test_a_job_that_is_started_anew_holds_room_again():
    world = await settled(cluster("alder", 4), job({"alder": 4}, ended("alder")))
    await world.report(item("alder", active=4))
    world.apply(web({}, name="next", replicas=1))
    await world.settle()

    assert (world.placement("default/next"), world.notes()) == ({}, {})


PARTLY = {
    "divided": ({}, {"alder": 2, "cedar": 2}),
    "spread": ({"rules": spread(2, 2)}, {"alder": 2, "cedar": 2}),
    "copies": ({"strategy": "duplicated", "rules": spread(2, 2)}, {"alder": 2, "cedar": 2}),
}


@pytest.mark.parametrize(("fields", "expected"), PARTLY.values(), ids=PARTLY)
async def test_only_the_unfinished_part_fails_over(fields, expected):
    placed = {"alder": 2, "birch": 2}
    world = await settled(*FLEET, cluster("cedar"), job(placed, ended("alder"), item("birch", active=2), **fields))
    assert world.placement() == placed

    world.delete("Cluster", "birch")
    await world.settle()
    assert world.placement() == expected

    world.delete("Cluster", "alder")
    await world.settle()
    assert (world.placement(), world.condition()["reason"]) == (expected, "Success")


async def test_the_unfinished_part_is_preempted_and_still_owed():
    rude = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}
    small = [cluster("alder", 2), cluster("birch", 2)]
    world = await settled(
        *small, job({"alder": 2, "birch": 2}, ended("alder")), web({}, name="rude", replicas=4, **rude)
    )
    assert (world.placement(), world.placement("default/rude")) == ({"alder": 2}, {"alder": 2, "birch": 2})

    world.delete("ResourceBinding", "default/rude")
    await world.settle()
    assert world.placement() == {"alder": 2, "birch": 2}


async def test_a_finished_job_that_karmada_evicts_is_not_placed_again():
    task = {"fromCluster": "alder", "replicas": 4, "producer": "TaintManager", "reason": "TaintUntolerated"}
    binding = job({"alder": 4}, ended("alder"), gracefulEvictionTasks=[task])
    binding["status"]["clusters"] = []
    world = await settled(*FLEET, binding)
    await world.report()
    await world.ask(gracefulEvictionTasks=None)

    assert world.placement() == {}


async def test_a_finished_job_counts_for_its_gang_and_its_dependents():
    gang = {"gang": {"name": "g", "minMembers": 2}}
    late = web({}, name="late", replicas=4, scheduling=gang | {"dependsOn": [{"name": "web"}]})
    world = await settled(cluster("alder", 4), job({"alder": 4}, ended("alder"), scheduling=gang), late)

    assert world.placement("default/late") == {"alder": 4}
