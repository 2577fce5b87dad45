import pytest

from moorage.framework.testing import Bench, a_binding
from moorage.plugins.scores.preferred_clusters import PreferredClusters
from tests.plugins.scores.support import DEFAULT, chosen, preferring, sized, soft

PREFERENCES = {
    "weights add up": (preferring(ab=10, b=30), {"a": 25, "b": 100, "c": 0}),
    "the best gets 100, however light": (preferring(c=1), {"a": 0, "b": 0, "c": 100}),
    "a cluster that is not there sets no scale": (preferring(a=2, b=1, z=100), {"a": 100, "b": 50, "c": 0}),
    "none matches": (preferring(z=10), {}),
    "none given": ({}, {}),
}


@pytest.mark.parametrize(("scheduling", "want"), PREFERENCES.values(), ids=PREFERENCES)
def test_preferred_clusters(scheduling, want):
    assert Bench(PreferredClusters, *map(sized, "abc")).score(a_binding(scheduling=scheduling)) == want


async def test_it_outweighs_a_soft_taint_and_room():
    fleet, wish = (sized("a", 0), sized("b", 90, taints=soft("x"))), preferring(b=1)

    assert await chosen(DEFAULT.without_plugin("PreferredClusters"), *fleet, scheduling=wish) == "a"
    assert await chosen(DEFAULT, *fleet, scheduling=wish) == "b"
