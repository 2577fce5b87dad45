"""What kubectl makes of a YAML scalar.

PyYAML's own rules differ: it reads `12:30` as 750, `1e3` and `y` as strings, and timestamps as datetimes.
"""

import base64
import functools
import math
import re

from yaml import ScalarEvent

Scalar = str | int | float | bool | None


def _spellings(*words: str) -> list[str]:
    return [spelling for word in words for spelling in (word, word.capitalize(), word.upper())]


_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(_spellings("y", "yes", "on", "true"), True),
    **dict.fromkeys(_spellings("n", "no", "off", "false"), False),
    **dict.fromkeys(_spellings("", "~", "null"), None),
}
_NOT_FINITE = re.compile(r"[+-]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_PREFIXED = re.compile(r"[+-]?0([xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")
_OCTAL = re.compile(r"[+-]?0[0-7]+")
_DECIMAL = re.compile(r"[+-]?[0-9]{1,20}")
_FLOAT = re.compile(r"[+-]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][+-]?[0-9]+)?")
_TAG = "tag:yaml.org,2002:"
_TAGGED_TYPES: dict[str | None, tuple[type, ...]] = {
    f"{_TAG}bool": (bool,),
    f"{_TAG}int": (int,),
    f"{_TAG}float": (int, float),
    f"{_TAG}null": (type(None),),
}


def scalar_value(event: ScalarEvent) -> Scalar:
    """Raises ValueError for a scalar that JSON cannot hold."""
    text: str = event.value
    if event.tag is None:
        return text if event.style else _plain(text)
    if event.tag == f"{_TAG}binary":
        return base64.b64decode(text).decode(errors="replace")
    if event.tag not in _TAGGED_TYPES:
        return text
    value = _plain(text)
    if type(value) not in _TAGGED_TYPES[event.tag]:
        raise ValueError(f"{text!r} is not a valid !!{event.tag.removeprefix(_TAG)}")
    return value


def needs_quotes(text: str) -> bool:
    """Whether the text, left bare, would be read as something else."""
    try:
        return not isinstance(_plain(text), str)
    except ValueError:
        return True


def key_text(key: object) -> str:
    """JSON keys are strings, so the key `no` becomes "false" and `1.10` becomes "1.1"."""
    if isinstance(key, str):
        return key
    if isinstance(key, int | float):
        return str(key).lower()
    raise ValueError("a key must be a string. If this is a template, render it first.")


# Cached so that the keys and values which every object repeats are held in memory once.
@functools.lru_cache(maxsize=4096)
def _plain(text: str) -> Scalar:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    if _NOT_FINITE.fullmatch(text):
        raise ValueError(f"JSON has no number {text}. Quote it if it is a string.")
    digits = text.replace("_", "")
    if (whole := _integer(digits)) is not None and -(2**63) <= whole < 2**64:
        return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return int(number) if number.is_integer() and abs(number) < 2**63 else number
    return text


def _integer(digits: str) -> int | None:
    for form, base in ((_PREFIXED, 0), (_OCTAL, 8), (_DECIMAL, 10)):
        if form.fullmatch(digits):
            return int(digits, base)
    return None
