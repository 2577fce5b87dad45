"""Webster's method: each replica goes to the cluster with the greatest weight / (2 * replicas so far + 1)."""

import heapq
import math

import numpy as np

from moorage.framework import Ints

# Up to this many replicas are simply handed out one by one.
_FEW = 32


def webster(total: int, weights: Ints, ties: Ints, least: Ints | None = None, most: Ints | None = None) -> Ints:
    """Gives out `total` in all, starting from `least` and never past `most`. A weight of 0 gets no more.

    A tie goes to the cluster with fewer replicas, then to the smaller value in `ties`.
    """
    given = np.zeros(len(weights), np.int64) if least is None else least.copy()
    ceiling = np.full(len(weights), total) if most is None else most
    left = total if least is None else total - int(given.sum())
    if left > _FEW:
        ceiling = np.where(weights > 0, np.maximum(ceiling, given), given)
        reachable = min(total, int(ceiling.sum()))
        if reachable - int(given.sum()) > _FEW:
            given = _head_start(reachable, weights, given, ceiling)
        left = reachable - int(given.sum())
    if left <= 0:
        return given
    open_ = _strongest(left, weights, ties, given, ceiling) if len(weights) > _FEW else np.arange(len(weights))
    columns = [column[open_].tolist() for column in (given, ties, weights, ceiling)]
    counts = columns[0]
    heap = [
        (-float(weight) / (2 * count + 1), count, tie, index, weight, limit)
        for index, (count, tie, weight, limit) in enumerate(zip(*columns, strict=True))
        if weight > 0 and count < limit
    ]
    heapq.heapify(heap)
    while heap and left:
        _, count, tie, index, weight, limit = heap[0]
        counts[index] = count = count + 1
        left -= 1
        if count < limit:
            heapq.heapreplace(heap, (-float(weight) / (2 * count + 1), count, tie, index, weight, limit))
        else:
            heapq.heappop(heap)
    given[open_] = counts
    return given


def _strongest(left: int, weights: Ints, ties: Ints, given: Ints, ceiling: Ints) -> Ints:
    """Only the `left` strongest claims can win anything. They are returned in the clusters' order."""
    claims = weights / (2 * given + 1)
    claims[given >= ceiling] = 0
    weakest = np.partition(claims, -left)[-left] if left < len(claims) else 0.0
    open_ = (claims >= weakest if weakest > 0 else claims > 0).nonzero()[0]
    if len(open_) > left:
        open_ = np.sort(open_[np.lexsort((ties[open_], given[open_], -claims[open_]))[:left]])
    return open_


def name_order(rows: Ints, workload_uid: str) -> Ints:
    """Karmada's last tie-break: by name, backwards for half of all workloads, so no cluster gets every odd replica."""
    # It goes by the parity of the uid's FNV-1a hash. Offset basis and prime are odd, so each odd byte flips that.
    odd = bool(workload_uid) and sum(workload_uid.encode()) % 2 == 0
    return -rows if odd else rows


def _head_start(total: int, weights: Ints, least: Ints, most: Ints) -> Ints:
    """Nearly all of the result at once, by bisecting for the weakest claim that still wins a replica."""
    halves = weights / 2
    clusters = int(np.count_nonzero(most > least))
    losing, winning = 1 / (4.0 * total), float(weights.max()) + 1
    best = least
    threshold = float(halves.sum()) / total
    while total - int(best.sum()) > clusters and winning > losing * (1 + 1e-12):
        counts = np.minimum(np.maximum(np.minimum(halves / threshold + 0.5, total).astype(np.int64), least), most)
        if counts.sum() <= total:
            best, winning = counts, threshold
        else:
            losing = threshold
        threshold = math.sqrt(losing * winning)
    # One short of it, so that rounding can never put a replica ahead of its turn.
    return np.maximum(best - 1, least)
