"""The life of the process: probes first, then the server and the mode, then the service, until a signal."""

import logging
from argparse import Namespace
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from functools import partial

from moorage.controller.config.karmada_flags import describe_unknown_gates
from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.operator import Operator
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import QUEUE, SCHEDULING_POLICY, Json, Resource
from moorage.controller.modes.detection import await_mode
from moorage.controller.modes.mode import Mode, mode_named
from moorage.controller.observability.endpoints import serve_endpoints
from moorage.controller.observability.metrics import Metrics
from moorage.controller.scheduler.leadership import Leadership
from moorage.controller.scheduler.service import Service
from moorage.controller.scheduler.setup import Setup, resolve, resolve_early
from moorage.controller.scheduler.steward import Steward
from moorage.controller.scheduler.watchdog import watching_plugins
from moorage.framework import ConfigError

log = logging.getLogger(__name__)


async def run(flags: Namespace) -> None:
    asked = mode_named(flags.mode)
    setup = resolve_early(flags, asked)
    for warning in describe_unknown_gates(",".join(flags.feature_gates)):
        log.warning("%s", warning)
    source = Source(setup.kubeconfig, master=flags.master or None)
    async with await Client.open(source, qps=setup.qps, burst=setup.burst) as client:
        with Steward() as steward, watching_plugins():
            await _Process(client, source, steward, flags, asked, setup).run()


class _Process:
    def __init__(
        self, client: Client, source: Source, steward: Steward, flags: Namespace, asked: Mode | None, setup: Setup
    ) -> None:
        self._source = source
        self._steward = steward
        self._stack = AsyncExitStack()
        self._client = client
        self._flags = flags
        self._asked = asked
        self._setup = setup
        self._metrics = Metrics()
        self._metrics.requests.add_source(client.request_counts)
        self._starting = Retries(log, longest=2.0)
        self._service: Service | None = None
        self._lists: dict[Resource, list[Json]] = {SCHEDULING_POLICY: [], QUEUE: []}
        self._operator = Operator(client)
        self._subscriptions = [self._operator.subscribe(kind, partial(self._listed, kind)) for kind in self._lists]

    async def run(self) -> None:
        self._metrics.watch("moorage_ready", "1 while /readyz passes.", lambda: not self._readiness_problem())
        endpoints = serve_endpoints(
            health_address=self._flags.health_probe_bind_address,
            metrics_address=self._flags.metrics_bind_address,
            alive=lambda: self._service.liveness_problem() if self._service else None,
            ready=self._readiness_problem,
            registry=self._metrics.registry,
        )
        async with self._steward.entered(endpoints), self._stack:
            try:
                await self._operator.run(self._serve, self._shut_down)
            finally:
                await self._setup.configuration.aclose()

    async def _serve(self) -> None:
        mode = await await_mode(self._client, self._asked, self._starting)
        if mode is not self._setup.mode:
            self._setup = resolve(self._flags, mode)
        if options := self._setup.estimator:
            from moorage.controller.config.estimating import with_estimator
            from moorage.controller.estimator.estimators import Estimators

            estimators = self._stack.enter_context(closing(Estimators(options, self._client)))
            profiles, settings = [with_estimator(p, estimators) for p in self._setup.profiles], self._setup.settings
            # However patient the flag is, the decision is no less so.
            settings = replace(settings, decision_timeout=settings.decision_timeout + options.timeout)
            self._setup = replace(self._setup, profiles=profiles, settings=settings)
        names = ", ".join(profile.scheduler_name for profile in self._setup.profiles)
        log.info("Running in %s mode%s, as %s", mode.name, " (shadow: nothing is written)" * self._setup.shadow, names)
        leadership = Leadership()
        if lease := self._setup.lease:
            client = await self._steward.run(Client.open(self._source))
            await self._stack.enter_async_context(self._steward.entered(client))
            leadership.elect_through(self._steward, client, lease, lease.namespace or self._client.namespace)
            self._metrics.requests.add_source(client.request_counts)
            self._metrics.watch_election(lambda: leadership.tenure is not None)
        try:
            self._service = Service(self._client, self._setup, self._metrics, self._subscriptions, leadership)
        except ConfigError as error:
            raise UserError(str(error)) from error
        for resource, objects in self._lists.items():
            self._service.listed(resource, objects)
        await self._service.run()

    async def _shut_down(self) -> None:
        if self._service:
            await self._service.shut_down()

    def _readiness_problem(self) -> str | None:
        return self._service.readiness_problem() if self._service else self._starting.problem or "starting"

    def _listed(self, resource: Resource, objects: list[Json]) -> None:
        self._lists[resource] = objects
        if self._service:
            self._service.listed(resource, objects)
