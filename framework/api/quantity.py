"""Kubernetes quantities as exact integers.

A parsed quantity is a number of nano-units. Scheduling arithmetic uses *counted* values: millicores for cpu, whole
units for everything else.
"""

import functools
import re
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator, WithJsonSchema

from moorage.framework.api.codec import InvalidObject
from moorage.framework.api.model import Schema

# Half of int64's range, so that the difference of two counted values cannot wrap.
MAX_COUNT = 2**62

_UNIT = 10**9
_MILLI = 10**6
# Wider than MAX_COUNT: Karmada ends its top resource grade at the largest int64.
_MAX_NANOS = 2**63 * _UNIT
_MAX_DIGITS = len(str(_MAX_NANOS))
_MAX_LENGTH = 256

_BINARY = {"Ei": 2**60, "Pi": 2**50, "Ti": 2**40, "Gi": 2**30, "Mi": 2**20, "Ki": 2**10}
_DECIMAL = {"E": 18, "P": 15, "T": 12, "G": 9, "M": 6, "k": 3, "": 0, "m": -3, "u": -6, "n": -9}
_FORM = re.compile(r"([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([+-]?\d+)|([KMGTPE]i|[numkMGTPE]?))", re.ASCII)
_NOT_A_QUANTITY = "must be a quantity such as 500m, 2 or 4Gi"
_TOO_LARGE = "is too large"


class _Nanos(int):
    """Marks a value as parsed, so that copying it into another model does not scale it a second time."""

    __slots__ = ()


def parse_quantity(value: object) -> int:
    """The nano-units in a quantity, rounded up. Raises ValueError for one that is malformed, negative or huge."""
    if isinstance(value, str):
        if len(value) > _MAX_LENGTH:
            raise ValueError(f"must be at most {_MAX_LENGTH} characters long")
        return _parse_text(value)
    if isinstance(value, _Nanos):
        return value
    if isinstance(value, int | float):
        return _parse_text(str(value))
    raise ValueError(_NOT_A_QUANTITY)


@functools.lru_cache(maxsize=8192)
def _parse_text(text: str) -> _Nanos:
    match = _FORM.fullmatch(text.strip())
    if match is None:
        raise ValueError(_NOT_A_QUANTITY)
    sign, whole, fraction, exponent, suffix = match.groups()
    digits = int(whole + fraction) * _BINARY.get(suffix, 1)
    if digits == 0:
        return _Nanos(0)
    if sign == "-":
        raise ValueError("must not be negative")
    # The power is judged before it is raised: 1e999999999 would take minutes and gigabytes.
    power = 9 - len(fraction) + (int(exponent) if exponent else _DECIMAL.get(suffix, 0))
    if power > _MAX_DIGITS:
        raise ValueError(_TOO_LARGE)
    nanos = digits * 10**power if power >= 0 else -(-digits // 10 ** min(-power, len(str(digits))))
    if nanos > _MAX_NANOS:
        raise ValueError(_TOO_LARGE)
    return _Nanos(nanos)


def count(resource: str, nanos: int) -> int:
    """Rounds up to the unit that scheduling counts in: millicores for cpu, whole units otherwise."""
    return -(-nanos // (_MILLI if resource == "cpu" else _UNIT))


def format_count(resource: str, counted: int) -> str:
    """A counted value as a quantity, exactly: "1500m", "2", "4Gi"."""
    if resource == "cpu":
        return f"{counted}m" if counted % 1000 else str(counted // 1000)
    if counted and (resource.endswith(("memory", "storage")) or resource.startswith("hugepages-")):
        decimal = {suffix: 10**power for suffix, power in _DECIMAL.items() if power >= 0}
        forms = (f"{counted // size}{suffix}" for suffix, size in (_BINARY | decimal).items() if counted % size == 0)
        return min(forms, key=len)
    return str(counted)


def _format_nanos(nanos: int) -> str:
    suffix, size = next(unit for unit in (("", _UNIT), ("m", _MILLI), ("u", 1000), ("n", 1)) if nanos % unit[1] == 0)
    return f"{nanos // size}{suffix}"


def require_countable(resource: str, nanos: int, field: str) -> None:
    if count(resource, nanos) > MAX_COUNT:
        limit = format_count(resource, MAX_COUNT)
        raise InvalidObject((field,), f"must be at most {limit}, found {_format_nanos(nanos)}")


_ALWAYS_COUNTABLE = MAX_COUNT * _MILLI


def _countable(resources: dict[str, int]) -> dict[str, int]:
    for resource, nanos in resources.items():
        if nanos > _ALWAYS_COUNTABLE:
            require_countable(resource, nanos, resource)
    return resources


Quantity = Annotated[
    int,
    PlainValidator(parse_quantity),
    PlainSerializer(_format_nanos),
    # A structural schema has no "string or number"; int-or-string would refuse `cpu: 0.5`.
    WithJsonSchema({"x-kubernetes-preserve-unknown-fields": True}),
]
ResourceList = Annotated[dict[str, Quantity], AfterValidator(_countable)]

_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
QUANTITY_PATTERN = f"^{_NUMBER}([KMGTPE]i|[numkMGTPE]|[eE]{_NUMBER})?$"
# For lists that people type: the server then refuses `1GB` when it is applied.
TypedResourceList = Annotated[
    dict[str, Annotated[Quantity, Schema(pattern=QUANTITY_PATTERN)]], AfterValidator(_countable)
]
