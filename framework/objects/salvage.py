"""Reading what can be read of a damaged object, so that one bad field never hides a placement."""

import copy
from collections.abc import Mapping
from typing import Any

from moorage.framework.api import InvalidObject, parse

# After this many single fields, whole sections go, which bounds the work on an object that is wrong throughout.
_CAREFUL_REPAIRS = 32
_CAREFUL_BYTES = 256 * 1024


def salvage[T](model: type[T], obj: Mapping[str, Any], section: str, problems: list[str], *, size: int = 0) -> T | None:
    """Parses `obj[section]` without the fields that are invalid, and adds the first complaint to `problems`.

    Each repair reads it all again, so the greater its `size` in bytes, the sooner whole sections go.
    """
    careful = min(_CAREFUL_REPAIRS, _CAREFUL_BYTES // (size + 1))
    data = obj.get(section) or {}
    repairs = 0
    while True:
        try:
            return parse(model, data, section)
        except InvalidObject as error:
            if not repairs:
                problems.append(str(error))
                data = copy.deepcopy(data)
            repairs += 1
            if not _remove(data, error.location[1 : None if repairs < careful else 2]):
                return None


def _remove(data: Any, location: tuple[str | int, ...]) -> bool:
    """Removes the deepest part of `location` that exists: for a missing field, that is the object that lacks it."""
    if not location:
        return False
    try:
        child = data[location[0]]
    except LookupError, TypeError:
        return False
    if not _remove(child, location[1:]):
        del data[location[0]]
    return True
