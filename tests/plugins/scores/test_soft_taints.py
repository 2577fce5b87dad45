import pytest

from moorage.framework.testing import Bench, a_binding
from moorage.plugins.scores.soft_taints import SoftTaints
from tests.plugins.scores.support import DEFAULT, chosen, sized, soft

TOLERATIONS = {
    "none": ([], {"a": 100, "b": 50, "c": 33}),
    "one key": ([{"key": "x", "operator": "Exists"}], {"a": 100, "b": 100, "c": 50}),
    "another effect": ([{"operator": "Exists", "effect": "NoSchedule"}], {"a": 100, "b": 50, "c": 33}),
    "all": ([{"operator": "Exists"}], {}),
}


@pytest.mark.parametrize(("tolerations", "want"), TOLERATIONS.values(), ids=TOLERATIONS)
def test_soft_taints(tolerations, want):
    hard = [{"key": "x", "effect": "NoSchedule"}]
    bench = Bench(SoftTaints, sized("a", taints=hard), sized("b", taints=soft("x")), sized("c", taints=soft("x", "y")))

    assert bench.score(a_binding(placement={"clusterTolerations": tolerations})) == want


async def test_it_outweighs_any_difference_in_room():
    fleet = sized("a", 0, taints=soft("x")), sized("b", 99), sized("c", 1, taints=soft(*"uvwxyz"))

    assert await chosen(DEFAULT.without_plugin("SoftTaints"), *fleet) == "a"
    assert await chosen(DEFAULT, *fleet) == "b"
