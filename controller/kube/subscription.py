"""Follows a small, optional kind by listing all of it again whenever it may have changed."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from moorage.controller.kube.client import Client
from moorage.controller.kube.discovery import serves
from moorage.controller.kube.errors import ApiError, Forbidden, NotFound
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import Json, Resource

log = logging.getLogger(__name__)

# However often the kind changes, listing it takes a bounded share of the time.
_REST_PER_SECOND_LISTING = 5
_LONGEST_REST = 5.0


class Subscription:
    def __init__(
        self,
        client: Client,
        resource: Resource,
        callback: Callable[[list[Json]], None],
        period: float,
        on_served: Callable[[], None],
    ) -> None:
        self.resource = resource
        self.synced = asyncio.Event()
        """Set once the callback has had the first list."""
        self.served = False
        """Whether the server had the kind at the last list."""
        self._client = client
        self._callback = callback
        self._period = period
        self._on_served = on_served
        self._retries = Retries(log)
        self._due = asyncio.Event()
        self._delivered: list[tuple[str, str]] | None = None

    @property
    def problem(self) -> str | None:
        return self._retries.problem or (None if self.synced.is_set() else f"{self.resource} are being listed")

    def poke(self) -> None:
        self._due.set()

    async def run(self) -> None:
        while True:
            self._due.clear()
            started = time.monotonic()
            try:
                objects = await self._list()
            except ApiError as error:
                await self._retries.wait_after(error)
                continue
            self._retries.succeeded()
            self._deliver(objects)
            await asyncio.sleep(min((time.monotonic() - started) * _REST_PER_SECOND_LISTING, _LONGEST_REST))
            with suppress(TimeoutError):
                async with asyncio.timeout(self._period):
                    await self._due.wait()

    async def _list(self) -> list[Json]:
        try:
            objects = await self._client.list(self.resource)
        except NotFound, Forbidden:
            # RBAC answers before routing does, so an absent kind is a 403 to a role that does not name it.
            if await serves(self._client, self.resource):
                raise
            self.served = False
            return []
        self.served = True
        self._on_served()
        return objects

    def _deliver(self, objects: list[Json]) -> None:
        versions = [(obj["metadata"]["uid"], obj["metadata"]["resourceVersion"]) for obj in objects]
        if versions == self._delivered:
            return
        try:
            self._callback(objects)
        except Exception as error:
            log.exception("Failed to take in the list of %s", self.resource)
            self._retries.failed(error)
        else:
            self._delivered = versions
            self.synced.set()
