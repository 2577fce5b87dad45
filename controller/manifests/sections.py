"""What the sections of a configuration file are made of."""

import re
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

from moorage.controller.manifests import checks
from moorage.framework.api import InvalidObject

GO_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True)
GO_BOOLEANS |= dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False)

_UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
_TERM = re.compile(rf"(\d{{1,12}}(?:\.\d*)?|\.\d+)({'|'.join(_UNITS)})")


def parse_duration(value: object) -> float:
    """The seconds in a Go duration, such as `1m30s`."""
    if not isinstance(value, str) or not value or (value != "0" and _TERM.sub("", value)):
        raise ValueError("must be a duration such as 500ms, 15s or 1m30s")
    return sum(float(amount) * _UNITS[unit] for amount, unit in _TERM.findall(value))


# Kubernetes reads a zero duration as one that was left out.
Duration = Annotated[float | None, BeforeValidator(lambda value: parse_duration(value) or None)]
Flag = Annotated[bool, Field(strict=True)]
Text = Annotated[str, BeforeValidator(checks.text)]
Weight = Annotated[int, Field(strict=True, ge=0, le=2**31 - 1)]


def spelt(*spellings: str, default: Any = None) -> Any:
    """A field with several names: ours first, then kube-scheduler's."""
    return Field(default, validation_alias=AliasChoices(*spellings))


class Section(BaseModel):
    """Read with `api.parse`. Unlike an API object, it takes an unknown key for a mistake."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, value: Any) -> Any:
        fields = [_spellings(field) for field in cls.model_fields.values()]
        given = checks.record({key: checks.anything for spellings in fields for key in spellings})(value)
        for spellings in fields:
            if len(both := [key for key in spellings if key in given]) > 1:
                raise InvalidObject((both[1],), f"is another spelling of {both[0]}. Keep one of them.")
        return given


def _spellings(field: FieldInfo) -> list[str]:
    alias = field.validation_alias
    return [str(choice) for choice in alias.choices] if isinstance(alias, AliasChoices) else [str(alias)]
