"""`moorage join` and `moorage unjoin`. Both check first, and can be run again after failing midway."""

import asyncio
import hashlib
import re
import ssl
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from moorage.controller.errors import UserError
from moorage.controller.kube.client import COMMAND_RETRIES, Client
from moorage.controller.kube.discovery import serves_group
from moorage.controller.kube.errors import Conflict, Forbidden, Invalid, NotFound, Unauthorized
from moorage.controller.kube.proxies import proxy_from_environment
from moorage.controller.kube.resources import (
    CLUSTER,
    CLUSTER_RESOURCE_BINDING,
    NAMESPACE,
    RESOURCE_BINDING,
    SECRET,
    Json,
    object_key,
    timestamp,
)
from moorage.controller.members import owned
from moorage.controller.members.access import TLS_SERVER_NAME, Access, https_url
from moorage.controller.members.account import Account, list_a_node

ACCOUNT = "moorage.dev/member-account"

Say = Callable[[str], None]

_NAME = re.compile(r"[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?")
_NAMED_IN_A_MESSAGE = 5


@dataclass(frozen=True)
class Membership:
    name: str
    namespace: str
    """Where the collector runs."""
    member_namespace: str

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise UserError(
                f"{self.name!r} cannot name a cluster. Use up to 63 lower-case letters, digits, - and dots."
            )

    @property
    def secret_name(self) -> str:
        return f"moorage-member-{self.name}"

    def account(self, hub: Client, cluster: Json | None) -> Account:
        if recorded := _recorded_account(cluster):
            namespace, _, name = recorded.partition("/")
            return Account(self.name, namespace, name)
        # Two control planes may know one member by the same name.
        suffix = hashlib.sha256(hub.credentials.server.encode()).hexdigest()[:8]
        return Account(self.name, self.member_namespace, f"moorage-{self.name}-{suffix}")


@dataclass(frozen=True)
class Description:
    """What the user says about a member. What is left out stays as it is."""

    region: str | None = None
    zones: Sequence[str] = ()
    provider: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    api_endpoint: str | None = None


async def join(hub: Client, member: Client, who: Membership, description: Description, say: Say) -> None:
    if await serves_group(hub, "policy.karmada.io"):
        raise UserError("this is Karmada's API server, which looks after its own members. Use `karmadactl join`.")
    identity = await _identity(member)
    existing = _check_against_fleet(await hub.list(CLUSTER), who.name, identity)
    account = who.account(hub, existing)
    cluster = _cluster(who, description, identity, account, member, existing)
    await _write_cluster(hub, cluster, existing, {"dryRun": "All"})

    reach = member.credentials
    await account.create(member)
    access = Access(reach.server, await account.token(member), reach.ca or "", reach.tls_server_name, reach.proxy)
    await _try_out(access)
    about_expiry = await _provide_for_expiry(member, account, access)
    # Someone who may only write Secrets there is refused this, and need not do it.
    with suppress(Conflict, Forbidden):
        await hub.create(NAMESPACE, {"metadata": {"name": who.namespace}})
    secret = {"name": who.secret_name, "namespace": who.namespace}
    await owned.ensure(hub, SECRET, who.name, secret, data=access.secret_data())
    await _write_cluster(hub, cluster, existing, {})
    if (
        existing
        and _recorded_account(existing)
        and (old := existing["spec"]["secretRef"])["namespace"] != who.namespace
    ):
        await owned.remove(hub, SECRET, who.name, old["name"], old["namespace"])

    say(f"Cluster {who.name} has joined. `moorage collect` in namespace {who.namespace} keeps its status true.")
    if (endpoint := cluster["spec"]["apiEndpoint"]) != reach.server:
        say(f"The collector reaches it at {endpoint}, not at {reach.server}. --api-endpoint changes that.")
    if about_expiry:
        say(about_expiry)
    if existing and (existing.get("spec") or {}).get("capacity"):
        say("It still declares spec.capacity. Remove that, so that only the member's own figures count.")


async def unjoin(hub: Client, member: Client | None, who: Membership, say: Say, *, force: bool) -> None:
    cluster = await owned.find(hub, CLUSTER, who.name)
    secret = {"name": who.secret_name, "namespace": who.namespace}
    if cluster:
        if not _recorded_account(cluster):
            raise UserError(f"cluster {who.name} was not added by `moorage join`. Remove it the way it was made.")
        if member and await _identity(member) != cluster["spec"].get("id"):
            raise UserError(f"--member-kubeconfig names another cluster than the one that joined as {who.name}.")
        if not force:
            await _require_empty(hub, who.name)
        secret = cluster["spec"].get("secretRef", secret)
    account = who.account(hub, cluster)
    # The Cluster goes last: it records where the rest is.
    removed_account = await account.remove(member) if member else False
    removed_secret = await owned.remove(hub, SECRET, who.name, secret["name"], secret["namespace"])
    if cluster:
        with suppress(NotFound):
            await hub.delete(CLUSTER, who.name)
    elif not (removed_account or removed_secret):
        raise UserError(f"no cluster named {who.name} has joined. `kubectl get {CLUSTER}` lists them.")
    say(f"Cluster {who.name} has left.")
    if not member:
        objects = f"serviceaccount,clusterrole,clusterrolebinding,role,rolebinding {account.name} --ignore-not-found"
        say(f"Its account remains. In the member, run: kubectl -n {account.namespace} delete {objects}")


async def _identity(member: Client) -> str:
    """By convention, the UID of kube-system tells one cluster from another."""
    return str((await member.get(NAMESPACE, "kube-system"))["metadata"]["uid"])


def _recorded_account(cluster: Json | None) -> str | None:
    return cluster["metadata"].get("annotations", {}).get(ACCOUNT) if cluster else None


def _check_against_fleet(fleet: list[Json], name: str, identity: str) -> Json | None:
    """Returns the Cluster of that name, if there is one to update."""
    existing = None
    for cluster in fleet:
        other, spec = cluster["metadata"]["name"], cluster.get("spec") or {}
        if other == name:
            existing = cluster
            if spec.get("id") not in (None, "", identity):
                raise UserError(f"cluster {name} is another member. Choose another name, or unjoin that one first.")
            if "secretRef" in spec and not _recorded_account(cluster):
                raise UserError(f"cluster {name} has credentials from elsewhere. Remove its spec.secretRef first.")
        elif spec.get("id") == identity:
            raise UserError(f"this member has joined as {other}, and its room must not count twice. Unjoin that first.")
    return existing


def _cluster(
    who: Membership, description: Description, identity: str, account: Account, member: Client, existing: Json | None
) -> Json:
    """The Cluster to create, or the patch for the one that exists."""
    reach = member.credentials
    https_url(reach.server)
    if reach.tls.verify_mode == ssl.CERT_NONE:
        raise UserError("the member's kubeconfig has insecure-skip-tls-verify. Give it certificate-authority instead.")
    # A proxy from this shell's environment is not the collector's.
    proxy = reach.proxy if reach.proxy != proxy_from_environment(reach.server) else None
    if proxy and "@" in proxy:
        raise UserError("the member's proxy-url has a password, which a Cluster would show to all who can read it.")
    endpoint = description.api_endpoint or ((existing or {}).get("spec") or {}).get("apiEndpoint") or reach.server
    spec = {
        "id": identity,
        "apiEndpoint": https_url(endpoint),
        "secretRef": {"name": who.secret_name, "namespace": who.namespace},
        "proxyURL": proxy,
        "region": description.region,
        "zones": list(description.zones),
        "provider": description.provider,
    }
    annotations = {
        "moorage.dev/usage": "Reported",
        ACCOUNT: f"{account.namespace}/{account.name}",
        TLS_SERVER_NAME: reach.tls_server_name,
    }
    metadata = {"name": who.name, "labels": dict(description.labels), "annotations": _given(annotations)}
    return {"apiVersion": CLUSTER.api_version, "kind": CLUSTER.kind, "metadata": _given(metadata), "spec": _given(spec)}


def _given(fields: Mapping[str, object]) -> Json:
    return {key: value for key, value in fields.items() if value}


async def _write_cluster(hub: Client, cluster: Json, existing: Json | None, query: dict[str, str]) -> None:
    method, verb, name = ("PATCH", "patch", cluster["metadata"]["name"]) if existing else ("POST", "create", None)
    await hub.request(method, CLUSTER.path(name=name), f"{verb} {CLUSTER}", body=cluster, query=query)


async def _try_out(access: Access) -> None:
    async with access.client() as client:
        client.retries = COMMAND_RETRIES
        # A new role takes a moment to reach every API server.
        for _ in range(50):
            with suppress(Forbidden, Unauthorized):
                await list_a_node(client)
                return
            await asyncio.sleep(0.2)
    raise UserError(
        f"{access.endpoint} does not accept its own service account's token."
        " If that is a sign-in proxy, use a kubeconfig that names the API server itself."
    )


async def _provide_for_expiry(member: Client, account: Account, access: Access) -> str | None:
    """Lets the account renew a token that ends. Returns what the user should know of that."""
    if not (expiry := access.expiry()):
        return None
    ends = f"Its token expires at {timestamp(expiry)}."
    try:
        await account.allow_renewal(member)
    except (Forbidden, Invalid) as error:
        return f"{ends} Run this command again before then, since the collector cannot renew it ({error})."
    return f"{ends} The collector renews it before then."


async def _require_empty(hub: Client, name: str) -> None:
    placed = []
    for resource in (RESOURCE_BINDING, CLUSTER_RESOURCE_BINDING):
        async for page in hub.pages(resource):
            placed += [object_key(binding) for binding in page["items"] if name in targets_of(binding)]
    if placed:
        more = ", ..." if len(placed) > _NAMED_IN_A_MESSAGE else ""
        raise UserError(
            f"cluster {name} still holds {len(placed)} binding(s): {', '.join(placed[:_NAMED_IN_A_MESSAGE])}{more}."
            f" Run `moorage drain {name}` first, or pass --force."
        )


def targets_of(binding: Json) -> list[str]:
    """The clusters where it belongs, then those that it is still leaving."""
    status = binding.get("status") or {}
    targets = status.get("clusters", binding.get("spec", {}).get("clusters"))
    return list(dict.fromkeys(target["name"] for target in (*(targets or ()), *(status.get("leaving") or ()))))
