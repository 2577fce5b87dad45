"""Decodes JSON a bounded piece at a time, so that an oversized object is refused before it has filled the memory."""

import json
import re
from collections.abc import Callable
from typing import Any

from moorage.controller.manifests.limits import MAX_OBJECT_BYTES, MIB, is_object

Decode = Callable[[str, int], tuple[Any, int]]

# Every value but the first follows one of these, and each takes a byte however the object is laid out.
_MARKS = "{[,:"
_LONGEST_TOKEN = len("\\ud83d\\ude00")
_decode_leniently = json.JSONDecoder().raw_decode
_PUNCTUATION = re.compile(r"[ \t\n\r]*([,:}\]]?)[ \t\n\r]*")


class TooLargeError(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


class RefusedError(Exception):
    """The value at `offset` has a mistake, and is small enough to be read again."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


class Pieces:
    """Only a list of objects may be larger than one window, and it is then decoded item by item."""

    def __init__(self, text: str, decode: Decode, pairs_hook: Callable[[list[tuple[str, Any]]], Any]) -> None:
        self._text = text
        self._decode = decode
        self._pairs_hook = pairs_hook
        self._start, self._window = 0, self._window_at(0)
        self._owner: int | None = None  # where the object begins that is being split
        self._loose_marks = 0  # in pieces that are no objects, and so count as one

    def object_at(self, text: str, start: int) -> tuple[Any, int]:
        """The value and where it ends."""
        if found := self._whole(start):
            return found if is_object(found[0]) else self._loose(start, found)
        if text[start] != "{":
            return self._member_at(text, start)
        outer, self._owner = self._owner, start
        pairs, end = self._decode_members(start, "}", self._decode_pair)
        self._owner = outer
        return self._pairs_hook(pairs), end

    def _decode_members(self, start: int, closer: str, decode_member: Decode) -> tuple[list[Any], int]:
        """Returns the members of the object or array at `start`, and the offset after `closer`."""
        members, (mark, offset) = [], self._read_punctuation(start + 1)
        expected = ""
        while mark != closer:
            if mark != expected:
                raise ValueError(f"expected {expected or 'a value'} at offset {offset}")
            member, end = decode_member(self._text, offset)
            members.append(member)
            expected, (mark, offset) = ",", self._read_punctuation(end)
        return members, self._text.rindex(closer, start, offset) + 1

    def _decode_pair(self, text: str, start: int) -> tuple[tuple[str, Any], int]:
        if text[start : start + 1] != '"':
            raise ValueError(f"expected a key at offset {start}")
        key, end = self._decode(text, start)
        mark, offset = self._read_punctuation(end)
        if mark != ":":
            raise ValueError(f"expected a colon at offset {offset}")
        value, end = self._member_at(text, offset)
        return (key, value), end

    def _read_punctuation(self, start: int) -> tuple[str, int]:
        """Returns the separator or closing bracket at `start`, or "", and the offset after it and any whitespace."""
        match = _PUNCTUATION.match(self._text, start)
        assert match is not None
        return match[1], match.end()

    def _member_at(self, text: str, start: int) -> tuple[Any, int]:
        if found := self._whole(start):
            value = found[0]
            return found if type(value) is list and all(map(is_object, value)) else self._loose(start, found)
        if text[start] != "[":
            raise self._too_large(start)
        return self._decode_members(start, "]", self.object_at)

    def _loose(self, start: int, found: tuple[Any, int]) -> tuple[Any, int]:
        self._loose_marks += 1 + self._marks(start, found[1])
        if self._loose_marks > MAX_OBJECT_BYTES:
            raise self._too_large(start)
        return found

    def _too_large(self, start: int) -> TooLargeError:
        return TooLargeError(start if self._owner is None else self._owner)

    def _whole(self, start: int) -> tuple[Any, int] | None:
        """None if the value is longer than a window that begins with it."""
        while True:
            offset, is_cut = start - self._start, self._start + len(self._window) < len(self._text)
            try:
                value, end = self._decode(self._window, offset)
                if end + _LONGEST_TOKEN < len(self._window) or not is_cut:
                    return value, self._start + end
            except (ValueError, KeyError, RecursionError) as error:
                if not (is_cut and self._runs_out(offset, error)):
                    raise RefusedError(start) from None
            if not offset:
                return None
            self._start, self._window = start, self._window_at(start)

    def _runs_out(self, offset: int, error: Exception) -> bool:
        if not isinstance(error, json.JSONDecodeError) or error.doc is not self._window:
            try:
                _decode_leniently(self._window, offset)
            except json.JSONDecodeError as lenient:
                error = lenient
            except ValueError, RecursionError:
                return False
            else:
                return False
        assert isinstance(error, json.JSONDecodeError)
        return error.msg.startswith("Unterminated") or error.pos + _LONGEST_TOKEN >= len(self._window)

    def _window_at(self, start: int) -> str:
        end, marks = start, 0
        while end < len(self._text) and marks <= MAX_OBJECT_BYTES:
            marks += self._marks(end, end + MIB // 16)
            end += MIB // 16
        return self._text[start:end]

    def _marks(self, start: int, end: int) -> int:
        return sum(self._text.count(mark, start, end) for mark in _MARKS)
