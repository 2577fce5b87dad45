"""Moves a binding off the cordoned clusters that it was asked to leave, as soon as it has somewhere to go."""

from collections.abc import Mapping

from moorage.framework import (
    Binding,
    Cluster,
    ClusterEvent,
    CycleState,
    Fleet,
    Handle,
    Result,
    Targets,
    Trial,
    TrialResult,
    Verdicts,
    api,
)
from moorage.plugins.lib.keys import FOLLOWERS, LEAVING
from moorage.plugins.operations.cordon import cordon_of

DRAIN = "moorage.dev/drain"
"""`CLUSTER=CORDON,...`. Each entry names the cordon that it was made under, and ends with it."""

_REFUSED = Result.unresolvable("cluster(s) were being drained")
# A binding that stays counts as placed, so the queue's own retry of failures never reaches it.
_RETRY_SECONDS = 300
_MAX_ENTRIES = 10_000
# How many destinations the first of an affinity group tries, to find one that the rest can follow it to.
_DESTINATIONS_TRIED = 4


def requested_drains(binding: Binding) -> dict[str, str]:
    entries = (entry.partition("=") for entry in binding.annotations.get(DRAIN, "").split(","))
    return {name: cordon for name, _, cordon in entries if cordon}


def clusters_to_leave(binding: Binding, fleet: Fleet) -> list[str]:
    """Those of the binding's requests that still count."""
    return [
        name
        for name, cordon in requested_drains(binding).items()
        if name in binding.previous
        and name not in binding.finished
        and name in fleet
        and cordon_of(fleet[name]) == cordon
    ]


def drain_request(cordons: Mapping[str, str]) -> str:
    return ",".join(f"{name}={cordon}" for name, cordon in sorted(cordons.items()))


class Drain:
    """Its entry in the state lists the clusters to refuse. Whoever sets it before `plan` insists on them."""

    name = LEAVING
    retry_on = ClusterEvent.LABELS_CHANGED

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def applies_to(self, binding: Binding) -> bool:
        return DRAIN in binding.annotations

    async def plan(self, state: CycleState, binding: Binding) -> None:
        if (entries := binding.annotations.get(DRAIN, "").count(",") + 1) > _MAX_ENTRIES:
            where = ("metadata", "annotations", DRAIN)
            raise api.InvalidObject(where, f"the limit is {_MAX_ENTRIES} entries, found {entries}")
        if self.name not in state and DRAIN in binding.annotations:
            state[self.name] = await self._can_leave(state, binding)
        if state.get(self.name):
            state.plan.due = True

    def filter_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Verdicts | None:
        leaving = state.get(self.name)
        return Verdicts.refusing((fleet.named(leaving), _REFUSED)) if leaving else None

    def describe(self, state: CycleState, binding: Binding, cluster: Cluster) -> str:
        drained = cluster.name in state.get(self.name, ())
        return "it is being drained" if drained else "its affinity group could not follow it there"

    async def _can_leave(self, state: CycleState, binding: Binding) -> list[str]:
        """Tried first, so that a binding with nowhere to go stays Scheduled and can still be scaled."""
        leaving: list[str] = []
        for name in clusters_to_leave(binding, self._handle.fleet):
            if await self._finds_way_out(state, binding, [*leaving, name]):
                leaving.append(name)
            else:
                state.retry_at(self._handle.now() + _RETRY_SECONDS)
        return leaving

    async def _finds_way_out(self, state: CycleState, binding: Binding, leaving: list[str]) -> bool:
        insisting = state.clone()
        insisting[self.name] = leaving
        for _ in range(_DESTINATIONS_TRIED):
            with self._handle.trial(state, binding) as trial:
                result = await trial.decide(binding, insisting.clone(), preempt=True)
                if (targets := _destination(result)) is None:
                    _wait_as(state, result.state)
                    return False
                followers = [self._handle.bindings[key] for key in result.state.get(FOLLOWERS, ())]
                if not all(leaving[-1] in clusters_to_leave(other, self._handle.fleet) for other in followers):
                    return False
                if followers:
                    trial.place(binding, targets)
                if await self._can_follow(trial, followers, leaving):
                    state.narrowed = insisting.narrowed
                    return True
            state.retry_on(ClusterEvent.ROOM_FREED | ClusterEvent.ADDED | ClusterEvent.SPEC_CHANGED)
            untried = ~self._handle.fleet.named(targets)
            insisting.narrowed[self.name] = insisting.narrowed.get(self.name, untried) & untried
        return False

    async def _can_follow(self, trial: Trial, followers: list[Binding], leaving: list[str]) -> bool:
        for other in followers:
            insisting = CycleState()
            insisting[self.name] = leaving
            if (targets := _destination(await trial.decide(other, insisting, preempt=True))) is None:
                return False
            trial.place(other, targets)
        return True


def _destination(result: TrialResult) -> Targets | None:
    return result.nomination.clusters if result.targets is None and result.nomination else result.targets


def _wait_as(state: CycleState, failed: CycleState) -> None:
    wakeup = failed.wakeup
    state.retry_on(wakeup.events)
    state.retry_at(wakeup.at)
    if wakeup.room_rows is not None:
        state.retry_on_room(wakeup.room_rows, wakeup.room_missing)
