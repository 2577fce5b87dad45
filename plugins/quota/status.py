"""Keeps each Queue's status true, from what is stored about its bindings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from moorage.framework import Binding, ClusterEvent, Event, Handle, api
from moorage.plugins.lib.shares import Shares, queue_of, stored_use


@dataclass(slots=True)
class _Totals:
    used: Counter[str] = field(default_factory=Counter)
    pending: int = 0
    scheduled: int = 0

    def add(self, binding: Binding, sign: int) -> None:
        self.used.update({resource: sign * amount for resource, amount in stored_use(binding).items()})
        if binding.record.scheduled:
            self.scheduled += sign
        elif not binding.deleting:
            self.pending += sign


class QueueStatuses:
    def __init__(self, handle: Handle, shares: Shares) -> None:
        self._handle = handle
        self._shares = shares
        self._totals: dict[str, _Totals] = defaultdict(_Totals)

    def observe(self, event: Event) -> None:
        if event.kind is ClusterEvent.QUEUES_CHANGED:
            self._count_anew()
        elif event.binding and (event.binding.scheduling.queue or (event.old_binding and queue_of(event.old_binding))):
            gone = event.kind is ClusterEvent.BINDING_REMOVED
            changed = set()
            for binding, sign in ((event.old_binding, -1), (event.binding, -1 if gone else 1)):
                if binding and (name := queue_of(binding)) and name in self._handle.queues:
                    self._totals[name].add(binding, sign)
                    changed.add(name)
            for name in sorted(changed):
                self._report(name)

    def _count_anew(self) -> None:
        self._totals.clear()
        for name in self._handle.queues:
            for binding in self._shares.members[name]:
                self._totals[name].add(binding, 1)
            self._report(name)

    def _report(self, name: str) -> None:
        queue, totals = self._handle.queues[name], self._totals[name]
        limited = {*queue.spec.guaranteed, *queue.spec.max} if queue.spec else set()
        # The report is a merge patch, where None removes a resource that is no longer of interest.
        used = {
            r: api.format_count(r, totals.used[r]) if totals.used[r] or r in limited else None
            for r in sorted({*limited, *totals.used, *(queue.status.used if queue.status else ())})
        }
        status = {"used": used, "pending": totals.pending, "scheduled": totals.scheduled}
        self._handle.report_status("Queue", name, status)
        totals.used = +totals.used
