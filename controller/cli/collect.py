"""`moorage collect`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from moorage.controller.cli.join import COLLECTOR_NAMESPACE
from moorage.controller.errors import UserError

_GRACE, _EVICT = 30, 300


def collect(
    kubeconfig: Annotated[
        Path | None, typer.Option(help="For the API server that holds the Clusters. Else KUBECONFIG, else the pod's.")
    ] = None,
    namespace: Annotated[
        str,
        typer.Option("--namespace", "-n", help="Of the Lease, and of the only Secrets that are read."),
    ] = COLLECTOR_NAMESPACE,
    period_seconds: Annotated[float, typer.Option(help="How often each member is checked and reported.")] = 10,
    grace_seconds: Annotated[
        float | None, typer.Option(help=f"How long a member may fail before it gets no new work. Else {_GRACE}.")
    ] = None,
    evict_after_seconds: Annotated[
        float | None,
        typer.Option(
            help=f"How long it may be down before it loses its work. Else --grace-seconds if given, else {_EVICT}."
        ),
    ] = None,
    health_probe_bind_address: Annotated[str, typer.Option(help="For /healthz and /readyz; 0 is off.")] = "0",
    metrics_bind_address: Annotated[str, typer.Option(help="For /metrics; 0 is off.")] = "0",
    logging_format: Annotated[str, typer.Option(help="text or json.")] = "text",
) -> None:
    """Keep the status of each joined Cluster true, until stopped. Of several collectors, one writes."""
    if not 0 < period_seconds < math.inf:
        raise UserError(f"--period-seconds must be above 0, found {period_seconds:g}.")
    grace, evict_after = waits(grace_seconds, evict_after_seconds)

    import asyncio

    from moorage.controller.kube.kubeconfig import Source
    from moorage.controller.members import operator
    from moorage.controller.members.follower import Settings
    from moorage.controller.observability.logs import set_up_logging

    set_up_logging(logging_format)
    asyncio.run(
        operator.collect(
            Source(kubeconfig),
            Settings(namespace, period_seconds, grace, evict_after),
            health_address=health_probe_bind_address,
            metrics_address=metrics_bind_address,
        )
    )


def waits(grace: float | None, evict_after: float | None) -> tuple[float, float]:
    """Both count from the first failure."""
    for flag, seconds in (("--grace-seconds", grace), ("--evict-after-seconds", evict_after)):
        if seconds is not None and not seconds >= 0:
            raise UserError(f"{flag} must be 0 or more, found {seconds:g}.")
    if evict_after is None:
        return (_GRACE, _EVICT) if grace is None else (grace, grace)
    if grace is None:
        return min(_GRACE, evict_after), evict_after
    if evict_after < grace:
        raise UserError(f"--evict-after-seconds must be at least --grace-seconds ({grace:g}), found {evict_after:g}.")
    return grace, evict_after
