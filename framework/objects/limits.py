"""How long the lists and maps that a tenant writes may be. docs/api.md states these figures.

A limit holds for the whole spec, over every place where it applies, so lists within lists cannot multiply. Whatever is
past it is cut off before the spec is parsed, and so reaches no table. The CRDs know nothing of this.
"""

import dataclasses
import functools
import inspect
import itertools
import typing
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from moorage.framework import api
from moorage.framework.api.codec import Location
from moorage.framework.api.model import json_name


class Limit(NamedTuple):
    most: int
    what: str
    distinct: bool = False
    """Whether it counts different keys rather than entries."""

    def excess(self, location: Location, found: int, before: int = 0) -> api.InvalidObject:
        counted = f"{found} here and {before} elsewhere" if before else found
        return api.InvalidObject(location, f"the limit is {self.most} {self.what}, found {counted}")


CLUSTERS = Limit(20_000, "clusters")
LABELS = Limit(1_000, "labels")
RECORDED_RESOURCES = 256
"""More than a spec may ask for, as earlier releases had no limit."""

_CLUSTER_NAMES = Limit(100_000, "cluster names")
_LABEL_KEYS = Limit(64, "different label keys", distinct=True)
_RULES = Limit(10_000, "selector rules")
_NODE_RULES = Limit(1_000, "node selector rules")
_TOLERATIONS = Limit(1_000, "tolerations")
_RESOURCES = Limit(32, "different resources", distinct=True)

LIMITS: Mapping[tuple[type, str], tuple[Limit, ...]] = {
    (api.BindingSpec, "clusters"): (CLUSTERS,),
    (api.BindingSpec, "components"): (Limit(100, "components"),),
    (api.BindingSpec, "graceful_eviction_tasks"): (Limit(10_000, "eviction tasks"),),
    (api.BindingSpec, "required_by"): (Limit(10_000, "requiring bindings"),),
    (api.BindingSnapshot, "clusters"): (_CLUSTER_NAMES,),
    (api.TargetCluster, "components"): (Limit(100_000, "placed components"),),
    (api.SuspendClusters, "cluster_names"): (_CLUSTER_NAMES,),
    (api.GracefulEvictionTask, "clusters_before_failover"): (_CLUSTER_NAMES,),
    (api.GracefulEvictionTask, "preserved_label_state"): (Limit(50_000, "preserved labels"),),
    (api.StatePreservation, "rules"): (Limit(1_000, "preservation rules"),),
    (api.ComponentRequirements, "resource_request"): (_RESOURCES,),
    (api.NodeClaim, "node_selector"): (_NODE_RULES,),
    (api.NodeClaim, "tolerations"): (_TOLERATIONS,),
    (api.NodeSelector, "node_selector_terms"): (Limit(1_000, "node selector terms"),),
    (api.NodeSelectorTerm, "match_expressions"): (_NODE_RULES,),
    (api.NodeSelectorTerm, "match_fields"): (_NODE_RULES,),
    (api.Placement, "cluster_affinities"): (Limit(100, "terms"),),
    (api.Placement, "cluster_tolerations"): (_TOLERATIONS,),
    (api.Placement, "spread_constraints"): (Limit(20, "spread constraints"),),
    (api.AffinityTerm, "overflow_affinities"): (Limit(200, "overflow groups"),),
    (api.WeightPreference, "static_weight_list"): (Limit(10_000, "static weights"),),
    (api.ClusterAffinity, "cluster_names"): (_CLUSTER_NAMES,),
    (api.ClusterAffinity, "exclude"): (_CLUSTER_NAMES,),
    (api.LabelSelector, "match_labels"): (_RULES, _LABEL_KEYS),
    (api.LabelSelector, "match_expressions"): (_RULES, _LABEL_KEYS),
    (api.FieldSelector, "match_expressions"): (_RULES,),
    (api.Requirement, "values"): (Limit(20_000, "selector values"),),
    (api.Scheduling, "preferred_clusters"): (Limit(1_000, "preferences"),),
    (api.Scheduling, "depends_on"): (Limit(100, "dependencies"),),
}

_USUAL_RESOURCES = ("cpu", "memory", "ephemeral-storage", "pods")


def within_limits[T](model: type, data: T, *path: str) -> tuple[T, api.InvalidObject | None]:
    """The JSON of a model without what is past a limit, and the first such excess. `data` is not changed."""
    cutter = _Cutter()
    return cutter.cut(data, plan_of(model), path), cutter.excess


def first_keys[T](entries: dict[str, T], most: int) -> dict[str, T]:
    """The resources that every cluster counts are never the ones to go."""
    if len(entries) <= most:
        return entries
    usual = [key for key in _USUAL_RESOURCES if key in entries]
    keys = itertools.chain(usual, (key for key in entries if key not in usual))
    return {key: entries[key] for key in itertools.islice(keys, most)}


Plan = dict[str, tuple[tuple[Limit, ...], "Plan"]]


@functools.cache
def plan_of(model: type) -> Plan:
    """By JSON name, the fields that are or hold a list or a map. Raises KeyError for one that has no limit."""
    plan: Plan = {}
    for owner in filter(dataclasses.is_dataclass, model.__mro__):
        for name, annotation in inspect.get_annotations(owner).items():
            types = list(_types_in(annotation))
            limits = LIMITS[typing.cast("type", owner), name] if {tuple, list, dict} & {*types} else ()
            inner = next((plan_of(each) for each in types if dataclasses.is_dataclass(each)), {})
            if limits or inner:
                plan[json_name(name)] = limits, inner
    return plan


def _types_in(annotation: Any) -> Iterator[type]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if isinstance(named := origin or annotation, type):
        yield named
    for argument in arguments[:1] if origin is typing.Annotated else arguments:
        yield from _types_in(argument)


class _Cutter:
    def __init__(self) -> None:
        self.excess: api.InvalidObject | None = None
        self._counts: dict[Limit, int] = {}
        self._keys: dict[Limit, set[str]] = defaultdict(set)

    def cut(self, data: Any, plan: Plan, location: Location) -> Any:
        """Returns the very same value if nothing in it is cut. One of the wrong type is left to the parser."""
        if not isinstance(data, dict):
            return data
        changed = {}
        for name in filter(plan.__contains__, data):
            (limits, inner), value, here = plan[name], data[name], (*location, name)
            if isinstance(value, list | tuple | dict):
                for limit in limits:
                    value = (self._cut_keys if limit.distinct else self._cut_entries)(value, limit, here)
            if inner and isinstance(value, list | tuple):
                items = [self.cut(item, inner, (*here, index)) for index, item in enumerate(value)]
                value = items if self.excess else value
            elif inner:
                value = self.cut(value, inner, here)
            if value is not data[name]:
                changed[name] = value
        return data | changed if changed else data

    def _cut_entries(self, value: Any, limit: Limit, location: Location) -> Any:
        before = self._counts.get(limit, 0)
        self._counts[limit] = min(before + len(value), limit.most)
        if before + len(value) <= limit.most:
            return value
        self.excess = self.excess or limit.excess(location, len(value), before)
        return first_keys(value, limit.most - before) if isinstance(value, dict) else value[: limit.most - before]

    def _cut_keys(self, value: Any, limit: Limit, location: Location) -> Any:
        known, is_map = self._keys[limit], isinstance(value, dict)
        new = {key: None for key in (value if is_map else map(_key_of, value)) if key not in known}
        before = len(known)
        if before + len(new) <= limit.most:
            known.update(new)
            return value
        self.excess = self.excess or limit.excess(location, len(new), before)
        known.update(first_keys(new, limit.most - before))
        if is_map:
            return {key: item for key, item in value.items() if key in known or key in _USUAL_RESOURCES}
        return [item for item in value if _key_of(item) in known]


def _key_of(rule: object) -> str:
    return key if isinstance(rule, dict) and isinstance(key := rule.get("key"), str) else ""
