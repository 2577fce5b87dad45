"""Between JSON values and models."""

import reprlib
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

Location = tuple[str | int, ...]


class InvalidObject(ValueError):
    """An object that cannot be read. `location` leads to the field at fault, in JSON spelling."""

    def __init__(self, location: Sequence[str | int], problem: str) -> None:
        super().__init__(location, problem)
        self.location: Location = tuple(location)
        self.problem = problem

    @property
    def field(self) -> str:
        return format_location(self.location)

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}" if self.location else self.problem


def format_location(location: Sequence[str | int]) -> str:
    """A path such as `spec.clusters[0].name`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).removeprefix(".")


def parse[T](model: type[T], data: Any, path: str = "") -> T:
    """Reads a JSON value. Unknown keys are ignored and null counts as absent. `path` prefixes the field in errors."""
    validate = _adapter(model).validator.validate_python
    parsed: T
    try:
        parsed = validate(data, by_name=False)
    except ValidationError:
        # The server drops most nulls before storing, so looking for them is left off the usual path.
        try:
            parsed = validate(_without_nulls(data), by_name=False)
        except ValidationError as error:
            raise _invalid(error.errors(include_url=False)[0], path) from None
    return parsed


def has_unknown_fields(model: type, data: Any) -> bool:
    """Returns True if `data` has a key that `model` lacks, at any depth, or is otherwise not valid."""
    try:
        _adapter(model).validator.validate_python(data, by_name=False, extra="forbid")
    except ValidationError:
        return True
    return False


def dump(obj: object) -> dict[str, Any]:
    """The JSON form of a model, without the fields that are at their default."""
    dumped: dict[str, Any] = _adapter(type(obj)).dump_python(obj, mode="json", by_alias=True, exclude_defaults=True)
    return dumped


_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


def _adapter(model: type) -> TypeAdapter[Any]:
    if model not in _ADAPTERS:
        adapter: TypeAdapter[Any] = TypeAdapter(model)
        adapter.rebuild()
        _ADAPTERS[model] = adapter
    return _ADAPTERS[model]


# No model nests this deep; whatever does is free-form, and could exhaust the stack.
_MODEL_DEPTH = 20


def _without_nulls(value: Any, depth: int = _MODEL_DEPTH) -> Any:
    if depth and isinstance(value, dict):
        return {key: _without_nulls(item, depth - 1) for key, item in value.items() if item is not None}
    if depth and isinstance(value, list):
        return [_without_nulls(item, depth - 1) for item in value]
    return value


_RULES = {
    "bool_type": "must be true or false",
    "dataclass_type": "must be an object",
    "dict_type": "must be an object",
    "greater_than_equal": "must be at least {ge}",
    "int_type": "must be a whole number",
    "less_than_equal": "must be at most {le}",
    "literal_error": "must be {expected}",
    "string_type": "must be a string",
    "tuple_type": "must be a list",
    "value_error": "{error}",
}


def _invalid(error: ErrorDetails, path: str) -> InvalidObject:
    location = (*filter(None, path.split(".")), *error["loc"])
    kind, context = error["type"], error.get("ctx", {})
    if isinstance(inner := context.get("error"), InvalidObject):
        return InvalidObject((*location, *inner.location), inner.problem)
    if kind == "missing":
        return InvalidObject(location, "is required")
    if context.get("ge") == 0:
        rule = "must not be negative"
    elif kind.startswith(("datetime", "timezone")):
        rule = "must be a time such as 2026-01-31T12:00:00Z"
    else:
        rule = _RULES[kind].format(**context) if kind in _RULES else error["msg"]
    return InvalidObject(location, f"{rule}, found {reprlib.repr(error['input'])}")
