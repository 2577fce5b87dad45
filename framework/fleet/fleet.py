"""Every cluster, as columns. Rows are in name order, so a stable sort breaks ties by name."""

import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from moorage.framework.api import MAX_COUNT
from moorage.framework.fleet.columns import Categories, Column, Flags, Ints, Mask
from moorage.framework.objects.cluster import Cluster, Resources

UNLIMITED = 2**31 - 1
"""The room of a cluster where nothing sets a limit."""

# Each cached column costs a call per cluster event, so the least recently used ones go.
_MAX_COLUMNS = 256
# With more than these, a column also goes once keeping it true has cost more than building it again would.
_COLUMNS_KEPT_IDLE = 48
_MIN_COUNT = -MAX_COUNT


class Fleet:
    def __init__(self, clusters: Iterable[Cluster] = ()) -> None:
        self.clusters = sorted(clusters, key=lambda cluster: cluster.name)
        self.names = [cluster.name for cluster in self.clusters]
        self._rows: dict[str, int] | None = None
        self._columns: dict[Hashable, Any] = {}
        self._columns_built = 0
        self._free: dict[str, Column] = {}
        self._spare: dict[str, Column] = {}
        self._held: dict[str, Resources] = {}
        self._taken: dict[str, Resources] = {}
        self._label_keys = Counter(key for cluster in self.clusters for key in cluster.labels)

    def __len__(self) -> int:
        return len(self.clusters)

    def __iter__(self) -> Iterator[Cluster]:
        return iter(self.clusters)

    def __contains__(self, name: object) -> bool:
        return name in self.rows

    def __getitem__(self, name: str) -> Cluster:
        return self.clusters[self.rows[name]]

    def get(self, name: str) -> Cluster | None:
        row, found = self._locate(name)
        return self.clusters[row] if found else None

    @property
    def rows(self) -> Mapping[str, int]:
        """Each cluster's position in every column."""
        if self._rows is None:
            self._rows = {name: row for row, name in enumerate(self.names)}
        return self._rows

    def column(self, key: Hashable, value_of: Callable[[Cluster], Any], dtype: DTypeLike = np.int64) -> NDArray[Any]:
        """A read-only array of `value_of(cluster)`, cached under `key`. It may depend on nothing but the cluster."""
        return self._cached(self._columns, key, Column, value_of, dtype).array

    def where(self, key: Hashable, test: Callable[[Cluster], bool]) -> Mask | None:
        """Like `column`, for what is seldom true of a cluster: None if it is true of none."""
        flags = self._cached(self._columns, (Flags, key), Flags, test, np.bool_)
        return flags.array if flags.count else None

    def categories[V: Hashable](self, key: Hashable, value_of: Callable[[Cluster], V]) -> Categories[V]:
        """Like `column`, for hashable values that many clusters share."""
        categories = self._cached(self._columns, key, Categories, value_of)
        if categories.is_stale:
            categories = self._columns[key] = Categories(self.clusters, value_of)
        return categories

    def label(self, key: str) -> Categories[tuple[str, ...]]:
        """Each cluster's value of a label, as a tuple that is empty where the label is missing."""
        if not self._label_keys[key]:
            return self.categories("no such label", lambda _: ())
        return self.categories(("label", key), lambda cluster: label_of(cluster, key))

    def field(self, key: str) -> Categories[tuple[str, ...]]:
        """The same for `provider`, `region` and `zone`. A cluster can have several zones."""
        return self.categories(("field", key), lambda cluster: field_of(cluster, key))

    def named(self, names: Iterable[str]) -> Mask:
        rows = self.rows
        mask = np.zeros(len(rows), np.bool_)
        for name in names:
            if name in rows:
                mask[rows[name]] = True
        return mask

    def spread_out(self, amounts: Mapping[str, int]) -> Ints:
        """Amounts by cluster name as a column, with 0 elsewhere."""
        rows = self.rows
        column = np.zeros(len(rows), np.int64)
        for name, amount in amounts.items():
            if name in rows:
                column[rows[name]] = amount
        return column

    def free(self, resource: str) -> Ints:
        """What is left once the ledger is counted: negative if overcommitted, MAX_COUNT if the size is unknown."""
        return self._cached(self._free, resource, Column, lambda c: self.free_on(c, resource), np.int64).array

    def free_on(self, cluster: Cluster, resource: str) -> int:
        free = self.spare_on(cluster, resource)
        return min(free, self.left_of_cap(cluster, resource)) if cluster.max_placed else free

    def left_of_cap(self, cluster: Cluster, resource: str) -> int:
        """What placements and nominations leave of the cluster's `max_placed`; MAX_COUNT if that sets no limit."""
        if resource not in cluster.max_placed:
            return MAX_COUNT
        return max(_MIN_COUNT, cluster.max_placed[resource] - self._taken.get(cluster.name, {}).get(resource, 0))

    def spare(self, resource: str) -> Ints:
        """What would be free if no cluster had a `max_placed`."""
        if self.where("capped", lambda cluster: bool(cluster.max_placed)) is None:
            return self.free(resource)
        return self._cached(self._spare, resource, Column, lambda c: self.spare_on(c, resource), np.int64).array

    def spare_on(self, cluster: Cluster, resource: str) -> int:
        allocatable = cluster.allocatable or {}
        if resource in allocatable:
            free = cluster.unused[resource]
            if resource in cluster.max_allocatable:
                free += max(0, cluster.max_allocatable[resource] - allocatable[resource])
        elif resource in cluster.max_allocatable:
            free = cluster.max_allocatable[resource] - cluster.used.get(resource, 0)
        else:
            # A cluster that gives its size has none of what it leaves out, but few bother to list pods.
            return 0 if resource != "pods" and (allocatable or cluster.max_allocatable) else MAX_COUNT
        if held := self._held.get(cluster.name):
            free -= held.get(resource, 0)
        return free if _MIN_COUNT <= free <= MAX_COUNT else max(_MIN_COUNT, min(MAX_COUNT, free))

    def _locate(self, name: str) -> tuple[int, bool]:
        row = bisect.bisect_left(self.names, name)
        return row, row < len(self.names) and self.names[row] == name

    def _cached[C: Column](self, cache: dict[Any, Any], key: Hashable, kind: type[C], *recipe: Any) -> C:
        column: C | None = cache.get(key)
        if column is None:
            if len(cache) >= _MAX_COLUMNS:
                del cache[min(cache, key=lambda other: cache[other].last_used)]
            column = cache[key] = kind(self.clusters, *recipe)
            self._columns_built += 1
        column.last_used, column.idle_changes = self._columns_built, 0
        return column


class LiveFleet(Fleet):
    """The scheduler's side of the fleet: it makes these changes between cycles."""

    def row_of(self, name: str) -> int:
        """Unlike `rows`, this is cheap while clusters are still pouring in."""
        return self._locate(name)[0]

    def put(self, cluster: Cluster) -> None:
        row, found = self._locate(cluster.name)
        self._label_keys.update(cluster.labels.keys())
        if found:
            self._label_keys.subtract(self.clusters[row].labels.keys())
            self.clusters[row] = cluster
            self._for_each_column(lambda column: column.update(row, cluster))
        else:
            self.clusters.insert(row, cluster)
            self.names.insert(row, cluster.name)
            self._rows = None
            self._for_each_column(lambda column: column.insert(row, cluster))

    def remove(self, name: str) -> None:
        row = self.row_of(name)
        self._label_keys.subtract(self.clusters.pop(row).labels.keys())
        del self.names[row]
        self._rows = None
        self._for_each_column(lambda column: column.delete(row))

    def hold(self, name: str, held: Resources, changed: Iterable[str]) -> None:
        if held:
            self._held[name] = held
        else:
            self._held.pop(name, None)
        self._refresh(name, changed)

    def take(self, name: str, taken: Resources, changed: Iterable[str]) -> None:
        """Sets what counts against a cluster's `max_placed`."""
        self._taken[name] = taken
        self._refresh(name, changed)

    def _refresh(self, name: str, changed: Iterable[str]) -> None:
        if (self._free or self._spare) and (row := self.rows.get(name)) is not None:
            cluster = self.clusters[row]
            for resource in changed:
                if resource in self._free:
                    self._free[resource].put(row, self.free_on(cluster, resource))
                if resource in self._spare:
                    self._spare[resource].put(row, self.spare_on(cluster, resource))

    def _drop_idle(self, *caches: dict[Any, Any]) -> None:
        for cache in caches if sum(map(len, caches)) > _COLUMNS_KEPT_IDLE else ():
            for key, column in list(cache.items()):
                column.idle_changes += 1
                if column.idle_changes > len(self.clusters):
                    del cache[key]

    def _for_each_column(self, change: Callable[[Column], None]) -> None:
        self._drop_idle(self._free, self._spare, self._columns)
        for column in (*self._free.values(), *self._spare.values()):
            change(column)
        for key, column in list(self._columns.items()):
            try:
                change(column)
            except Exception:
                # A plugin's function failed. It fails again when that plugin next asks, and is blamed on it there.
                del self._columns[key]


def label_of(cluster: Cluster, key: str) -> tuple[str, ...]:
    return (cluster.labels[key],) if key in cluster.labels else ()


def field_of(cluster: Cluster, key: str) -> tuple[str, ...]:
    if key == "zone":
        return cluster.zones
    value = {"provider": cluster.provider, "region": cluster.region}.get(key)
    return (value,) if value else ()
