"""One write of one binding, from the moment that the ledger counts it until its fate is known."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum, auto

from moorage.framework import api
from moorage.framework.engine.binding_cycle import BindingCycle
from moorage.framework.engine.evictions import Eviction
from moorage.framework.engine.lanes import Lanes
from moorage.framework.engine.queue import Entry, Phase
from moorage.framework.engine.store import Store, Update, WriteConflict, WriteRefused
from moorage.framework.errors import PlacementError, PluginError
from moorage.framework.objects.binding import Binding


class Kind(StrEnum):
    PLACEMENT = auto()
    """Gives the binding clusters, so it passes the plugins from Reserve to PostBind."""
    STATUS = auto()
    """Says why the binding was not placed, or that it was looked at."""
    EVICTION = auto()
    """Takes replicas from a victim."""


class Stage(StrEnum):
    RESERVED = auto()
    WAITING = auto()
    """Held at Permit."""
    BINDING = auto()
    """With the PreBind and Bind plugins."""
    WRITING = auto()
    """With the store. A write that was cut off could still take effect, so only the store's answer ends this."""
    STORED = auto()
    FAILED = auto()


_PLAIN_WRITE = {Stage.RESERVED: (Stage.WRITING, Stage.FAILED), Stage.WRITING: (Stage.STORED, Stage.FAILED)}
TRANSITIONS: Mapping[Kind, Mapping[Stage, tuple[Stage, ...]]] = {
    Kind.PLACEMENT: {
        Stage.RESERVED: (Stage.WAITING, Stage.BINDING, Stage.FAILED),
        Stage.WAITING: (Stage.BINDING, Stage.FAILED),
        Stage.BINDING: (Stage.WRITING, Stage.FAILED),
        Stage.WRITING: (Stage.STORED, Stage.FAILED),
    },
    Kind.STATUS: _PLAIN_WRITE,
    Kind.EVICTION: _PLAIN_WRITE,
}
"""The stages that may follow each stage. None follows STORED or FAILED."""


@dataclass(slots=True, eq=False)
class Flight:
    kind: Kind
    entry: Entry | None
    """None for a victim that belongs to no profile here."""
    update: Update
    landing: Phase
    """Where the binding goes once the update is stored."""
    started: float
    steps: Mapping[str, float] = field(default_factory=dict)
    failed_terms: tuple[tuple[int, str], ...] = ()
    fault: BaseException | None = None
    cycle: BindingCycle | None = None
    """A placement's."""
    eviction: Eviction | None = None
    """An eviction's."""
    evictions_after: Sequence[Eviction] = ()
    """To start once the update's nomination is stored, so that a restart finds whose the freed room is."""
    awaits_room: bool = False
    """Its binding cannot take freed room until the flight ends, so it goes first in its lane."""
    stage: Stage = Stage.RESERVED
    refusal: Exception | None = None
    """The store's, kept here because a binder may swallow it."""

    @property
    def binding(self) -> Binding:
        return self.update.binding

    @property
    def can_be_given_up(self) -> bool:
        return self.stage in (Stage.RESERVED, Stage.WAITING, Stage.BINDING)

    def enter(self, stage: Stage) -> None:
        if stage not in TRANSITIONS[self.kind].get(self.stage, ()):
            raise RuntimeError(f"a {self.kind} flight cannot go from {self.stage} to {stage}")
        self.stage = stage

    async def fly(self, store: Store, lanes: Lanes, report: Callable[[Iterable[BaseException]], None]) -> None:
        """`report` is told of the plugins' faults that come too late to fail the flight."""
        if self.cycle is None:
            async with self._lane(lanes):
                await self.write(store)
            return
        if not self.cycle.permitted.done():
            await self.cycle.reserve_and_permit()
        if self.cycle.waiter:
            self.enter(Stage.WAITING)
            if rejection := await self.cycle.waiter.verdict:
                raise rejection
        async with self._lane(lanes):
            self.enter(Stage.BINDING)
            try:
                await self.cycle.bind()
            except (PluginError, PlacementError, api.InvalidObject) as error:
                # If the binder stored the decision before it failed, the decision stands.
                if self.stage is not Stage.STORED:
                    raise
                report([error])
            await self.write(store)
        if self.stage is Stage.STORED:
            report(await self.cycle.tell("postBind"))

    async def write(self, store: Store) -> None:
        """Writes at most once, whether a binder asks for it or not."""
        if not self.can_be_given_up:
            return
        self.enter(Stage.WRITING)
        if cycle := self.cycle:
            cycle.set_clock(running=False)
            if cycle.state.notes != self.update.record.notes:
                self.update = self.update._replace(record=self.update.record._replace(notes=dict(cycle.state.notes)))
        outcome = Stage.FAILED
        try:
            await store.write(self.update)
            outcome = Stage.STORED
        except (WriteConflict, WriteRefused) as error:
            self.refusal = error
            raise
        finally:
            self.enter(outcome)
            if cycle:
                cycle.set_clock(running=True)

    def _lane(self, lanes: Lanes) -> AbstractAsyncContextManager[None]:
        binding = self.binding
        if (gang := binding.scheduling.gang) is None:
            return nullcontext()
        return lanes.place_in((binding.namespace, gang.name), binding.key, first=self.awaits_room)
