"""explain, drain and rebalance on Karmada's own CRDs, where the decision is in the spec."""

import pytest

from moorage.controller.errors import UserError
from tests.controller.commands.daytwo.support import flat, moorage
from tests.live.controller import Controller
from tests.live.waiting import wait_for
from tests.plugins.karmada.support import DYNAMIC, member, workload


def test_day_two_commands_on_karmada(karmada_plane, karmada_server, processes):
    def run(*words):
        return flat(moorage(*words, f"--kubeconfig={karmada_plane.kubeconfig}").output)

    def scheduler():
        controller = Controller(processes, "moorage", ["--preset=default"], karmada_plane.kubeconfig)
        controller.wait_ready()
        return controller

    def placed():
        targets = karmada_server.get("ResourceBinding", "web")["spec"]["clusters"]
        return {target["name"]: target["replicas"] for target in targets}

    karmada_server.apply(member("alder", 100), member("birch", 100), workload(1, DYNAMIC, "stray", labels={}))
    karmada_server.apply(workload(4, DYNAMIC, applied=DYNAMIC, previous={"alder": 4}))
    # The schema, which tells that this is Karmada, is published a moment after the CRDs are served.
    wait_for(lambda: "apis/work.karmada.io/v1alpha2" in karmada_server.request("GET", "/openapi/v3")["paths"])

    assert "it is not due" in run("explain", "web")
    assert "no propagation policy has claimed it" in run("explain", "stray")
    with pytest.raises(UserError, match="the scheduler would not act"):
        run("drain", "alder")

    controller = scheduler()
    assert "alder is drained" in run("drain", "alder", "--preset=default", "--wait")
    assert placed() == {"birch": 4}
    assert "default/web Deployment 4/4" in run("get", "birch")

    run("uncordon", "alder")
    # A request is tried once, and only a new scheduler is sure to know of the uncordon already.
    controller.stop()
    scheduler()
    run("rebalance", "--all", "--preset=default", "--wait")
    assert placed() == {"alder": 2, "birch": 2}
    wait_for(lambda: "Stored the same" in run("explain", "web", "--preset=default"))
