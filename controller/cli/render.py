"""`moorage render`."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from moorage.controller.cli import options
from moorage.controller.errors import UserError

_LABEL_VALUE = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?")
_INCOMPLETE = 3


def render(
    files: options.Files = None,
    cluster: Annotated[str | None, typer.Option(metavar="NAME", help="Print what this cluster should have.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a folder for each cluster instead.")] = None,
    output: Annotated[Literal["yaml", "json"], typer.Option("--output", "-o", help="json is a v1 List.")] = "yaml",
    namespace: Annotated[str, typer.Option("--namespace", "-n", help="For objects that name none.")] = "default",
    delivery: Annotated[
        str, typer.Option(metavar="NAME", help="The value of the label moorage.dev/delivery, to prune by.")
    ] = "default",
    live: Annotated[bool, typer.Option("--live", help="Ask the server, even if the files hold decisions.")] = False,
    wait: Annotated[
        str, typer.Option(metavar="DURATION", help="How long to wait for the scheduler to see new or edited bindings.")
    ] = "0s",
    allow_missing: Annotated[
        bool, typer.Option("--allow-missing", help="A workload without a binding runs nowhere, and is no error.")
    ] = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="With --out: leave undecided workloads as they are, and exit with 3.")
    ] = False,
    mode: options.Mode = "auto",
    kubeconfig: options.Kubeconfig = None,
    context: options.Context = None,
) -> None:
    """Print manifests as a cluster should have them, by the decisions in their bindings. Writes to no server."""
    if not files:
        raise UserError("nothing to render. Give -f PATH.")
    if "" in (cluster, namespace) or not (cluster or out):
        raise UserError("give --cluster NAME or --out DIR. Neither a cluster nor a namespace may be empty.")
    if keep_going and not out:
        raise UserError("--keep-going needs --out: what is left out of a printed answer would be pruned.")
    if out and output == "json":
        raise UserError("--out writes YAML. Leave out -o json.")
    if not _LABEL_VALUE.fullmatch(delivery):
        raise UserError(f"--delivery: must be up to 63 letters, digits and inner '-', '_' or '.', found {delivery!r}")

    from moorage.controller.commands.render.command import Request, run_render
    from moorage.controller.manifests.metadata import check_namespace
    from moorage.controller.manifests.sections import parse_duration
    from moorage.controller.modes.mode import mode_named
    from moorage.framework.api import InvalidObject

    try:
        check_namespace(namespace)
    except InvalidObject as error:
        raise UserError(f"--namespace: {error}") from None
    try:
        wait_seconds = parse_duration(wait)
    except ValueError as error:
        raise UserError(f"--wait: {error}") from None
    request = Request(
        files=files,
        namespace=namespace,
        delivery=delivery,
        cluster=cluster,
        out=out,
        output=output,
        live=bool(live or kubeconfig or context),
        kubeconfig=kubeconfig,
        context=context,
        mode=mode_named(mode),
        wait_seconds=wait_seconds,
        allow_missing=allow_missing,
        keep_going=keep_going,
    )
    if not run_render(request):
        raise typer.Exit(_INCOMPLETE)
