"""Argo CD's plugin protocol. Each answer comes from a fresh read of the binding, so no cache can be cold or stale."""

import asyncio
import logging
import re
import signal
from pathlib import Path

import orjson
from aiohttp import web

from moorage.controller.argocd.token import is_authorized, read_token
from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.discovery import serves
from moorage.controller.kube.errors import ApiError, NotFound
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.resources import RESOURCE_BINDING, binding_resource
from moorage.controller.modes.shares import NoAnswer, shares_of
from moorage.controller.observability.endpoints import Address

log = logging.getLogger(__name__)

PATH = "/api/v1/getparams.execute"
LARGEST_REQUEST = 64 * 1024
# Well under the 30 s that Argo CD waits, so that it gets to show our message.
_API_SECONDS = 10.0
_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")


class _Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


async def serve(source: Source, address: Address, token_file: Path) -> None:
    """Until SIGTERM or SIGINT. The API server may be down at the start."""
    read_token(token_file)
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    async with await Client.open(source, timeout=_API_SECONDS) as client:
        runner = web.AppRunner(application(client, token_file), access_log=None, shutdown_timeout=_API_SECONDS)
        await runner.setup()
        try:
            await _listen(runner, address)
            await stopped.wait()
        finally:
            await runner.cleanup()


async def _listen(runner: web.AppRunner, address: Address) -> None:
    where = f"{address.host or ''}:{address.port}"
    try:
        await web.TCPSite(runner, address.host, address.port).start()
    except OSError as error:
        raise UserError(f"--bind-address: cannot listen on {where}: {error.strerror}.") from None
    log.info("Answering Argo CD on %s", where)


def application(client: Client, token_file: Path) -> web.Application:
    async def generate(request: web.Request) -> web.Response:
        try:
            _authorize(request, token_file)
            shares = await _shares(client, *await _binding_asked_for(request))
        except _Refusal as refusal:
            log.warning("Answered %d: %s", refusal.status, refusal)
            return web.json_response({"message": str(refusal)}, status=refusal.status)
        # Strings, because Argo CD would print a large number as 1e+06.
        parameters = [{"cluster": name, "replicas": str(count)} for name, count in sorted(shares.items())]
        return web.json_response({"output": {"parameters": parameters}})

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def ready(_: web.Request) -> web.Response:
        try:
            read_token(token_file)
            problem = None if await serves(client, RESOURCE_BINDING) else f"{RESOURCE_BINDING} is not served"
        except (ApiError, UserError) as error:
            problem = str(error)
        return web.Response(status=503 if problem else 200, text=problem or "ok")

    app = web.Application(client_max_size=LARGEST_REQUEST)
    app.add_routes([web.post(PATH, generate), web.get("/healthz", alive), web.get("/readyz", ready)])
    return app


def _authorize(request: web.Request, token_file: Path) -> None:
    try:
        if not is_authorized(request.headers.get("Authorization", ""), token_file):
            raise _Refusal(403, "the token is missing or wrong")
    except UserError as error:
        raise _Refusal(503, str(error)) from None


async def _binding_asked_for(request: web.Request) -> tuple[str, str]:
    try:
        parameters = orjson.loads(await request.read())["input"]["parameters"]
        namespace, name = parameters.get("namespace", ""), parameters["name"]
    except web.HTTPRequestEntityTooLarge:
        raise _Refusal(413, f"the request is larger than {LARGEST_REQUEST} bytes") from None
    except orjson.JSONDecodeError:
        raise _Refusal(400, "the request is not JSON") from None
    except KeyError, TypeError, AttributeError:
        raise _Refusal(400, "input.parameters must have the binding's namespace and name") from None
    for key, value in ({"name": name} if namespace == "" else {"namespace": namespace, "name": name}).items():
        if not (isinstance(value, str) and _NAME.fullmatch(value)):
            raise _Refusal(400, f"input.parameters.{key} must be a Kubernetes name, found {value!r:.100}")
    return namespace, name


async def _shares(client: Client, namespace: str, name: str) -> dict[str, int]:
    try:
        return shares_of(await client.get(binding_resource(namespace), name, namespace))
    except NotFound as error:
        where = f"in the namespace {namespace}" if namespace else "and input.parameters has no namespace"
        raise _Refusal(404, f"{error}, {where}") from None
    except (ApiError, UserError) as error:
        raise _Refusal(503, str(error)) from None
    except NoAnswer as error:
        raise _Refusal(409, str(error)) from None
