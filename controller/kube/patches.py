"""JSON merge patches (RFC 7386), in which a key that must go has to be named with a null."""

from collections.abc import Mapping
from typing import Any

from moorage.controller.kube.resources import Json


def difference(old: Mapping[str, Any], new: Mapping[str, Any], *, whole: bool = False) -> Json:
    """The patch that turns `old` into `new`. With `whole`, it also repeats what the two share."""
    patch: Json = dict.fromkeys(old.keys() - new.keys())
    for name, value in new.items():
        before = old.get(name)
        if whole or before != value:
            nested = before is not None and isinstance(value, Mapping) and isinstance(before, Mapping)
            patch[name] = difference(old[name], value, whole=whole) if nested else value
    return patch


def combined(first: Mapping[str, Any], second: Mapping[str, Any]) -> Json:
    """One patch in place of two."""
    patch = dict(first)
    for name, value in second.items():
        nested = isinstance(value, Mapping) and isinstance(first.get(name), Mapping)
        patch[name] = combined(first[name], value) if nested else value
    return patch
