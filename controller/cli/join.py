"""`moorage join` and `moorage unjoin`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from moorage.controller.errors import UserError
from moorage.controller.escapes import printable_lines

COLLECTOR_NAMESPACE = "moorage-system"
_MEMBER_NAMESPACE = "kube-system"

_Name = Annotated[str, typer.Argument(help="The Cluster's name.", metavar="NAME")]
_Kubeconfig = Annotated[Path | None, typer.Option(help="The kubeconfig of the API server that holds the Clusters.")]
_Context = Annotated[str | None, typer.Option(help="A context of that kubeconfig.")]
_MemberContext = Annotated[str | None, typer.Option(help="A context of the member's kubeconfig.")]
_MemberNamespace = Annotated[str, typer.Option(help="Where the service account is, in the member.")]
_Namespace = Annotated[
    str, typer.Option("--namespace", "-n", help="Where the member's Secret is: the collector's namespace.")
]


def join(
    name: _Name,
    member_kubeconfig: Annotated[Path, typer.Option(help="An administrator's kubeconfig for the member. Not stored.")],
    member_context: _MemberContext = None,
    region: Annotated[str | None, typer.Option(help="The region that the member is in.")] = None,
    zones: Annotated[
        list[str] | None, typer.Option("--zone", "--zones", help="A zone that it spans. Repeat, or use commas.")
    ] = None,
    provider: Annotated[str | None, typer.Option(help="Who runs its infrastructure.")] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", "--labels", metavar="KEY=VALUE", help="A label. Repeat, or use commas."),
    ] = None,
    api_endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the collector reaches it, if not where you do.")
    ] = None,
    namespace: _Namespace = COLLECTOR_NAMESPACE,
    member_namespace: _MemberNamespace = _MEMBER_NAMESPACE,
    kubeconfig: _Kubeconfig = None,
    context: _Context = None,
) -> None:
    """Register a member cluster, with a read-only account there. Run it again for a new token."""
    import asyncio

    from moorage.controller.kube.client import connect
    from moorage.controller.members import membership

    who = membership.Membership(name, namespace, member_namespace)
    description = membership.Description(region, _items(zones), provider, _labels(labels), api_endpoint)

    async def run() -> None:
        async with connect(kubeconfig, context) as hub, connect(member_kubeconfig, member_context) as member:
            await membership.join(hub, member, who, description, _say)

    asyncio.run(run())


def unjoin(
    name: _Name,
    member_kubeconfig: Annotated[
        Path | None, typer.Option(help="An administrator's kubeconfig for the member, to remove the account there.")
    ] = None,
    member_context: _MemberContext = None,
    force: Annotated[bool, typer.Option("--force", help="Go ahead even if bindings are placed on it.")] = False,
    namespace: _Namespace = COLLECTOR_NAMESPACE,
    member_namespace: _MemberNamespace = _MEMBER_NAMESPACE,
    kubeconfig: _Kubeconfig = None,
    context: _Context = None,
) -> None:
    """Undo `moorage join`: remove the Cluster, its Secret and the account in the member."""
    import asyncio

    from moorage.controller.kube.client import connect
    from moorage.controller.members import membership

    if member_context and not member_kubeconfig:
        raise UserError("--member-context needs --member-kubeconfig.")
    who = membership.Membership(name, namespace, member_namespace)

    async def run() -> None:
        to_member = connect(member_kubeconfig, member_context) if member_kubeconfig else nullcontext()
        async with connect(kubeconfig, context) as hub, to_member as member:
            await membership.unjoin(hub, member, who, _say, force=force)

    asyncio.run(run())


def _say(text: str) -> None:
    typer.echo(printable_lines(text))


def _items(values: list[str] | None) -> list[str]:
    return list(dict.fromkeys(item.strip() for value in values or () for item in value.split(",") if item.strip()))


def _labels(values: list[str] | None) -> dict[str, str]:
    labels = {}
    for item in _items(values):
        key, equals, labels[key] = item.partition("=")
        if not (key and equals):
            raise UserError(f"--label: {item!r} is not KEY=VALUE.")
    return labels
