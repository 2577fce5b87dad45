"""Karmada's choice of clusters under spread constraints: by cluster, or by region."""

import numpy as np

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Ints,
    PlacementError,
    PluginArgs,
    Reason,
    Strategy,
    api,
)
from moorage.plugins.karmada.regions import Bounds, Region, choose_regions
from moorage.plugins.lib.preemption_claims import InsufficientCapacityError

TOO_FEW_CLUSTERS = "the number of feasible clusters is less than spreadConstraint.MinGroups"
TOO_FEW_REGIONS = "the number of feasible region is less than spreadConstraint.MinGroups"
TOO_FEW_IN_REGIONS = "the number of clusters is less than the cluster spreadConstraint.MinGroups"
UNSUPPORTED = "just support cluster and region spread constraint"

_FAILED = "failed to select clusters"
# In a region's score, one more replica or cluster outweighs the clusters' own scores.
_ROOM_WEIGHT = 1000
_NO_RULE = api.SpreadConstraint()


class KarmadaSelect:
    name = "KarmadaSelect"
    retry_on = ClusterEvent.SPEC_CHANGED

    class Args(PluginArgs):
        component_sets: bool = False
        """Asks for room for one set of components, rather than for `spec.replicas`. Set it as for KarmadaRoom."""

    def __init__(self, args: Args) -> None:
        self._args = args

    def select(self, state: CycleState, binding: Binding, candidates: Candidates) -> Candidates | None:
        rules = {rule.spread_by_field: rule for rule in binding.placement.spread_constraints}
        if not rules or _ignores_spread(binding):
            # Of the ways to divide, only Aggregated depends on the order.
            return candidates.take(_ranking(candidates)) if binding.strategy is Strategy.AGGREGATED else None
        if "region" in rules:
            return candidates.take(_by_region(binding, candidates, rules["region"], rules.get("cluster", _NO_RULE)))
        if "cluster" not in rules:
            raise _failure(UNSUPPORTED)
        needed = 1 if self._args.component_sets and binding.needs_one_cluster else binding.replicas
        divided = binding.strategy is not Strategy.DUPLICATED
        return candidates.take(_by_cluster(candidates, rules["cluster"], needed if divided else None))


def _failure(problem: str) -> PlacementError:
    return PlacementError(f"{_FAILED}: {problem}", Reason.SCHEDULER_ERROR)


def _ignores_spread(binding: Binding) -> bool:
    rules = binding.placement.replica_scheduling
    if rules is None or binding.strategy is not Strategy.STATIC_WEIGHT or not rules.replica_division_preference:
        return False
    return rules.weight_preference is None or bool(rules.weight_preference.static_weight_list)


def _ranking(candidates: Candidates) -> Ints:
    """Positions by lower tier, then higher score, then higher capacity, then name."""
    # A capacity is below 2**32 and a row below 2**30, so one key holds both, which halves the time.
    last_keys = candidates.rows - (np.minimum(candidates.most, 2**32) << 30)
    order = last_keys.argsort()
    if candidates.scores.any() or candidates.tiers.any():
        return order[np.lexsort((-candidates.scores[order], candidates.tiers[order]))]
    return order


def _by_cluster(candidates: Candidates, rule: api.SpreadConstraint, needed: int | None) -> Ints:
    if len(candidates) < rule.min_groups:
        raise _failure(TOO_FEW_CLUSTERS)
    ranking, count = _ranking(candidates), min(rule.max_groups, len(candidates))
    if needed is None:
        return ranking[:count]
    order, capacity = ranking.copy(), candidates.most[ranking]
    missing = needed - int(capacity[:count].sum())
    for place in reversed(range(count if count < len(order) else 0)):
        if missing <= 0:
            break
        roomiest = count + int(capacity[count:].argmax())
        if (gain := int(capacity[roomiest] - capacity[place])) > 0:
            missing -= gain
            for array in (order, capacity):
                array[place], array[roomiest] = array[roomiest], array[place]
    if missing > 0 or not count:
        message = f"{_FAILED}: no enough resource when selecting {count} clusters"
        raise InsufficientCapacityError(message, candidates.take(ranking))
    return order[:count]


def _by_region(
    binding: Binding, candidates: Candidates, region_rule: api.SpreadConstraint, cluster_rule: api.SpreadConstraint
) -> Ints:
    field = candidates.fleet.field("region")
    order = _ranking(candidates)
    order = order[~field.among([()])[candidates.rows[order]]]
    codes = field.array[candidates.rows[order]]
    present = (sizes := np.bincount(codes)).nonzero()[0]
    if len(present) < region_rule.min_groups:
        raise _failure(TOO_FEW_REGIONS)
    if not len(present):
        raise _failure(TOO_FEW_IN_REGIONS)
    # Each region's clusters side by side, still in rank order.
    grouped, sizes = order[codes.astype(np.min_scalar_type(present[-1])).argsort(kind="stable")], sizes[present]
    starts = sizes.cumsum() - sizes
    bounds = Bounds(region_rule.min_groups, region_rule.max_groups, cluster_rule.min_groups)
    scores = _region_scores(binding, candidates.most[grouped], candidates.scores[grouped], starts, sizes, bounds)
    names = [field.values[code][0] for code in present.tolist()]
    chosen = choose_regions(list(map(Region, names, sizes.tolist(), scores.tolist(), strict=True)), bounds)
    if not chosen:
        raise _failure(TOO_FEW_IN_REGIONS)
    start_of = dict(zip(names, starts.tolist(), strict=True))
    firsts = grouped[[start_of[region.name] for region in chosen]]
    eligible = field.among([(region.name,) for region in chosen])[candidates.rows]
    eligible[firsts] = False
    return np.concatenate((firsts, order[eligible[order]][: max(0, cluster_rule.max_groups - len(firsts))]))


def _region_scores(binding: Binding, capacity: Ints, scores: Ints, starts: Ints, sizes: Ints, bounds: Bounds) -> Ints:
    if binding.strategy is Strategy.DUPLICATED:
        counted = capacity >= binding.replicas
        count = room = np.add.reduceat(counted, starts, dtype=np.int64)
    else:
        # A region's clusters count until they are enough in number and hold the region's share.
        share = -(-binding.replicas // bounds.least_regions) if bounds.least_regions else 0
        before = capacity.cumsum() - capacity
        before -= before[starts].repeat(sizes)
        visited = np.arange(len(capacity)) - starts.repeat(sizes)
        counted = (visited < max(bounds.least_clusters, bounds.least_regions, 1)) | (before < share)
        count = np.add.reduceat(counted, starts, dtype=np.int64)
        room = np.minimum(np.add.reduceat(capacity, starts), share)
    total: Ints = _ROOM_WEIGHT * room + np.add.reduceat(scores * counted, starts) // np.maximum(count, 1)
    return total
