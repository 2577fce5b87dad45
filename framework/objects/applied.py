"""A placement as the JSON text that Karmada stores, byte for byte, so that either scheduler can take over."""

import dataclasses
import functools
from typing import Any

import orjson

from moorage.framework import api
from moorage.framework.api.model import json_name

_AFFINITY = ("label_selector", "field_selector", "cluster_names", "exclude")
# Where Karmada's order differs from the order of our model's fields.
_ORDER: dict[type, tuple[str, ...]] = {
    api.OverflowAffinity: ("affinity_name", *_AFFINITY),
    api.AffinityTerm: ("affinity_name", *_AFFINITY, "overflow_affinities"),
    api.SpreadConstraint: ("spread_by_field", "spread_by_label", "max_groups", "min_groups"),
}
_KEPT_WHEN_EMPTY = {(api.Toleration, "toleration_seconds"), (api.Requirement, "key"), (api.Requirement, "operator")}
_ESCAPES = [(character, f"\\u{ord(character):04x}") for character in "<>&\u2028\u2029"]


def placement_text(placement: api.Placement) -> str:
    text = orjson.dumps(placement, _plain, orjson.OPT_PASSTHROUGH_DATACLASS).decode()
    for character, escape in _ESCAPES:
        text = text.replace(character, escape)
    return text


def parse_placement(text: str) -> api.Placement | None:
    """None if the text cannot be read."""
    try:
        return api.parse(api.Placement, orjson.loads(text))
    except ValueError:
        return None


def _plain(value: Any) -> dict[str, Any]:
    """One level of a model: orjson comes back for the models in it."""
    model: type = type(value)
    return {
        name: dict(sorted(field.items())) if type(field) is dict else field
        for attribute, name, kept_when_empty in _fields(model)
        if (field := getattr(value, attribute)) or (kept_when_empty and field is not None)
    }


@functools.cache
def _fields(model: type) -> tuple[tuple[str, str, bool], ...]:
    attributes = _ORDER.get(model) or [field.name for field in dataclasses.fields(model)]
    return tuple((name, json_name(name), (model, name) in _KEPT_WHEN_EMPTY) for name in attributes)
