"""A model's JSON Schema, in the structural form that a CRD needs."""

import ast
import dataclasses
import inspect
import itertools
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from moorage.framework.api.model import json_name

JsonSchema = dict[str, Any]


def structural_schema(model: type, *, described: bool = True) -> JsonSchema:
    """The schema of a kind, with nothing referenced. Descriptions are read from the source, which takes a while."""
    schema = TypeAdapter(model).json_schema(schema_generator=_Described if described else _Structural)
    definitions = schema.pop("$defs")
    # The server owns metadata, and refuses a CRD that says more about it.
    schema["properties"]["metadata"] = {"type": "object"}
    return _inline(schema, definitions)


class _Structural(GenerateJsonSchema):
    """Leaves out Python's defaults and the parser's bounds: the server enforces only what `Schema(...)` states."""

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchema:
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchema:
        return self.generate_inner(schema["schema"])

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchema:
        return {"type": "integer"}


class _Described(_Structural):
    def dataclass_schema(self, schema: core_schema.DataclassSchema) -> JsonSchema:
        generated = super().dataclass_schema(schema)
        for cls in filter(dataclasses.is_dataclass, schema["cls"].__mro__):
            for name, text in _field_docstrings(inspect.getsource(cls)).items():
                generated["properties"][json_name(name)]["description"] = text
        return generated


def _field_docstrings(class_source: str) -> dict[str, str]:
    (definition,) = ast.parse(class_source).body
    found = {}
    for statements in itertools.pairwise(ast.iter_child_nodes(definition)):
        match statements:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                found[name] = " ".join(text.split())
    return found


def _inline(schema: JsonSchema, definitions: dict[str, JsonSchema]) -> JsonSchema:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    if schema.get("additionalProperties") is True:
        schema = schema | {"additionalProperties": None, "x-kubernetes-preserve-unknown-fields": True}
    nested = ("items", "additionalProperties")
    inlined = {key: schema[key] for key in sorted(schema.keys() - {"$ref", "title", "properties", *nested})}
    inlined |= {key: _inline(schema[key], definitions) for key in nested if schema.get(key)}
    if "properties" in schema:
        inlined["properties"] = {name: _inline(child, definitions) for name, child in schema["properties"].items()}
    return inlined
