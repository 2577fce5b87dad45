from contextlib import closing

import pytest
import yaml

from tests.controller.members.support import NAMESPACE, USERS_TAINT, forbid_renewal, once, set_token, shorten_token
from tests.live.fault_proxy import FaultProxy, calls
from tests.live.server import ApiError, Server
from tests.live.waiting import wait_for
from tests.repo import CHART


def test_the_charts_collector_reports_true_figures_and_only_changes(
    member, server, control_plane, proxy, run_collector, tmp_path
):
    alder = member("alder")
    alder.add_node("n1", cpu="8", **{"example.com/gpu": "2"})
    alder.add_node("cordoned", cordoned=True)
    alder.add_node("unready", ready=False)
    alder.add_node("virtual", cpu="1000")
    alder.server.patch("Node", "virtual", {"spec": {"taints": [USERS_TAINT]}})
    alder.add_pod("fits-no-node", cpu="500")
    alder.add_pod("running", "n1", cpu="1500m", memory="1Gi")
    alder.add_pod("leaving", "n1", cpu="1")
    alder.server.delete("Pod", "leaving")
    alder.add_pod("done", "n1", status={"phase": "Succeeded"}, cpu="1")
    alder.add_pod("waiting", status={"nominatedNodeName": "n1"}, cpu="2")
    alder.add_pod("absurd", cpu="1e30")
    alder.join()
    others = {"taintsFirstSeen": [USERS_TAINT], "conditions": [{"type": "Audited", "status": "True"}]}
    server.patch("Cluster", "alder", {"status": others}, status=True)

    templates = [f"--show-only=templates/collector-{name}.yaml" for name in ("rbac", "deployment")]
    chart = ("members", CHART, "-n", NAMESPACE, "--set=collector.enabled=true")
    objects = list(yaml.safe_load_all(control_plane.helm("template", *chart, *templates).stdout))
    server.apply(*objects)
    pod = objects[-1]["spec"]["template"]["spec"]
    token = server.token_for(pod["serviceAccountName"], NAMESPACE)
    flags = ["--period-seconds=0.1", "--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0"]
    kubeconfig = control_plane.write_kubeconfig(tmp_path / "collector", token=token, url=proxy.url)
    collector = run_collector(*pod["containers"][0]["args"], *flags, kubeconfig=kubeconfig)

    status = once(server, "alder", "True")["status"]
    assert status["nodeSummary"] == {"totalNum": 4, "readyNum": 3}
    assert status["podSummary"] == {"terminating": 1, "nominated": 1}
    assert status["resourceSummary"] == {
        "allocatable": {"cpu": "8", "memory": "16Gi", "pods": "110", "example.com/gpu": "2"},
        "allocated": {"cpu": "2500m", "memory": "1Gi", "pods": "2"},
        "allocating": {"cpu": "2", "pods": "1"},
    }
    free = {node["name"]: node["free"][0] for group in status["nodeRoom"]["groups"] for node in group["nodes"]}
    assert free == {"n1": 3500, "cordoned": 4000, "unready": 4000, "virtual": 1_000_000}
    assert status["kubernetesVersion"] == alder.server.request("GET", "/version")["gitVersion"]
    apis = {entry["groupVersion"]: entry["resources"] for entry in status["apiEnablements"]}
    assert {"name": "deployments", "kind": "Deployment"} in apis["apps/v1"]
    assert (status["taintsFirstSeen"], status["conditions"][:1]) == (others["taintsFirstSeen"], others["conditions"])

    alder.server.delete("Pod", "waiting")
    wait_for(lambda: server.get("Cluster", "alder")["status"]["resourceSummary"]["allocating"] == {})
    rounds = len(proxy.seen(calls("get", "secrets")))
    wait_for(lambda: len(proxy.seen(calls("get", "secrets"))) > rounds + 3)
    assert len(proxy.seen(lambda request: request.is_write and request.resource != "leases")) == 2

    with closing(Server(control_plane, token)) as as_collector, pytest.raises(ApiError, match=r"^403"):
        as_collector.get("Secret", "any", "default")
    collector.terminate()
    assert collector.wait(60) == 0
    for obj in objects:
        server.delete(obj["kind"], obj["metadata"]["name"], NAMESPACE)


def test_only_a_member_that_is_down_loses_its_work(member, server, control_plane, proxy, run_collector):
    alder = member("alder")
    alder.add_node("n1")
    with FaultProxy(alder.plane) as to_alder, FaultProxy(control_plane) as to_hung:
        alder.join(f"--api-endpoint={to_alder.url}")
        alder.command(
            "join", "a-hung", "--member-kubeconfig", control_plane.kubeconfig, f"--api-endpoint={to_hung.url}"
        )
        to_hung.hold()
        run_collector("--grace-seconds=0.3", kubeconfig=proxy.kubeconfig)
        healthy = once(server, "alder", "True")

        # The user's taint arrives between the collector's read and its write.
        with proxy.hold(calls("patch", "clusters", name="alder", subresource="")) as held:
            to_alder.down()
            wait_for(lambda: held.hits)
            server.patch("Cluster", "alder", {"spec": {"taints": [USERS_TAINT]}})
        down = once(server, "alder", "False", "ClusterNotReachable")
        ours = {
            "key": "cluster.karmada.io/not-ready",
            "value": "",
            "timeAdded": down["status"]["conditions"][0]["lastTransitionTime"],
        }
        assert down["spec"]["taints"] == [USERS_TAINT, ours | {"effect": "NoSchedule"}, ours | {"effect": "NoExecute"}]
        assert down["status"]["resourceSummary"] == healthy["status"]["resourceSummary"]

        with to_alder.fail(500, calls(path="/readyz")):
            to_alder.up()
            once(server, "alder", "False", "ClusterNotReady")
        assert once(server, "alder", "True")["spec"]["taints"] == [USERS_TAINT]

        set_token(server, "expired")
        unread = once(server, "alder", "Unknown", "StatusCollectionFailed")
        assert [taint["effect"] for taint in unread["spec"]["taints"]] == ["NoSchedule", "NoSchedule"]
        assert "Run `moorage join` again" in unread["status"]["conditions"][0]["message"]

        alder.join()
        forbid_renewal(server, alder)
        shorten_token(server, alder)
        once(server, "alder", "True", "TokenExpiring")
        alder.join()
        once(server, "alder", "True", "ClusterReady")
        alder.command("unjoin", "a-hung", "--member-kubeconfig", control_plane.kubeconfig)


def test_only_a_token_and_a_ca_from_its_own_namespace_are_used(server, control_plane, proxy, run_collector):
    with FaultProxy(control_plane) as endpoint:
        for name, namespace in (("elsewhere", "default"), ("no-ca", NAMESPACE)):
            metadata = {"name": name, "namespace": namespace}
            data = {"token": control_plane.token, "kubeconfig": endpoint.kubeconfig.read_text()}
            spec = {"apiEndpoint": endpoint.url, "secretRef": metadata, "insecureSkipTLSVerification": True}
            server.apply(
                {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data},
                {
                    "apiVersion": "cluster.karmada.io/v1alpha1",
                    "kind": "Cluster",
                    "metadata": {"name": name},
                    "spec": spec,
                },
            )
        run_collector("--grace-seconds=0", kubeconfig=proxy.kubeconfig)

        (ready,) = once(server, "no-ca", "Unknown")["status"]["conditions"]

        assert ready["message"] == "Secret no-ca must have the keys token and caBundle, both as text"
        assert "status" not in server.get("Cluster", "elsewhere")
        assert {request.namespace for request in proxy.seen(calls(resource="secrets"))} == {NAMESPACE}
        assert endpoint.requests == []
