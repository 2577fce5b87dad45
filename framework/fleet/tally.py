"""Fleet-wide totals for groups of bindings, kept true by the ledger claim by claim."""

from collections.abc import Callable, Hashable, Mapping

from moorage.framework.fleet.callbacks import Guard, OnFault
from moorage.framework.fleet.claims import Claim, add_to, book
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Resources
from moorage.framework.objects.record import NOTHING


class GroupTotals:
    def __init__(
        self, claims: Mapping[str, Claim], group_of: Callable[[Binding], Hashable | None], on_fault: OnFault
    ) -> None:
        """A binding that `group_of` fails on is in no group."""
        self._claims = claims
        self._group_of = Guard(group_of, "tally", on_fault)
        self._on_fault = on_fault
        # Remembered, as `group_of` may answer otherwise when it is asked again.
        self._groups: dict[str, Hashable] = {}
        self._placed: dict[Hashable, dict[str, int]] = {}
        self._claimed: dict[Hashable, dict[str, int]] = {}
        self._listeners: list[Guard] = []
        for claim in claims.values():
            self.replace(None, claim, announce=False)

    def placed(self, group: Hashable) -> Resources:
        return self._placed.get(group, NOTHING)

    def claimed(self, group: Hashable) -> Resources:
        return self._claimed.get(group, NOTHING)

    def claimed_by(self, key: str) -> Resources:
        claim = self._claims.get(key)
        return claim.total(with_nomination=True) if claim else NOTHING

    def on_release(self, listener: Callable[[Hashable], None]) -> None:
        self._listeners.append(Guard(listener, "on_release", self._on_fault))

    def replace(self, old: Claim | None, new: Claim | None, *, announce: bool) -> None:
        was = now = self._groups.pop(old.binding.key, None) if old else None
        if new and not (old and old.binding is new.binding):
            now = self._group_of.ask(new.binding, _hashable, new.binding.key)
        if new and now is not None:
            self._groups[new.binding.key] = now
        changes: dict[Hashable, dict[str, int]] = {}
        for claim, group, sign in ((old, was, -1), (new, now, 1)):
            if claim and group is not None:
                book(self._placed, group, claim.total(with_nomination=False), sign)
                add_to(changes.setdefault(group, {}), claim.total(with_nomination=True), sign)
        for group, change in changes.items():
            book(self._claimed, group, change)
            if announce and min(change.values(), default=0) < 0:
                for listener in self._listeners:
                    listener.ask(group, id, f"the group {group!r}")


def _hashable(group: Hashable) -> Hashable:
    hash(group)
    return group
