"""Which nodes a pod may run on, by kube-scheduler's rules."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from moorage.framework import api
from moorage.framework.objects.selectors import requirement_problems

NAME = "metadata.name"
"""Stands for a node's name among its labels. A node that really has this label is taken to be of that name."""

UNKNOWN = "\0"
"""The value of a label that a summary left out."""

Lookup = Callable[[str], str | None]

_INT64 = re.compile(r"[+-]?[0-9]{1,19}")


class _Rule(NamedTuple):
    key: str
    operator: str
    values: frozenset[str]

    def holds(self, found: str | None) -> bool:
        match self.operator:
            case "In" | "NotIn":
                return (found in self.values) == (self.operator == "In")
            case "Exists" | "DoesNotExist":
                return (found is not None) == (self.operator == "Exists")
        number, (bound,) = _integer(found), map(int, self.values)
        return number is not None and (number > bound if self.operator == "Gt" else number < bound)


class _Bounds(NamedTuple):
    """The Lt and Gt tolerations of one key and effect. They tolerate an integer that satisfies either bound."""

    less_than: float = -math.inf
    greater_than: float = math.inf


@dataclass(frozen=True, slots=True)
class NodeRules:
    """A `nodeClaim`, in a form that can be compared and looked up."""

    selector: frozenset[_Rule] = frozenset()
    terms: frozenset[frozenset[_Rule]] | None = None
    """One must hold. Those that are empty or malformed hold for no node, and are left out."""
    tolerations: frozenset[tuple[str, str, str | _Bounds | None]] = frozenset()
    """Key, effect and value. An empty key or effect matches any, and so does a value of None."""
    keys: frozenset[str] = field(default=frozenset(), compare=False)
    bounds: Mapping[tuple[str, str], _Bounds] = field(default_factory=dict, compare=False)
    """An index of the Gt and Lt entries of `tolerations`, by key and effect."""

    @property
    def is_selective(self) -> bool:
        return bool(self.selector) or self.terms is not None

    def selects(self, label: Lookup, *, in_doubt: bool = False) -> bool:
        """A rule on an unknown label comes to `in_doubt`."""

        def all_hold(rules: Iterable[_Rule]) -> bool:
            return all(in_doubt if (found := label(rule.key)) == UNKNOWN else rule.holds(found) for rule in rules)

        return all_hold(self.selector) and (self.terms is None or any(map(all_hold, self.terms)))

    def untolerated(self, taints: Iterable[api.NodeTaint]) -> api.NodeTaint | None:
        for taint in taints:
            ways = ((k, e, v) for k in (taint.key, "") for e in (taint.effect, "") for v in (taint.value, None))
            if (
                taint.effect != "PreferNoSchedule"
                and self.tolerations.isdisjoint(ways)
                and not self._matches_bounds(taint)
            ):
                return taint
        return None

    def _matches_bounds(self, taint: api.NodeTaint) -> bool:
        if not self.bounds or (number := _parse_canonical_integer(taint.value)) is None:
            return False
        matching = (self.bounds.get((key, effect)) for key in (taint.key, "") for effect in (taint.effect, ""))
        return any(number < bounds.less_than or number > bounds.greater_than for bounds in matching if bounds)


NO_CLAIM = NodeRules()
EVERY_NODE = NodeRules(tolerations=frozenset([("", "", None)]))


def node_rules(claim: api.NodeClaim | None) -> NodeRules:
    if claim is None:
        return NO_CLAIM
    selector = frozenset(_Rule(key, "In", frozenset([value])) for key, value in claim.node_selector.items())
    affinity = claim.hard_node_affinity
    terms = frozenset(filter(None, map(_term, affinity.node_selector_terms))) if affinity else None
    tolerations = frozenset(
        (each.key, each.effect, None if each.operator == "Exists" else each.value)
        for each in claim.tolerations
        if each.operator in ("", "Equal", "Exists")
    )
    bounds = _index_bounds(claim.tolerations)
    comparisons = ((key, effect, each) for (key, effect), each in bounds.items())
    keys = frozenset(rule.key for rule in selector.union(*terms or ()))
    return NodeRules(selector, terms, tolerations.union(comparisons), keys, bounds)


def _index_bounds(tolerations: Iterable[api.Toleration]) -> dict[tuple[str, str], _Bounds]:
    """The most permissive Lt and Gt value for each key and effect. A malformed value tolerates nothing."""
    index: dict[tuple[str, str], _Bounds] = {}
    for each in tolerations:
        if each.operator in ("Lt", "Gt") and (number := _parse_canonical_integer(each.value)) is not None:
            less_than, greater_than = index.get((each.key, each.effect), _Bounds())
            if each.operator == "Lt":
                less_than = max(less_than, number)
            else:
                greater_than = min(greater_than, number)
            index[each.key, each.effect] = _Bounds(less_than, greater_than)
    return index


def _term(term: api.NodeSelectorTerm) -> frozenset[_Rule]:
    on_name = all(r.key == NAME and r.operator in ("In", "NotIn") and len(r.values) == 1 for r in term.match_fields)
    if not (on_name and all(map(_is_well_formed, term.match_expressions))):
        return frozenset()
    return frozenset(_Rule(r.key, r.operator, frozenset(r.values)) for r in term.match_expressions + term.match_fields)


def _is_well_formed(rule: api.Requirement) -> bool:
    if rule.operator not in ("Gt", "Lt"):
        return not any(requirement_problems(rule))
    as_a_label = api.Requirement(key=rule.key, operator="In", values=rule.values)
    return len(rule.values) == 1 and _integer(rule.values[0]) is not None and _is_well_formed(as_a_label)


def _parse_canonical_integer(text: str) -> int | None:
    """Unlike node affinity, a toleration accepts no plus sign, leading zero or `-0`."""
    number = _integer(text)
    return number if str(number) == text else None


def _integer(text: str | None) -> int | None:
    return int(text) if text and _INT64.fullmatch(text) and -(2**63) <= int(text) < 2**63 else None
