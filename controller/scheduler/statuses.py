"""Writes what plugins report about Clusters and Queues. Reports on one object are merged while they wait."""

import asyncio
import logging
from collections.abc import Collection, Mapping
from typing import Any

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Invalid, NotFound, Withheld
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.patches import combined
from moorage.controller.kube.resources import QUEUE, Json, Resource
from moorage.controller.scheduler.leadership import Leadership
from moorage.framework.host import apply_patch

log = logging.getLogger(__name__)

_GATHER_SECONDS = 0.25


class StatusReports:
    def __init__(self, client: Client, leadership: Leadership, writable: Collection[Resource]) -> None:
        self._client = client
        self._leadership = leadership
        self._resources = {resource.kind: resource for resource in writable}
        self._pending: dict[tuple[str, str], Json] = {}
        self._listed: dict[tuple[str, str], Json] = {}
        self._written: set[tuple[str, str]] = set()
        self._due = asyncio.Event()
        self._retries = Retries(log)

    def report(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        if kind in self._resources and self._leadership.tenure is not None:
            self._pending[kind, name] = combined(self._pending.get((kind, name), {}), status)
            self._due.set()

    def queues_listed(self, queues: list[Json]) -> None:
        self._listed = {(QUEUE.kind, queue["metadata"]["name"]): queue.get("status") or {} for queue in queues}

    def forget(self) -> None:
        self._pending.clear()
        self._written.clear()

    async def run(self) -> None:
        while True:
            await self._due.wait()
            await asyncio.sleep(_GATHER_SECONDS)
            self._due.clear()
            if error := await self.flush():
                self._due.set()
                await self._retries.wait_after(error)
            else:
                self._retries.succeeded()

    async def flush(self) -> ApiError | None:
        """Tries each report once, and returns the last failure that is worth another try."""
        failure = None
        for key in list(self._pending):
            if status := self._pending.pop(key, None):
                try:
                    await self._send(key, status)
                except NotFound, Withheld:
                    pass
                except Invalid as error:
                    log.warning("The status of %s %s was refused: %s", *key, error)
                except ApiError as error:
                    self._pending[key] = combined(status, self._pending.get(key, {}))
                    failure = error
        return failure

    async def _send(self, key: tuple[str, str], status: Json) -> None:
        # A list can lag behind our own writes, so it is trusted only until the first.
        stored = None if key in self._written else self._listed.get(key)
        if stored is not None and apply_patch(stored, status) == stored:
            return
        self._written.add(key)
        await self._client.patch(
            self._resources[key[0]],
            key[1],
            {"status": status},
            subresource="status",
            only_if=lambda: self._leadership.tenure is not None,
        )
