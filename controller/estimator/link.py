"""The connection to one cluster's estimator. Once that has failed, it is mended aside, and nobody waits for it."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from google.protobuf.message import DecodeError
from grpclib import GRPCError, Status
from grpclib.client import Channel, UnaryUnaryMethod

from moorage.controller.estimator.wire import ANY_POD, Question, room_in

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0
_QUOTED = 300


class _BadAnswerError(Exception):
    """It cost no waiting, and may be about this one question."""


class Link:
    def __init__(self, cluster: str, dial: Callable[[str], Awaitable[Channel]], timeout: float) -> None:
        self._cluster = cluster
        self._dial = dial
        self._timeout = timeout
        self._channel: Channel | None = None
        self._pause = 0.0
        self._warned = ""
        self._tried = asyncio.Event()
        self._connecting = self._start_connecting()

    async def ask[T](self, question: Question, about: str, read: Callable[[Any], T]) -> T | None:
        """Returns what `read` makes of the answer, or None if there is no usable one."""
        channel = None
        try:
            async with asyncio.timeout(self._timeout):
                await self._tried.wait()
                if (channel := self._channel) is None:
                    return None
                result = await self._call(channel, question, about, read)
        except _BadAnswerError as error:
            self._warn(error)
            return None
        except Exception as error:
            # Whatever a peer can make the library raise, the decision goes on without this answer.
            if channel is self._channel:
                self._lose(error)
            return None
        if self._pause:
            log.info("The estimator of %s answers again", self._cluster)
            self._pause, self._warned = 0.0, ""
        return result

    def close(self) -> None:
        self._connecting.cancel()
        self._hang_up()

    async def _call[T](self, channel: Channel, question: Question, about: str, read: Callable[[Any], T]) -> T:
        message = question.message(self._cluster)
        method: UnaryUnaryMethod[Any, Any] = UnaryUnaryMethod(
            channel, question.path, type(message), question.response_type
        )
        try:
            return read(await method(message, timeout=self._timeout, metadata={"object": about} if about else {}))
        except GRPCError as error:
            kind = (
                ConnectionError if error.status in (Status.UNAVAILABLE, Status.DEADLINE_EXCEEDED) else _BadAnswerError
            )
            raise kind(f"{error.status.name} {error.message or ''}".rstrip()) from error
        except (DecodeError, ValueError) as error:
            raise _BadAnswerError(str(error)) from error

    def _lose(self, error: Exception) -> None:
        self._warn(error)
        self._tried.set()
        self._hang_up()
        if self._connecting.done():
            self._connecting = self._start_connecting()

    def _start_connecting(self) -> asyncio.Task[None]:
        # The context of the search that noticed would keep its snapshot alive.
        return asyncio.create_task(self._connect(), context=contextvars.Context())

    async def _connect(self) -> None:
        """Only a real answer ends the growth of the pauses, since it may hang on some questions and not on others."""
        while self._channel is None:
            if has_failed := self._tried.is_set():
                pause, self._pause = self._pause, min(2 * self._pause or _FIRST_PAUSE, _LONGEST_PAUSE)
                await asyncio.sleep(pause)
            try:
                # A task of its own, as grpclib ends a call by cancelling the caller.
                self._channel = await asyncio.create_task(self._open(check=has_failed))
            except Exception as error:
                if not has_failed:
                    self._warn(error)
            self._tried.set()

    async def _open(self, *, check: bool) -> Channel:
        channel = await self._dial(self._cluster)
        try:
            if check:
                with suppress(_BadAnswerError):
                    await self._call(channel, ANY_POD, "", room_in)
        except BaseException:
            channel.close()
            raise
        return channel

    def _hang_up(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()

    def _warn(self, error: Exception) -> None:
        silent = isinstance(error, TimeoutError)
        problem = f"no answer within {self._timeout:g}s" if silent else str(error)[:_QUOTED] or type(error).__name__
        if problem != self._warned:
            self._warned = problem
            log.warning("Counting room without the estimator of %s: %s", self._cluster, problem)
