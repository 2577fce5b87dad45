"""Every binding by key, with the indexes that plugins ask for."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

from moorage.framework.fleet.callbacks import Guard, OnFault
from moorage.framework.objects.binding import Binding


class Index:
    def __init__(
        self, bindings: dict[str, Binding], values_of: Callable[[Binding], Iterable[Hashable]], on_fault: OnFault
    ) -> None:
        """A binding that `values_of` fails on is filed under nothing."""
        self._bindings = bindings
        self._values_of = Guard(values_of, "index", on_fault)
        self._keys: dict[Hashable, set[str]] = {}
        self._pairs: dict[Hashable, dict[Hashable, int]] = {}
        # Remembered, as `values_of` may answer otherwise when it is asked again.
        self._values: dict[str, tuple[Hashable, ...]] = {}
        for key, binding in bindings.items():
            self.refile(key, binding)

    def __getitem__(self, value: Hashable) -> list[Binding]:
        keys = self._keys.get(value)
        return [self._bindings[key] for key in sorted(keys) if key in self._bindings] if keys else []

    def counts(self, first: Hashable) -> Mapping[Any, int]:
        return MappingProxyType(self._pairs.get(first, {}))

    def refile(self, key: str, binding: Binding | None) -> None:
        for value in self._values.pop(key, ()):
            self._keys[value].discard(key)
            self._recount(value)
            if not self._keys[value]:
                del self._keys[value]
        if binding and (values := self._values_of.ask(binding, set, key)):
            self._values[key] = tuple(values)
            for value in values:
                self._keys.setdefault(value, set()).add(key)
                self._recount(value)

    def _recount(self, value: Hashable) -> None:
        if isinstance(value, tuple) and len(value) == 2:
            first, second = value
            counts = self._pairs.setdefault(first, {})
            counts[second] = len(self._keys[value])
            if not counts[second]:
                del counts[second]
            if not counts:
                del self._pairs[first]


class BindingCache:
    def __init__(self, on_fault: OnFault) -> None:
        self.bindings: dict[str, Binding] = {}
        self._indexes: list[Index] = []
        self._on_fault = on_fault

    def index(self, values_of: Callable[[Binding], Iterable[Hashable]]) -> Index:
        self._indexes.append(Index(self.bindings, values_of, self._on_fault))
        return self._indexes[-1]

    def put(self, binding: Binding) -> None:
        self.bindings[binding.key] = binding
        for index in self._indexes:
            index.refile(binding.key, binding)

    def remove(self, key: str) -> None:
        del self.bindings[key]
        for index in self._indexes:
            index.refile(key, None)
