import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, a_binding, a_cluster, cluster_object
from moorage.plugins.filters.cluster_ready import ClusterReady

NOT_READY = {"alder": Result.unresolvable("cluster(s) were not ready")}

# Alder's conditions, where the binding is, who is refused, and the limits on room.
CASES = {
    "ready": ({"Ready": "True"}, {}, {}, {}),
    "not ready": ({"Ready": "False"}, {}, NOT_READY, {}),
    "unknown is not ready": ({"Ready": "Unknown"}, {}, NOT_READY, {}),
    "a cluster that nobody reports on is ready": ({}, {}, {}, {}),
    "other conditions do not count": ({"Healthy": "False", "Ready": "True"}, {}, {}, {}),
    "a binding that is there passes, with no room": ({"Ready": "False"}, {"alder": 2}, {}, {"alder": 0}),
    "it has room once the cluster is ready": ({"Ready": "True"}, {"alder": 2}, {}, {}),
    "being elsewhere does not let it in": ({"Ready": "False"}, {"birch": 2}, NOT_READY, {"alder": 0}),
}


@pytest.mark.parametrize(("conditions", "previous", "refused", "room"), CASES.values(), ids=CASES)
def test_cluster_ready(conditions, previous, refused, room):
    status = {"conditions": [{"type": kind, "status": value} for kind, value in conditions.items()]}
    bench = Bench(ClusterReady, cluster_object("alder", status=status), cluster_object("birch"))
    web = a_binding(previous=previous)

    assert (bench.filter(web), bench.room(web)) == (refused, room)


def test_the_detail_names_the_condition():
    bench = Bench(ClusterReady)

    assert bench.plugin.describe(bench.state, a_binding(), a_cluster()) == "its Ready condition is not True"
