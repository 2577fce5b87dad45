"""A plugin's args, as files spell them."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from moorage.framework import api
from moorage.framework.host import suggest

_UNKNOWN_KEY = "Extra inputs are not permitted"


def arg_fields(plugin: type) -> dict[str, FieldInfo]:
    """By their names in Python."""
    return dict(getattr(getattr(plugin, "Args", None), "model_fields", {}))


def settable_args(plugin: type) -> dict[str, FieldInfo]:
    """By their names in a file. A field with `exclude=True` is for code to set."""
    return {field.alias or name: field for name, field in arg_fields(plugin).items() if not field.exclude}


def overlaid(plugin: type, *layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later args replace earlier ones, whether they are spelt as in Python or as in a file."""
    spellings = {name: field.alias or name for name, field in arg_fields(plugin).items()}
    return {spellings.get(key, key): value for layer in layers for key, value in layer.items()}


def checked_args(plugin: type, inherited: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Lays a file's args over a preset's. Raises InvalidObject, with a location inside the args."""
    known = settable_args(plugin)
    for key in given:
        if key not in known:
            raise api.InvalidObject(
                (key,), f"unknown arg. {suggest(key, known) if known else 'The plugin takes none.'}"
            )
    args = overlaid(plugin, inherited, given)
    if model := getattr(plugin, "Args", None):
        try:
            api.parse(model, args)
        except api.InvalidObject as error:
            if not error.problem.startswith(_UNKNOWN_KEY):
                raise
            advice = suggest(
                str(error.location[-1]), set(_keys_within(known[str(error.location[0])].annotation, set()))
            )
            raise api.InvalidObject(error.location, f"unknown field. {advice}") from None
    return args


def _keys_within(annotation: object, seen: set[object]) -> Iterator[str]:
    for part in get_args(annotation):
        yield from _keys_within(part, seen)
    if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in seen:
        seen.add(annotation)
        for name, field in annotation.model_fields.items():
            yield field.alias or name
            yield from _keys_within(field.annotation, seen)
