"""`moorage collect`: a kopf operator that gives each joined Cluster a follower, while it holds the Lease.

A standby follows nothing. Each tenure starts its followers afresh, so every member gets its whole grace time.
"""

import asyncio
import logging
import time

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector

from moorage.controller.kube.client import Client
from moorage.controller.kube.interpreter import tune_interpreter
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.operator import Operator
from moorage.controller.kube.resources import CLUSTER, Json
from moorage.controller.members.bindings import Bindings
from moorage.controller.members.follower import Follower, Settings
from moorage.controller.members.lease import CollectorLease
from moorage.controller.observability.endpoints import serve_endpoints
from moorage.controller.observability.metrics import Reading

log = logging.getLogger(__name__)


class Collector:
    def __init__(self, hub: Client, settings: Settings) -> None:
        self.followers: dict[str, tuple[Follower, asyncio.Task[None]]] = {}
        self.lease = CollectorLease(hub, settings.namespace, settings.lease, self._follow)
        self._hub = hub
        self._settings = settings
        self._operator = Operator(hub)
        self._clusters = self._operator.subscribe(CLUSTER, self._listed)
        self._tasks = asyncio.TaskGroup()
        self._reporting: tuple[Bindings, asyncio.Task[None]] | None = None
        self._fleet: set[str] | None = None
        self._covered: set[str] = set()
        self._elsewhere: set[str] = set()

    def problem(self) -> str | None:
        absent = f"{CLUSTER} is not served. Install the CRDs: `moorage crds` prints them."
        return self._clusters.problem or (self.lease.problem if self._clusters.served else absent)

    def report_ages(self) -> dict[str, float]:
        """Another thread may ask."""
        return {name: time.monotonic() - each.confirmed_at for name, (each, _) in self.followers.copy().items()}

    async def run(self) -> None:
        await self._operator.run(self._campaign, self.lease.release)

    async def _campaign(self) -> None:
        async with self._tasks:
            await self.lease.run()

    def _follow(self) -> None:
        leading = self.lease.may_write()
        names = self._covered if leading else set()
        for name in self.followers.keys() - names:
            log.info("No longer following cluster %s", name)
            self.followers.pop(name)[1].cancel()
        if not leading or self._fleet is None:
            if self._reporting:
                self._reporting[1].cancel()
                self._reporting = None
            return
        if not self._reporting:
            bindings = Bindings(self._hub, self.lease.may_write)
            self._reporting = bindings, self._tasks.create_task(bindings.run())
        bindings = self._reporting[0]
        bindings.follow(names, self._fleet)
        for name in sorted(names - self.followers.keys()):
            log.info("Following cluster %s", name)
            follower = Follower(self._hub, name, self._settings, self.lease.may_write, bindings)
            self.followers[name] = follower, self._tasks.create_task(follower.run())

    def _listed(self, clusters: list[Json]) -> None:
        self._fleet = {each["metadata"]["name"] for each in clusters if "secretRef" in (each.get("spec") or {})}
        names = self._covered = {cluster["metadata"]["name"] for cluster in clusters if self._settings.covers(cluster)}
        self._follow()
        elsewhere = self._fleet - names
        for name in sorted(elsewhere - self._elsewhere):
            log.warning(
                "Not following cluster %s: it needs spec.apiEndpoint, and its Secret in namespace %s",
                name,
                self._settings.namespace,
            )
        self._elsewhere = elsewhere


async def collect(source: Source, settings: Settings, *, health_address: str, metrics_address: str) -> None:
    tune_interpreter()
    async with await Client.open(source) as hub:
        collector = Collector(hub, settings)
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        members = Gauge("moorage_collector_members", "Clusters whose status is being collected.", registry=registry)
        members.set_function(lambda: len(collector.followers))
        leader = Gauge("moorage_collector_leader", "1 while this collector is the one that writes.", registry=registry)
        leader.set_function(collector.lease.may_write)
        age = "moorage_collector_report_age_seconds", "Since the Cluster's figures were last found or made true."
        registry.register(Reading(*age, "cluster_name", collector.report_ages, {}))
        async with serve_endpoints(
            health_address=health_address,
            metrics_address=metrics_address,
            alive=lambda: None,  # A task that fails ends the process, so answering at all is the test.
            ready=collector.problem,
            registry=registry,
        ):
            await collector.run()
