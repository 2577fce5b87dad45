"""Serves /healthz, /readyz and /metrics."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from aiohttp import web
from prometheus_client import CollectorRegistry
from prometheus_client.exposition import choose_encoder

from moorage.controller.errors import UserError

Check = Callable[[], str | None]
"""Returns what is wrong, or None."""

_Handler = Callable[[web.Request], Awaitable[web.Response]]


class Address(NamedTuple):
    host: str | None  # None is every interface.
    port: int


def parse_address(text: str, flag: str) -> Address | None:
    """Reads `:8080`, `127.0.0.1:8080` or `[::1]:8080`. `0` and the empty text mean off."""
    if text in ("0", ""):
        return None
    match = re.fullmatch(r"(?:\[(.+)\]|([^:\s]*)):([0-9]{1,5})", text)
    if not match or int(match[3]) > 65535:
        raise UserError(f"{flag}: {text!r} is not an address. Write HOST:PORT or :PORT, or 0 to turn it off.")
    return Address(match[1] or match[2] or None, int(match[3]))


@asynccontextmanager
async def serve_endpoints(
    *, health_address: str, metrics_address: str, alive: Check, ready: Check, registry: CollectorRegistry
) -> AsyncIterator[dict[str, int]]:
    """Listens while the block runs, and yields the port of each path. The two addresses may be the same."""
    routes: dict[Address, dict[str, _Handler]] = {}
    if health := parse_address(health_address, "--health-probe-bind-address"):
        routes[health] = {"/healthz": _probe(alive), "/readyz": _probe(ready)}
    if metrics := parse_address(metrics_address, "--metrics-bind-address"):
        routes.setdefault(metrics, {})["/metrics"] = _metrics(registry)
    async with AsyncExitStack() as stack:
        ports: dict[str, int] = {}
        for address, handlers in routes.items():
            ports |= dict.fromkeys(handlers, await _listen(stack, address, handlers))
        yield ports


async def _listen(stack: AsyncExitStack, address: Address, handlers: dict[str, _Handler]) -> int:
    app = web.Application()
    app.add_routes([web.get(path, handler) for path, handler in handlers.items()])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, address.host, address.port).start()
    except OSError as error:
        raise UserError(
            f"cannot serve {' and '.join(handlers)} on {address.host or ''}:{address.port}: {error.strerror}."
            " Choose another address, or 0 to turn it off."
        ) from None
    return int(runner.addresses[0][1])


def _probe(check: Check) -> _Handler:
    async def answer(_: web.Request) -> web.Response:
        problem = check()
        return web.Response(status=503 if problem else 200, text=problem or "ok")

    return answer


def _metrics(registry: CollectorRegistry) -> _Handler:
    one_at_a_time = asyncio.Lock()

    async def answer(request: web.Request) -> web.Response:
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        # In a thread: a large fleet's series take long to print, and the probes and the Lease share this loop.
        async with one_at_a_time:
            body = await asyncio.to_thread(encode, registry)
        return web.Response(body=body, headers={"Content-Type": content_type})

    return answer
