import pytest

from moorage.controller.config.loader import load_configuration
from moorage.controller.config.profiles import enabled_plugins
from moorage.framework.extension.profile import validated_args
from moorage.plugins.presets import PRESETS
from tests.controller.config.support import HERE, OWN, kube, named, profile_of, write
from tests.repo import ROOT

SAMPLES = sorted((ROOT / "samples" / "config").glob("*.yaml"))


def running(profile):
    return {point: list(names) for point, names in profile.points.items() if names}


@pytest.mark.parametrize("preset", PRESETS)
def test_without_a_file_the_preset_runs_as_it_is(preset):
    configuration = load_configuration(None, preset=preset)

    [profile], settings = configuration.profiles, configuration.settings
    assert (profile.scheduler_name, profile.percentage_to_score) == ("default-scheduler", 100)
    assert running(profile) == running(PRESETS[preset])
    assert (profile.weights, profile.args) == (PRESETS[preset].weights, PRESETS[preset].args)
    assert (settings.initial_backoff, settings.max_backoff, settings.bind_timeout) == (1, 10, 100)
    assert set(configuration.leader_election.model_dump().values()) == {None}


def test_flags_apply_to_the_profiles_that_are_silent(tmp_path):
    path = write(tmp_path, {"profiles": [{}, {"schedulerName": "own", "preset": "default"}]})

    silent, own = load_configuration(path, preset="karmada", scheduler_name="flag").profiles

    assert (silent.scheduler_name, running(silent)) == ("flag", running(PRESETS["karmada"]))
    assert (own.scheduler_name, running(own)) == ("own", running(PRESETS["default"]))


def test_the_preset_flag_outranks_the_modes_default():
    by_mode = load_configuration(None, default_preset="karmada").profiles[0]
    by_flag = load_configuration(None, preset="default", default_preset="karmada").profiles[0]

    assert (running(by_mode), running(by_flag)) == (running(PRESETS["karmada"]), running(PRESETS["default"]))


@pytest.mark.parametrize("header", [OWN, *map(kube, ("v1beta2", "v1beta3", "v1"))], ids=lambda h: h["apiVersion"])
def test_kubes_spellings(tmp_path, caplog, header):
    body = """
        parallelism: 16
        podInitialBackoffSeconds: 2
        podMaxBackoffSeconds: 20
        bindTimeoutSeconds: 0.5
        percentageOfNodesToScore: 30
        leaderElection: {leaderElect: true, leaseDuration: 1m30s, retryPeriod: 500ms, renewDeadline: 0s,
                         resourceLock: leases, resourceName: ours, resourceNamespace: ""}
        clientConnection: {kubeconfig: /etc/kubeconfig, qps: 50, burst: 100, contentType: application/json}
        profiles:
        - {schedulerName: a, plugins: {multiPoint: {}, score: {enabled: null}}}
        - {schedulerName: b, percentageOfClustersToScore: 60}
        - {schedulerName: c, percentageOfNodesToScore: 0}
    """

    loaded = load_configuration(write(tmp_path, body, header))

    assert [profile.percentage_to_score for profile in loaded.profiles] == [30, 60, 100]
    assert (loaded.settings.initial_backoff, loaded.settings.max_backoff, loaded.settings.bind_timeout) == (2, 20, 0.5)
    assert loaded.leader_election.model_dump(exclude_none=True) == {
        "leader_elect": True,
        "lease_duration": 90,
        "retry_period": 0.5,
        "resource_lock": "leases",
        "resource_name": "ours",
    }
    connection = loaded.client_connection
    assert (connection.kubeconfig, connection.qps, connection.burst) == ("/etc/kubeconfig", 50, 100)
    assert caplog.messages == []


def test_only_v1beta2_leaves_a_plugin_in_place_when_it_is_enabled_again(tmp_path):
    *others, last = PRESETS["default"].points["filter"]
    plugins = {"filter": {"enabled": named(last)}}

    assert profile_of(tmp_path, kube("v1beta2"), plugins=plugins).points["filter"] == [*others, last]
    assert profile_of(tmp_path, kube("v1"), plugins=plugins).points["filter"] == [last, *others]


def test_multi_point_enables_a_class_wherever_it_can_serve(tmp_path):
    profile = profile_of(tmp_path, plugins={"multiPoint": {"enabled": named(f"{HERE}:Prepared")}})

    assert [point for point, names in profile.points.items() if "Prepared" in names] == ["preScore", "score"]


def test_weights(tmp_path):
    plugins = {
        "multiPoint": {"enabled": [{"name": "PodState", "weight": 2}, {"name": "FreeRoom", "weight": 7}]},
        "score": {"enabled": [{"name": "PodState", "weight": 5}, {"name": "ClusterLocality"}]},
    }

    assert profile_of(tmp_path, plugins=plugins).weights == {**PRESETS["default"].weights, "PodState": 5, "FreeRoom": 7}


def test_args_are_laid_over_the_presets(tmp_path):
    profile = profile_of(tmp_path, pluginConfig=[{"name": "TaintToleration", "args": {"evict": False}}])

    args = validated_args("", profile.registry["TaintToleration"], profile.args["TaintToleration"])
    assert (args.freeze, args.evict) == (True, False)


def test_the_file_outranks_an_adjusted_preset(tmp_path):
    evicting = {"schedulerName": "own", "pluginConfig": [{"name": "TaintToleration", "args": {"evict": True}}]}
    path = write(tmp_path, {"profiles": [{}, evicting]})

    loaded = load_configuration(path, adjust_preset=lambda p: p.with_args("TaintToleration", {"evict": False}))

    assert [profile.args["TaintToleration"]["evict"] for profile in loaded.profiles] == [False, True]


def test_disable_preemption(tmp_path):
    before = enabled_plugins(load_configuration(None).profiles[0])
    after = enabled_plugins(load_configuration(write(tmp_path, {"disablePreemption": True})).profiles[0])

    assert set(before) - set(after) - {"QueueReclaim"} == {"DefaultPreemption"}
    assert "QueueReclaim" not in after


NOTES = {
    "a field of kube's": ("metricsBindAddress: 127.0.0.1:1", "metricsBindAddress: is ignored. Use --metrics-bind"),
    "a disabled plugin for nodes": (
        "profiles: [{plugins: {score: {disabled: [{name: ImageLocality}]}}}]",
        "disabled[0]: is ignored: ImageLocality is a plugin for nodes.",
    ),
    "args of a plugin for nodes": (
        "profiles: [{pluginConfig: [{name: VolumeBinding, args: {shape: []}}]}]",
        "pluginConfig[0]: is ignored: VolumeBinding is a plugin for nodes.",
    ),
    "kube's args for preemption": (
        "profiles: [{pluginConfig: [{name: DefaultPreemption, args: "
        "{kind: DefaultPreemptionArgs, apiVersion: v1, minCandidateNodesAbsolute: 9}}]}]",
        "args.minCandidateNodesAbsolute: is ignored",
    ),
    "args of a plugin that is off": (
        f"profiles: [{{pluginConfig: [{{name: '{HERE}:Avoid'}}]}}]",
        "has no effect, as Avoid is not enabled",
    ),
    "a weight of zero": (
        "profiles: [{plugins: {score: {enabled: [{name: PodState, weight: 0}]}}}]",
        "weight: 0 counts as unset",
    ),
    "a weight on a filter": (
        "profiles: [{plugins: {filter: {enabled: [{name: TaintToleration, weight: 2}]}}}]",
        "weight: is ignored: only scores have weights.",
    ),
    "a score without its preScore": (
        f"profiles: [{{plugins: {{score: {{enabled: [{{name: '{HERE}:Prepared'}}]}}}}}}]",
        "Prepared also has a preScore step, which is off.",
    ),
}


@pytest.mark.parametrize(("body", "want"), NOTES.values(), ids=NOTES.keys())
def test_what_may_surprise_is_logged(tmp_path, caplog, body, want):
    load_configuration(write(tmp_path, body, kube()))

    [message] = caplog.messages
    assert "config.yaml:3: " in message
    assert want in message


def test_the_samples_load_without_a_note(caplog):
    assert [len(load_configuration(path).profiles) for path in SAMPLES] == [1, 1, 2]
    assert caplog.messages == []
