"""The objects of a file that may be too large to hold: kubectl prints gigabytes for the pods of a large cluster.

The text is cut between two items of a List, and each piece is made a List again and read like any other file.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from moorage.controller.errors import UserError
from moorage.controller.manifests.checks import refusal
from moorage.controller.manifests.document import Document, FileError, Location
from moorage.controller.manifests.limits import MAX_FILE_BYTES, MIB
from moorage.controller.manifests.recognise import type_of
from moorage.controller.manifests.sources import parse_documents, read_text, source_name
from moorage.framework.api import InvalidObject

_PIECE = 4 * MIB
_OVERLAP = 1000
# As PyYAML writes it. kubectl writes none, and a cut would part it from its aliases.
_FIRST_ANCHOR = " &id001"
_CUT_SHORT = "It seems to be cut short: make it again."


class _Syntax(NamedTuple):
    between_items: re.Pattern[str]
    opening: str
    closing: str


# Of the objects in any list of a Node or a Pod, none has `metadata`.
_JSON = _Syntax(re.compile(r',(?=\s*\{(\s*"(apiVersion|kind)":\s*"\w+",)*\s*"metadata")'), '{"items":[', "]}")
_YAML = _Syntax(re.compile(r"\n(?=- )"), "items:\n", "")
_OPENS_AS_JSON = re.compile(r'\s*\{\s*"')


class Item(NamedTuple):
    kind: str
    value: dict[str, Any]
    document: Document
    place: Location


def read_items(path: str) -> Iterator[Item]:
    """Each object, in a List or alone. Raises UserError, at the latest when the file proves not to be whole."""
    source, header = source_name(path), dict[str, Any]()
    for documents, goes_on in _pieces(source, path):
        for document in documents:
            obj = document.value
            if not (isinstance(obj, dict) and "items" in obj):
                yield _item(document, (), obj)
                continue
            items, header = obj["items"] or [], header | obj
            if not isinstance(items, list):
                raise document.error(("items",), refusal("must be a list", items).problem)
            kind = str(header.get("kind", ""))
            is_open = goes_on and document is documents[-1]
            if not (is_open or kind.endswith("List")):
                raise UserError(f"{source}: its items are not followed by `kind: List`. {_CUT_SHORT}")
            if isinstance(meta := header.get("metadata"), dict) and meta.get("continue"):
                raise UserError(f"{source}: this is only one page of a list. Use kubectl get, which prints them all.")
            # In a list of one kind, such as NodeList, the items may leave their type out.
            usual = {"apiVersion": header.get("apiVersion"), "kind": kind.removesuffix("List")}
            for index, item in enumerate(items):
                yield _item(document, ("items", index), usual | item if isinstance(item, dict) else item)
            header = header if is_open else {}


def _item(document: Document, place: Location, obj: Any) -> Item:
    try:
        api_version, kind = type_of(obj)
    except InvalidObject as error:
        raise document.error((*place, *error.location), error.problem) from None
    return Item(kind if api_version == "v1" else f"{kind} ({api_version})", obj, document, place)


def _pieces(source: str, path: str) -> Iterator[tuple[list[Document], bool]]:
    """The documents of each piece, and whether the last of them goes on in the next."""
    text, lines, syntax = "", 0, None
    for more in read_text(path, _PIECE):
        searched, text = max(_PIECE, len(text) - _OVERLAP), text + more
        syntax = syntax or (_JSON if _OPENS_AS_JSON.match(text) else _YAML)
        while (cut := syntax.between_items.search(text, searched)) and _FIRST_ANCHOR not in text:
            piece, text, searched = text[: cut.start()], syntax.opening + text[cut.end() :], _PIECE
            yield _parsed(source, piece + (syntax.closing or "\n"), lines), True
            lines += piece.count("\n")
        if len(text) > MAX_FILE_BYTES:
            raise UserError(f"{source}: past {MAX_FILE_BYTES // MIB} MiB, it must be one List as kubectl prints it.")
    try:
        yield _parsed(source, text, lines), False
    except FileError as error:
        is_cut = text.count("{") > text.count("}") if syntax is _JSON else "items:" in text and "\nkind:" not in text
        raise (UserError(f"{str(error).rstrip('.')}. {_CUT_SHORT}") if is_cut else error) from None


def _parsed(source: str, text: str, lines_before: int) -> list[Document]:
    def in_the_file(document: Document) -> Document:
        return Document(source, document.value, lambda location: lines_before + document.line(location))

    try:
        return [*map(in_the_file, parse_documents(source, text))]
    except FileError:
        parse_documents(source, "\n" * lines_before + text)  # Fails again, and names the lines of the whole file.
        raise
