"""Runs a program as a kopf operator: kopf owns start-up and shutdown, and watches the small kinds."""

import asyncio
import itertools
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import kopf

from moorage.controller.kube.client import Client
from moorage.controller.kube.kopf_session import SERVER, kopf_session
from moorage.controller.kube.resources import Json, Resource
from moorage.controller.kube.subscription import Subscription

log = logging.getLogger(__name__)

Step = Callable[[], Awaitable[None]]

_CLEANUP_TIMEOUT = 25.0  # A pod is given 30 s.
# Only peering uses it. Without one kopf looks up our user name, which a pod's UID need not have.
_IDENTITY: Any = "moorage"


class Operator:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._registry = kopf.OperatorRegistry()
        self._subscriptions: list[Subscription] = []
        self._stop = asyncio.Event()
        self._kind_served = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def subscribe(
        self, resource: Resource, callback: Callable[[list[Json]], None], *, period: float = 10.0
    ) -> Subscription:
        """Call before `run`. The callback gets the whole list at first and on each change; an absent kind is empty.

        A watch event makes the next list come at once. `period` bounds the delay when an event is missed.
        """
        subscription = Subscription(self._client, resource, callback, period, self._kind_served.set)
        self._subscriptions.append(subscription)

        # kopf would patch a returned value into the object.
        async def on_event(**_: Any) -> None:
            subscription.poke()

        kopf.on.event(resource.group, resource.version, resource.plural, id=str(resource), registry=self._registry)(
            on_event
        )
        return subscription

    def stop(self) -> None:
        """Shuts down as SIGTERM does."""
        self._stop.set()

    async def run(self, main: Step, cleanup: Step | None = None) -> None:
        """Runs `main` until it ends, a signal comes or `stop` is called, and raises what it raised.

        On a signal `cleanup` runs while `main` is still going, so that it can finish writes; then `main` is cancelled.
        So is any task that was started meanwhile and is still running. `main` starts even if the server is down.
        """
        session = kopf_session(self._client, {each.resource.path(): each.poke for each in self._subscriptions})
        earlier_tasks = asyncio.all_tasks()

        @kopf.on.login(registry=self._registry)
        async def login(**_: Any) -> kopf.AiohttpSession:
            # kopf looks for its kinds only once, right after this.
            await self._kind_served.wait()
            return kopf.AiohttpSession(server=SERVER, aiohttp_session=session)

        @kopf.on.startup(registry=self._registry)
        async def start(**_: Any) -> None:
            asyncio.get_running_loop().call_soon(self._take_signals)  # By then kopf has set its handlers.
            for step in (main, *(subscription.run for subscription in self._subscriptions)):
                self._tasks.append(asyncio.create_task(self._run_then_stop(step)))

        @kopf.on.cleanup(registry=self._registry)
        async def finish(**_: Any) -> None:
            await self._finish(cleanup)
            # kopf cancels these too, but only after 5 s, and its own requests to a dead server are among them.
            for task in asyncio.all_tasks() - earlier_tasks - {asyncio.current_task()}:
                task.cancel()

        async with session:
            await kopf.operator(
                registry=self._registry,
                settings=_settings(),
                standalone=True,
                clusterwide=True,
                stop_flag=self._stop,
                identity=_IDENTITY,
            )
        for task in self._tasks:
            if not task.cancelled():
                task.result()

    def _take_signals(self) -> None:
        """kopf's handlers raise on a second signal."""
        # As for kopf, there are none on Windows, or off the main thread.
        with suppress(NotImplementedError, RuntimeError):
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.stop)

    async def _run_then_stop(self, step: Step) -> None:
        try:
            await step()
        finally:
            self.stop()

    async def _finish(self, cleanup: Step | None) -> None:
        try:
            if cleanup:
                await asyncio.wait_for(cleanup(), _CLEANUP_TIMEOUT)
        except Exception:
            log.exception("Clean-up failed")  # Raising would make kopf try it again for ever.
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)


def _settings() -> kopf.OperatorSettings:
    settings = kopf.OperatorSettings()
    # With these, `list` and `watch` on the subscribed kinds are all the rights kopf needs.
    settings.scanning.disabled = True
    settings.posting.enabled = False
    # kopf keeps a task per object until it has been idle this long. Zero would spin.
    settings.queueing.idle_timeout = 0.01
    settings.networking.error_backoffs = itertools.repeat(1.0)
    settings.networking.request_timeout = None  # The client has its own.
    settings.watching.reconnect_backoff = 1.0
    settings.process.ultimate_exiting_timeout = None
    return settings
