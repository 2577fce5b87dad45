import asyncio
import socket
from contextlib import ExitStack, closing

import pytest

from moorage.controller.config.estimating import with_estimator
from moorage.controller.config.karmada_flags import apply_flags
from moorage.controller.estimator.estimators import Estimators
from moorage.controller.estimator.options import options_from
from moorage.controller.scheduler.flags import parse_flags
from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS
from tests.controller.estimator.server import Estimator


@pytest.fixture
async def names(monkeypatch):
    """The only names that resolve, each to loopback. No resolver is asked."""
    known = {"127.0.0.1"}

    async def resolve(host, port, **_):
        if host not in known:
            raise socket.gaierror("unknown name")
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", ("127.0.0.1", port))]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", resolve)
    return known


@pytest.fixture
async def estimator(names):
    await (server := Estimator()).start()
    yield server
    server.stop()


@pytest.fixture
async def scheduler(estimator):
    """Builds a simulation from a preset, flags of `run` and objects, and settles it."""
    with ExitStack() as stack:

        async def build(preset, *objects, flags=(), **options):
            parsed = parse_flags(["--enable-scheduler-estimator", *flags])
            estimators = stack.enter_context(closing(Estimators(options_from(vars(parsed)), estimator)))
            gates = ",".join(parsed.feature_gates)
            profile = apply_flags(PRESETS[preset], plugins="", feature_gates=gates, empty_workload_propagation=False)
            simulation = Simulation([with_estimator(profile, estimators)], **options)
            simulation.apply(*objects)
            await simulation.settle()
            assert simulation.faults == []
            return simulation

        yield build
