import pytest

from moorage.framework import Result
from moorage.framework.testing import Simulation
from moorage.plugins.default_binder import DefaultBinder
from moorage.plugins.presets import PRESETS
from tests.rules.support import binding, cluster

STORED, FAILED = ({"alder": 2}, "Success"), ({}, "SchedulerError")
DOWN = Result.from_exception(OSError("down"))

# Another binder's answer, whether its turn is before DefaultBinder's, and the outcome.
CASES = {
    "it binds what another binder skips": (Result.skip(), True, STORED),
    "it leaves another's success alone": (None, True, STORED),
    "and does not make up for its failure": (DOWN, True, FAILED),
    "it never skips, so no later binder is asked": (DOWN, False, STORED),
}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("answer", "goes_first", "want"), CASES.values(), ids=CASES)
async def test_bind(preset, answer, goes_first, want):
    asked = []

    class Courier:
        def bind(self, state, binding, targets):
            asked.append(dict(targets))
            return answer

    # The binder that is added last is asked first.
    profile = PRESETS[preset].with_plugin(Courier)
    if not goes_first:
        profile = profile.without_plugin("DefaultBinder").with_plugin(DefaultBinder)
    simulation = Simulation([profile])
    simulation.apply(cluster("alder", summary={"allocatable": {"cpu": 9, "pods": 9}}), binding(2))

    await simulation.settle()

    assert (simulation.placement(), simulation.condition()["reason"]) == want
    assert asked == ([{"alder": 2}] if goes_first else [])
