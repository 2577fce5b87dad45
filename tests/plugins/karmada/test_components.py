"""The component list in a cluster entry. The answers in SCALING are those of karmada-scheduler v1.20.0."""

import pytest

from moorage.plugins.presets import PRESETS
from tests.plugins.karmada.recorded import answer
from tests.plugins.karmada.support import AGGREGATED, SETS, flagged, member, spread, workload

ONE_CLUSTER = spread(cluster=(1, 1))
PACKED = AGGREGATED | ONE_CLUSTER
SUCCEEDED = {"type": "Scheduled", "status": "True", "reason": "Success", "lastTransitionTime": "2025-01-01T00:00:00Z"}
RESCHEDULE = {"rescheduleTriggeredAt": "2025-06-01T00:00:00Z"}
PROFILES = {"karmada": SETS, "default": PRESETS["default"]}


def build_list(worker_count):
    return [{"name": "master", "replicas": 1}, {"name": "worker", "replicas": worker_count}]


def build_components(worker_count):
    return [part | {"replicaRequirements": {"resourceRequest": {"cpu": "1"}}} for part in build_list(worker_count)]


def build_job(worker_count, placement=PACKED, name="web", **fields):
    return workload(0, placement, name, requests=None, components=build_components(worker_count), **fields)


def build_placed_job(worker_count, placement=PACKED, stored_list=build_list(8), **fields):  # noqa: B008
    """Returns a job that karmada-scheduler placed on `a` with `stored_list`."""
    entry = {"name": "a"} | ({"components": stored_list} if stored_list else {})
    status = {"conditions": [SUCCEEDED | {"message": ""}], "lastScheduledTime": "2025-01-01T00:00:00Z"}
    return build_job(worker_count, placement, applied=placement, clusters=[entry], status=status, **fields)


def build_reported_member(name, free_cpu):
    summary = {"allocatable": {"cpu": str(free_cpu + 9), "pods": "1000"}, "allocated": {"cpu": "9"}}
    return member(name, summary=summary, annotations={"moorage.dev/usage": "Reported"})


def get_result(fleet, name="web"):
    """Returns the reason, and each cluster's worker count, which is None where the entry has no list."""
    binding = fleet.binding(name)
    entries = binding["status"].get("clusters", binding["spec"].get("clusters"))
    workers = {
        entry["name"]: entry["components"][1]["replicas"] if "components" in entry else None for entry in entries
    }
    return answer(binding)["reason"], workers


# The job, the free cpus of a and b, and the result.
SCALING = {
    "growth that fits": (build_placed_job(10), 2, 100, ("Success", {"a": 10})),
    "growth that does not fit moves": (build_placed_job(11), 2, 100, ("Success", {"b": 11})),
    "growth that fits nowhere": (build_placed_job(20), 2, 3, ("Unschedulable", {"a": 8})),
    "another cluster needs the whole set": (build_placed_job(20), 2, 20, ("Unschedulable", {"a": 8})),
    "shrinking needs no room": (build_placed_job(4), 0, 100, ("Success", {"a": 4})),
    "a reschedule stays": (build_placed_job(8, **RESCHEDULE), 2, 100, ("Success", {"a": 8})),
    "a reschedule in a full fleet": (build_placed_job(8, **RESCHEDULE), 0, 0, ("Success", {"a": 8})),
}
KARMADA_ONLY = {
    "Duplicated checks no room": (build_placed_job(20, ONE_CLUSTER), 2, 100, ("Success", {"a": 20})),
    "without a list it is not due": (build_placed_job(20, stored_list=None), 2, 100, ("Success", {"a": None})),
    "a new component is growth": (build_placed_job(8, stored_list=build_list(8)[:1]), 7, 9, ("Success", {"b": 8})),
    "a removed component makes it due": (
        build_placed_job(8, stored_list=[*build_list(8), {"name": "old", "replicas": 1}]),
        0,
        0,
        ("Success", {"a": 8}),
    ),
}


@pytest.mark.parametrize("name", SCALING | KARMADA_ONLY)
def test_scaling_under_the_karmada_preset(fleet_of, name):
    job, free_on_a, free_on_b, expected = (SCALING | KARMADA_ONLY)[name]

    fleet = fleet_of(build_reported_member("a", free_on_a), build_reported_member("b", free_on_b), job, profile=SETS)

    assert get_result(fleet) == expected
    if expected[0] == "Success" and expected[1] != {"a": None}:
        assert fleet.binding()["status"]["clusters"][0]["components"] == build_list(*expected[1].values())
    else:
        assert fleet.binding()["status"].get("schedulerObservedGeneration", 0) == (expected[0] == "Success")


@pytest.mark.parametrize(
    ("worker_count", "expected"), [(10, ("Success", {"a": 10})), (20, ("Unschedulable", {"a": 8}))]
)
def test_the_default_preset_counts_growth_from_a_list_that_karmada_stored(fleet_of, worker_count, expected):
    clusters = build_reported_member("a", 2), build_reported_member("b", 3)

    assert get_result(fleet_of(*clusters, build_placed_job(worker_count), profile=PRESETS["default"])) == expected


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_the_list_follows_a_new_job_through_scaling_and_failover(fleet_of, profile):
    fleet = fleet_of(member("a", 100), member("b", 50), build_job(4), profile=profile)
    assert fleet.binding()["status"]["clusters"] == [{"name": "a", "components": build_list(4)}]

    fleet.edit(components=build_components(6))
    assert get_result(fleet) == ("Success", {"a": 6})

    task = {"fromCluster": "a", "producer": "TaintManager", "reason": "TaintUntolerated", "purgeMode": "Directly"}
    fleet.edit(gracefulEvictionTasks=[task], status={"clusters": []})
    assert get_result(fleet) == ("Success", {"b": 6})


WITHOUT_A_LIST = {
    "the gate is off": (flagged(), build_job(4)),
    "it may be on several clusters": (SETS, build_job(4, {})),
    "it has one component": (SETS, workload(0, PACKED, requests=None, components=build_components(4)[:1])),
}


@pytest.mark.parametrize(("profile", "job"), WITHOUT_A_LIST.values(), ids=WITHOUT_A_LIST)
def test_no_list_is_written(fleet_of, profile, job):
    assert get_result(fleet_of(member("a"), job, profile=profile)) == ("Success", {"a": None})


def test_overcommit_protection_assumes_the_whole_set_after_it_is_scaled(fleet_of):
    profile = flagged(gates="MultiplePodTemplatesScheduling=true,SchedulingOvercommitProtection=true")
    fleet = fleet_of(build_reported_member("a", 12), build_placed_job(9), profile=profile)

    fleet.apply(build_job(2, name="three-pods"))
    fleet.apply(build_job(1, name="two-pods"))

    assert (get_result(fleet, "three-pods")[0], get_result(fleet, "two-pods")[0]) == ("Unschedulable", "Success")
