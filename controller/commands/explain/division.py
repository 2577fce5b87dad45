"""In words, why this many replicas went where."""

from collections.abc import Iterator

from moorage.controller.commands.explain.model import ClusterReport, TermReport
from moorage.controller.output.text import counted, some_of
from moorage.framework import Binding, Plan, Strategy, api

_RULES = {
    Strategy.DUPLICATED: "Every chosen cluster runs all the replicas.",
    Strategy.STATIC_WEIGHT: "Replicas are shared in proportion to the static weights.",
    Strategy.DYNAMIC_WEIGHT: "Replicas are shared in proportion to each cluster's room.",
    Strategy.AGGREGATED: "Replicas are packed: one cluster is filled before the next is used.",
}


def division(binding: Binding, plan: Plan, term: TermReport) -> list[str]:
    if plan.targets is not None:
        followed = [entry.name for entry in binding.spec.required_by]
        return [f"It goes wherever it is required, by {some_of(followed)}." if followed else "A plugin names them."]
    chosen = {cluster.name: cluster.replicas or 0 for cluster in term.clusters if cluster.verdict == "Chosen"}
    if not chosen:
        return [] if term.error else ["It has no replicas, so it needs no cluster."]
    return [*_selection(binding, term), *_sharing(binding, plan, term, chosen), *_bounds(binding)]


def _selection(binding: Binding, term: TermReport) -> Iterator[str]:
    if rules := [_spread(rule) for rule in binding.placement.spread_constraints]:
        yield f"The spread rules ask for {' and '.join(rules)}."
    able = [c for c in term.clusters if c.verdict != "Refused" and c.static_weight != 0 and _has_room(c)]
    if passed_over := sum(cluster.verdict == "Feasible" for cluster in able):
        yield f"Of the {counted(len(able), 'cluster')} with room, {passed_over:,} went unused."


def _has_room(cluster: ClusterReport) -> bool:
    return cluster.room is None or cluster.room.replicas > 0


def _spread(rule: api.SpreadConstraint) -> str:
    least, most = max(rule.min_groups, 1), rule.max_groups
    amount = f"at least {least}" if not most else str(most) if least == most else f"{least} to {most}"
    noun = f"{rule.spread_by_label} value" if rule.spread_by_label else rule.spread_by_field or "cluster"
    return f"{amount} {noun}{'' if max(least, most) == 1 else 's'}"


def _sharing(binding: Binding, plan: Plan, term: TermReport, chosen: dict[str, int]) -> Iterator[str]:
    if binding.is_set:
        yield "Every chosen cluster runs one whole set of the components."
        return
    if not binding.has_replicas:
        yield "There are no replicas to share, so the chosen clusters are only listed."
        return
    weighted = any(cluster.static_weight for cluster in term.clusters)
    equal = binding.strategy is Strategy.STATIC_WEIGHT and not weighted
    yield "No static weight applies, so clusters weigh the same." if equal else _RULES[binding.strategy]
    if spilled := sorted({cluster.overflow for cluster in term.clusters if cluster.overflow and cluster.replicas}):
        yield f"What the main group cannot hold overflows into {some_of(spilled)}."
    if binding.strategy is not Strategy.DUPLICATED:
        yield from _history(binding, plan, chosen)


def _history(binding: Binding, plan: Plan, chosen: dict[str, int]) -> Iterator[str]:
    before = sum(binding.previous.values())
    if not before:
        return
    kept = sum(min(count, binding.previous.get(name, 0)) for name, count in chosen.items())
    if plan.fresh or plan.redistribute:
        cause = "A reschedule was asked for" if plan.fresh else "The rules of division changed"
        yield f"{cause}, so all the replicas are shared out anew."
    elif chosen == binding.previous and binding.strategy is not Strategy.STATIC_WEIGHT:
        yield "That was done when they were placed: running replicas do not move just because room has changed."
    elif kept == before:
        yield "The running replicas all stay where they are."
    else:
        yield f"Of {counted(before, 'running replica')}, {kept:,} can stay in place."


def _bounds(binding: Binding) -> Iterator[str]:
    if least := binding.scheduling.min_replicas_per_cluster:
        yield f"minReplicasPerCluster gives a cluster at least {least}, or none."
    if most := binding.scheduling.max_replicas_per_cluster:
        yield f"maxReplicasPerCluster gives no cluster more than {most}."
