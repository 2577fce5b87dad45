"""The ledger's side of the clusters whose nodes are known: what each binding has on them, and what room that leaves."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

import numpy as np

from moorage.framework.clock import Clock
from moorage.framework.fleet.claims import Claim
from moorage.framework.fleet.columns import Mask
from moorage.framework.fleet.fleet import UNLIMITED, LiveFleet
from moorage.framework.fleet.loads import declared_loads, reported_loads
from moorage.framework.fleet.node_table import NodeCount, NodeTable
from moorage.framework.fleet.packing import Load, Packing
from moorage.framework.fleet.promises import Promises
from moorage.framework.objects.cluster import Cluster, Resources, Usage
from moorage.framework.objects.node_rules import NO_CLAIM
from moorage.framework.objects.nodes import Amounts

Gain = tuple[Resources, Resources, int]
"""What some nodes had free, what they have now, and how many they are."""


class NodeLedger:
    """The loads follow from the claims. They are laid only when room is next read, and a trial's are undone exactly."""

    def __init__(self, fleet: LiveFleet, claims: Mapping[str, Claim], promises: Promises, clock: Clock) -> None:
        self.packings: dict[str, Packing] = {}
        self.gains: list[tuple[str, list[Gain]]] = []
        """By cluster, for whoever wakes the bindings that wait."""
        self.fleet, self.claims = fleet, claims
        self._promises, self._clock = promises, clock
        self._stale: dict[str, set[str]] = {}  # by cluster, the bindings whose loads may have changed
        self._replaced: dict[str, Packing | None] = {}  # by a new report, since gains were last told
        self._before_trial: dict[str, tuple[Packing, set[str]]] | None = None
        self._table: NodeTable | None = None

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _table=None, _before_trial=None, _replaced={})
        return twin

    def put_cluster(self, old: Cluster | None, new: Cluster | None, claimants: Iterable[str]) -> None:
        """Call it once the fleet has the change."""
        name = new.name if new else old.name if old else ""
        nodes, packing = new.nodes if new else None, self.packings.get(name)
        if nodes and packing and nodes.layout == packing.nodes.layout:
            # The layout that is there has the answers for the rules seen so far.
            nodes = replace(nodes, layout=packing.nodes.layout)
        elif nodes or packing or not (old and new):
            self._table = None
        if nodes is None:
            for table in (self.packings, self._stale, self._replaced):
                table.pop(name, None)
            return
        counts_alike = packing and old and new and old.usage is new.usage
        self._stale.setdefault(name, set()).update(packing.laid if packing and counts_alike else claimants)
        if not (packing and packing.nodes == nodes):
            self._replaced.setdefault(name, packing)
            self._show(name, Packing(nodes))

    def replace(self, key: str, old: Claim | None, new: Claim | None) -> None:
        # A decision that has just been stored is the commonest change, and moves nothing.
        if old and new and old.assumed and old.weighs_the_same(new) and _pods_of(old) == _pods_of(new):
            return
        clusters = new.clusters() if new else set()
        for name in clusters.union(old.clusters() if old else ()):
            if packing := self.packings.get(name):
                stale = self._stale.setdefault(name, set())
                (stale.add if name in clusters or key in packing.laid else stale.discard)(key)

    def lay(self) -> None:
        while self._stale:
            name, keys = self._stale.popitem()
            before = packing = self.packings[name]
            if self._before_trial is not None:
                if name not in self._before_trial:
                    self._before_trial[name], packing = (packing, set()), packing.copy()
                self._before_trial[name][1].update(keys)
            free, order = before.free, sorted(keys, key=self._arrival) if len(keys) > 1 else keys
            frees = packing.put({key: self._loads(key, name) for key in order})
            self._show(name, packing)
            if name in self._replaced:
                old = self._replaced.pop(name)
                is_comparable = old and old.nodes.layout is packing.nodes.layout
                frees, free = True, old.free if old and is_comparable else np.zeros_like(free)
            if frees and self._before_trial is None and (gained := _gains(packing, free)):
                self.gains.append((name, gained))

    @contextmanager
    def what_if(self) -> Iterator[None]:
        self.lay()
        outer, before = self._before_trial, dict[str, tuple[Packing, set[str]]]()
        self._before_trial = before
        try:
            yield
        finally:
            self._before_trial = outer
            for name, (packing, keys) in before.items():
                self._show(name, packing)
                self._stale.setdefault(name, set()).update(keys)

    def saved(self) -> dict[str, Packing]:
        self.lay()
        return {name: packing.copy() for name, packing in self.packings.items()}

    def restore(self, saved: Mapping[str, Packing]) -> None:
        """Where a pod lies depends on what came and went before it, so the same claims alone do not bring that back."""
        for name, then in saved.items():
            now = self.packings.get(name)
            if now is None or now.free is then.free or now.nodes != then.nodes:
                continue
            differing = (key for key in now.laid.keys() | then.laid if now.laid.get(key) is not then.laid.get(key))
            self._stale.setdefault(name, set()).update(differing)
            self._replaced.setdefault(name, now)
            packing = then.copy()
            packing.nodes = now.nodes
            self._show(name, packing)

    def count(self, loads: list[Load], among: Mask, emptied: bool, check: Callable[[], None]) -> NodeCount:
        """How many times all of the loads fit. Of several, 0 is exact and a higher number an upper bound."""
        if self._table is None:
            self._table = NodeTable([self.packings.get(name) for name in self.fleet.names])
        counts = [self._table.count(load.requests, load.rules, among, emptied, check) for load in loads]
        if len(loads) == 1 and loads[0].pods == 1:
            return counts[0]
        known = counts[0].possible < UNLIMITED
        present, possible = np.min([np.array(n) // load.pods for load, n in zip(loads, counts, strict=True)], axis=0)
        is_sure = np.all([n.possible >= _slots_at_stake(load, loads) for load, n in zip(loads, counts, strict=True)], 0)
        for row in (among & known & (possible > 0) & ~is_sure).nonzero()[0].tolist() if not emptied else ():
            check()
            possible[row] *= bool(self.packings[self.fleet.names[row]].count(loads)[1])
        return NodeCount(*np.where(known, [np.minimum(present, possible), possible], UNLIMITED))

    def set_aside(self, cluster: str) -> Resources:
        """What is free on tainted nodes, of the resources that untainted ones have too."""
        self.lay()
        if (packing := self.packings.get(cluster)) is None:
            return {}
        layout = packing.nodes.layout
        is_open = layout.allowed(NO_CLAIM)[: layout.existing]
        free, size = (amounts[:, : layout.existing] for amounts in (packing.free, packing.nodes.size))
        return {
            resource: sum(free[row, ~is_open].tolist())
            for resource, row in layout.resources.items()
            if size[row, is_open].any()
        }

    def roomiest(self, cluster: str, resource: str) -> Resources | None:
        """What is free on the node with the most of this resource, of those that would take an ordinary pod now.

        Empty if none would, and None if the nodes are not known.
        """
        self.lay()
        if (packing := self.packings.get(cluster)) is None:
            return None
        layout = packing.nodes.layout
        free = packing.free[:, packing.fits({"pods": 1, resource: 1}, NO_CLAIM)[: layout.existing].nonzero()[0]]
        if not free.size:
            return {}
        node = np.lexsort([*free[::-1], free[layout.resources[resource]]])[-1]
        return {name: int(free[row, node]) for name, row in layout.resources.items()}

    def _show(self, name: str, packing: Packing) -> None:
        self.packings[name] = packing
        if self._table:
            self._table.put(self.fleet.rows[name], packing)

    def _loads(self, key: str, name: str) -> tuple[Load, ...]:
        if (claim := self.claims.get(key)) is None:
            return ()
        cluster = self.fleet[name]
        if cluster.usage is Usage.DECLARED:
            return declared_loads(claim, name)
        return reported_loads(claim, cluster, self._promises, self._clock.now())

    def _arrival(self, key: str) -> tuple[bool, float, str]:
        """Nominations come last, as their room may not be free yet."""
        claim = self.claims.get(key)
        return bool(claim and claim.nomination), (claim and claim.latest.scheduled_at) or 0, key


def _pods_of(claim: Claim) -> tuple[object, ...]:
    return claim.binding.pod_groups, claim.binding.reports


def _slots_at_stake(load: Load, loads: list[Load]) -> int:
    """With room for this many of its pods, a load fits wherever the others are laid."""

    def taken_by(other: Load) -> int:
        return max((-(-other.requests.get(name, 0) // amount) for name, amount in load.requests.items()), default=0)

    return min(UNLIMITED, sum(other.pods * taken_by(other) for other in loads))


def _gains(packing: Packing, before: Amounts) -> list[Gain]:
    gained, names = (packing.free > before).any(axis=0), packing.nodes.layout.resources
    alike: dict[tuple[int, ...], int] = {}
    for pair in map(tuple, np.concatenate([before[:, gained], packing.free[:, gained]]).T.tolist()):
        alike[pair] = alike.get(pair, 0) + 1
    return [
        (dict(zip(names, pair, strict=False)), dict(zip(names, pair[len(names) :], strict=True)), count)
        for pair, count in alike.items()
    ]
