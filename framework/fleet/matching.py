"""Which clusters an affinity names."""

from collections.abc import Iterator

from moorage.framework import api
from moorage.framework.fleet.columns import Categories, Mask
from moorage.framework.fleet.fleet import Fleet, field_of, label_of
from moorage.framework.objects.cluster import Cluster
from moorage.framework.objects.selectors import holds, requirement_problems, requirements_of, selector_problems


def matching(fleet: Fleet, affinity: api.ClusterAffinity | None) -> Mask:
    """No affinity matches every cluster, and one with a malformed selector matches none."""
    if affinity is None:
        return ~fleet.named(())
    mask = fleet.named(affinity.cluster_names) if affinity.cluster_names else None
    if affinity.label_selector or affinity.field_selector:
        if any(affinity_problems(affinity)):
            return fleet.named(())
        for is_label, key, operator, values in _demands(affinity):
            # No cluster has any other field, and one column serves for them all.
            found = fleet.label(key) if is_label else fleet.field(key if key in _FIELDS else "")
            holding = _holding(found, operator, values)
            mask = holding if mask is None else mask & holding
    if mask is None:
        return ~fleet.named(affinity.exclude)
    for name in affinity.exclude:
        if name in fleet.rows:
            mask[fleet.rows[name]] = False
    return mask


def mismatches(affinity: api.ClusterAffinity, cluster: Cluster) -> Iterator[str]:
    """In words, each part of the affinity that the cluster fails."""
    for problem in affinity_problems(affinity):
        yield f"the selector is malformed ({problem})"
    if cluster.name in affinity.exclude:
        yield "it is listed in exclude"
    if affinity.cluster_names and cluster.name not in affinity.cluster_names:
        yield "it is not listed in clusterNames"
    for is_label, key, operator, values in _demands(affinity):
        found = label_of(cluster, key) if is_label else field_of(cluster, key)
        if not holds(operator, values, found):
            has = f"has {key}={','.join(found)}" if found else f"has no {key}"
            subject = f"label {key}" if is_label else key
            yield f"needs {subject}{_WORDING.get(operator, operator)}{' or '.join(values)}, {has}"


def affinity_problems(affinity: api.ClusterAffinity) -> Iterator[api.InvalidObject]:
    """What is malformed, with locations relative to the affinity."""
    if affinity.label_selector:
        for location, problem in selector_problems(affinity.label_selector):
            yield api.InvalidObject(("labelSelector", *location), problem)
    if affinity.field_selector:
        for index, requirement in enumerate(affinity.field_selector.match_expressions):
            for field, problem in requirement_problems(requirement):
                # Zones are compared as plain text, so they need not be valid label values.
                if requirement.key != "zone" or field == "operator":
                    yield api.InvalidObject(("fieldSelector", "matchExpressions", index, field), problem)


_FIELDS = ("provider", "region", "zone")
_WORDING = {"In": "=", "NotIn": " other than ", "Exists": " to be set", "DoesNotExist": " to be unset"}


def _demands(affinity: api.ClusterAffinity) -> Iterator[tuple[bool, str, str, tuple[str, ...]]]:
    """For each: whether it is about a label rather than a field, then its key, operator and values."""
    if affinity.label_selector:
        for key, operator, values in requirements_of(affinity.label_selector):
            yield True, key, operator, values
    if affinity.field_selector:
        for rule in affinity.field_selector.match_expressions:
            yield False, rule.key, rule.operator, rule.values


def _holding(found: Categories[tuple[str, ...]], operator: str, values: tuple[str, ...]) -> Mask:
    present = found.containing(values) if operator.endswith("In") else ~found.among([()])
    return present if operator in ("In", "Exists") else ~present
