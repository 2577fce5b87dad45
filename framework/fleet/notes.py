"""The bindings' notes, by name."""

from collections.abc import Mapping

from moorage.framework.objects.record import NOTHING


class Notes:
    def __init__(self) -> None:
        self._names: dict[str, tuple[str, ...]] = {}
        self._values: dict[str, dict[str, str]] = {}

    def by_name(self, name: str) -> Mapping[str, str]:
        return self._values.get(name, NOTHING)

    def put(self, key: str, notes: Mapping[str, str]) -> None:
        for name in self._names.pop(key, ()):
            del self._values[name][key]
            if not self._values[name]:
                del self._values[name]
        if notes:
            self._names[key] = tuple(notes)
            for name, value in notes.items():
                self._values.setdefault(name, {})[key] = value
