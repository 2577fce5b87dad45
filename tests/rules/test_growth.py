"""Workloads that grow where they run."""

from tests.rules.cases import OK, PARTIAL
from tests.rules.model import DUPLICATED
from tests.rules.support import REPORTED, binding, cluster, decided

A, B, C = "alder", "birch", "cedar"


async def test_a_copy_that_cannot_grow_does_not_move_the_others():
    terms = [{"affinityName": "main", "clusterNames": [A, B]}, {"affinityName": "spare", "clusterNames": [C]}]
    rules = {"placement": {"clusterAffinities": terms}}
    bench = await decided(cluster(A, 2), cluster(B), cluster(C), binding(2, DUPLICATED, **rules))

    await bench.put(binding(3, DUPLICATED, **rules))

    assert bench.result() == ({A: 2, B: 3}, PARTIAL)


async def test_an_old_healthy_report_does_not_end_the_promise_of_a_resize():
    healthy = {"aggregatedStatus": [{"clusterName": A, "health": "Healthy", "status": {"readyReplicas": 4}}]}
    bench = await decided(cluster(A, 4, used=4, annotations=REPORTED), binding(4, previous={A: 4}, status=healthy))
    await bench.put(binding(4, requests={"cpu": 2}))
    assert bench.result() == ({A: 4}, OK)

    bench.restart()
    await bench.put(binding(4, name="other"))

    assert bench.result("other")[0] == {}
