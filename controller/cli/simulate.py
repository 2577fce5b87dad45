"""`moorage simulate`."""

import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from moorage.controller.cli import options
from moorage.controller.errors import UserError
from moorage.controller.escapes import printable

_Names = list[str] | None


@options.with_estimator_flags
def simulate(
    files: options.Files = None,
    live: Annotated[
        bool, typer.Option("--live", help="Start from a server's objects, with the files laid over them.")
    ] = False,
    nodes: options.Nodes = None,
    without_cluster: Annotated[_Names, typer.Option(metavar="NAME", help="Lose this cluster. Repeatable.")] = None,
    without_region: Annotated[_Names, typer.Option(metavar="NAME", help="Lose this region. Repeatable.")] = None,
    each_failure: Annotated[
        Literal["cluster", "region"] | None, typer.Option(help="Lose each one in turn, and rank the damage.")
    ] = None,
    preset: options.Preset = None,
    config: options.Config = None,
    mode: options.Mode = "auto",
    now: options.Now = None,
    output: Annotated[
        Literal["json", "yaml"] | None,
        typer.Option("--output", "-o", help="Print a List of the bindings with their status, or the ranking."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write the outcome as one searchable page.")
    ] = None,
    require_all: Annotated[bool, typer.Option("--require-all", help="Exit with 1 if any binding is unplaced.")] = False,
    kubeconfig: options.Kubeconfig = None,
    context: options.Context = None,
    estimator: options.Estimator = None,
) -> None:
    """Decide bindings from files or a server, and see what a change or a failure would do. Writes to no server."""
    if not (files or live):
        raise UserError("nothing to simulate. Give -f PATH, --live, or both.")
    if (kubeconfig or context) and not live:
        raise UserError("--kubeconfig and --context need --live.")

    from moorage.controller.commands.simulate.command import Sources, run_simulate
    from moorage.controller.commands.simulate.study import Question
    from moorage.controller.snapshot.dumps import dump_paths

    rules = options.rules_from(config, preset, mode, estimator)
    sources = Sources(files or [], live, kubeconfig, context, rules, dump_paths(nodes or [], files or []))
    question = Question(
        now=time.time() if now is None else now,
        without_clusters=without_cluster or (),
        without_regions=without_region or (),
        each_failure=each_failure or "",
    )
    study = run_simulate(sources, question, output, report)
    if require_all and (shortcoming := study.shortcoming):
        typer.echo(f"--require-all: {printable(shortcoming)}", err=True)
        raise typer.Exit(1)
