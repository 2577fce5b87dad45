"""Totals over the stored bindings, kept up as each one changes so that no scrape has to go through them."""

from collections.abc import Hashable, Iterator

from moorage.framework import Binding
from moorage.plugins.lib.readiness import ready_in
from moorage.plugins.moves.reasons import Why

OTHER = "Other"
REASONS = (*map(str, Why), OTHER)


class Census:
    """A total of 0 has no entry."""

    def __init__(self) -> None:
        self.replicas: dict[tuple[str, str], int] = {}
        """By cluster and state. `reported` counts those that the cluster has said anything of."""
        self.moves: dict[str, int] = {}
        """By one of REASONS."""
        self.leaving_since: dict[int, int] = {}
        """How many moves began in each second."""

    def replace(self, old: Binding | None, new: Binding | None) -> None:
        for binding, sign in ((old, -1), (new, 1)):
            if binding is None:
                continue
            for key, count in _replicas(binding):
                _add(self.replicas, key, sign * count)
            if (move := binding.record.move) and move.leaving:
                _add(self.moves, move.reason if move.reason in REASONS else OTHER, sign)
                # 0 is a time that was not stored.
                if since := min((each.since for each in move.leaving.values() if each.since), default=0):
                    _add(self.leaving_since, since, sign)


def _replicas(binding: Binding) -> Iterator[tuple[tuple[str, str], int]]:
    for name, listed in binding.previous.items():
        if name in binding.finished or not (share := binding.units(listed)):
            continue
        yield (name, "placed"), share
        if report := binding.reports.get(name):
            ready = ready_in(binding, report, share) if report.applied else 0
            yield (name, "reported"), share
            yield (name, "ready"), ready
            yield (name, "stuck"), min(share, sum(pods for _, pods in report.unschedulable or ()))
    for name, each in binding.record.move.leaving.items() if binding.record.move else ():
        yield (name, "leaving"), binding.units(each.replicas)


def _add[K: Hashable](totals: dict[K, int], key: K, count: int) -> None:
    if total := totals.pop(key, 0) + count:
        totals[key] = total
