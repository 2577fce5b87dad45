"""Which of a namespace's collectors writes."""

import asyncio
import logging
from collections.abc import Callable

from moorage.controller.kube.client import Client
from moorage.controller.kube.lease import COLLECTOR_LEASE, Elector, Timings

log = logging.getLogger(__name__)


class CollectorLease:
    """The holder writes. So does a collector that can have no Lease and has seen no holder: its role may be older."""

    def __init__(self, hub: Client, namespace: str, timings: Timings, on_change: Callable[[], None]) -> None:
        self._elector = Elector(hub, namespace, COLLECTOR_LEASE, timings, on_change=lambda _: on_change())
        self._namespace = namespace
        self._timings = timings
        self._on_change = on_change
        self._alone = False
        self._released = False

    def may_write(self) -> bool:
        return not self._released and (self._alone or self._elector.may_write)

    @property
    def problem(self) -> str | None:
        return None if self._alone else self._elector.problem

    async def run(self) -> None:
        while True:
            await self._elector.step()
            # An API server that is starting can refuse everyone, which must not set a standby writing.
            alone = self._elector.refused and not self._elector.holder
            if alone and not self._alone:
                log.warning(
                    "Collecting without a Lease, so run no second collector. For one, the namespace %s must exist,"
                    " and this account needs to create leases there, and to get and update the Lease %s.",
                    self._namespace,
                    COLLECTOR_LEASE,
                )
            if alone != self._alone:
                self._alone = alone
                self._on_change()
            await asyncio.sleep(self._timings.retry_period)

    async def release(self) -> None:
        self._released = True
        self._on_change()
        await self._elector.release()
