"""The names of the released docs/reference.md, with their members and parameters."""

import importlib
import json
import tomllib

import pytest

import moorage
from moorage.controller.local import ControlPlane
from moorage.framework import ClusterEvent, api
from tests.released import describe
from tests.released.compare import takes_the_same_calls
from tests.released.support import ROOT, VERSIONS, lost, output_of, read_all_versions

PYTHON = read_all_versions("python")


def changed(then, now, path):
    if isinstance(then, str) and isinstance(now, str) and then.endswith(")") and now.endswith(")"):
        return [] if takes_the_same_calls(then, now) else [f"{path}: was {then}, is {now}"]
    if isinstance(then, list):
        return [f"{path}: lacks {each}" for each in then if each not in (now or ())]
    if isinstance(then, dict):
        return [loss for key in then for loss in changed(then[key], (now or {}).get(key), f"{path}/{key}")]
    if path == "ClusterEvent/members/ALL":
        return lost(then, then & (now or 0), path)  # It grows with every new event.
    return lost(then, now, path)


@pytest.mark.parametrize(
    ("version", "module_name"), [(version, name) for version in VERSIONS for name in PYTHON[version]["modules"]]
)
def test_names_members_and_parameters(version, module_name):
    module, problems = importlib.import_module(module_name), []
    for name, then in PYTHON[version]["modules"][module_name].items():
        if hasattr(module, name):
            problems += changed(then, describe.python_name(module, name, then.get("members"), "call" in then), name)
        else:
            problems.append(f"{name}: is gone")

    assert problems == []


@pytest.mark.parametrize("version", VERSIONS)
def test_the_ledger_that_a_plugin_gets(version):
    ledger, members = describe.specimens()["Handle.ledger"], PYTHON[version]["ledger"]

    assert changed(members, {name: describe.member(ledger, name) for name in members}, "ledger") == []


@pytest.mark.parametrize("name", ["Handle", "Tally", "Trial", "WaitingBinding"])
@pytest.mark.parametrize("version", VERSIONS)
def test_the_protocols_declare_their_members(version, name):
    members = PYTHON[version]["modules"]["moorage.framework"][name]["members"]
    protocol = getattr(moorage.framework, name)

    assert set(members) - {*dir(protocol), *getattr(protocol, "__annotations__", ())} == set()


def test_what_has_a_length_iterates_and_is_indexed():
    fleet, candidates, scores = (describe.specimens()[name] for name in ("Fleet", "Candidates", "ClusterScoreList"))

    assert (len(fleet), [cluster.name for cluster in fleet], fleet["birch"].name) == (2, ["alder", "birch"], "birch")
    assert (len(candidates), [cluster.name for cluster in candidates]) == (1, ["alder"])
    assert (len(scores), [entry.name for entry in scores], scores[0].name) == (1, ["alder"], "alder")


def test_all_has_every_event():
    assert all(event in ClusterEvent.ALL for event in ClusterEvent)


@pytest.mark.parametrize("version", VERSIONS)
def test_the_kinds(version):
    assert set(PYTHON[version]["kinds"]) <= set(api.KINDS)


def test_the_control_plane_is_a_context_manager():
    assert hasattr(ControlPlane, "__enter__")
    assert hasattr(ControlPlane, "__exit__")


def test_the_scripts():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]

    assert lost(dict.fromkeys(("moorage", "kubectl-moorage"), "moorage.controller.cli:main"), scripts) == []


def test_the_entry_point_group(tmp_path, monkeypatch):
    (folder := tmp_path / "released_probe-1.0.dist-info").mkdir()
    (folder / "METADATA").write_text("Metadata-Version: 2.1\nName: released-probe\nVersion: 1.0\n")
    (folder / "entry_points.txt").write_text("[moorage.plugins]\nProbe = tests.released.plugin:Fast\n")
    monkeypatch.syspath_prepend(tmp_path)

    listed = {plugin["name"]: plugin for plugin in json.loads(output_of("plugins", "-o", "json"))["plugins"]}

    assert "filter" in listed["Probe"]["points"]


@pytest.mark.parametrize(
    ("now", "compatible"),
    [
        ("(a, b=, *, c=)", True),
        ("(a=, b=, new=, c=, *, newer=)", True),
        ("(a, *, c=)", False),
        ("(a, renamed=, *, c=)", False),
        ("(a, new=, b=, *, c=)", False),
        ("(a, b, *, c=)", False),
        ("(a, *, b=, c=)", False),
        ("(a, /, b=, *, c=)", False),
        ("(a, b=, *, c=, new)", False),
        ("async (a, b=, *, c=)", False),
    ],
)
def test_only_optional_parameters_may_be_added(now, compatible):
    assert takes_the_same_calls("(a, b=, *, c=)", now) == compatible
