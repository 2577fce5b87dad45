"""JSON files. Positions are worked out afterwards, and only for an error."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from moorage.controller.manifests.document import Document, FileError, Location, line_at
from moorage.controller.manifests.json_pieces import Pieces, RefusedError, TooLargeError
from moorage.controller.manifests.limits import MAX_DEPTH, TOO_DEEP, TOO_MANY_VALUES

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_SPACE = re.compile(r"\s*")
_ORJSON_WRITE_DEPTH = 254


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise KeyError
    return members


_decode_one = json.JSONDecoder().raw_decode
# Numbers are read as they are from a server: no NaN, and nothing past 64 bits but as a float.
_decode_strictly = json.JSONDecoder(
    object_pairs_hook=_unique, parse_int=orjson.loads, parse_float=orjson.loads, parse_constant=orjson.loads
).raw_decode


class NotJsonError(FileError):
    def __init__(self, source: str, text: str, offset: int, problem: str) -> None:
        column = offset - text.rfind("\n", 0, offset)
        super().__init__(source, line_at(text, offset), f"not valid JSON at column {column}: {problem}")
        self.offset = offset


def json_documents(source: str, text: str) -> list[Document]:
    """One value, or several in a row as `jq` prints them."""
    documents, end, pieces = [], 0, Pieces(text, _decode_strictly, _unique)
    while (start := _skip(_SPACE, text, end)) < len(text):
        try:
            value, end = pieces.object_at(text, start)
            _check_depth(value)
        except TooLargeError as error:
            raise FileError(source, line_at(text, error.offset), TOO_MANY_VALUES) from None
        except RefusedError as error:
            raise _mistake(source, text, error.offset) from None
        except ValueError, KeyError, RecursionError, orjson.JSONEncodeError:
            raise _mistake(source, text, start) from None
        documents.append(Document(source, value, functools.partial(_line, text, start)))
    return documents


def _check_depth(value: Any) -> None:
    """Padded like this, a value past MAX_DEPTH is one that orjson refuses to write."""
    for _ in range(_ORJSON_WRITE_DEPTH - MAX_DEPTH):
        value = [value]
    orjson.dumps(value)


def _mistake(source: str, text: str, start: int) -> FileError:
    """Reads a refused value again, to say what is wrong and where."""
    try:
        _check_depth(orjson.loads(text[start : _decode_one(text, start)[1]]))
    except orjson.JSONDecodeError as error:
        return NotJsonError(source, text, start + error.pos, error.msg)
    except json.JSONDecodeError as error:
        return NotJsonError(source, text, error.pos, error.msg.removesuffix(" at").lower())
    except ValueError:
        return NotJsonError(source, text, start, "a number has too many digits")
    except RecursionError, orjson.JSONEncodeError:
        return FileError(source, line_at(text, start), TOO_DEEP)
    member = next(_repeated_keys(text, start))
    return FileError(source, line_at(text, member.offset), f"duplicate key {member.key!r}. Keep one of them.")


class _Member(NamedTuple):
    key: str | int
    offset: int
    start: int


def _members(text: str, start: int) -> Iterator[_Member]:
    """The members of the object or array at `start`, in text that is known to be valid. A scalar has none."""
    if text[start] not in "{[":
        return
    index, end = 0, start + 1
    while text[offset := _skip(_BETWEEN_VALUES, text, end)] not in "}]":
        key, end = _decode_one(text, offset) if text[start] == "{" else (index, offset)
        value_start = _skip(_BETWEEN_VALUES, text, end)
        _, end = _decode_one(text, value_start)
        yield _Member(key, offset, value_start)
        index += 1


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


def _repeated_keys(text: str, start: int) -> Iterator[_Member]:
    seen = set()
    for member in _members(text, start):
        if member.key in seen:
            yield member
        seen.add(member.key)
        try:
            _decode_strictly(text, member.start)
        except KeyError:
            yield from _repeated_keys(text, member.start)


def _line(text: str, start: int, location: Location) -> int:
    offset = start
    for step in location:
        member = next((member for member in _members(text, start) if member.key == step), None)
        if member is None:
            break
        offset, start = member.offset, member.start
    return line_at(text, offset)
