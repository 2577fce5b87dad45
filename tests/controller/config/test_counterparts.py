"""Plugins and args of kube-scheduler and of scheduler-plugins that go by other names here."""

import pytest

from moorage.controller.config.profiles import enabled_plugins
from tests.controller.config.support import kube, named, profile_of

EVERY = named("*")
PACKS = {"strategy": "MostAllocated"}


def fit(**args):
    return [{"name": "NodeResourcesFit", "args": args}]


def ratio(*scores):
    shape = [{"utilization": 50 * index, "score": score} for index, score in enumerate(scores)]
    return {"type": "RequestedToCapacityRatio", "requestedToCapacityRatio": {"shape": shape}}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("Coscheduling", {"Gang"}),
        ("CapacityScheduling", {"QueueQuota", "QueueReclaim"}),
        ("NodeResourcesFit", {"ResourceFit", "FreeRoom"}),
        ("TopologicalSort", {"Dependencies"}),
        ("NetworkOverhead", {"NetworkCost"}),
    ],
)
@pytest.mark.parametrize("point", ["multiPoint", "postBind"])
def test_ours_are_enabled_at_all_their_points(tmp_path, theirs, ours, point):
    plain = profile_of(tmp_path, preset="karmada")
    spelt_out = profile_of(tmp_path, preset="karmada", plugins={"multiPoint": {"enabled": named(*ours)}})

    profile = profile_of(tmp_path, kube(), preset="karmada", plugins={point: {"enabled": named(theirs)}})

    assert set(enabled_plugins(profile)) - set(enabled_plugins(plain)) == ours
    assert [*map(set, profile.points.values())] == [*map(set, spelt_out.points.values())]


@pytest.mark.parametrize("version", ["v1beta1", "v1"])
def test_the_usual_file_for_gangs_changes_nothing(tmp_path, caplog, version):
    plugins = {point: {"enabled": named("Coscheduling")} for point in ("preFilter", "permit", "reserve", "postBind")}
    plugins["queueSort"] = {"enabled": named("Coscheduling"), "disabled": EVERY}
    config = [{"name": "Coscheduling", "args": {"permitWaitingTimeSeconds": 10}}]

    profile = profile_of(tmp_path, kube(version), plugins=plugins, pluginConfig=config)

    assert profile.points == profile_of(tmp_path).points
    [warning] = caplog.messages
    assert "permitWaitingTimeSeconds: is ignored. Set scheduling.gang.timeoutSeconds" in warning


def test_one_that_replaces_the_others_at_a_point_does_so(tmp_path):
    plugins = {"postFilter": {"enabled": named("CapacityScheduling"), "disabled": EVERY}}

    assert profile_of(tmp_path, kube(), plugins=plugins).points["postFilter"] == ["QueueReclaim"]


def test_disabling_follows_the_name_but_never_stops_room_being_counted(tmp_path):
    plugins = {"multiPoint": {"disabled": named("Coscheduling", "NodeResourcesFit")}}

    left = enabled_plugins(profile_of(tmp_path, kube(), plugins=plugins))

    assert set(enabled_plugins(profile_of(tmp_path))) - set(left) == {"Gang"}


def test_packing_as_v1beta1_spelt_it(tmp_path):
    score = {
        "disabled": named("NodeResourcesLeastAllocated"),
        "enabled": [{"name": "NodeResourcesMostAllocated", "weight": 5}],
    }

    profile = profile_of(tmp_path, kube("v1beta1"), plugins={"score": score})

    assert (profile.args["FreeRoom"], profile.weights["FreeRoom"]) == (PACKS, 5)


ARGS = {
    "a strategy": (fit(scoringStrategy={"type": "MostAllocated"}), "FreeRoom", PACKS, ""),
    "weights": (
        fit(scoringStrategy={"resources": [{"name": "cpu", "weight": 3}, {"name": "memory"}]}),
        "FreeRoom",
        {"resources": {"cpu": 3, "memory": 1}},
        "",
    ),
    "a rising shape": (fit(scoringStrategy=ratio(0, 4, 10)), "FreeRoom", PACKS, "only the two ends"),
    "a falling one": (fit(scoringStrategy=ratio(10, 0)), "FreeRoom", {"strategy": "LeastAllocated"}, "two ends"),
    "ignored resources": (fit(ignoredResources=["a.io/b"]), "ResourceFit", {"ignoredResources": ["a.io/b"]}, ""),
    "nonsense still loads": (fit(scoringStrategy={"type": [], "resources": 3}), "FreeRoom", {}, "is ignored"),
    "our own spelling wins": (
        [{"name": "FreeRoom", "args": PACKS}, *fit(scoringStrategy={"type": "LeastAllocated"})],
        "FreeRoom",
        PACKS,
        "",
    ),
}


@pytest.mark.parametrize(("config", "plugin", "want", "warning"), ARGS.values(), ids=ARGS)
def test_args(tmp_path, caplog, config, plugin, want, warning):
    assert profile_of(tmp_path, kube(), pluginConfig=config).args.get(plugin, {}) == want
    assert [warning in message for message in caplog.messages] == [True] * bool(warning)
