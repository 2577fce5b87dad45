"""A proxy in front of the real API server that makes chosen requests go wrong. It runs in a thread of its own.

    proxy.fail(429, calls("patch", "resourcebindings"), times=3, retry_after=1)
    with proxy.hold(calls("update", "leases")) as held:
        wait_for(lambda: held.hits)

A fault lasts for `times` requests, or until `end()` or the end of its `with` block. The oldest that matches is used.
"""

import asyncio
import math
import re
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

import aiohttp
import orjson
from aiohttp import web
from yarl import URL

_RESOURCE_PATH = re.compile(
    r"/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/(?P<namespace>[^/]+))?"
    r"/(?P<resource>[^/]+)(?:/(?P<name>[^/]+))?(?:/(?P<subresource>[^/]+))?"
)
_VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}


@dataclass
class Request:
    verb: str  # as in RBAC
    path: str
    query: dict
    body: bytes = field(repr=False)
    namespace: str = ""
    resource: str = ""
    name: str = ""
    subresource: str = ""
    status: int | None = None  # None until there is an answer, injected or real
    connection: int = 0  # the client's port
    at: float = field(default_factory=time.monotonic)

    @property
    def is_write(self):
        return self.verb in _VERBS.values()

    @property
    def json(self):
        return orjson.loads(self.body)


def anything(request):
    return True


def calls(verb=None, resource=None, **fields):
    """A predicate on Request, such as `calls("patch", "resourcebindings", subresource="status")`."""
    wanted = {key: value for key, value in {"verb": verb, "resource": resource, **fields}.items() if value is not None}
    return lambda request: all(getattr(request, key) == value for key, value in wanted.items())


class Fault:
    def __init__(self, when, times, act):
        self.hits = 0
        self.ended = False
        self.act = act
        self._when = when
        self._times = times or math.inf

    def takes(self, request):
        taken = not self.ended and self.hits < self._times and bool(self._when(request))
        self.hits += taken
        return taken

    def end(self):
        self.ended = True

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end()


class FaultProxy:
    """Serves with the API server's own certificate and passes tokens through, so RBAC applies as usual."""

    def __init__(self, control_plane):
        self.requests = []
        self.port = 0
        self._plane = control_plane
        self._faults = []
        self._watches = {}  # the task that copies an open watch -> its Request

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="fault proxy", daemon=True)
        self._thread.start()
        self.up()
        self.url = f"https://127.0.0.1:{self.port}"
        self.kubeconfig = self._plane.write_kubeconfig(self._plane.folder / f"proxy-{self.port}", url=self.url)
        return self

    def __exit__(self, *_):
        self.down()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def seen(self, when=anything):
        return [request for request in list(self.requests) if when(request)]

    def fail(self, code, when=anything, *, times=None, retry_after=None, message=None, reason=None):
        """Answers with this error, and does not forward the request."""

        async def act(fault, request, incoming):
            request.status = code
            headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
            return web.json_response(_status(code, message, reason), status=code, headers=headers)

        return self._add(when, times, act)

    def refuse(self, when=anything, *, times=None):
        """Drops the connection, and does not forward the request."""

        async def act(fault, request, incoming):
            return _drop(incoming)

        return self._add(when, times, act)

    def lose_reply(self, when=anything, *, times=1):
        """Lets the request take effect, then drops the connection."""

        async def act(fault, request, incoming):
            (await self._send(request, incoming)).close()
            return _drop(incoming)

        return self._add(when, times, act)

    def hold(self, when=anything, *, times=None):
        """Keeps requests back until the fault ends. Then they are forwarded, even if their client has given up."""

        async def act(fault, request, incoming):
            while not fault.ended:  # noqa: ASYNC110 - it is ended from another thread
                await asyncio.sleep(0.01)
            return await self._forward(request, incoming)

        return self._add(when, times, act)

    def fail_in_watch(self, code=410, when=anything, *, times=1):
        """New watches are accepted, and then end with this error in the stream. See `cut_watches` for open ones."""

        async def act(fault, request, incoming):
            request.status = 200
            return web.Response(body=orjson.dumps({"type": "ERROR", "object": _status(code)}) + b"\n")

        return self._add(lambda request: request.verb == "watch" and when(request), times, act)

    def cut_watches(self, when=anything):
        """Breaks the connections of the open watches, and returns how many."""
        return self._call(self._stop_watches(when, "cut"))

    def silence_watches(self, when=anything):
        """The open watches stay connected but never send another byte. Returns how many."""
        return self._call(self._stop_watches(when, "silence"))

    def end_faults(self):
        for fault in self._faults:
            fault.end()

    def down(self):
        """Breaks every connection and stops listening."""
        self._call(self._down())

    def up(self):
        self._call(self._up())

    def _add(self, when, times, act):
        self._faults.append(Fault(when, times, act))
        return self._faults[-1]

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    async def _up(self):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._plane.ca_file, self._plane.ca_file.with_suffix(".key"))
        trust = ssl.create_default_context(cafile=self._plane.ca_file)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=trust, limit=0), timeout=aiohttp.ClientTimeout(total=None)
        )
        self._server = web.Server(self._handle, access_log=None)
        self._listener = await self._loop.create_server(self._server, "127.0.0.1", self.port, ssl=tls)
        self.port = self._listener.sockets[0].getsockname()[1]

    async def _down(self):
        self._listener.close()
        for connection in self._server.connections:
            if connection.transport:
                connection.transport.abort()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._session.close()

    async def _handle(self, incoming):
        try:
            request = _describe(incoming, await incoming.content.read())
            self.requests.append(request)
            fault = next((fault for fault in self._faults if fault.takes(request)), None)
            return await (fault.act(fault, request, incoming) if fault else self._forward(request, incoming))
        except aiohttp.ClientError, OSError:
            return _drop(incoming)

    async def _send(self, request, incoming):
        passed = ("Authorization", "Accept", "Content-Type", "User-Agent")
        headers = {key: incoming.headers[key] for key in passed if key in incoming.headers}
        url = URL(self._plane.url + incoming.raw_path, encoded=True)
        upstream = await self._session.request(
            incoming.method, url, data=request.body or None, headers=headers | {"Accept-Encoding": "identity"}
        )
        request.status = upstream.status
        return upstream

    async def _forward(self, request, incoming):
        async with await self._send(request, incoming) as upstream:
            headers = {key: upstream.headers[key] for key in ("Content-Type", "Retry-After") if key in upstream.headers}
            if request.verb != "watch" or upstream.status != 200:
                return web.Response(status=upstream.status, body=await upstream.read(), headers=headers)
            response = web.StreamResponse(headers=headers)
            copying = asyncio.create_task(_copy(upstream, response, incoming))
            self._watches[copying] = request
            await asyncio.wait([copying])
            if self._watches.pop(copying) == "silence":
                await asyncio.Future()
            return _drop(incoming) if copying.cancelled() or not copying.result() else response

    async def _stop_watches(self, when, how):
        chosen = [task for task, request in self._watches.items() if isinstance(request, Request) and when(request)]
        for task in chosen:
            self._watches[task] = how
            task.cancel()
        return len(chosen)


async def _copy(upstream, response, incoming):
    """Whether the watch reached its proper end."""
    with suppress(aiohttp.ClientError, OSError):
        await response.prepare(incoming)
        async for chunk in upstream.content.iter_any():
            await response.write(chunk)
        return True
    return False


def _describe(incoming, body):
    match = _RESOURCE_PATH.fullmatch(incoming.path)
    parts = match.groupdict("") if match else {}
    reading = "watch" if "watch" in incoming.query else "list" if parts and not parts["name"] else "get"
    verb, (_, port) = _VERBS.get(incoming.method, reading), incoming.get_extra_info("peername", ("", 0))
    return Request(verb, incoming.path, dict(incoming.query), body, connection=port, **parts)


def _status(code, message=None, reason=None):
    reason = reason or HTTPStatus(code).phrase.replace(" ", "")
    message = message or f"injected {code}"
    return {
        "apiVersion": "v1",
        "kind": "Status",
        "status": "Failure",
        "code": code,
        "reason": reason,
        "message": message,
    }


def _drop(incoming):
    if incoming.transport:
        incoming.transport.abort()
    return web.Response(status=502)
