"""The estimators' answers under the default preset, with the ledger counted on top."""

from collections.abc import Mapping
from typing import cast

from moorage.controller.estimator import wire
from moorage.controller.estimator.options import NOTE
from moorage.controller.estimator.plugin import EstimatorPlugin, feasible, known
from moorage.controller.estimator.unseen import least_room, unseen_use
from moorage.framework import UNLIMITED, Binding, Cluster, CycleState, Fleet, Ints, Resources, Strategy, Targets
from moorage.framework.host import Ledger
from moorage.plugins.lib.demand import COUNTED
from moorage.plugins.lib.evictions import old_copies
from moorage.plugins.lib.held import held_in
from moorage.plugins.lib.keys import MUST_NOT_PREEMPT
from moorage.plugins.lib.limits import note_limit


class DefaultEstimator(EstimatorPlugin):
    """The room is never negative, so no answer can take away a replica."""

    async def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        requests = state.get(COUNTED, binding.requests)
        # An estimator sees what nodes have free, not their sizes.
        if not requests or binding.is_scaled_to_zero or held_in(state).emptied:
            return None
        about = wire.about_sets if binding.is_set else wire.about_replicas
        question = about(binding, binding.requests.keys() - requests.keys())
        names = [cluster.name for cluster in feasible(state, fleet) if self._is_best_source(cluster)]
        if not (answers := known(await self._ask(state, binding, dict.fromkeys(names, question)))):
            return None
        room = await self._with_ledger(state, binding, fleet, requests, answers)
        if not self._handle.ledger.in_trial and _suffice(binding, answers) and not _suffice(binding, room):
            # The estimator may count those replicas already. Nobody is evicted for a doubt that will soon end.
            state[MUST_NOT_PREEMPT] = True
        column = self._column(state, fleet, answers, room)
        if (running := old_copies(binding, fleet)) is not None:
            column = (column + running).clip(max=UNLIMITED)
        note_limit(state, "the estimator finds too little room on the nodes of", column)
        return column

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        if state.get(self.name):
            state.notes[NOTE] = "true"

    def _is_best_source(self, cluster: Cluster) -> bool:
        """Not on a cluster that autoscales, whose nodes of today are not its limit."""
        return not (cluster.node_source or cluster.max_allocatable) and self._args.estimators.serve(cluster)

    async def _with_ledger(
        self, state: CycleState, binding: Binding, fleet: Fleet, requests: Resources, answers: Mapping[str, int]
    ) -> dict[str, int]:
        """Where that leaves too little, it asks about each resource alone: what others take may be plentiful."""
        ledger = cast(Ledger, self._handle.ledger)
        uses = {name: use for name in answers if (use := unseen_use(ledger, binding, fleet[name]))}
        alone: dict[str, dict[str, int]] = {name: {} for name in uses}
        tight = [name for name, use in uses.items() if least_room(answers[name], requests, use, {}) < binding.replicas]
        for resource in requests if tight and not binding.is_set else ():
            question = wire.about_replicas(binding, binding.requests.keys() - {resource})
            for name, answer in known(await self._ask(state, binding, dict.fromkeys(tight, question))).items():
                alone[name][resource] = answer
        return {**answers, **{name: least_room(answers[name], requests, uses[name], alone[name]) for name in uses}}


def _suffice(binding: Binding, room: Mapping[str, int]) -> bool:
    if not binding.has_replicas:
        return any(room.values())
    holds = [room.get(name, 0) + binding.previous.get(name, 0) for name in {*room, *binding.previous}]
    return (max(holds) if binding.strategy is Strategy.DUPLICATED else sum(holds)) >= binding.replicas
