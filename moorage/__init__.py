"""Decides which Kubernetes clusters each workload runs on, and says why."""

from collections.abc import Iterable, Sequence

__all__ = ["main"]


def main(*, plugins: Iterable[type] = (), argv: Sequence[str] | None = None) -> int:
    """Runs the `moorage` command with more plugin classes for a configuration to enable, and returns its exit code.

    `argv` is the command line without the program's name; by default, this process's own.
    """
    # Imported late, since every import of the framework passes through this file.
    from moorage.controller import cli
    from moorage.controller.config.registry import registered

    with registered(plugins):
        try:
            cli.main(argv)
        except SystemExit as ended:
            if isinstance(ended.code, str):
                raise
            return ended.code or 0
    return 0
