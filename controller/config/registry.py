"""The plugin classes that a program hands to `moorage.main`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

EXTRA_PLUGINS: ContextVar[tuple[type, ...]] = ContextVar("EXTRA_PLUGINS", default=())


@contextmanager
def registered(plugins: Iterable[type]) -> Iterator[None]:
    token = EXTRA_PLUGINS.set(tuple(plugins))
    try:
        yield
    finally:
        EXTRA_PLUGINS.reset(token)
