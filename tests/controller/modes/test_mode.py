"""Every command reads a fleet as the scheduler of that mode would."""

import json

import pytest

import moorage
from moorage.framework.testing import binding_object, cluster_object

OWNED = {"propagationpolicy.karmada.io/permanent-id": "1"}
DIVIDED = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}
FLEET = [
    cluster_object(name, status={"resourceSummary": {"allocatable": {"cpu": "8", "pods": "99"}}})
    for name in ("alder", "birch", "cedar")
]
WEB = binding_object(labels=OWNED, replicas=2, requests={"cpu": 1}, placement=DIVIDED, previous={"birch": 2})
# As on a server that was once run standalone: the two modes find different placements.
TWO_MINDED = WEB | {"status": {"clusters": [{"name": "cedar", "replicas": 2}]}}
MODES = pytest.mark.parametrize(("mode", "cluster"), [("standalone", "cedar"), ("karmada", "birch")])


@pytest.fixture
def run(tmp_path, capsys):
    def run(*words, objects=None):
        if objects:
            (tmp_path / "in.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
            words = (*words, "-f", str(tmp_path / "in.json"))
        assert moorage.main(argv=words) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "json" in words else printed

    return run


@pytest.mark.parametrize(("mode", "reason"), [("standalone", "Unschedulable"), ("karmada", "Success")])
def test_a_half_written_decision_is_whole_on_karmada(run, mode, reason):
    outcome = {"uid": "1", "generation": 1, "reason": "Success", "term": "", "time": 1}
    metadata = WEB["metadata"] | {"uid": "1", "annotations": {"moorage.dev/state": json.dumps({"outcome": outcome})}}
    status = {"conditions": [{"type": "Scheduled", "status": "False", "reason": "Unschedulable"}]}
    objects = [*FLEET, WEB | {"metadata": metadata, "status": status}]

    assert run("explain", "web", "--mode", mode, "-o", "json", objects=objects)["stored"]["reason"] == reason


def test_a_failure_that_karmada_has_stored_is_still_explained(run):
    status = {"conditions": [{"type": "Scheduled", "status": "False", "reason": "Unschedulable"}]}
    huge = binding_object(labels=OWNED, replicas=99, requests={"cpu": 1}, placement=DIVIDED, status=status)

    assert "ResourceFit refused alder, birch, cedar" in run(
        "simulate", "--mode=karmada", "--preset=default", objects=[*FLEET, huge]
    )


def test_on_karmada_the_result_is_in_status_and_can_be_read_back(run):
    flags = ("--mode", "karmada", "--preset", "default", "-o", "json")

    (moved,) = run(
        "simulate",
        *flags,
        "--without-cluster",
        "alder",
        objects=[*FLEET, WEB | {"spec": WEB["spec"] | {"replicas": 12}}],
    )["items"]
    (again,) = run("simulate", *flags, objects=[*FLEET, moved])["items"]

    assert moved["spec"]["clusters"] == [{"name": "birch", "replicas": 2}]
    assert moved["status"]["clusters"] == [{"name": "birch", "replicas": 10}, {"name": "cedar", "replicas": 2}]
    assert again == moved


@pytest.mark.parametrize(("mode", "plugin"), [("standalone", "DefaultRules"), ("karmada", "KarmadaRules")])
def test_plugins(run, mode, plugin):
    assert plugin in run("plugins", "--mode", mode)


@MODES
def test_the_commands_on_a_server(run, control_plane, server, mode, cluster):
    for obj in (*FLEET, TWO_MINDED):
        server.create(obj)
    flags = ("--mode", mode, "--kubeconfig", str(control_plane.kubeconfig))
    rules = (*flags, "--preset", "default")

    assert {item["name"] for item in run("get", "-o", "json", *flags)["items"] if item["bindings"]} == {cluster}
    assert run("explain", "web", "-o", "json", *rules)["stored"]["clusters"] == {cluster: 2}
    assert f"{cluster} -2" in run("drain", cluster, "--dry-run", *rules)
    assert "Looking at 1 placed binding" in run("rebalance", "--all", "--dry-run", *rules)
    assert "keeps its 1 binding" in run("cordon", cluster, *rules)
    assert "is uncordoned" in run("uncordon", cluster, *flags)
