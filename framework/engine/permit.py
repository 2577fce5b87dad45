"""The bindings held at Permit."""

import asyncio
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView

from moorage.framework.clock import Clock
from moorage.framework.engine.deadlines import Deadlines
from moorage.framework.errors import PlacementError
from moorage.framework.extension.framework import refusal
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Targets
from moorage.framework.results import Result

LONGEST_WAIT = 900.0


class Waiter:
    def __init__(
        self,
        binding: Binding,
        targets: Targets,
        waits: Mapping[str, Result],
        now: float,
        on_verdict: Callable[[Waiter], None],
    ) -> None:
        self.binding = binding
        self.targets = targets
        self.verdict: asyncio.Future[PlacementError | None] = asyncio.get_running_loop().create_future()
        self._waits = dict(waits)
        self._since = now
        self._on_verdict = on_verdict

    @property
    def deadline(self) -> float:
        return self._since + min(map(_timeout, self._waits.values()), default=0.0)

    def allow(self, plugin: str) -> None:
        self._waits.pop(plugin, None)
        if not self._waits:
            self._decide(None)

    def reject(self, plugin: str, message: str) -> None:
        self._decide(refusal(plugin, Result.unschedulable(message)))

    def time_out(self) -> None:
        plugin, wait = min(self._waits.items(), key=lambda item: _timeout(item[1]))
        why = f": {wait.message}" if wait.message else ""
        self.reject(plugin, f"timed out after {_timeout(wait):g}s waiting on plugin {plugin}{why}")

    def _decide(self, rejection: PlacementError | None) -> None:
        if not self.verdict.done():
            self.verdict.set_result(rejection)
            self._on_verdict(self)


class Waiters(Mapping[str, Waiter]):
    """Those with no verdict yet, by key. A loop over it goes over a copy, so that it may allow or reject them."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._held: dict[str, Waiter] = {}
        self._deadlines = Deadlines()

    def __getitem__(self, key: str) -> Waiter:
        return self._held[key]

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Iterator[str]:
        return iter(self._held.copy())

    def items(self) -> ItemsView[str, Waiter]:
        return self._held.copy().items()

    def values(self) -> ValuesView[Waiter]:
        return self._held.copy().values()

    def hold(self, binding: Binding, targets: Targets, waits: Mapping[str, Result]) -> Waiter:
        waiter = self._held[binding.key] = Waiter(binding, targets, waits, self._clock.monotonic(), self.drop)
        self._deadlines.set(binding.key, waiter.deadline)
        return waiter

    def drop(self, waiter: Waiter) -> None:
        if self._held.get(key := waiter.binding.key) is waiter:
            del self._held[key]
            self._deadlines.discard(key)

    def next_deadline(self) -> float | None:
        return self._deadlines.next()

    def time_out(self) -> None:
        now = self._clock.monotonic()
        for key in list(self._deadlines.pop_due(now)):
            # The plugin with the shortest wait may have allowed it since.
            if (waiter := self._held[key]).deadline <= now:
                waiter.time_out()
            else:
                self._deadlines.set(key, waiter.deadline)


def _timeout(wait: Result) -> float:
    return LONGEST_WAIT if wait.timeout is None else min(wait.timeout, LONGEST_WAIT)
