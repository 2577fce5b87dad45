"""The HTTP session that kopf is given. It sends kopf's requests through our client, and hides their failures.

kopf ends the operator on a passing 401, a 404, a long run of 5xx, or any error inside a watch other than 410. Its
own login would also drop `tls-server-name` and refuse Karmada's CA. It is shown no object's content, which it does not
need and can fail to parse.
"""

import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from typing import Any, cast

import aiohttp
import orjson

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Gone
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.wire import parse, whole_lines

# The subscriptions meet the same failures, and report them.
log = logging.getLogger("kopf.requests")

# Only the path of kopf's URLs is used; the client knows the real address.
SERVER = "http://api-server.invalid"
_SILENCE = 90.0
_IDENTITY = ("name", "namespace", "uid", "resourceVersion")
_LIST_AGAIN = b'{"type": "ERROR", "object": {"code": 410}}\n'


def kopf_session(client: Client, on_list: Mapping[str, Callable[[], None]]) -> aiohttp.ClientSession:
    """`on_list` says, by path, whom to tell that kopf has listed a kind, and so may have missed changes."""

    async def through_client(request: aiohttp.ClientRequest, _: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        if request.method != "GET":
            raise RuntimeError(f"kopf may only read, but tried {request.method} {request.url.path}")
        url = request.url
        listed = None if "watch" in url.query else on_list.get(url.path)
        if listed:
            url = url.update_query(fieldSelector="metadata.name=_")  # kopf needs only the list's version.
        retries = Retries(log)
        while True:
            try:
                response = await client.stream(url.raw_path_qs, f"get {url.path}", silence=_SILENCE)
                if "watch" in url.query:
                    response.content = cast(aiohttp.StreamReader, _ForgivingWatch(response.content))
                else:
                    await response.read()
            except (ApiError, aiohttp.ClientError, TimeoutError) as error:
                if isinstance(error, Gone):
                    url = url.update_query(resourceVersion="0")
                await retries.wait_after(error)
            else:
                if listed:
                    listed()
                return response

    return aiohttp.ClientSession(middlewares=(through_client,), cookie_jar=aiohttp.DummyCookieJar())


class _ForgivingWatch:
    """A watch's body in which every error reads as 410 Gone, the one that kopf recovers from."""

    def __init__(self, content: aiohttp.StreamReader) -> None:
        self._content = content

    def __getattr__(self, name: str) -> Any:
        return getattr(self._content, name)

    async def iter_chunked(self, _: int) -> AsyncIterator[bytes]:
        with suppress(aiohttp.ClientError, OSError, ApiError):
            async for line in whole_lines(self._content):
                event = parse(line, "watch")
                if event["type"] == "ERROR":
                    break
                metadata = {key: value for key, value in event["object"]["metadata"].items() if key in _IDENTITY}
                yield orjson.dumps({"type": event["type"], "object": {"metadata": metadata}}) + b"\n"
            else:
                return
        yield _LIST_AGAIN
