"""What the estimator's two Room plugins have in common."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field, InstanceOf

from moorage.controller.estimator.estimators import Estimators
from moorage.controller.estimator.options import SOURCE
from moorage.controller.estimator.wire import Question
from moorage.framework import (
    UNLIMITED,
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Event,
    Fleet,
    Handle,
    Ints,
    PlacementError,
    PluginArgs,
)

# A node's new label or taint shows in no Cluster, and neither does an estimator's return.
_ASK_AGAIN_SECONDS = 30


class EstimatorPlugin:
    name = "Estimator"
    retry_on = ClusterEvent.CAPACITY_CHANGED | ClusterEvent.ROOM_FREED

    class Args(PluginArgs):
        estimators: InstanceOf[Estimators] = Field(exclude=True)
        ignored_resources: tuple[str, ...] = ()
        component_sets: bool = False

    def __init__(self, args: Args, handle: Handle) -> None:
        self._args = args
        self._handle = handle

    def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> None:
        if state.get(self.name):
            state.retry_at(self._handle.now() + _ASK_AGAIN_SECONDS)

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        if cluster.name not in state.get(self.name, ()):
            return ""
        answer, room = state[self.name][cluster.name]
        taken = f", of which replicas on their way there may take {answer - room}" if room < answer else ""
        found = f"room for {answer} more" if answer else "no room"
        return f"its estimator finds {found} on the nodes that the pods may use{taken}"

    def observe(self, event: Event) -> None:
        if event.kind is ClusterEvent.REMOVED and event.cluster:
            self._args.estimators.forget(event.cluster.name)

    async def _ask(self, state: CycleState, binding: Binding, asked: Mapping[str, Question]) -> dict[str, int | None]:
        return await self._args.estimators.ask(state, self._handle.budget, binding, asked)

    def _column(self, state: CycleState, fleet: Fleet, answers: Mapping[str, int], room: Mapping[str, int]) -> Ints:
        state[self.name] = state.get(self.name, {}) | {name: (answers[name], room[name]) for name in answers}
        state.room_sources[SOURCE] = fleet.named(state[self.name])
        return np.where(fleet.named(room), fleet.spread_out(room).clip(0, UNLIMITED), UNLIMITED)


def feasible(state: CycleState, fleet: Fleet) -> list[Cluster]:
    return [fleet.clusters[row] for row in state.feasible.nonzero()[0].tolist()]


def known(answers: Mapping[str, int | None]) -> dict[str, int]:
    return {name: answer for name, answer in answers.items() if answer is not None and answer >= 0}
