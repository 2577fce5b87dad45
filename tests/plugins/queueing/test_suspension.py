import pytest

from moorage.framework import Result
from moorage.framework.testing import a_binding
from moorage.plugins.queueing.suspension import Suspension
from tests.rules.support import binding, cluster, decided

CASES = {
    "no suspension": (None, None),
    "an empty one": ({}, None),
    "scheduling is suspended": ({"scheduling": True}, Result.wait("spec.suspension.scheduling is true")),
    "and resumed": ({"scheduling": False}, None),
    "dispatching is not the scheduler's business": ({"dispatching": True}, None),
}


@pytest.mark.parametrize(("suspension", "want"), CASES.values(), ids=CASES)
def test_pre_enqueue(suspension, want):
    assert Suspension().pre_enqueue(a_binding(suspension=suspension)) == want


async def test_an_edit_waits_until_scheduling_is_resumed():
    bench = await decided(cluster("alder"), binding(2))

    await bench.put(binding(5, suspension={"scheduling": True}))
    assert bench.placement() == {"alder": 2}

    await bench.put(binding(5))
    assert bench.placement() == {"alder": 5}
