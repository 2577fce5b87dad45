"""Objects with every field set, made from a schema."""

import json

import pytest

from tests.repo import ROOT

KARMADA = ROOT.parent / "shared" / "karmada"
KARMADA_KINDS = ("Cluster", "ResourceBinding", "ClusterResourceBinding")
needs_karmada = pytest.mark.skipif(not KARMADA.is_dir(), reason="Karmada's CRD schemas are not in ../shared/karmada")


def schema_of(crd):
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


def karmada_crd(kind):
    return json.loads((KARMADA / f"{kind.plural}.crd.json").read_text())


def populated(kind, schema):
    metadata = {"name": "full"} | ({"namespace": "default"} if kind.namespaced else {})
    return _sample(schema) | {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata}


def _sample(schema):
    """Never a default value, so that a field that is lost cannot pass for one that was left out."""
    if "enum" in schema:
        return next(value for value in schema["enum"] if value != schema.get("default"))
    if "properties" in schema:
        return {name: _sample(child) for name, child in schema["properties"].items()}
    match schema.get("type"):
        case "object":
            return {"key": _sample(schema.get("additionalProperties", {}))}
        case "array":
            return [_sample(schema["items"])]
        case "string":
            return "2026-01-31T12:00:00Z" if schema.get("format") == "date-time" else "Text"
    return {"integer": 7, "boolean": True, None: "1500m"}[schema.get("type")]
