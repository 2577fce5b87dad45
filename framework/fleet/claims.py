"""What one binding takes from each cluster."""

import bisect
import operator
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Resources
from moorage.framework.objects.record import Nomination, Promise, Record, Targets

_CLUSTER = operator.attrgetter("cluster")


class Claim(NamedTuple):
    binding: Binding
    assumed: Record | None = None
    """A decision that is not stored yet. Until it is, the larger of old and new counts on each cluster."""
    nomination: Nomination | None = None
    supposed: Targets | None = None
    """A what-if, which replaces both placements outright."""

    @property
    def latest(self) -> Record:
        return self.assumed or self.binding.record

    @property
    def placed(self) -> Targets:
        return self.latest.clusters if self.supposed is None else self.supposed

    @property
    def records(self) -> tuple[Record, ...]:
        return (self.binding.record,) if self.assumed is None else (self.binding.record, self.assumed)

    @property
    def has_promises(self) -> bool:
        return bool(self.binding.record.promises or (self.assumed and self.assumed.promises))

    def clusters(self) -> set[str]:
        clusters = {*(self.supposed or ()), *(self.nomination.clusters if self.nomination else ())}
        for record in self.records:
            clusters.update(record.runs)
            for promise in record.promises:
                clusters.add(promise.cluster)
        return clusters

    def size(self, record: Record) -> Resources:
        """A spec that has grown but was not placed again still counts at the size that was promised."""
        return record.requests or self.binding.requests

    def units(self, targets: Targets, cluster: str) -> int:
        holds_room = cluster in targets and cluster not in self.binding.finished
        return self.binding.units(targets[cluster]) if holds_room else 0

    def placed_on(self, cluster: str) -> dict[str, int]:
        """With what is leaving."""
        amounts: dict[str, int] = {}
        for size, targets in self._placements(with_leaving=True):
            _raise_to(amounts, size, self.units(targets, cluster))
        return amounts

    def units_on(self, cluster: str) -> int:
        """The same in replicas or sets."""
        return max([self.units(targets, cluster) for _, targets in self._placements(with_leaving=True)], default=0)

    def total(self, *, with_nomination: bool) -> dict[str, int]:
        """Over the whole fleet. Replicas that are on their way from one cluster to another count once."""
        placements = self._placements(with_leaving=False)
        if with_nomination and self.nomination:
            placements.append((self.binding.requests, self.nomination.clusters))
        amounts: dict[str, int] = {}
        for size, targets in placements:
            _raise_to(amounts, size, sum(self.units(targets, cluster) for cluster in targets))
        return amounts

    def promises_on(self, cluster: str) -> Iterator[tuple[int, Resources]]:
        """When each promise was made, and its whole amount, oldest first."""
        largest: dict[int, int] = {}
        for record in self.records:
            for promise in promises_to(record, cluster):
                largest[promise.since] = max(largest.get(promise.since, 0), promise.replicas)
        for since, replicas in sorted(largest.items()):
            yield since, {resource: amount * replicas for resource, amount in self.size(self.latest).items()}

    def supposed_change(self, cluster: str) -> dict[str, int]:
        """What the what-if adds to the real placement on a cluster; negative for what it takes away."""
        if self.supposed is None:
            return {}
        change = self.placed_on(cluster)
        add_to(change, self._replace(supposed=None).placed_on(cluster), -1)
        return change

    def awaited(self, cluster: str) -> int:
        """The units held by its nomination beyond those placed."""
        if self.nomination is None:
            return 0
        return max(0, self.units(self.nomination.clusters, cluster) - self.units(self.placed, cluster))

    def nominated_on(self, cluster: str) -> dict[str, int]:
        """What its nomination holds: for more units, and for those that are there already and are to grow in size."""
        if self.nomination is None:
            return {}
        growing = min(self.units(self.nomination.clusters, cluster), self.units(self.placed, cluster))
        old, more = self.size(self.latest), self.awaited(cluster)
        return {r: more * n + growing * max(0, n - old.get(r, 0)) for r, n in self.binding.requests.items()}

    def outgrows(self, targets: Targets) -> bool:
        """Whether a placement has more than the real one on some cluster."""
        return any(self.units(targets, cluster) > self.units(self.latest.clusters, cluster) for cluster in targets)

    def weighs_the_same(self, other: Claim) -> bool:
        """A quick test, true of a decision before and after it is stored. False may be wrong, True never is."""
        return self.nomination == other.nomination and self._weight() == other._weight()

    def _weight(self) -> tuple[object, ...]:
        binding, assumed, record = self.binding, self.assumed, self.binding.record
        counted = stored = record.clusters, self.size(record), record.promises, record.move
        if assumed:
            counted = assumed.clusters, self.size(assumed), assumed.promises, assumed.move
        beside = stored if (record.clusters or record.promises or record.move) and stored != counted else None
        return counted, beside, self.supposed, binding.requests, binding.is_set, binding.finished

    def _placements(self, *, with_leaving: bool) -> list[tuple[Resources, Targets]]:
        if self.supposed is None:
            return [(self.size(record), record.runs if with_leaving else record.clusters) for record in self.records]
        supposed, latest = self.supposed, self.latest
        if with_leaving and latest.move:
            # A larger share takes them back, and a cut leaves them as they are.
            held = {
                name: min(latest.clusters.get(name, 0), supposed.get(name, 0)) + each.replicas
                for name, each in latest.move.leaving.items()
            }
            supposed = {**supposed, **{name: max(count, supposed.get(name, 0)) for name, count in held.items()}}
        return [(self.binding.requests if self.outgrows(self.supposed) else self.size(latest), supposed)]


def promises_to(record: Record, cluster: str) -> tuple[Promise, ...]:
    """A record lists them by cluster, and may have one for each of the fleet."""
    first = bisect.bisect_left(record.promises, cluster, key=_CLUSTER)
    return record.promises[first : bisect.bisect_right(record.promises, cluster, first, key=_CLUSTER)]


def _raise_to(amounts: dict[str, int], size: Resources, units: int) -> None:
    if units:
        for resource, amount in size.items():
            if resource not in amounts or amount * units > amounts[resource]:
                amounts[resource] = amount * units


def add_to(total: dict[str, int], amounts: Resources, times: int = 1) -> None:
    if times:
        for resource, amount in amounts.items():
            total[resource] = total.get(resource, 0) + amount * times


def book[K: Hashable](totals: dict[K, dict[str, int]], key: K, amounts: Resources, times: int = 1) -> None:
    """`add_to` for a table that lasts. Tenants name its keys and resources, so whatever comes to 0 is dropped."""
    total = totals.setdefault(key, {})
    for resource, amount in amounts.items():
        total[resource] = total.get(resource, 0) + amount * times
        if not total[resource]:
            del total[resource]
    if not total:
        del totals[key]
