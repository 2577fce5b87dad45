"""One plugin's scores, as an array that can also be read and changed cluster by cluster."""

from collections.abc import Iterator

import numpy as np

from moorage.framework.extension.candidates import Candidates
from moorage.framework.fleet.columns import Ints

MIN_CLUSTER_SCORE = 0
MAX_CLUSTER_SCORE = 100


class ClusterScore:
    """A cluster's score. If it came from a ClusterScoreList, setting `score` changes the list."""

    __slots__ = ("_entry", "_score", "name")

    def __init__(self, name: str, score: int) -> None:
        self.name = name
        self._score = score
        self._entry: tuple[ClusterScoreList, int] | None = None

    @property
    def score(self) -> int:
        return int(self._entry[0].values[self._entry[1]]) if self._entry else self._score

    @score.setter
    def score(self, score: int) -> None:
        self._score = score
        if self._entry:
            self._entry[0].values[self._entry[1]] = score

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClusterScore) and (self.name, self.score) == (other.name, other.score)

    def __repr__(self) -> str:
        return f"ClusterScore({self.name!r}, {self.score})"


class ClusterScoreList:
    def __init__(self, candidates: Candidates, values: Ints) -> None:
        self.candidates = candidates
        self.values = values
        self.raw = values
        """The scores before NormalizeScore."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> ClusterScore:
        entry = ClusterScore(self.candidates.fleet.names[self.candidates.rows[index]], 0)
        entry._entry = (self, index)
        return entry

    def __setitem__(self, index: int, entry: ClusterScore) -> None:
        if entry.name != self[index].name:
            raise ValueError(f"entry {index} is for cluster {self[index].name}, found {entry.name}")
        self.values[index] = entry.score

    def __iter__(self) -> Iterator[ClusterScore]:
        return (self[index] for index in range(len(self)))

    def at(self, rows: Ints, *, raw: bool = False) -> list[int]:
        """The scores of these rows of the fleet, with 0 for a cluster that was not scored."""
        scored = self.candidates.rows
        positions = np.minimum(scored.searchsorted(rows), len(scored) - 1)
        scores: list[int] = ((self.raw if raw else self.values)[positions] * (scored[positions] == rows)).tolist()
        return scores

    def rescale(self) -> None:
        """Min-max normalisation: the lowest becomes 0 and the highest 100. If all are equal, all become 0."""
        above_lowest = self.values - self.values.min()
        span = int(above_lowest.max())
        # In floats, since a hundred times a large raw score would not fit in 64 bits.
        self.values = (
            np.floor(above_lowest * float(MAX_CLUSTER_SCORE) / span).astype(np.int64) if span else above_lowest
        )


class PluginToClusterScores(dict[str, ClusterScoreList]):
    """Each score plugin's scores, normalised and multiplied by its weight."""
