"""A binding's room on the clusters whose nodes are known, and the reasons for it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator

import numpy as np

from moorage.framework import api
from moorage.framework.fleet.claims import Claim
from moorage.framework.fleet.columns import Mask
from moorage.framework.fleet.fleet import UNLIMITED
from moorage.framework.fleet.loads import loads_of, shown_loads
from moorage.framework.fleet.node_ledger import NodeLedger
from moorage.framework.fleet.node_table import NodeCount
from moorage.framework.fleet.packing import Load, Packing
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Resources, Usage

_TAINTS_NAMED = 2


class NodeView:
    """`ignored` names requests that set no limit."""

    def __init__(self, ledger: NodeLedger) -> None:
        self._ledger = ledger

    def room(
        self,
        binding: Binding,
        among: Mask,
        ignored: Collection[str] = (),
        *,
        emptied: bool = False,
        check: Callable[[], None] = lambda: None,
    ) -> NodeCount | None:
        """How many more replicas or sets fit, at least for the clusters `among`. None if no nodes are known.

        What is held for the binding itself is room to it. With `emptied`, nothing is taken to run on any node.
        """
        ledger, loads = self._ledger, loads_of(binding, 1, ignored)
        if not (ledger.packings and loads):
            return None
        ledger.lay()
        count, claim = ledger.count(loads, among, emptied, check), ledger.claims.get(binding.key)
        if claim is None or emptied:
            return count
        old = binding.record.requests or binding.requests
        grows = any(amount > old.get(resource, 0) for resource, amount in binding.requests.items())
        anew = {
            *(binding.previous if old != binding.requests else ()),
            *(claim.nomination.clusters if claim.nomination else ()),
        }
        for name in filter(ledger.packings.__contains__, anew):
            check()
            own, row = claim.units(binding.previous, name), ledger.fleet.rows[name]
            packing, found = self._without(claim, name)
            for room, fit in zip(count, packing.count(loads), strict=True):
                # A replica whose node is not known is never said to have outgrown it.
                room[row] = max(fit - own, -found if grows else 0)
        return count

    def selects_none(self, binding: Binding, cluster: str) -> bool:
        """Whether the cluster has nodes, and surely none with the labels that some pod of the binding needs."""
        packing = self._ledger.packings.get(cluster)
        kinds = packing.nodes.layout.kinds if packing else ()
        return bool(kinds) and any(
            not any(any(kind.selected(group.rules, in_doubt=True)) for kind in kinds) for group in binding.pod_groups
        )

    def may_share(self, binding: Binding, other: Binding, cluster: str) -> bool:
        """Whether the other may run on a node that the binding could use. True if the nodes are not known."""
        self._ledger.lay()
        if (packing := self._ledger.packings.get(cluster)) is None:
            return True
        usable = _allowed(packing, binding)
        report = other.reports.get(cluster)
        if self._ledger.fleet[cluster].usage is Usage.DECLARED:
            return bool(usable[packing.nodes_under(other.key)].any())
        if report and report.nodes:
            return any(
                is_usable and name in report.nodes
                for name, is_usable in zip(packing.nodes.layout.names(), usable, strict=True)
            )
        return self.compete(binding, other, cluster)

    def compete(self, binding: Binding, other: Binding, cluster: str) -> bool:
        """Whether the rules of both allow some node. True if the nodes are not known."""
        packing = self._ledger.packings.get(cluster)
        return packing is None or bool((_allowed(packing, binding) & _allowed(packing, other)).any())

    def describe(self, binding: Binding, cluster: str, ignored: Collection[str] = ()) -> str:
        """Why no more fit on a cluster whose nodes are known."""
        self._ledger.lay()
        packing, loads = self._ledger.packings[cluster], loads_of(binding, 1, ignored)
        tightest = min(loads, key=lambda load: int(packing.fits(load.requests, load.rules).sum()) // load.pods)
        return "; ".join([*_lack_of_room(packing, tightest), *_closed_nodes(packing, tightest)]) or "it has no nodes"

    def _without(self, claim: Claim, cluster: str) -> tuple[Packing, int]:
        """The cluster with nothing of the binding's on it, and how many of its replicas or sets were found there."""
        key, packing = claim.binding.key, self._ledger.packings[cluster].copy()
        own = claim.units(claim.binding.previous, cluster)
        shown = shown_loads(claim, cluster, own) if own and self._ledger.fleet[cluster].usage is Usage.REPORTED else ()
        packing.put({key: shown}, refill=False)
        found = [int(laid.spots.pods.sum()) * own // laid.load.pods for laid in packing.laid.get(key, ())]
        return packing, min(found, default=own)


def _allowed(packing: Packing, binding: Binding) -> Mask:
    allowed: Mask = np.any([packing.nodes.layout.allowed(group.rules) for group in binding.pod_groups], axis=0)
    return allowed


def _lack_of_room(packing: Packing, load: Load) -> Iterator[str]:
    layout = packing.nodes.layout
    allowed = layout.allowed(load.rules)
    if not allowed.any():
        return
    largest = {name: int(packing.free[row][allowed].max()) for name, row in layout.resources.items()}
    if lacking := [name for name, amount in load.requests.items() if largest.get(name, 0) < amount]:
        name = lacking[0]
        most = api.format_count(name, largest.get(name, 0))
        yield (
            "no node has a pod slot free"
            if name == "pods"
            else (f"no node has {_amounts({name: load.requests[name]})} free: the largest has {most}")
        )
        return
    fits, pod = packing.fits(load.requests, load.rules), _amounts(load.requests)
    if not fits.any():
        yield f"no one node has {pod} free, and a pod slot"
    else:
        total = min(int(fits.sum()), UNLIMITED)
        yield f"there is room for {total} more of {pod or 'its pods'}, on {_nodes(int(np.count_nonzero(fits)))}"


def _closed_nodes(packing: Packing, load: Load) -> Iterator[str]:
    taints: Counter[api.NodeTaint] = Counter()
    unselected = unknown = 0
    for kind in packing.nodes.layout.kinds:
        selected, possibly = (sum(kind.selected(load.rules, in_doubt=doubt)) for doubt in (False, True))
        unselected, unknown = unselected + kind.count - possibly, unknown + possibly - selected
        if selected and (taint := load.rules.untolerated(kind.taints)):
            taints[taint] += selected
    for taint, count in taints.most_common(_TAINTS_NAMED):
        value = f"={taint.value}" if taint.value else ""
        yield f"{_nodes(count, 'has', 'have')} the untolerated taint {taint.key}{value}:{taint.effect}"
    if others := sum(count for _, count in taints.most_common()[_TAINTS_NAMED:]):
        yield f"{_nodes(others, 'has', 'have')} other untolerated taints"
    if unselected:
        yield f"{_nodes(unselected, 'does', 'do')} not match the node selector or affinity of its nodeClaim"
    if unknown:
        yield f"{_nodes(unknown, 'is', 'are')} reported without a label that its nodeClaim names"


def _nodes(count: int, singular: str = "", plural: str = "") -> str:
    return (f"1 node {singular}" if count == 1 else f"{count} nodes {plural}").rstrip()


def _amounts(requests: Resources) -> str:
    return " and ".join(f"{api.format_count(name, n)} {name}" for name, n in requests.items() if name != "pods")
