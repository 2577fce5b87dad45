"""Reads the objects that the scheduler works on from files, with no API server."""

import functools
import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import orjson

from moorage.controller.manifests.checks import Check, anything, compile_check, compose_checks, record, refusal
from moorage.controller.manifests.found import Found
from moorage.controller.manifests.limits import MAX_OBJECT_BYTES, MAX_UNKNOWN_FIELDS, TOO_LARGE
from moorage.controller.manifests.metadata import check_metadata
from moorage.controller.manifests.recognise import our_kind, type_of
from moorage.controller.manifests.sources import find_files, load_documents, source_name
from moorage.controller.manifests.unknown_fields import find_unknown_fields, is_exported
from moorage.framework.api import KINDS, InvalidObject, Kind, format_location
from moorage.framework.host import OWN_GROUP, JsonSchema, structural_schema

Object = dict[str, Any]

# What moorage adds to the specs of Karmada's kinds. No Karmada adds a field within these.
_OWN_FIELDS = ("scheduling", "nodePools")


@dataclass(slots=True)
class Manifests:
    """Plain JSON objects in the order read, as the API server would store them, but with their status kept."""

    clusters: list[Object] = field(default_factory=list)
    bindings: list[Object] = field(default_factory=list)
    policies: list[Object] = field(default_factory=list)
    queues: list[Object] = field(default_factory=list)
    others: list[Found] = field(default_factory=list)
    """Those of any other kind, as written. Only their apiVersion and kind are checked."""


def read_manifests(paths: Sequence[str], note: Callable[[str], None], namespace: str = "default") -> Manifests:
    """Reads files, folders and `-`. `namespace` is for objects with none. Raises UserError at the first mistake."""
    reader = _Reader(namespace, note)
    with _collector_paused():
        for path in paths:
            for file in find_files(path, note):
                for document in load_documents(file):
                    reader.add(Found(document.value, document, (), source_name(path)))
    return reader.manifests


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large file makes millions of containers and no cycles, which the collector would walk again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Freezing and thawing moves them to the oldest generation unvisited.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


class _Reader:
    def __init__(self, namespace: str, note: Callable[[str], None]) -> None:
        self.manifests = found = Manifests()
        self._lists = {
            "Cluster": found.clusters,
            "ResourceBinding": found.bindings,
            "ClusterResourceBinding": found.bindings,
            "SchedulingPolicy": found.policies,
            "Queue": found.queues,
        }
        self._namespace = namespace
        self._note = note
        self._noted_fields: set[tuple[object, ...]] = set()
        self._seen: dict[tuple[str, str, str], Found] = {}

    def add(self, found: Found) -> None:
        obj = found.obj
        with found.blamed():
            api_version, name = type_of(obj)
            if name == "List" or (name.endswith("List") and "items" in obj):
                for index, item in enumerate(_items(obj)):
                    self.add(Found(item, found.document, (*found.place, "items", index), found.path))
            elif kind := our_kind(api_version, name):
                self._admit(kind, found)
                self._keep(kind, found)
            else:
                self.manifests.others.append(found)

    def _admit(self, kind: Kind, found: Found) -> None:
        obj = found.obj
        try:
            try:
                _check_for(kind.name)(obj)
            except InvalidObject:
                if kind.group == OWN_GROUP:
                    raise
                self._check_as_newer_version(kind, found)
        except InvalidObject:
            _check_size(obj)  # Mending a field would not help.
            raise
        metadata = obj["metadata"]
        metadata.pop("managedFields", None)
        if not kind.namespaced:
            metadata.pop("namespace", None)
        elif not metadata.get("namespace"):
            metadata["namespace"] = self._namespace
        _check_size(obj)

    def _check_as_newer_version(self, kind: Kind, found: Found) -> None:
        """Checks `found`, accepting the fields that a newer Karmada may have added. Each is noted once per input."""
        exported = is_exported(found.obj)
        for unknown in find_unknown_fields(_load_schema(kind.name), found.obj):
            if len(unknown.location) == 1 or unknown.location[1] in _OWN_FIELDS or (unknown.is_value and not exported):
                continue  # The check below refuses these.
            key = (kind.name, exported, *(step for step in unknown.location if isinstance(step, str)))
            if key in self._noted_fields:
                continue
            if len(self._noted_fields) == MAX_UNKNOWN_FIELDS:
                raise InvalidObject(unknown.location, f"the limit is {MAX_UNKNOWN_FIELDS} different unknown fields")
            # Within one field of the spec, such as the placement. A whole binding has too many common names.
            if (mistake := unknown.describe_error(scope_depth=2)) and not exported:
                raise InvalidObject(unknown.location, mistake)
            self._noted_fields.add(key)
            problem = mistake or f"unknown {'value' if unknown.is_value else 'field'}, perhaps of a newer Karmada."
            where = f"{found.document.source}: {found.subject}: {format_location(unknown.location)}"
            self._note(f"{where}: {problem} It is kept as it is.")
        _check_for(kind.name, others=True, ignore_enums=exported)(found.obj)

    def _keep(self, kind: Kind, found: Found) -> None:
        metadata = found.obj["metadata"]
        first = self._seen.setdefault((kind.name, metadata.get("namespace", ""), metadata["name"]), found)
        if first is not found:
            raise InvalidObject((), f"duplicate object, first defined at {first.where}. Remove or rename one.")
        self._lists[kind.name].append(found.obj)


_check_list = record(dict.fromkeys(("apiVersion", "kind", "metadata", "items"), anything), required=("items",))


def _items(obj: Object) -> list[Any]:
    if obj.get("items", ()) is None:  # What a chart leaves of a loop over nothing.
        obj["items"] = []
    items = _check_list(obj)["items"]
    if not isinstance(items, list):
        raise InvalidObject(("items",), refusal("must be a list", items).problem)
    # In a list of one kind, such as ClusterList, the items may leave their type out.
    if item_kind := obj["kind"].removesuffix("List"):
        header = {"apiVersion": obj["apiVersion"], "kind": item_kind}
        return [header | item if isinstance(item, dict) else item for item in items]
    return items


def _check_size(obj: Object) -> None:
    if (size := len(orjson.dumps(obj))) > MAX_OBJECT_BYTES:
        raise InvalidObject((), f"is {size} bytes as JSON, {TOO_LARGE}")


@functools.cache
def _load_schema(kind: str) -> JsonSchema:
    return structural_schema(KINDS[kind].model, described=False)


@functools.cache
def _check_for(kind: str, *, others: bool = False, ignore_enums: bool = False) -> Check:
    schema = _load_schema(kind)
    fields = {
        name: compile_check(child, others=others, ignore_enums=ignore_enums)
        for name, child in schema["properties"].items()
    }
    if others:
        spec_fields = schema["properties"]["spec"]["properties"]
        own = record(
            {name: compile_check(spec_fields[name]) for name in _OWN_FIELDS if name in spec_fields}, others=True
        )
        fields["spec"] = compose_checks(own, fields["spec"])
    return record(fields | {"metadata": check_metadata}, required=("metadata", *schema.get("required", ())))
