"""Objects as JSON or YAML that kubectl reads back, written an item at a time so that it is never held whole."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import orjson
import yaml

from moorage.controller.escapes import printable_json
from moorage.controller.manifests.yaml_scalars import needs_quotes

Json = dict[str, Any]

LIST = {"apiVersion": "v1", "kind": "List"}


def write_objects(out: BinaryIO, form: str, objects: Iterable[Json]) -> None:
    """As YAML documents, or in JSON as a v1 List."""
    if form == "json":
        _write_json(out, LIST, "items", objects)
    else:
        out.writelines(b"---\n" + _yaml(obj) for obj in objects)


def write_listing(out: BinaryIO, form: str, header: Json, field: str, items: Iterable[Json]) -> None:
    """One object: the header, with the items under `field`."""
    (_write_json if form == "json" else _write_yaml)(out, header, field, items)


def _write_json(out: BinaryIO, header: Json, field: str, items: Iterable[Json]) -> None:
    opening, _, closing = orjson.dumps(header | {field: []}, option=orjson.OPT_INDENT_2).rpartition(b"]")
    out.write(opening)
    separator = b""
    for item in items:
        text = printable_json(orjson.dumps(item, option=orjson.OPT_INDENT_2).decode())
        out.write(separator + f"\n{text}".replace("\n", "\n    ").encode())
        separator = b","
    out.write((b"\n  ]" if separator else b"]") + closing + b"\n")


def _write_yaml(out: BinaryIO, header: Json, field: str, items: Iterable[Json]) -> None:
    out.write(_yaml(header) + f"{field}:".encode())
    started = False
    for item in items:
        out.write((b"" if started else b"\n") + _yaml([item]))
        started = True
    out.write(b"" if started else b" []\n")


class _Dumper(yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper):  # type: ignore[misc]
    """Also quotes what only kubectl would take for a number or a boolean, such as `1e3` and `y`."""


def _text(dumper: yaml.representer.SafeRepresenter, text: str) -> yaml.Node:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"' if needs_quotes(text) else None)


_Dumper.add_representer(str, _text)


def _yaml(value: Any) -> bytes:
    # Through JSON, so that shared values are written out instead of aliased.
    plain = orjson.loads(orjson.dumps(value))
    return yaml.dump(plain, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30, encoding="utf-8")
