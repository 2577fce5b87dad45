"""Whether this process may write, with or without an election. The Lease is kept on the steward's thread."""

import asyncio
from collections.abc import Callable

from moorage.controller.kube.client import Client
from moorage.controller.kube.lease import Elector
from moorage.controller.scheduler.setup import Lease
from moorage.controller.scheduler.steward import Steward

_HEALTH_CHECK_SECONDS = 1.0


class Leadership:
    def __init__(self) -> None:
        self.on_gain: Callable[[], None] = lambda: None
        self._election: tuple[Steward, Elector] | None = None
        self._loop = asyncio.get_running_loop()
        self._changes = 0  # counted on the steward's thread
        self._tenure = 0  # the last gain that the main thread has heard of
        self._resigned = False

    def elect_through(self, steward: Steward, client: Client, lease: Lease, namespace: str) -> None:
        """The client must belong to the steward's event loop."""
        self._election = steward, Elector(client, namespace, lease.name, lease.timings, on_change=self._changed)

    @property
    def tenure(self) -> int | None:
        """Numbers each unbroken spell of leading, and is None outside one. What one decided, no other may write."""
        if self._election is None:
            return None if self._resigned else 0
        # In this order: a lapse is counted before the Lease is held again.
        leading = not self._resigned and self._election[1].may_write and 0 < self._tenure == self._changes
        return self._tenure if leading else None

    @property
    def problem(self) -> str | None:
        return self._election[1].problem if self._election else None

    async def campaign(self, is_stuck: Callable[[], object]) -> None:
        if self._election:
            await self._election[0].run(_campaign(self._election[1], is_stuck))

    async def resign(self) -> None:
        self._resigned = True
        if self._election:
            await self._election[0].run(self._election[1].release())

    def _changed(self, leading: bool) -> None:
        self._changes += 1
        if leading:
            self._loop.call_soon_threadsafe(self._gained, self._changes)

    def _gained(self, tenure: int) -> None:
        self.on_gain()
        self._tenure = tenure


async def _campaign(elector: Elector, is_stuck: Callable[[], object]) -> None:
    """A process that has stopped deciding lets the Lease run out, so that a standby takes over."""
    while True:
        async with asyncio.TaskGroup() as tasks:
            renewing = tasks.create_task(elector.run())
            await _until(is_stuck)
            renewing.cancel()
        await _until(lambda: not is_stuck())


async def _until(condition: Callable[[], object]) -> None:
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(_HEALTH_CHECK_SECONDS)
