"""What the default preset calls an invalid placement. A mistake is reported rather than acted on."""

from collections.abc import Iterator
from itertools import chain

from moorage.framework import Binding, Strategy, affinity_problems, api
from moorage.plugins.lib.weights import weight_list

Location = tuple[str | int, ...]
Problems = Iterator[tuple[Location, str]]


def validate(binding: Binding) -> None:
    placement, scheduling = binding.placement, binding.scheduling
    for location, problem in chain(_affinities(binding), _spread(placement), _tolerations(placement)):
        raise api.InvalidObject(("spec", "placement", *location), problem)
    floor, ceiling = scheduling.min_replicas_per_cluster, scheduling.max_replicas_per_cluster
    if floor and ceiling and floor > ceiling:
        where = ("spec", "scheduling", "minReplicasPerCluster")
        raise api.InvalidObject(where, f"must be at most maxReplicasPerCluster ({ceiling}), found {floor}")
    for index, preferred in enumerate(scheduling.preferred_clusters or ()):
        for location, problem in _affinity(preferred.affinity, "preferredClusters", index, "affinity"):
            raise api.InvalidObject(("spec", "scheduling", *location), problem)


def _affinities(binding: Binding) -> Problems:
    placement = binding.placement
    if placement.cluster_affinity:
        if placement.cluster_affinities:
            yield ("clusterAffinities",), "cannot be used together with clusterAffinity"
        yield from _affinity(placement.cluster_affinity, "clusterAffinity")
    names: set[str] = set()
    for index, term in enumerate(placement.cluster_affinities):
        here = ("clusterAffinities", index)
        if term.affinity_name in names:
            yield (*here, "affinityName"), f"{term.affinity_name!r} is used twice"
        names.add(term.affinity_name)
        yield from _affinity(term, *here)
        if term.overflow_affinities and binding.has_replicas and binding.strategy is Strategy.DUPLICATED:
            yield (*here, "overflowAffinities"), "needs Divided replicas, but these are Duplicated"
        for number, group in enumerate(term.overflow_affinities):
            yield from _affinity(group, *here, "overflowAffinities", number)
    for index, entry in enumerate(weight_list(binding)):
        here_too = ("replicaScheduling", "weightPreference", "staticWeightList", index)
        yield from _affinity(entry.target_cluster, *here_too, "targetCluster")


def _affinity(affinity: api.ClusterAffinity, *here: str | int) -> Problems:
    for problem in affinity_problems(affinity):
        yield (*here, *problem.location), problem.problem
    for index, rule in enumerate(affinity.field_selector.match_expressions if affinity.field_selector else ()):
        where = (*here, "fieldSelector", "matchExpressions", index)
        if rule.key not in ("provider", "region", "zone"):
            yield (*where, "key"), f"must be provider, region or zone, found {rule.key!r}"
        if rule.operator in ("In", "NotIn") and not rule.values:
            yield (*where, "values"), f"must not be empty when the operator is {rule.operator}"


def _spread(placement: api.Placement) -> Problems:
    seen: set[tuple[str, str]] = set()
    for index, rule in enumerate(placement.spread_constraints):
        here = ("spreadConstraints", index)
        if rule.spread_by_field and rule.spread_by_label:
            yield here, "must have spreadByField or spreadByLabel, not both"
        if 0 < rule.max_groups < rule.min_groups:
            yield (*here, "maxGroups"), f"must be at least minGroups ({rule.min_groups}), found {rule.max_groups}"
        subject = (rule.spread_by_label, "" if rule.spread_by_label else rule.spread_by_field or "cluster")
        if subject in seen:
            yield here, f"spreads by {''.join(subject)} a second time"
        seen.add(subject)


def _tolerations(placement: api.Placement) -> Problems:
    for index, toleration in enumerate(placement.cluster_tolerations):
        if toleration.operator not in ("", "Equal", "Exists"):
            yield ("clusterTolerations", index, "operator"), f"must be Equal or Exists, found {toleration.operator!r}"
