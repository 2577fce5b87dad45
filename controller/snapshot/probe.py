"""Searches that store nothing, under rules that may be bent to see what would happen."""

import copy
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from moorage.controller.output.text import some_of
from moorage.framework import UNLIMITED, Binding, Budget, CycleState, Fleet, Framework, Handle, Ints, Mask, Record
from moorage.framework.host import FilterResults, Hook, Outcome, Scheduler, search
from moorage.plugins.lib.keys import FOLLOWERS


@dataclass(frozen=True, kw_only=True)
class Decision:
    """`explain -o json` prints these fields, so none may be renamed or dropped."""

    reason: str
    message: str
    clusters: dict[str, int]
    """After a failure, the placement that is kept."""
    term: str = ""


@dataclass(frozen=True)
class Probe:
    scheduler: Scheduler
    framework: Framework
    binding: Binding
    entries: dict[str, Any] | None = None
    """What each search's state starts with."""

    @classmethod
    def of(cls, scheduler: Scheduler, key: str) -> Probe:
        """Another scheduler's binding gets the first profile."""
        binding, frameworks = scheduler.handle.bindings[key], scheduler.frameworks
        return cls(scheduler, frameworks.get(binding.scheduler_name) or next(iter(frameworks.values())), binding)

    @property
    def handle(self) -> Handle:
        return self.scheduler.handle

    async def search(self, *, exhaustive: bool = False, preempt: bool = False) -> Outcome:
        state = CycleState()
        state.update(self.entries or {})
        fleet = self.handle.fleet
        with Budget():
            return await search(self.framework, state, self.binding, fleet, post_filter=preempt, exhaustive=exhaustive)

    async def decide(self, *, preempt: bool = False) -> Decision:
        return self.decision(await self.search(preempt=preempt))

    def decision(self, outcome: Outcome) -> Decision:
        return decision_in(self.scheduler.record_for(self.binding, outcome))

    def insisting(self) -> Probe:
        """Decides the binding even if it is held back or not due."""
        due = Hook("explain", "plan", "plan", _make_due, self.framework.stopwatch)
        framework = copy.copy(self.framework)
        framework.hooks = framework.hooks | {"preEnqueue": [], "plan": [*framework.hooks["plan"], due]}
        return replace(self, framework=framework)

    def waiving(self, plugins: Collection[str], clusters: Collection[str]) -> Probe:
        """As if these plugins had nothing against these clusters."""
        return replace(self, framework=_Waiving(self.framework, plugins, self.handle.fleet.named(clusters)))

    def with_spec(self, **changes: Any) -> Probe:
        return replace(self, binding=replace(self.binding, spec=replace(self.binding.spec, **changes)))

    def with_scheduling(self, **changes: Any) -> Probe:
        return replace(self, binding=replace(self.binding, scheduling=replace(self.binding.scheduling, **changes)))


def decision_in(record: Record) -> Decision:
    clusters = dict(sorted(record.clusters.items()))
    return Decision(reason=str(record.reason), message=record.message, clusters=clusters, term=record.term)


def _make_due(state: CycleState, binding: Binding) -> None:
    state.plan.due = True


class _Waiving(Framework):
    def __init__(self, framework: Framework, plugins: Collection[str], clusters: Mask) -> None:
        vars(self).update(vars(framework))
        self._waived = plugins
        self._clusters = clusters

    async def run_filter_plugins(
        self, state: CycleState, binding: Binding, fleet: Fleet, *, exhaustive: bool = False
    ) -> FilterResults:
        found = await super().run_filter_plugins(state, binding, fleet, exhaustive=True)
        for row in (self._clusters & ~found.feasible).nonzero()[0].tolist():
            found.feasible[row] = all(plugin in self._waived for plugin in found.by_plugin(fleet.names[row]))
        state.feasible = found.feasible
        return found

    async def run_room_plugins(self, state: CycleState, binding: Binding, fleet: Fleet, rows: Ints) -> dict[str, Ints]:
        limits = await super().run_room_plugins(state, binding, fleet, rows)
        lifted = self._clusters[rows]
        return limits | {name: np.where(lifted, UNLIMITED, limits[name]) for name in self._waived if name in limits}


def term_name(binding: Binding, term: int | None) -> str:
    return "" if term is None else binding.placement.cluster_affinities[term].affinity_name


def failures(binding: Binding, outcome: Outcome) -> str:
    """Unlike the outcome's own error, this covers every term."""
    if outcome.error is None or len(outcome.attempts) < 2:
        return str(outcome.error or "")
    return "\n".join(f"term {term_name(binding, attempt.term)}: {attempt.error}" for attempt in outcome.attempts)


def tied_to(outcome: Outcome) -> str:
    """What can keep a binding on a drained cluster although a search found it another."""
    followers = outcome.state.get(FOLLOWERS)
    return f"it can leave only with {some_of(followers)}" if followers else ""


def why_left_alone(probe: Probe) -> str:
    """Empty if the binding gets into the queue."""
    binding = probe.binding
    if binding.deleting:
        return "it is being deleted"
    if binding.scheduler_name not in probe.scheduler.frameworks:
        return f"it belongs to the scheduler {binding.scheduler_name}, which has no profile here (see --config)"
    if not probe.handle.plugins_for(binding):
        return "no propagation policy has claimed it"
    for hook in probe.framework.hooks["preEnqueue"]:
        if not (result := hook.as_result(hook.now(binding))).is_success:
            return f"{hook.plugin} keeps it out of the queue{result.message and ': '}{result.message}"
    return ""
