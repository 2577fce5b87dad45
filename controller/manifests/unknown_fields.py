"""Distinguishes the fields that a newer Karmada has added from misspelt or misplaced ones."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from moorage.controller.manifests.checks import nearest
from moorage.controller.manifests.document import Location
from moorage.framework.host import JsonSchema

_TYPO_SIMILARITY = 0.7


class UnknownField(NamedTuple):
    """A field that a schema lacks, or a string that is not in a field's enum."""

    location: Location
    parents: tuple[tuple[JsonSchema, dict[str, Any]], ...]
    """The schema and the value of each object around it, outermost first."""
    is_value: bool = False

    def describe_error(self, scope_depth: int) -> str:
        """Returns the error text if it is a field that looks wrongly indented or misspelt, else "".

        It looks wrongly indented if an object around it lacks that field, or if the name occurs anywhere within
        `parents[scope_depth]`.
        """
        if self.is_value:
            return ""
        name, schema = str(self.location[-1]), self.parents[-1][0]
        belongs_outside = any(name in outer["properties"] and name not in value for outer, value in self.parents)
        if belongs_outside or name in _list_field_names(self.parents[: scope_depth + 1][-1][0]):
            return f"unknown field. Check its indentation; the fields here are {', '.join(schema['properties'])}."
        close = nearest(name, schema["properties"], cutoff=_TYPO_SIMILARITY)
        return f"unknown field. Did you mean {close!r}?" if close else ""


def find_unknown_fields(
    schema: JsonSchema, value: Any, location: Location = (), parents: tuple[tuple[JsonSchema, dict[str, Any]], ...] = ()
) -> Iterator[UnknownField]:
    """Yields everything in `value` that `schema` does not know."""
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            yield from find_unknown_fields(schema["items"], item, (*location, index), parents)
    elif isinstance(value, dict) and (properties := schema.get("properties")):
        parents = (*parents, (schema, value))
        for name, item in value.items():
            if name in properties:
                yield from find_unknown_fields(properties[name], item, (*location, name), parents)
            else:
                yield UnknownField((*location, name), parents)
    elif isinstance(value, str) and value not in schema.get("enum", (value,)):
        yield UnknownField(location, parents, is_value=True)


def is_exported(obj: dict[str, Any]) -> bool:
    """Returns True if `obj` comes from an API server. That has checked its fields, so none of them is a typo."""
    metadata = obj.get("metadata")
    return isinstance(metadata, dict) and bool(metadata.get("uid") or metadata.get("resourceVersion"))


def _list_field_names(schema: JsonSchema) -> set[str]:
    """Returns the names of the fields of `schema` at every depth."""
    properties = schema.get("items", schema).get("properties", {})
    return set(properties).union(*map(_list_field_names, properties.values()))
