"""Who is in a gang, and how far it has got."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property

from moorage.framework import Binding, BindingIndex, Handle, LedgerView, Targets

GangId = tuple[str, str, str]
"""Scheduler name, namespace and gang name."""

FORMING = "gangForming"
"""The note on a placement that was made for a gang and stands only once the whole gang is stored."""


def gang_of(binding: Binding) -> GangId | None:
    gang = binding.scheduling.gang
    return (binding.scheduler_name, binding.namespace, gang.name) if gang else None


def has_place(binding: Binding, targets: Targets) -> bool:
    if binding.has_replicas:
        return any(targets.values())
    return bool(targets) or (binding.record.scheduled and binding.record.observed_generation == binding.generation)


def is_tentative(binding: Binding) -> bool:
    return FORMING in binding.record.notes and has_place(binding, binding.previous) and not binding.finished


class Roster:
    """For use within one turn. The index keeps its numbers, so only `members` and `unplaced` walk the gang."""

    def __init__(self, handle: Handle, index: BindingIndex, gang: GangId) -> None:
        self.gang = gang
        self.name = gang[-1]
        self._handle = handle
        self._index = index

    @property
    def size(self) -> int:
        return sum(self._counts("stored").values())

    @property
    def needed(self) -> int:
        """Where members disagree on this or on the timeout, the largest counts."""
        return max(self._counts("needed"), default=0)

    @property
    def timeout(self) -> int:
        return max(self._counts("timeout"), default=0)

    @property
    def priorities(self) -> Mapping[int, int]:
        return self._counts("priority")

    @property
    def is_forming(self) -> bool:
        return True in self._counts("tentative")

    @property
    def stored(self) -> int:
        """How many members have a stored placement, even one that is about to be taken away."""
        return self._counts("stored").get(True, 0)

    @cached_property
    def placed(self) -> int:
        """A placement that is being written does not count yet, and one that is being taken away no longer does."""
        if not self.stored:
            return 0
        handle = self._handle
        emptied = (handle.bindings[key] for key in handle.ledger.being_emptied())
        ours = (m for m in emptied if gang_of(m) == self.gang and not m.deleting and has_place(m, m.previous))
        return self.stored - sum(not _keeps_place(handle.ledger, member) for member in ours)

    @property
    def missing(self) -> int:
        """How many more members must be placed."""
        return max(0, self.needed - self.placed)

    @cached_property
    def members(self) -> list[Binding]:
        return self._index[self.gang]

    @cached_property
    def unplaced(self) -> list[Binding]:
        return [member for member in self.members if not _keeps_place(self._handle.ledger, member)]

    def _counts(self, trait: str) -> Mapping[int, int]:
        return self._index.counts((self.gang, trait))


class Rosters:
    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._index = handle.index(_filings_of)

    def members(self, gang: GangId) -> list[Binding]:
        return self._index[gang]

    def __getitem__(self, gang: GangId) -> Roster:
        return Roster(self._handle, self._index, gang)


def _keeps_place(ledger: LedgerView, member: Binding) -> bool:
    return has_place(member, member.previous) and has_place(member, ledger.placed(member.key))


def _filings_of(binding: Binding) -> Iterator[Hashable]:
    if (rules := binding.scheduling.gang) and not binding.deleting:
        yield (gang := gang_of(binding))
        yield (gang, "needed"), rules.min_members
        yield (gang, "timeout"), rules.timeout_seconds
        yield (gang, "priority"), binding.priority
        yield (gang, "stored"), has_place(binding, binding.previous)
        yield (gang, "tentative"), is_tentative(binding)
