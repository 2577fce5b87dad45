import pytest

from tests.controller.commands.daytwo.support import cluster
from tests.plugins.operations.support import Fleet


@pytest.fixture
async def fleet():
    fleet = Fleet()
    await fleet.apply(cluster("alder"), cluster("birch"))
    return fleet
