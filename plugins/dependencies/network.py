"""The cheapest paths between places, over links between regions and between zones."""

import functools
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from moorage.framework import PluginArgs

Cost = Annotated[int, Field(ge=0, le=10**9, strict=True)]

_MAX_KEPT_COSTS = 2**21


class Link(PluginArgs):
    source: str = Field(alias="from", min_length=1)
    target: str = Field(alias="to", min_length=1)
    cost: Cost
    """The same in both directions."""


class Place(NamedTuple):
    region: str
    zones: tuple[str, ...]


class Network:
    """A path may change between the two kinds of link, as a zone reaches its region's links at no cost.

    A region has one node to leave by and one to enter by, or it would join its own zones for free.
    """

    def __init__(
        self, places: Sequence[Place], region_links: Iterable[Link], zone_links: Sequence[Link], same_region_cost: int
    ) -> None:
        import networkx as nx

        self._same_region_cost = same_region_cost
        self._graph: nx.MultiDiGraph[Hashable] = nx.MultiDiGraph()
        self._places = places
        self._in_region: dict[str, list[int]] = defaultdict(list)
        self._ending_at: dict[Hashable, list[int]] = defaultdict(list)
        for position, place in enumerate(places):
            self._in_region[place.region].append(position)
            for node in _nodes(place, "enter"):
                self._ending_at[node].append(position)
        linked = {zone for link in zone_links for zone in (link.source, link.target)}
        self._is_linked = np.array([not linked.isdisjoint(place.zones) for place in places], np.bool_)
        self.costs_from = functools.lru_cache(_MAX_KEPT_COSTS // (len(places) + 1))(self._costs_from)
        regions_of: dict[str, set[str]] = defaultdict(set)
        for region, zones in places:
            for zone in zones:
                regions_of[zone].add(region)
                if region:
                    self._join(("zone", region, zone), ("leave", region), 0)
                    self._join(("enter", region), ("zone", region, zone), 0)
        for link in region_links:
            for source, target in ((link.source, link.target), (link.target, link.source)):
                self._join(("leave", source), ("enter", target), link.cost)
                self._join(("enter", target), ("leave", target), 0)
        for link in zone_links:
            sources, targets = regions_of[link.source] or {""}, regions_of[link.target] or {""}
            # Where regions reuse zone names, a link between two zones is one inside each of those regions.
            pairs = [(r, r) for r in sources & targets] or [(s, t) for s in sources for t in targets]
            for source, target in pairs:
                self._join(("zone", source, link.source), ("zone", target, link.target), link.cost)
                self._join(("zone", target, link.target), ("zone", source, link.source), link.cost)

    def _costs_from(self, position: int) -> NDArray[np.float64]:
        """From one of the places to another cluster in each of them; infinite where no path leads."""
        start, costs = self._places[position], np.full(len(self._places), math.inf)
        # Dearest first, so that a place is left with the cost of its cheapest node.
        for node, cost in sorted(self._search(start).items(), key=lambda item: -item[1]):
            for end in self._ending_at.get(node, ()):
                costs[end] = cost
        if start.region:
            near = np.array(self._in_region[start.region])
            by_links = self._is_linked[position] & self._is_linked[near] & np.isfinite(costs[near])
            costs[near] = np.where(by_links, costs[near], np.minimum(costs[near], self._same_region_cost))
        return costs

    def _search(self, start: Place) -> Mapping[Hashable, float]:
        import networkx as nx

        sources = _nodes(start, "leave")
        self._graph.add_nodes_from(sources)
        costs: Mapping[Hashable, float] = nx.multi_source_dijkstra_path_length(self._graph, sources) if sources else {}
        return costs

    def _join(self, source: Hashable, target: Hashable, cost: int) -> None:
        self._graph.add_edge(source, target, weight=cost)


def _nodes(place: Place, gate: str) -> list[Hashable]:
    zones: list[Hashable] = [("zone", place.region, zone) for zone in place.zones]
    return [*zones, (gate, place.region)] if place.region else zones
