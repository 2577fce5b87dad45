"""Why a placement would take replicas from a cluster, and whether the binding allows that."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from moorage.framework import Binding, CycleState, Fleet, Strategy, Targets
from moorage.plugins.lib.keys import FAILING_BACK, LEAVING, REBALANCING, STUCK
from moorage.plugins.lib.tolerations import Tolerations

_KEEP_STATE = ("StatefulSet", "Job")
_CLUSTERS_NAMED = 4


class Why(StrEnum):
    FAILOVER = "Failover"
    RESCHEDULE = "Reschedule"
    DRAIN = "Drain"
    RULES = "RulesChanged"
    WEIGHTS = "DivisionChanged"
    STUCK = "StuckReplicas"
    REBALANCE = "Rebalance"
    FAIL_BACK = "FailBack"
    GROWTH = "ScaleUp"


VOLUNTARY = frozenset(Why) - {Why.FAILOVER, Why.STUCK}
FORCED_OUT = frozenset({Why.FAILOVER, Why.DRAIN, Why.RULES})
"""The source is closed to the replicas, and may open again."""

WORDS: Mapping[Why, str] = {
    Why.FAILOVER: "a failover",
    Why.RESCHEDULE: "a requested reschedule",
    Why.DRAIN: "a drain",
    Why.RULES: "its rules",
    Why.WEIGHTS: "a new division",
    Why.STUCK: "replicas that no node takes",
    Why.REBALANCE: "a rebalance",
    Why.FAIL_BACK: "a fail-back",
    Why.GROWTH: "a scale-up",
}
ALLOWED: Mapping[str, Set[Why]] = {
    "Always": frozenset(Why),
    "OnFailure": frozenset(Why) - {Why.REBALANCE, Why.FAIL_BACK, Why.GROWTH},
    "Never": frozenset({Why.RESCHEDULE}),
}


@dataclass
class Seen:
    """What one search has shown so far."""

    passed: set[str] = field(default_factory=set)
    """The binding's clusters that some term has let through."""
    why: Why | None = None
    """Of the targets that were reviewed last."""

    def clone(self) -> Self:
        return type(self)()


def seen_in(state: CycleState) -> Seen:
    seen: Seen = state.setdefault("Moves", Seen())
    return seen


def has_state(binding: Binding) -> bool:
    return binding.is_set or binding.spec.resource.kind in _KEEP_STATE


def policy_of(binding: Binding) -> str:
    return binding.scheduling.move or ("OnFailure" if has_state(binding) else "Always")


def is_divided(binding: Binding) -> bool:
    return binding.has_replicas and binding.strategy is not Strategy.DUPLICATED


def counted(binding: Binding, targets: Targets) -> dict[str, int]:
    """What has no replicas counts once for each cluster."""
    return (
        {name: count for name, count in targets.items() if count} if binding.has_replicas else dict.fromkeys(targets, 1)
    )


def beyond(first: Targets, second: Targets) -> dict[str, int]:
    return {name: more for name, count in first.items() if (more := count - second.get(name, 0)) > 0}


def losses(binding: Binding, targets: Targets) -> dict[str, int]:
    """What each cluster loses, but for a copy that only shrinks."""
    lost = beyond(counted(binding, binding.previous), after := counted(binding, targets))
    return lost if is_divided(binding) else {name: count for name, count in lost.items() if name not in after}


def reasons_for(state: CycleState, binding: Binding, targets: Targets, fleet: Fleet, now: float) -> list[Why]:
    """The most pressing first, and none if it is no move."""
    lost = losses(binding, targets) if not binding.is_scaled_to_zero else {}
    if not lost:
        return []
    if state.get(REBALANCING):
        return [Why.REBALANCE]
    if FAILING_BACK in state:
        return [Why.FAIL_BACK]
    refused, drained = lost.keys() - seen_in(state).passed, set(state.get(LEAVING, ()))
    failed = {name for name in refused if _has_failed(binding, name, fleet, now)}
    stuck = state.get(STUCK, {})
    applying = {
        Why.FAILOVER: failed,
        Why.RESCHEDULE: state.plan.fresh,
        Why.DRAIN: refused & drained,
        Why.RULES: refused - failed - drained,
        Why.WEIGHTS: state.plan.redistribute,
        Why.STUCK: all(name in stuck and stuck[name] <= targets.get(name, 0) for name in lost),
    }
    if found := [why for why, applies in applying.items() if applies]:
        return found
    if is_divided(binding) and not beyond(targets, binding.previous):
        return []  # A scale-down.
    return [Why.GROWTH if binding.unplaced(binding.previous) or has_grown(binding) else Why.RULES]


def has_grown(binding: Binding) -> bool:
    """Whether a replica asks for more than it did when it was placed."""
    old = binding.record.requests
    return bool(old) and any(amount > old.get(resource, 0) for resource, amount in binding.requests.items())


def route(binding: Binding, targets: Targets) -> str:
    gained = beyond(counted(binding, targets), counted(binding, binding.previous))
    source = f"from {listed(binding, losses(binding, targets))}"
    return f"{source} to {listed(binding, gained)}" if gained else f"{source} to the clusters that it has already"


def listed(binding: Binding, counts: Targets) -> str:
    names = sorted(counts)
    parts = [f"{name} ({counts[name]})" if binding.has_replicas else name for name in names[:_CLUSTERS_NAMED]]
    return ", ".join(parts) + (f" and {len(names) - len(parts)} more" if len(names) > len(parts) else "")


def _has_failed(binding: Binding, name: str, fleet: Fleet, now: float) -> bool:
    cluster = fleet.get(name)
    if cluster is None or cluster.deleting or any(t.from_cluster == name for t in binding.spec.graceful_eviction_tasks):
        return True
    tolerations = Tolerations(binding.placement.cluster_tolerations)
    return any(taint.effect == "NoExecute" and tolerations.until(taint, now) <= now for taint in cluster.taints)
