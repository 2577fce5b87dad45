"""Options that several commands share, so that each is spelt and explained once."""

import functools
import inspect
from collections.abc import Callable
from datetime import UTC, datetime
from inspect import Parameter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from moorage.controller.estimator.options import FLAGS, Options, options_from

if TYPE_CHECKING:
    from moorage.controller.snapshot.view import Rules


def _epoch_seconds(text: str) -> float:
    try:
        time = datetime.fromisoformat(text.upper())
    except ValueError:
        raise typer.BadParameter(f"must be a time such as 2026-01-31T12:00:00Z, found {text!r}") from None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="A SchedulerConfiguration or KubeSchedulerConfiguration file."),
]
Preset = Annotated[
    str | None, typer.Option("--preset", metavar="default|karmada", help="The preset of each profile that names none.")
]
Mode = Annotated[
    Literal["auto", "standalone", "karmada"],
    typer.Option("--mode", help="Where the objects are from. `auto` asks the server, and takes files as standalone."),
]
Files = Annotated[
    list[str] | None,
    typer.Option("--filename", "-f", metavar="PATH", help="A YAML or JSON file, a folder, or - for stdin. Repeatable."),
]
Nodes = Annotated[
    list[str] | None,
    typer.Option(
        "--nodes",
        metavar="CLUSTER=FILE",
        help="Count this cluster's room from what `kubectl get nodes,pods -A -o json` printed. Repeatable.",
    ),
]
Kubeconfig = Annotated[
    Path | None, typer.Option("--kubeconfig", metavar="FILE", help="Else KUBECONFIG, else found as by kubectl.")
]
Context = Annotated[str | None, typer.Option("--context", help="The kubeconfig context, if not the current one.")]
Namespace = Annotated[str | None, typer.Option("--namespace", "-n", help="The namespace of the bindings.")]
Estimator = Options | None
Now = Annotated[
    float | None,
    typer.Option(
        "--now", parser=_epoch_seconds, metavar="TIME", help="Decide as if at this time, such as 2026-01-31T12:00:00Z."
    ),
]


def _seconds(text: str) -> float:
    from moorage.controller.manifests.sections import parse_duration

    try:
        return parse_duration(text)
    except ValueError as error:
        raise typer.BadParameter(f"{error}, found {text!r}") from None


def with_estimator_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the estimator's flags, which it gets as its one parameter `estimator`."""

    @functools.wraps(command)
    def flagged(**given: Any) -> None:
        flags = {flag.key: given.pop(flag.key) for flag in FLAGS}
        command(**given, estimator=options_from(flags))

    parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "estimator"]
    for flag in FLAGS:
        parser, panel = _seconds if flag.metavar == "TIME" else None, "Karmada's estimator, as for `run`"
        option = typer.Option(
            f"--{flag.name}", metavar=flag.metavar, help=flag.help, parser=parser, rich_help_panel=panel
        )
        kind = Annotated[type(flag.default), option]  # type: ignore[valid-type]
        parameters.append(Parameter(flag.key, Parameter.KEYWORD_ONLY, default=flag.default, annotation=kind))
    flagged.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flagged.__annotations__ = {each.name: each.annotation for each in parameters}
    return flagged


def rules_from(config: Path | None, preset: str | None, mode: str, estimator: Estimator = None) -> Rules:
    from moorage.controller.modes.mode import mode_named
    from moorage.controller.snapshot.view import Rules

    return Rules(config, preset, mode_named(mode), estimator)
