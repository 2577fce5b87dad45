"""From a path to documents: finding files, decoding them, and telling JSON from YAML."""

import codecs
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from moorage.controller.errors import UserError
from moorage.controller.manifests.document import Document, FileError
from moorage.controller.manifests.json_text import NotJsonError, json_documents
from moorage.controller.manifests.limits import MAX_FILE_BYTES, MIB
from moorage.controller.manifests.yaml_text import yaml_documents

STDIN = "-"
_ANY_DEPTH = "/**"
_SUFFIXES = (".yaml", ".yml", ".json")
_OPENS_LIKE_JSON = re.compile(r"\s*[{\[]")
_QUOTES_FIRST_KEY = re.compile(r'[\s{\[]+"')


def find_files(path: str, note: Callable[[str], None]) -> list[str]:
    """The path itself, or a folder's manifests in order of path: as kubectl finds them, or with `/**` at any depth."""
    folder = path.removesuffix(_ANY_DEPTH)
    if path == STDIN or not os.path.isdir(folder):  # noqa: PTH112 - Path("") would mean the current folder.
        return [path]
    anywhere = sorted(_manifests_under(folder))
    found = anywhere if folder != path else [file for file in anywhere if file.parent == Path(folder)]
    advice = f"To read its sub-folders too, give -f '{Path(folder)}{_ANY_DEPTH}'"
    if not found:
        problem = f"{path}: this folder holds no file ending in {', '.join(_SUFFIXES)}"
        raise UserError(f"{problem}. {advice}" if anywhere else problem)
    if len(found) < len(anywhere):
        note(f"{path}: only the files directly in it were read. {advice}")
    return [str(file) for file in found]


def _manifests_under(folder: str) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise _unreadable(error.filename, error)

    # Hidden entries are tools' own: .git, editors' lock files, the second copy inside a mounted ConfigMap.
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if name.lower().endswith(_SUFFIXES) and name[0] != ".")


def load_documents(path: str | Path) -> list[Document]:
    """The documents of one YAML or JSON file, or of `-`, as JSON values. Empty documents are left out."""
    source = source_name(path)
    return parse_documents(source, _decode(source, _read(source, path)))


def source_name(path: str | Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def parse_documents(source: str, text: str) -> list[Document]:
    if not _OPENS_LIKE_JSON.match(text):
        return yaml_documents(source, text)
    try:
        return json_documents(source, text)
    except NotJsonError as as_json:
        # YAML can open with a brace too, but does not pass for JSON this long; and it is far slower to read.
        if as_json.offset > MIB:
            raise
        try:
            return yaml_documents(source, text)
        except FileError:
            if _QUOTES_FIRST_KEY.match(text) and "\n---" not in text:
                raise as_json from None
            raise


def read_text(path: str, size: int) -> Iterator[str]:
    """A file of any length, `size` bytes at a time."""
    source, line = source_name(path), 1
    with _opened(source, path) as file:
        data = file.read(size)
        decoder = codecs.getincrementaldecoder(json.detect_encoding(data))()
        while data:
            following = file.read(size)
            try:
                text = decoder.decode(data, final=not following)
            except UnicodeDecodeError as error:
                raise _undecodable(source, line, error) from None
            yield _without_marks(text)
            data, line = following, line + text.count("\n")


@contextmanager
def _opened(source: str, path: str | Path) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise _unreadable(source, error) from None


def _read(source: str, path: str | Path) -> bytes:
    with _opened(source, path) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{source}: larger than the limit of {MAX_FILE_BYTES // MIB} MiB. Split it into several files.")
    return data


def _unreadable(source: str, error: OSError) -> UserError:
    return UserError(f"{source}: cannot be read: {error.strerror}")


def _decode(source: str, data: bytes) -> str:
    try:
        return _without_marks(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        raise _undecodable(source, 1, error) from None


def _undecodable(source: str, first_line: int, error: UnicodeDecodeError) -> FileError:
    line = first_line + error.object[: error.start].decode(error.encoding, "replace").count("\n")
    return FileError(source, line, f"not valid {error.encoding.upper()} text. Save the file as UTF-8.")


def _without_marks(text: str) -> str:
    """Files joined with `cat` keep their byte order marks."""
    return text.replace("\n\ufeff", "\n")
