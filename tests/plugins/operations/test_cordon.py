import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, a_binding, a_cluster
from moorage.plugins.operations.cordon import Cordon
from tests.controller.commands.daytwo.support import binding, cluster, only
from tests.plugins.operations.support import CORDONED

REFUSED = {"alder": Result.unresolvable("cluster(s) were cordoned")}

# Alder's annotation, where the binding is, who is refused, and the limits on room.
CASES = {
    "without the annotation it is open": (None, {}, {}, {}),
    "any value cordons": ("for repairs", {}, REFUSED, {}),
    "but not false": ("false", {}, {}, {}),
    "however it is spelt": ("False", {}, {}, {}),
    "nor an empty one": ("", {}, {}, {}),
    "a binding that is there passes, with no room": ("true", {"alder": 2}, {}, {"alder": 0}),
    "being elsewhere does not let it in": ("true", {"birch": 2}, REFUSED, {"alder": 0}),
}


@pytest.mark.parametrize(("value", "previous", "refused", "room"), CASES.values(), ids=CASES)
def test_cordon(value, previous, refused, room):
    bench = Bench(Cordon, cluster("alder", annotations=None if value is None else {CORDONED: value}), cluster("birch"))
    web = a_binding(previous=previous)

    assert (bench.filter(web), bench.room(web)) == (refused, room)


async def test_a_cordoned_cluster_keeps_its_work_and_gets_no_more(fleet):
    await fleet.apply(binding())
    await fleet.cordon("alder")
    assert fleet.state() == ({"alder": 2, "birch": 2}, "Success")

    await fleet.scale(8)
    await fleet.apply(binding("pinned", 1, only("alder")))
    assert fleet.state() == ({"alder": 2, "birch": 6}, "Success")
    assert fleet.state("pinned") == ({}, "NoClusterFit")

    await fleet.cordon("alder", "false")
    assert fleet.state("pinned") == ({"alder": 1}, "Success")


def test_only_a_cordoned_cluster_has_a_detail():
    bench, clusters = Bench(Cordon), (a_cluster(annotations={CORDONED: "true"}), a_cluster())

    assert [bench.plugin.describe(bench.state, a_binding(), each) for each in clusters] == ["it is cordoned", ""]
