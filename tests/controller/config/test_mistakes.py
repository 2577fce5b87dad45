import pytest

from moorage.controller.config.loader import load_configuration
from moorage.controller.errors import UserError
from tests.controller.config.support import HERE, write


def enabling(name, point="filter"):
    return f"profiles:\n- plugins:\n    {point}:\n      enabled:\n      - name: '{name}'"


def configuring(name, args):
    return f"profiles:\n- pluginConfig:\n  - name: {name}\n    args:\n      {args}"


def extending(fields):
    return f"extenders:\n- {{urlPrefix: 'https://127.0.0.1', {fields}}}"


ENABLED = "7: profiles[0].plugins.filter.enabled[0]: "
ARGS = "7: profiles[0].pluginConfig[0].args."

CASES = {
    "a misspelt field": ("profile: []", "3: profile: unknown field. Did you mean 'profiles'?"),
    "a misspelt point": (
        enabling("PodState", "scores"),
        "5: profiles[0].plugins.scores: unknown field. Did you mean 'score'?",
    ),
    "a misspelt plugin": (
        enabling("TaintTolerations"),
        ENABLED + "no plugin is named 'TaintTolerations'. Did you mean 'TaintToleration'?",
    ),
    "a misspelt disabled plugin": (
        "profiles: [{plugins: {score: {disabled: [{name: PodStat}]}}}]",
        "3: profiles[0].plugins.score.disabled[0]: no plugin is named 'PodStat'. Did you mean 'PodState'?",
    ),
    "a misspelt preset": (
        "profiles: [{preset: karmda}]",
        "3: profiles[0].preset: no preset is named 'karmda'. Did you mean 'karmada'?",
    ),
    "a misspelt arg": (
        configuring("FreeRoom", "stratgy: MostAllocated"),
        ARGS + "stratgy: unknown arg. Did you mean 'strategy'?",
    ),
    "a misspelt key inside an arg": (
        configuring("ClusterProperty", "properties: [{key: price, prefr: Low}]"),
        ARGS + "properties[0].prefr: unknown field. Did you mean 'prefer'?",
    ),
    "a wrong arg": (
        configuring("FreeRoom", "strategy: Most"),
        ARGS + "strategy: must be 'LeastAllocated' or 'MostAllocated', found 'Most'",
    ),
    "args for a plugin without any": (configuring("PodState", "a: 1"), ARGS + "a: unknown arg. The plugin takes none."),
    "an arg that only code may set": (configuring("DefaultPreemption", "reviewers: []"), ARGS + "reviewers: unknown"),
    "a missing arg": (enabling("ClusterProperty", "score"), "4: profiles[0]: plugin ClusterProperty: args.properties"),
    "a plugin at the wrong point": (enabling("PodState"), ENABLED + "PodState cannot serve filter. It serves score."),
    "a plugin for nodes": (enabling("NodePorts"), ENABLED + "NodePorts is a plugin for nodes."),
    "enabling a star": (enabling("*"), ENABLED + "'*' can only be disabled."),
    "a plugin twice": (
        enabling("PodState", "score") + "\n      - name: PodState",
        "8: profiles[0].plugins.score.enabled[1]: PodState is listed twice",
    ),
    "a bare name for an entry": (
        "profiles: [{plugins: {score: {enabled: [PodState]}}}]",
        "3: profiles[0].plugins.score.enabled[0]: must be an object, found 'PodState'",
    ),
    "a missing module": (enabling("nowhere:Plugin"), ENABLED + "cannot load nowhere:Plugin: ModuleNotFoundError"),
    "a missing class": (enabling(f"{HERE}:Nope"), ENABLED + f"cannot load {HERE}:Nope: AttributeError"),
    "a dot for the colon": (enabling(f"{HERE}.Avoid"), ENABLED + "a class is named as package.module:Class"),
    "a function": (enabling(f"{HERE}:named"), ENABLED + f"{HERE}:named must be a class"),
    "a class that is no plugin": (enabling(f"{HERE}:Idle"), ENABLED + f"{HERE}:Idle has the method of no extension"),
    "a name that is taken": (
        enabling(f"{HERE}:Impostor"),
        ENABLED + f"{HERE}:Impostor: the name 'TaintToleration' is taken (built in).",
    ),
    "a wrong signature": (
        enabling(f"{HERE}:WrongSignature"),
        "4: profiles[0]: plugin WrongSignature: must have filter(self, state, binding, cluster), found",
    ),
    "a constructor that raises": (
        enabling(f"{HERE}:FailsToStart", "multiPoint"),
        "4: profiles[0]: plugin FailsToStart: could not be built",
    ),
    "nothing left to assign": (
        "profiles: [{plugins: {assign: {disabled: [{name: '*'}]}}}]",
        "3: profiles[0]: profile default-scheduler: needs a plugin at assign",
    ),
    "profiles that sort differently": (
        f"profiles:\n- schedulerName: a\n- plugins: {{queueSort: {{enabled: [{{name: '{HERE}:Newest'}}]}}}}",
        "5: profiles[1]: profiles: share one queue",
    ),
    "two profiles of one name": (
        "profiles:\n- {}\n- schedulerName: default-scheduler",
        "5: profiles[1].schedulerName: an earlier profile is named default-scheduler.",
    ),
    "both spellings": (
        "percentageOfClustersToScore: 5\npercentageOfNodesToScore: 5",
        "4: percentageOfNodesToScore: is another spelling of percentageOfClustersToScore.",
    ),
    "too high a percentage": ("percentageOfNodesToScore: 101", "3: percentageOfNodesToScore: must be at most 100"),
    "no backoff": ("initialBackoffSeconds: 0", "3: initialBackoffSeconds: must be a number of seconds above 0"),
    "a backoff that shrinks": (
        "maxBackoffSeconds: 0.5",
        "1: initialBackoffSeconds must not be above maxBackoffSeconds",
    ),
    "a duration without a unit": (
        "leaderElection: {leaseDuration: 15}",
        "3: leaderElection.leaseDuration: must be a duration such as 500ms, 15s or 1m30s, found 15",
    ),
    "an extender without a verb": (extending("weight: 1"), "4: extenders[0]: needs a filterVerb"),
    "a scorer without a weight": (extending("prioritizeVerb: p"), "4: extenders[0].weight: must be at least 1"),
    "a URL without a scheme": (
        "extenders: [{urlPrefix: 'localhost:80', filterVerb: f}]",
        "3: extenders[0].urlPrefix: must be a URL",
    ),
    "TLS that would go unused": (
        "extenders: [{urlPrefix: 'http://127.0.0.1', filterVerb: f, enableHTTPS: true}]",
        "3: extenders[0].urlPrefix: must start with https://",
    ),
    "a missing CA": (
        extending("filterVerb: f, tlsConfig: {caFile: /nowhere.crt}"),
        "4: extenders[0].tlsConfig: needs readable PEM certificates",
    ),
    "a certificate without its key": (
        extending("filterVerb: f, tlsConfig: {certFile: a.crt}"),
        "4: extenders[0].tlsConfig: a client certificate and its key must be given together",
    ),
    "two binders": (
        extending("bindVerb: b") + "\n- {urlPrefix: 'http://127.0.0.1', bindVerb: b}",
        "5: extenders[1].bindVerb: only one extender may bind",
    ),
}


def error_of(path, **flags):
    with pytest.raises(UserError) as caught:
        load_configuration(path, **flags)
    return str(caught.value)


@pytest.mark.parametrize(("body", "want"), CASES.values(), ids=CASES.keys())
def test_a_mistake_is_located(tmp_path, body, want):
    path = write(tmp_path, body)

    assert error_of(path).removeprefix(f"{path}:")[: len(want)] == want


@pytest.mark.parametrize(
    ("fields", "want"),
    [
        ("urlPrefix: 'http://me:hunter2@x:99999'", "urlPrefix: must be a URL"),
        (
            "urlPrefix: 'https://127.0.0.1', tlsConfig: {keyData: hunter2}",
            "keyData: must be PEM text encoded in base64",
        ),
    ],
)
def test_an_error_quotes_no_secret(tmp_path, fields, want):
    error = error_of(write(tmp_path, f"extenders: [{{filterVerb: f, {fields}}}]"))

    assert (want in error, "hunter2" in error) == (True, False)


FILES = {
    "an empty file": ("", "must hold one document, found 0"),
    "two documents": ("a: 1\n---\nb: 2", "must hold one document, found 2"),
    "a list": ("- a", "must start with `apiVersion: moorage.dev/v1alpha1` and `kind: SchedulerConfiguration`"),
    "a kubeconfig": ("apiVersion: v1\nkind: Config", "2: kind: must be one of SchedulerConfiguration, KubeScheduler"),
    "an old version": (
        "apiVersion: kubescheduler.config.k8s.io/v1alpha1\nkind: KubeSchedulerConfiguration",
        "1: apiVersion: must be one of kubescheduler.config.k8s.io/v1beta1, ",
    ),
}


@pytest.mark.parametrize(("text", "want"), FILES.values(), ids=FILES.keys())
def test_the_wrong_file(tmp_path, text, want):
    assert want in error_of(write(tmp_path, text, header=None))


def test_wrong_flags(tmp_path):
    path = write(tmp_path, {"profiles": [{"schedulerName": "batch"}]})

    assert error_of(None, preset="Karmada") == "--preset: no preset is named 'Karmada'. Did you mean 'karmada'?"
    assert error_of(path, scheduler_name="web") == f"--scheduler-name is web, but {path} names batch. Drop the flag."
    assert "cannot be read" in error_of(tmp_path / "absent.yaml")
