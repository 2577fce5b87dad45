"""The recorded answers of karmada-scheduler, through `moorage simulate` and through the live controller."""

import json
import subprocess
import sys

import pytest

from moorage.controller.commands.simulate.command import Sources, run_simulate
from moorage.controller.commands.simulate.study import Question
from moorage.controller.snapshot.view import Rules
from tests.live.controller import Controller
from tests.live.server import scheduled_condition
from tests.live.waiting import wait_for
from tests.plugins.karmada.recorded import FLEETS, answer, recording
from tests.plugins.karmada.support import APPLIED, NOW


def write_list(path, objects):
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
    return str(path)


def name_of(obj):
    return obj["metadata"]["name"]


def expected(cases):
    return {name_of(case["binding"]): case["expect"] for case in cases}


def test_all_600_cases_are_there():
    # Counted as they are compared, by name, so that a repeated name cannot hide a case.
    assert sum(len(expected(recording(fleet)["cases"])) for fleet in FLEETS) == 600


@pytest.mark.parametrize("fleet", FLEETS)
def test_each_case_alone(fleet, tmp_path, capsys):
    clusters, cases = recording(fleet)["clusters"], recording(fleet)["cases"]

    answers = {}
    for case in cases:
        file = write_list(tmp_path / "case.json", [*clusters, case["binding"]])
        run_simulate(Sources([file], False, None, None, Rules(preset="karmada")), Question(now=NOW), "json", None)
        (binding,) = json.loads(capsys.readouterr().out)["items"]
        answers[name_of(binding)] = answer(binding)

    assert answers == expected(cases)


def test_a_whole_fleet_through_the_command(tmp_path):
    clusters, cases = recording("twins")["clusters"], recording("twins")["cases"]
    file = write_list(tmp_path / "fleet.json", [*clusters, *(case["binding"] for case in cases)])

    command = [sys.executable, "-m", "moorage", "simulate", "--preset", "karmada", "-f", file, "-o", "json"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout

    assert {name_of(binding): answer(binding) for binding in json.loads(printed)["items"]} == expected(cases)


def load(server, fleet):
    sample = recording(fleet)["cases"][::2]
    for obj in (*recording(fleet)["clusters"], *(case["binding"] for case in sample)):
        server.create(obj)
    return expected(sample)


def decided(server):
    def all_decided():
        bindings = server.list("ResourceBinding") + server.list("ClusterResourceBinding")
        return all(map(scheduled_condition, bindings)) and bindings

    return {name_of(binding): binding for binding in wait_for(all_decided)}


def test_live_on_our_crds(server, run_controller):
    want = load(server, "hybrid")

    run_controller("--preset=karmada")

    assert {name: answer(binding) for name, binding in decided(server).items()} == want


def test_live_on_karmadas_crds(karmada_plane, karmada_server, processes):
    want = load(karmada_server, "graded")

    Controller(processes, "moorage", [], karmada_plane.kubeconfig).wait_ready()

    bindings = decided(karmada_server)
    assert {name: answer(binding, "spec") for name, binding in bindings.items()} == want
    for binding in bindings.values():
        if answer(binding)["reason"] == "Success":
            assert json.loads(binding["metadata"]["annotations"][APPLIED]) == binding["spec"]["placement"]
