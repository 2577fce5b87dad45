"""Tells our kinds from other people's, and both from a slip of the hand."""

import functools
from typing import Any

from moorage.controller.manifests.checks import nearest, refusal
from moorage.framework.api import KINDS, InvalidObject, Kind

_GROUPS = {kind.group for kind in KINDS.values()}


def type_of(obj: Any) -> tuple[str, str]:
    """The object's apiVersion and kind."""
    if not isinstance(obj, dict):
        advice = "Put several objects in a v1 List, or in separate documents." if isinstance(obj, list) else ""
        raise refusal("expected an object with apiVersion and kind", obj, advice)
    return _header(obj, "apiVersion"), _header(obj, "kind")


def _header(obj: dict[str, Any], field: str) -> str:
    value = obj.get(field)
    if isinstance(value, str) and value:
        return value
    if value:
        raise InvalidObject((field,), refusal("must be a string", value).problem)
    if field not in obj and (slip := nearest(field, obj, cutoff=0.7)):
        raise InvalidObject((slip,), f"unknown field. Did you mean {field!r}?")
    raise InvalidObject((field,), "is required")


@functools.lru_cache(maxsize=256)
def our_kind(api_version: str, name: str) -> Kind | None:
    """None for a kind that is not ours. Raises InvalidObject for one that was surely meant to be."""
    group = api_version.partition("/")[0]
    # Other projects have a Cluster or a Queue too.
    if "." in group and not group.endswith("karmada.io") and not nearest(group, _GROUPS, cutoff=0.85):
        return None
    if kind := KINDS.get(name):
        if api_version != kind.api_version:
            raise InvalidObject(("apiVersion",), f"must be {kind.api_version} for a {name}, found {api_version!r}")
        return kind
    if close := nearest(name, KINDS, cutoff=0.6 if group in _GROUPS else 0.8):
        raise InvalidObject(("kind",), f"unknown kind {name!r}. Did you mean {close!r}?")
    return None
