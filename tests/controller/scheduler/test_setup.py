"""Flags, the file and the mode, without a server."""

import json

import pytest

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.lease import Timings
from moorage.controller.modes.mode import KARMADA, STANDALONE
from moorage.controller.scheduler.flags import parse_flags
from moorage.controller.scheduler.setup import Lease, resolve, resolve_early

SPELLINGS = {
    "a bare boolean": ("--leader-elect --shadow", "leader_elect", True),
    "a boolean with a value": ("--leader-elect=false", "leader_elect", False),
    "a boolean as Go abbreviates it": ("--shadow=T", "shadow", True),
    "a long v": ("--v=4", "v", 4),
    "a short v": ("-v 4", "v", 4),
    "a short v with a sign": ("-v=4", "v", 4),
    "a duration": ("--leader-elect-lease-duration 1m30s", "leader_elect_lease_duration", 90),
    "klog's underscores": ("--log_dir=/a_b --logtostderr", "log_dir", "/a_b"),
    "a list that starts with a dash": ("--plugins -TaintToleration --shadow", "plugins", ["-TaintToleration"]),
    "a name that starts with a dash": ("--log_file --a_b", "log_file", "--a_b"),
    "a negative number": ("--kube-api-qps -1e0", "kube_api_qps", -1),
    "a repeated list": ("--plugins=* --plugins=-ClusterLocality", "plugins", ["*", "-ClusterLocality"]),
}
MISTAKES = {
    "a misspelt flag": ("--leader-elekt=false", "--leader-elekt: .* Did you mean '--leader-elect'"),
    "a duration without a unit": ("--leader-elect-retry-period=2", "retry-period: must be a duration .* found '2'"),
    "a forgotten value": ("--scheduler-name --shadow", "--scheduler-name: expected one argument"),
    "a word for a boolean": ("--leader-elect=no", "--leader-elect: must be true or false"),
    "an unknown mode": ("--mode=both", "--mode: must be auto or standalone or karmada"),
    "an address without a port": ("--metrics-bind-address=localhost", "--metrics-bind-address: 'localhost' is not"),
    "a rate that is no number": ("--kube-api-qps=nan", "--kube-api-qps: must be a number"),
    "unsafe timings": ("--leader-elect-renew-deadline=20s", "must be longer than the renew deadline"),
    "no backoff": ("--rate-limiter-base-delay=0s", "must be above 0"),
    "an unknown preset": ("--preset=fast", "--preset: no preset is named 'fast'"),
}


def setup(line="", mode=STANDALONE):
    return resolve(parse_flags(line.split()), mode)


@pytest.fixture
def config(tmp_path):
    def write(**fields):
        header = {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulerConfiguration"}
        (tmp_path / "config.json").write_text(json.dumps(header | fields))
        return f"--config={tmp_path / 'config.json'}"

    return write


@pytest.mark.parametrize(("line", "name", "want"), SPELLINGS.values(), ids=SPELLINGS.keys())
def test_spellings(line, name, want):
    assert getattr(parse_flags(line.split()), name) == want


@pytest.mark.parametrize(("line", "want"), MISTAKES.values(), ids=MISTAKES.keys())
def test_mistakes(line, want):
    with pytest.raises(UserError, match=want):
        setup(line)


def test_the_mode_sets_the_lease_and_no_mode_limits_requests():
    standalone, karmada = setup(), setup(mode=KARMADA)

    assert (standalone.lease, standalone.qps) == (Lease(None, "moorage", Timings(15, 10, 2)), 0)
    assert (karmada.lease, karmada.qps) == (Lease("karmada-system", "karmada-scheduler", Timings(15, 10, 2)), 0)


def test_a_flag_outweighs_the_file_and_the_file_the_mode(config):
    file = config(
        leaderElection={"leaderElect": False, "resourceName": "filed", "leaseDuration": "30s", "renewDeadline": "20s"},
        clientConnection={"kubeconfig": "filed", "qps": 5},
    )
    assert (setup(file).lease, setup(file).kubeconfig, setup(file).qps) == (None, "filed", 5)

    flagged = setup(f"{file} --leader-elect --leader-elect-lease-duration=40s --kubeconfig=k --kube-api-qps=0")
    assert (flagged.lease, flagged.kubeconfig, flagged.qps) == (Lease(None, "filed", Timings(40, 20, 2)), "k", 0)


@pytest.mark.parametrize(
    ("line", "in_file", "warns"),
    [
        ("", {}, False),
        ("--kube-api-burst=5", {}, True),
        ("", {"burst": 5}, True),
        ("--kube-api-burst=5", {"qps": 1}, False),
    ],
)
async def test_a_burst_without_a_limit_is_warned_of(config, caplog, monkeypatch, line, in_file, warns):
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    chosen = setup(f"{config(clientConnection=in_file)} {line}")

    async with await Client.open(Source(master="127.0.0.1:1"), qps=chosen.qps, burst=chosen.burst):
        assert ("A burst of 5 has no effect" in caplog.text) == warns


def test_on_karmada_taints_evict_only_if_the_user_says_so(config):
    def evicts(line, mode):
        return setup(f"--preset=default {line}", mode).profiles[0].args["TaintToleration"]["evict"]

    asked = config(profiles=[{"pluginConfig": [{"name": "TaintToleration", "args": {"evict": True}}]}])

    assert [evicts("", STANDALONE), evicts("", KARMADA), evicts(asked, KARMADA)] == [True, False, True]


@pytest.mark.parametrize(("plugin", "mode"), [("KarmadaRoom", KARMADA), ("NodeFit", STANDALONE)])
def test_before_the_mode_is_known_a_flag_need_suit_only_one(plugin, mode):
    assert resolve_early(parse_flags([f"--plugins=*,-{plugin}"]), None).mode is mode


@pytest.mark.parametrize(("plugin", "asked"), [("KarmadaRoom", STANDALONE), ("Nothing", None)])
def test_one_that_suits_no_possible_mode_is_refused_at_once(plugin, asked):
    with pytest.raises(UserError, match=f"no plugin named '{plugin}'"):
        resolve_early(parse_flags([f"--plugins=*,-{plugin}"]), asked)
