"""What the scheduler knows, and whom each change to it wakes."""

import functools
import math
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from moorage.framework import api
from moorage.framework.clock import Clock
from moorage.framework.engine.cache import BindingCache
from moorage.framework.engine.pacing import paced
from moorage.framework.engine.policies import Policies
from moorage.framework.engine.queue import Phase, SchedulingQueue
from moorage.framework.engine.resuming import resuming_order
from moorage.framework.engine.room_waiters import UNLISTED
from moorage.framework.engine.store import Monitor
from moorage.framework.errors import PlacementError, PluginError
from moorage.framework.events import ClusterEvent, Event, cluster_changes
from moorage.framework.extension.framework import Framework
from moorage.framework.extension.hooks import Hook
from moorage.framework.extension.protocols import QueuedBinding
from moorage.framework.fleet.fleet import LiveFleet
from moorage.framework.fleet.ledger import Ledger
from moorage.framework.fleet.node_ledger import Gain
from moorage.framework.objects.binding import PODS, Binding, needs_progress
from moorage.framework.objects.cluster import Cluster, Resources

_PLUGIN_FAILURES = (PluginError, PlacementError, api.InvalidObject)


@dataclass(frozen=True, kw_only=True)
class Settings:
    initial_backoff: float = 1.0
    max_backoff: float = 10.0
    bind_timeout: float = 100.0
    decision_budget: float = math.inf
    """How long a search may hold up the others. With no limit, the same input always gives the same answer."""
    decision_timeout: float = 120.0
    """How long it may go on beside them."""
    dry_run: bool = False
    retry_faults: bool = True
    accepts: Callable[[Binding], bool] = lambda _: True
    """Bindings that it turns down are left alone, like those of another scheduler name."""


class World:
    """Changed only between cycles."""

    def __init__(self, clock: Clock, settings: Settings, monitor: Monitor, interrupt: Callable[[str], None]) -> None:
        """`interrupt` is told of a binding that was edited or deleted, in case its last decision is under way."""
        self.clock = clock
        self.settings = settings
        self.monitor = monitor
        self.frameworks: dict[str, Framework] = {}
        self.fleet = LiveFleet()
        self.ledger = Ledger(self.fleet, clock, self._on_release, monitor.faulted, self._on_node_gain)
        self.cache = BindingCache(monitor.faulted)
        self.bindings = self.cache.bindings
        self.queues: Mapping[str, api.Queue] = {}
        backoff = (settings.initial_backoff, settings.max_backoff)
        self.queue = SchedulingQueue(clock, self._sort_key, self._gate, backoff)
        self.started = False
        self.heard_of: OrderedDict[str, None] = OrderedDict()
        """The bindings whose Running condition may have to change."""
        self._interrupt = interrupt
        self._policies = Policies(self.bindings)

    def framework_for(self, binding: Binding) -> Framework | None:
        ours = not binding.deleting and self.settings.accepts(binding)
        return self.frameworks.get(binding.scheduler_name) if ours else None

    def hear_of(self, binding: Binding) -> None:
        if binding.reports or binding.running or binding.finished or needs_progress(binding):
            self.heard_of[binding.key] = None

    async def start(self, resuming: bool) -> None:
        self.started = True
        async for cluster in paced(self.fleet):
            self._observe(Event(ClusterEvent.ADDED, cluster))
        self._observe(Event(ClusterEvent.QUEUES_CHANGED))
        bindings = self.bindings.values()
        order = await resuming_order(bindings, self.fleet) if resuming else zip(bindings, repeat(False))
        async for binding, routine in paced(order):
            self._enqueue(binding, "BindingAdd", routine=routine)
            self.hear_of(binding)

    def stop(self) -> None:
        self.started = False
        self.heard_of.clear()
        for key in self.bindings:
            self._interrupt(key)
            self.queue.remove(key)

    def put_cluster(self, cluster: Cluster) -> None:
        old = self.fleet.get(cluster.name)
        resources = self._resources_of(cluster, _listed(old) if old else ())
        before = self._free_on(old, resources) if old else {}
        self.ledger.put_cluster(cluster)
        changes = cluster_changes(old, cluster)
        if old is None:
            self.queue.room_waiters.insert_cluster(self.fleet.row_of(cluster.name))
        else:
            after = self._free_on(cluster, resources)
            if any(after[resource] > amount for resource, amount in before.items()):
                changes |= ClusterEvent.ROOM_FREED
                self._offer_room(cluster, before, after)
        self._cluster_changed(cluster, changes)

    def remove_cluster(self, name: str, uid: str) -> None:
        cluster = self.fleet.get(name)
        if cluster and uid in ("", cluster.uid):
            self.queue.room_waiters.delete_cluster(self.fleet.row_of(name))
            self.ledger.remove_cluster(cluster)
            self._cluster_changed(cluster, ClusterEvent.REMOVED)

    def put_binding(self, binding: Binding) -> None:
        binding = self._policies.applied_to(binding)
        old = self.bindings.get(binding.key)
        if old and old.uid != binding.uid:
            self.remove_binding(old.key, old.uid)
            old = None
        self.cache.put(binding)
        self._policies.refile(old, binding)
        self.ledger.put_binding(binding)
        if not self.started:
            return
        self.hear_of(binding)
        entry = self.queue.get(binding.key)
        edited = old is None or not old.asks_the_same(binding)
        restored = old is not None and not old.record.says_the_same(binding.record)
        if edited:
            self._interrupt(binding.key)
            self._enqueue(binding, "BindingUpdate" if old else "BindingAdd")
        elif (
            entry and entry.phase is not Phase.IN_FLIGHT and old and (restored or old.generation != binding.generation)
        ):
            # Not our own write, which is seen only in flight.
            self._enqueue(binding, "BindingUpdate")
        if edited or restored or (old and old.reports != binding.reports):
            self._observe(Event(ClusterEvent.BINDING_CHANGED, binding=binding, old_binding=old))
        if edited or (old and (old.previous != binding.previous or old.finished != binding.finished)):
            self.queue.notify(ClusterEvent.BINDING_CHANGED)

    def remove_binding(self, key: str, uid: str) -> None:
        binding = self.bindings.get(key)
        if binding and uid in ("", binding.uid):
            self._interrupt(key)
            self.queue.remove(key)
            self.cache.remove(key)
            self._policies.refile(binding, None)
            self.ledger.remove_binding(key)
            self._announce(Event(ClusterEvent.BINDING_REMOVED, binding=binding))

    async def put_policies(self, policies: Iterable[api.SchedulingPolicy]) -> None:
        async for key in paced(await self._policies.replace(policies)):
            binding = self.bindings[key]
            if not self._policies.applied_to(binding).asks_the_same(binding):
                self.put_binding(binding)

    def put_queues(self, queues: Iterable[api.Queue]) -> None:
        old, self.queues = self.queues, {queue.metadata.name: queue for queue in queues}
        before, after = ({name: (q.metadata.uid, q.spec) for name, q in each.items()} for each in (old, self.queues))
        if before != after:
            self._announce(Event(ClusterEvent.QUEUES_CHANGED))

    def _enqueue(self, binding: Binding, cause: str, *, routine: bool = False) -> None:
        if self.framework_for(binding):
            self.queue.add(binding.key, routine=routine)
            self.monitor.enqueued(cause)
        elif (entry := self.queue.get(binding.key)) and entry.phase is Phase.IN_FLIGHT:
            entry.woken = Phase.ACTIVE
        else:
            self.queue.remove(binding.key)

    def _cluster_changed(self, cluster: Cluster, changes: ClusterEvent) -> None:
        if changes & ~(ClusterEvent.CAPACITY_CHANGED | ClusterEvent.ROOM_FREED):
            self._count_woken(self.queue.wake(sorted(self.ledger.claimants_of(cluster.name))))
        if self.started and changes & (ClusterEvent.ADDED | ClusterEvent.REMOVED | ClusterEvent.READY_CHANGED):
            # Those that are held out of the queue get no turn for it.
            for key in sorted(self.ledger.claimants_of(cluster.name)):
                self.hear_of(self.bindings[key])
        if changes:
            self._announce(Event(changes, cluster))

    def _announce(self, event: Event) -> None:
        if self.started:
            self._observe(event)
            self._count_woken(self.queue.notify(event.kind))

    def _observe(self, event: Event) -> None:
        for framework in self.frameworks.values():
            for hook in framework.hooks["observe"]:
                try:
                    hook.now(event)
                except _PLUGIN_FAILURES as error:
                    self.monitor.faulted(error)

    def _count_woken(self, count: int) -> None:
        for _ in range(count):
            self.monitor.enqueued("ClusterChanged")

    def _resources_of(self, cluster: Cluster, changing: Iterable[str]) -> set[str]:
        wanted = self.queue.room_waiters.wanted_among((PODS, *_listed(cluster), *changing))
        return wanted.union(cluster.allocatable or ())

    def _free_on(self, cluster: Cluster, resources: Iterable[str]) -> dict[str, int]:
        return {resource: self.fleet.free_on(cluster, resource) for resource in resources}

    def _on_release(self, name: str, gain: Resources) -> None:
        if self.started and (cluster := self.fleet.get(name)):
            if self.queue.room_waiters:
                after = self._free_on(cluster, self._resources_of(cluster, gain))
                before = {r: max(-api.MAX_COUNT, min(api.MAX_COUNT, n - gain.get(r, 0))) for r, n in after.items()}
                self._offer_room(cluster, before, after)
            self._announce(Event(ClusterEvent.ROOM_FREED, cluster))

    def _on_node_gain(self, name: str, gains: list[Gain]) -> None:
        """A node can come to hold a pod while the totals gain too little to count, or nothing."""
        if self.started and (cluster := self.fleet.get(name)):
            for before, after, nodes in gains if self.queue.room_waiters else ():
                self._offer_room(cluster, {**before, UNLISTED: 0}, {**after, UNLISTED: 0}, nodes)
            self._announce(Event(ClusterEvent.ROOM_FREED, cluster))

    def _offer_room(self, cluster: Cluster, before: Resources, after: Resources, times: int = 1) -> None:
        satisfied = self.queue.room_waiters.satisfied_by(self.fleet.row_of(cluster.name), before, after, times)
        self._count_woken(self.queue.wake(satisfied))

    def _gate(self, key: str) -> ClusterEvent | None:
        binding = self.bindings[key]
        framework = self.framework_for(binding)
        if framework is None:
            return ClusterEvent.NONE
        for hook in framework.hooks["preEnqueue"]:
            try:
                admitted = hook.as_result(hook.now(binding)).is_success
            except _PLUGIN_FAILURES:
                # Let in, it is asked again as its cycle starts, where its status can tell of the fault.
                return None
            if not admitted:
                return framework.retry_on(hook.plugin)
        return None

    def _sort_key(self, key: str, arrival: int) -> Any:
        """By the plugin of the binding's own profile, whose args may differ from those of the others."""
        queued = QueuedBinding(self.bindings[key], arrival)
        framework = self.frameworks.get(queued.binding.scheduler_name)
        if framework is None:
            return (1, arrival)
        hook = framework.hooks["queueSort"][0]
        try:
            if hook.method_name == "less":
                return (0, self._by_less((hook, queued)))
            key = hook.now(queued)
            parts = key if isinstance(key, tuple) else (key,)
            if not all(isinstance(part, int | float) for part in parts):
                raise hook.fault(f"must return a number or a tuple of numbers, returned {key!r}")
            return (0, parts)
        except _PLUGIN_FAILURES as error:
            self.monitor.faulted(error)
            return (1, arrival)

    @functools.cached_property
    def _by_less(self) -> Callable[[tuple[Hook, QueuedBinding]], Any]:
        def compare(first: tuple[Hook, QueuedBinding], second: tuple[Hook, QueuedBinding]) -> int:
            """Each profile speaks for its own binding. If both claim to be ahead, neither is."""
            return self._is_ahead(*second, first[1]) - self._is_ahead(*first, second[1])

        return functools.cmp_to_key(compare)

    def _is_ahead(self, less: Hook, queued: QueuedBinding, other: QueuedBinding) -> bool:
        try:
            return bool(less.now(queued, other))
        except Exception as error:
            self.monitor.faulted(error if isinstance(error, _PLUGIN_FAILURES) else less.fault(str(error)))
            return False


def _listed(cluster: Cluster) -> tuple[str, ...]:
    return (*(cluster.allocatable or ()), *cluster.max_allocatable, *cluster.max_placed)
