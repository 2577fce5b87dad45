import pytest

from moorage.framework import ConfigError
from moorage.framework.testing import Bench, a_binding, cluster_object
from moorage.plugins.scores.cluster_property import ClusterProperty
from moorage.plugins.scores.free_room import FreeRoom
from tests.plugins.scores.support import CHEAP, DEFAULT, chosen, sized

PRICED = (
    cluster_object("a", labels={"price": "1"}, annotations={"price": "99", "carbon": "-20"}),
    cluster_object("b", labels={"price": "2.5"}, annotations={"carbon": "-400"}),
    cluster_object("c", annotations={"price": "7", "only": "3"}),
    cluster_object("d", labels={"price": "cheap"}, annotations={"carbon": "inf", "only": "nan"}),
)
PROPERTIES = {
    "low by default, the label first": ([{"key": "price"}], [100, 75, 0, 0]),
    "high": ([{"key": "price", "prefer": "High"}], [0, 25, 100, 0]),
    "the one that has it wins": ([{"key": "only"}], [0, 0, 100, 0]),
    "several, by weight": ([{"key": "price", "weight": 4}, {"key": "carbon"}], [80, 80, 0, 0]),
    "no say if none has it": ([{"key": "other"}], []),
}


@pytest.mark.parametrize(("properties", "want"), PROPERTIES.values(), ids=PROPERTIES)
def test_cluster_property(properties, want):
    scores = Bench(ClusterProperty, *PRICED, args={"properties": properties}).score(a_binding())

    assert scores == dict(zip("abcd", want, strict=False))


def test_cluster_property_must_be_told_what_to_read():
    with pytest.raises(ConfigError, match=r"args\.properties: Field required"):
        Bench(ClusterProperty)


async def test_it_changes_the_chosen_cluster():
    fleet = sized("a", 0, labels={"price": "0.12"}), sized("b", 90, labels={"price": "0.09"})

    assert await chosen(DEFAULT, *fleet) == "a"
    assert await chosen(DEFAULT.with_plugin(ClusterProperty, args=CHEAP), *fleet) == "b"


@pytest.mark.parametrize(("weight", "want"), [(1, "a"), (2, "b")])
async def test_a_weight_tips_the_sum(weight, want):
    profile = DEFAULT.with_plugin(ClusterProperty, args=CHEAP, weight=weight).with_plugin(FreeRoom, weight=2)

    assert await chosen(profile, sized("a", 0, labels={"price": "2"}), sized("b", 60, labels={"price": "1"})) == want
