import json
from contextlib import closing
from datetime import timedelta

import pytest

from moorage.controller.errors import UserError
from moorage.controller.local import ProcessGroup
from moorage.controller.members import account
from tests.controller.members.support import account_of, gets_token, stored_token
from tests.live.fault_proxy import FaultProxy
from tests.live.server import ApiError, Server
from tests.live.waiting import wait_for

BINDING = {
    "apiVersion": "work.karmada.io/v1alpha2",
    "kind": "ResourceBinding",
    "metadata": {"name": "web"},
    "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}},
    "status": {"clusters": [{"name": "alder", "replicas": 1}]},
}


def made_by_join(server, name):
    rbac = "/apis/rbac.authorization.k8s.io/v1"
    paths = ["/api/v1/serviceaccounts", "/api/v1/secrets"]
    paths += [f"{rbac}/{kind}" for kind in ("clusterroles", "clusterrolebindings", "roles", "rolebindings")]
    return sum(
        len(server.request("GET", f"{path}?labelSelector=moorage.dev/joined-as={name}")["items"]) for path in paths
    )


def test_join_gives_a_read_only_account_and_unjoin_takes_it_all_back(member, server):
    alder = member("alder")

    alder.join("--region=eu", "--zone=a,b", "--provider=acme", "--label=tier=gold")
    alder.join("--label=gpu=")

    cluster = server.get("Cluster", "alder")
    assert cluster["metadata"]["labels"] == {"tier": "gold", "gpu": ""}
    assert cluster["metadata"]["annotations"]["moorage.dev/usage"] == "Reported"
    want = {"region": "eu", "zones": ["a", "b"], "provider": "acme", "apiEndpoint": alder.plane.url}
    assert want.items() <= cluster["spec"].items()
    with closing(Server(alder.plane, stored_token(server))) as reader:
        assert reader.request("GET", "/api/v1/pods")["items"] == []
        for method, path in (("GET", "/api/v1/secrets"), ("DELETE", "/api/v1/nodes")):
            with pytest.raises(ApiError, match=r"^403"):
                reader.request(method, path)
    assert (made_by_join(server, "alder"), made_by_join(alder.server, "alder")) == (1, 5)

    alder.unjoin()

    assert (server.list("Cluster"), made_by_join(server, "alder"), made_by_join(alder.server, "alder")) == ([], 0, 0)
    with pytest.raises(UserError, match="no cluster named alder has joined"):
        alder.unjoin()


def test_the_account_gets_tokens_for_itself_and_no_other(member, server):
    alder = member("alder")
    assert "The collector renews it" in alder.join()
    namespace, name = account_of(server)
    others = [(namespace, "another"), ("default", name)]
    for where, other in others:
        alder.server.apply(
            {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": other, "namespace": where}}
        )

    assert wait_for(lambda: gets_token(server, alder, namespace, name))
    assert [other for other in others if gets_token(server, alder, *other)] == []
    alder.server.delete("ServiceAccount", name)


def test_an_administrator_who_may_not_manage_roles_joins_and_unjoins(member, server):
    cedar = member("cedar")
    with FaultProxy(cedar.plane) as limited:
        limited.fail(403, lambda request: request.resource in ("roles", "rolebindings"))
        cedar.kubeconfig = limited.kubeconfig

        assert "the collector cannot renew it (cannot get roles" in cedar.join()
        cedar.unjoin()
    assert (server.list("Cluster"), made_by_join(cedar.server, "cedar")) == ([], 0)


def test_a_member_that_allows_no_writes_in_kube_system(member):
    cedar = member("cedar")
    with FaultProxy(cedar.plane) as managed:
        managed.fail(403, lambda request: request.is_write and request.namespace == "kube-system")
        cedar.kubeconfig = managed.kubeconfig

        with pytest.raises(UserError, match=r"no account in namespace kube-system.* with --member-namespace"):
            cedar.join()
        assert "The collector renews it" in cedar.join("--member-namespace=default")
        cedar.unjoin()
    assert made_by_join(cedar.server, "cedar") == 0


def test_a_member_that_caps_token_lifetimes(member, server, monkeypatch):
    monkeypatch.setattr(account, "_LONG_ENOUGH", timedelta(days=9999))
    monkeypatch.setattr(account, "_WAIT_FOR_SECRET", 0)
    alder = member("alder")

    assert "Its token expires at" in alder.join()
    assert made_by_join(alder.server, "alder") == 5

    monkeypatch.setattr(account, "_WAIT_FOR_SECRET", 60)
    with ProcessGroup() as processes:
        flags = ["--controllers=serviceaccount-token", "--secure-port=0", "--leader-elect=false"]
        flags += [
            f"--kubeconfig={alder.kubeconfig}",
            f"--service-account-private-key-file={alder.plane.folder}/apiserver.key",
        ]
        processes.start("tokens", [alder.plane.programs.path("kube-controller-manager"), *flags])
        assert "expires" not in alder.join()
    alder.unjoin()
    assert made_by_join(alder.server, "alder") == 0


def test_a_cluster_that_was_written_by_hand_is_adopted_but_never_unjoined(member, server):
    alder = member("alder")
    pool = {"name": "spare", "count": 0, "maxCount": 3, "allocatable": {"cpu": "8"}}
    spec = {"region": "eu", "capacity": {"cpu": "1"}, "nodePools": [pool]}
    server.create(
        {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": {"name": "alder"}, "spec": spec}
    )

    with pytest.raises(UserError, match="was not added by `moorage join`"):
        alder.unjoin()
    assert "still declares spec.capacity" in alder.join()
    assert spec.items() <= server.get("Cluster", "alder")["spec"].items()


def test_one_name_is_one_member(member, control_plane):
    alder = member("alder")
    alder.join()

    with pytest.raises(UserError, match="has joined as alder"):
        alder.command("join", "twin", "--member-kubeconfig", alder.kubeconfig)
    for command, want in (("join", "alder is another member"), ("unjoin", "names another cluster")):
        with pytest.raises(UserError, match=want):
            alder.command(command, "alder", "--member-kubeconfig", control_plane.kubeconfig)


def test_unjoin_protects_placed_work_and_needs_no_member(member, server):
    alder = member("alder")
    alder.join()
    server.create(BINDING)

    with pytest.raises(UserError, match=r"still holds 1 binding\(s\): default/web"):
        alder.unjoin()
    assert made_by_join(alder.server, "alder") == 5

    assert "Its account remains" in alder.command("unjoin", "alder", "--force")
    assert server.list("Cluster") == []
    alder.unjoin()
    assert made_by_join(alder.server, "alder") == 0


BAD = {
    "a bad name": ("Bad_Name", [], {}, "cannot name a cluster"),
    "a label with no =": ("bad", ["--label=gold"], {}, "is not KEY=VALUE"),
    "a label that the server refuses": ("bad", ["--label=a b=c"], {}, "metadata.labels"),
    "a plain http address": ("bad", ["--api-endpoint=http://127.0.0.1:1"], {}, "is not https"),
    "an unknown context": ("bad", ["--member-context=other"], {}, "no context is named 'other'"),
    "a namespace that is not there": ("bad", ["--member-namespace=absent"], {}, "with --member-namespace"),
    "an unverified member": ("bad", [], {"insecure-skip-tls-verify": True}, "insecure-skip-tls-verify"),
    "a member that is down": ("bad", [], {"server": "https://127.0.0.1:1"}, "no connection to https://127.0.0.1:1"),
}


@pytest.mark.parametrize(("name", "flags", "settings", "want"), BAD.values(), ids=BAD.keys())
def test_a_refused_join_leaves_nothing(member, server, tmp_path, name, flags, settings, want):
    bad = member(name)
    config = json.loads(bad.kubeconfig.read_text())
    config["clusters"][0]["cluster"] |= settings
    bad.kubeconfig = tmp_path / "member"
    bad.kubeconfig.write_text(json.dumps(config))

    with pytest.raises(UserError, match=want):
        bad.join(*flags)

    assert (server.list("Cluster"), made_by_join(server, name), made_by_join(bad.server, name)) == ([], 0, 0)
