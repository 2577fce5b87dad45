"""Placements that arrive from elsewhere, and a fleet that is not there yet."""

import json

import pytest

from moorage.framework import ClusterScore, Code, Diagnosis, FitError, Result, api
from moorage.framework.objects.policies import read_own_kind
from moorage.framework.testing import Simulation, a_binding, binding_object, cluster_object
from moorage.plugins.presets import PRESETS

PLACEMENT = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}
RUNNING = {"alder": 1, "birch": 5}


def imported():
    annotations = {"policy.karmada.io/applied-placement": json.dumps(PLACEMENT)}
    return binding_object(replicas=6, placement=PLACEMENT, previous=RUNNING, annotations=annotations)


def clusters():
    return [cluster_object(name, capacity={"pods": 10}) for name in RUNNING]


async def test_a_placement_outlasts_a_fleet_with_no_cluster_at_all():
    simulation = Simulation([PRESETS["default"]], now=0)
    simulation.apply(imported())
    await simulation.settle()
    assert (simulation.placement("default/web"), simulation.condition("default/web")["reason"]) == (
        RUNNING,
        "NoClusterFit",
    )

    simulation.apply(*clusters())
    await simulation.settle()
    assert (simulation.placement("default/web"), simulation.condition("default/web")["reason"]) == (RUNNING, "Success")


async def test_an_imported_placement_that_is_not_due_is_carried_over_for_good():
    simulation = Simulation([PRESETS["karmada"]], now=0)
    simulation.apply(*clusters(), imported())
    await simulation.settle()
    status = simulation.bindings["default/web"]["status"]
    assert (simulation.placement("default/web"), simulation.condition("default/web")["reason"]) == (RUNNING, "Success")
    assert status["conditions"][0]["observedGeneration"] == status["schedulerObservedGeneration"] == 1


def test_a_time_that_utc_cannot_express_is_invalid():
    assert "spec.rescheduleTriggeredAt" in a_binding(rescheduleTriggeredAt="9999-12-31T23:59:59-10:00").problem


def test_a_policy_with_a_malformed_selector_is_refused_by_field():
    policy = {"spec": {"selector": {"matchExpressions": [{"key": "team", "operator": "In"}]}}}
    with pytest.raises(api.InvalidObject, match=r"spec\.selector\.matchExpressions\[0\]\.values"):
        read_own_kind(api.SchedulingPolicy, policy)


def test_results_and_scores_can_be_built_by_hand():
    diagnosis = Diagnosis({"alder": None, "birch": Result.unschedulable("cluster(s) were full")})
    assert str(FitError(2, diagnosis)) == "0/2 clusters are available: 1 cluster(s) were full."
    assert ClusterScore("alder", 5).score == 5
    with pytest.raises(TypeError, match="several reasons"):
        Result(Code.UNSCHEDULABLE, "one", "two")
