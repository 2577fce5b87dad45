"""Valid objects that cost far more than most, each with the fleet that makes it costly."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from moorage.framework.testing import binding_object, cluster_object

Object = dict[str, Any]

HANGS = "hangs-"
"""The benchmark's extender never answers about a binding whose name starts so."""

_WEIGHTED = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
_BY_ROOM = _WEIGHTED | {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}


@dataclass(frozen=True, kw_only=True)
class HeavyInput:
    clusters: Sequence[Object]
    before: Sequence[Object] = ()
    """There when the scheduler starts."""
    arriving: Sequence[Object] = ()
    pause: float = 0.0
    """Between arrivals."""
    edit: Callable[[int], Object] | None = None
    """Gives the object to patch, every half second. Its kind and name say which."""
    has_extender: bool = False


def job(name: str, replicas: int = 1, rules: Object | None = None, **fields: Any) -> Object:
    placement = {"replicaScheduling": _BY_ROOM} | (rules or {})
    return binding_object(name, replicas=replicas, placement=placement, **{"requests": {"cpu": 1}, **fields})


def _fleet(size: int, cpu: int = 100, describe: Callable[[int], Object] = lambda _: {}) -> list[Object]:
    return [cluster_object(f"c{number}", capacity={"cpu": cpu}, **describe(number)) for number in range(size)]


def _terms(count: int) -> Object:
    return {"clusterAffinities": [{"affinityName": f"t{number}"} for number in range(count)]}


def _exactly(count: int, **by: str) -> Object:
    return {**by, "minGroups": count, "maxGroups": count}


def _gang(name: str, members: int, replicas: int = 1, rules: Object | None = None) -> Iterable[Object]:
    gang = {"gang": {"name": name, "minMembers": members}}
    return (job(f"{name}-{number}", replicas, rules, scheduling=gang) for number in range(members))


def _many_spread_rules() -> HeavyInput:
    rules = [_exactly(1, spreadByField="region"), _exactly(3, spreadByField="cluster")]
    rules += [{"spreadByLabel": f"absent-{number}", "maxGroups": 1} for number in range(2000)]
    binding = job(
        "heavy", 3, {"replicaScheduling": _WEIGHTED, "spreadConstraints": rules}, scheduling={"softSpread": True}
    )
    return HeavyInput(clusters=_fleet(16, describe=lambda n: {"region": f"r{n // 2}"}), arriving=[binding])


def _many_terms(count: int) -> HeavyInput:
    return HeavyInput(clusters=_fleet(2000, 100_000), arriving=[job("heavy", 10**9, _terms(count))])


def _long_lists() -> HeavyInput:
    taints = lambda n: {"taints": [{"key": f"t{n}", "effect": "NoSchedule"}]} if n else {}  # noqa: E731
    near = [{"name": "everywhere", "maxNetworkCost": 5}] * 3000
    return HeavyInput(
        clusters=_fleet(1000, describe=taints),
        before=[binding_object("everywhere", placement={"clusterTolerations": [{"operator": "Exists"}]})],
        arriving=[
            job("tolerant", rules={"clusterTolerations": [{"key": f"k{n}"} for n in range(30_000)]}),
            job("dependent", scheduling={"dependsOn": near}),
            job("greedy", requests={f"a.io/r{n}": 1 for n in range(25_000)}),
        ],
    )


def _hard_spread(members: int) -> HeavyInput:
    dice = random.Random(1)
    labels = lambda _: {"labels": {key: f"v{dice.randrange(100)}" for key in "ab"}}  # noqa: E731
    spread = [
        _exactly(5, spreadByLabel="a"),
        _exactly(5, spreadByLabel="b"),
        {"spreadByField": "cluster", "minGroups": 15},
    ]
    rules = _terms(50) | {"replicaScheduling": _WEIGHTED, "spreadConstraints": spread}
    return HeavyInput(
        clusters=_fleet(500, describe=labels),
        arriving=list(_gang("heavy", members, 100, rules)) if members > 1 else [job("heavy", 100, rules)],
        edit=lambda tick: cluster_object("c7", labels={"unrelated": f"v{tick // 4}"}),
    )


def _waiting_gangs(gangs: int, members: int, replicas: int) -> HeavyInput:
    return HeavyInput(
        clusters=_fleet(10, 10),
        before=[member for number in range(gangs) for member in _gang(f"g{number}", members, replicas)],
        edit=lambda tick: cluster_object("c0", status={"resourceSummary": {"allocated": {"cpu": str(tick % 3)}}}),
    )


def _resource_names() -> HeavyInput:
    return HeavyInput(
        clusters=_fleet(10),
        before=[job(f"waits-{number}", 5000) for number in range(1100)],
        arriving=[job(f"greedy-{side}", requests={f"{side}.io/r{n}": 1 for n in range(25_000)}) for side in "ab"],
    )


def _choosy_about_nodes() -> HeavyInput:
    """As many rules as are allowed, each of which must be tried on every node."""
    nodes = [{"name": f"n{n}", "labels": {"host": f"n{n}"}, "free": [4000, 110]} for n in range(200)]
    room = {"resources": ["cpu", "pods"], "allocatable": [800_000, 22_000], "used": [0, 0]}
    status = {"nodeRoom": room | {"groups": [{"allocatable": [4000, 110], "nodes": nodes}]}}
    rules = [{"key": "host", "operator": "NotIn", "values": [f"x{n}"]} for n in range(1000)]
    claim = {"hardNodeAffinity": {"nodeSelectorTerms": [{"matchExpressions": rules}]}}
    heavy = job("heavy", replicaRequirements={"resourceRequest": {"cpu": 1}, "nodeClaim": claim})
    clusters = _fleet(100, 800, lambda _: {"status": status})
    return HeavyInput(clusters=clusters, arriving=[heavy])


def _policy(number: int, least: int) -> Object:
    spec = {"selector": {"matchLabels": {"app": f"a{number}"}}, "scheduling": {"minAvailable": least}}
    metadata = {"name": f"p{number}", "namespace": "default"}
    return {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulingPolicy", "metadata": metadata, "spec": spec}


def _many_policies() -> HeavyInput:
    before = [each for n in range(2000) for each in (_policy(n, 0), job(f"a{n}", labels={"app": f"a{n}"}))]
    return HeavyInput(clusters=_fleet(30), before=before, edit=lambda tick: _policy(0, tick % 2))


INPUTS: dict[str, Callable[[], HeavyInput]] = {
    "spread-rules": _many_spread_rules,
    "terms": lambda: _many_terms(18_000),
    "terms-within-limit": lambda: _many_terms(64),
    "long-lists": _long_lists,
    "hard-spread": lambda: _hard_spread(1),
    "hard-spread-gang": lambda: _hard_spread(3),
    "waiting-gang": lambda: _waiting_gangs(1, 200, 1),
    "waiting-gangs": lambda: _waiting_gangs(100, 8, 20),
    "trickling-gang": lambda: HeavyInput(clusters=_fleet(10), arriving=list(_gang("g", 200)), pause=0.1),
    "large-gang": lambda: HeavyInput(clusters=_fleet(100), arriving=list(_gang("g", 2000))),
    "resource-names": _resource_names,
    "hanging-extender": lambda: HeavyInput(
        clusters=_fleet(10), arriving=[job(f"{HANGS}{number}") for number in range(3)], has_extender=True
    ),
    "policies": _many_policies,
    "node-rules": _choosy_about_nodes,
}
