"""Losing clusters, and what is reported of it."""

import random

import pytest

from moorage.controller.output import progress
from moorage.framework.testing import binding_object
from tests.controller.commands.simulate.support import cluster, divided, fleet, reporting, shop
from tests.nodes import pods, pool, pooled


def test_a_lost_cluster_shows_moves_casualties_and_use(simulate):
    run = simulate(shop(), "--without-cluster", "alder", "--require-all")

    assert run.code == 1
    assert run.lines[:8] == [
        "Without cluster alder: of 2 bindings, 1 would move, 1 would no longer fit.",
        "",
        "Moves",
        "BINDING FROM TO",
        "default/web alder=2 birch=1,cedar=1",
        "",
        "No longer fits",
        "default/db: NoClusterFit (4 of 4 replicas missing)",
    ]
    assert run.lines[-4:] == [
        "CLUSTER REGION CPU BINDINGS",
        "alder west was 60% was 2 lost",
        "birch west 20% -> 30% 1",
        "cedar east 20% -> 25% 1",
    ]


@pytest.mark.parametrize("preset", ["default", "karmada"])
def test_no_replica_stays_in_a_lost_region(simulate, preset):
    clusters = [reporting("alder", 10), reporting("birch", 10), reporting("cedar", 10, region="east")]
    bindings = [divided("fits", 3), divided("too-large", 21), binding_object("copies", replicas=1, placement={})]

    run = simulate(clusters, bindings, "--preset", preset, "--without-region", "west", "-o", "json")

    assert run.placements == {"fits": {"cedar": 3}, "too-large": {"cedar": 7}, "copies": {"cedar": 1}}
    assert run.reasons == {"fits": "Success", "too-large": "Unschedulable", "copies": "Success"}


def test_a_binding_that_nothing_will_move_is_a_casualty(simulate):
    other = divided("other", 4, previous={"alder": 3, "birch": 1}, schedulerName="other")

    run = simulate(fleet(), [other], "--without-cluster", "alder")

    assert run.lines[2:4] == ["No longer fits", "default/other: NotDecided (3 of 4 replicas missing)"]


def test_a_cluster_that_reports_its_use_is_not_counted_twice(simulate):
    clusters = [reporting("alder", 10, allocated=5), reporting("birch", 10, allocated=4)]
    for each in clusters:
        each["metadata"]["annotations"] = {"moorage.dev/usage": "Reported"}

    run = simulate(clusters, [divided("web", 5, previous={"alder": 2, "birch": 3})], "--without-cluster", "alder")

    assert run.lines[-1].startswith("birch west 40% -> 60% ")


def test_overcommitment_that_a_preset_allows_is_pointed_out(simulate):
    clusters = [reporting("alder", 10, 8), reporting("birch", 10)]
    bindings = [divided(name, 8, previous={"alder": 8}) for name in ("web", "api")]

    run = simulate(clusters, bindings, "--preset", "karmada", "--without-cluster", "alder")

    assert run.lines[:2] == [
        "Without cluster alder: of 2 bindings, 2 would move.",
        "1 cluster would be filled past 100%.",
    ]


def test_the_table_shows_what_an_edit_moves(simulate):
    run = simulate(fleet(), [divided("web", 2, only=["birch"], previous={"alder": 2})])

    assert run.lines[:2] == ["BINDING REASON CLUSTERS WAS", "default/web Success birch=2 alder=2"]


def test_failures_are_ranked_worst_first(simulate):
    run = simulate(shop(), [divided("big", 14), divided("never", 99)], "--each-failure", "region")

    assert run.lines[:6] == [
        "The fleet survives 0 of 2 region failures.",
        "Unplaced even with no such failure, and not counted: 1 binding.",
        "",
        "REGION SURVIVED UNPLACED REPLICAS LOST MOVED",
        "west no 2 8 1",
        "east no 1 8 1",
    ]


@pytest.mark.parametrize(("replicas", "code"), [(20, 0), (21, 1)])
def test_require_all_covers_each_failure(simulate, replicas, code):
    assert simulate(fleet(), [divided("web", replicas)], "--each-failure", "cluster", "--require-all").code == code


@pytest.mark.parametrize("preset", ["default", "karmada"])
def test_each_failure_agrees_with_losing_that_cluster_alone(simulate, preset):
    dice = random.Random(7)
    names = [f"c{number}" for number in range(5)]
    objects = [reporting(name, dice.randint(10, 30)) for name in names]
    objects += [
        divided(f"b{number}", dice.randint(2, 14), only=dice.sample(names, 1 + bool(number))) for number in range(12)
    ]
    settled = simulate(objects, "--preset", preset, "-o", "json")

    failures = simulate(objects, "--preset", preset, "--each-failure", "cluster", "-o", "json").json["failures"]

    assert sorted(failure["name"] for failure in failures) == names
    assert not all(failure["survived"] for failure in failures)
    for failure in failures:
        alone = simulate(objects, "--preset", preset, "--without-cluster", failure["name"], "-o", "json")
        changed = [name for name, targets in alone.placements.items() if targets != settled.placements[name]]
        broken = [f"default/{name}" for name in changed if alone.reasons[name] != "Success"]
        assert [each["binding"] for each in failure["unplaced"]] == broken
        assert failure["movedBindings"] == len(changed) - len(broken)


@pytest.mark.parametrize("seed", [3, 23])
def test_each_failure_finds_the_same_gaps_on_nodes_as_that_loss_alone(simulate, seed):
    dice = random.Random(seed)
    objects = [pooled(pool(3, 8), name=name) for name in ("alder", "birch", "cedar")]
    for number in range(9):
        binding = divided(f"b{number}", dice.randint(1, 3))
        binding["spec"] |= pods(dice.randint(1, 6))
        objects.append(binding)

    failures = simulate(objects, "--each-failure", "cluster", "-o", "json").json["failures"]

    assert any(failure["unplaced"] for failure in failures)
    for failure in failures:
        alone = simulate(objects, "--without-cluster", failure["name"], "-o", "json").items
        for each in failure["unplaced"]:
            status = alone[each["binding"].removeprefix("default/")]["status"]
            assert each["message"] == status["conditions"][-1]["message"]


def test_a_long_list_is_cut_and_says_so(simulate):
    bindings = [divided(f"b{number}", 1, previous={"alder": 1}) for number in range(45)]

    run = simulate([cluster("alder", 99), cluster("birch", 99)], bindings, "--without-cluster", "alder")

    assert "... and 5 more; --report FILE.html has them all" in run.lines


@pytest.mark.parametrize("on_terminal", [False, True], ids=["in a log", "on a terminal"])
def test_a_long_run_shows_progress(simulate, monkeypatch, on_terminal):
    for wait in ("QUIET_SECONDS", "LOG_SECONDS", "REDRAW_SECONDS"):
        monkeypatch.setattr(progress, wait, 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: on_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("TTY_COMPATIBLE", raising=False)
    monkeypatch.delenv("TTY_INTERACTIVE", raising=False)

    run = simulate(shop(), "--each-failure", "cluster", "-o", "json")

    assert "Losing each cluster" in run.err
    assert ("2/3" if on_terminal else "2 of 3") in run.err
    assert len(run.json["failures"]) == 3
