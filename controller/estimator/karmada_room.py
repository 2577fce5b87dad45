"""The estimators' answers, merged as karmada-scheduler merges them."""

from moorage.controller.estimator import wire
from moorage.controller.estimator.plugin import EstimatorPlugin, feasible, known
from moorage.framework import Binding, CycleState, Fleet, Ints
from moorage.plugins.karmada.overcommit import Assumptions, OvercommitProtection
from moorage.plugins.lib.demand import compute_growth
from moorage.plugins.lib.preemption_claims import deduct_claims


class KarmadaEstimator(EstimatorPlugin):
    """Unless every candidate's estimator answers, none is believed."""

    async def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        args, by_sets = self._args, self._args.component_sets and binding.needs_one_cluster
        growth = compute_growth(binding) if by_sets else {}
        # A set that has not grown needs no room on its own cluster, so that estimator is not called.
        clusters = [cluster for cluster in feasible(state, fleet) if growth.get(cluster.name) != []]
        if not (binding.replicas or binding.spec.components) or not all(map(args.estimators.serve, clusters)):
            return None
        question = (wire.about_sets if by_sets else wire.about_replicas)(binding, args.ignored_resources)
        own = {name: wire.about_sets(binding, args.ignored_resources, parts) for name, parts in growth.items()}
        questions = {c.name: self._with_assumed(state, own.get(c.name, question), c.name) for c in clusters}
        answers = await self._ask(state, binding, questions)
        if None in answers.values():
            return None
        room = self._column(state, fleet, known(answers), known(answers))
        return deduct_claims(state, binding, fleet, room, by_sets=by_sets)

    def _with_assumed(self, state: CycleState, question: wire.Question, cluster: str) -> wire.Question:
        assumed: Assumptions | None = state.get(OvercommitProtection.name)
        if not (assumed and (there := assumed.by_cluster.get(cluster))):
            return question
        bindings = self._handle.bindings
        workloads = [(bindings[key], pods[0].replicas) for key, pods in there.items() if key in bindings]
        return question.assuming(workloads, self._args.ignored_resources)
