"""Calls the functions that plugins hand over. They run outside any decision, where a fault would end the loop."""

from collections.abc import Callable
from typing import Any

from moorage.framework.errors import PluginError

OnFault = Callable[[PluginError], None]


class Guard:
    def __init__(self, callback: Callable[[Any], Any], point: str, on_fault: OnFault) -> None:
        self._callback = callback
        self._point = point
        self._on_fault = on_fault

    def ask[T](self, argument: object, checked: Callable[[Any], T], about: str) -> T | None:
        """None if the callback raises, or `checked` does on its answer."""
        try:
            return checked(self._callback(argument))
        except (Exception, SystemExit) as error:
            name = getattr(self._callback, "__qualname__", type(self._callback).__name__)
            fault = PluginError(name, self._point, f"{type(error).__name__}: {error} (for {about})")
            fault.__cause__ = error
            self._on_fault(fault)
            return None
