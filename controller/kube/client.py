"""Requests to one API server. Every call has a timeout, and only a 401 is retried, unless a person waits."""

import asyncio
import functools
import logging
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlencode, urlsplit

import aiohttp
import orjson
from yarl import URL

from moorage.controller.errors import UserError
from moorage.controller.kube.credentials import Credentials, Keyring
from moorage.controller.kube.errors import (
    ApiError,
    Invalid,
    NotConnected,
    ServerError,
    TooManyRequests,
    Unreachable,
    Untrusted,
    Withheld,
    error_from_reply,
    error_from_status,
)
from moorage.controller.kube.kubeconfig import Source, open_keyring
from moorage.controller.kube.pacing import RateLimit
from moorage.controller.kube.resources import Json, Resource
from moorage.controller.kube.wire import parse, whole_lines

log = logging.getLogger(__name__)

PAGE_SIZE = 500
COMMAND_RETRIES = 10
_KARMADAS_BURST = 60
_JSON = "application/json"
_MERGE_PATCH = "application/merge-patch+json"
_NETWORK_ERRORS = (aiohttp.ClientError, OSError)  # TimeoutError is an OSError.


class Client:
    retries = 0
    """How often a request is sent again when the server says to come back later. A controller has its own ways."""

    def __init__(
        self, keyring: Keyring, *, timeout: float = 30.0, limit: RateLimit | None = None, compress: bool = False
    ) -> None:
        """`compress` asks for gzipped lists: worth its CPU only over a slow link."""
        self._keyring = keyring
        self._timeout = timeout
        self._limit = limit
        self._host = urlsplit(keyring.current().server).netloc
        self.request_counts: Counter[tuple[str, str, str]] = Counter()
        """HTTP attempts by status code, method and host. The code is `<error>` if no response arrived."""
        self._headers = {
            "Accept": _JSON,
            "User-Agent": "moorage",
            "Accept-Encoding": "gzip" if compress else "identity",
        }
        # No cap on connections: a Lease renewal must never wait for one behind a backlog of writes.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar(), read_bufsize=2**18
        )

    @classmethod
    async def open(cls, source: Source, *, qps: float = 0, burst: int | None = None, timeout: float = 30.0) -> Self:
        """Loads credentials, or raises UserError. The server is not contacted, so it may be down."""
        if burst and qps <= 0:
            log.warning("A burst of %d has no effect, as requests are not limited. Set --kube-api-qps too.", burst)
        limit = RateLimit(qps, burst or _KARMADAS_BURST) if qps > 0 else None
        return cls(await open_keyring(source), timeout=timeout, limit=limit)

    async def close(self) -> None:
        self._keyring.close()
        await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def credentials(self) -> Credentials:
        return self._keyring.current()

    @property
    def namespace(self) -> str:
        """The context's namespace, or the pod's."""
        return self.credentials.namespace

    async def get(self, resource: Resource, name: str, namespace: str | None = None) -> Json:
        return await self.request("GET", *_target("get", resource, namespace, name))

    async def create(self, resource: Resource, obj: Json) -> Json:
        namespace = obj["metadata"].get("namespace")
        return await self.request("POST", *_target("create", resource, namespace), body=_typed(resource, obj))

    async def patch(
        self,
        resource: Resource,
        name: str,
        patch: Json,
        namespace: str | None = None,
        *,
        subresource: str = "",
        only_if: Callable[[], bool] | None = None,
    ) -> Json:
        """A merge patch. Put `metadata.resourceVersion` in it to make it conditional; a `uid` is ignored on status."""
        target = _target("patch", resource, namespace, name, subresource)
        return await self.request("PATCH", *target, body=patch, only_if=only_if)

    async def delete(self, resource: Resource, name: str, namespace: str | None = None) -> Json:
        return await self.request("DELETE", *_target("delete", resource, namespace, name))

    async def pages(
        self, resource: Resource, namespace: str | None = None, *, size: int = PAGE_SIZE, **query: str
    ) -> AsyncIterator[Json]:
        """One consistent list, a page at a time. `query` takes `labelSelector` and `fieldSelector`."""
        target = _target("list", resource, namespace)
        query["limit"] = str(size)
        coming = asyncio.create_task(self.request("GET", *target, query=query))
        try:
            while True:
                page = await coming
                if token := page["metadata"].get("continue"):
                    # The server makes the next page while this one is read.
                    coming = asyncio.create_task(self.request("GET", *target, query=query | {"continue": token}))
                # The items of built-in and aggregated kinds come without their type.
                page["items"] = [item if "kind" in item else _typed(resource, item) for item in page.get("items") or ()]
                yield page
                if not token:
                    return
        finally:
            coming.cancel()

    async def list(self, resource: Resource, namespace: str | None = None, **query: str) -> list[Json]:
        return [
            item async for page in self.pages(resource, namespace, size=PAGE_SIZE, **query) for item in page["items"]
        ]

    async def watch(self, resource: Resource, since: str, *, seconds: int, silence: float) -> AsyncGenerator[Json]:
        """Yields `{"type": "OPENED"}`, then events, until the server ends the watch after about `seconds`."""
        path, action = _target("watch", resource, None)
        query = {"watch": "true", "resourceVersion": since, "allowWatchBookmarks": "true", "timeoutSeconds": seconds}
        async with await self.stream(f"{path}?{urlencode(query)}", action, silence=silence) as response:
            yield {"type": "OPENED"}
            try:
                async for line in whole_lines(response.content):
                    event = parse(line, action)
                    if event.get("type") == "ERROR":
                        raise error_from_status(action, event["object"])
                    yield event
            except _NETWORK_ERRORS as error:
                raise self._unreachable(action, error, silence) from None

    async def request(
        self,
        method: str,
        path: str,
        action: str = "",
        *,
        body: Json | None = None,
        query: Mapping[str, str] | None = None,
        timeout: float | None = None,
        throttle: bool = True,
        only_if: Callable[[], bool] | None = None,
    ) -> Json:
        """Any request with a JSON answer. `only_if` is asked after every wait of ours, just before sending."""
        action = action or f"{method.lower()} {path}"
        timeout = timeout or self._timeout
        headers = dict(self._headers)
        if body is not None:
            headers["Content-Type"] = _MERGE_PATCH if method == "PATCH" else _JSON
        data = None if body is None else orjson.dumps(body)
        path = f"{path}?{urlencode(query)}" if query else path
        retries = self.retries
        while True:
            if throttle and self._limit:
                await self._limit.wait()
            try:
                async with asyncio.timeout(timeout):
                    response = await self._send(method, path, action, headers, data, None, only_if)
                    return parse(await response.read(), action)
            except _NETWORK_ERRORS as error:
                raise self._unreachable(action, error, timeout) from None
            except (TooManyRequests, ServerError) as error:
                if not retries or error.retry_after is None:
                    raise
                retries -= 1
                log.warning("Trying again in %g s, as the server asks: %s", error.retry_after, error)
                await asyncio.sleep(error.retry_after)

    async def stream(self, path: str, action: str, *, silence: float) -> aiohttp.ClientResponse:
        """A successful GET whose body is still to be read. Reading fails after `silence` seconds without a byte."""
        try:
            async with asyncio.timeout(self._timeout):
                return await self._send("GET", path, action, dict(self._headers), None, silence, None)
        except _NETWORK_ERRORS as error:
            raise self._unreachable(action, error, min(silence, self._timeout)) from None

    async def _send(
        self,
        method: str,
        path: str,
        action: str,
        headers: dict[str, str],
        data: bytes | None,
        silence: float | None,
        only_if: Callable[[], bool] | None,
    ) -> aiohttp.ClientResponse:
        credentials = self._keyring.current()
        renewed = False
        while True:
            if only_if and not only_if():
                raise Withheld(action, "writing is no longer allowed")
            if credentials.authorization:
                headers["Authorization"] = credentials.authorization
            code = "<error>"
            try:
                response = await self._session.request(
                    method,
                    URL(credentials.server + path, encoded=True),
                    data=data,
                    headers=[*headers.items(), *credentials.impersonation],
                    ssl=credentials.tls,
                    server_hostname=credentials.tls_server_name,
                    proxy=credentials.proxy,
                    timeout=_read_timeout(silence),
                    allow_redirects=False,
                )
                code = str(response.status)
            finally:
                self.request_counts[code, method, self._host] += 1
            if response.status < 300:
                return response
            reply = await response.read()
            if response.status != 401 or renewed:
                raise error_from_reply(action, response.status, reply, response.headers.get("Retry-After"))
            credentials, renewed = await self._keyring.renewed(credentials), True

    def _unreachable(self, action: str, error: Exception, timeout: float) -> Unreachable:
        server = self.credentials.server
        if isinstance(error, TimeoutError):
            return Unreachable(action, f"{server} sent nothing for {timeout:.3g} s")
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            return Untrusted(action, f"the certificate of {server} is not trusted ({error.certificate_error})")
        if isinstance(error, aiohttp.ClientConnectorError):
            return NotConnected(action, f"no connection to {server} ({error.os_error})")
        if isinstance(error, aiohttp.ClientResponseError):
            # Its own text has the proxy's address, with any password.
            return Unreachable(action, f"no usable answer on the way to {server} ({error.status} {error.message})")
        return Unreachable(action, f"the connection to {server} broke ({error or type(error).__name__})")


@asynccontextmanager
async def connect(kubeconfig: Path | str | None = None, context: str | None = None) -> AsyncIterator[Client]:
    """A client for a one-shot command: it finds credentials as kubectl does, and a failure is a UserError."""
    async with await Client.open(Source(kubeconfig, context, home=True)) as client:
        client.retries = COMMAND_RETRIES
        try:
            yield client
        except Unreachable as error:
            raise UserError(f"{error}. Check that the server is up, and that the kubeconfig names it.") from None
        except ApiError as error:
            missing_kind = error.code == 404 and error.message.startswith(("HTTP 404", "the server could not find"))
            advice = ". Are the CRDs installed? `moorage crds` prints them." if missing_kind else ""
            raise UserError(f"{error}{advice}") from None


@functools.cache
def _read_timeout(silence: float | None) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(total=None, sock_read=silence)


def _target(
    verb: str, resource: Resource, namespace: str | None, name: str | None = None, subresource: str = ""
) -> tuple[str, str]:
    """A request's path, and its action in the words of RBAC."""
    action = f"{verb} {resource}/{subresource}" if subresource else f"{verb} {resource}"
    # These would address the whole collection, and a delete would empty it.
    if name in ("", ".", ".."):
        raise Invalid(action, f"{name!r} is not a name")
    return resource.path(namespace, name, subresource), action


def _typed(resource: Resource, obj: Json) -> Json:
    return {"apiVersion": resource.api_version, "kind": resource.kind, **obj}
