"""The whole way, on three real API servers: join, collect, decide, deliver, drain, rebalance, fail over."""

import json

from tests.controller.commands.daytwo.support import binding
from tests.controller.scheduler.support import events_about
from tests.live.delivering import run_deliver
from tests.live.server import placement
from tests.live.waiting import wait_for

DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
NO_WAIT_FOR_FAILOVER = {
    "apiVersion": "moorage.dev/v1alpha1",
    "kind": "SchedulerConfiguration",
    "profiles": [{"pluginConfig": [{"name": "Brake", "args": {"readySeconds": 0}}]}],
}
LABELS = {"app": "web"}
WORKLOAD = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "web"},
    "spec": {
        "selector": {"matchLabels": LABELS},
        "template": {"metadata": {"labels": LABELS}, "spec": {"containers": [{"name": "web", "image": "none"}]}},
    },
}


def test_replicas_follow_the_members(member, server, control_plane, run_collector, run_controller, tmp_path):
    alder, birch = member("alder"), member("birch")
    # 40 cpus are free on alder and 20 on birch, though birch is the larger.
    alder.add_node("n1", cpu="48")
    alder.add_pod("busy", "n1", cpu="8")
    birch.add_node("n1", cpu="64")
    birch.add_node("cordoned", cpu="64", cordoned=True)
    birch.add_pod("busy", "n1", cpu="44")
    for each in (alder, birch):
        each.join()
        (tmp_path / f"{each.name}.kubeconfig").symlink_to(each.kubeconfig)
    (tmp_path / "web.json").write_text(json.dumps(WORKLOAD))
    run_collector()
    (tmp_path / "config.json").write_text(json.dumps(NO_WAIT_FOR_FAILOVER))
    wait_for(lambda: all("resourceSummary" in obj.get("status", {}) for obj in server.list("Cluster")))
    run_controller(f"--config={tmp_path / 'config.json'}")

    def deliver(*members, rollout="0", code=0):
        """Runs the sample script, and returns the replicas that these members were given."""
        assert run_deliver(control_plane, "web", tmp_path / "web.json", tmp_path, ROLLOUT=rollout).returncode == code
        running = {each.name: each.server.request("GET", DEPLOYMENTS)["items"] for each in members}
        return {name: found[0]["spec"]["replicas"] for name, found in running.items() if found}

    def turn_ready(member, replicas):
        """No controller runs on these members."""
        generation = member.server.request("GET", f"{DEPLOYMENTS}/web")["metadata"]["generation"]
        counts = dict.fromkeys(("replicas", "readyReplicas", "updatedReplicas", "availableReplicas"), replicas)
        patch = json.dumps({"status": counts | {"observedGeneration": generation}})
        member.plane.kubectl("patch", "deployment/web", "--subresource=status", "--type=merge", "-p", patch)
        wait_for(lambda: reported_ready().get(member.name) == replicas)

    def reported_ready():
        items = server.get("ResourceBinding", "web")["status"].get("aggregatedStatus", ())
        return {item["clusterName"]: item["status"].get("readyReplicas") for item in items}

    server.apply(binding(replicas=6))
    assert deliver(alder, birch) == {"alder": 4, "birch": 2}
    turn_ready(alder, 4)
    turn_ready(birch, 2)

    assert "drained" not in alder.command("drain", "birch")
    assert deliver(alder, birch) == {"alder": 6, "birch": 2}
    turn_ready(alder, 6)
    assert "birch is drained" in alder.command("drain", "birch", "--wait", "--timeout=1m")
    # The script removes nothing if a rollout does not end.
    turn_ready(alder, 5)
    assert deliver(alder, birch, rollout="100ms", code=1) == {"alder": 6, "birch": 2}
    turn_ready(alder, 6)
    assert deliver(alder, birch) == {"alder": 6}

    alder.command("uncordon", "birch")
    wait_for(lambda: "birch" not in reported_ready())
    # A request is served once, by what the scheduler knows then. The Event shows that it has seen the uncordon.
    wait_for(lambda: any("ClusterOpened" in event for event in events_about(server, server.get("Cluster", "birch"))))
    alder.command("rebalance", "--all")
    assert deliver(alder, birch) == {"alder": 6, "birch": 2}
    turn_ready(birch, 2)
    wait_for(lambda: "leaving" not in server.get("ResourceBinding", "web")["status"])
    assert deliver(alder, birch) == {"alder": 4, "birch": 2}

    birch.server.request("DELETE", DEPLOYMENTS)
    birch.plane.stop_api_server()
    wait_for(lambda: placement(server.get("ResourceBinding", "web")) == {"alder": 6})
    assert deliver(alder) == {"alder": 6}
    alder.server.request("DELETE", DEPLOYMENTS)
