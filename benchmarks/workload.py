"""A seeded fleet, and a mix of bindings that all fit on it."""

import random
import uuid
from typing import Any

from moorage.framework.testing import binding_object, cluster_object

Object = dict[str, Any]

REGIONS = 8
POLICIES = 200
_PRODUCTION = {"labelSelector": {"matchLabels": {"env": "prod"}}}
_READY = {"type": "Ready", "status": "True", "reason": "ClusterReady", "message": ""}
_KINDS = {"apps/v1": ["Deployment"]} | {
    f"group{group}.example.com/v1": [f"Kind{kind}" for kind in range(4)] for group in range(15)
}
_APIS = [
    {"groupVersion": version, "resources": [{"name": f"{kind.lower()}s", "kind": kind} for kind in kinds]}
    for version, kinds in _KINDS.items()
]


def cluster(number: int) -> Object:
    """One in twenty is tainted, and one in five is for staging."""
    region = f"region-{number % REGIONS}"
    status = {
        "apiEnablements": _APIS,
        "conditions": [_READY | {"lastTransitionTime": "2026-01-01T00:00:00Z"}],
        "resourceSummary": figures(number),
    }
    return cluster_object(
        cluster_name(number),
        labels={"env": "prod" if (number + 1) % 5 else "staging", "shard": f"s{number % 7}"},
        status=status,
        syncMode="Pull",
        provider=f"cloud-{number % 3}",
        region=region,
        zones=[f"{region}-{number // REGIONS % 3}"],
        taints=[{"key": "example.com/maintenance", "effect": "NoSchedule"}] if _is_tainted(number) else [],
    )


def figures(number: int, report: int = 0) -> Object:
    """4,000 to 16,000 cores, 10% to 60% in use. Each later report is up to a point of use away from the first."""
    dice = random.Random(f"cluster {number}")
    cores, share = dice.randrange(4000, 16000), dice.uniform(0.1, 0.6)
    busy = cores * (share + (random.Random(f"report {number} {report}").uniform(-0.01, 0.01) if report else 0))
    return {
        "allocatable": {"cpu": str(cores), "memory": f"{4 * cores}Gi", "pods": str(7 * cores)},
        "allocated": {"cpu": f"{1000 * busy:.0f}m", "memory": f"{4 * busy:.0f}Gi", "pods": f"{3 * busy:.0f}"},
    }


def binding(number: int, fleet: int, *, unique: bool = False) -> Object:
    """The four strategies take turns. With `unique`, no two bindings share a placement, and few a request."""
    dice = random.Random(f"binding {number}")
    policy = random.Random(f"policy {number if unique else number % POLICIES}")
    affinity, rules = _STRATEGIES[number % len(_STRATEGIES)](policy, fleet)
    millicores = dice.randrange(50, 1000) if unique else dice.choice((100, 250, 500, 1000))
    obj = binding_object(
        f"app-{number:06d}",
        labels={"propagationpolicy.karmada.io/permanent-id": "bench"},
        replicas=dice.randint(1, 20),
        requests={"cpu": f"{millicores}m", "memory": f"{2 * millicores}Mi"},
        placement={"clusterAffinity": affinity | ({"exclude": [f"retired-{number}"]} if unique else {})} | rules,
    )
    obj["spec"]["resource"] |= {"namespace": "default", "uid": str(uuid.UUID(bytes=dice.randbytes(16)))}
    return obj


def too_big(number: int, fleet: int) -> Object:
    """A binding that no cluster has room for: by turns, in the size of a replica or in their number."""
    obj = binding(number, fleet, unique=True)
    if number % 2:
        obj["spec"]["replicaRequirements"]["resourceRequest"]["cpu"] = "20000"
    else:
        obj["spec"]["replicas"] = 1_000_000_000
    return obj


def _duplicated(policy: random.Random, fleet: int) -> tuple[Object, Object]:
    spread = [{"spreadByField": "cluster", "minGroups": 2, "maxGroups": 3}]
    return _PRODUCTION, {"replicaScheduling": {"replicaSchedulingType": "Duplicated"}, "spreadConstraints": spread}


def _static(policy: random.Random, fleet: int) -> tuple[Object, Object]:
    names = [cluster_name(n) for n in policy.sample([n for n in range(min(fleet, 400)) if not _is_tainted(n)], 3)]
    weights = [{"targetCluster": {"clusterNames": [name]}, "weight": rank} for rank, name in enumerate(names, 1)]
    return {"clusterNames": names}, _divided("Weighted", weightPreference={"staticWeightList": weights})


def _dynamic(policy: random.Random, fleet: int) -> tuple[Object, Object]:
    regions = {"key": "region", "operator": "In", "values": [f"region-{n}" for n in policy.sample(range(REGIONS), 2)]}
    by_room = _divided("Weighted", weightPreference={"dynamicWeight": "AvailableReplicas"})
    return {"fieldSelector": {"matchExpressions": [regions]}}, by_room


def _aggregated(policy: random.Random, fleet: int) -> tuple[Object, Object]:
    return _PRODUCTION, _divided("Aggregated")


_STRATEGIES = (_duplicated, _static, _dynamic, _aggregated)


def _divided(preference: str, **more: Any) -> Object:
    return {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": preference} | more}


def cluster_name(number: int) -> str:
    return f"c{number:05d}"


def _is_tainted(number: int) -> bool:
    return (number + 1) % 20 == 0
