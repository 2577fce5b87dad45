"""Adds the file's extenders to a profile, as plugins."""

from collections.abc import Sequence
from dataclasses import replace

from moorage.controller.config.arguments import arg_fields, overlaid
from moorage.controller.config.profiles import Note, located
from moorage.controller.extenders.config import ExtenderConfig
from moorage.controller.extenders.extender import Extender
from moorage.controller.extenders.plugin import ExtenderPlugin
from moorage.framework import Profile
from moorage.framework.api import InvalidObject
from moorage.framework.host import POINTS, validated_args


def build_extenders(configs: Sequence[ExtenderConfig]) -> list[Extender]:
    binders = [index for index, config in enumerate(configs) if config.bind_verb]
    if len(binders) > 1:
        problem = f"only one extender may bind, and extenders[{binders[0]}] does"
        raise InvalidObject(("extenders", binders[1], "bindVerb"), problem)
    extenders = []
    for index, config in enumerate(configs):
        with located("extenders", index, "tlsConfig"):
            extenders.append(Extender(f"Extender{index}", config))
    return extenders


def with_extenders(profile: Profile, extenders: Sequence[Extender], note: Note) -> Profile:
    for index, extender in enumerate(extenders):
        config = extender.config
        profile = _with_plugin(profile, extender)
        if config.preempt_verb:
            profile = _adding_to_arg(profile, "postFilter", "reviewers", [extender.review])
        if ignored := [resource.name for resource in config.managed_resources if resource.ignored_by_scheduler]:
            if not _takers(profile, "room", "ignored_resources"):
                problem = f"no room plugin of profile {profile.scheduler_name} can ignore {', '.join(ignored)}"
                note(("extenders", index, "managedResources"), problem)
            profile = _adding_to_arg(profile, "room", "ignored_resources", ignored)
    return profile


def _with_plugin(profile: Profile, extender: Extender) -> Profile:
    config, name = extender.config, extender.name
    verbs = {"filter": config.filter_verb, "score": config.prioritize_verb, "bind": config.bind_verb}
    points = dict(profile.points)
    for point in ("preFilter", *(point for point, verb in verbs.items() if verb)):
        others = points.get(point, ())
        points[point] = [name, *others] if POINTS[point].added_first else [*others, name]
    return replace(
        profile,
        registry={**profile.registry, name: ExtenderPlugin},
        points=points,
        weights={**profile.weights, name: config.weight} if config.prioritize_verb else profile.weights,
        args={**profile.args, name: {"extender": extender}},
    )


def _takers(profile: Profile, point: str, arg: str) -> list[str]:
    return [name for name in profile.points.get(point, ()) if arg in arg_fields(profile.registry[name])]


def _adding_to_arg(profile: Profile, point: str, arg: str, values: Sequence[object]) -> Profile:
    """Appends to a list in the args of each plugin at the point that has one by that name."""
    args = dict(profile.args)
    for name in _takers(profile, point, arg):
        plugin, given = profile.registry[name], args.get(name, {})
        held = getattr(validated_args(name, plugin, given), arg)
        args[name] = overlaid(plugin, given, {arg: (*held, *values)})
    return replace(profile, args=args)
