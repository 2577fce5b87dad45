"""Ordering clusters by several keys, without sorting the whole fleet."""

import numpy as np

from moorage.framework import Ints, Mask

_PICKED_ONE_BY_ONE = 8
_SECOND_LOOK = 32
_OUT = -(2**63)


def merit(*keys: Ints | Mask) -> Ints:
    """One number per cluster that compares as the keys do, the first being the weightiest. None may be negative."""
    combined, span = keys[-1].astype(np.int64), _greatest(keys[-1]) + 1
    for key in keys[-2::-1]:
        radix = _greatest(key) + 1
        if span * radix >= 2**62:
            combined, key, span, radix = _ranks(combined), _ranks(key), len(key), len(key)
        if radix > 1:
            combined += key * span
            span *= radix
    return combined


def best(merits: Ints, among: Mask, count: int) -> Ints:
    """The positions of up to `count` best, best first. Of equals, the earlier comes first."""
    if count <= _PICKED_ONE_BY_ONE:
        return _picked(np.where(among, merits, _OUT), count)
    positions = among.nonzero()[0]
    values = merits[positions]
    if count < len(positions) // 2:
        contenders = (values >= np.partition(values, -count)[-count]).nonzero()[0]
        positions, values = positions[contenders], values[contenders]
    return positions[(-values).argsort(kind="stable")[:count]]


def shortest_run(merits: Ints, holds: Ints, among: Mask, total: int, fewest: int, most: int) -> Ints:
    """As few of the best as hold `total` between them, and at least `fewest`. Empty if `most` are not enough."""
    for look in (fewest, _SECOND_LOOK, most):
        run = best(merits, among, min(max(look, fewest), most))
        length = max(fewest, int(holds[run].cumsum().searchsorted(total)) + 1)
        if length <= len(run):
            return run[:length]
        if look >= most:
            break
    return run[:0]


def _picked(merits: Ints, count: int) -> Ints:
    picks = []
    for _ in range(count):
        pick = int(merits.argmax())
        if merits.item(pick) == _OUT:
            break
        picks.append(pick)
        merits[pick] = _OUT
    return np.array(picks, np.int64)


def _greatest(values: Ints | Mask) -> int:
    # Several times quicker than `max` on arrays of this size.
    return int(values.item(values.argmax()))


def _ranks(values: Ints | Mask) -> Ints:
    return np.unique(values, return_inverse=True)[1]
