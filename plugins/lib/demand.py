"""What a workload asks for, in the terms of Karmada's estimator."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from moorage.framework import Binding, Resources, api

PODS = "pods"
COUNTED = "ResourceFit/counted"
"""In a cycle's state, the requests that set a limit on room, where some are ignored."""

_ANY_NODE = api.NodeClaim()


class Pods(NamedTuple):
    """Some pods that are all alike."""

    replicas: int
    request: Resources
    """Of one pod, not counting the pod itself."""


def request_of(requirements: api.ComponentRequirements | None) -> Resources:
    quantities = requirements.resource_request if requirements else {}
    return {resource: api.count(resource, nanos) for resource, nanos in quantities.items() if nanos}


def components_of(binding: Binding) -> list[Pods]:
    return list_pods(binding.spec.components)


def list_pods(components: Iterable[api.Component]) -> list[Pods]:
    return [Pods(part.replicas, request_of(part.replica_requirements)) for part in components]


def node_claims(binding: Binding) -> list[api.NodeClaim]:
    """One for each kind of its pods; an empty one where it has none."""
    needs = [part.replica_requirements for part in binding.spec.components] or [binding.spec.replica_requirements]
    return [(each and each.node_claim) or _ANY_NODE for each in needs]


def total_of(groups: Iterable[Pods]) -> Resources:
    total: Counter[str] = Counter()
    for replicas, request in groups:
        total.update({resource: amount * replicas for resource, amount in request.items()})
        total[PODS] += replicas
    return +total


def compute_growth(binding: Binding) -> dict[str, list[api.Component]]:
    """Returns what a set of components needs beyond its stored list, keyed by its one cluster.

    That is each new component whole, and each larger one by its increase. Without a list, the result is empty.
    """
    placed = {part.name: part.replicas for part in binding.record.components}
    if not placed or len(binding.previous) != 1:
        return {}
    grown = (part for part in binding.spec.components if part.replicas > placed.get(part.name, -1))
    growth = [replace(part, replicas=part.replicas - placed.get(part.name, 0)) for part in grown]
    return dict.fromkeys(binding.previous, growth)
