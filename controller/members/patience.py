"""Waiting for something that the collector can do without."""

import asyncio
import logging
import time
from collections.abc import Callable

from moorage.controller.kube.errors import Forbidden, NotFound
from moorage.controller.kube.pacing import Retries

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 60.0


class Patience(Retries):
    """Logs no failure, as a note on the Cluster tells of it. The longer a refusal lasts, the less often it asks."""

    def __init__(self, on_recovery: Callable[[], None] = lambda: None) -> None:
        super().__init__(log)
        self.refused = False
        self._since: float | None = None
        self._on_recovery = on_recovery

    def has_lasted(self, seconds: float) -> bool:
        return self._since is not None and time.monotonic() - self._since >= seconds

    def failed(self, error: Exception) -> None:
        self.problem = str(error)
        self.refused = isinstance(error, Forbidden | NotFound)
        self._since = self._since or time.monotonic()

    async def wait_after(self, error: Exception) -> None:
        await super().wait_after(error)
        if self.refused and self._since:
            await asyncio.sleep(min((time.monotonic() - self._since) / 10, _LONGEST_PAUSE))

    def start_over(self) -> None:
        self.refused, self._since = False, None

    def succeeded(self) -> None:
        if self.problem:
            self._on_recovery()
        self.problem = None
        self.start_over()
        super().succeeded()
