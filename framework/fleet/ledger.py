"""What our placements use beyond each cluster's own figures.

On a Declared cluster that is every placement, and what is leaving. On a Reported one it is the promises that its
figures have not yet come to include. On both, a nomination holds room for its nominee, and every placement counts
against a `max_placed`. All of it follows from the stored objects, so a restart or a command rebuilds it. No other code
works out what is free.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Self

from moorage.framework.clock import Clock, VirtualClock
from moorage.framework.fleet.callbacks import OnFault
from moorage.framework.fleet.claims import Claim, add_to, book
from moorage.framework.fleet.fleet import LiveFleet
from moorage.framework.fleet.node_ledger import Gain, NodeLedger
from moorage.framework.fleet.node_room import NodeView
from moorage.framework.fleet.notes import Notes
from moorage.framework.fleet.packing import Packing
from moorage.framework.fleet.promises import PROMISE_SECONDS, Promises, is_ahead, is_running, promises_of
from moorage.framework.fleet.tally import GroupTotals
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster, Resources, Usage
from moorage.framework.objects.record import NO_RECORD, NOTHING, Nomination, Promise, Record, Targets


class Ledger:
    def __init__(
        self,
        fleet: LiveFleet,
        clock: Clock,
        on_release: Callable[[str, Resources], None],
        on_fault: OnFault,
        on_node_gain: Callable[[str, list[Gain]], None] = lambda cluster, gains: None,
    ) -> None:
        """`on_release` is told the cluster and the change in what is free there, whenever some of it is a gain."""
        self._on_node_gain = on_node_gain
        self._fleet = fleet
        self._clock = clock
        self._on_release = on_release
        self._on_fault = on_fault
        self._claims: dict[str, Claim] = {}
        self._claimants: dict[str, set[str]] = defaultdict(set)
        self._held: dict[str, dict[str, int]] = {}
        self._nominated: dict[str, dict[str, int]] = {}  # the part of what is held
        self._taken: dict[str, dict[str, int]] = {}  # all that is placed or nominated, on capped clusters alone
        self._reported: set[str] = set()
        self._inherited: set[str] = set()  # clusters with promises made before we looked, or by another scheduler
        self._nominees: set[str] = set()
        self._being_emptied: set[str] = set()
        self._promises = Promises()
        self._expiries: list[tuple[float, str]] = []
        self._earmarks: dict[str, Nomination] = {}
        self._notes, self._moves = Notes(), Notes()
        self._tallies: dict[Hashable, GroupTotals] = {}
        self._undo: dict[str, Claim | None] | None = None
        self._real: dict[str, Claim | None] = {}  # what all open trials have replaced
        self._on_nodes = NodeLedger(fleet, self._claims, self._promises, clock)
        self.nodes = NodeView(self._on_nodes)

    @classmethod
    def of(cls, clusters: Iterable[Cluster], bindings: Iterable[Binding], now: float) -> Self:
        """As a scheduler that started now would have it."""
        ledger = cls(LiveFleet(), VirtualClock(now), lambda cluster, gain: None, lambda fault: None)
        for cluster in clusters:
            ledger.put_cluster(cluster)
        for binding in bindings:
            ledger.put_binding(binding)
        ledger.catch_up()
        return ledger

    def __len__(self) -> int:
        return len(self._claims)

    @property
    def in_trial(self) -> bool:
        return self._undo is not None

    def claim(self, key: str) -> Claim | None:
        return self._claims.get(key)

    def placed(self, key: str) -> Targets:
        claim = self._claims.get(key)
        return claim.placed if claim else NOTHING

    def bindings_on(self, cluster: str) -> list[Binding]:
        claims = (self._claims[key] for key in sorted(self._claimants.get(cluster, ())))
        return [claim.binding for claim in claims if cluster in claim.placed and cluster not in claim.binding.finished]

    def held(self, cluster: str) -> Resources:
        return self._held.get(cluster, NOTHING)

    def use_of(self, name: str) -> dict[str, int]:
        """What a cluster says is used, and what is placed there that it does not show. Nominations are no use yet."""
        use = dict(cluster.used) if (cluster := self._fleet.get(name)) else {}
        add_to(use, self.held(name))
        add_to(use, self._nominated.get(name, NOTHING), -1)
        return use

    def size_of(self, name: str) -> dict[str, int]:
        """A cluster's size as ordinary work meets it: a tainted node counts only as far as it is used."""
        size, aside = self._fleet[name].allocatable or {}, self._on_nodes.set_aside(name)
        declared = self._fleet[name].spec.capacity
        return {r: amount if r in declared else amount - aside.get(r, 0) for r, amount in size.items()}

    def roomiest_node(self, cluster: str, resource: str) -> Resources | None:
        return self._on_nodes.roomiest(cluster, resource)

    def packings(self) -> Mapping[str, Packing]:
        """By cluster, a copy of which nodes the pods lie on."""
        return self._on_nodes.saved()

    def restore_packings(self, packings: Mapping[str, Packing]) -> None:
        self._on_nodes.restore(packings)

    def awaited(self, key: str) -> Targets:
        claim = self._claims.get(key)
        if claim is None or claim.nomination is None:
            return NOTHING
        return {cluster: claim.awaited(cluster) for cluster in claim.nomination.clusters}

    def being_emptied(self) -> Collection[str]:
        return self._being_emptied

    def nominees(self) -> list[Binding]:
        return [self._claims[key].binding for key in sorted(self._nominees)]

    def nomination(self, key: str) -> Nomination | None:
        claim = self._claims.get(key)
        return claim.nomination if claim else None

    def noted(self, note: str) -> Mapping[str, str]:
        return self._notes.by_name(note)

    def moving(self, reason: str) -> Collection[str]:
        return self._moves.by_name(reason)

    def tally(self, group_of: Callable[[Binding], Hashable | None]) -> GroupTotals:
        if group_of not in self._tallies:
            self._tallies[group_of] = GroupTotals(self._claims, group_of, self._on_fault)
        return self._tallies[group_of]

    def claimants_of(self, cluster: str) -> Collection[str]:
        return self._claimants.get(cluster, ())

    def put_cluster(self, cluster: Cluster) -> None:
        name, old = cluster.name, self._fleet.get(cluster.name)
        if not cluster.max_placed:
            self._taken.pop(name, None)
        elif name not in self._taken:
            taken = self._taken[name] = {}
            for key in self._claimants.get(name, ()):
                add_to(taken, _taken_by(self._claims[key], name))
            self._fleet.take(name, taken, ())
        self._fleet.put(cluster)
        self._on_nodes.put_cluster(old, cluster, self.claimants_of(name))
        if old is None or old.usage is not cluster.usage:
            (self._reported.add if cluster.usage is Usage.REPORTED else self._reported.discard)(name)
            self._inherited.add(name)
            change = {resource: -amount for resource, amount in self.held(name).items()}
            for key in self._claimants.get(name, ()):
                add_to(change, self._charge(self._claims[key], name))
            self._hold(name, change, announce=False)
        elif self._promises.any_open(name):
            growth = {resource: n - old.used.get(resource, 0) for resource, n in cluster.used.items()}
            self._absorb(name, growth, announce=False)
        for claim in map(self._claims.__getitem__, self._promises.holders_on(name)):
            if is_ahead(claim, name, old):
                self._end_promises_on(name, claim, announce=False)

    def remove_cluster(self, cluster: Cluster) -> None:
        self._fleet.remove(cluster.name)
        self._on_nodes.put_cluster(cluster, None, ())

    def put_binding(self, binding: Binding) -> None:
        old = self._claims.get(binding.key)
        assumed = old.assumed if old else None
        self._replace(binding.key, Claim(binding, assumed, self._live(binding.key, assumed or binding.record)))
        self._file(binding.key, assumed or binding.record)
        if binding.reports:
            self._end_promises(binding.key)

    def remove_binding(self, key: str) -> None:
        self._earmarks.pop(key, None)
        self._being_emptied.discard(key)
        self._replace(key, None)
        self._file(key, NO_RECORD)

    def assume(self, binding: Binding, record: Record | None) -> None:
        """Counts a record that is about to be stored; or, with None, goes back to the stored one alone."""
        keeps_nothing = record and record.clusters != binding.previous and not any(record.clusters.values())
        (self._being_emptied.add if keeps_nothing and binding.previous else self._being_emptied.discard)(binding.key)
        self._replace(binding.key, Claim(binding, record, self._live(binding.key, record or binding.record)))
        self._file(binding.key, record or binding.record)

    def earmark(self, binding: Binding, room: Nomination | None) -> None:
        """Holds room as a nomination does, and in place of the stored one, but in memory alone."""
        self._earmarks.pop(binding.key, None)
        if room:
            self._earmarks[binding.key] = room
        claim = self._claims.get(binding.key)
        self.assume(binding, claim.assumed if claim else None)

    def suppose(self, binding: Binding, targets: Targets) -> None:
        """Inside `what_if`, pretends that the binding is placed so, and that Reported clusters already show it."""
        claim = self._claims.get(binding.key) or Claim(binding)
        # As in earnest, a new placement uses up the nomination, and a cut leaves it standing.
        nomination = None if claim.outgrows(targets) else claim.nomination
        self._replace(binding.key, Claim(binding, claim.assumed, nomination, targets))

    def suppose_released(self, binding: Binding) -> None:
        """Inside `what_if`, pretends that the binding holds nothing but its stored placement."""
        self._replace(binding.key, Claim(binding))

    @contextmanager
    def what_if(self) -> Iterator[None]:
        outer, undo = self._undo, dict[str, Claim | None]()
        self._undo = undo
        try:
            with self._on_nodes.what_if():
                yield
        finally:
            for key, claim in list(undo.items()):
                self._replace(key, claim)
            self._undo = outer
            if outer is None:
                self._real = {}

    @contextmanager
    def outside_trials(self) -> Iterator[None]:
        """Shows the real placements to code that runs while a search waits in the middle of a trial."""
        if self._undo is None:
            yield
            return
        with self.what_if():
            for key, claim in list(self._real.items()):
                self._replace(key, claim)
            undo, real = self._undo, self._real
            self._undo, self._real = None, {}
            try:
                yield
            finally:
                self._undo, self._real = undo, real

    def promises_for(self, binding: Binding, targets: Targets, *, resized: bool = False) -> tuple[Promise, ...]:
        """The promises to store once `targets` should run. If replicas grew in size, all of them are promised anew."""
        if not self._reported:
            return ()
        before = NOTHING if resized else binding.record.runs
        expected = {name: self.use_of(name) for name in (*targets, *before) if name in self._reported}
        return self._promises.revised(binding, targets, before, expected, int(self._clock.now()))

    def next_expiry(self) -> float | None:
        return self._expiries[0][0] if self._expiries else None

    def catch_up(self) -> None:
        """Ends what has expired, and what the clusters' figures already show. Call it before room is read."""
        while self._expiries and self._expiries[0][0] <= self._clock.now():
            _, key = heapq.heappop(self._expiries)
            if claim := self._claims.get(key):
                self._replace(key, claim._replace(nomination=self._live(key, claim.latest)))
                self._end_promises(key)
        while self._inherited:
            if (cluster := self._fleet.get(self._inherited.pop())) and self._promises.any_open(cluster.name):
                claims = (self._claims[key] for key in self._claimants[cluster.name])
                growth = self._promises.missed_growth(cluster, claims, self._clock.now())
                self._absorb(cluster.name, growth, announce=True)
                self._on_nodes.put_cluster(cluster, cluster, ())
        self._on_nodes.lay()
        while self._on_nodes.gains:
            self._on_node_gain(*self._on_nodes.gains.pop())

    def unseen(self, cluster: str, but_not_awaited_by: str) -> Iterator[tuple[Binding, Resources]]:
        """By binding, what a look at the cluster's nodes just now may miss; negative for what a trial takes away."""
        if not (self.held(cluster) or self.in_trial):
            return
        is_reported, recently = cluster in self._reported, self._clock.now() - PROMISE_SECONDS
        for claim in map(self._claims.__getitem__, self.claimants_of(cluster)):
            if claim.binding.key == but_not_awaited_by:
                claim = claim._replace(nomination=None)
            # A Declared cluster has no promises, so a whole placement counts for as long as one would.
            is_new = not is_reported and (claim.latest.scheduled_at or 0) > recently and not is_running(claim, cluster)
            if is_new or (is_reported and claim.has_promises):
                yield claim.binding, self._charge(claim, cluster)
            elif claim.nomination or claim.supposed is not None:
                add_to(change := claim.supposed_change(cluster), claim.nominated_on(cluster))
                yield claim.binding, change

    def use_after(self, changed: Iterable[Binding]) -> Mapping[str, Resources]:
        """Each cluster's use, were these versions of the bindings stored and running."""
        use = defaultdict(dict[str, int], {name: self.use_of(name) for name in self._fleet.names})
        for binding in changed:
            for claim, sign in ((Claim(binding), 1), (self._claims.get(binding.key), -1)):
                if claim:
                    for cluster in claim.latest.runs:
                        add_to(use[cluster], claim.placed_on(cluster), sign)
        return use

    def _file(self, key: str, record: Record) -> None:
        self._notes.put(key, record.notes)
        self._moves.put(key, {record.move.reason: ""} if record.move else NOTHING)

    def _live(self, key: str, record: Record) -> Nomination | None:
        for nomination in (self._earmarks.get(key), record.nomination):
            if nomination and nomination.expires > self._clock.now():
                return nomination
        return None

    def _replace(self, key: str, new: Claim | None) -> None:
        old = self._claims.get(key)
        if self._undo is not None:
            self._undo.setdefault(key, old)
            self._real.setdefault(key, old)
        if old and new and old.weighs_the_same(new):
            self._claims[key] = new
        else:
            new = self._charge_anew(key, old, new)
        if self._on_nodes.packings:
            self._on_nodes.replace(key, old, new)
        for tally in self._tallies.values():
            tally.replace(old, new, announce=self._undo is None)

    def _charge_anew(self, key: str, old: Claim | None, new: Claim | None) -> Claim | None:
        """Returns the claim that is kept: none, if it has neither a cluster nor a nomination."""
        clusters = new.clusters() if new else set()
        new = new if clusters or (new and new.nomination) else None
        if new:
            self._claims[key] = new
        elif not self._claims.pop(key, None):
            return None
        (self._nominees.add if new and new.nomination else self._nominees.discard)(key)
        before = old.clusters() if old else set()
        for cluster in sorted(clusters | before):
            change = self._charge(new, cluster) if new else {}
            if old and cluster in before:
                add_to(change, self._charge(old, cluster), -1)
            for claim, sign in ((new, 1), (old, -1)):
                if claim and claim.nomination:
                    book(self._nominated, cluster, claim.nominated_on(cluster), sign)
            if cluster in clusters:
                self._claimants[cluster].add(key)
            else:
                self._claimants[cluster].discard(key)
                if not self._claimants[cluster]:
                    del self._claimants[cluster]
            taken = NOTHING
            if cluster in self._taken:
                add_to(taken := _taken_by(new, cluster), _taken_by(old, cluster), -1)
            self._hold(cluster, change, taken, announce=self._undo is None)
        if self._undo is None:
            self._track_deadlines(key, old, new)
        return new

    def _track_deadlines(self, key: str, old: Claim | None, new: Claim | None) -> None:
        if new and new.nomination and new.nomination != (old and old.nomination):
            heapq.heappush(self._expiries, (new.nomination.expires, key))
        if (old and old.has_promises) or (new and new.has_promises):
            for expiry in self._promises.follow(key, old, new):
                heapq.heappush(self._expiries, (expiry, key))
                if new and new.assumed is None and not (old and old.assumed):
                    self._inherited.update(promise.cluster for promise in new.latest.promises)

    def _charge(self, claim: Claim, cluster: str) -> dict[str, int]:
        if cluster in self._reported:
            charge = self._promises.outstanding_on(claim, cluster) if claim.has_promises else {}
            add_to(charge, claim.supposed_change(cluster))
        else:
            charge = claim.placed_on(cluster)
        if claim.nomination:
            add_to(charge, claim.nominated_on(cluster))
        return charge

    def _absorb(self, cluster: str, growth: dict[str, int], *, announce: bool) -> None:
        for amounts in self._promises.absorb(cluster, growth, self._claims):
            self._give_back(cluster, amounts, announce=announce)

    def _end_promises(self, key: str) -> None:
        if claim := self._claims.get(key):
            for cluster in {promise.cluster for promise in promises_of(claim)}:
                self._end_promises_on(cluster, claim, announce=True)

    def _end_promises_on(self, cluster: str, claim: Claim, *, announce: bool) -> None:
        for amounts in self._promises.end_due(claim, cluster, self._fleet.get(cluster), self._clock.now()):
            self._give_back(cluster, amounts, announce=announce)

    def _give_back(self, cluster: str, promised: Resources, *, announce: bool) -> None:
        if cluster in self._reported:
            self._hold(cluster, {resource: -amount for resource, amount in promised.items()}, announce=announce)

    def _hold(self, cluster: str, change: Resources, taken: Resources = NOTHING, *, announce: bool) -> None:
        if cluster in self._taken:
            self._hold_under_cap(cluster, change, taken, announce=announce)
        elif any(change.values()):
            self._add_held(cluster, change)
            if announce and min(change.values()) < 0:
                self._on_release(cluster, {resource: -amount for resource, amount in change.items()})

    def _hold_under_cap(self, name: str, change: Resources, taken: Resources, *, announce: bool) -> None:
        """The lower of two limits counts there, so the gain is neither change, and has to be measured."""
        cluster = self._fleet.get(name) if announce else None
        before = {resource: self._fleet.free_on(cluster, resource) for resource in (*change, *taken)} if cluster else {}
        self._add_held(name, change)
        book(self._taken, name, taken)
        self._fleet.take(name, self._taken.setdefault(name, {}), taken)
        gain = {r: self._fleet.free_on(cluster, r) - amount for r, amount in before.items()} if cluster else {}
        if max(gain.values(), default=0) > 0:
            self._on_release(name, gain)

    def _add_held(self, cluster: str, change: Resources) -> None:
        book(self._held, cluster, change)
        self._fleet.hold(cluster, self.held(cluster), change)


def _taken_by(claim: Claim | None, cluster: str) -> dict[str, int]:
    taken = claim.placed_on(cluster) if claim else {}
    add_to(taken, claim.nominated_on(cluster) if claim else NOTHING)
    return taken
