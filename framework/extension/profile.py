"""Which plugins decide the bindings of one scheduler name."""

import difflib
import functools
import inspect
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from moorage.framework.api import format_location
from moorage.framework.extension.handle import Handle
from moorage.framework.extension.points import POINTS, ConfigError, check_signatures, points_of
from moorage.framework.objects.binding import DEFAULT_SCHEDULER

Registry = Mapping[str, type]
"""Plugin classes by name."""


class PluginArgs(BaseModel):
    """A base for a plugin's `Args`: camelCase in files, and a misspelt key is an error."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, extra="forbid", frozen=True, defer_build=True
    )


@dataclass(frozen=True, kw_only=True)
class Profile:
    scheduler_name: str = DEFAULT_SCHEDULER
    registry: Registry = field(default_factory=dict)
    points: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The plugins at each point, in order."""
    weights: Mapping[str, int] = field(default_factory=dict)
    args: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    percentage_to_score: int = 100

    def with_plugin(self, plugin: type, *, weight: int | None = None, args: Mapping[str, Any] | None = None) -> Profile:
        """Enables a plugin at every point that it can serve. There is one queue, so a QueueSort replaces the last."""
        name = getattr(plugin, "name", plugin.__name__)
        points = dict(self.points)
        if not points_of(plugin):
            raise ConfigError(f"plugin {name}: has the method of no extension point")
        for point in points_of(plugin):
            others = [] if point == "queueSort" else list(points.get(point, ()))
            if name not in others:
                points[point] = [name, *others] if POINTS[point].added_first else [*others, name]
        weights = self.weights if weight is None else {**self.weights, name: weight}
        profile = replace(self, registry={**self.registry, name: plugin}, points=points, weights=weights)
        return profile.with_args(name, args) if args else profile

    def without_plugin(self, name: str) -> Profile:
        return replace(self, points={point: [n for n in names if n != name] for point, names in self.points.items()})

    def with_args(self, name: str, args: Mapping[str, Any]) -> Profile:
        """Lays args over those that the plugin already has."""
        return replace(self, args={**self.args, name: {**self.args.get(name, {}), **args}})


def suggest(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(sorted(known)) or 'none'}."


def validated_args(name: str, plugin: type, given: Mapping[str, Any]) -> BaseModel | None:
    model: type[BaseModel] | None = getattr(plugin, "Args", None)
    if model is None:
        if given:
            raise ConfigError(f"plugin {name}: takes no args, found {', '.join(given)}")
        return None
    try:
        return model.model_validate(given)
    except ValidationError as errors:
        error = errors.errors()[0]
        advice = ""
        if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
            advice = ". " + suggest(str(error["loc"][0]), [f.alias or key for key, f in model.model_fields.items()])
        raise ConfigError(
            f"plugin {name}: {format_location(('args', *error['loc']))}: {error['msg']}{advice}"
        ) from None


@functools.lru_cache(maxsize=256)
def _parameters_of(factory: type) -> Collection[str]:
    return frozenset(inspect.signature(factory).parameters)


def build_plugin(name: str, profile: Profile, handle: Handle) -> object:
    if name not in profile.registry:
        raise ConfigError(f"no plugin is named {name!r}. {suggest(name, profile.registry)}")
    factory = profile.registry[name]
    offered = {"args": validated_args(name, factory, profile.args.get(name, {})), "handle": handle}
    wanted = _parameters_of(factory)
    try:
        plugin = factory(**{key: value for key, value in offered.items() if key in wanted})
    except Exception as error:
        raise ConfigError(f"plugin {name}: could not be built from `args` and `handle`: {error}") from error
    check_signatures(name, plugin)
    return plugin
