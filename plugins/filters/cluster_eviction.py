"""Keeps a workload off the clusters that Karmada's controllers are evicting it from."""

import math

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Handle,
    PluginArgs,
    Result,
    Targets,
    Verdicts,
    api,
)
from moorage.plugins.lib.evictions import keeps_old_copy
from moorage.plugins.lib.tolerations import Tolerations

EVICTING = Result.unresolvable("cluster(s) is in the process of eviction")

_NOTE = "returnedTo"


class ClusterEviction:
    """Its entry in the state is the set of clusters that pass in spite of their tasks.

    The task may stay: Karmada keeps the copy on a cluster in `spec.clusters`, and drops the task once that is healthy.
    """

    name = "ClusterEviction"
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        return_as_last_resort: bool = False
        """Whether a binding that fits nowhere else returns to a cluster whose evicting taint is gone."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._may_return = args.return_as_last_resort
        self._handle = handle

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.spec.graceful_eviction_tasks) or _NOTE in binding.record.notes

    async def plan(self, state: CycleState, binding: Binding) -> None:
        if not self._may_return or self.name in state:
            return
        state.retry_on(ClusterEvent.SPEC_CHANGED)
        recovered = self._recovered(binding)
        state[self.name] = staying = recovered.intersection(state.notes.get(_NOTE, "").split(), binding.previous)
        if recovered != staying:
            with self._handle.trial(state, binding) as trial:
                elsewhere = await trial.decide(binding, state.clone())
            if elsewhere.error:
                state[self.name] = recovered

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        leaving = {task.from_cluster for task in binding.spec.graceful_eviction_tasks} - state.get(self.name, set())
        return Verdicts.refusing((fleet.named(leaving), EVICTING)) if leaving else None

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        """Standalone, a placement also lists a cluster that it has yet to leave. The note tells the two apart."""
        if returned := sorted(state.get(self.name, set()).intersection(targets)):
            state.notes[_NOTE] = " ".join(returned)
        else:
            state.notes.pop(_NOTE, None)

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        reasons = (task.reason for task in binding.spec.graceful_eviction_tasks if task.from_cluster == cluster.name)
        return f"it is in spec.gracefulEvictionTasks ({', '.join(reasons)})"

    def _recovered(self, binding: Binding) -> set[str]:
        tasks = binding.spec.graceful_eviction_tasks
        # While a task that purges at once has a copy on its cluster, Karmada delivers nothing to any.
        final = {task.from_cluster for task in tasks if task.reason != "TaintUntolerated" or not keeps_old_copy(task)}
        fleet = self._handle.fleet
        names = {task.from_cluster for task in tasks if task.from_cluster in fleet} - final
        tolerations = Tolerations(binding.placement.cluster_tolerations)
        return {name for name in names if not any(self._evicts(taint, tolerations) for taint in fleet[name].taints)}

    def _evicts(self, taint: api.Taint, tolerations: Tolerations) -> bool:
        return taint.effect == "NoExecute" and tolerations.until(taint, self._handle.now()) < math.inf
