"""Why no selection exists, in numbers."""

from moorage.framework import Binding, Candidates, CycleState
from moorage.plugins.default.demand import Demand
from moorage.plugins.default.groups import NO_LIMIT, Problem, cluster_bounds
from moorage.plugins.default.resource_fit import shortage
from moorage.plugins.default.solver import obstacle


def no_selection(
    state: CycleState, binding: Binding, candidates: Candidates, demand: Demand, problem: Problem, fits_if_moved: bool
) -> str:
    limited = demand.capacity < demand.amount
    cause = shortage(state, binding, candidates.take(limited)) if limited.any() else ""
    return "; ".join(filter(None, (_shortfall(binding, demand, problem, fits_if_moved), cause)))


def _shortfall(binding: Binding, demand: Demand, problem: Problem, fits_if_moved: bool) -> str:
    amount, floor = demand.amount, demand.floor
    if fits_if_moved:
        return (
            f"it cannot grow to {amount} replicas within its rules without taking some from a cluster that it is on, "
            "so it would need a reschedule"
        )
    if not demand.divided and not (demand.holds == amount).any():
        if not binding.has_replicas:
            return "no cluster has room for one whole set of the components: 0 fit, 1 needed"
        return f"no cluster has room for a whole copy: at most {demand.capacity.max()} replicas fit, {amount} needed"
    if demand.divided:
        clusters = problem.highest_minimum
        if clusters * floor > amount:
            source = "minReplicasPerCluster" if demand.has_floor else "the spread minimum"
            return f"{source} needs {floor} on each of {clusters} cluster(s), but there are only {amount} replica(s)"
        if (fit := int(demand.holds.sum())) < amount:
            return f"not enough room{_qualifiers(binding, demand)}: {fit} replicas fit, {amount} needed"
    if binding.placement.spread_constraints and (counted := obstacle(problem)):
        return counted + (_qualifiers(binding, demand) if demand.divided else "")
    if demand.floor > 1 and not binding.placement.spread_constraints:
        return f"no choice of clusters takes exactly {amount} replicas{_qualifiers(binding, demand)}"
    bounds = [(rule.name, rule.fewest, rule.most) for rule in problem.rules]
    if (clusters_used := cluster_bounds(binding.placement.spread_constraints)) != (1, NO_LIMIT):
        bounds.insert(0, ("cluster", *clusters_used))
    rules = ", ".join(
        f"{name} {low} to {high}" if high < NO_LIMIT else f"{name} {low} or more" for name, low, high in bounds
    )
    return f"no choice of clusters has room for it and meets all spread constraints at once ({rules})"


def _qualifiers(binding: Binding, demand: Demand) -> str:
    scheduling = binding.scheduling
    limits = [
        "weighted clusters only" if demand.weights is not None else "",
        f"minReplicasPerCluster {demand.floor}" if demand.floor > 1 else "",
        f"maxReplicasPerCluster {most}" if (most := scheduling.max_replicas_per_cluster) else "",
    ]
    return f" ({', '.join(filter(None, limits))})" if any(limits) else ""
