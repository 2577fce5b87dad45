"""`moorage crds`."""

from typing import Annotated

import typer


def crds(
    own_only: Annotated[
        bool, typer.Option("--own-only", help="Only the moorage.dev kinds, for Karmada's API server.")
    ] = False,
) -> None:
    """Print the CustomResourceDefinitions, for `kubectl apply -f -`."""
    # Imported here so that other commands do not pay for the models.
    from moorage.controller.crds import packaged
    from moorage.framework.api import KINDS
    from moorage.framework.host import OWN_GROUP

    kinds = [kind for kind in KINDS.values() if kind.group == OWN_GROUP or not own_only]
    typer.echo("---\n".join(map(packaged, kinds)), nl=False)
