"""How many old replicas keep running, and where, until the new ones are ready.

What is held only ever shrinks, as replicas turn ready on the chosen clusters or turn out never to have been delivered.
A source whose own replicas turn unready keeps them, since that may pass while the new ones never start.
"""

from moorage.framework import UNLIMITED, Binding, Fleet, Leaving, Move, Targets
from moorage.plugins.lib.evictions import keeps_old_copy
from moorage.plugins.lib.readiness import ready_in
from moorage.plugins.moves.reasons import beyond, counted, has_grown, is_divided

DOUBT = "reportsDoubtedUntil"
"""A note, for a move that follows a decision which was none."""

_RUN_ONCE = ("Job", "CronJob", "Pod")
_WATCHED = ("Deployment", "StatefulSet", "ReplicaSet", "DaemonSet")
# How long a report may go on showing replicas that its cluster was told to stop, or missing those it was told to run.
_LAG_SECONDS = 30


class Handover:
    """Counts are in replicas, or for what has none, 1 for each cluster."""

    def __init__(self, binding: Binding, fleet: Fleet, now: float) -> None:
        self._binding, self._fleet, self._now = binding, fleet, now
        self._stored = binding.record.move
        self._runs = counted(binding, binding.record.runs)
        settled_at = int(min(now, binding.record.scheduled_at or 0)) + _LAG_SECONDS
        self._just_placed_until = settled_at if now < settled_at and not self._stored else 0
        # Only the collector counts the pods that no node takes. Anyone else who reports is taken to do so everywhere.
        self._has_own_reporter = (
            any(report.unschedulable is None for report in binding.reports.values()) or self._has_lost_its_reporter()
        )

    def ready(self, name: str) -> int:
        """Of what should run on a cluster. Where nobody reports, all of it."""
        cluster, report, runs = self._fleet.get(name), self._binding.reports.get(name), self._runs.get(name, 0)
        if cluster is None or not cluster.ready:
            return 0
        return ready_in(self._binding, report, runs) if report else 0 if self._is_heard(name) else runs

    def serving(self, name: str) -> int:
        """The same, but a new share that nobody reports on is not taken to have started."""
        is_new = name not in self._binding.reports and not (self._stored and name in self._stored.leaving)
        return 0 if is_new else self.ready(name)

    def after(self, targets: Targets | None, reason: str = "") -> Move | None:
        """With no `reason`, no move begins. With no `targets`, the stored placement stays."""
        binding, stored = self._binding, self._stored
        if not (stored or reason) or binding.is_scaled_to_zero or not _may_overlap(binding):
            return None
        if not len(self._fleet):
            return stored
        shares = counted(binding, binding.previous if targets is None else targets)
        growth = beyond(shares, self._runs)
        if not (stored or binding.scheduling.overlap_seconds or any(map(self._is_heard, growth or shares))):
            return None
        goal, not_before = self._goal(shares, growth, is_placed=targets is not None), self._not_before(shares, growth)
        ready = 0 if not_before else sum(self._ready_of(name, share) for name, share in shares.items())
        held = self._held(shares, goal - ready, is_placed=targets is not None)
        since = {name: each.since for name, each in stored.leaving.items()} if stored else {}
        leaving = {name: Leaving(n * binding.has_replicas, since.get(name, int(self._now))) for name, n in held.items()}
        return Move(reason or (stored.reason if stored else ""), leaving, goal, not_before) if leaving else None

    def doubted_until(self, growth: Targets) -> int:
        """A cluster that is given back replicas may still be reporting those that it had before. 0 if none is."""
        binding, noted = self._binding, self._binding.record.notes.get(DOUBT, "")
        reports = ((name, binding.reports.get(name)) for name in growth)
        if any(report and ready_in(binding, report, UNLIMITED) > self._runs.get(name, 0) for name, report in reports):
            return int(self._now) + _LAG_SECONDS
        until = int(noted[:11]) if noted.isdecimal() else 0
        return until if self._now < until <= self._now + _LAG_SECONDS else 0

    def _has_lost_its_reporter(self) -> bool:
        """With no collector and no fixed time, only someone's reports can have begun the move."""
        binding, stored, fleet = self._binding, self._stored, self._fleet
        if not (stored and stored.reason) or binding.reports or stored.not_before or binding.scheduling.overlap_seconds:
            return False
        return all(name in fleet and not fleet[name].reports_workloads for name in self._runs)

    def _is_heard(self, name: str) -> bool:
        binding, cluster = self._binding, self._fleet.get(name)
        if name in binding.reports or self._has_own_reporter:
            return True
        if cluster is None:
            return False
        # Reports that stop in mid-move are no sign that the new replicas have started.
        lost_at, leaving = cluster.reports_lost_at, self._stored.leaving.values() if self._stored else ()
        if lost_at and any(each.since <= lost_at for each in leaving):
            return True
        return cluster.reports_workloads and bool(binding.reports or binding.spec.resource.kind in _WATCHED)

    def _is_in_sight(self, name: str) -> bool:
        """Where an update cannot be applied, Karmada reports that and no counts, while the old version serves on."""
        report = self._binding.reports.get(name)
        return self._fleet[name].ready and (not report or report.applied or report.unschedulable is not None)

    def _is_not_found(self, name: str) -> bool:
        report = self._binding.reports.get(name)
        return bool(report and not report.applied and name in self._fleet and self._is_in_sight(name))

    def _ready_of(self, name: str, share: int) -> int:
        is_open = name in self._fleet and self._fleet[name].ready
        return share if is_open and not self._is_heard(name) else min(share, self.ready(name))

    def _sound(self, name: str) -> int:
        """What serves on a cluster, or may be about to. A report is always a little late."""
        if self._just_placed_until and self._is_not_found(name):
            return self._runs.get(name, 0)
        binding, report = self._binding, self._binding.reports.get(name)
        is_counted = report and (not report.applied or (binding.has_replicas and report.ready_replicas is not None))
        return self.ready(name) if report and is_counted and report.is_failing else self._runs.get(name, 0)

    def _ready_or_unknown(self, name: str) -> int:
        report = self._binding.reports.get(name)
        is_uncounted = report and report.applied and self._binding.has_replicas and report.ready_replicas is None
        return self._runs.get(name, 0) if is_uncounted else self.ready(name)

    def _goal(self, shares: Targets, growth: Targets, *, is_placed: bool) -> int:
        """Replicas that were failing before the move, and stay where they are, do not hold it up."""
        binding, fleet = self._binding, self._fleet
        due = self._sound if is_divided(binding) else self._ready_or_unknown
        staying = (min(n, due(name)) for name, n in shares.items() if name in fleet and fleet[name].ready)
        goal = max(sum(staying) + sum(growth.values()), self._stored.replicas if self._stored else 0)
        if is_divided(binding):
            return min(max(goal, 0 if self._stored else self._most_serving(shares)), binding.replicas)
        one_copy = binding.replicas if binding.has_replicas else 1
        return min(max(goal, one_copy), sum(shares.values())) if is_placed and shares else goal

    def _most_serving(self, shares: Targets) -> int:
        """But for what stays on a cluster that is out of sight, which could never be seen to be ready."""
        fleet = self._fleet
        return sum(
            self._sound(name) if fleet[name].ready else max(0, count - shares.get(name, 0))
            for name, count in self._runs.items()
            if name in fleet
        )

    def _not_before(self, shares: Targets, growth: Targets) -> int:
        overlap = 0 if all(map(self._is_heard, growth)) else self._binding.scheduling.overlap_seconds or 0
        until = max(
            int(self._now) + overlap,
            self.doubted_until(growth),
            self._just_placed_until if any(map(self._is_not_found, beyond(self._runs, shares))) else 0,
            self._stored.not_before if self._stored else 0,
        )
        return until if until > self._now else 0

    def _held(self, shares: Targets, needed: int, *, is_placed: bool) -> dict[str, int]:
        """First the replicas that are known to serve, then those that may."""
        binding, stored = self._binding, self._stored
        before = counted(binding, {name: each.replicas for name, each in stored.leaving.items()}) if stored else {}
        is_early = bool(stored and self._now < stored.not_before)
        if stored and stored.not_before and not is_early:
            # Its report has had the time to find it.
            before = {name: count for name, count in before.items() if not self._is_not_found(name)}
        purged = {task.from_cluster for task in binding.spec.graceful_eviction_tasks if not keeps_old_copy(task)}
        most = {}
        for name, surplus in sorted(beyond(self._runs, shares).items()):
            if name in self._fleet and name not in purged and (is_divided(binding) or name not in shares):
                is_unknown = not self._is_in_sight(name) or (is_early and self._is_not_found(name))
                sound = self._runs[name] if is_unknown else self._sound(name)
                most[name] = min(surplus, max(before.get(name, 0), sound - shares.get(name, 0)))
                if is_placed and has_grown(binding):
                    most[name] = min(most[name], self._fit_resized(name) - shares.get(name, 0))
        sure = {}
        for name, limit in most.items():
            sure[name] = max(0, min(needed, limit, self.serving(name) - shares.get(name, 0)))
            needed -= sure[name]
        # Nobody knows which of the rest serve, so none stands in for another.
        return {name: count for name, limit in most.items() if (count := min(limit, sure[name] + max(0, needed))) > 0}

    def _fit_resized(self, name: str) -> int:
        """Old replicas are delivered at the new size too."""
        binding, cluster, old = self._binding, self._fleet[name], self._binding.record.requests
        return min(
            (max(0, self._fleet.free_on(cluster, resource)) + self._runs[name] * old.get(resource, 0)) // amount
            for resource, amount in binding.requests.items()
        )


def _may_overlap(binding: Binding) -> bool:
    failover = binding.spec.failover
    purges_first = bool(failover and failover.cluster and failover.cluster.purge_mode == "Directly")
    return not purges_first and binding.spec.resource.kind not in _RUN_ONCE
