"""The server stores a binding that is past a limit, and the scheduler says so."""

from tests.framework.support import cluster, workload
from tests.live.server import placement, scheduled_condition
from tests.live.waiting import wait_for


def test_a_binding_edited_past_a_limit_keeps_its_placement(server, run_controller):
    server.create(cluster())
    server.create(workload(replicas=2))
    run_controller()
    assert placement(server.decided("web")) == {"alder": 2}

    server.apply(
        workload(replicas=2, placement={"clusterAffinities": [{"affinityName": f"t{n}"} for n in range(18000)]})
    )

    wait_for(lambda: scheduled_condition(server.decided("web"))["reason"] == "InvalidSpec")
    stored = server.decided("web")
    assert scheduled_condition(stored)["message"].endswith("clusterAffinities: the limit is 100 terms, found 18000")
    assert placement(stored) == {"alder": 2}
