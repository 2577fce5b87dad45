"""Joins the scheduler to the server, once the mode is known, and says when it may decide."""

import asyncio
import functools
import gc
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from moorage.controller.kube.client import Client
from moorage.controller.kube.events import EventSender
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.resources import CLUSTER, QUEUE, Json, Resource
from moorage.controller.kube.subscription import Subscription
from moorage.controller.modes.mode import KARMADA
from moorage.controller.observability.metrics import Metrics
from moorage.controller.observability.survey import Survey
from moorage.controller.scheduler.census import Census
from moorage.controller.scheduler.feeds import BindingFeed, ClusterFeed, ListReader
from moorage.controller.scheduler.fleet_metrics import GAUGES, fleet_samples
from moorage.controller.scheduler.karmada import SpecWriter
from moorage.controller.scheduler.leadership import Leadership
from moorage.controller.scheduler.reporter import Reporter
from moorage.controller.scheduler.running import write_running
from moorage.controller.scheduler.setup import Setup
from moorage.controller.scheduler.shadow import Shadow
from moorage.controller.scheduler.standalone import write_to_status
from moorage.controller.scheduler.standing import Standing
from moorage.controller.scheduler.statuses import StatusReports
from moorage.controller.scheduler.writer import Writer
from moorage.framework import Binding, Cluster, WriteConflict, api
from moorage.framework.host import Running, Scheduler, Update
from moorage.plugins.moves.brake import Brake

log = logging.getLogger(__name__)

_WRITES_GRACE, _REPORTS_GRACE = 10.0, 2.0
_DECISION_BUDGET = 0.25
_CYCLE_STUCK_AFTER = 120.0
_WATCH_STUCK_AFTER = 420.0  # Longer than the longest Retry-After that is obeyed.


class Service:
    """Is the scheduler's Store."""

    def __init__(
        self,
        client: Client,
        setup: Setup,
        metrics: Metrics,
        subscriptions: Sequence[Subscription],
        leadership: Leadership,
    ) -> None:
        mode = setup.mode
        self._subscriptions = subscriptions
        self._leadership, leadership.on_gain = leadership, self._catch_up
        self._tenure: int | None = None  # in which the scheduler was started
        self._stopping = False
        self._on_karmada = mode is KARMADA
        self._behind = True
        self._policies, self._queues = ListReader(api.SchedulingPolicy), ListReader(api.Queue)
        writable = () if setup.shadow else (QUEUE,) if mode is KARMADA else (QUEUE, CLUSTER)
        self._statuses = StatusReports(client, self._leadership, writable)
        self._events = EventSender(client, setup.profiles[0].scheduler_name, busy=self._is_writing)
        self._reporter = Reporter(metrics, self._events, mode)
        settings = replace(setup.settings, decision_budget=_DECISION_BUDGET, dry_run=setup.shadow, accepts=mode.accepts)
        self._scheduler = scheduler = Scheduler(
            setup.profiles, self, settings=settings, monitor=self._reporter, may_decide=self._may_decide
        )
        self._shadow = Shadow(scheduler.put_binding, metrics.compared) if setup.shadow else None

        put = self._shadow.put if self._shadow else scheduler.put_binding
        bindings = BindingFeed(client, mode.read_binding, put, self._remove_binding)
        has_brake = any(Brake.name in framework.plugins for framework in scheduler.frameworks.values())
        standing = Standing(client, self._events, self._is_leading, lambda: not self._behind, owns=CLUSTER in writable)
        self._standing = standing if has_brake else None
        self._clusters = ClusterFeed(
            mode.read_cluster, scheduler.put_cluster, scheduler.remove_cluster, self._complain, self._standing
        )
        self._informers = [Informer(client, CLUSTER, self._clusters), *bindings.informers.values()]
        self._caches: list[Informer | Subscription] = [*self._informers, *subscriptions]
        self._writer = Writer(client, bindings, self._leadership, metrics.patched)
        self._store: Callable[[Update, int | None], Awaitable[None]]
        if self._shadow:
            self._store, self._reporter.instead = self._shadow.write, self._shadow.concluded
        elif mode is KARMADA:
            self._store = SpecWriter(self._writer, self._requeue)
        else:
            self._store = functools.partial(write_to_status, self._writer)
        self._publish(metrics, bindings.census)

    async def write(self, update: Update) -> None:
        if self._stopping or self._tenure is None:
            raise WriteConflict
        await self._store(update, self._tenure)

    async def write_running(self, binding: Binding, running: Running | None) -> None:
        if self._stopping or self._tenure is None:
            raise WriteConflict
        if not self._shadow:
            await write_running(self._writer, binding, running, self._tenure, on_karmada=self._on_karmada)

    def report_status(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        self._statuses.report(kind, name, status)

    def listed(self, resource: Resource, objects: list[Json]) -> None:
        if resource is QUEUE:
            self._statuses.queues_listed(objects)
            self._scheduler.put_queues(self._queues.read(objects))
        else:
            self._scheduler.put_policies(self._policies.read(objects))

    def cache_problem(self) -> str | None:
        for cache in self._caches:
            if problem := cache.problem:
                return problem
        return None

    def readiness_problem(self) -> str | None:
        return "shutting down" if self._stopping else self.cache_problem() or self._leadership.problem

    def liveness_problem(self) -> str | None:
        """A server that is down is no reason to restart: only a loop of ours that has stopped going round is."""
        now = time.monotonic()
        if now - self._scheduler.last_beat > _CYCLE_STUCK_AFTER:
            return f"the scheduling cycle has been stuck for {now - self._scheduler.last_beat:.0f} s"
        stuck = (each for each in self._informers if now - each.last_active > _WATCH_STUCK_AFTER)
        return next((f"the watch of {each.resource} is stuck" for each in stuck), None)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for loop in (self._scheduler.run, self._events.run, self._statuses.run, *(i.run for i in self._informers)):
                tasks.create_task(loop())
            for informer in self._informers:
                await informer.synced.wait()
            for subscription in self._subscriptions:
                await subscription.synced.wait()
            if self._standing:
                tasks.create_task(self._standing.run())
            # What is cached now mostly lives long, and a full collection would walk all of it with the loop stopped.
            gc.freeze()
            # A replica that cannot read the fleet must not keep the Lease from one that can.
            tasks.create_task(self._leadership.campaign(self.liveness_problem))

    async def shut_down(self) -> None:
        self._stopping = True
        self._scheduler.post(lambda: None)  # Wakes it, if it is idle.
        with suppress(TimeoutError):
            async with asyncio.timeout(_WRITES_GRACE):
                while self._tenure is not None or self._scheduler.has_flights:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._statuses.flush(), _REPORTS_GRACE)
        await self._leadership.resign()
        await self._events.flush(_REPORTS_GRACE)

    def _may_decide(self) -> bool:
        """Starts and stops the scheduler as the Lease comes and goes."""
        tenure = None if self._stopping else self._leadership.tenure
        if self._tenure is not None and self._tenure != tenure:
            self._tenure = None
            self._scheduler.stop()
            if not self._stopping:
                self._statuses.forget()
        # For one round more, in which the scheduler takes in the last of what the caches have caught up on.
        was_behind, self._behind = self._behind, bool(self.cache_problem()) or self._clusters.settling
        if tenure is None or was_behind or self._behind:
            return False
        if self._tenure is None:
            # One write per binding at a time: those of an earlier tenure must end first.
            if self._scheduler.has_flights:
                return False
            self._start(tenure)
        return True

    def _start(self, tenure: int) -> None:
        self._tenure = tenure
        handle = self._scheduler.handle
        log.info("Scheduling %d bindings over %d clusters", len(handle.bindings), len(handle.fleet))
        self._scheduler.start(resuming=True)
        for cluster in self._clusters.invalid.values():
            self._complain(cluster)

    def _catch_up(self) -> None:
        """The last leader's final writes must be in the ledger before any room is given out."""
        for informer in self._informers:
            informer.catch_up()
        for subscription in self._subscriptions:
            subscription.poke()

    def _requeue(self, key: str) -> None:
        self._scheduler.post(functools.partial(self._scheduler.handle.wake, [key]))

    def _remove_binding(self, key: str, uid: str) -> None:
        if self._shadow:
            self._shadow.remove(key)
        self._scheduler.remove_binding(key, uid)

    def _complain(self, cluster: Cluster) -> None:
        if self._tenure is not None and not self._shadow:
            self._reporter.cluster_is_invalid(cluster)

    def _is_leading(self) -> bool:
        return self._tenure is not None and self._tenure == self._leadership.tenure and not self._shadow

    def _is_writing(self) -> bool:
        return self._writer.gate.busy()

    def _publish(self, metrics: Metrics, census: Census) -> None:
        scheduler, gate, events, shadow = self._scheduler, self._writer.gate, self._events, self._shadow
        loop, samples = asyncio.get_running_loop(), functools.partial(fleet_samples, scheduler, census)
        survey = Survey(GAUGES, samples, lambda work: loop.call_soon_threadsafe(scheduler.post, work), self._is_leading)
        metrics.registry.register(survey)
        metrics.watch_queue(scheduler.queue_depths)
        metrics.watch_flights(scheduler.get_in_flight_durations)
        gauges: dict[str, tuple[str, Callable[[], float]]] = {
            "leader": ("1 while this replica is the one that decides.", lambda: self._tenure is not None),
            "bindings": ("Bindings in the cache.", lambda: len(scheduler.handle.bindings)),
            "clusters": ("Clusters in the cache.", lambda: len(scheduler.handle.fleet)),
            "invalid_clusters": ("Clusters that cannot be read.", lambda: len(self._clusters.invalid)),
            "brake_on": (
                "1 while most of the fleet is out, and failover is slowed.",
                lambda: bool(self._standing and self._standing.brake_is_on),
            ),
            "ledger_entries": ("Bindings that the ledger counts.", lambda: len(scheduler.ledger)),
            "long_searches": ("Searches that have left the main line.", lambda: scheduler.long_searches),
            "writes_in_flight": ("Writes that the server has not answered.", lambda: gate.in_flight),
            "writes_waiting": ("Writes waiting for their turn.", lambda: gate.waiting),
            "write_limit": ("How many writes may be in flight.", lambda: gate.limit),
            "events_pending": ("Events not sent yet.", lambda: events.pending),
            "events_sent_total": ("Events sent.", lambda: events.sent),
            "events_dropped_total": ("Events given up.", lambda: events.dropped),
        }
        if shadow:
            gauges["shadow_differences"] = ("Bindings that would be placed otherwise.", lambda: len(shadow.differences))
        for name, (help_text, read) in gauges.items():
            metrics.watch(f"moorage_{name}", help_text, read)
