import asyncio
import functools
from contextlib import closing

import pytest

from benchmarks.crds import karmadas_crds
from moorage.controller.local import ProcessGroup
from moorage.framework.api import KINDS
from tests.framework.api.support import KARMADA, KARMADA_KINDS, karmada_crd
from tests.live.server import Server
from tests.plugins.karmada.support import Fleet, start_control_plane


@pytest.fixture
def fleet_of():
    with asyncio.Runner() as runner:
        yield functools.partial(Fleet, runner)


@pytest.fixture(scope="package")
def karmada_plane():
    """A control plane of its own, as Karmada's CRDs have the names of ours.

    Where Karmada's own schemas are not beside the checkout, ours stand in, less the fields that we added.
    """
    crds = [karmada_crd(KINDS[name]) for name in KARMADA_KINDS] if KARMADA.is_dir() else list(karmadas_crds())
    with start_control_plane(crds) as plane:
        yield plane


@pytest.fixture
def karmada_server(karmada_plane):
    with closing(Server(karmada_plane)) as client:
        yield client
        client.wipe()


@pytest.fixture
def processes(karmada_server):
    """It asks for `karmada_server` so that schedulers end before the wipe."""
    with ProcessGroup() as group:
        yield group
