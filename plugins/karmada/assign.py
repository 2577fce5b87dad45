"""Karmada's four ways to give replicas to the selected clusters."""

import numpy as np

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Ints,
    Mask,
    PlacementError,
    Reason,
    Strategy,
    Targets,
)
from moorage.plugins.lib.preemption_claims import InsufficientCapacityError
from moorage.plugins.lib.webster import name_order, webster
from moorage.plugins.lib.weights import static_weights

_FAILED = "failed to assign replicas"


class KarmadaAssign:
    name = "KarmadaAssign"
    retry_on = ClusterEvent.NONE

    def assign(self, state: CycleState, binding: Binding, selected: Candidates, replicas: int) -> Targets:
        if not len(selected):
            raise PlacementError(f"{_FAILED}: no clusters available to schedule", Reason.SCHEDULER_ERROR)
        if binding.is_set or not binding.is_workload:
            return dict.fromkeys(selected.names, 0)
        if binding.strategy is Strategy.DUPLICATED:
            return dict.fromkeys(selected.names, replicas) if replicas else {}
        _require_known_strategy(binding)
        if binding.strategy is not Strategy.STATIC_WEIGHT:
            return _by_room(binding, selected, replicas, state.plan.fresh)
        weights = static_weights(binding, selected)
        weights = np.ones_like(selected.rows) if weights is None else weights
        return selected.targets(webster(replicas, weights, name_order(selected.rows, binding.spec.resource.uid)))


def _require_known_strategy(binding: Binding) -> None:
    rules = binding.placement.replica_scheduling
    if rules and rules.replica_division_preference not in ("Weighted", "Aggregated"):
        raise PlacementError(
            f"{_FAILED}: unsupported replica scheduling strategy, replicaSchedulingType: "
            f"{rules.replica_scheduling_type}, replicaDivisionPreference: {rules.replica_division_preference}, "
            "please try another scheduling strategy",
            Reason.SCHEDULER_ERROR,
        )


def _by_room(binding: Binding, selected: Candidates, replicas: int, fresh: bool) -> Targets:
    if fresh:
        return selected.targets(_divide(binding, selected, replicas, selected.most, "failed to do fresh scale"))
    running = int(selected.previous.sum())
    if running > replicas:
        kept = _in_stored_order(binding, selected.take(selected.placed))
        return kept.targets(_divide(binding, kept, replicas, kept.previous, "failed to scale down"))
    if running == replicas:
        return selected.targets(selected.previous)
    room = np.maximum(selected.room, 0)
    added = _divide(binding, selected, replicas - running, room, "failed to scale up", selected.previous > 0)
    return selected.targets(selected.previous + added)


def _in_stored_order(binding: Binding, kept: Candidates) -> Candidates:
    positions = {name: position for position, name in enumerate(kept.names)}
    return kept.take(np.array([positions[name] for name in binding.previous if name in positions]))


def _divide(
    binding: Binding, clusters: Candidates, replicas: int, weights: Ints, step: str, favoured: Mask | None = None
) -> Ints:
    if (available := int(weights.sum())) < replicas:
        raise InsufficientCapacityError(
            f"{_FAILED}: {step}: Clusters available replicas {available} are not enough to schedule.", clusters
        )
    if binding.strategy is Strategy.AGGREGATED:
        weights = _fewest(replicas, weights, favoured)
    return webster(replicas, weights, name_order(clusters.rows, binding.spec.resource.uid))


def _fewest(replicas: int, weights: Ints, favoured: Mask | None) -> Ints:
    """The weights of the shortest run of clusters that holds the replicas, favoured and heavy first; 0 for the rest."""
    order = np.argsort(-weights, kind="stable")
    if favoured is not None and favoured.any():
        order = np.concatenate((order[favoured[order]], order[~favoured[order]]))
    run = order[: weights[order].cumsum().searchsorted(replicas) + 1]
    narrowed = np.zeros_like(weights)
    narrowed[run] = weights[run]
    return narrowed
