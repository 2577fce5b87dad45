"""`moorage explain`."""

from typing import Annotated, Literal

import typer

from moorage.controller.cli.options import (
    Config,
    Context,
    Estimator,
    Files,
    Kubeconfig,
    Mode,
    Namespace,
    Nodes,
    Now,
    Preset,
    rules_from,
    with_estimator_flags,
)
from moorage.controller.escapes import printable_json


@with_estimator_flags
def explain(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The binding: NAME, NAMESPACE/NAME or KIND/NAME.")],
    namespace: Namespace = None,
    files: Files = None,
    nodes: Nodes = None,
    cluster: Annotated[str | None, typer.Option(metavar="NAME", help="Look at this cluster alone.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every cluster, however many there are.")] = False,
    output: Annotated[Literal["text", "json"], typer.Option("--output", "-o", help="The format.")] = "text",
    preset: Preset = None,
    config: Config = None,
    mode: Mode = "auto",
    now: Now = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    estimator: Estimator = None,
) -> None:
    """Say why a binding goes where it does, or nowhere, and what would help. Reads a server, or files with -f."""
    import asyncio

    from moorage.controller.commands.explain.question import Question, from_files, from_server
    from moorage.controller.commands.explain.text import print_explanation
    from moorage.controller.output.terminal import Page
    from moorage.controller.snapshot.dumps import dump_paths

    dumps = dump_paths(nodes or [], files or [])
    question = Question(name, namespace, cluster, rules_from(config, preset, mode, estimator), now, dumps)
    explanation = asyncio.run(from_files(question, files) if files else from_server(question, kubeconfig, context))
    if output == "json":
        typer.echo(printable_json(explanation.model_dump_json(indent=2)))
    else:
        print_explanation(Page(), explanation, everything=everything, cluster=cluster)
