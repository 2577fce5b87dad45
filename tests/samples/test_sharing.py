"""The samples, through `moorage simulate`, as docs/sharing.md tells of them."""

from pathlib import Path

import pytest

from tests.repo import ROOT
from tests.rules.scarce import PREEMPTS, job, s18

GPU_TEAMS, THREE_TIER = ROOT / "samples" / "gpu-teams", ROOT / "samples" / "three-tier"


@pytest.fixture
def run(simulate):
    return lambda *arguments: simulate(*arguments, "-o", "json")


def totals(result):
    return {name: sum(targets.values()) for name, targets in result.placements.items()}


def test_research_borrows_and_product_takes_back(run):
    fleet, research, product = sorted(GPU_TEAMS.iterdir())
    training = {"pretraining-learner": 1, "pretraining-actors": 8}

    alone = run("-f", fleet, "-f", research)
    Path("running.json").write_text(alone.out)
    shared = run("-f", fleet, "-f", "running.json", "-f", product)

    assert totals(alone) == training | {"sweep": 16}
    assert totals(shared) == totals(run("-f", GPU_TEAMS)) == training | {"sweep": 4, "inference": 6}


def test_three_tiers_follow_their_volume(run):
    result = run("-f", THREE_TIER, "--config", THREE_TIER / "config" / "scheduler.yaml")

    assert result.placements == {
        "booking-data": {"paris-a": 0},
        "booking-db": {"paris-a": 1},
        "booking-api": {"paris-a": 3, "paris-b": 3},
        "booking-web": {"paris-b": 2, "milan": 2},
    }


@pytest.mark.parametrize(("disabled", "evicted"), [(False, ["low-a", "low-b"]), (True, [])])
def test_simulate_preempts_unless_that_is_disabled(run, disabled, evicted):
    cluster, *running = s18()
    for binding in running:
        binding["spec"]["clusters"] = [{"name": "alder", "replicas": 2}]
    header = "apiVersion: moorage.dev/v1alpha1\nkind: SchedulerConfiguration\n"
    Path("config.yaml").write_text(f"{header}disablePreemption: {str(disabled).lower()}\n")

    result = run([cluster, *running, job("high", 4, 100, **PREEMPTS)], "--config", "config.yaml")

    assert [name for name, reason in result.reasons.items() if reason == "Preempted"] == evicted
