"""The subcommands. Each imports what it needs only when it runs, so `--help` is quick."""

from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from moorage.controller.cli import (
    argocd,
    bind,
    collect,
    crds,
    daytwo,
    demo,
    explain,
    join,
    plugins,
    render,
    run,
    simulate,
)


def _with_plain_switches(parameters: list[Any]) -> list[Any]:
    """typer's help would show a switch as `--live <bool>`, though it takes no value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Group(TyperGroup):
    """Answers --version and --help itself. typer takes twice as long, since it loads pydantic or rich for them."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_switches(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args:
            typer.echo(ctx.get_help())
            raise typer.Exit(2)
        if args[0] == "--version":
            from importlib.metadata import version

            typer.echo(f"moorage {version('moorage')}")
            raise typer.Exit
        return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        self.format_options(ctx, formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(each.__name__.ljust(width), each.__doc__ or "") for each in commands])


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_switches(super().get_params(ctx))


app = typer.Typer(
    cls=_Group,
    help="Decides which clusters each workload runs on, and says why.",
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _before_any_command(_: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    from moorage.controller.observability.text_logs import escape_unconfigured_logs

    escape_unconfigured_logs()


_SECTIONS: dict[str, tuple[Callable[..., None], ...]] = {
    "Schedule": (run.run, demo.demo, bind.bind, crds.crds, plugins.plugins),
    "Understand": (simulate.simulate, explain.explain, daytwo.get),
    "Move work": (daytwo.cordon, daytwo.uncordon, daytwo.drain, daytwo.rebalance),
    "Deliver": (render.render, argocd.argocd),
    "Member clusters": (join.join, join.unjoin, collect.collect),
}

# Go's flags, such as a `--leader-elect` that may or may not have a value, are beyond typer, so they are passed through.
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
for _command in chain.from_iterable(_SECTIONS.values()):
    if _command is run.run:
        app.command(context_settings=_PASS_THROUGH, add_help_option=False)(_command)
    else:
        app.command(cls=_Command)(_command)
