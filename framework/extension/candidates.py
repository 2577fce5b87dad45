"""The clusters still in the running, on their way through Score, Select and Assign."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moorage.framework.fleet.columns import Ints, Mask
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.objects.cluster import Cluster


@dataclass(slots=True)
class Candidates:
    """Parallel arrays with an entry per cluster. `fleet_column[candidates.rows]` lines any column up with them."""

    fleet: Fleet
    rows: Ints
    placed: Mask
    """Whether the binding lists the cluster now."""
    previous: Ints
    """Its replicas there."""
    room: Ints
    """How many more fit. Negative where replicas have grown and some no longer do."""
    tiers: Ints
    """0, or the number of the overflow group that let the cluster in."""
    scores: Ints
    least: Ints
    most: Ints
    """Bounds on what Assign gives each. They start as 0 and the capacity, and Select may tighten them."""

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Cluster]:
        return (self.fleet.clusters[row] for row in self.rows.tolist())

    @property
    def names(self) -> list[str]:
        names = self.fleet.names
        return [names[row] for row in self.rows.tolist()]

    @property
    def capacity(self) -> Ints:
        return self.room + self.previous

    def take(self, which: NDArray[Any] | slice) -> Candidates:
        """Those at these positions, in that order, or those where a mask is true."""
        index = which.nonzero()[0] if isinstance(which, np.ndarray) and which.dtype.kind == "b" else which
        return Candidates(
            self.fleet,
            self.rows[index],
            self.placed[index],
            self.previous[index],
            self.room[index],
            self.tiers[index],
            self.scores[index],
            self.least[index],
            self.most[index],
        )

    def bounded(self, least: Ints, most: Ints) -> Candidates:
        return Candidates(
            self.fleet, self.rows, self.placed, self.previous, self.room, self.tiers, self.scores, least, most
        )

    def targets(self, replicas: Ints) -> dict[str, int]:
        """What Assign returns: replicas by name, without the clusters that get none."""
        given = replicas.nonzero()[0]
        names = self.fleet.names
        return {names[row]: n for row, n in zip(self.rows[given].tolist(), replicas[given].tolist(), strict=True)}
