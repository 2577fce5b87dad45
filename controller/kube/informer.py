"""Keeps a cache in step with one kind: list in pages, then watch from the list's version.

kopf's watch cannot do this job. It never learns of objects deleted while it was disconnected, cannot tell when a
list is complete, and spends a task on every object.

Versions reach the sink oldest first, whether they came in a list, a watch event or a reply (see `take_reply`).
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from typing import Protocol

from moorage.controller.kube.client import PAGE_SIZE, Client
from moorage.controller.kube.errors import ApiError, Gone, Invalid, NotFound, ServerError, Unreachable
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import Json, Resource, object_key

log = logging.getLogger(__name__)

_TIME_SLICE = 0.005
_STEADY_WATCH = 0.5
_CATCH_UP_SECONDS = 1


class Sink(Protocol):
    """Receives one kind's changes, in order. Keys are those of `object_key`."""

    def put(self, obj: Json) -> None:
        """An object is new or changed. An earlier object of the same name has been removed first."""

    def remove(self, key: str, uid: str) -> None:
        """An object is gone, whether the watch or a later list showed it."""

    def listed(self, resource_version: str) -> None:
        """A list is complete: the sink has been told all that the server held at this version."""


class Informer:
    def __init__(
        self,
        client: Client,
        resource: Resource,
        sink: Sink,
        *,
        page_size: int = PAGE_SIZE,
        watch_seconds: int = 30,
        retries: Retries | None = None,
    ) -> None:
        """The server ends each watch after `watch_seconds`, so one that stays silent for longer is dead."""
        self.resource = resource
        self.synced = asyncio.Event()
        """Set once the first list is complete. It stays set; `problem` says whether the cache has fallen behind."""
        self.last_active = time.monotonic()
        """When the server last answered, or an attempt began, even one that failed. It shows that the loop is alive."""
        self._client = client
        self._sink = sink
        self._page_size = page_size
        self._watch_seconds = watch_seconds
        self._retries = retries or Retries(log)
        self._known: dict[str, tuple[str, str]] = {}  # key -> uid, resourceVersion
        self._version: str | None = None  # None when a list is due
        self._ahead: set[str] = set()  # known from a reply, which the list or the watch has yet to reach
        self._list_wanted = False
        self._catching_up = False
        self._watching: asyncio.Timeout | None = None
        self._yield_at = 0.0

    @property
    def failure(self) -> str | None:
        """The error that it has not yet recovered from."""
        return self._retries.problem

    @property
    def problem(self) -> str | None:
        """Why the cache cannot be trusted to be current, if it cannot."""
        if self._version and not self._list_wanted:
            return self.failure or (f"the watch of {self.resource} is catching up" if self._catching_up else None)
        return self.failure or f"{self.resource} are being listed"

    async def run(self) -> None:
        """Runs until cancelled. A failure, even the kind's disappearance, leaves the cache as it was."""
        while True:
            self.last_active = time.monotonic()
            try:
                if self._list_wanted or not self._version:
                    await self._list()
                await self._watch_until_interrupted()
            except ApiError as error:
                if _needs_list(error):
                    self._version = None
                await self._retries.wait_after(error)

    def catch_up(self) -> None:
        """Makes it a `problem` until a new, short watch has run to its end: an open one may be silently behind."""
        self._catching_up = True
        self._interrupt()

    async def take_reply(self, key: str, request: Awaitable[Json]) -> Json:
        """Awaits a read or write of one object, and gives the sink its reply unless that is old news."""
        asked_at = self._known.get(key)
        obj = await request
        known, state = self._known.get(key), _state(obj)
        # Only the watch tells of an object's coming and going, so a late reply cannot bring a deleted one back.
        if known and known[0] == state[0] and _is_older(known[1], state[1]):
            self._known[key] = state
            self._ahead.add(key)
            self._tell(key, self._sink.put, obj)
        elif asked_at and known is asked_at and _is_older(state[1], asked_at[1]) and self._version:
            log.warning("The server has gone back to an older %s, as after a restore. Listing %s", key, self.resource)
            self._list_wanted = True
            self._interrupt()
        return obj

    def _interrupt(self) -> None:
        if self._watching and not self._watching.expired():
            self._watching.reschedule(0)

    async def _list(self) -> None:
        self._version, self._list_wanted = None, False
        # A list outranks every reply from before it began, whatever their numbers: etcd may have been restored.
        self._ahead.clear()
        unseen = set(self._known)
        version = ""
        async for page in self._client.pages(self.resource, size=self._page_size):
            self.last_active = time.monotonic()
            version = page["metadata"]["resourceVersion"]
            for obj in page.pop("items"):
                unseen.discard(self._put(obj))
                await self._share_the_loop()
        for key in unseen:
            self._remove(key)
            await self._share_the_loop()
        self._version = version
        self._tell("the list", self._sink.listed, version)
        self.synced.set()

    async def _watch_until_interrupted(self) -> None:
        short = self._catching_up
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as self._watching:
                    await self._watch(self._version or "", _CATCH_UP_SECONDS if short else self._watch_seconds)
                    self._catching_up &= not short
        finally:
            self._watching = None

    async def _watch(self, since: str, seconds: int) -> None:
        started = time.monotonic()
        silence = self._watch_seconds * 4 / 3 + 1
        loop = asyncio.get_running_loop()
        # Only a watch that lasts counts as success, or one that fails at once would be retried with no backoff.
        steady: asyncio.TimerHandle | None = None
        watch = self._client.watch(self.resource, since, seconds=seconds, silence=silence)
        try:
            async with aclosing(watch) as events:
                async for event in events:
                    self.last_active = time.monotonic()
                    if event["type"] == "OPENED":
                        steady = loop.call_later(_STEADY_WATCH, self._retries.succeeded)
                    else:
                        self._apply(event["type"], event["object"])
                        await self._share_the_loop()
        finally:
            if steady:
                steady.cancel()
        if time.monotonic() - started < _STEADY_WATCH:
            raise Unreachable(f"watch {self.resource}", "the server ended the watch at once")

    def _apply(self, change: str, obj: Json) -> None:
        if change == "DELETED":
            self._remove(object_key(obj))
        elif change != "BOOKMARK":
            self._put(obj)
        self._version = obj["metadata"]["resourceVersion"]

    def _put(self, obj: Json) -> str:
        key, state = object_key(obj), _state(obj)
        before = self._known.get(key)
        if before and key in self._ahead:
            if _is_older(state[1], before[1]):
                return key
            self._ahead.discard(key)
        if before != state:
            if before and before[0] != state[0]:
                self._remove(key)
            self._known[key] = state
            self._tell(key, self._sink.put, obj)
        return key

    def _remove(self, key: str) -> None:
        self._ahead.discard(key)
        if before := self._known.pop(key, None):
            self._tell(key, self._sink.remove, key, before[0])

    def _tell(self, subject: str, method: Callable[..., None], *args: object) -> None:
        try:
            method(*args)
        except Exception:
            log.exception("Failed to take in %s of %s", subject, self.resource)

    async def _share_the_loop(self) -> None:
        """Buffered data never blocks, so without this a big list would starve the Lease and the probes."""
        if time.monotonic() >= self._yield_at:
            await asyncio.sleep(0)
            self._yield_at = time.monotonic() + _TIME_SLICE


def _state(obj: Json) -> tuple[str, str]:
    return obj["metadata"].get("uid", ""), obj["metadata"]["resourceVersion"]


def _is_older(version: str, other: str) -> bool:
    """The versions of a custom resource are etcd's revisions: decimal numbers without leading zeros."""
    return (len(version), version) < (len(other), other)


def _needs_list(error: ApiError) -> bool:
    """Whether resuming the watch at the same version could fail for ever."""
    return isinstance(error, Gone | NotFound | Invalid) or (
        isinstance(error, ServerError) and error.code not in (502, 503)
    )
