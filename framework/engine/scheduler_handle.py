"""The Handle that plugins are given."""

import functools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, cast

from moorage.framework import api
from moorage.framework.cycle.trial import LedgerTrial
from moorage.framework.engine.dispatcher import Dispatcher
from moorage.framework.engine.evictions import Eviction
from moorage.framework.engine.snapshot import QUEUES, snapshot_of
from moorage.framework.engine.store import Store
from moorage.framework.engine.world import World
from moorage.framework.errors import Reason
from moorage.framework.extension.budget import CURRENT, Budget, seen
from moorage.framework.extension.handle import BindingIndex, ClusterInfo, LedgerView, Tally
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.record import Nomination, Victim


class _Seen:
    """Stands for an object that plugins keep, so that a search on a snapshot reads the snapshot's copy of it."""

    def __init__(self, live: Any, **extras: Any) -> None:
        self._live = live
        vars(self).update(extras)

    def __getattr__(self, name: str) -> Any:
        return getattr(seen(self._live), name)

    def __getitem__(self, key: Hashable) -> Any:
        return seen(self._live)[key]

    def __deepcopy__(self, memo: object) -> _Seen:
        return self


class SchedulerHandle:
    def __init__(
        self,
        world: World,
        dispatcher: Dispatcher,
        store: Store,
        post: Callable[[Callable[[], None]], None],
        nudge: Callable[[], None],
    ) -> None:
        """`post` has work done between cycles, and `nudge` tells an idle scheduler that there is work."""
        self._world = world
        self._dispatcher = dispatcher
        self._store = store
        self._post = post
        self._nudge = nudge
        self._indexes: dict[Hashable, BindingIndex] = {}
        evictions = dispatcher.evictions
        ledger = _Seen(world.ledger, unshrunk=evictions.unshrunk, shrunk_for=evictions.shrunk_for)
        self.ledger = cast(LedgerView, ledger)
        self.waiting = dispatcher.waiting
        self.dry_run = world.settings.dry_run

    @property
    def fleet(self) -> Fleet:
        return seen(self._world.fleet)

    @property
    def bindings(self) -> Mapping[str, Binding]:
        return seen(self._world.bindings)

    @property
    def budget(self) -> Budget:
        return CURRENT.get() or Budget()

    @property
    def queues(self) -> Mapping[str, api.Queue]:
        budget = CURRENT.get()
        return budget.copies[QUEUES] if budget and budget.copies else self._world.queues

    def now(self) -> float:
        return self._world.clock.now()

    def cluster_info(self, name: str) -> ClusterInfo:
        cluster = self.fleet[name]
        free = {resource: self.fleet.free_on(cluster, resource) for resource in cluster.allocatable or ()}
        return ClusterInfo(cluster, self.ledger.bindings_on(name), free)

    def index(self, values_of: Callable[[Binding], Iterable[Hashable]]) -> BindingIndex:
        if values_of not in self._indexes:
            self._indexes[values_of] = cast(BindingIndex, _Seen(self._world.cache.index(values_of)))
        return self._indexes[values_of]

    def tally(self, group_of: Callable[[Binding], Hashable | None]) -> Tally:
        return cast(Tally, _Seen(self._world.ledger.tally(group_of)))

    def plugins_for(self, binding: Binding) -> Collection[str]:
        framework = self._world.framework_for(binding)
        return framework.plugins.keys() if framework else ()

    def earmark(self, binding: Binding, room: Nomination | None) -> None:
        if not self.budget.holds_line:
            self._post(functools.partial(self.earmark, binding, room))
        elif (current := self.bindings.get(binding.key)) and current.uid == binding.uid:
            self._world.ledger.earmark(current, room)

    def wake(self, keys: Iterable[str], *, unhurried: bool = False) -> None:
        self._world.queue.wake(keys, unhurried=unhurried)
        self._nudge()

    @contextmanager
    def trial(self, state: CycleState, binding: Binding) -> Iterator[LedgerTrial]:
        # A Reserve or Permit plugin that has taken too long no longer has the live ledger to itself.
        is_late = not (self.budget.holds_line or self.budget.on_snapshot)
        with Budget(copies=snapshot_of(self._world)) if is_late else nullcontext():
            ledger = seen(self._world.ledger)
            with ledger.what_if():
                yield LedgerTrial(self._world.framework_for, self.fleet, ledger, state, binding)

    def shrink(self, victim: Victim, reason: Reason, message: str) -> None:
        self._dispatcher.evictions.pending.append(Eviction(victim, self.ledger.placed(victim.key), reason, message))
        self._nudge()

    async def store_decision(self, binding: Binding) -> None:
        await self._dispatcher.store_decision(binding)

    def report_status(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        self._store.report_status(kind, name, status)
