"""Every command and flag."""

import gc
import logging

import pytest

from moorage.controller.config.karmada_flags import describe_unknown_gates
from tests.released import describe
from tests.released.support import command, parametrize_entries, read_all_versions, released

COMMANDS, RUN = read_all_versions("commands"), released("run-flags", "v1")
SWITCHES = RUN["switches"]


def is_as_wide(then, now):
    choices = now.get("choices")
    return (
        then.get("value") == now.get("value")
        and (then.get("required") or not now.get("required"))
        and (now.get("repeats") or not then.get("repeats"))
        and (not choices or ("choices" in then and set(then["choices"]) <= set(choices)))
    )


@parametrize_entries(COMMANDS)
def test_arguments_and_flags(version, name):
    then, now = COMMANDS[version][name], describe.commands()[name]

    assert [flag for flag in then if flag not in now] == []
    assert {flag: now[flag] for flag in then if not is_as_wide(then[flag], now[flag])} == {}
    assert [flag for flag in now if flag not in then and now[flag].get("required")] == []


@pytest.mark.parametrize("words", [["--help"], ["run", "--help"], ["run", "-h"]], ids=" ".join)
def test_help(words):
    assert command(*words)[0] == 0


@pytest.fixture
def refusal(tmp_path, monkeypatch, unused_address):
    """What `run` says against these flags, or "" if it got as far as its kubeconfig, which does not exist.

    A last `--help` would not do: it is answered before an unknown flag is noticed.
    """
    absent, config = tmp_path / "absent", tmp_path / "config.yaml"
    config.write_text("{apiVersion: moorage.dev/v1alpha1, kind: SchedulerConfiguration}")

    def run(*flags):
        words = [flag.format(address=unused_address, config=config, absent=absent) for flag in flags]
        code, _, err = command("run", f"--kubeconfig={absent}", *words)
        assert code == 2, err
        return "" if f"{absent}: no such file" in err else err

    # `run` sets up the whole process, which other tests share.
    loggers = {logger: logger.level for logger in map(logging.getLogger, ("", "moorage", "kopf"))}
    thresholds = gc.get_threshold()
    with monkeypatch.context() as patch:
        patch.setattr(logging.root, "handlers", [])
        patch.setattr(logging, "captureWarnings", lambda capture: None)
        yield run
    gc.set_threshold(*thresholds)
    for logger, level in loggers.items():
        logger.setLevel(level)


def test_run_takes_a_value_after_a_space_or_an_equals_sign(refusal):
    values = RUN["values"] | dict.fromkeys(SWITCHES, "false")

    assert refusal(*(f"{flag}={value}" for flag, value in values.items())) == ""
    assert refusal(*(word for pair in values.items() for word in pair)) == ""


def test_run_takes_underscores_as_klog_does(refusal):
    values = RUN["values"] | dict.fromkeys(SWITCHES, "false")

    assert refusal(*(f"{flag[:2]}{flag[2:].replace('-', '_')}={value}" for flag, value in values.items())) == ""


def test_runs_switches_need_no_value(refusal):
    assert refusal(*SWITCHES) == ""
    assert refusal(*(f"--shadow={spelling}" for spelling in RUN["booleans"])) == ""


def test_runs_choices(refusal):
    given = [f"{flag}={choice}" for flag, choices in RUN["choices"].items() for choice in choices]

    assert {flag: said for flag in given if (said := refusal(flag))} == {}


def test_feature_gates(refusal):
    assert describe_unknown_gates(",".join(f"{gate}=true" for gate in RUN["feature gates"])) == []
    for value in ("true", "false"):
        assert refusal("--feature-gates=" + ",".join(f"{gate}={value}" for gate in RUN["feature gates"])) == ""


def test_karmadas_plugin_names(refusal):
    assert refusal("--preset=karmada", "--plugins=" + ",".join(RUN["plugins"])) == ""
    assert refusal("--preset=karmada", "--plugins=*", *(f"--plugins=-{name}" for name in RUN["plugins"])) == ""


@pytest.mark.parametrize("flag", ["--bogus", "--mode=bogus", "--feature-gates=AllAlpha=bogus", "--plugins=bogus"])
def test_what_run_does_not_know_would_show(refusal, flag):
    assert "bogus" in refusal(flag)
