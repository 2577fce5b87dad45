"""What preempting by priority and reclaiming a guarantee have in common: all but who may take from whom."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from moorage.framework import (
    UNLIMITED,
    Binding,
    ClusterEvent,
    CycleState,
    Fleet,
    Handle,
    Ints,
    Nomination,
    PlacementError,
    PluginArgs,
    Reason,
    Targets,
    Trial,
)
from moorage.plugins.lib import nominations
from moorage.plugins.lib.graph import dependency_keys
from moorage.plugins.lib.keys import MUST_NOT_PREEMPT
from moorage.plugins.lib.roster import Rosters, gang_of
from moorage.plugins.lib.shares import Shares
from moorage.plugins.preemption.budgets import Budgets, Cut
from moorage.plugins.preemption.ranking import ranked
from moorage.plugins.preemption.victims import Bundle, VictimSearch

Reviewer = Callable[[Binding, Nomination], Awaitable[Nomination | None]]
Offered = Callable[[Binding], bool]

_LACK_OF_ROOM = (Reason.UNSCHEDULABLE, Reason.NO_CLUSTER_FIT, Reason.QUOTA_EXCEEDED)
_NEW_CHANCES = ClusterEvent.ROOM_FREED | ClusterEvent.BINDING_CHANGED | ClusterEvent.QUEUES_CHANGED
_REVIEWS = 4


class Preemptor(ABC):
    name: ClassVar[str]
    takes_whole_gangs: ClassVar[bool] = False
    # Only bindings that it has something to do with are to be woken, so events are named cycle by cycle.
    retry_on = ClusterEvent.NONE

    class Args(PluginArgs):
        nomination_seconds: Annotated[int, Field(ge=2, le=86400, strict=True)] = 360
        """How long freed room is held for the binding that it was freed for.

        The default outlasts the ledger's promises, which can hide freed room on a Reported cluster until they end.
        """
        reviewers: SkipJsonSchema[tuple[Callable[..., Any], ...]] = Field(default=(), exclude=True)
        """Extenders. Each may strike victims off a nomination, or answer None to forbid it."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._seconds = args.nomination_seconds
        self._reviewers: Sequence[Reviewer] = args.reviewers
        self._handle = handle
        self._shares = Shares(handle)
        self._rosters = Rosters(handle)

    @abstractmethod
    def _asks(self, binding: Binding) -> bool: ...

    @abstractmethod
    def _is_entitled(self, state: CycleState, binding: Binding, targets: Targets | None) -> bool:
        """Whether it may evict for these targets; with None, for any."""

    @abstractmethod
    def _outranks(self, binding: Binding, other: Binding) -> bool: ...

    def applies_to(self, binding: Binding) -> bool:
        """A victim, or a binding that has stopped asking, has a note."""
        return self._asks(binding) or bool(binding.record.notes)

    async def post_filter(self, state: CycleState, binding: Binding, error: PlacementError) -> Nomination | None:
        # If no filter ran, the binding was refused as a whole, and room would change nothing.
        lacks_room = error.reason in _LACK_OF_ROOM and len(state.feasible) and binding.requests
        if not (self._asks(binding) and lacks_room) or MUST_NOT_PREEMPT in state:
            return None
        handle = self._handle
        if not handle.ledger.in_trial and (standing := nominations.still_clearing(handle, [binding])):
            state.retry_on(ClusterEvent.ROOM_FREED)
            return standing[binding.key]
        state.retry_on(ClusterEvent.QUEUES_CHANGED | ClusterEvent.ROOM_FREED)
        if not handle.ledger.in_trial and (adopted := nominations.adopt_karmada_preemption(handle, state, binding)):
            return adopted
        if not self._is_entitled(state, binding, None):
            return None
        state.retry_on(_NEW_CHANCES)
        if nominations.awaits_figures(handle, binding):
            state.retry_on(ClusterEvent.CAPACITY_CHANGED)
            return None
        nomination = await self._reviewed_plan(state, binding)
        if nomination is None or handle.ledger.in_trial:
            return nomination
        return nominations.noted(handle, state, binding, nominations.renewed(handle, binding, nomination))

    def room_in_clusters(self, state: CycleState, binding: Binding, fleet: Fleet) -> Ints | None:
        """A victim stays out until its nominee is in. It may have been in the way by more than the room it took."""
        if not (cut_for := self._handle.ledger.shrunk_for(binding)):
            return None
        state.retry_on(ClusterEvent.BINDING_CHANGED | ClusterEvent.ROOM_FREED)
        return np.where(fleet.named(name for nomination in cut_for for name in nomination.clusters), 0, UNLIMITED)

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        state.notes.pop(nominations.FIGURES, None)
        state.notes.pop(nominations.ADOPTED, None)

    async def _reviewed_plan(self, state: CycleState, binding: Binding) -> Nomination | None:
        spared = {binding.key, *dependency_keys(binding)}
        own_gang = gang_of(binding)

        def offered(other: Binding) -> bool:
            return (
                self._outranks(binding, other)
                and other.key not in spared
                and not (own_gang and gang_of(other) == own_gang)
                and self._is_ours_to_cut(other)
            )

        for _ in range(_REVIEWS):
            nomination = await self._plan(state, binding, offered, whole_gangs=False)
            if nomination is None and self.takes_whole_gangs:
                nomination = await self._plan(state, binding, offered, whole_gangs=True)
            if nomination is None or self._must_wait_its_turn(binding, nomination):
                return None
            struck = await self._struck_off(binding, nomination)
            if not struck:
                return None if struck is None else nomination
            spared |= struck
        return None

    async def _plan(
        self, state: CycleState, binding: Binding, offered: Offered, *, whole_gangs: bool
    ) -> Nomination | None:
        handle = self._handle
        with handle.trial(state, binding) as trial:
            trial.release(binding)
            self._count_on_other_evictions(trial)
            bundles = await self._bundles(trial, binding, offered, whole_gangs)
            search = VictimSearch(handle, trial, lambda targets: self._is_entitled(state, binding, targets))
            if (victims := await search.run(bundles)) is None:
                return None
            # From the very start this time, as it will be in earnest.
            result = await trial.decide(binding)
        if result.error or result.targets is None:
            return None
        return Nomination(result.targets, handle.now() + self._seconds, victims)

    async def _bundles(self, trial: Trial, binding: Binding, offered: Offered, whole_gangs: bool) -> Iterator[Bundle]:
        handle, ledger = self._handle, self._handle.ledger
        budgets = Budgets(handle, self._shares, self._rosters, binding)
        result = await trial.retry()
        rows = () if result.resolvable is None else result.resolvable.nonzero()[0].tolist()
        there = {
            name: list(filter(offered, ledger.bindings_on(name))) for name in (handle.fleet.names[r] for r in rows)
        }
        offers = {name: [budgets.largest_cut(other, name) for other in others] for name, others in there.items()}
        offers = {name: [cut for cut in cuts if cut.units] for name, cuts in offers.items()}
        cuts = ranked(binding, handle, offers)
        if result.state.plan.ceiling or (result.error and result.error.reason is Reason.QUOTA_EXCEEDED):
            # Only its own queue can give it quota, on whichever cluster.
            peers = sorted(filter(offered, self._shares.members[binding.scheduling.queue]), key=lambda b: b.priority)
            cuts = [Cut(peer, name, 0) for peer in peers for name in ledger.placed(peer.key)] + cuts if peers else []
        gangs: list[list[Binding]] = []
        if whole_gangs:
            present = {gang for others in there.values() for other in others if (gang := gang_of(other))}
            gangs = [members for gang in sorted(present) if all(map(offered, members := self._rosters.members(gang)))]
            gangs.sort(key=lambda members: max(member.priority for member in members))
            singles = (cut for cuts in offers.values() for cut in cuts if not cut.binding.scheduling.gang)
            cuts = sorted(singles, key=lambda cut: cut.binding.priority) if gangs else []
        return _within_budgets(budgets, cuts, gangs)

    def _is_ours_to_cut(self, other: Binding) -> bool:
        """A profile without this plugin would only put its binding back."""
        return self.name in self._handle.plugins_for(other)

    def _count_on_other_evictions(self, trial: Trial) -> None:
        """Their room is held already, while their victims may still be counted too."""
        handle, ledger = self._handle, self._handle.ledger
        for nominee in ledger.nominees():
            if nomination := ledger.nomination(nominee.key):
                keeps = {victim.key: victim.keep for victim in ledger.unshrunk(nominee, nomination)}
                for key in (victim.key for victim in nomination.victims if victim.key in handle.bindings):
                    placed = ledger.placed(key)
                    keep = keeps.get(key, placed)
                    trial.place(handle.bindings[key], {c: min(n, keep[c]) for c, n in placed.items() if c in keep})

    def _must_wait_its_turn(self, binding: Binding, nomination: Nomination) -> bool:
        """While a Reported cluster's figures lag behind one preemption, the need for another cannot be judged."""
        handle = self._handle
        lagging = nominations.reported(handle, nominations.cut_clusters(handle, nomination.victims))
        others = (nominee for nominee in handle.ledger.nominees() if nominee.key != binding.key)
        return any(not lagging.isdisjoint(handle.ledger.awaited(other.key)) for other in others)

    async def _struck_off(self, binding: Binding, nomination: Nomination) -> set[str] | None:
        """The victims that reviewers will not have, or None for a veto."""
        reviewed = nomination
        for review in self._reviewers if nomination.victims else ():
            if (answer := await review(binding, reviewed)) is None:
                return None
            reviewed = answer
        return {victim.key for victim in nomination.victims} - {victim.key for victim in reviewed.victims}


def _within_budgets(budgets: Budgets, cuts: list[Cut], gangs: list[list[Binding]]) -> Iterator[Bundle]:
    """Each cut is sized only when its turn comes, since earlier ones draw on the same budgets."""
    for binding, cluster, _ in cuts:
        if (cut := budgets.largest_cut(binding, cluster)).units:
            budgets.spend(cut)
            yield [cut]
    yield from map(budgets.whole_gang, gangs)
