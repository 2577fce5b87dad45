"""`--live`, on the real API server."""

import json
from pathlib import Path

import pytest

from tests.controller.commands.simulate.support import KARMADA_LABEL, cluster, divided, reporting, shop
from tests.live.server import placement


@pytest.fixture
def live(simulate, proxy):
    return lambda *arguments: simulate("--live", "--kubeconfig", proxy.kubeconfig, *arguments)


@pytest.fixture
def settled_shop(simulate, server):
    objects = shop()
    server.apply(*objects[:3], *simulate(objects, "-o", "json").json["items"])


def test_it_only_reads_and_pages_its_lists(live, server, proxy, settled_shop):
    def stored():
        return server.list("Cluster"), server.list("ResourceBinding")

    before = stored()

    run = live([divided("web", 12), divided("new", 1), cluster("elm", 8)], "--without-cluster", "alder")

    assert run.lines[0] == (
        "Without cluster alder: of 3 bindings, 1 would move, 1 would be placed for the first time,"
        " 1 would no longer fit."
    )
    assert any(line.startswith("elm west ") and line.endswith(" new") for line in run.lines)
    assert {request.verb for request in proxy.requests} <= {"get", "list"}
    lists = [request for request in proxy.requests if request.verb == "list" and request.resource]
    assert {"clusters", "resourcebindings", "queues"} <= {request.resource for request in lists}
    assert all("limit" in request.query for request in lists)
    assert stored() == before


def test_another_configuration_shows_what_it_would_move(live, server, settled_shop):
    server.patch("Cluster", "birch", {"spec": {"taints": [{"key": "old", "effect": "NoExecute"}]}})
    profile = {"plugins": {"multiPoint": {"disabled": [{"name": "TaintToleration"}]}}}
    config = {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulerConfiguration", "profiles": [profile]}
    Path("config.json").write_text(json.dumps(config))

    assert live("--config", "config.json").lines[0] == "Of 2 bindings, none would move."
    assert any(line.startswith("default/web birch=2 ") for line in live().lines)


def test_on_karmada_a_file_is_decided_even_without_its_labels(live, server):
    server.apply(reporting("alder", 10), divided("labelled", 2, labels=KARMADA_LABEL), divided("attached", 2))

    run = live([divided("asked", 2)], "--mode", "karmada", "-o", "json")

    assert run.placements == {"attached": {}, "labelled": {"alder": 2}, "asked": {"alder": 2}}


def test_the_controller_then_decides_as_was_predicted(live, server, run_controller):
    server.apply(*shop()[:4], divided("never", 99))
    predicted = live("-o", "json")

    run_controller("--leader-elect=false")

    decided = {name: server.decided(name) for name in predicted.items}
    assert {name: placement(binding) for name, binding in decided.items()} == predicted.placements
    assert decided["web"]["status"]["decision"] == predicted.items["web"]["status"]["decision"]


def test_a_refusal_is_a_message(live, proxy):
    proxy.fail(403, lambda request: request.resource == "clusters")

    run = live()

    assert (run.code, run.out) == (2, "")
    assert "list clusters.cluster.karmada.io" in run.err
