"""Keeps the fields that a newer Karmada adds, which our models lack, through our writes.

A merge patch leaves unknown fields alone, except where it replaces a whole value. We replace three: the lists
`spec.clusters` and `spec.gracefulEvictionTasks`, and the annotation that copies `spec.placement`.
"""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson

from moorage.framework import api
from moorage.framework.api.codec import has_unknown_fields
from moorage.framework.objects.applied import placement_text

type Json = dict[str, Any]

_SCHEDULED_FIELDS = frozenset(("name", "replicas"))


class RawSpec(NamedTuple):
    """The stored JSON of what our writes replace, where the models cannot reproduce it."""

    clusters: Sequence[Json] = ()
    """The entries of `spec.clusters` that have more than a name and replicas."""
    tasks: Sequence[Json] = ()
    """The eviction tasks of other controllers."""
    placement: str = ""
    """`spec.placement` as JSON text if it has an unknown field, else empty."""

    def merge_clusters(self, entries: list[Json]) -> list[Json]:
        """Returns `entries`, each with the unknown fields of the stored entry of the same name."""
        return _merge_by_name(entries, self.clusters) if self.clusters else entries

    def format_placement(self, placement: api.Placement, stored_text: str) -> str:
        """Returns the applied-placement text for `placement`, given the annotation's `stored_text`."""
        if not self.placement:
            return placement_text(placement)
        try:
            # Only Karmada knows where its own text puts a new field, so an equal text is not rewritten.
            return stored_text if orjson.loads(stored_text) == orjson.loads(self.placement) else self.placement
        except orjson.JSONDecodeError:
            return self.placement


EMPTY_RAW_SPEC = RawSpec()


def read_raw_placement(spec: dict[str, Any]) -> str:
    """Returns the value of `RawSpec.placement` for a valid JSON `spec`."""
    placement = spec.get("placement")
    is_extended = placement is not None and has_unknown_fields(api.Placement, placement)
    return sys.intern(orjson.dumps(placement).decode()) if is_extended else ""


def read_raw_spec(clusters: Any, tasks: Any, raw_placement: str) -> RawSpec:
    """`clusters` and `tasks` are the stored values, which need not be valid. `tasks` excludes our own."""
    raw = RawSpec(
        tuple(entry for entry in _list_objects(clusters) if not entry.keys() <= _SCHEDULED_FIELDS),
        _list_objects(tasks),
        raw_placement,
    )
    return raw if any(raw) else EMPTY_RAW_SPEC


def _list_objects(value: Any) -> tuple[Json, ...]:
    return tuple(item for item in value if isinstance(item, dict)) if isinstance(value, list) else ()


def _merge_by_name(entries: list[Json], stored: Sequence[Json]) -> list[Json]:
    """Returns the cluster or component `entries`, with the unknown fields of their namesakes in `stored`."""
    stored_by_name = {str(entry.get("name")): entry for entry in stored}
    merged = []
    for entry in entries:
        old = stored_by_name.get(entry["name"], {})
        new = {field: value for field, value in old.items() if field not in ("replicas", "components")} | entry
        if "components" in entry:
            new["components"] = _merge_by_name(entry["components"], _list_objects(old.get("components")))
        merged.append(new)
    return merged
