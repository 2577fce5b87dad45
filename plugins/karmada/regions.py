"""Which regions to use, given each one's size and score.

Karmada lines the regions up by fewer clusters, then higher score, then name, and tries every set. A set is a candidate
if it has enough regions and clusters and no shorter leading part of it does; the highest score wins, then the most
clusters, then the earliest in line. That is a knapsack, which is solved here without listing the sets.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Region(NamedTuple):
    name: str
    size: int
    score: int


class Bounds(NamedTuple):
    least_regions: int
    most_regions: int
    least_clusters: int


def choose_regions(regions: Sequence[Region], bounds: Bounds) -> list[Region]:
    """Best first; empty if no set will do."""
    line = sorted(regions, key=lambda region: (region.size, -region.score, region.name))
    best = sorted(_best_candidate(line, bounds), key=lambda region: (-region.score, region.name))
    clusters = largest = 0
    for count, region in enumerate(best, 1):
        clusters, largest = clusters + region.size, max(largest, region.size)
        enough = count >= bounds.least_regions and clusters >= bounds.least_clusters
        # In line, the largest comes last, so the set less that one is its longest leading part.
        if enough and (count == bounds.least_regions or clusters - largest < bounds.least_clusters):
            return best[:count]
    return []


def _best_candidate(line: list[Region], bounds: Bounds) -> list[Region]:
    least, most, least_clusters = bounds
    if least > min(most, len(line)) or least_clusters > sum(region.size for region in line):
        return []
    if sum(region.size for region in line[:least]) >= least_clusters:
        # Any `least` regions are enough, so the candidates are just those sets.
        return sorted(line, key=lambda region: (-region.score, -region.size))[:least]
    return _knapsack(line, least, min(most, len(line), least_clusters), least_clusters)


def _knapsack(line: list[Region], least: int, most: int, least_clusters: int) -> list[Region]:
    """A partial set is known by how many regions it has, and how many clusters beyond one a region."""
    clusters = sum(region.size for region in line)
    most_extra = min(least_clusters, clusters - len(line))
    counts, extras = np.arange(most + 1)[:, None], np.arange(most_extra + 1)
    enough = (counts >= least) & (counts + extras >= least_clusters)
    # One number that orders sets by score, and then by size.
    worths = [region.score * (clusters + 1) + region.size for region in line]
    # What the rest of the line can still add to each partial set; negative where it cannot be made enough.
    gain = np.full(enough.shape, -sum(worths) - 1, np.int64 if sum(worths) < 2**62 else object)
    gain[enough] = 0
    is_open = ~enough[:-1]
    takes = []
    for region, worth in zip(reversed(line), reversed(worths), strict=True):
        with_it = gain[1:].take(extras + (region.size - 1), axis=1, mode="clip") + worth
        takes.append(is_open & (with_it >= gain[:-1]))
        np.copyto(gain[:-1], with_it, where=takes[-1])
    if gain[0, 0] < 0:
        return []
    chosen: list[Region] = []
    extra = 0
    for region, take in zip(line, reversed(takes), strict=True):
        if len(chosen) < most and take[len(chosen), extra]:
            chosen.append(region)
            extra = min(most_extra, extra + region.size - 1)
    return chosen
