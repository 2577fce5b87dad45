from moorage.framework.testing import binding_object, cluster_object
from tests.controller.config.support import write
from tests.controller.extenders.service import HANG
from tests.live.server import placement
from tests.live.waiting import wait_for


def test_probes_and_the_lease_go_on_while_an_extender_hangs(tmp_path, service, server, run_controller):
    config = {
        "leaderElection": {"resourceName": "patient", "resourceNamespace": "default", "retryPeriod": "100ms"},
        "extenders": [{"urlPrefix": service.url, "filterVerb": "filter", "httpTimeout": "10m"}],
        "initialBackoffSeconds": 0.05,
    }
    service.replies["filter"] = HANG
    server.apply(cluster_object("alder"), cluster_object("birch"), binding_object(replicas=2))
    controller = run_controller("--config", write(tmp_path, config), "--leader-elect=true")
    wait_for(lambda: len(service.requests) == 2, "the call that hangs, made again off the main line")
    renewals = set()

    def renewed_often():
        renewals.add(server.get("Lease", "patient")["spec"]["renewTime"])
        return len(renewals) > 3

    wait_for(renewed_often)
    assert (controller.probe("/healthz"), controller.probe("/readyz"), len(service.requests)) == (200, 200, 2)

    # It drops the call, and answers the retry.
    service.replies["filter"] = {"clusterNames": ["birch"]}
    service.released.set()
    assert placement(server.decided("web", reason="Success")) == {"birch": 2}
    assert controller.stop() == 0
    assert "Unclosed" not in controller.log
