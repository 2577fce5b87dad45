"""Finds plugin classes by name. Other people's code is imported only once it is asked for."""

from functools import cached_property
from importlib.metadata import EntryPoint, entry_points

from moorage.controller.config.registry import EXTRA_PLUGINS
from moorage.framework import ConfigError
from moorage.framework.host import points_of, suggest
from moorage.plugins.presets import BUILT_IN

GROUP = "moorage.plugins"


class Catalog:
    def __init__(self) -> None:
        self.classes: dict[str, type] = dict(BUILT_IN)
        """Those loaded so far, by the name that they go by in a profile."""
        self.origins = dict.fromkeys(BUILT_IN, "built in")
        self._aliases: dict[str, str] = {}
        for plugin in EXTRA_PLUGINS.get():
            name = getattr(plugin, "__name__", type(plugin).__name__)
            self._add(plugin, name, f"{name} (given to moorage.main)")

    @cached_property
    def installed(self) -> dict[str, list[EntryPoint]]:
        found: dict[str, list[EntryPoint]] = {}
        for entry in entry_points(group=GROUP):
            found.setdefault(entry.name, []).append(entry)
        return found

    def knows(self, reference: str) -> bool:
        return ":" in reference or reference in self.classes or reference in self.installed

    def load(self, reference: str) -> str:
        """Takes a plugin's name, an entry point's name or `module:Class`, and returns its key in `classes`."""
        if reference in self.classes:
            return reference
        if reference not in self._aliases:
            entry = self._entry_point(reference)
            try:
                plugin = entry.load()
            except (Exception, SystemExit) as error:
                advice = "Is its package installed beside moorage?" if isinstance(error, ImportError) else ""
                problem = f"cannot load {_origin(entry)}: {type(error).__name__}: {error}. {advice}"
                raise ConfigError(problem.rstrip()) from error
            self._aliases[reference] = self._add(plugin, entry.name, _origin(entry))
        return self._aliases[reference]

    def name_of(self, reference: str) -> str:
        """As `load`, but leaves an installed plugin unloaded, so that a broken one can still be disabled."""
        if reference not in self.classes and reference in self.installed:
            return self._aliases.get(reference, reference)
        return self.load(reference)

    def _entry_point(self, reference: str) -> EntryPoint:
        module, colon, attribute = reference.partition(":")
        if colon and all(part.isidentifier() for part in f"{module}.{attribute}".split(".")):
            return EntryPoint(attribute.rpartition(".")[2], reference, GROUP)
        if colon or ("." in reference and reference not in self.installed):
            raise ConfigError(f"a class is named as package.module:Class, found {reference!r}")
        entries = self.installed.get(reference)
        if not entries:
            advice = suggest(reference, {*self.classes, *self.installed})
            raise ConfigError(f"no plugin is named {reference!r}. {advice}")
        if len({entry.value for entry in entries}) > 1:
            rivals = " and ".join(sorted(map(_origin, entries)))
            raise ConfigError(f"{rivals} are both installed as {reference!r}. Name the one you want as module:Class.")
        return entries[0]

    def _add(self, plugin: object, default_name: str, origin: str) -> str:
        if not isinstance(plugin, type):
            raise ConfigError(f"{origin} must be a class, found an object of type {type(plugin).__name__}")
        if not points_of(plugin):
            raise ConfigError(f"{origin} has the method of no extension point, such as `filter` or `score`")
        name = getattr(plugin, "name", default_name)
        if not isinstance(name, str) or not name:
            raise ConfigError(f"{origin}: its `name` must be a string, found {name!r}")
        if self.classes.setdefault(name, plugin) is not plugin:
            raise ConfigError(f"{origin}: the name {name!r} is taken ({self.origins[name]}). Give it another `name`.")
        self.origins.setdefault(name, origin)
        return name


def _origin(entry: EntryPoint) -> str:
    return f"{entry.value} ({entry.dist.name} {entry.dist.version})" if entry.dist else entry.value
