"""Sends core v1 Events, when no more important write is waiting. Under pressure the oldest are dropped."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, NotFound, ServerError, TooManyRequests, Unreachable
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import EVENT, Json, timestamp

log = logging.getLogger(__name__)

MESSAGE_BYTES = 1024
_SENDERS = 4
_ATTEMPTS = 5
_BUSY_POLL = 0.05


class Subject(NamedTuple):
    """The object that an Event is about. `kubectl describe` finds Events by UID."""

    api_version: str
    kind: str
    namespace: str | None
    name: str
    uid: str = ""


class _Note(NamedTuple):
    subject: Subject
    reason: str
    message: str
    warning: bool
    nanoseconds: int


class EventSender:
    def __init__(
        self, client: Client, component: str, *, busy: Callable[[], bool] = lambda: False, capacity: int = 20_000
    ) -> None:
        self.sent = 0
        self.dropped = 0
        self._client = client
        self._component = component
        self._busy = busy
        self._queue: deque[_Note] = deque(maxlen=capacity)
        self._retries = Retries(log)
        self._last_nanoseconds = 0
        self._sending = 0
        self._flushing = False
        self._queued = asyncio.Event()
        self._drained = asyncio.Event()
        self._drained.set()

    @property
    def pending(self) -> int:
        return len(self._queue) + self._sending

    def emit(self, subject: Subject, reason: str, message: str, *, warning: bool = False) -> None:
        """Queues an Event. It never waits or fails."""
        if len(self._queue) == self._queue.maxlen:
            self.dropped += 1
        # The time is part of the Event's name, so no two may share one.
        self._last_nanoseconds = max(time.time_ns(), self._last_nanoseconds + 1)
        self._queue.append(_Note(subject, reason, _shortened(message), warning, self._last_nanoseconds))
        self._drained.clear()
        self._queued.set()

    async def run(self) -> None:
        """Runs until cancelled."""
        async with asyncio.TaskGroup() as senders:
            for _ in range(_SENDERS):
                senders.create_task(self._send_forever())

    async def flush(self, timeout: float = 5.0) -> None:
        """Lets `run` send what is queued, busy or not, and waits up to `timeout` for that."""
        self._flushing = True
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._drained.wait(), timeout)
        finally:
            self._flushing = False

    async def _send_forever(self) -> None:
        while True:
            if not self._queue:
                self._queued.clear()
                await self._queued.wait()
            elif self._busy() and not self._flushing:
                await asyncio.sleep(_BUSY_POLL)
            else:
                self._sending += 1
                delivered = await self._send(self._queue.popleft())
                self._sending -= 1
                self.sent += delivered
                self.dropped += not delivered
                if not self.pending:
                    self._drained.set()

    async def _send(self, note: _Note) -> bool:
        event = self._event(note)
        for _ in range(_ATTEMPTS):
            try:
                await self._client.create(EVENT, event)
            except Conflict:
                return True  # An earlier attempt arrived after all.
            except (Unreachable, ServerError, TooManyRequests) as error:
                await self._retries.wait_after(error)
            except ApiError as error:
                if not isinstance(error, NotFound) and "NamespaceTerminating" not in error.causes:
                    self._retries.failed(error)
                return False
            else:
                self._retries.succeeded()
                return True
        return False

    def _event(self, note: _Note) -> Json:
        subject = note.subject
        when = timestamp(datetime.fromtimestamp(note.nanoseconds / 1e9, UTC))
        return {
            "metadata": {
                "name": f"{subject.name[:230].rstrip('.-')}.{note.nanoseconds:x}",
                # Events about cluster-scoped objects live in `default`.
                "namespace": subject.namespace or "default",
            },
            "involvedObject": {
                "apiVersion": subject.api_version,
                "kind": subject.kind,
                "namespace": subject.namespace or "",
                "name": subject.name,
                "uid": subject.uid,
            },
            "type": "Warning" if note.warning else "Normal",
            "reason": note.reason,
            "message": note.message,
            "source": {"component": self._component},
            "reportingComponent": self._component,
            "firstTimestamp": when,
            "lastTimestamp": when,
            "count": 1,
        }


def _shortened(message: str) -> str:
    encoded = message.encode(errors="replace")
    if len(encoded) > MESSAGE_BYTES:
        encoded = encoded[: MESSAGE_BYTES - 3] + b"..."
    return encoded.decode(errors="ignore")
