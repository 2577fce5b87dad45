import json

import pytest
import yaml
from typer.testing import CliRunner

from moorage.controller.cli import app
from moorage.plugins.presets import PRESETS
from tests.rules.cases import CASES, EVEN, TRIO
from tests.rules.model import condition
from tests.rules.support import Bench, at, binding, decided, result_of

APPLIED = "policy.karmada.io/applied-placement"


@pytest.mark.parametrize(("clusters", "web", "want"), CASES.values(), ids=CASES.keys())
async def test_decision(clusters, web, want):
    bench = await decided(*clusters, web)
    writes = bench.writes
    bench.restart()
    await bench.settle()

    assert bench.result() == want
    assert bench.writes == writes == 1


async def test_empty_propagation_lists_the_clusters_that_got_nothing():
    bench = Bench(PRESETS["default"].with_args("DefaultRules", {"emptyWorkloadPropagation": True}))

    await bench.put(*TRIO, binding(1, weights=EVEN | {"cedar": 1}))

    assert bench.result() == ({"alder": 1, "birch": 0, "cedar": 0}, "Success")


def as_written(web):
    return web


def in_status(web):
    spec = dict(web["spec"])
    return web | {"spec": spec, "status": web.get("status", {}) | {"clusters": spec.pop("clusters", [])}}


def with_condition(web):
    scheduled = {"conditions": [condition("Scheduled", True) | {"reason": "Success"}], "lastScheduledTime": at(-3600)}
    return web | {"status": web.get("status", {}) | scheduled}


def from_karmada(web):
    metadata = web["metadata"] | {"generation": 3, "annotations": {APPLIED: json.dumps(web["spec"]["placement"])}}
    web = with_condition(web)
    return web | {"metadata": metadata, "status": web["status"] | {"schedulerObservedGeneration": 2}}


FORMS = {
    "spec.clusters alone": as_written,
    "status.clusters alone": in_status,
    "status.clusters with a condition": lambda web: with_condition(in_status(web)),
    "as Karmada left it": from_karmada,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS.keys())
def test_simulate_reads_a_previous_placement_however_it_is_given(form):
    placed = {title: case for title, case in CASES.items() if "clusters" in case[1]["spec"]}
    results = {}
    for title, (clusters, web, _) in placed.items():
        text = yaml.dump_all([*clusters, form(web)], Dumper=yaml.CSafeDumper)
        run = CliRunner().invoke(app, ["simulate", "-f", "-", "-o", "json", "--now", at(0)], input=text)
        assert run.exit_code == 0, (title, run.output)
        results[title] = result_of(json.loads(run.stdout)["items"][0])

    assert results == {title: want for title, (_, _, want) in placed.items()}
