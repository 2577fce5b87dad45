"""Runs a subprocess, and includes its output in the failure message."""

import shlex
import subprocess


class CommandError(Exception):
    """A subprocess exited with a non-zero code."""


def run_command(*arguments, check=True, timeout=1800, **options):
    """Returns the CompletedProcess, with text output. `options` are passed to `subprocess.run`."""
    __tracebackhide__ = True
    arguments = [str(argument) for argument in arguments]
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=timeout, **options)
    if check and result.returncode:
        output = "\n".join((result.stdout + result.stderr).splitlines()[-60:])
        raise CommandError(f"{shlex.join(arguments)} exited with {result.returncode}:\n{output}")
    return result
