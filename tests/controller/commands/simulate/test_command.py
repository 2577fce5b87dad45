"""`moorage simulate` on files: what it decides, what it prints, and how it ends."""

import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
import yaml

from moorage.framework.testing import binding_object
from tests.controller.commands.simulate.support import KARMADA_LABEL, NOW, cluster, divided, fleet, reporting, shop


def test_the_table_gives_each_placement_and_each_failure_in_full(simulate):
    run = simulate(shop(), [divided("lost", 2, only=["elm"])])

    assert (run.code, run.err) == (0, "")
    assert run.lines[:7] == [
        "BINDING REASON CLUSTERS",
        "default/web Success alder=2,birch=2,cedar=4",
        "default/db Success alder=4",
        "default/lost NoClusterFit <none>",
        "",
        "default/lost: NoClusterFit (2 of 2 replicas missing)",
        "0/3 clusters are available: 3 cluster(s) did not match the placement cluster affinity constraint.",
    ]
    assert run.lines[7].startswith("ClusterAffinity refused alder, birch, cedar")
    assert run.lines[-1] == "2 of 3 bindings placed, in a fleet of 3 clusters."


def test_the_list_holds_the_bindings_as_read_with_their_status(simulate):
    run = simulate(shop(), "-o", "json")

    assert run.json | {"items": list(run.items)} == {"apiVersion": "v1", "kind": "List", "items": ["web", "db"]}
    assert run.items["db"]["metadata"] == {"name": "db", "namespace": "default", "generation": 1}
    assert run.items["db"]["spec"] == shop()[-1]["spec"] | {"conflictResolution": "Abort"}
    status = run.items["db"]["status"]
    assert (status["lastScheduledTime"], status["decision"]["summary"]) == (NOW, "alder=4")


@pytest.mark.parametrize("form", ["json", "yaml"])
def test_no_bindings_give_an_empty_list_and_a_note(simulate, form):
    run = simulate(fleet(), "-o", form)

    assert yaml.safe_load(run.out) == {"apiVersion": "v1", "kind": "List", "items": []}
    assert "holds no ResourceBinding" in run.err


@pytest.mark.parametrize("form", ["json", "yaml"])
def test_the_output_fed_back_later_changes_nothing(simulate, form):
    samples = files("moorage") / "samples"
    awkward = binding_object("y", labels={"n": "y", "size": "1e3", "mask": "0o17", "no": "1.10"})
    first = simulate(*(f"--filename={file}" for file in sorted(samples.glob("*.yaml"))), [awkward], "-o", form)
    Path("decided").write_text(first.out)

    again = simulate("-f", samples / "fleet.yaml", "-f", "decided", "-o", form, "--now", "2026-03-02T00:00:00Z")

    assert "reason: Success" in first.out.replace('"', "")
    assert (again.out, again.err) == (first.out, "")


ORDER = {
    "the first one read gets the room": ({}, {"first": {"alder": 6}, "second": {}}),
    "unless the other has a higher priority": ({"priority": 5}, {"first": {}, "second": {"alder": 6}}),
}


@pytest.mark.parametrize(("priority", "want"), ORDER.values(), ids=ORDER.keys())
def test_bindings_of_one_run_share_the_room(simulate, priority, want):
    objects = [divided("first", 6), divided("second", 6, schedulePriority=priority), cluster("alder", 10)]

    assert simulate(objects, "-o", "json").placements == want


REQUIRE_ALL = {
    "everything is placed": (divided("other", 1), 0, "default/other Success"),
    "scaled to nothing is placed": (divided("other", 0), 0, "default/other Success"),
    "too large": (divided("other", 99), 1, "default/other: Unschedulable (99 of 99 replicas missing)"),
    "unreadable": (divided("other", -3), 1, "spec.replicas: must not be negative"),
    "suspended": (divided("other", 1, suspension={"scheduling": True}), 1, "spec.suspension.scheduling is true"),
    "a misspelt scheduler": (divided("other", 1, schedulerName="defualt"), 1, "its schedulerName is 'defualt'"),
}


@pytest.mark.parametrize(("binding", "code", "text"), REQUIRE_ALL.values(), ids=REQUIRE_ALL.keys())
def test_require_all(simulate, binding, code, text):
    run = simulate(shop(), [binding], "--require-all")

    assert run.code == code
    assert text in "\n".join(run.lines)
    assert ("default/other" in run.err) == bool(code)


MISTAKES = {
    "no input": ([], "Give -f PATH, --live, or both"),
    "a missing file": (["-f", "absent.yaml"], "absent.yaml: cannot be read"),
    "a misspelt field": ([[binding_object(replica=2)]], "Did you mean 'replicas'?"),
    "an unknown preset": ([shop(), "--preset", "karmda"], "Did you mean 'karmada'?"),
    "a missing config": ([shop(), "--config", "absent.yaml"], "absent.yaml: cannot be read"),
    "a time that is none": ([shop(), "--now", "noon"], "must be a time"),
    "an unknown format": ([shop(), "-o", "xml"], "'xml' is not one of"),
    "a kubeconfig that would go unused": ([shop(), "--kubeconfig", "k"], "need --live"),
    "a misspelt cluster": ([shop(), "--without-cluster", "aldr"], "no cluster is named 'aldr'. Did you mean 'alder'?"),
    "an unknown region": ([shop(), "--without-region", "moon"], "The input has: east, west."),
    "no regions to lose": ([[cluster("alder", 1, "")], "--each-failure", "region"], "has no region to lose"),
    "a report over a manifest": ([shop(), "--report", "fleet.yaml"], "does not end in .html"),
    "a report in no folder": ([shop(), "--report", "out/r.html"], "there is no folder out"),
}


@pytest.mark.parametrize(("arguments", "message"), MISTAKES.values(), ids=MISTAKES.keys())
def test_a_mistake_ends_with_2_and_says_what_to_do(simulate, arguments, message):
    run = simulate(*arguments)

    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_what_cannot_be_read_is_noted_and_the_rest_goes_on(simulate):
    queue = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": "odd"}}
    queue["spec"] = {"max": {"cpu": "1e999999999"}}
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}}
    objects = [*fleet(), cluster("elm", "1e999999999"), queue, service, divided("web", 3)]

    run = simulate(objects, "-o", "json")

    assert (run.code, run.placements) == (0, {"web": {"alder": 1, "birch": 1, "cedar": 1}})
    assert "skipped 1 Service" in run.err
    assert "Queue odd cannot be read, and is left out: spec." in run.err
    assert "Cluster elm is invalid, so it keeps what it has and gets nothing new: spec.capacity.cpu" in run.err


def test_a_message_cannot_steer_the_terminal(simulate):
    taint = {"key": "k", "value": "\x1b[2J", "effect": "NoSchedule"}

    run = simulate([cluster("alder", 1, taints=[taint]), divided("web", 1)])

    assert "{k=\\x1b[2J:NoSchedule}" in run.out
    assert "\x1b" not in run.out


def placed_by_karmada(name, replicas, previous, labels=KARMADA_LABEL):
    binding = divided(name, replicas, previous=previous, labels=labels)
    applied = json.dumps(binding["spec"]["placement"], separators=(",", ":"))
    condition = {"type": "Scheduled", "status": "True", "reason": "Success", "message": "", "lastTransitionTime": NOW}
    binding["metadata"] |= {
        "uid": f"uid-{name}",
        "generation": 2,
        "annotations": {"policy.karmada.io/applied-placement": applied},
        "managedFields": [{"manager": "karmada-scheduler"}],
    }
    return binding | {"status": {"conditions": [condition], "schedulerObservedGeneration": 2}}


KARMADA_DUMP = [reporting("alder", 10, 6), placed_by_karmada("web", 6, {"alder": 6})]


@pytest.mark.parametrize("preset", ["default", "karmada"])
def test_a_dump_from_karmada_keeps_its_placements(simulate, preset):
    run = simulate(KARMADA_DUMP, [reporting("birch", 99)], "--preset", preset, "-o", "json", "--require-all")

    assert (run.code, run.items["web"]["status"]["clusters"]) == (0, [{"name": "alder", "replicas": 6}])
    assert run.items["web"]["metadata"]["uid"] == "uid-web"


def test_mode_karmada_counts_reported_use_once_and_leaves_unlabelled_bindings_alone(simulate):
    objects = [*KARMADA_DUMP, divided("new", 4, labels=KARMADA_LABEL), divided("attached", 1)]

    standalone, karmada = simulate(objects), simulate(objects, "--mode", "karmada", "--preset", "default")

    assert "add --mode karmada" in standalone.err
    assert standalone.lines[2] == "default/new Unschedulable <none>"
    assert karmada.lines[2:4] == ["default/new Success alder=4", "default/attached LeftAlone <none>"]


@pytest.mark.parametrize(
    ("flags", "noted"), [("--preset=karmada", True), ("--preset=default", True), ("--mode=standalone", False)]
)
def test_only_a_mode_silences_the_advice_for_karmadas_files(simulate, flags, noted):
    assert ("add --mode karmada" in simulate(KARMADA_DUMP, flags).err) is noted


OLD_RULES = json.dumps(divided("web", 3, only=["alder", "birch"])["spec"]["placement"])


@pytest.mark.parametrize(
    ("applied", "flags", "want"),
    [
        (OLD_RULES, "--preset=default", "Success alder=2,birch=1"),
        (OLD_RULES, "--preset=karmada", "Success alder=2,birch=1"),
        (OLD_RULES, "--mode=karmada", "LeftAlone alder=2,birch=1"),
        ("{", "--preset=default", "InvalidSpec alder=2,birch=1"),
    ],
)
def test_a_binding_from_an_old_karmada_has_its_rules_in_the_annotation(simulate, applied, flags, want):
    annotations = {"policy.karmada.io/applied-placement": applied}
    web = divided("web", 3, annotations=annotations, previous={"alder": 2, "birch": 1})
    del web["spec"]["placement"]

    assert simulate([*shop()[:3], web], flags).lines[1] == f"default/web {want}"


def test_it_reads_standard_input_and_never_loads_the_kubernetes_client():
    command = [sys.executable, "-X", "importtime", "-m", "moorage", "simulate", "-f", "-"]

    done = subprocess.run(command, input=yaml.safe_dump_all(shop()), capture_output=True, text=True, check=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "alder=2,birch=2,cedar=4" in done.stdout
    assert "numpy" in imported
    assert not imported & {"aiohttp", "kopf", "kubernetes"}


def test_require_all_fails_on_an_input_without_bindings(simulate):
    run = simulate([reporting("alder", 10)], "--require-all")

    assert (run.code, run.err.splitlines()[-1]) == (1, "--require-all: there is no binding to place")


def test_yaml_is_read_and_written_without_libyaml():
    program = (
        "import sys; sys.modules['yaml._yaml'] = None; import runpy; runpy.run_module('moorage', run_name='__main__')"
    )
    given = yaml.safe_dump_all([reporting("alder", 10), divided("web", 2)])

    run = subprocess.run(
        [sys.executable, "-c", program, "simulate", "-f", "-", "-o", "yaml"],
        input=given,
        text=True,
        capture_output=True,
        check=True,
    )

    assert yaml.safe_load(run.stdout)["items"][0]["status"]["clusters"] == [{"name": "alder", "replicas": 2}]
