"""Replicas that were added to Reported clusters, and how far the clusters' own figures have come to include them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from moorage.framework.api import MAX_COUNT
from moorage.framework.fleet.claims import Claim, add_to, promises_to
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster, Resources
from moorage.framework.objects.record import NOTHING, Promise, Targets

PROMISE_SECONDS = 300
RESIZED = "resizedAt"
"""A note: the `since` of the promises that were made because replicas grew in size."""


class Promises:
    """The methods that end promises yield what then stops counting, for the ledger to give back."""

    def __init__(self) -> None:
        # By cluster, then binding and time: what the cluster's figures have taken in of each promise.
        self._absorbed: dict[str, dict[tuple[str, int], dict[str, int]]] = defaultdict(dict)
        self._open: dict[str, set[tuple[int, str]]] = defaultdict(set)

    def any_open(self, cluster: str) -> bool:
        return bool(self._open.get(cluster))

    def holders_on(self, cluster: str) -> set[str]:
        return {key for _, key in self._open.get(cluster, ())}

    def outstanding_on(self, claim: Claim, cluster: str) -> dict[str, int]:
        total: dict[str, int] = {}
        for since, amounts in claim.promises_on(cluster):
            add_to(total, self._outstanding(cluster, claim.binding.key, since, amounts))
        return total

    def units_outstanding(self, claim: Claim, cluster: str) -> int:
        """The same in replicas or sets, counting one that shows only in part."""
        promises, stored = promises_to(claim.latest, cluster), claim.binding.record
        if len(promises) == 1 and (claim.binding.key, promises[0].since) not in self._absorbed.get(cluster, ()):
            is_one_record = not (claim.assumed and stored.promises) or stored.promises is claim.latest.promises
            if is_one_record or promises_to(stored, cluster) == promises:
                return promises[0].replicas
        size, outstanding = claim.size(claim.latest), self.outstanding_on(claim, cluster)
        return max([-(-amount // size[resource]) for resource, amount in outstanding.items() if amount], default=0)

    def revised(
        self, binding: Binding, targets: Targets, before: Targets, expected: Mapping[str, Resources], now: int
    ) -> tuple[Promise, ...]:
        """Adds a promise where a cluster gains units, and takes from its newest promises where it loses some.

        `expected` has the Reported clusters among these, each with its use once its open promises show.
        """
        claim = Claim(binding)
        # One made in this same second stays even if it has ended, as the new one is merged into it.
        promises = {
            (p.cluster, p.since): p
            for p in binding.record.promises
            if p.cluster in targets and (p.since == now or (p.since, binding.key) in self._open.get(p.cluster, ()))
        }
        for name, use in expected.items():
            change = claim.units(targets, name) - claim.units(before, name)
            if change > 0:
                used = ((r, min(use.get(r, 0), MAX_COUNT)) for r in sorted(binding.requests))
                promise = promises.get((name, now)) or Promise(name, 0, now, tuple(used))
                promises[name, now] = promise._replace(replicas=promise.replicas + change)
            earlier = {(name, p.since) for p in promises_to(binding.record, name)} if change < 0 else ()
            for key in sorted(filter(promises.__contains__, earlier), reverse=True):
                taken = min(-change, promises[key].replicas)
                promises[key] = promises[key]._replace(replicas=promises[key].replicas - taken)
                change += taken
        return tuple(promise for _, promise in sorted(promises.items()) if promise.replicas)

    def follow(self, key: str, old: Claim | None, new: Claim | None) -> set[int]:
        """Takes in a change of claim, and returns the times at which its new promises run out."""
        before, after = promises_of(old), promises_of(new)
        if before == after:
            return set()
        for cluster, since in {(p.cluster, p.since) for p in before} - {(p.cluster, p.since) for p in after}:
            self._absorbed[cluster].pop((key, since), None)
            self._open[cluster].discard((since, key))
            if not (self._absorbed[cluster] or self._open[cluster]):
                del self._absorbed[cluster], self._open[cluster]
        for promise in after - before:
            self._open[promise.cluster].add((promise.since, key))
        return {promise.since + PROMISE_SECONDS for promise in after - before}

    def absorb(self, cluster: str, growth: dict[str, int], claims: Mapping[str, Claim]) -> Iterator[Resources]:
        """Sets the growth of a cluster's used figures against its promises, oldest first."""
        for since, key in sorted(self._open[cluster]):
            if all(amount <= 0 for amount in growth.values()):
                return
            outstanding = self._outstanding(cluster, key, since, dict(claims[key].promises_on(cluster))[since])
            taken = {resource: max(0, min(n, growth.get(resource, 0))) for resource, n in outstanding.items()}
            add_to(growth, taken, -1)
            self._settle(cluster, key, since, taken, ended=taken == outstanding)
            yield taken

    def missed_growth(self, cluster: Cluster, claims: Iterable[Claim], now: float) -> dict[str, int]:
        """How much of the cluster's growth since its promises were made has yet to be set against them.

        This is how a scheduler that did not make them, or a command, finds out what the figures include.
        """
        spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
        missed: dict[str, int] = {}
        for claim in claims:
            used_then = {p.since: dict(p.used) for record in claim.records for p in promises_to(record, cluster.name)}
            for since, amounts in claim.promises_on(cluster.name):
                if since + PROMISE_SECONDS > now:
                    add_to(missed, self._outstanding(cluster.name, claim.binding.key, since, amounts))
                    add_to(missed, amounts, -1)
                    for resource in amounts.keys() & used_then[since].keys():
                        spans[resource].append((used_then[since][resource], amounts[resource]))
        add_to(missed, {resource: _shown(each, cluster.used.get(resource, 0)) for resource, each in spans.items()})
        return missed

    def end_due(self, claim: Claim, name: str, cluster: Cluster | None, now: float) -> Iterator[Resources]:
        """Ends those of a binding's promises to a cluster that are too old, or whose replicas are known to run."""
        key, running = claim.binding.key, is_running(claim, name) and not is_ahead(claim, name, cluster)
        for since, amounts in claim.promises_on(name):
            if running or since + PROMISE_SECONDS <= now:
                outstanding = self._outstanding(name, key, since, amounts)
                self._settle(name, key, since, outstanding, ended=True)
                yield outstanding

    def _outstanding(self, cluster: str, key: str, since: int, amounts: Resources) -> dict[str, int]:
        absorbed = self._absorbed[cluster].get((key, since), NOTHING) if cluster in self._absorbed else NOTHING
        return {resource: max(0, amount - absorbed.get(resource, 0)) for resource, amount in amounts.items()}

    def _settle(self, cluster: str, key: str, since: int, taken: Resources, *, ended: bool) -> None:
        add_to(self._absorbed[cluster].setdefault((key, since), {}), taken)
        if ended:
            self._open[cluster].discard((since, key))


def promises_of(claim: Claim | None) -> set[Promise]:
    return {*claim.binding.record.promises, *claim.latest.promises} if claim else set()


def _shown(spans: Iterable[tuple[int, int]], used: int) -> int:
    """Given each promise's starting use and amount, how much of them `used` shows. No unit counts for two."""
    shown = level = 0
    for start, amount in sorted(spans):
        level = max(level, start)
        taken = max(0, min(amount, used - level))
        shown, level = shown + taken, level + taken
    return shown


def is_ahead(claim: Claim, name: str, cluster: Cluster | None) -> bool:
    """Whether its report tells of pods that this version of the Cluster may lack. Two watches keep no order."""
    report = claim.binding.reports.get(name)
    needed = report.cluster_version if report else 0
    return needed > 0 if cluster is None else 0 < cluster.version < needed


def is_running(claim: Claim, cluster: str) -> bool:
    if cluster in claim.binding.finished:
        return True
    report = claim.binding.reports.get(cluster)
    if report is None or not report.healthy or claim.assumed is not None:
        return False
    if (resized := claim.latest.notes.get(RESIZED)) and any(str(p.since) == resized for p in claim.latest.promises):
        return False  # Replicas of the old size are healthy too.
    if report.ready_replicas is not None:
        return report.ready_replicas >= claim.latest.runs.get(cluster, 0)
    # With no count, Healthy may date from before a scale-up, so it is believed only of a first placement.
    promised = [promise.replicas for promise in promises_to(claim.latest, cluster)]
    return promised == [claim.units(claim.latest.clusters, cluster)]
