from contextlib import closing
from dataclasses import replace

import pytest

from moorage.controller.config.loader import load_configuration
from moorage.framework.testing import Simulation, cluster_object
from tests.controller.config.support import write
from tests.controller.extenders.service import Service


@pytest.fixture
def service():
    with closing(Service()) as running:
        yield running


@pytest.fixture
async def scheduler(tmp_path, service):
    """Builds the real scheduler, in memory, with one extender and the clusters alder, birch and cedar."""
    loaded = []

    def build(preset="default", dry_run=False, **extender):
        path = write(tmp_path, {"extenders": [{"urlPrefix": service.url, "httpTimeout": "60s"} | extender]})
        loaded.append(configuration := load_configuration(path, preset=preset))
        settings = replace(configuration.settings, dry_run=dry_run, retry_faults=False)
        simulation = Simulation(configuration.profiles, 1_800_000_000, settings=settings)
        status = {
            "apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "d", "kind": "Deployment"}]}],
            "resourceSummary": {"allocatable": {"cpu": "4", "pods": "100"}},
        }
        simulation.apply(*(cluster_object(name, region="eu", status=status) for name in ("alder", "birch", "cedar")))
        return simulation

    yield build
    for configuration in loaded:
        await configuration.aclose()
