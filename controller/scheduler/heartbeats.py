"""Whether each collector is still there, by the Lease that it renews anyway.

Silence is counted in answered reads, not by a clock, so a scheduler that was cut off or frozen has counted none.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Forbidden
from moorage.controller.kube.lease import COLLECTOR_LEASE
from moorage.controller.kube.resources import LEASE

log = logging.getLogger(__name__)

_PERIOD = 5
# Three times what a standby needs to take over.
SILENT_READS = 9


class Heartbeats:
    def __init__(self, client: Client, namespaces: Callable[[], Collection[str]]) -> None:
        self._client = client
        self._namespaces = namespaces
        self._unchanged: dict[str, tuple[str, int]] = {}
        self._has_warned = False

    @property
    def silent(self) -> dict[str, float]:
        """By namespace, when its reports went stale, on the collector's own clock."""
        allowed = timedelta(seconds=_PERIOD * SILENT_READS)
        return {
            namespace: (datetime.fromisoformat(renewed) + allowed).timestamp()
            for namespace, (renewed, reads) in self._unchanged.items()
            if reads >= SILENT_READS
        }

    async def run(self) -> None:
        while True:
            await self.listen()
            await asyncio.sleep(_PERIOD)

    async def listen(self) -> None:
        found = {}
        for namespace in self._namespaces():
            if renewed := await self._renewed(namespace):
                before, reads = self._unchanged.get(namespace, ("", 0))
                found[namespace] = renewed, reads + 1 if renewed == before else 0
        self._unchanged = found

    async def _renewed(self, namespace: str) -> str | None:
        try:
            lease = await self._client.get(LEASE, COLLECTOR_LEASE, namespace)
        except Forbidden as error:
            if not self._has_warned:
                log.warning("A collector that stops will go unnoticed: %s", error)
            self._has_warned = True
            return None
        except ApiError:
            return None
        renewed: str | None = (lease.get("spec") or {}).get("renewTime")
        return renewed
