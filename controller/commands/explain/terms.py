"""What one attempt found out about each cluster."""

from moorage.controller.commands.explain.model import TOTALS, ClusterReport, Refusal, Room, Score, TermReport
from moorage.controller.snapshot.probe import Probe, term_name
from moorage.framework import UNLIMITED, Candidates, Cluster, CycleState, Strategy
from moorage.framework.host import Attempt, Outcome, enter_term
from moorage.plugins.default.node_room import NodeRoom
from moorage.plugins.default.resource_fit import ResourceFit
from moorage.plugins.lib.weights import static_weights

_VERDICTS = ("Chosen", "Selected", "Feasible", "Refused")


def term_reports(probe: Probe, outcome: Outcome) -> list[TermReport]:
    return [_TermReader(probe, outcome.state, attempt).report(outcome.decisive) for attempt in outcome.attempts]


class _TermReader:
    def __init__(self, probe: Probe, state: CycleState, attempt: Attempt) -> None:
        self._probe = probe
        self._state = state
        self._attempt = attempt

    def report(self, decisive: Attempt | None) -> TermReport:
        attempt, binding = self._attempt, self._probe.binding
        enter_term(self._state, binding, attempt.term)
        clusters = self._probe.handle.fleet.clusters if attempt.filtered is not None else []
        reports = {cluster.name: self._filtered(cluster) for cluster in clusters}
        if attempt.candidates is not None:
            self._add_candidates([reports[name] for name in attempt.candidates.names], attempt.candidates)
        if attempt.selected is not None:
            self._add_selection([reports[name] for name in attempt.selected.names], attempt.selected)
        for name, replicas in (attempt.targets or {}).items() if reports else ():
            reports[name].verdict, reports[name].replicas = "Chosen", replicas
        return TermReport(
            name=term_name(binding, attempt.term),
            decisive=attempt is decisive,
            error=str(attempt.error) if attempt.error else None,
            clusters=sorted(reports.values(), key=_rank),
        )

    def _filtered(self, cluster: Cluster) -> ClusterReport:
        assert self._attempt.filtered is not None
        results = self._attempt.filtered.by_plugin(cluster.name)
        refusals = [
            Refusal(plugin=plugin, reason=result.message, detail=self._describe(plugin, cluster))
            for plugin, result in results.items()
            if result
        ]
        return ClusterReport(
            name=cluster.name,
            verdict="Refused" if refusals else "Feasible",
            before=self._probe.binding.previous.get(cluster.name),
            code=results.merge().code.value,
            refusals=refusals,
        )

    def _add_candidates(self, reports: list[ClusterReport], candidates: Candidates) -> None:
        limits = {plugin: limit.tolist() for plugin, limit in self._attempt.limits.items()}
        weights = self._probe.framework.profile.weights
        scores = {
            plugin: (found.at(candidates.rows, raw=True), found.at(candidates.rows), weights.get(plugin, 1))
            for plugin, found in self._attempt.scores.items()
        }
        binding = self._probe.binding
        static = static_weights(binding, candidates) if binding.strategy is Strategy.STATIC_WEIGHT else None
        for index, (report, cluster) in enumerate(zip(reports, candidates, strict=True)):
            report.room = self._room(cluster, {plugin: limit[index] for plugin, limit in limits.items()})
            report.score = int(candidates.scores[index])
            report.scores = {
                plugin: Score(raw=raw[index], normalized=weighted[index] // (weight or 1), weighted=weighted[index])
                for plugin, (raw, weighted, weight) in scores.items()
            }
            if static is not None:
                report.static_weight = int(static[index])
            if tier := int(candidates.tiers[index]):
                report.overflow = self._state.overflow[tier - 1].affinity_name

    def _add_selection(self, reports: list[ClusterReport], selected: Candidates) -> None:
        for report, least, most in zip(reports, selected.least.tolist(), selected.most.tolist(), strict=True):
            report.verdict, report.least, report.most = "Selected", least, most if most < UNLIMITED else None

    def _room(self, cluster: Cluster, limits: dict[str, int]) -> Room | None:
        limits = {plugin: limit for plugin, limit in limits.items() if limit < UNLIMITED}
        if not limits:
            return None
        plugin = min(limits, key=limits.__getitem__)
        binding, room = self._probe.binding, limits[plugin]
        if NodeRoom.name in limits and plugin == ResourceFit.name and self._has_no_node_for_it(cluster):
            # More of a resource would not help.
            plugin = NodeRoom.name
        # A plugin describes a lack, which there is none of where the whole workload fits, or room is held for it.
        ample = room > 0 and (binding.is_set or room + binding.previous.get(cluster.name, 0) >= binding.replicas)
        held = cluster.name in self._probe.handle.ledger.awaited(binding.key)
        detail = "" if ample or held else self._describe(plugin, cluster) or f"limited by {plugin}"
        return Room(replicas=room, plugin=plugin, detail=detail, by_plugin=limits, source=self._source(cluster))

    def _has_no_node_for_it(self, cluster: Cluster) -> bool:
        return self._probe.handle.ledger.nodes.selects_none(self._probe.binding, cluster.name)

    def _source(self, cluster: Cluster) -> str:
        row = self._probe.handle.fleet.rows[cluster.name]
        by_node = (
            cluster.node_source or source for source, clusters in self._state.room_sources.items() if clusters[row]
        )
        return next(by_node, "totals and resource models" if cluster.grades else TOTALS)

    def _describe(self, plugin: str, cluster: Cluster) -> str:
        return self._probe.framework.describe(plugin, self._state, self._probe.binding, cluster)


def _rank(report: ClusterReport) -> tuple[int, ...]:
    """The most telling first, so that a list can be cut anywhere."""
    room = report.room.replicas if report.room else UNLIMITED
    verdict = _VERDICTS.index(report.verdict)
    return (verdict, -(report.replicas or 0), report.before is None, len(report.refusals), -(report.score or 0), -room)
