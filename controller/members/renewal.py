"""Replaces a member's token before it ends. The Secret changes in one write, and only to a token that has worked."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, Forbidden
from moorage.controller.kube.resources import SECRET, Json, timestamp
from moorage.controller.members import owned
from moorage.controller.members.access import Access
from moorage.controller.members.account import list_a_node, request_token

log = logging.getLogger(__name__)

_NEAR_THE_END = timedelta(days=30)
_TIMEOUT = 10.0


class Renewal:
    def __init__(self, hub: Client, cluster: str, retry_after: timedelta, may_write: Callable[[], bool]) -> None:
        self._hub = hub
        self._cluster = cluster
        self._retry_after = retry_after
        self._may_write = may_write
        self._rest_until: dict[str, datetime] = {}  # by token, so that one from elsewhere is tried at once
        self._obstacle: str | None = None

    async def tend(self, access: Access, secret: Json, now: datetime) -> str | None:
        """Renews the token if that is due. Returns a warning if it is near its end and could not be renewed."""
        expiry = access.expiry()
        if not expiry or expiry - now >= _NEAR_THE_END:
            return None
        if now >= self._rest_until.get(access.token, now):
            await self._try(access, secret, now)
        return self._obstacle and f"its token expires at {timestamp(expiry)}, and is not renewed: {self._obstacle}"

    async def _try(self, access: Access, secret: Json, now: datetime) -> None:
        before, self._obstacle = self._obstacle, None
        try:
            stored = await self._renew(access, secret)
        except Conflict:
            return  # The Secret has changed, and is about to be read again.
        except (ApiError, UserError) as error:
            self._obstacle = str(error)
            self._rest_until = {access.token: now + self._retry_after}
            if self._obstacle != before:
                log.warning("Cluster %s: its token is not renewed: %s", self._cluster, error)
        else:
            self._rest_until = {stored.token: now + max((_end(stored) - now) / 2, self._retry_after)}

    async def _renew(self, access: Access, secret: Json) -> Access:
        """Returns what the Secret holds afterwards."""
        name, namespace = secret["metadata"]["name"], secret["metadata"]["namespace"]
        if not owned.is_ours(secret, self._cluster):
            raise UserError(f"`moorage join` did not make Secret {name}. Put a new token in it before then.")
        fresh = await _next_token(access)
        # The member's cap may have been lowered.
        if _end(fresh) <= _end(access):
            return access
        async with fresh.client(timeout=_TIMEOUT) as member:
            await list_a_node(member)
        patch = {"metadata": {"resourceVersion": secret["metadata"]["resourceVersion"]}, "data": fresh.secret_data()}
        try:
            await self._hub.patch(SECRET, name, patch, namespace, only_if=self._may_write)
        except Forbidden as error:
            raise UserError(
                f"the collector may not patch secrets in namespace {namespace}. Allow that, or run `moorage join`"
                f" again before then ({error})"
            ) from None
        log.info("Cluster %s: renewed its token", self._cluster)
        return fresh


async def _next_token(access: Access) -> Access:
    if not (grant := access.grant()):
        raise UserError("it is not a service account's. Run `moorage join` again before then.")
    try:
        async with access.client(timeout=_TIMEOUT) as member:
            token, _ = await request_token(member, *grant)
    except Forbidden as error:
        raise UserError(f"the member does not allow it. Run `moorage join` again ({error})") from None
    return replace(access, token=token)


def _end(access: Access) -> datetime:
    return access.expiry() or datetime.max.replace(tzinfo=UTC)
