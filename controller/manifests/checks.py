"""Does to a value what the API server does with a CRD's schema: drops nulls, fills in defaults, refuses the rest.

A schema is compiled once into nested functions that work in place. An error gathers its location as it unwinds, so
a good object pays nothing for it.
"""

import difflib
import functools
import re
import reprlib
import unicodedata
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

from moorage.framework.api import InvalidObject
from moorage.framework.host import QUANTITY_PATTERN, JsonSchema

# Returns the value to store, or raises InvalidObject.
Check = Callable[[Any], Any]

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.IGNORECASE)
_PATTERN_RULES = {QUANTITY_PATTERN: "must be a quantity such as 500m, 2 or 4Gi"}


def compile_check(schema: JsonSchema, *, others: bool = False, ignore_enums: bool = False) -> Check:
    """With `others`, fields that the schema lacks pass, at any depth. With `ignore_enums`, enums do not apply."""
    compile_child = functools.partial(compile_check, others=others, ignore_enums=ignore_enums)
    match schema.get("type"):
        case "object" if "properties" in schema:
            fields = {name: compile_child(child) for name, child in schema["properties"].items()}
            defaults = {name: child["default"] for name, child in schema["properties"].items() if "default" in child}
            return record(fields, schema.get("required", ()), defaults, others=others)
        case "object":
            return mapping(compile_check(schema.get("additionalProperties", {})))
        case "array":
            return array(compile_child(schema["items"]))
        case "string":
            return text if ignore_enums and "enum" in schema else _string(schema)
        case "integer":
            return _integer(schema.get("minimum", -(2**63)), schema.get("maximum", 2**63 - 1))
        case "boolean":
            return _boolean
    return _matching(schema["pattern"]) if "pattern" in schema else anything


def nearest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(unicodedata.normalize("NFKC", word[:100]).lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[close[0]] if close else None


def refusal(rule: str, value: Any, advice: str = "") -> InvalidObject:
    found = {dict: "an object", list: "a list", type(None): "null", bool: str(value is True).lower()}.get(type(value))
    return InvalidObject((), f"{rule}, found {found or _SHORT.repr(value)}" + (f". {advice}" if advice else ""))


_SHORT = reprlib.Repr()
_SHORT.maxstring = 80


def _inside(step: str | int, error: InvalidObject) -> InvalidObject:
    return InvalidObject((step, *error.location), error.problem)


def record(
    fields: dict[str, Check],
    required: Collection[str] = (),
    defaults: dict[str, Any] | None = None,
    *,
    others: bool = False,
) -> Check:
    """With `others`, a field that is not in `fields` passes."""
    default_items = tuple((defaults or {}).items())

    def check(value: Any) -> Any:
        if type(value) is not dict:
            raise refusal("must be an object", value)
        for name, item in tuple(value.items()):
            field = fields.get(name)
            if field is None:
                if others:
                    continue
                raise InvalidObject((name,), _describe_unknown_field(name, tuple(fields)))
            if item is None:
                del value[name]
            elif field is not text or type(item) is not str:  # Most fields are plain strings: spare them the call.
                try:
                    value[name] = field(item)
                except InvalidObject as error:
                    raise _inside(name, error) from None
        for name in required:
            if name not in value:
                raise InvalidObject((name,), "is required")
        for name, default in default_items:
            value.setdefault(name, default)
        return value

    return check


# An export from a newer Karmada has the same unknown field in each object.
@functools.lru_cache(maxsize=64)
def _describe_unknown_field(name: str, known: tuple[str, ...]) -> str:
    close = nearest(name, known)
    advice = f"Did you mean {close!r}?" if close else f"Check its indentation; the fields here are {', '.join(known)}."
    return f"unknown field. {advice}"


def mapping(each: Check) -> Check:
    def check(value: Any) -> Any:
        if type(value) is not dict:
            raise refusal("must be an object", value)
        for key, item in tuple(value.items()):
            try:
                if item is None:
                    del value[key]
                else:
                    value[key] = each(item)
            except InvalidObject as error:
                raise _inside(key, error) from None
        return value

    return check


def array(each: Check) -> Check:
    def check(value: Any) -> Any:
        if type(value) is not list:
            raise refusal("must be a list", value)
        for index, item in enumerate(value):
            try:
                value[index] = each(item)
            except InvalidObject as error:
                raise _inside(index, error) from None
        return value

    return check


def compose_checks(*checks: Check) -> Check:
    return lambda value: functools.reduce(lambda checked, check: check(checked), checks, value)


def anything(value: Any) -> Any:
    return value


def text(value: Any) -> str:
    if type(value) is str:
        return value
    advice = {
        bool: "Put it in quotes: YAML reads a bare yes, no, y, n, on or off as a boolean.",
        **dict.fromkeys((int, float), "Put it in quotes, or it is read as a number."),
    }
    raise refusal("must be a string", value, advice.get(type(value), ""))


def timestamp(value: Any) -> Any:
    try:
        if type(value) is str and _TIME.fullmatch(value) and datetime.fromisoformat(value.upper()):
            return value
    except ValueError:
        pass
    raise refusal("must be a time such as 2026-01-31T12:00:00Z", value)


def _string(schema: JsonSchema) -> Check:
    if schema.get("format") == "date-time":
        return timestamp
    if "enum" in schema:
        return _choice(schema["enum"])
    if schema.keys() & {"minLength", "maxLength"}:
        return _sized(schema.get("minLength", 0), schema.get("maxLength"))
    return text


def _choice(allowed: list[str]) -> Check:
    def check(value: Any) -> Any:
        if value in allowed:
            return value
        close = nearest(str(value), allowed)
        raise refusal(f"must be one of {', '.join(allowed)}", value, f"Did you mean {close!r}?" if close else "")

    return check


def _sized(shortest: int, longest: int | None) -> Check:
    def check(value: Any) -> Any:
        if len(text(value)) < shortest:
            raise refusal(f"must be at least {shortest} character(s) long", value)
        if longest is not None and len(value) > longest:
            raise refusal(f"must be at most {longest} characters long", value)
        return value

    return check


def _matching(pattern: str) -> Check:
    matches = re.compile(pattern).fullmatch

    def check(value: Any) -> Any:
        if type(value) is str and not matches(value):
            raise refusal(_PATTERN_RULES[pattern], value)
        return value

    return check


def _integer(lowest: int, highest: int) -> Check:
    def check(value: Any) -> Any:
        if type(value) is not int:
            if type(value) is not float or not value.is_integer():
                raise refusal("must be a whole number", value)
            value = int(value)
        if not lowest <= value <= highest:
            raise refusal(f"must be at least {lowest}" if value < lowest else f"must be at most {highest}", value)
        return value

    return check


def _boolean(value: Any) -> Any:
    if type(value) is not bool:
        raise refusal("must be true or false", value)
    return value
