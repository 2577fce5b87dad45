"""Favours clusters by numbers in their labels or annotations, such as a price or a carbon intensity."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from moorage.framework import MAX_CLUSTER_SCORE, Binding, Candidates, Cluster, CycleState, Ints, PluginArgs

# Far enough below the largest float that the difference of two values is finite.
_LARGEST = 1e300


class Property(PluginArgs):
    key: str = Field(min_length=1)
    """The label that holds the number, or else the annotation."""
    prefer: Literal["Low", "High"] = "Low"
    weight: int = Field(default=1, ge=1, le=100)
    """How much it counts beside the other properties."""


class ClusterProperty:
    """Scores each property from 100 for the best candidate to 0 for the worst, and 0 where it is not a number."""

    name = "ClusterProperty"

    class Args(PluginArgs):
        properties: tuple[Property, ...] = Field(min_length=1)
        """Each has a `key`, `prefer` (Low or High) and a `weight`."""

    def __init__(self, args: Args) -> None:
        self._properties = args.properties
        self._scale = MAX_CLUSTER_SCORE / sum(each.weight for each in args.properties)

    def score_clusters(self, state: CycleState, binding: Binding, candidates: Candidates) -> Ints | None:
        total = np.zeros(len(candidates))
        for each in self._properties:
            total += each.weight * _merits(each, candidates)
        return np.rint(total * self._scale).astype(np.int64) if total.any() else None


def _merits(wanted: Property, candidates: Candidates) -> NDArray[np.float64]:
    """From 0 to 1."""
    column = candidates.fleet.column((ClusterProperty.name, wanted.key), lambda c: _number(c, wanted.key), np.float64)
    values = column[candidates.rows] * (1 if wanted.prefer == "High" else -1)
    known = ~np.isnan(values)
    merits: NDArray[np.float64] = known.astype(np.float64)
    values = values[known]
    if len(values) and (span := np.ptp(values)):
        merits[known] = (values - values.min()) / span
    return merits


def _number(cluster: Cluster, key: str) -> float:
    try:
        number = float(cluster.labels.get(key) or cluster.annotations.get(key, ""))
    except ValueError:
        return math.nan
    return number if abs(number) < _LARGEST else math.nan
