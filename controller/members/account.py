"""The read-only service account in a member, and a token for it that lasts."""

import asyncio
import base64
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import Forbidden, Invalid, NotFound, ServerError
from moorage.controller.kube.resources import (
    CLUSTER_ROLE,
    CLUSTER_ROLE_BINDING,
    NODE,
    ROLE,
    ROLE_BINDING,
    SECRET,
    SERVICE_ACCOUNT,
    Resource,
)
from moorage.controller.members import owned
from moorage.controller.members.workloads import CONTROLLERS

_ASKED_LIFETIME = timedelta(days=3650)
_LONG_ENOUGH = timedelta(days=3000)
_WAIT_FOR_SECRET = 10.0
_RULES = [
    {"apiGroups": [""], "resources": ["nodes", "pods"], "verbs": ["list", "watch"]},
    *(
        {"apiGroups": [kind.resource.group], "resources": [kind.resource.plural], "verbs": ["list", "watch"]}
        for kind in CONTROLLERS
    ),
    # Everyone has these by default, but a hardened member may have taken them away.
    {"nonResourceURLs": ["/readyz", "/version", "/api", "/api/*", "/apis", "/apis/*"], "verbs": ["get"]},
]


class Account(NamedTuple):
    cluster: str
    namespace: str
    name: str
    """Also that of its roles, their bindings and any token Secret."""

    async def create(self, member: Client) -> None:
        """Makes or mends the account, and lets it read."""
        try:
            await owned.ensure(member, SERVICE_ACCOUNT, self.cluster, {"name": self.name, "namespace": self.namespace})
        except (Forbidden, Invalid, NotFound) as error:
            raise UserError(
                f"the member takes no account in namespace {self.namespace}: {error}. Name an existing namespace that"
                " you may write to with --member-namespace. GKE Autopilot, for one, allows no writes in kube-system."
            ) from None
        await self._grant(member, CLUSTER_ROLE, CLUSTER_ROLE_BINDING, _RULES)

    async def allow_renewal(self, member: Client) -> None:
        """In a Role, because a ClusterRole would also cover accounts of this name in other namespaces."""
        rule = {"apiGroups": [""], "resources": ["serviceaccounts/token"], "verbs": ["create"]}
        await self._grant(member, ROLE, ROLE_BINDING, [rule | {"resourceNames": [self.name]}])

    async def remove(self, member: Client) -> bool:
        """Also revokes every token that it was given. Returns whether anything was there."""
        removed = []
        # Someone who may not manage Roles can join a member too, and has then made none.
        with suppress(Forbidden):
            removed += await self._remove(member, ROLE_BINDING, ROLE)
        removed += await self._remove(member, CLUSTER_ROLE_BINDING, CLUSTER_ROLE, SECRET, SERVICE_ACCOUNT)
        return any(removed)

    async def token(self, member: Client) -> str:
        """A TokenRequest needs no controller-manager. Hosted clusters cut its lifetime to a day or two, but run one."""
        token, expiry = await request_token(member, self.namespace, self.name, _ASKED_LIFETIME)
        if expiry - datetime.now(UTC) >= _LONG_ENOUGH:
            return token
        return await self._token_from_secret(member) or token

    async def _grant(self, member: Client, role: Resource, binding: Resource, rules: Sequence[object]) -> None:
        metadata = {"name": self.name} | ({"namespace": self.namespace} if role.namespaced else {})
        await owned.ensure(member, role, self.cluster, metadata, rules=rules)
        await owned.ensure(
            member,
            binding,
            self.cluster,
            metadata,
            roleRef={"apiGroup": role.group, "kind": role.kind, "name": self.name},
            subjects=[{"kind": SERVICE_ACCOUNT.kind, "name": self.name, "namespace": self.namespace}],
        )

    async def _remove(self, member: Client, *kinds: Resource) -> list[bool]:
        return [await owned.remove(member, kind, self.cluster, self.name, self.namespace) for kind in kinds]

    async def _token_from_secret(self, member: Client) -> str | None:
        annotations = {"kubernetes.io/service-account.name": self.name}
        metadata = {"name": self.name, "namespace": self.namespace, "annotations": annotations}
        secret = await owned.ensure(member, SECRET, self.cluster, metadata, type="kubernetes.io/service-account-token")
        deadline = time.monotonic() + _WAIT_FOR_SECRET
        while "token" not in secret.get("data", {}):
            if time.monotonic() >= deadline:
                await owned.remove(member, SECRET, self.cluster, self.name, self.namespace)
                return None
            await asyncio.sleep(0.2)
            secret = await member.get(SECRET, self.name, self.namespace)
        return base64.b64decode(secret["data"]["token"]).decode()


async def request_token(member: Client, namespace: str, account: str, lifetime: timedelta) -> tuple[str, datetime]:
    """A new token and its end, which the member may bring forward. Earlier tokens stay valid."""
    action = "create serviceaccounts/token"
    body = {"spec": {"expirationSeconds": int(lifetime.total_seconds())}}
    reply = await member.request("POST", SERVICE_ACCOUNT.path(namespace, account, "token"), action, body=body)
    try:
        return str(reply["status"]["token"]), datetime.fromisoformat(reply["status"]["expirationTimestamp"])
    except LookupError, TypeError, ValueError:
        raise ServerError(action, "the answer holds no token with an expiry") from None


async def list_a_node(member: Client) -> None:
    """Shows that a token is good for collecting."""
    await member.request("GET", NODE.path(), f"list {NODE}", query={"limit": "1"})
