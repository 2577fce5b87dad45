"""`moorage run`."""

import typer


def run(context: typer.Context) -> None:
    """Place bindings on clusters, until stopped."""
    from moorage.controller.kube.interpreter import tune_interpreter

    tune_interpreter()  # First, as it shortens the imports too.

    import asyncio

    from moorage.controller.observability.logs import set_up_logging
    from moorage.controller.scheduler.flags import parse_flags

    flags = parse_flags(context.args)
    set_up_logging(flags.logging_format, verbose=flags.v >= 4)

    from moorage.controller.scheduler import process

    asyncio.run(process.run(flags))
