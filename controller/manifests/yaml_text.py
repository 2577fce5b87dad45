"""YAML files, built straight from the parser's events.

PyYAML's loaders recurse without a limit and let a repeated key pass, and their node tree is many times the size of
the values. From events, every limit is checked as the text goes by.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson
import yaml

from moorage.controller.manifests.document import Document, FileError, Location, line_at
from moorage.controller.manifests.limits import (
    MAX_ALIAS_BYTES,
    MAX_DEPTH,
    MAX_OBJECT_BYTES,
    MIB,
    TOO_DEEP,
    TOO_LARGE,
    TOO_MANY_VALUES,
    VALUE_BYTES,
    is_object,
)
from moorage.controller.manifests.yaml_scalars import key_text, scalar_value

_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
# As JSON, every key and value takes two bytes or more.
_MAX_VALUES = MAX_OBJECT_BYTES // 2


def _events(text: str) -> Iterator[Any]:
    return iter(_LOADER(text).get_event, None)


def yaml_documents(source: str, text: str) -> list[Document]:
    builder = _Builder(_events(text))
    try:
        values = list(builder.documents())
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(source, text, error) from None
    except yaml.reader.ReaderError as error:
        line = line_at(text, text.find(chr(error.character)))
        raise FileError(source, line, f"not valid YAML: {error.reason}. Is this a text file?") from None
    except ValueError as error:
        raise FileError(source, builder.event.start_mark.line + 1, str(error)) from None
    return [
        Document(source, value, functools.partial(_line, text, index))
        for index, value in enumerate(values)
        if value is not None
    ]


def _syntax_error(source: str, text: str, error: yaml.MarkedYAMLError) -> FileError:
    line = error.problem_mark.line if error.problem_mark else 0
    problem = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        problem += f" ({error.context} from line {error.context_mark.line + 1})"
    if error.problem_mark and text.startswith("\t", error.problem_mark.index):
        problem += ". Indent with spaces, not tabs."
    elif error.problem_mark and text.startswith("```", error.problem_mark.index):
        problem += ". Remove the Markdown fence."
    elif (offset := text.find("\xa0")) >= 0 and line - 1 <= line_at(text, offset) <= line + 1:
        problem += f". Line {line_at(text, offset)} has a no-break space (U+00A0). Replace it with a plain one."
    return FileError(source, line + 1, problem)


@dataclass(slots=True)
class _Anchored:
    value: Any
    size: int
    height: int
    values: int


@dataclass(slots=True)
class _Builder:
    """Raises ValueError about `event`, the last one read."""

    events: Iterator[Any]
    event: Any = None
    anchors: dict[str, _Anchored] = field(default_factory=dict)
    size: int = 0
    aliased_size: int = 0
    deepest: int = 0
    values: int = 0
    values_in_objects: int = 0
    object_depth: int = 1
    """Of a mapping that is a document, or an item of the innermost List."""
    object_event: Any = None
    """The start of the innermost such mapping."""

    def documents(self) -> Iterator[Any]:
        for event in self.events:
            if type(event) is yaml.DocumentStartEvent:
                self.anchors.clear()
                yield self._value(next(self.events), 0)

    def _value(self, event: Any, depth: int) -> Any:
        self.event = event
        if type(event) is yaml.AliasEvent:
            return self._alias(str(event.anchor), depth)
        if self._too_many_with(1):
            self.event = self.object_event or event
            raise ValueError(TOO_MANY_VALUES)
        if event.anchor is None:
            return self._literal(event, depth)
        size_before, deepest_before, self.deepest = self.size, self.deepest, depth
        values_before, value = self.values, self._literal(event, depth)
        self.anchors[event.anchor] = _Anchored(
            value, self.size - size_before, self.deepest - depth, self.values - values_before
        )
        self.deepest = max(self.deepest, deepest_before)
        return value

    def _literal(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.ScalarEvent:
            self.size += VALUE_BYTES + len(event.value)
            return scalar_value(event)
        self.size += VALUE_BYTES
        self._reach(depth + 1)
        return self._mapping(depth + 1) if type(event) is yaml.MappingStartEvent else self._sequence(depth + 1)

    def _too_many_with(self, values: int) -> bool:
        self.values += values
        return self.values - self.values_in_objects > _MAX_VALUES

    def _reach(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        self.deepest = max(self.deepest, depth)

    def _sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := next(self.events)) is not yaml.SequenceEndEvent:
            items.append(self._value(event, depth))
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        written = set()
        outer = self.object_event
        if may_be_object := depth == self.object_depth:
            self.object_event = self.event
        while type(event := next(self.events)) is not yaml.MappingEndEvent:
            key = key_text(self._value(event, depth))
            if key == "<<" and type(event) is yaml.ScalarEvent and not event.style:
                _merge(mapping, self._value(next(self.events), depth))
                continue
            if key in written:
                hint = "Is a `---` missing between two objects?" if depth == 1 else "Keep one of them."
                raise ValueError(f"duplicate key {key!r}. {hint}")
            written.add(key)
            self.object_depth += (step := 2 * (may_be_object and key == "items"))
            mapping[key] = self._value(next(self.events), depth)
            self.object_depth -= step
        self.object_event = outer
        if may_be_object and is_object(mapping):
            self.values_in_objects = self.values
        return mapping

    def _alias(self, name: str, depth: int) -> Any:
        if name not in self.anchors:
            raise ValueError(f"the alias *{name} needs a complete anchor &{name} before it, in the same document")
        anchored = self.anchors[name]
        self._reach(depth + anchored.height)
        self.size += anchored.size
        self.aliased_size += anchored.size
        if self.aliased_size > MAX_ALIAS_BYTES:
            raise ValueError(f"aliases expand to more than the limit of {MAX_ALIAS_BYTES // MIB} MiB")
        if self._too_many_with(anchored.values + 1):
            raise ValueError(f"aliases expand this object {TOO_LARGE}")
        # A copy, because defaults are filled in later and must not show through in another object.
        return orjson.loads(orjson.dumps(anchored.value))


def _merge(mapping: dict[str, Any], merged: Any) -> None:
    """As in kubectl, `<<` overrides the keys above it, and the first of a list overrides the rest."""
    for source in reversed(merged) if isinstance(merged, list) else [merged]:
        if not isinstance(source, dict):
            raise ValueError("`<<` merges a mapping, or a list of mappings")
        mapping.update(source)


def _line(text: str, document: int, location: Location) -> int:
    events = _events(text)
    starts = (event for event in events if type(event) is yaml.DocumentStartEvent)
    for _ in range(document + 1):
        next(starts)
    marked = value = next(events)
    for step in location:
        found = next(((first, child) for key, first, child in _children(events, value) if key == step), None)
        if found is None:
            break
        marked, value = found
    return int(marked.start_mark.line) + 1


def _children(events: Iterator[Any], parent: Any) -> Iterator[tuple[str | int | None, Any, Any]]:
    """Each child's key, its first event and its value's. Stopping early leaves `events` inside that value."""
    if not isinstance(parent, yaml.CollectionStartEvent):
        return
    index = 0
    while not isinstance(first := next(events), yaml.CollectionEndEvent):
        if isinstance(parent, yaml.MappingStartEvent):
            value = next(events)
            yield key_text(scalar_value(first)) if isinstance(first, yaml.ScalarEvent) else None, first, value
        else:
            value = first
            yield index, first, value
        unclosed = int(isinstance(value, yaml.CollectionStartEvent))
        while unclosed:
            event = next(events)
            unclosed += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        index += 1
