"""The table of extension points, and the checks that a plugin's methods fit it."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType

from moorage.framework.events import ClusterEvent
from moorage.framework.extension.protocols import Plugin


class ConfigError(ValueError):
    """A profile or a plugin is set up wrongly. Raised at start, never while deciding."""


@dataclass(frozen=True, slots=True)
class Point:
    name: str
    """As spelt in a configuration file."""
    methods: tuple[str, ...]
    """A plugin serves the point if it has any of these. The fast form is listed first, and wins."""
    may_wait: bool = True
    added_first: bool = False
    """Whether a plugin enabled on top of a preset goes before the preset's, which would otherwise pre-empt it."""


POINTS = {
    point.name: point
    for point in (
        Point("preEnqueue", ("pre_enqueue",), may_wait=False),
        Point("queueSort", ("sort_key", "less"), may_wait=False, added_first=True),
        Point("plan", ("plan",)),
        Point("preFilter", ("pre_filter",)),
        Point("filter", ("filter_clusters", "filter")),
        Point("room", ("room_in_clusters", "room")),
        Point("postFilter", ("post_filter",)),
        Point("preScore", ("pre_score",)),
        Point("score", ("score_clusters", "score")),
        Point("select", ("select",), added_first=True),
        Point("assign", ("assign",), added_first=True),
        Point("reserve", ("reserve", "unreserve")),
        Point("permit", ("permit",)),
        Point("preBind", ("pre_bind",)),
        Point("bind", ("bind",), added_first=True),
        Point("postBind", ("post_bind",)),
    )
}
_MAY_WAIT = {name: point.may_wait for point in POINTS.values() for name in point.methods}
_COMPANIONS = (
    *("add_binding", "remove_binding", "normalize_score", "describe", "applies_to", "observe"),
    *("judge_running", "review_move", "hand_over"),
)


def points_of(plugin: object) -> list[str]:
    """The points that a plugin, or its class, can serve."""
    return [
        point.name
        for point in POINTS.values()
        if any(callable(getattr(plugin, method, None)) for method in point.methods)
    ]


def check_signatures(name: str, plugin: object) -> None:
    if not isinstance(events := getattr(plugin, "retry_on", ClusterEvent.NONE), ClusterEvent):
        raise ConfigError(f"plugin {name}: retry_on must be ClusterEvent flags joined with |, found {events!r}")
    for method_name in (*_MAY_WAIT, *_COMPANIONS):
        if not callable(method := getattr(plugin, method_name, None)):
            continue
        # Reading signatures is most of a scheduler's set-up, so each function of a class is judged once.
        if inspect.ismethod(method) and inspect.isfunction(method.__func__):
            problem = _function_problem(method_name, method.__func__)
        else:
            problem = _problem(method_name, method)
        if problem:
            raise ConfigError(f"plugin {name}: {problem}")


@functools.lru_cache(maxsize=1024)
def _function_problem(method_name: str, function: Callable[..., object]) -> str:
    return _problem(method_name, MethodType(function, object()))


def _problem(method_name: str, method: Callable[..., object]) -> str:
    parameters = [*inspect.signature(getattr(Plugin, method_name)).parameters]
    try:
        inspect.signature(method).bind(*parameters[1:])
    except TypeError:
        found = ", ".join(["self", *inspect.signature(method).parameters])
        return f"must have {method_name}({', '.join(parameters)}), found {method_name}({found})"
    if inspect.iscoroutinefunction(method) and not _MAY_WAIT.get(method_name):
        return f"{method_name} cannot be async, as nothing may wait there"
    return ""
