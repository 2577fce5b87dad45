"""Reading a server's answers."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress

import aiohttp
import orjson

from moorage.controller.kube.errors import ServerError
from moorage.controller.kube.resources import Json

_DEEPEST = 200
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])')


def parse(reply: bytes, action: str) -> Json:
    parsed = None
    try:
        parsed = orjson.loads(reply)
    except orjson.JSONDecodeError:
        # The server stores 10,000 levels of nesting and orjson reads 1,024. One such object must not fail a whole list.
        with suppress(orjson.JSONDecodeError):
            parsed = orjson.loads(_without_deep_values(reply))
    if not isinstance(parsed, dict):
        raise ServerError(action, "the answer is not a JSON object; is this a Kubernetes API server?")
    return parsed


async def whole_lines(content: aiohttp.StreamReader) -> AsyncIterator[bytes]:
    """Lines of any length. A last one that was cut short is dropped."""
    rest = b""
    async for chunk in content.iter_any():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line:
                yield line


def _without_deep_values(text: bytes) -> bytes:
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[1]:
            depth += 1
            if depth == _DEEPEST:
                kept.append(text[start : token.start()])
        elif token[2]:
            if depth == _DEEPEST:
                start = token.end()
            depth -= 1
    return b"null".join([*kept, text[start:]])
