"""`moorage argocd`."""

from pathlib import Path
from typing import Annotated

import typer

from moorage.controller.errors import UserError


def argocd(
    bind_address: Annotated[
        str, typer.Option(metavar="ADDRESS", help="HOST:PORT or :PORT, for Argo CD, /healthz and /readyz.")
    ],
    token_file: Annotated[Path, typer.Option(metavar="FILE", help="Holds the token that Argo CD must send.")],
    kubeconfig: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="For the API server that holds the bindings. Else KUBECONFIG, else the pod's."
        ),
    ] = None,
    logging_format: Annotated[str, typer.Option(help="text or json.")] = "text",
) -> None:
    """Tell Argo CD's ApplicationSets where each binding runs, as a plugin generator, until stopped."""
    import asyncio
    import contextlib

    from moorage.controller.argocd.server import serve
    from moorage.controller.kube.kubeconfig import Source
    from moorage.controller.observability.endpoints import parse_address
    from moorage.controller.observability.logs import set_up_logging

    address = None
    # Its own message offers 0, to turn a listener off.
    with contextlib.suppress(UserError):
        address = parse_address(bind_address, "--bind-address")
    if address is None:
        raise UserError(f"--bind-address: {bind_address!r} is not an address. Write HOST:PORT or :PORT.")
    set_up_logging(logging_format)
    asyncio.run(serve(Source(kubeconfig), address, token_file))
