"""How full each cluster is, before and after."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from moorage.controller.snapshot.comparison import State
from moorage.framework import Binding, Resources
from moorage.framework.host import Ledger


class Use(NamedTuple):
    size: Resources
    used: Resources
    bindings: int

    def share(self, resource: str) -> float | None:
        return self.used[resource] / self.size[resource] if resource in self.size else None

    @property
    def fullest(self) -> float:
        return max((self.used[resource] / size for resource, size in self.size.items()), default=0.0)


class ClusterUse(NamedTuple):
    name: str
    region: str
    before: Use | None
    after: Use | None
    """None for a cluster that is gone."""

    @property
    def is_overfilled(self) -> bool:
        """Whether the change takes it past its size, as the karmada preset can: it makes no promises."""
        return self.after is not None and self.after.fullest > max(1, self.before.fullest if self.before else 0)


def use_in(state: State, stored: State, now: float) -> dict[str, Use]:
    """By the ledger, once the clusters have caught up with how `state` differs from what is stored."""
    ledger = Ledger.of(state.clusters.values(), stored.bindings.values(), now)
    use = ledger.use_after(b for key, b in state.bindings.items() if stored.bindings.get(key) is not b)
    bindings = _count_per_cluster(state.bindings.values())
    # A tainted node adds to the size as far as it is used, so that goes by the placements of `state` too.
    is_as_stored = state is stored or not any(cluster.nodes for cluster in state.clusters.values())
    sizes = ledger if is_as_stored else Ledger.of(state.clusters.values(), state.bindings.values(), now)
    uses = {}
    for name, cluster in state.clusters.items():
        size = sizes.size_of(name)
        # A cluster that autoscales grows with its use.
        size |= {r: max(size.get(r, 0), min(use[name].get(r, 0), most)) for r, most in cluster.max_allocatable.items()}
        size = {resource: amount for resource, amount in size.items() if amount > 0}
        used = {resource: max(0, use[name].get(resource, 0)) for resource in size}
        uses[name] = Use(size, used, bindings[name])
    return uses


def use_per_cluster(stored: State, before: State, after: State, now: float) -> list[ClusterUse]:
    was, will_be = use_in(before, stored, now), use_in(after, stored, now)
    clusters = sorted({**before.clusters, **after.clusters}.items())
    return [ClusterUse(name, cluster.region, was.get(name), will_be.get(name)) for name, cluster in clusters]


def shift_in_use(old: Sequence[Binding], new: Sequence[Binding], now: float) -> dict[str, tuple[Resources, int]]:
    """How use and the number of bindings change where these bindings change. The rest of the fleet costs no time."""
    use, bindings = Ledger.of((), old, now).use_after(new), _count_per_cluster(new)
    bindings.subtract(_count_per_cluster(old))
    return {name: (used, bindings[name]) for name, used in use.items() if bindings[name] or any(used.values())}


def _count_per_cluster(bindings: Iterable[Binding]) -> Counter[str]:
    return Counter(chain.from_iterable(binding.record.runs for binding in bindings))


def resources_of(uses: Iterable[ClusterUse]) -> list[str]:
    """Those that some cluster has, the usual ones first."""
    found = {resource for use in uses for side in (use.before, use.after) if side for resource in side.size}
    usual = [resource for resource in ("cpu", "memory", "pods") if resource in found]
    return usual + sorted(found.difference(usual))
