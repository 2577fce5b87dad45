"""`moorage cordon`, `uncordon`, `drain`, `rebalance` and `get`."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from moorage.controller.cli.options import (
    Config,
    Context,
    Estimator,
    Kubeconfig,
    Mode,
    Namespace,
    Preset,
    rules_from,
    with_estimator_flags,
)
from moorage.controller.errors import UserError
from moorage.controller.escapes import printable, printable_json

if TYPE_CHECKING:
    from moorage.controller.commands.daytwo.follow import Options
    from moorage.controller.kube.client import Client


_Cluster = Annotated[str, typer.Argument(metavar="CLUSTER", help="The Cluster's name.")]
_DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would move, and change nothing.")]
_MaxMoves = Annotated[int | None, typer.Option(min=0, metavar="N", help="Move at most this many bindings.")]
_Wait = Annotated[bool, typer.Option("--wait", help="Return once they have moved; exit 1 if some have not.")]
_Timeout = Annotated[str, typer.Option(metavar="DURATION", help="How long --wait waits, such as 90s or 1h.")]


def cordon(
    cluster: _Cluster,
    preset: Preset = None,
    config: Config = None,
    mode: Mode = "auto",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Give a cluster no new replicas. What it runs stays."""
    from moorage.controller.commands.daytwo import draining
    from moorage.controller.output.terminal import Page

    _run(kubeconfig, context, lambda client: draining.cordon(client, cluster, rules_from(config, preset, mode), Page()))


def uncordon(cluster: _Cluster, mode: Mode = "auto", kubeconfig: Kubeconfig = None, context: Context = None) -> None:
    """Open a cluster to new work again, and call off its drain."""
    from moorage.controller.commands.daytwo import draining
    from moorage.controller.output.terminal import Page

    # A cordon is the same in both modes. The flag is taken so that a script can pass one set to all these commands.
    _run(kubeconfig, context, lambda client: draining.uncordon(client, cluster, Page()))


@with_estimator_flags
def drain(
    cluster: _Cluster,
    dry_run: _DryRun = False,
    max_moves: _MaxMoves = None,
    wait: _Wait = False,
    timeout: _Timeout = "5m",
    preset: Preset = None,
    config: Config = None,
    mode: Mode = "auto",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    estimator: Estimator = None,
) -> None:
    """Cordon a cluster and move its work elsewhere. What has nowhere to go stays, and is named."""
    from moorage.controller.commands.daytwo import draining
    from moorage.controller.output.terminal import Page

    rules, options = rules_from(config, preset, mode, estimator), _options(dry_run, max_moves, wait, timeout)
    if not _run(kubeconfig, context, lambda client: draining.drain(client, cluster, rules, options, Page())):
        raise typer.Exit(1)


@with_estimator_flags
def rebalance(
    namespace: Namespace = None,
    selector: Annotated[
        str | None, typer.Option("--selector", "-l", help="A label selector. Without -n, it covers every namespace.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", "--all-namespaces", "-A", help="Every binding.")] = False,
    dry_run: _DryRun = False,
    max_moves: _MaxMoves = None,
    wait: _Wait = False,
    timeout: _Timeout = "5m",
    preset: Preset = None,
    config: Config = None,
    mode: Mode = "auto",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    estimator: Estimator = None,
) -> None:
    """Place bindings afresh, as if they ran nowhere: brings work back after a drain or a failure."""
    from moorage.controller.commands.daytwo import rebalancing
    from moorage.controller.output.terminal import Page

    # As from an unset shell variable, which must not widen the request to everything.
    if "" in (namespace, selector and selector.strip()):
        raise UserError("-n and -l must not be empty. For every binding, use --all.")
    if not (namespace or selector or everything):
        raise UserError("say which bindings to rebalance: -n NAMESPACE, -l SELECTOR or --all.")
    scope, rules = rebalancing.Scope(namespace, selector), rules_from(config, preset, mode, estimator)
    options = _options(dry_run, max_moves, wait, timeout)
    if not _run(kubeconfig, context, lambda client: rebalancing.rebalance(client, scope, rules, options, Page())):
        raise typer.Exit(1)


def get(
    cluster: Annotated[str | None, typer.Argument(metavar="[CLUSTER]", help="List the bindings on this one.")] = None,
    output: Annotated[Literal["text", "json"], typer.Option("--output", "-o", help="The format.")] = "text",
    mode: Mode = "auto",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """List the clusters with their use, or the bindings on one cluster."""
    import orjson

    from moorage.controller.commands.daytwo import listing
    from moorage.controller.modes.mode import mode_named
    from moorage.controller.snapshot.comparison import State
    from moorage.controller.snapshot.objects import read_live

    state = State.stored_in(_run(kubeconfig, context, lambda client: read_live(client, mode_named(mode))))
    if cluster is None or (cluster in ("cluster", "clusters") and cluster not in state.clusters):
        items, lines, absent = *listing.clusters(state), "There are no clusters."
    else:
        items, lines, absent = *listing.bindings_on(state, cluster), f"No binding is placed on {cluster}."
    if output == "json":
        typer.echo(printable_json(orjson.dumps({"items": items}, option=orjson.OPT_INDENT_2).decode()))
    else:
        typer.echo("\n".join(lines) if items else printable(absent), err=not items)


def _options(dry_run: bool, max_moves: int | None, wait: bool, timeout: str) -> Options:
    import time

    from moorage.controller.commands.daytwo.follow import Options
    from moorage.controller.manifests.sections import parse_duration

    try:
        seconds = float(timeout) if timeout.isdecimal() else parse_duration(timeout)
    except ValueError as error:
        raise UserError(f"--timeout: {error}") from None
    return Options(dry_run, max_moves, time.monotonic() + seconds if wait else None)


def _run[T](kubeconfig: Path | None, context: str | None, work: Callable[[Client], Awaitable[T]]) -> T:
    import asyncio

    from moorage.controller.kube.client import connect

    async def run() -> T:
        async with connect(kubeconfig, context) as client:
            return await work(client)

    return asyncio.run(run())
