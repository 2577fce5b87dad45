"""Lays one entry of `profiles` over its preset."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from moorage.controller.config import kube
from moorage.controller.config.arguments import checked_args
from moorage.controller.config.catalog import Catalog
from moorage.controller.config.kube_args import translated_args
from moorage.controller.config.merge import EVERY, Switches, merged
from moorage.controller.config.schema import (
    KUBE_BEFORE_MULTI_POINT,
    MULTI_POINT,
    PluginConfig,
    PluginRef,
    ProfileConfig,
)
from moorage.controller.manifests.document import Location
from moorage.framework import ConfigError, Profile
from moorage.framework.api import InvalidObject
from moorage.framework.host import POINTS, points_of

Note = Callable[[Location, str], None]

_PREPARED_BY = {"filter": "preFilter", "score": "preScore"}
_ARGS_HEADER = ("apiVersion", "kind")


@contextmanager
def located(*location: str | int) -> Iterator[None]:
    """Blames whatever goes wrong in the block on this place in the file."""
    try:
        yield
    except ConfigError as error:
        raise InvalidObject(location, str(error)) from error
    except InvalidObject as error:
        raise InvalidObject((*location, *error.location), error.problem) from error


def enabled_plugins(profile: Profile) -> list[str]:
    return list(dict.fromkeys(name for names in profile.points.values() for name in names))


class ProfileReader:
    """Raises InvalidObject for a mistake, and tells `note` of whatever is allowed but may surprise."""

    def __init__(self, config: ProfileConfig, at: Location, api_version: str, catalog: Catalog, note: Note) -> None:
        self._config = config
        self._at = at
        self._keep_places = api_version in KUBE_BEFORE_MULTI_POINT
        self._catalog = catalog
        self._note = note

    def over(self, preset: Profile) -> Profile:
        # Enabled ones first: once a `module:Class` is loaded, the rest may call it by its name.
        enabled = {point: self._enabled(point) for point in self._config.plugins}
        switches = {point: Switches([*enabled[point]], self._disabled(point)) for point in enabled}
        switches = self._with_counterparts(switches)
        weights: dict[str, int] = {}
        # A weight under `score` outranks one under multiPoint.
        for point in (MULTI_POINT, "score"):
            foreign = {name: ref.weight for ref in self._foreign(point) for name in self._standing_in(ref, "score")}
            weights |= {name: n for each in (foreign, enabled.get(point, {})) for name, n in each.items() if n}
        points = {point: self._plugins_at(point, preset, switches) for point in POINTS}
        profile = replace(preset, points=points, weights={**preset.weights, **weights})
        self._note_unprepared(profile, enabled)
        args = self._args(profile)
        return replace(profile, registry={**preset.registry, **self._catalog.classes}, args=args)

    def _with_counterparts(self, switches: Mapping[str, Switches]) -> dict[str, Switches]:
        """Ours work at other points than the plugins that they stand in for, so they are enabled at all of theirs."""
        ours = [name for point in switches for ref in self._foreign(point) for name in self._counterparts(ref.name)]
        changed = {MULTI_POINT: Switches(), **switches}
        for point, own in changed.items():
            wanted = [name for ref in self._foreign(point) for name in self._standing_in(ref, point)]
            # At a single point, only what `disabled` took: enabling a plugin again would also move it to the front.
            added = ours if point == MULTI_POINT else [name for name in wanted if not own.spare([name])]
            changed[point] = Switches([*dict.fromkeys([*own.enabled, *added])], own.disabled)
        return changed

    def _foreign(self, point: str) -> list[PluginRef]:
        refs = self._config.plugins[point].enabled if point in self._config.plugins else ()
        return [ref for ref in refs if self._counterparts(ref.name)]

    def _counterparts(self, name: str) -> tuple[str, ...]:
        return () if name not in kube.COUNTERPARTS or self._catalog.knows(name) else kube.COUNTERPARTS[name]

    def _standing_in(self, ref: PluginRef, point: str) -> list[str]:
        names = [*self._counterparts(ref.name), *(["PrioritySort"] if ref.name in kube.QUEUE_SORTS else ())]
        return [name for name in names if point in points_of(self._catalog.classes[name])]

    def _plugins_at(self, point: str, preset: Profile, switches: Mapping[str, Switches]) -> list[str]:
        multi = switches.get(MULTI_POINT, Switches())
        able = [name for name in multi.enabled if point in points_of(self._catalog.classes[name])]
        return merged(
            POINTS[point],
            preset.points.get(point, ()),
            Switches(able, multi.disabled),
            switches.get(point, Switches()),
            keep_places=self._keep_places,
        )

    def _enabled(self, point: str) -> dict[str, int | None]:
        weights: dict[str, int | None] = {}
        for index, ref in enumerate(self._config.plugins[point].enabled):
            at = (*self._at, "plugins", point, "enabled", index)
            if self._counterparts(ref.name):
                continue
            with located(*at):
                name = self._serving(point, ref)
                if name in weights:
                    raise ConfigError(f"{name} is listed twice")
            weights[name] = ref.weight
            scores = point in (MULTI_POINT, "score") and "score" in points_of(self._catalog.classes[name])
            if ref.weight and not scores:
                self._note((*at, "weight"), "is ignored: only scores have weights.")
            elif ref.weight == 0 and scores:
                self._note((*at, "weight"), "0 counts as unset. To turn a plugin off, list it under `disabled`.")
        return weights

    def _serving(self, point: str, ref: PluginRef) -> str:
        if ref.name == EVERY:
            raise ConfigError(f"{EVERY!r} can only be disabled. Enable plugins by name.")
        if self._is_for_nodes(ref.name):
            raise ConfigError(f"{ref.name} is a plugin for nodes. `moorage plugins` lists those for clusters.")
        name = self._catalog.load(ref.name)
        served = points_of(self._catalog.classes[name])
        if point != MULTI_POINT and point not in served:
            raise ConfigError(f"{name} cannot serve {point}. It serves {', '.join(served)}.")
        return name

    def _disabled(self, point: str) -> list[str]:
        names: list[str] = []
        for index, ref in enumerate(self._config.plugins[point].disabled):
            at = (*self._at, "plugins", point, "disabled", index)
            if self._is_for_nodes(ref.name):
                self._note(at, f"is ignored: {ref.name} is a plugin for nodes.")
                continue
            with located(*at):
                names += self._counterparts(ref.name) or [
                    EVERY if ref.name == EVERY else self._catalog.name_of(ref.name)
                ]
        return names

    def _note_unprepared(self, profile: Profile, enabled: Mapping[str, Mapping[str, object]]) -> None:
        for point, earlier in _PREPARED_BY.items():
            refs = self._config.plugins[point].enabled if point in enabled else ()
            indexes = [index for index, ref in enumerate(refs) if not self._counterparts(ref.name)]
            for index, name in zip(indexes, enabled.get(point, ()), strict=True):
                if earlier in points_of(self._catalog.classes[name]) and name not in profile.points[earlier]:
                    advice = f"{name} also has a {earlier} step, which is off. multiPoint would enable both."
                    self._note((*self._at, "plugins", point, "enabled", index), advice)

    def _args(self, profile: Profile) -> dict[str, Mapping[str, Any]]:
        profile = self._with_translated_args(profile)
        args: dict[str, Mapping[str, Any]] = {}
        for index, entry in enumerate(self._config.plugin_config):
            at = (*self._at, "pluginConfig", index)
            if self._counterparts(entry.name):
                continue
            if self._is_for_nodes(entry.name):
                self._note(at, f"is ignored: {entry.name} is a plugin for nodes.")
                continue
            with located(*at, "name"):
                name = self._catalog.load(entry.name)
                if name in args:
                    raise ConfigError(f"{name} is listed twice. Put all its args in one entry.")
            with located(*at, "args"):
                inherited = profile.args.get(name, {})
                args[name] = checked_args(self._catalog.classes[name], inherited, self._own_args(entry, at))
            if name not in enabled_plugins(profile):
                self._note(at, f"has no effect, as {name} is not enabled. Add it under plugins.multiPoint.enabled.")
        return {**profile.args, **args}

    def _with_translated_args(self, profile: Profile) -> Profile:
        """Args that are given under our own names are laid over these."""
        layers = [kube.IMPLIED_ARGS.get(ref.name, {}) for point in self._config.plugins for ref in self._foreign(point)]
        for index, entry in enumerate(self._config.plugin_config):
            if self._counterparts(entry.name):
                at = (*self._at, "pluginConfig", index)
                layers.append(translated_args(entry.name, entry.args, partial(self._note_within, (*at, "args"))))
                if idle := [name for name in layers[-1] if name not in enabled_plugins(profile)]:
                    self._note(at, f"is taken as args of {idle[0]}, which is not enabled.")
        args = dict(profile.args)
        for name, given in (item for layer in layers for item in layer.items()):
            args[name] = checked_args(self._catalog.classes[name], args.get(name, {}), given)
        return replace(profile, args=args)

    def _note_within(self, at: Location, location: Location, text: str) -> None:
        self._note((*at, *location), text)

    def _own_args(self, entry: PluginConfig, at: Location) -> dict[str, Any]:
        ignored = [key for key in kube.IGNORED_ARGS.get(entry.name, ()) if key in entry.args]
        for key in ignored:
            self._note((*at, "args", key), "is ignored: every cluster is considered.")
        # kube-scheduler lets args carry a header, such as `kind: DefaultPreemptionArgs`.
        header = _ARGS_HEADER if entry.args.get("kind") == f"{entry.name}Args" else ()
        return {key: value for key, value in entry.args.items() if value is not None and key not in (*ignored, *header)}

    def _is_for_nodes(self, name: str) -> bool:
        return name in kube.NODE_PLUGINS and not self._catalog.knows(name)
