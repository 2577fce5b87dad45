"""`moorage demo`"""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    keep: Annotated[
        bool, typer.Option("--keep", help="Then leave a hub with the docs' samples running, until Ctrl-C.")
    ] = False,
    programs: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Use your own etcd, kube-apiserver and kubectl, from this folder or else PATH, and download nothing. "
            "Members also need kube-scheduler and kube-controller-manager. MOORAGE_PROGRAMS does the same.",
        ),
    ] = None,
) -> None:
    """Start a hub and two members on this machine, run Deployments on them, and drain one."""
    from moorage.controller.local.demo import run_demo

    raise typer.Exit(run_demo(programs, keep=keep))
