"""The `moorage` command. This file imports next to nothing, so that SIGTERM is heard from the start."""

import sys
from collections.abc import Sequence

from moorage.controller.cli.signals import stoppable
from moorage.controller.errors import UserError

_RUN_UNTIL_STOPPED = ("run", "collect", "argocd")


def main(argv: Sequence[str] | None = None) -> None:
    words = sys.argv[1:] if argv is None else argv
    with stoppable(service=bool(words) and words[0] in _RUN_UNTIL_STOPPED):
        import typer

        from moorage.controller.cli.application import app
        from moorage.controller.escapes import printable_lines

        try:
            app(argv)
        except UserError as error:
            typer.echo(f"error: {printable_lines(str(error))}", err=True)
            raise SystemExit(2) from None


def __getattr__(name: str) -> object:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from moorage.controller.cli.application import app

    return app
