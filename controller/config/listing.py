"""What `moorage plugins` shows."""

import inspect
import json
from collections.abc import Sequence
from typing import Any

from pydantic_core import to_jsonable_python
from rich.table import Column, Table

from moorage.controller.config.arguments import overlaid, settable_args
from moorage.controller.config.catalog import Catalog
from moorage.controller.config.profiles import enabled_plugins
from moorage.controller.errors import UserError
from moorage.controller.escapes import printable
from moorage.framework import ConfigError, Profile
from moorage.framework.host import POINTS, points_of
from moorage.plugins.presets import PRESETS

Json = dict[str, Any]


def plugins_json() -> list[Json]:
    """Imports every installed plugin. One that cannot be loaded is listed with an `error`."""
    try:
        catalog, broken = Catalog(), []
    except ConfigError as error:
        raise UserError(str(error)) from error
    for name in catalog.installed:
        try:
            catalog.load(name)
        except ConfigError as error:
            broken.append({"name": name, "error": str(error)})
    loaded = [_plugin_json(name, plugin, catalog.origins[name]) for name, plugin in catalog.classes.items()]
    return sorted([*loaded, *broken], key=lambda entry: entry["name"].lower())


def profile_json(profile: Profile) -> Json:
    return {
        "schedulerName": profile.scheduler_name,
        "points": {point: list(profile.points[point]) for point in POINTS if profile.points.get(point)},
        "weights": {name: profile.weights.get(name, 1) for name in profile.points.get("score", ())},
        "args": {name: args for name in enabled_plugins(profile) if (args := _args_in(profile, name))},
    }


def plugins_table(entries: Sequence[Json]) -> Table:
    table = _table("NAME", "POINTS", "PRESETS", "ARGS")
    for plugin in entries:
        if "error" in plugin:
            table.add_row(plugin["name"], "(broken)", "", printable(plugin["error"]))
            continue
        args = (
            f"{a['name']} (required)" if a["required"] else _setting(a["name"], a["default"]) for a in plugin["args"]
        )
        table.add_row(plugin["name"], ", ".join(plugin["points"]), ", ".join(plugin["presets"]), "\n".join(args))
    return table


def profiles_table(entries: Sequence[Json]) -> Table:
    table = _table("PROFILE", "POINT", "PLUGIN", "WEIGHT", "ARGS")
    for profile in entries:
        for point, names in profile["points"].items():
            for name in names:
                weight = str(profile["weights"][name]) if point == "score" else ""
                args = "\n".join(_setting(*arg) for arg in profile["args"].get(name, {}).items())
                table.add_row(printable(profile["schedulerName"]), point, name, weight, args)
    return table


def _plugin_json(name: str, plugin: type, origin: str) -> Json:
    args = [
        {"name": key, "required": field.is_required()}
        | ({} if field.is_required() else {"default": _plain(field.get_default(call_default_factory=True))})
        for key, field in settable_args(plugin).items()
    ]
    return {
        "name": name,
        "summary": (inspect.getdoc(plugin) or inspect.getdoc(inspect.getmodule(plugin)) or "").partition("\n")[0],
        "origin": origin,
        "points": points_of(plugin),
        "args": args,
        "presets": [key for key, preset in PRESETS.items() if name in enabled_plugins(preset)],
    }


def _args_in(profile: Profile, name: str) -> Json:
    plugin = profile.registry[name]
    given, settable = overlaid(plugin, profile.args.get(name, {})), settable_args(plugin)
    return {key: _plain(value) for key, value in given.items() if key in settable}


def _plain(value: object) -> Any:
    return to_jsonable_python(value, by_alias=True, fallback=repr)


def _setting(name: str, value: object) -> str:
    return f"{name}={json.dumps(value)}"


def _table(*headers: str) -> Table:
    columns = (Column(header, overflow="fold", no_wrap=header in ("NAME", "PLUGIN")) for header in headers)
    return Table(*columns, box=None, pad_edge=False)
