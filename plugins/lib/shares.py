"""A queue's amounts set against what its bindings use."""

from collections import Counter
from collections.abc import Iterable

from moorage.framework import UNLIMITED, Binding, Handle, Resources, Targets, api

_NO_LIMITS = api.QueueSpec()


def queue_of(binding: Binding) -> str | None:
    return binding.scheduling.queue or None


def units_in(binding: Binding, targets: Targets) -> int:
    return sum(binding.units(count) for name, count in targets.items() if name not in binding.finished)


def placed_size(binding: Binding) -> Resources:
    """What one of its running replicas counts as, which is not what its spec asks if that has just changed."""
    return binding.record.requests or binding.requests


def stored_use(binding: Binding) -> Resources:
    return times(placed_size(binding), units_in(binding, binding.previous))


def least_use(binding: Binding) -> Resources:
    """Of a whole placement. Every further copy of a Duplicated binding uses as much again."""
    return times(binding.requests, binding.units(binding.replicas))


def times(size: Resources, units: int) -> Resources:
    return {resource: amount * units for resource, amount in size.items()}


class Shares:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self.tally = handle.tally(queue_of)
        self.members = handle.index(_queues_of)

    def spec(self, binding: Binding) -> api.QueueSpec:
        queue = self._handle.queues.get(binding.scheduling.queue or "")
        return (queue and queue.spec) or _NO_LIMITS

    def priority(self, binding: Binding) -> int:
        """Its own, as far as its queue allows."""
        highest = self.spec(binding).max_priority
        return binding.priority if highest is None else min(binding.priority, highest)

    def left_for(self, binding: Binding, amounts: api.ResourceList) -> Resources:
        """What the rest of its queue leaves of these amounts."""
        claimed, own = self.tally.claimed(queue_of(binding)), self.tally.claimed_by(binding.key)
        return {r: api.count(r, nanos) - claimed.get(r, 0) + own.get(r, 0) for r, nanos in amounts.items()}

    def is_guaranteed(self, binding: Binding, uses: Iterable[Resources]) -> bool:
        """Whether its queue has a guarantee for something that it uses, and would not exceed any with these uses."""
        total: Counter[str] = Counter()
        for use in uses:
            total.update(use)
        left = self.left_for(binding, self.spec(binding).guaranteed)
        within = [total[resource] <= amount for resource, amount in left.items() if total[resource]]
        return bool(within) and all(within)

    def borrowed_units(self, binding: Binding) -> int:
        """How many of its replicas its queue must lose to be back within the guarantee."""
        size, placed = placed_size(binding), self.tally.placed(queue_of(binding))
        guaranteed = ((r, api.count(r, nanos)) for r, nanos in self.spec(binding).guaranteed.items() if size.get(r))
        return max(0, max((-((n - placed.get(r, 0)) // size[r]) for r, n in guaranteed), default=UNLIMITED))


def _queues_of(binding: Binding) -> tuple[str, ...]:
    return (binding.scheduling.queue,) if binding.scheduling.queue else ()
