"""Prints each call, for watching the order of the extension points."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from moorage.framework import Binding


def trace_calls(plugin: object) -> None:
    for name in vars(type(plugin)):
        method = getattr(plugin, name)
        if name.islower() and not name.startswith("_") and callable(method):
            setattr(plugin, name, _traced(method))


def _traced(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*args: Any) -> Any:
        key = next((arg.key for arg in args if isinstance(arg, Binding)), "-")
        print(f"Seats: {key} {method.__name__}", file=sys.stderr, flush=True)
        return method(*args)

    return call
