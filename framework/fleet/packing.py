"""One cluster's nodes, with the pods that its own figures do not show laid on them.

Nobody tells us which node a pod will get, so this does as kube-scheduler tends to: it spreads a workload's pods over
the roomiest nodes. They then stay where they were laid.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from moorage.framework.fleet.columns import Ints
from moorage.framework.fleet.fleet import UNLIMITED
from moorage.framework.objects.cluster import Resources
from moorage.framework.objects.node_rules import EVERY_NODE, NodeRules
from moorage.framework.objects.nodes import Amounts, Nodes
from moorage.framework.objects.record import NOTHING


class Load(NamedTuple):
    """Pods that are alike."""

    pods: int
    """How many to add. If negative, so many of the `shown` ones are taken away."""
    requests: Resources
    rules: NodeRules
    shown: int = 0
    """How many are in the cluster's figures."""
    shown_on: Mapping[str, int] = NOTHING
    """By node, if that is known."""


Loads = tuple[Load, ...]


class _Spots(NamedTuple):
    nodes: Ints
    pods: Ints


class _Laid(NamedTuple):
    load: Load
    spots: _Spots
    home: _Spots
    """Where it lay when it was largest, and goes back to when a trial gives it its pods back."""
    left_out: int = 0


_UNLIMITED, _NONE, _ONE = np.array(UNLIMITED), np.array(0), np.ones(1, np.int64)
_NOWHERE = _Spots(np.zeros(0, np.int64), np.zeros(0, np.int64))


class Packing:
    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.free = nodes.free
        """Each `put` works on a new copy, so copies of the packing can share it."""
        self.laid: dict[str, tuple[_Laid, ...]] = {}
        self._short: set[str] = set()

    def copy(self) -> Self:
        twin = type(self)(self.nodes)
        twin.free, twin.laid, twin._short = self.free, self.laid.copy(), self._short.copy()
        return twin

    def put(self, wanted: Mapping[str, Loads], *, refill: bool = True) -> bool:
        """Gives these bindings these loads, new ones in the order given. Says whether any room may have been freed.

        With `refill`, pods that found no node before get the freed room first.
        """
        changed = {key: loads for key, loads in wanted.items() if loads != self._loads(key)}
        if not changed:
            return False
        was_empty, self.free = not self.laid, self.free.copy()
        frees = any(key in self.laid or _takes_away(loads) for key, loads in changed.items())
        turns = self._in_turn(changed, refill) if frees else [(key, loads, ()) for key, loads in changed.items()]
        for key, loads, before in turns:
            self._lay(key, loads, before)
        if was_empty and self._short and len(self.laid) > 1:
            self._repack()
        return frees

    def fits(self, requests: Resources, rules: NodeRules, free: Amounts | None = None) -> Ints:
        """How many more such pods each node takes."""
        free, rows = self.free if free is None else free, self.nodes.layout.resources
        fits: Ints = self.nodes.layout.allowed(rules) * _UNLIMITED
        for resource, amount in requests.items():
            each = free[rows[resource]] if resource in rows else _NONE
            np.minimum(fits, each if amount == 1 else each // amount, out=fits)
        return fits

    def count(self, loads: Sequence[Load]) -> tuple[int, int]:
        """How many times they fit on the nodes that exist, and on all. Several loads are tried only once."""
        existing = self.nodes.layout.existing
        if len(loads) == 1:
            fits = self.fits(loads[0].requests, loads[0].rules)
            present, possible = (
                min(int(part.sum()) // loads[0].pods, UNLIMITED - 1) for part in (fits[:existing], fits)
            )
            return present, possible
        trial = Packing(self.nodes)
        trial.free = self.free.copy()
        laid = [trial._laid(load, _NOWHERE) for load in sorted(loads, key=self._ease)]
        fit = not any(each.left_out or not self.fits(each.load.requests, each.load.rules).any() for each in laid)
        return int(fit and all((each.spots.nodes < existing).all() for each in laid)), int(fit)

    def nodes_under(self, key: str) -> Ints:
        return np.concatenate([_NOWHERE.nodes, *(laid.spots.nodes for laid in self.laid.get(key, ()))])

    def _in_turn(self, changed: dict[str, Loads], refill: bool) -> list[tuple[str, Loads, tuple[_Laid, ...]]]:
        """Lifts what is to be laid again. Cuts go first, then what was here, then what waited, then what is new."""
        waiting = {key: self._loads(key) for key in sorted(self._short - changed.keys()) if refill}
        # Pods may lie in the room that a cut made, and must leave before the cut is taken back.
        if any(_takes_away(self._loads(key)) for key in changed):
            waiting |= {
                key: loads for key in self.laid if key not in changed and not _takes_away(loads := self._loads(key))
            }
        turns = [(key, loads, self._lift(key)) for key, loads in (changed | waiting).items()]
        return sorted(turns, key=lambda turn: (not _takes_away(turn[1]), not turn[2], turn[0] in waiting))

    def _loads(self, key: str) -> Loads:
        return tuple([laid.load for laid in self.laid.get(key, ())])

    def _lift(self, key: str) -> tuple[_Laid, ...]:
        self._short.discard(key)
        lifted = self.laid.pop(key, ())
        for laid in lifted:
            self._take(laid.load, laid.spots, -1)
        return lifted

    def _lay(self, key: str, loads: Loads, before: tuple[_Laid, ...]) -> None:
        homes = [laid.home for laid in before] if len(before) == len(loads) else [_NOWHERE] * len(loads)
        if len(loads) == 1:
            self._keep(key, (self._laid(loads[0], homes[0]),))
        elif loads:
            hardest_first = sorted(range(len(loads)), key=lambda index: self._ease(loads[index]))
            laid = {index: self._laid(loads[index], homes[index]) for index in hardest_first}
            self._keep(key, tuple(laid[index] for index in range(len(loads))))

    def _keep(self, key: str, laid: tuple[_Laid, ...]) -> None:
        self.laid[key] = laid
        if any(each.left_out for each in laid):
            self._short.add(key)

    def _laid(self, load: Load, home: _Spots, *, tightly: bool = False) -> _Laid:
        if load.pods < 0:
            spots = self._vacated(load)
            self._take(load, spots, 1)
            return _Laid(load, spots, home)
        fits, existing = self.fits(self._listed(load), load.rules), self.nodes.layout.existing
        parts, left = [], load.pods
        if len(home.nodes):
            at, pods = _spread(np.minimum(home.pods, fits[home.nodes]), left)
            parts.append(_Spots(home.nodes[at], pods))
            fits[home.nodes[at]] -= pods
            left -= int(pods.sum())
        if left:
            parts.append((_packed if tightly else _spread)(fits[:existing], left))
            left -= sum(parts[-1].pods.tolist())
        if left and existing < len(fits):
            # An autoscaler adds no more nodes than it must.
            at, pods = _packed(fits[existing:], left)
            parts.append(_Spots(at + existing, pods))
            left -= int(pods.sum())
        spots = parts[0] if len(parts) == 1 else _merged(parts)
        self._take(load, spots, 1)
        return _Laid(load, spots, home if len(home.nodes) and len(parts) <= 1 else spots, left)

    def _vacated(self, load: Load) -> _Spots:
        """A ReplicaSet deletes first from the nodes that have the most of its pods."""
        used = self.nodes.size - self.free
        if load.shown_on:
            counts = np.array([load.shown_on.get(name or "", 0) for name in self.nodes.layout.names()], np.int64)
            there = np.minimum(counts, self.fits(self._listed(load), EVERY_NODE, used))
        else:
            at, pods = _spread(self.fits(self._listed(load), load.rules, used), load.shown)
            there = np.zeros(used.shape[1], np.int64)
            there[at] = pods
        at, staying = _spread(there, max(0, load.shown + load.pods))
        there[at] -= staying
        return _Spots(there.nonzero()[0], -there[there > 0])

    def _repack(self) -> None:
        """All that is placed fitted once. If it does not in the order that it came, the hardest pods go first."""
        parts = [(key, index, laid.load) for key, each in self.laid.items() for index, laid in enumerate(each)]
        tight = Packing(self.nodes)
        tight.free = self.nodes.free.copy()
        parts.sort(key=lambda part: tight._ease(part[2]))
        laid = {(key, index): tight._laid(load, _NOWHERE, tightly=True) for key, index, load in parts}
        if sum(each.left_out for each in laid.values()) < sum(e.left_out for each in self.laid.values() for e in each):
            self.free, self._short = tight.free, set()
            for key, each in self.laid.items():
                self._keep(key, tuple(laid[key, index] for index in range(len(each))))

    def _ease(self, load: Load) -> int:
        return int(self.fits(self._listed(load), load.rules).sum())

    def _listed(self, load: Load) -> Resources:
        """It was placed, so what no node lists is counted by someone else."""
        listed = self.nodes.layout.resources
        if load.requests.keys() <= listed.keys():
            return load.requests
        return {resource: amount for resource, amount in load.requests.items() if resource in listed}

    def _take(self, load: Load, spots: _Spots, sign: int) -> None:
        rows, free = self.nodes.layout.resources, self.free
        # Numbers are far quicker than arrays of one.
        nodes, pods = (spots.nodes.item(), spots.pods.item()) if len(spots.nodes) == 1 else spots
        for resource, amount in load.requests.items():
            if resource in rows:
                free[rows[resource]][nodes] -= pods * (sign * amount)


def _takes_away(loads: Loads) -> bool:
    return bool(loads) and loads[0].pods < 0


def _spread(room: Ints, pods: int) -> _Spots:
    """As evenly as each node's room allows, the roomiest first."""
    if pods == 1 and len(room) and room.item(best := room.argmax()):
        return _Spots(np.array([best]), _ONE)
    nodes = (-room).argsort(kind="stable")[:pods]
    if len(nodes) == pods and (not pods or room[nodes[-1]] > 0):
        return _Spots(nodes, np.ones(pods, np.int64))
    nodes = nodes[room[nodes] > 0]
    room = room[nodes]
    if room.sum() <= pods:
        return _Spots(nodes, room)
    rising = room[::-1]
    full = int((rising.cumsum() + rising * np.arange(len(room))[::-1]).searchsorted(pods, "right"))
    level, extra = divmod(pods - int(rising[:full].sum()), len(room) - full)
    counts = np.minimum(room, level)
    counts[:extra] += 1
    return _Spots(nodes, counts)


def _packed(room: Ints, pods: int) -> _Spots:
    """The fullest nodes first."""
    nodes = room.argsort(kind="stable")
    counts = np.minimum(room[nodes], pods - (room[nodes].cumsum() - room[nodes]))
    return _Spots(nodes[counts > 0], counts[counts > 0])


def _merged(parts: list[_Spots]) -> _Spots:
    every, pods = (np.concatenate(each) for each in zip(_NOWHERE, *parts, strict=True))
    nodes, positions = np.unique(every, return_inverse=True)
    return _Spots(nodes, np.bincount(positions, pods, len(nodes)).astype(np.int64))
