"""The args of kube-scheduler's plugins, and of those of scheduler-plugins, as args of ours.

These once loaded whatever they held, so what has no counterpart gets a warning and is never an error.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from moorage.controller.manifests.document import Location

Args = Mapping[str, Any]
_Note = Callable[[Location, str], None]

_STRATEGIES = ("LeastAllocated", "MostAllocated")
_ADVICE = {
    "permitWaitingTimeSeconds": "is ignored. Set scheduling.gang.timeoutSeconds, on the bindings or in a policy.",
    "ignoredResourceGroups": "is ignored. List each resource under ignoredResources.",
}


def translated_args(name: str, args: Args, note: _Note) -> dict[str, dict[str, Any]]:
    """By our plugin's name."""
    ours: dict[str, dict[str, Any]] = {}
    for key, value in args.items():
        found = list(_translated(name, key, value, note))
        for plugin, arg, setting in found:
            ours.setdefault(plugin, {})[arg] = setting
        if value and not found and key not in ("apiVersion", "kind"):
            note((key,), _ADVICE.get(key, "is ignored: nothing here corresponds to it."))
    return ours


def _translated(name: str, key: str, value: Any, note: _Note) -> Iterator[tuple[str, str, Any]]:
    match name, key, value:
        case "NodeResourcesFit", "ignoredResources", [*names] if all(isinstance(each, str) for each in names):
            yield "ResourceFit", "ignoredResources", names
        case "NodeResourcesFit", "scoringStrategy", {**scoring}:
            if weights := _weights(scoring.get("resources")):
                yield "FreeRoom", "resources", weights
            if scoring.get("type") in _STRATEGIES:
                yield "FreeRoom", "strategy", scoring["type"]
            elif scoring.get("type") == "RequestedToCapacityRatio" and (strategy := _slope(scoring)):
                note((key, "type"), f"is taken as FreeRoom's {strategy}: only the two ends of the shape count.")
                yield "FreeRoom", "strategy", strategy
            elif weights and scoring.get("type"):
                note((key, "type"), f"is ignored. Use {' or '.join(_STRATEGIES)}.")
        case "NodeResourcesLeastAllocated" | "NodeResourcesMostAllocated", "resources", _ if _weights(value):
            yield "FreeRoom", "resources", _weights(value)


def _weights(resources: Any) -> dict[str, int]:
    weights = {}
    for entry in resources if isinstance(resources, list) else ():
        match entry:
            case {"name": str(name)} if type(weight := entry.get("weight") or 1) is int and 1 <= weight <= 100:
                weights[name] = weight
            case _:
                return {}
    return weights


def _slope(scoring: object) -> str:
    match scoring:
        case {"requestedToCapacityRatio": {"shape": [{"score": int(first)}, *_, {"score": int(last)}]}} if (
            first != last
        ):
            return _STRATEGIES[last > first]
    return ""
