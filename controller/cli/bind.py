"""`moorage bind`."""

import sys
from typing import Annotated, Literal

import typer

from moorage.controller.cli import options
from moorage.controller.errors import UserError


def bind(
    files: options.Files = None,
    namespace: Annotated[
        str, typer.Option("--namespace", "-n", help="The namespace of objects that name none.")
    ] = "default",
    everything: Annotated[
        bool, typer.Option("--all", help="Divide a workload that no policy selects by room, over every cluster.")
    ] = False,
    no_replicas: Annotated[
        bool,
        typer.Option("--no-replicas", help="Write initialReplicas for replicas, so that applying undoes no scaling."),
    ] = False,
    preset: Annotated[
        Literal["default", "karmada"], typer.Option(help="Count requests as kube-scheduler does, or as Karmada does.")
    ] = "default",
    output: Annotated[
        Literal["yaml", "json"], typer.Option("--output", "-o", help="YAML documents, or a List in JSON.")
    ] = "yaml",
) -> None:
    """Print the bindings for workloads and their PropagationPolicies. Needs no server."""
    if not files:
        raise UserError("nothing to bind. Give -f PATH, or -f - for standard input.")

    from moorage.controller.manifests.metadata import check_namespace
    from moorage.controller.manifests.objects import read_manifests
    from moorage.controller.manifests.writing import write_objects
    from moorage.controller.output.text import note
    from moorage.controller.workloads.binder import Binder
    from moorage.framework.api import InvalidObject

    try:
        namespace = check_namespace(namespace) or "default"
    except InvalidObject as error:
        raise UserError(f"--namespace: {error}") from None
    found = read_manifests(files, note, namespace)
    made = Binder(note, namespace, like_karmada=preset == "karmada", everything=everything).bind(found)
    bindings = found.bindings + made
    if not bindings:
        note("there is no binding to print" + ("" if everything else ". Add a PropagationPolicy, or give --all."))
    for spec in (binding["spec"] for binding in bindings):
        if no_replicas and "replicas" in spec:
            spec["initialReplicas"] = spec.pop("replicas")
    write_objects(sys.stdout.buffer, output, bindings)
    sys.stdout.buffer.flush()
