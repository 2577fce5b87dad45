"""Karmada's preemption, with a stand-in for the estimators' choice of victims."""

import pytest

from moorage.controller.modes.mode import KARMADA, STANDALONE
from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS
from tests.plugins.karmada.support import AGGREGATED, NOW, flagged, member, spread, term, workload

GATE = "PriorityBasedPreemptiveScheduling=true"
ONE_CLUSTER = AGGREGATED | spread(cluster=(1, 1))
SELECTOR = {"matchLabels": {"app": "x"}}
PREEMPTS = {"priority": 100, "preemptionPolicy": "PreemptLowerPriority"}
NO_ROOM = "failed to select clusters: no enough resource when selecting 1 clusters"
TASK = {
    "fromCluster": "a",
    "producer": "Scheduler",
    "reason": "BindingPreempted",
    "message": "Preempted by ResourceBinding default/high",
    "purgeMode": "Gracefully",
    "gracePeriodSeconds": 30,
    "replicas": 2,
}


class VictimSelector:
    """Selects the last candidates that have as many replicas on the cluster as the demand."""

    def __init__(self):
        self.calls = []
        self.answers = {}

    async def __call__(self, preemptor, cluster, demand, candidates):
        self.calls.append((cluster.name, demand.replicas, [candidate.name for candidate in candidates]))
        if cluster.name in self.answers:
            return self.answers[cluster.name]
        victims, remaining = [], list(candidates)
        while remaining and sum(victim.previous[cluster.name] for victim in victims) < demand.replicas:
            victims.append(remaining.pop())
        return victims if sum(victim.previous[cluster.name] for victim in victims) >= demand.replicas else None


def build_running(name, priority=1, clusters=None, *, created="2025-01-01T00:00:00Z", metadata=None, **fields):
    clusters = clusters or {"a": 2}
    placement = AGGREGATED | {"clusterAffinity": {"clusterNames": list(clusters)}}
    fields = {"podSelector": SELECTOR, "schedulePriority": {"priority": priority}} | fields
    binding = workload(sum(clusters.values()), placement, name, applied=placement, previous=clusters, **fields)
    binding["metadata"] |= {"creationTimestamp": created} | (metadata or {})
    return binding


def build_preemptor(replicas=2, placement=ONE_CLUSTER, name="high", **fields):
    return workload(replicas, placement, name, **{"schedulePriority": PREEMPTS} | fields)


async def simulate(*objects, gates=GATE, selector=None):
    selector = selector or VictimSelector()
    simulation = Simulation([flagged(gates=gates).with_args("KarmadaPreemption", {"selectVictims": selector})], NOW)
    simulation.selector = selector
    await apply_and_settle(simulation, *objects)
    return simulation


async def apply_and_settle(simulation, *objects):
    simulation.apply(*objects)
    await simulation.settle()
    assert simulation.faults == []


def list_victims(simulation):
    tasks = {key: obj["spec"].get("gracefulEvictionTasks", ()) for key, obj in simulation.bindings.items()}
    return sorted(key.partition("/")[2] for key in tasks if any(t["reason"] == "BindingPreempted" for t in tasks[key]))


def get_reason_and_message(simulation, name="high"):
    condition = simulation.condition(f"default/{name}")
    return condition["reason"], condition["message"]


async def test_a_victim_gets_a_task_and_the_preemptor_waits_for_its_room():
    simulation = await simulate(member("a", 0), build_running("low"), build_preemptor())

    assert simulation.bindings["default/low"]["spec"]["gracefulEvictionTasks"] == [TASK]
    assert (simulation.placement("default/low"), get_reason_and_message(simulation, "low")[0]) == ({}, "NoClusterFit")
    assert get_reason_and_message(simulation) == ("Unschedulable", "waiting for preemption on cluster a")

    simulation.edit("ResourceBinding", "default/low", {"spec": {"gracefulEvictionTasks": None}})
    await apply_and_settle(simulation, member("a", 2))

    assert (simulation.placement("default/high"), get_reason_and_message(simulation, "low")[0]) == (
        {"a": 2},
        "Unschedulable",
    )
    assert "nominated" not in simulation.bindings["default/high"]["status"]


@pytest.mark.parametrize("end", ["ready", "timeout"])
async def test_a_victim_is_kept_out_of_the_freed_room_until_the_preemptor_runs(end):
    simulation = await simulate(member("a", 0), build_running("low"), build_preemptor())
    simulation.edit("ResourceBinding", "default/low", {"spec": {"gracefulEvictionTasks": None}})
    await apply_and_settle(simulation, member("a", 2))
    await simulation.advance(290)
    assert (simulation.placement("default/high"), simulation.placement("default/low")) == ({"a": 2}, {})

    if end == "ready":
        report = {"clusterName": "a", "applied": True, "health": "Healthy", "status": {"readyReplicas": 2}}
        simulation.edit("ResourceBinding", "default/high", {"status": {"aggregatedStatus": [report]}})
        await apply_and_settle(simulation, member("a", 3))
    else:
        await simulation.advance(30)

    assert simulation.placement("default/low") == {"a": 2}


PREEMPTORS = {
    "a plain one": (build_preemptor(), GATE, ["low"]),
    "with stock gates": (build_preemptor(), "AllAlpha=true,AllBeta=true", ["low"]),
    "with one component": (
        build_preemptor(
            0,
            requests=None,
            components=[{"name": "only", "replicas": 2, "replicaRequirements": {"resourceRequest": {"cpu": 1}}}],
        ),
        f"{GATE},MultiplePodTemplatesScheduling=true",
        ["low"],
    ),
    "that is short when replicas are assigned": (
        build_preemptor(placement=AGGREGATED | spread(region=(1, 1), cluster=(1, 1))),
        GATE,
        ["low"],
    ),
    "without the gate": (build_preemptor(), "", []),
    "without priorities": (build_preemptor(), "AllAlpha=true,AllBeta=false", []),
    "without the policy": (build_preemptor(schedulePriority={"priority": 100}), GATE, []),
    "on several clusters": (build_preemptor(placement=AGGREGATED | spread(cluster=(1, 2))), GATE, []),
    "without a spread constraint": (build_preemptor(placement=AGGREGATED), GATE, []),
    "with terms": (build_preemptor(placement=ONE_CLUSTER | {"clusterAffinities": [term("x", "a")]}), GATE, []),
    "Duplicated": (build_preemptor(placement=spread(cluster=(1, 1))), GATE, []),
    "that every filter refuses": (
        build_preemptor(placement=ONE_CLUSTER | {"clusterAffinity": {"exclude": ["a"]}}),
        GATE,
        [],
    ),
    "that no eviction would fit": (build_preemptor(3), GATE, []),
}


@pytest.mark.parametrize(("preemptor", "gates", "expected"), PREEMPTORS.values(), ids=PREEMPTORS)
async def test_who_preempts(preemptor, gates, expected):
    simulation = await simulate(member("a", 0, region="east"), build_running("low"), preemptor, gates=gates)

    assert list_victims(simulation) == expected


async def test_nobody_is_preempted_without_an_estimator():
    simulation = Simulation([flagged(gates=GATE)], NOW)

    await apply_and_settle(simulation, member("a", 0), build_running("low"), build_preemptor())

    assert (list_victims(simulation), get_reason_and_message(simulation)) == ([], ("Unschedulable", NO_ROOM))


OTHER_TASK = {"fromCluster": "a", "producer": "TaintManager", "reason": "TaintUntolerated"}
CANDIDATES = {
    "an equal priority": ({"priority": 100}, False),
    "another namespace": ({"namespace": "other"}, False),
    "no pod selector": ({"podSelector": None}, False),
    "an empty pod selector": ({"podSelector": {}}, False),
    "being deleted": ({"metadata": {"deletionTimestamp": "2025-01-01T00:00:00Z"}}, False),
    "preserved resources": ({"preserveResourcesOnDeletion": True}, False),
    "suspended scheduling": ({"suspension": {"scheduling": True}}, False),
    "suspended dispatching": ({"suspension": {"dispatching": True}}, False),
    "suspended dispatching there": ({"suspension": {"dispatchingOnClusters": {"clusterNames": ["a"]}}}, False),
    "an eviction task there": ({"gracefulEvictionTasks": [OTHER_TASK]}, False),
    "suspended dispatching elsewhere": ({"suspension": {"dispatchingOnClusters": {"clusterNames": ["b"]}}}, True),
    "an eviction task elsewhere": ({"gracefulEvictionTasks": [OTHER_TASK | {"fromCluster": "b"}]}, True),
    "another scheduler": ({"schedulerName": "other"}, True),
}


@pytest.mark.parametrize(("fields", "is_victim"), CANDIDATES.values(), ids=CANDIDATES)
async def test_who_may_be_a_victim(fields, is_victim):
    simulation = await simulate(member("a", 0), build_running("low", **fields), build_preemptor())

    assert list_victims(simulation) == ["low"] * is_victim


async def test_candidates_go_by_priority_then_age_then_name():
    running = [
        build_running("a-new", 5, created="2025-02-01T00:00:00Z"),
        build_running("b-lowest", 1),
        build_running("c-old", 5),
        build_running("d-old", 5),
        build_running("e-highest", 9, created="2025-03-01T00:00:00Z"),
    ]

    simulation = await simulate(member("a", 0), *running, build_preemptor(3))

    assert simulation.selector.calls == [("a", 3, ["e-highest", "c-old", "d-old", "a-new", "b-lowest"])]
    assert list_victims(simulation) == ["a-new", "b-lowest"]


@pytest.mark.parametrize(
    ("answers", "asked", "expected"),
    [({}, "b", ["on-b"]), ({"b": None}, "ba", ["on-a"]), ({"b": []}, "b", [])],
    ids=["the roomier cluster first", "the next if it cannot be cleared", "nothing if no victim is needed"],
)
async def test_the_order_of_clusters(answers, asked, expected):
    selector = VictimSelector()
    selector.answers = answers
    running = build_running("on-a"), build_running("on-b", clusters={"b": 2})

    simulation = await simulate(member("a", 0), member("b", 1), *running, build_preemptor(), selector=selector)

    assert ("".join(call[0] for call in selector.calls), list_victims(simulation)) == (asked, expected)


async def test_the_demand_excludes_replicas_that_are_there_and_a_victim_keeps_its_other_clusters():
    victim = build_running("low", clusters={"a": 2, "b": 3})
    preemptor = build_preemptor(5, applied=ONE_CLUSTER, previous={"a": 3})

    simulation = await simulate(member("a", 0), member("b", 0), victim, preemptor)

    assert simulation.selector.calls == [("a", 2, ["low"])]
    assert (simulation.placement("default/low"), simulation.placement("default/high")) == ({"b": 3}, {"a": 3})


@pytest.mark.parametrize(("priority", "expected"), [(1, {}), (100, {}), (101, {"a": 1})])
async def test_the_claim_is_rounded_up_and_counts_against_equal_and_lower_priorities(priority, expected):
    simulation = await simulate(member("a", 0), build_running("low", clusters={"a": 9}), build_preemptor(9))

    # Of the 8 free cpus, the claim takes all.
    other = workload(1, AGGREGATED, "other", requests={"cpu": 4}, schedulePriority={"priority": priority})
    await apply_and_settle(simulation, member("a", 8), other)

    assert simulation.placement("default/other") == expected


async def test_one_claim_stops_a_second_preemption_for_ten_minutes_also_after_a_restart():
    simulation = await simulate(member("a", 0), build_running("low"), build_running("mid", 2), build_preemptor())

    simulation.restart()
    await simulation.advance(599)
    assert list_victims(simulation) == ["low"]

    await simulation.advance(1)
    assert list_victims(simulation) == ["low", "mid"]


def build_waiting_preemptor(since):
    """Returns a preemptor as karmada-scheduler leaves it after evicting for it."""
    condition = {"type": "Scheduled", "status": "False", "reason": "Unschedulable", "lastTransitionTime": since}
    return build_preemptor(status={"conditions": [condition | {"message": "waiting for preemption on cluster a"}]})


TAKEOVERS = {
    "it has just begun": ("2025-06-15T15:06:30Z", [], []),
    "its victim still has the task": ("2025-01-01T00:00:00Z", [TASK], []),
    "only an old message is left": ("2025-01-01T00:00:00Z", [], ["mid"]),
}


@pytest.mark.parametrize("preset", ["karmada", "default"])
@pytest.mark.parametrize(("since", "tasks", "expected"), TAKEOVERS.values(), ids=TAKEOVERS)
async def test_a_preemption_that_karmada_scheduler_began_is_not_repeated(preset, since, tasks, expected):
    summary = {"allocatable": {"cpu": "4", "pods": "100"}, "allocated": {"cpu": "4"}}
    cluster = member("a", summary=summary, annotations={"moorage.dev/usage": "Reported"})
    evicted = workload(2, AGGREGATED, "evicted", gracefulEvictionTasks=tasks)
    objects = cluster, evicted, build_running("mid"), build_waiting_preemptor(since)

    simulation = await simulate(*objects) if preset == "karmada" else Simulation([PRESETS["default"]], NOW)
    await apply_and_settle(simulation, *(objects if preset == "default" else ()))
    await simulation.advance(60)

    assert ["mid"] * (not simulation.placement("default/mid")) == expected


async def test_two_preemptors_get_different_victims_and_do_not_block_each_other():
    preemptors = build_preemptor(), build_preemptor(name="second")
    simulation = await simulate(member("a", 0), build_running("low"), build_running("mid", 2), *preemptors)
    assert list_victims(simulation) == ["low", "mid"]

    await apply_and_settle(simulation, member("a", 2))
    assert (simulation.placement("default/high"), simulation.placement("default/second")) == ({"a": 2}, {})

    await apply_and_settle(simulation, member("a", 4))

    assert (simulation.placement("default/high"), simulation.placement("default/second")) == ({"a": 2}, {"a": 2})


@pytest.mark.parametrize("spec", [{"preserveResourcesOnDeletion": True}, {"schedulePriority": {"priority": 1000}}])
async def test_a_victim_that_is_edited_while_the_nomination_is_written_is_judged_again(spec):
    simulation = await simulate(member("a", 0), build_running("low"), build_running("mid", 2))

    def edit_victim(update):
        if update.record.nomination and not edited:
            edited.append(simulation.edit("ResourceBinding", "default/low", {"spec": spec}))

    edited = []
    simulation.apply(build_preemptor())
    await simulation.settle(on_write=edit_victim)

    assert list_victims(simulation) == ["mid"]


async def test_a_preemptor_that_has_turned_invalid_evicts_nobody():
    victim = {"namespace": "default", "name": "low", "uid": "low-uid", "keep": []}
    nominated = {"clusters": [{"name": "a", "replicas": 2}], "expires": "2025-06-15T15:10:00Z", "victims": [victim]}
    preemptor = build_preemptor(-1, status={"clusters": [], "nominated": nominated})

    simulation = await simulate(member("a", 0), build_running("low", metadata={"uid": "low-uid"}), preemptor)
    await simulation.advance(3600)

    assert (get_reason_and_message(simulation)[0], simulation.placement("default/low")) == ("InvalidSpec", {"a": 2})


async def test_the_claim_does_not_grow_when_the_preemptor_is_scaled_up():
    simulation = await simulate(member("a", 0), build_running("low"), build_preemptor())

    simulation.edit("ResourceBinding", "default/high", {"spec": {"replicas": 5000}})
    await apply_and_settle(simulation, member("a", 3), workload(1, AGGREGATED, "other"))

    assert simulation.placement("default/other") == {"a": 1}


@pytest.mark.parametrize(("mode", "expected"), [(KARMADA, True), (STANDALONE, False)], ids=["karmada", "standalone"])
def test_it_runs_only_where_eviction_tasks_are_served(mode, expected):
    (profile,) = mode.configuration(None, "karmada").profiles

    assert ("KarmadaPreemption" in profile.points["postFilter"]) is expected


@pytest.mark.parametrize("change", ["deleted", "being deleted", "scaled back", "its cluster is refused"])
async def test_the_claim_ends_with_its_need(change):
    preemptor = build_preemptor(9, applied=ONE_CLUSTER, previous={"a": 1})
    simulation = await simulate(member("a", 0), build_running("low", clusters={"a": 8}), preemptor)
    await apply_and_settle(simulation, member("a", 1), workload(1, AGGREGATED, "other"))
    assert simulation.placement("default/other") == {}

    if change == "deleted":
        simulation.delete("ResourceBinding", "default/high")
    elif change == "being deleted":
        simulation.edit("ResourceBinding", "default/high", {"metadata": {"deletionTimestamp": "2025-01-01T00:00:00Z"}})
    else:
        spec = {"replicas": 1} if change == "scaled back" else {"placement": {"clusterAffinity": {"exclude": ["a"]}}}
        simulation.edit("ResourceBinding", "default/high", {"spec": spec})
    await simulation.settle()

    assert simulation.placement("default/other") == {"a": 1}
