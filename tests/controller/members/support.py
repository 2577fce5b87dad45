import base64
from contextlib import closing

from moorage.controller.members.health import condition_of
from tests.live.server import ApiError, Server
from tests.live.waiting import wait_for

NAMESPACE = "moorage-system"
SECRET = "moorage-member-alder"
USERS_TAINT = {"key": "team", "value": "a", "effect": "NoSchedule"}


def once(server, name, status, reason=None):
    """Waits for the Ready condition and its taints, and returns the Cluster."""

    def current():
        cluster = server.get("Cluster", name)
        ready = condition_of(cluster.get("status", {}).get("conditions", []), "Ready")
        assert (ready.get("status"), reason and ready.get("reason")) == (status, reason), ready
        ours = [taint for taint in cluster["spec"].get("taints", []) if taint != USERS_TAINT]
        assert len(ours) == {"True": 0, "Unknown": 1, "False": 2}[status]
        return cluster

    return wait_for(current)


def stored_token(server):
    secret = server.get("Secret", SECRET, NAMESPACE)
    assert set(secret["data"]) == {"token", "caBundle"}
    return base64.b64decode(secret["data"]["token"]).decode()


def set_token(server, token):
    server.patch("Secret", SECRET, {"data": {"token": base64.b64encode(token.encode()).decode()}}, NAMESPACE)


def account_of(server):
    """Its namespace and name."""
    return server.get("Cluster", "alder")["metadata"]["annotations"]["moorage.dev/member-account"].split("/")


def shorten_token(server, alder):
    """Stores a token of an hour, issued a second ago at least: the next one then ends later. Returns it."""
    namespace, account = account_of(server)
    path = alder.server.path("ServiceAccount", account, namespace) + "/token"

    def issued():
        return alder.server.request("POST", path, {"spec": {}})["status"]

    first = issued()
    wait_for(lambda: issued()["expirationTimestamp"] > first["expirationTimestamp"])
    set_token(server, first["token"])
    return first["token"]


def forbid_renewal(server, alder):
    """Leaves the account as version 0.1.0 of `join` made it."""
    namespace, account = account_of(server)
    for kind in ("rolebindings", "roles"):
        alder.server.request("DELETE", f"/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}/{kind}/{account}")
    wait_for(lambda: not gets_token(server, alder, namespace, account))


def gets_token(server, alder, namespace, account):
    """Whether the stored token can get one for that account."""
    with closing(Server(alder.plane, stored_token(server))) as holder:
        try:
            return bool(holder.token_for(account, namespace))
        except ApiError as error:
            if error.status != 403:
                raise
            return False
