"""Beside the real karmada-scheduler. Set KARMADA_SCHEDULER to its binary to run this."""

import os

import pytest

from tests.framework.api.support import needs_karmada
from tests.live.controller import Controller
from tests.live.server import scheduled_condition
from tests.live.waiting import wait_for
from tests.plugins.karmada.support import AGGREGATED, DYNAMIC, EQUAL, member, spread, static, term, workload

BINARY = os.environ.get("KARMADA_SCHEDULER", "")
pytestmark = [needs_karmada, pytest.mark.skipif(not BINARY, reason="KARMADA_SCHEDULER names no binary")]

# Both schedulers run with these.
FLAGS = [
    "--leader-elect=true",
    "--leader-elect-lease-duration=4s",
    "--leader-elect-renew-deadline=3s",
    "--leader-elect-retry-period=250ms",
]
KINDS = ("ResourceBinding", "ClusterResourceBinding")
FLEET = [member("a", 100, region="east"), member("b", 200, region="east"), member("c", 300, region="west")]
ODD_TOLERATION = {"clusterTolerations": [{"key": "k", "value": "<&>é", "tolerationSeconds": 0}]}
BINDINGS = {
    "copies": {"replicas": 2, "placement": ODD_TOLERATION},
    "config": {"replicas": 0, "placement": {"clusterAffinity": {"exclude": ["a"]}}, "requests": None},
    "static": {"replicas": 7, "placement": static(a=2, b=1)},
    "dynamic": {"replicas": 12, "placement": DYNAMIC, "previous": {"a": 4}},
    "packed": {"replicas": 5, "placement": AGGREGATED, "namespace": ""},
    "regions": {"replicas": 9, "placement": DYNAMIC | spread(region=(2, 2), cluster=(2, 2))},
    "fallback": {"replicas": 3, "placement": EQUAL | {"clusterAffinities": [term("x", "z"), term("y", "b")]}},
    "nowhere": {"replicas": 1, "placement": EQUAL | {"clusterAffinity": {"clusterNames": ["z"]}}, "previous": {"a": 1}},
    "huge": {"replicas": 9999, "placement": DYNAMIC, "previous": {"a": 1}},
    "narrow": {"replicas": 1, "placement": spread(cluster=(4, 4))},
}


def create_all(server, suffix):
    for name, fields in BINDINGS.items():
        server.create(workload(name=f"{name}-{suffix}", **fields))


def settled(server, suffix):
    def is_done(binding):
        status = scheduled_condition(binding).get("status")
        observed = binding.get("status", {}).get("schedulerObservedGeneration")
        return status == "False" or (status == "True" and observed == binding["metadata"]["generation"])

    def all_done():
        found = {binding["metadata"]["name"]: binding for kind in KINDS for binding in server.list(kind)}
        bindings = {name: found[f"{name}-{suffix}"] for name in BINDINGS}
        return all(map(is_done, bindings.values())) and bindings

    return wait_for(all_done)


def written(bindings):
    """All that a scheduler writes, less the times and the order of the clusters, which means nothing."""

    def parts(binding):
        status = binding["status"]
        return (
            sorted(binding["spec"].get("clusters", ()), key=lambda target: target["name"]),
            "clusters" in binding["spec"],
            {key: text for key, text in binding["metadata"].get("annotations", {}).items() if "karmada.io" in key},
            status | {"conditions": None, "lastScheduledTime": "lastScheduledTime" in status},
            [condition | {"lastTransitionTime": None} for condition in status["conditions"]],
        )

    return {name: parts(binding) for name, binding in bindings.items()}


def placements(bindings):
    return {name: parts[:3] for name, parts in written(bindings).items()}


@pytest.mark.parametrize("gates", ["", "AllAlpha=true,AllBeta=true,SchedulingOvercommitProtection=false"])
def test_taking_over_and_handing_back(karmada_plane, karmada_server, processes, gates):
    server, flags = karmada_server, [*FLAGS, f"--feature-gates={gates}"]
    no_listeners = ["--metrics-bind-address=0", "--health-probe-bind-address=0"]
    karmada_command = [BINARY, f"--kubeconfig={karmada_plane.kubeconfig}", *no_listeners, *flags]
    server.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "karmada-system"}})
    for cluster in FLEET:
        server.create(cluster)

    karmada = processes.start("karmada", karmada_command)
    wait_for(lambda: server.list("Lease", "karmada-system"))
    moorage = Controller(processes, "moorage", flags, karmada_plane.kubeconfig)
    moorage.wait_ready()
    create_all(server, "theirs")
    theirs = settled(server, "theirs")

    karmada.terminate()
    karmada.wait(60)
    # Each scheduler looks at what stands before it comes to these.
    create_all(server, "ours")
    ours = settled(server, "ours")
    assert written(ours) == written(theirs)
    assert settled(server, "theirs") == theirs

    processes.start("karmada-again", karmada_command)
    assert moorage.stop() == 0
    create_all(server, "later")
    assert written(settled(server, "later")) == written(theirs)
    assert placements(settled(server, "ours")) == placements(ours)
