"""A plugin written for the release is still called at every point, with the same arguments."""

import inspect
from collections.abc import Mapping

import pytest

from moorage import framework
from tests.released.plugin import ClusterByCluster, Fast, exercised
from tests.released.support import released

METHODS = released("extension-points", "v1")
METHODS["never async"] |= released("extension-points", "v2")["never async"]
PLAIN_TYPES = {"Targets": Mapping, "int": int, "str": str}


def made_async(plugin):
    def waiting(method):
        async def call(self, *arguments):
            return method(self, *arguments)

        return method if inspect.iscoroutinefunction(method) else call

    names = [name for name in METHODS["may be async"] if hasattr(plugin, name)]
    return type(plugin.__name__, (plugin,), {name: waiting(getattr(plugin, name)) for name in names})


@pytest.mark.parametrize("form", [lambda plugin: plugin, made_async], ids=["plain", "async"])
def test_every_method_is_called_with_its_arguments(form):
    calls = {}
    for plugin in (ClusterByCluster, Fast):
        simulation = exercised(form(plugin))
        calls |= simulation.plugin("Probe").calls
        assert simulation.faults == []
        assert simulation.placement("default/web") == {"alder": 2}
        assert simulation.condition("default/refused")["reason"] == "NoClusterFit"
        assert simulation.placement("default/held") == {}

    for method, types in (METHODS["may be async"] | METHODS["never async"]).items():
        assert method in calls
        for argument, name in zip(calls[method], types, strict=True):
            assert isinstance(argument, PLAIN_TYPES.get(name) or getattr(framework, name)), method
