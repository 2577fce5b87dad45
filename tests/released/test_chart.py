"""A values file written for the released chart still works."""

import json

import pytest

from tests.released import describe
from tests.released.compare import narrowed
from tests.released.support import VERSIONS, read_all_versions

pytestmark = pytest.mark.parametrize("version", VERSIONS)

CHART = read_all_versions("chart")


def paths(values, path=""):
    found = {f"{path}.{key}" for key in values}
    return found.union(*(paths(value, f"{path}.{key}") for key, value in values.items() if isinstance(value, dict)))


def test_every_value_is_still_there(version):
    assert paths(CHART[version]["values"]) - paths(describe.chart()["values"]) == set()


def test_the_schema_takes_what_it_took(version):
    assert narrowed(CHART[version]["schema"], describe.chart()["schema"]) == []


def test_helm_renders_the_released_values(control_plane, version):
    switches = "--set=collector.enabled=true,serviceMonitor.enabled=true"

    done = control_plane.helm(
        "template", "moorage", describe.CHART, "--values=-", switches, input=json.dumps(CHART[version]["values"])
    )

    assert "kind: Deployment" in done.stdout
