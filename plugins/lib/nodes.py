"""Resource models: a cluster as so many nodes of each grade, each owning its grade's minimum."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from moorage.framework import Cluster, Fleet, Ints, Mask, NodeGrade, Resources
from moorage.plugins.lib.demand import PODS, Pods

PODS_PER_NODE = 110

_NATIVE = ("cpu", "memory", "ephemeral-storage")
_SCALAR_PREFIXES = ("hugepages-", "attachable-volumes-")


def modelled(fleet: Fleet) -> Mask | None:
    return fleet.where("modelled", lambda cluster: bool(cluster.grades))


def by_grade(fleet: Fleet, key: object, value_of: Callable[[NodeGrade], int]) -> Ints:
    """A row for each cluster and a column for each grade, filled up with 0."""
    width = int(_grade_counts(fleet).max())
    return fleet.column(
        ("grades", key, width), lambda cluster: ([*map(value_of, cluster.grades)] + [0] * width)[:width]
    )


def room_on_nodes(fleet: Fleet, request: Resources) -> Ints:
    """How many such pods each cluster's nodes can take between them."""

    def owned(resource: str) -> Ints:
        return by_grade(fleet, ("owned", resource), lambda grade: grade.free.get(resource, 0))

    nodes = by_grade(fleet, "nodes", lambda grade: grade.count)
    per_node = np.full(nodes.shape, PODS_PER_NODE)
    for resource, amount in _on_a_node(request).items():
        if resource != PODS:
            np.minimum(per_node, owned(resource) // amount, out=per_node)
    room: Ints = np.einsum("ij,ij->i", per_node, nodes)
    return room


class Nodes:
    """One cluster's nodes as pods are put on them, first fit. Neighbours that are alike are kept as one run."""

    def __init__(self, runs: list[tuple[int, Resources]]) -> None:
        self._runs = runs

    @classmethod
    def of(cls, cluster: Cluster) -> Self:
        return cls([(grade.count, {**grade.free, PODS: PODS_PER_NODE}) for grade in cluster.grades if grade.count])

    def room(self, request: Resources) -> int:
        need = _on_a_node(request)
        return sum(count * _fitting(free, need) for count, free in self._runs)

    def place(self, groups: Sequence[Pods]) -> bool:
        """Stops at the first group that does not fit whole, leaving in place the pods that did."""
        return all(self._place(replicas, _on_a_node(request)) for replicas, request in groups)

    def sets(self, components: Sequence[Pods], most: int) -> int:
        """How many whole sets fit. This leaves the nodes as they are."""
        needs = [_on_a_node(request) for replicas, request in components if replicas]
        trial = Nodes(list(self._runs))
        for placed in range(most):
            # Dropping the nodes that are full keeps each first fit short.
            while trial._runs and not any(_fitting(trial._runs[0][1], need) for need in needs):
                del trial._runs[0]
            if not trial.place(components):
                return placed
        return most

    def _place(self, replicas: int, need: Resources) -> bool:
        index = 0
        while replicas and index < len(self._runs):
            count, free = self._runs[index]
            if each := min(_fitting(free, need), replicas):
                used = min(count, replicas // each)
                left = {resource: amount - each * need.get(resource, 0) for resource, amount in free.items()}
                self._runs[index : index + 1] = [(used, left), (count - used, free)][: 1 + (used < count)]
                replicas -= used * each
            index += 1
        return not replicas


def _grade_counts(fleet: Fleet) -> Ints:
    return fleet.column("number of grades", lambda cluster: len(cluster.grades))


def _on_a_node(request: Resources) -> Resources:
    """Karmada's nodes know only the resources that Kubernetes' do."""
    known = {r: n for r, n in request.items() if r in _NATIVE or "/" in r or r.startswith(_SCALAR_PREFIXES)}
    return known | {PODS: 1}


def _fitting(free: Resources, need: Resources) -> int:
    return min(free.get(resource, 0) // amount for resource, amount in need.items())
