"""One JSON request and its reply, bounded in time and size."""

import asyncio
import io
import ssl
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from moorage.controller.extenders.config import ExtenderConfig, TlsConfig
from moorage.controller.kube.credentials import tls_context
from moorage.framework import ConfigError

if TYPE_CHECKING:
    import aiohttp

DEFAULT_TIMEOUT = 5.0
# On top of the size of the request, as a filter may send back the clusters that it was given.
SPARE_REPLY_BYTES = 4 * 2**20
_QUOTED_BYTES = 200


class ExtenderError(Exception):
    """The extender gave no usable answer."""


class NoAnswerError(ExtenderError):
    """It could not be reached, or took too long."""


class Transport:
    def __init__(self, config: ExtenderConfig) -> None:
        tls = config.tls_config or TlsConfig()
        self._prefix = config.url_prefix.rstrip("/")
        self._timeout = config.http_timeout or DEFAULT_TIMEOUT
        self._ssl = _ssl_context(tls) if self._prefix.lower().startswith("https") else True
        self._server_name = tls.server_name or None
        self._session: aiohttp.ClientSession | None = None

    async def post(self, verb: str, request: object) -> Any:
        # Imported late, so that commands start quickly where there is no extender.
        import aiohttp

        if self._session is None:
            # No cap on connections, or calls that hang would hold up the others.
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                timeout=aiohttp.ClientTimeout(),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        body = orjson.dumps(request)
        try:
            async with asyncio.timeout(self._timeout):
                status, reply = await self._exchange(self._session, verb, body)
        except TimeoutError:
            raise NoAnswerError(f"did not answer within {self._timeout:g}s") from None
        except (aiohttp.ClientConnectionError, OSError) as error:
            raise NoAnswerError(f"could not be reached: {error}") from error
        except aiohttp.ClientError as error:
            raise ExtenderError(f"sent a reply that is not whole HTTP ({type(error).__name__})") from error
        if status != 200:
            raise ExtenderError(f"answered HTTP {status}: {_quoted(reply)}")
        try:
            return orjson.loads(reply)
        except orjson.JSONDecodeError:
            raise ExtenderError(f"sent a reply that is not JSON: {_quoted(reply)}") from None

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def _exchange(self, session: aiohttp.ClientSession, verb: str, body: bytes) -> tuple[int, bytearray]:
        limit, reply = len(body) + SPARE_REPLY_BYTES, bytearray()
        async with session.post(
            f"{self._prefix}/{verb.lstrip('/')}",
            data=io.BytesIO(body),
            headers={"Content-Type": "application/json"},
            ssl=self._ssl,
            server_hostname=self._server_name,
            allow_redirects=False,
        ) as response:
            async for chunk in response.content.iter_any():
                reply += chunk
                if len(reply) > limit:
                    raise ExtenderError(f"sent a reply over {SPARE_REPLY_BYTES >> 20} MiB longer than the request")
        return response.status, reply


def _quoted(reply: bytearray) -> str:
    return repr(reply[:_QUOTED_BYTES].decode(errors="replace"))


def _ssl_context(tls: TlsConfig) -> ssl.SSLContext:
    try:
        ca = _pem(tls.ca_data, tls.ca_file) or None
        # The ssl module takes a client certificate from a file only.
        with tempfile.NamedTemporaryFile("w") if tls.cert_data or tls.cert_file else nullcontext() as pair:
            if pair:
                print(_pem(tls.cert_data, tls.cert_file), _pem(tls.key_data, tls.key_file), sep="\n", file=pair)
                pair.flush()
            return tls_context(ca, verify=not tls.insecure, cert_file=pair.name if pair else None)
    except (OSError, ValueError) as error:
        raise ConfigError(f"needs readable PEM certificates and an unencrypted key: {error}") from error


def _pem(data: bytes, file: str) -> str:
    if data or not file:
        return data.decode(errors="replace")
    if text := Path(file).read_text(errors="replace"):
        return text
    # Or an empty caFile would silently mean the system's authorities.
    raise ValueError(f"{file} is empty")
