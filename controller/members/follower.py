"""Keeps what the hub says of one member true. Each has a task of its own, so a dead member delays no other."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, Forbidden, NotFound
from moorage.controller.kube.lease import Timings
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import CLUSTER, SECRET, Json
from moorage.controller.members.access import Access
from moorage.controller.members.bindings import Bindings
from moorage.controller.members.health import HEALTHY, LISTING, NOTE, REPORTING, Grace, Health, condition_of, unreadable
from moorage.controller.members.items import Unseen
from moorage.controller.members.member import Member
from moorage.controller.members.renewal import Renewal
from moorage.controller.members.status import StatusWriter

log = logging.getLogger(__name__)

_WHILE_LISTING = 0.5
_GATHER = 0.5
_PERIODS_BETWEEN_RETRIES = 6


@dataclass(frozen=True)
class Settings:
    namespace: str
    """The only one whose Secrets are read. The Lease is there too."""
    period: float
    grace: float
    evict_after: float
    lease: Timings = field(default_factory=Timings)

    def covers(self, cluster: Json) -> bool:
        spec = cluster.get("spec") or {}
        return bool(spec.get("apiEndpoint")) and spec.get("secretRef", {}).get("namespace") == self.namespace


class Follower:
    def __init__(
        self, hub: Client, name: str, settings: Settings, may_write: Callable[[], bool], bindings: Bindings
    ) -> None:
        retry_after = settings.period * _PERIODS_BETWEEN_RETRIES
        self.confirmed_at = time.monotonic()
        """When the hub was last known to have the member's true figures, whether or not that took a write."""
        self._hub = hub
        self._name = name
        self._settings = settings
        self._bindings = bindings
        self._channel = bindings.channel(name)
        self._status = StatusWriter(hub, may_write, retry_after, settings.evict_after - settings.grace)
        self._renewal = Renewal(hub, name, timedelta(seconds=retry_after), may_write)
        self._grace = Grace(settings.grace)
        self._retries = Retries(log)
        self._member: Member | None = None

    async def run(self) -> None:
        try:
            while True:
                await self._attempt()
        finally:
            await self._disconnect()

    async def _attempt(self) -> None:
        """Also waits until the next is due."""
        try:
            if await self._collect():
                self._retries.succeeded()
                await self._await_news()
            else:
                await asyncio.sleep(min(self._settings.period, _WHILE_LISTING))
            return
        except ApiError as error:
            self._retries.failed(error)
        except Exception:
            # A member can answer anything. The others must go on.
            log.exception("Cluster %s: collecting failed", self._name)
            await self._disconnect()
        await asyncio.sleep(self._settings.period)

    async def _await_news(self) -> None:
        """For a period at most. A large member rests longer, so that its summaries take a bounded share of the time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.period):
                await self._channel.woken.wait()
                await asyncio.sleep(max(_GATHER, 2 * self._member.summary_seconds if self._member else 0))
        self._channel.woken.clear()

    async def _collect(self) -> bool:
        """False if the member is still being listed."""
        try:
            cluster = await self._hub.get(CLUSTER, self._name)
            if not self._settings.covers(cluster):
                return True
            seen, figures = await self._look(cluster)
        except ApiError:
            # Our own outage says nothing about the member, and must not count toward its grace time.
            self._grace.forget()
            raise
        if seen is None:
            self._grace.forget()
            return False
        if verdict := self._grace.judge(seen, time.monotonic()):
            await self._report(cluster, verdict, figures)
            # Only now: the scheduler stops holding room for pods that a report tells of, so the figures must have them.
            if verdict.status == "True":
                self.confirmed_at = time.monotonic()
                self._channel.publish(self._status.version)
            else:
                self._channel.lose_sight(Unseen.STALE)
        return True

    async def _report(self, cluster: Json, verdict: Health, figures: Json) -> None:
        note = self._member.lookout.note() if self._member and verdict.status == "True" else None
        if note == REPORTING:
            note = self._bindings.note()
        if verdict.status == "True" and not condition_of((cluster.get("status") or {}).get("conditions", []), NOTE):
            # Without a note, a move to a cluster that has just joined would not wait for its replicas.
            note = note or LISTING
        with suppress(Conflict):
            await self._status.report(cluster, verdict, figures, note)
            return
        # Looking at a member can take long, and a Cluster that changes often would never be written.
        fresh = await self._hub.get(CLUSTER, self._name)
        if _target(fresh) == _target(cluster):
            await self._status.report(fresh, verdict, figures, note)

    async def _look(self, cluster: Json) -> tuple[Health | None, Json]:
        try:
            secret = await self._hub.get(SECRET, cluster["spec"]["secretRef"]["name"], self._settings.namespace)
            member = await self._connect(Access.read(cluster, secret))
        except (UserError, NotFound, Forbidden) as error:
            await self._disconnect()
            return unreadable(str(error)), {}
        seen, figures = await member.look(cluster.get("status") or {})
        if seen != HEALTHY:
            member.lookout.excuse_failures()
        if seen and seen.status == "False":
            return seen, figures
        warning = await self._renewal.tend(member.access, secret, datetime.now(UTC))
        if seen == HEALTHY and warning:
            seen = HEALTHY._replace(reason="TokenExpiring", message=f"the member answers, but {warning}")
        return seen, figures

    async def _connect(self, access: Access) -> Member:
        if not self._member or self._member.access != access:
            await self._disconnect()
            self._member = Member(access, self._channel, self._settings.grace)
        return self._member

    async def _disconnect(self) -> None:
        member, self._member = self._member, None
        if member:
            await member.close()


def _target(cluster: Json) -> tuple[object, ...]:
    spec = cluster.get("spec") or {}
    return cluster["metadata"]["uid"], spec.get("apiEndpoint"), spec.get("secretRef")
