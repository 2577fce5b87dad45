"""A coroutine that runs in a thread of its own, for the length of a `with` block."""

import asyncio
import threading
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from typing import Self


class Background(ABC):
    def __enter__(self) -> Self:
        self._stopping = threading.Event()
        threads = ThreadPoolExecutor(1)
        self._running = threads.submit(asyncio.run, self._run())
        threads.shutdown(wait=False)
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._running.result()

    @abstractmethod
    async def _run(self) -> None:
        """Returns once `_stopping` is set."""
