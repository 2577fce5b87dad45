"""What every API model is made of.

Models are slotted, frozen dataclasses because a scheduler holds a great many of them. The docstring under a field is
its description in the CRD; it is read when CRDs are generated, so it costs nothing at import.

A field has two sets of rules. `Field(...)` and validators say what the scheduler can work with. `Schema(...)` says what
the API server should refuse. They differ on purpose: the server stores `maxGroups: -1`, and the scheduler reports it.
"""

import dataclasses
import functools
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from typing import Annotated, Any, cast, dataclass_transform

import pydantic.dataclasses
from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field, GetJsonSchemaHandler
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema

_IRREGULAR_NAMES = {"proxy_url": "proxyURL", "insecure_skip_tls_verification": "insecureSkipTLSVerification"}


def json_name(attribute: str) -> str:
    return _IRREGULAR_NAMES.get(attribute) or to_camel(attribute)


_CONFIG = ConfigDict(alias_generator=json_name, validate_by_name=True, defer_build=True)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(dataclasses.field,))
def model[T](cls: type[T]) -> type[T]:
    return cast("type[T]", pydantic.dataclasses.dataclass(cls, config=_CONFIG, slots=True, frozen=True, kw_only=True))


class Schema:
    """OpenAPI keywords for the CRD. Parsing does not enforce them."""

    def __init__(self, **keywords: Any) -> None:
        self._keywords = keywords

    def __get_pydantic_json_schema__(self, source: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(source) | self._keywords


def one_of(*values: str) -> Schema:
    return Schema(enum=list(values))


ATOMIC = Schema(**{"x-kubernetes-map-type": "atomic"})

_INT32_MAX = 2**31 - 1
_INT64_MAX = 2**63 - 1

Flag = Annotated[bool, Field(strict=True)]
Int32 = Annotated[int, Field(strict=True, ge=-_INT32_MAX - 1, le=_INT32_MAX), Schema(format="int32")]
Int64 = Annotated[int, Field(strict=True, ge=-_INT64_MAX - 1, le=_INT64_MAX), Schema(format="int64")]
Count = Annotated[int, Field(strict=True, ge=0, le=_INT32_MAX), Schema(format="int32")]
Count64 = Annotated[int, Field(strict=True, ge=0, le=_INT64_MAX), Schema(format="int64")]
# For fields of our own, where the server may refuse at once what Karmada's schemas would let through.
NonNegative = Annotated[Count, Schema(minimum=0)]
Positive = Annotated[int, Field(strict=True, ge=1, le=_INT32_MAX), Schema(format="int32", minimum=1)]


def _expressible_in_utc(time: datetime) -> datetime:
    try:
        if time.year in (MINYEAR, MAXYEAR):
            time.astimezone(UTC)
    except OverflowError:
        raise ValueError("must lie in the years 1 to 9999") from None
    return time


Time = Annotated[AwareDatetime, AfterValidator(_expressible_in_utc)]


def format_time(epoch: float) -> str:
    """The time as Kubernetes writes it: UTC, whole seconds."""
    return _format_seconds(int(epoch // 1))


# Decisions made in the same second ask for the same text several times each.
@functools.lru_cache(maxsize=64)
def _format_seconds(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")
