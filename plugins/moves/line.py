"""Bindings that wait for their turn to move, by priority."""

import heapq

from moorage.framework import Binding, Handle


class Line:
    """One is called at a time, and calls the next. Waking all at each free turn would cost the square of them."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._order: list[tuple[int, str]] = []
        self._waiting: set[str] = set()
        self._called: set[str] = set()

    def join(self, binding: Binding) -> None:
        if binding.key not in self._waiting:
            self._waiting.add(binding.key)
            heapq.heappush(self._order, (-binding.priority, binding.key))

    def call_next(self) -> None:
        while self._order:
            _, key = heapq.heappop(self._order)
            self._waiting.remove(key)
            if key in self._handle.bindings:
                self._called.add(key)
                self._handle.wake([key])
                return

    def answers(self, key: str) -> bool:
        """Whether it had been called. It then no longer is."""
        was_called = key in self._called
        self._called.discard(key)
        return was_called
