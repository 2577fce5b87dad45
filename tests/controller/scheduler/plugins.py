import asyncio
import os
import threading
import time
from pathlib import Path

from moorage.framework import Binding, Cluster, CycleState, Result


class Brittle:
    """Raises as many times as a binding's label `raises` says."""

    def __init__(self):
        self._raised = {}

    def filter(self, state: CycleState, binding: Binding, cluster: Cluster) -> Result:
        if self._raised.get(binding.uid, 0) < int(binding.labels.get("raises", 0)):
            self._raised[binding.uid] = self._raised.get(binding.uid, 0) + 1
            raise RuntimeError("snapped")
        return Result.success()


class Hangs:
    """In the way that a binding's name says, while a file of that name exists. Another file shows where it hangs."""

    def __init__(self):
        self._folder = Path(os.environ["HANG_IN"])

    async def pre_filter(self, state, binding):
        while binding.name == "awaits" and (self._folder / "awaits").exists():  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    def filter(self, state, binding, cluster):
        if binding.name in ("sleeps", "spins"):
            self._hang(binding.name)

    def pre_bind(self, state, binding, targets):
        if binding.name == "binds":
            self._hang(binding.name)

    def _hang(self, name):
        is_main = threading.current_thread() is threading.main_thread()
        sign = self._folder / f"{name} in {'the main' if is_main else 'a'} thread"
        sign.touch()
        try:
            while (self._folder / name).exists():
                if name != "spins":
                    time.sleep(0.5)
        finally:
            sign.unlink()
