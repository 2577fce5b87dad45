"""Sees one conditional patch of a binding through conflicts and faults, until it is known whether it was stored."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import (
    ApiError,
    Conflict,
    Invalid,
    NotConnected,
    NotFound,
    TooManyRequests,
    Unauthorized,
    Withheld,
)
from moorage.controller.kube.gate import WriteGate
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import Json, binding_resource
from moorage.controller.scheduler.feeds import BindingFeed
from moorage.controller.scheduler.leadership import Leadership
from moorage.framework import Binding, Reason, WriteConflict, WriteRefused

log = logging.getLogger(__name__)

# The API server abandons a request after this long, so an older one cannot take effect any more.
_REQUEST_LIFETIME = 60.0
_TRIES = 3
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0


@dataclass(frozen=True, slots=True)
class Write:
    subresource: str
    patch_for: Callable[[Binding], Json]
    """The patch against this version of the binding; empty if that holds all it should already."""
    applies_to: Callable[[Binding], bool]
    """Whether this version is still one that the decision holds for."""
    landed_on: Callable[[Binding], bool]
    """Whether this version shows the write's effect."""


class _Needless(Exception):
    """Leaves the gate without being timed: a write that took no time would pass for the server's best."""


class Writer:
    def __init__(self, client: Client, feed: BindingFeed, leadership: Leadership, count: Callable[[str], None]) -> None:
        """`count` is told how each request ended."""
        self.gate = WriteGate()
        self._client = client
        self._feed = feed
        self._leadership = leadership
        self._count = count
        self._trouble = Retries(log)

    async def write(self, binding: Binding, write: Write, tenure: int | None, priority: float) -> Json | None:
        """Returns the server's reply, or None if the write was needless or its reply was lost.

        A patch whose answer is missing may yet take effect, until the binding's version has moved on. So the same patch
        is sent again: whichever comes second meets a conflict, and reading back tells what became of the first.
        """
        doubtful_until, failures = -math.inf, 0
        while True:
            try:
                async with self.gate.slot(priority):
                    sent_on = self._current(binding)
                    return await self._send(sent_on, write, tenure)
            except _Needless:
                return None
            except ApiError as error:
                self._count(type(error).__name__)
                if _may_yet_land(error):
                    doubtful_until = time.monotonic() + _REQUEST_LIFETIME
                if error.fate_unknown or isinstance(error, Conflict) or time.monotonic() < doubtful_until:
                    current = await self._read_back(binding, tenure)
                    if write.landed_on(current):
                        return None
                    if current.resource_version != sent_on.resource_version:
                        doubtful_until = -math.inf
                        continue
                failures += 1
                if time.monotonic() >= doubtful_until and not _worth_retrying(error, failures):
                    raise self._verdict(error) from None
                self._trouble.failed(error)
                await _pause(failures)

    async def _send(self, current: Binding, write: Write, tenure: int | None) -> Json:
        if not write.applies_to(current):
            raise _Needless if write.landed_on(current) else WriteConflict
        patch = write.patch_for(current)
        if not patch:
            raise _Needless
        patch.setdefault("metadata", {})["resourceVersion"] = current.resource_version
        request = self._client.patch(
            binding_resource(current.namespace),
            current.name,
            patch,
            current.namespace,
            subresource=write.subresource,
            only_if=lambda: tenure is not None and self._leadership.tenure == tenure,
        )
        reply = await self._feed.take_reply(current, request)
        self._count("Stored")
        self._trouble.succeeded()
        return reply

    async def _read_back(self, binding: Binding, tenure: int | None) -> Binding:
        failures = 0
        # Out of office, it is for the watch to show what became of the write: nothing is decided until it has.
        while self._leadership.tenure == tenure:
            try:
                request = self._client.get(binding_resource(binding.namespace), binding.name, binding.namespace)
                stored = (await self._feed.take_reply(binding, request))["metadata"]
            except NotFound:
                break
            except ApiError as error:
                self._trouble.failed(error)
                failures += 1
                await _pause(failures, error.retry_after)
                continue
            if stored["uid"] != binding.uid:
                break
            return self._current(binding)
        raise WriteConflict

    def _current(self, binding: Binding) -> Binding:
        current = self._feed.latest.get(binding.key)
        if current is None or current.uid != binding.uid:
            raise WriteConflict
        return current

    def _verdict(self, error: ApiError) -> Exception:
        if isinstance(error, NotConnected | Unauthorized):
            # No status could say so either. By the time that one can, the decision will be old.
            self._trouble.failed(error)
            return WriteConflict()
        if isinstance(error, Withheld | NotFound | Conflict):
            return WriteConflict()
        if error.reason == Reason.QUOTA_EXCEEDED:
            # The webhook's own words, as karmada-scheduler stores them.
            return WriteRefused(error.message, Reason.QUOTA_EXCEEDED, for_good=isinstance(error, Invalid))
        return WriteRefused(str(error), for_good=isinstance(error, Invalid))


def _may_yet_land(error: ApiError) -> bool:
    """A 500 is the server's last word, from a broken webhook say, unless it is etcd that did not answer."""
    return error.fate_unknown and (error.code != 500 or "etcdserver" in error.message or "rpc error" in error.message)


def _worth_retrying(error: ApiError, failures: int) -> bool:
    passing = error.fate_unknown or isinstance(error, Conflict)
    return isinstance(error, TooManyRequests) or (passing and failures < _TRIES)


async def _pause(failures: int, at_least: float | None = None) -> None:
    await asyncio.sleep(max(min(_FIRST_PAUSE * 2 ** min(failures - 1, 10), _LONGEST_PAUSE), at_least or 0))
