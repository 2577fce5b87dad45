"""The shape that several filters share: a cluster is closed to new work, yet keeps the work that it has."""

import numpy as np

from moorage.framework import UNLIMITED, Binding, Fleet, Ints, Mask, Result, Verdicts


def refuse_newcomers(fleet: Fleet, binding: Binding, closed: Mask | None, result: Result) -> Verdicts | None:
    if closed is None:
        return None
    return Verdicts.refusing((closed & ~fleet.named(binding.previous) if binding.previous else closed, result))


def no_more_room(binding: Binding, closed: Mask | None) -> Ints | None:
    """Only clusters that the binding is on get past the filter, so only a placed binding needs the limit."""
    return np.where(closed, 0, UNLIMITED) if closed is not None and binding.previous else None
