"""The smallest changes that would help. Each is tried, and reported with what came of it."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import replace

from moorage.controller.commands.explain.model import ClusterReport, Remedy, TermReport
from moorage.controller.commands.explain.moves import allowing_the_move
from moorage.controller.output.text import amounts, counted, some_of
from moorage.controller.snapshot.probe import Decision, Probe
from moorage.framework import Cluster, Reason, Resources

_GROUPS_TRIED = 12
_GROUPS_SHOWN = 3
_CLUSTERS_GROWN = 3
# Filters that let a binding stay where it is, and refuse it more replicas there by giving no room.
_CLOSING = ("APIEnablement", "ClusterReady", "Cordon", "TaintToleration")

_Obstacle = tuple[tuple[str, str], ...]
"""Plugins, each with the detail of its refusal."""


async def remedies(probe: Probe, decision: Decision, terms: list[TermReport]) -> list[Remedy]:
    """For a placed binding, only the near misses: clusters that one filter alone keeps from it."""
    placed = decision.reason == Reason.SUCCESS
    lifted = await _lifting(probe, terms, placed)
    if placed:
        return lifted
    edits = [remedy async for remedy in _edits(probe, terms)]
    return [remedy for remedy in lifted if remedy.fixes] + edits or lifted


async def _lifting(probe: Probe, terms: list[TermReport], placed: bool) -> list[Remedy]:
    found: list[Remedy] = []
    for obstacles in (_obstacles(terms, detailed=True), _obstacles(terms, detailed=False)):
        smallest = sorted(obstacles.items(), key=lambda item: (len(item[0]), _is_wanted(item[0]), -len(item[1])))
        for obstacle, clusters in smallest[:_GROUPS_TRIED]:
            enough = sum(remedy.fixes for remedy in found) == _GROUPS_SHOWN
            if enough or (placed and (len(obstacle) > 1 or _is_wanted(obstacle))):
                break
            if all(remedy.clusters != clusters for remedy in found):
                result = await probe.waiving([plugin for plugin, _ in obstacle], clusters).decide()
                change, fixes = _refused_only_by(obstacle, clusters), result.reason == Reason.SUCCESS
                found.append(Remedy(kind="Refusal", change=change, clusters=clusters, fixes=fixes, result=result))
        if any(remedy.fixes for remedy in found):
            break
    return sorted(found, key=lambda remedy: not remedy.fixes)[:_GROUPS_SHOWN]


def _obstacles(terms: list[TermReport], *, detailed: bool) -> dict[_Obstacle, list[str]]:
    groups: dict[_Obstacle, dict[str, None]] = defaultdict(dict)
    for failed, cluster in ((term.error, cluster) for term in terms for cluster in term.clusters):
        obstacle = [(refusal.plugin, refusal.detail or refusal.reason) for refusal in cluster.refusals]
        if failed and cluster.room and cluster.room.plugin in _CLOSING:
            obstacle.append((cluster.room.plugin, cluster.room.detail))
        if obstacle:
            groups[tuple((plugin, detail if detailed else "") for plugin, detail in obstacle)][cluster.name] = None
    return {obstacle: sorted(names) for obstacle, names in groups.items()}


def _is_wanted(obstacle: _Obstacle) -> bool:
    """The binding's own choice of clusters is the last thing that its owner wants to give up."""
    return any(plugin == "ClusterAffinity" for plugin, _ in obstacle)


def _refused_only_by(obstacle: _Obstacle, clusters: list[str]) -> str:
    who = f"{clusters[0]} is" if len(clusters) == 1 else f"{len(clusters):,} clusters ({some_of(clusters, 2)}) are"
    plugins, details = " and ".join(plugin for plugin, _ in obstacle), "; ".join(d for _, d in obstacle if d)
    return f"{who} refused only by {plugins}{details and ': '}{details}."


async def _edits(probe: Probe, terms: list[TermReport]) -> AsyncIterator[Remedy]:
    if all(cluster.verdict == "Refused" for term in terms for cluster in term.clusters):
        return
    if allowed := await allowing_the_move(probe):
        yield _edit(*allowed)
    for change, edited in _looser_rules(probe):
        if (result := await edited.decide()).reason == Reason.SUCCESS:
            yield _edit(change, result)
    if grown := await _more_capacity(probe, terms):
        yield grown
    binding = probe.binding
    if fewer := await _largest_that_fits(binding.replicas, lambda count: probe.with_spec(replicas=count).decide()):
        yield _edit(f"Ask for {counted(fewer[0], 'replica')} instead of {binding.replicas:,}.", fewer[1])
    if not binding.scheduling.allow_partial:
        result = await probe.with_scheduling(allow_partial=True).decide()
        if result.reason == Reason.PARTIALLY_SCHEDULED:
            yield _edit("Set scheduling.allowPartial, to run the replicas that fit.", result)
    if binding.scheduling.preemption_policy != "PreemptLowerPriority":
        outcome = await probe.with_scheduling(preemption_policy="PreemptLowerPriority").search(preempt=True)
        if nomination := outcome.nomination:
            victims = some_of([victim.key for victim in nomination.victims])
            result = Decision(reason=Reason.SUCCESS, message="", clusters=dict(nomination.clusters))
            yield _edit(
                f"Set scheduling.preemptionPolicy to PreemptLowerPriority, to take room from {victims}.", result
            )


def _looser_rules(probe: Probe) -> Iterator[tuple[str, Probe]]:
    scheduling, placement = probe.binding.scheduling, probe.binding.placement
    if placement.spread_constraints and not scheduling.soft_spread:
        yield "Set scheduling.softSpread, to spread only as far as possible.", probe.with_scheduling(soft_spread=True)
    if scheduling.max_replicas_per_cluster:
        yield "Drop scheduling.maxReplicasPerCluster.", probe.with_scheduling(max_replicas_per_cluster=None)
    if scheduling.min_replicas_per_cluster:
        yield "Drop scheduling.minReplicasPerCluster.", probe.with_scheduling(min_replicas_per_cluster=None)
    for index, rule in enumerate(placement.spread_constraints):
        looser = {}
        if rule.min_groups > 1:
            looser[f"minGroups to {rule.min_groups - 1}"] = replace(rule, min_groups=rule.min_groups - 1)
        if rule.max_groups:
            looser[f"maxGroups to {rule.max_groups + 1}"] = replace(rule, max_groups=rule.max_groups + 1)
        for change, edited in looser.items():
            rules = (*placement.spread_constraints[:index], edited, *placement.spread_constraints[index + 1 :])
            loosened = replace(placement, spread_constraints=rules)
            yield f"Change spreadConstraints[{index}].{change}.", probe.with_spec(placement=loosened)


async def _more_capacity(probe: Probe, terms: list[TermReport]) -> Remedy | None:
    """The least that one of the roomiest clusters would have to gain."""
    roomiest = sorted((c for term in terms for c in term.clusters if c.room), key=_capacity, reverse=True)
    wanted = probe.binding.replicas if probe.binding.has_replicas else 1
    for report in roomiest[:_CLUSTERS_GROWN]:
        cluster = probe.handle.fleet[report.name]

        async def short_by(spared: int, cluster: Cluster = cluster) -> Decision:
            with probe.scheduler.supposing(_grown(cluster, *_missing(probe, cluster, wanted + 1 - spared))):
                return await probe.decide()

        if (cluster.allocatable or cluster.max_placed) and (found := await _largest_that_fits(wanted + 1, short_by)):
            extra, higher = _missing(probe, cluster, wanted + 1 - found[0])
            changes = [f"Add or free {amounts(extra)} on {cluster.name}."] if extra else []
            changes += [f"Raise moorage.dev/max-placed on {cluster.name} by {amounts(higher)}."] if higher else []
            return _edit(" ".join(changes), found[1], [cluster.name])
    return None


def _capacity(report: ClusterReport) -> int:
    return (report.room.replicas if report.room else 0) + (report.before or 0)


def _missing(probe: Probe, cluster: Cluster, replicas: int) -> tuple[Resources, Resources]:
    """What the cluster lacks to take that many more replicas, and what its cap does."""

    def beyond(left: Callable[[Cluster, str], int]) -> Resources:
        lacking = {name: each * replicas - left(cluster, name) for name, each in probe.binding.requests.items()}
        return {name: amount for name, amount in lacking.items() if amount > 0}

    return beyond(probe.handle.fleet.spare_on), beyond(probe.handle.fleet.left_of_cap)


def _grown(cluster: Cluster, extra: Resources, higher: Resources) -> Cluster:
    def plus(resources: Resources, more: Resources) -> Resources:
        return {**resources, **{name: resources.get(name, 0) + amount for name, amount in more.items()}}

    return replace(
        cluster,
        allocatable=plus(cluster.allocatable or {}, extra) or None,
        unused=plus(cluster.unused, extra),
        max_allocatable={name: amount + extra.get(name, 0) for name, amount in cluster.max_allocatable.items()},
        max_placed=plus(cluster.max_placed, higher),
    )


async def _largest_that_fits(limit: int, decide: Callable[[int], Awaitable[Decision]]) -> tuple[int, Decision] | None:
    """Bisects between 1 and `limit`, which fails. Whatever it returns was tried."""
    found, low, high = None, 0, limit
    while high - low > 1:
        middle = (low + high) // 2
        result = await decide(middle)
        if result.reason == Reason.SUCCESS:
            found, low = (middle, result), middle
        else:
            high = middle
    return found


def _edit(change: str, result: Decision, clusters: list[str] | None = None) -> Remedy:
    fixes = result.reason == Reason.SUCCESS
    return Remedy(kind="Edit", change=change, clusters=clusters or [], fixes=fixes, result=result)
