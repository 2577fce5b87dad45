"""One value per cluster, computed on first use and then kept true row by row."""

import copy
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from moorage.framework.objects.cluster import Cluster

Mask = NDArray[np.bool_]
Ints = NDArray[np.int64]

_FEW = 4  # Up to so many values, comparing with each is quicker than a look-up.


class Column:
    def __init__(self, clusters: Sequence[Cluster], value_of: Callable[[Cluster], Any], dtype: DTypeLike) -> None:
        self.last_used = self.idle_changes = 0
        self._value_of = value_of
        self._store(np.array([value_of(cluster) for cluster in clusters], dtype))

    def frozen(self) -> Self:
        """A copy for a fleet whose clusters will not change."""
        twin = copy.copy(self)
        twin._store(self._array.copy())
        return twin

    def insert(self, row: int, cluster: Cluster) -> None:
        self._store(np.insert(self._array, row, self._value_of(cluster), axis=0))

    def update(self, row: int, cluster: Cluster) -> None:
        self._array[row] = self._value_of(cluster)

    def put(self, row: int, value: int) -> None:
        self._array[row] = value

    def delete(self, row: int) -> None:
        self._store(np.delete(self._array, row, axis=0))

    def _store(self, array: NDArray[Any]) -> None:
        self._array = array
        # Every plugin is handed the same array, so none may write to it.
        self.array = array.view()
        self.array.flags.writeable = False


class Flags(Column):
    """A mask that knows how many clusters it is true for."""

    def update(self, row: int, cluster: Cluster) -> None:
        before = int(self._array[row])
        super().update(row, cluster)
        self.count += int(self._array[row]) - before

    def _store(self, array: NDArray[Any]) -> None:
        super()._store(array)
        self.count: int = int(np.count_nonzero(array))


class Categories[V: Hashable](Column):
    """A column of few distinct values. `values[array[row]]` is a cluster's value, so each is judged only once."""

    def __init__(self, clusters: Sequence[Cluster], value_of: Callable[[Cluster], V]) -> None:
        codes: dict[V, int] = {}
        super().__init__(clusters, lambda cluster: codes.setdefault(value_of(cluster), len(codes)), np.int64)
        self._value_of = lambda cluster: self._code(value_of(cluster))
        self.values: list[V] = list(codes)
        self._codes = codes
        # Tuples of one item are nearly all that there is, and `_codes` finds those.
        self._codes_by_item: dict[Hashable, list[int]] = {}
        for value, code in codes.items():
            if isinstance(value, tuple) and len(value) > 1:
                self._file(value, code)

    def where(self, test: Callable[[V], bool]) -> Mask:
        mask: Mask = np.array([test(value) for value in self.values], np.bool_).take(self.array)
        return mask

    def among(self, values: Sequence[V]) -> Mask:
        return self._coded([self._codes[value] for value in values if value in self._codes])

    def containing(self, items: Sequence[Hashable]) -> Mask:
        """Where the value is a tuple that holds any of the items."""
        codes: dict[Any, int] = self._codes
        alone = [codes[item,] for item in items if (item,) in codes]
        return self._coded(alone + [code for item in items for code in self._codes_by_item.get(item, ())])

    def map(self, number_for: Callable[[V], int]) -> Ints:
        numbers: Ints = np.array([number_for(value) for value in self.values], np.int64).take(self.array)
        return numbers

    @property
    def is_stale(self) -> bool:
        """Whether most values belong to clusters as they once were."""
        return len(self.values) > 2 * len(self.array) + 16

    def _coded(self, codes: list[int]) -> Mask:
        if not codes:
            return np.zeros(len(self.array), np.bool_)
        if len(codes) <= _FEW:
            found: Mask = self.array == codes[0]
            for code in codes[1:]:
                found |= self.array == code
            return found
        listed = np.zeros(len(self.values), np.bool_)
        listed[codes] = True
        mask: Mask = listed.take(self.array)
        return mask

    def _code(self, value: V) -> int:
        code = self._codes.setdefault(value, len(self.values))
        if code == len(self.values):
            self.values.append(value)
            if isinstance(value, tuple) and len(value) > 1:
                self._file(value, code)
        return code

    def _file(self, items: tuple[Hashable, ...], code: int) -> None:
        for item in items:
            self._codes_by_item.setdefault(item, []).append(code)
