"""`moorage plugins`."""

import json
from typing import Annotated, Literal

import typer

from moorage.controller.cli.options import Config, Mode, Preset


def plugins(
    config: Config = None,
    preset: Preset = None,
    mode: Mode = "auto",
    output: Annotated[Literal["table", "json"], typer.Option("--output", "-o", help="The format.")] = "table",
) -> None:
    """List the plugins with their points and args. With --config, --preset or --mode, show what would run."""
    from rich.console import Console

    from moorage.controller.config import listing
    from moorage.controller.modes.mode import STANDALONE, mode_named

    if config or preset or mode_named(mode):
        profiles = (mode_named(mode) or STANDALONE).configuration(config, preset).profiles
        key, entries, table = "profiles", list(map(listing.profile_json, profiles)), listing.profiles_table
    else:
        key, entries, table = "plugins", listing.plugins_json(), listing.plugins_table
    if output == "json":
        typer.echo(json.dumps({key: entries}, indent=2))
    else:
        console = Console(markup=False, highlight=False, emoji=False)
        # Down a pipe, a row stays on one line for grep.
        console.width = console.width if console.is_terminal else 200
        console.print(table(entries))
