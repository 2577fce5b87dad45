"""Member clusters and workloads as a test imagines them, and the manifests that they show the scheduler."""

from dataclasses import dataclass, field

from moorage.framework import api
from moorage.framework.testing import binding_object, cluster_object

DUPLICATED, STATIC, DYNAMIC, AGGREGATED = STRATEGIES = ("duplicated", "static", "dynamic", "aggregated")
TIERS = ("gold", "silver")
SET = "FlinkDeployment"
API_VERSIONS = {"Deployment": "apps/v1", "StatefulSet": "apps/v1", "Job": "batch/v1", SET: "flink.apache.org/v1beta1"}


@dataclass
class Member:
    name: str
    cpus: int
    tier: str = "gold"
    groups: dict = field(default_factory=dict)
    """Its values for `region`, `zone`, `provider` and the label `rack`. Only `zone` can have several."""
    ready: bool = True
    has_api: bool = True
    taint: str = ""
    """The effect of its taint, if it has one."""
    tainted_at: float = 0.0
    reported: bool = False
    shown: int = 0
    """The CPUs in use by its last report."""
    taint_key: str = "trouble"
    ready_since: str = "2026-01-01T00:00:00Z"
    cordon: str = ""
    collected: bool = False
    """Whether its workloads are reported on."""

    def manifest(self):
        one = {key: values[0] for key, values in self.groups.items() if values}
        kinds = {version: [] for version in API_VERSIONS.values()}
        for kind, version in API_VERSIONS.items():
            kinds[version].append({"name": "things", "kind": kind if self.has_api else "Other"})
        conditions = [condition("Ready", self.ready, self.ready_since)]
        cordon = {"moorage.dev/cordoned": self.cordon} if self.cordon else {}
        status = {
            "conditions": conditions + [condition("WorkloadsReported", True)] * self.collected,
            "apiEnablements": [{"groupVersion": version, "resources": each} for version, each in kinds.items()],
            "resourceSummary": {"allocatable": {"cpu": self.cpus}, "allocated": {"cpu": self.shown}},
        }
        return cluster_object(
            self.name,
            labels={"tier": self.tier} | ({"rack": one["rack"]} if "rack" in one else {}),
            annotations={"moorage.dev/usage": "Reported" if self.reported else "Declared"} | cordon,
            status=status,
            region=one.get("region", ""),
            provider=one.get("provider", ""),
            zones=list(self.groups.get("zone", ())),
            taints=[{"key": self.taint_key, "effect": self.taint}] if self.taint else [],
        )


@dataclass
class Workload:
    name: str
    replicas: int
    strategy: str = DYNAMIC
    cpus: int = 1
    weights: dict = field(default_factory=dict)
    terms: tuple = ()
    """The tiers that it may use, in order. With none it may use every cluster."""
    overflow: bool = False
    """Whether the tiers after the first are its overflow groups, rather than terms of their own."""
    spread: dict = field(default_factory=dict)
    """The least and the most groups, by `cluster` or a key of `Member.groups`. A most of 0 is no limit."""
    floor: int = 0
    ceiling: int = 0
    partial: bool = False
    soft: bool = False
    toleration_seconds: int | None = None
    rescheduled_at: float | None = None
    priority: int = 0
    scheduling: dict = field(default_factory=dict)
    """Further fields of `spec.scheduling`."""
    kind: str = "Deployment"
    """A set has a component for each CPU, and is imagined as one Duplicated replica."""
    group: str = ""
    """Its affinity group."""
    annotations: dict = field(default_factory=dict)

    @property
    def key(self):
        return f"default/{self.name}"

    @property
    def divided(self):
        return self.strategy != DUPLICATED

    def manifest(self):
        ours = {
            "minReplicasPerCluster": self.floor,
            "maxReplicasPerCluster": self.ceiling,
            "allowPartial": self.partial,
            "softSpread": self.soft,
        }
        trigger = {"rescheduleTriggeredAt": api.format_time(self.rescheduled_at)} if self.rescheduled_at else {}
        group = {"workloadAffinityGroups": {"affinityGroup": self.group}} if self.group else {}
        part = {"replicas": 1, "replicaRequirements": {"resourceRequest": {"cpu": 1}}}
        size = {"replicas": self.replicas, "requests": {"cpu": self.cpus}}
        if self.kind == SET:
            size = {"components": [part | {"name": f"part-{n}"} for n in range(self.cpus)]}
        return binding_object(
            self.name,
            annotations=dict(self.annotations),
            resource={"apiVersion": API_VERSIONS[self.kind], "kind": self.kind, "name": self.name},
            placement=self._placement(),
            scheduling={name: value for name, value in ours.items() if value} | self.scheduling,
            schedulePriority={"priority": self.priority},
            **(size | group | trigger),
        )

    def counted(self, targets):
        return dict.fromkeys(targets, 1) if self.kind == SET else dict(targets)

    def _placement(self):
        terms = [{"affinityName": tier, "labelSelector": {"matchLabels": {"tier": tier}}} for tier in self.terms]
        toleration = {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": self.toleration_seconds}
        return {
            "replicaScheduling": division(self.strategy, self.weights),
            "clusterAffinities": [terms[0] | {"overflowAffinities": terms[1:]}] if self.overflow else terms,
            "spreadConstraints": [spread_by(key, *bounds) for key, bounds in self.spread.items()],
            "clusterTolerations": [] if self.toleration_seconds is None else [toleration],
        }


def division(strategy, weights=None):
    if strategy == DUPLICATED:
        return {"replicaSchedulingType": "Duplicated"}
    rules = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
    if strategy == AGGREGATED:
        return rules | {"replicaDivisionPreference": "Aggregated"}
    if strategy == DYNAMIC:
        return rules | {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}
    entries = [{"targetCluster": {"clusterNames": [name]}, "weight": n} for name, n in (weights or {}).items()]
    return rules | {"weightPreference": {"staticWeightList": entries}} if entries else rules


def spread_by(key, least=0, most=0):
    return {"spreadByLabel" if key == "rack" else "spreadByField": key, "minGroups": least, "maxGroups": most}


def condition(kind, holds, since="2026-01-01T00:00:00Z"):
    return {"type": kind, "status": str(holds), "reason": "Observed", "message": "", "lastTransitionTime": since}


def random_member(rng, name):
    groups = {key: (f"{key}-{rng.randrange(3)}",) for key in ("region", "provider", "rack")}
    groups["zone"] = tuple(rng.sample(["z1", "z2", "z3", "z4"], rng.choice([1, 1, 2])))
    if rng.random() < 0.1:
        groups[rng.choice(sorted(groups))] = ()
    return Member(name, rng.choice([1, 2, 4, 6, 9, 14]), rng.choice(TIERS), groups)


def random_workload(rng, name, cluster_names):
    work = Workload(name, rng.randint(1, 9), rng.choice(STRATEGIES), cpus=rng.choice([1, 1, 2]))
    if work.strategy == STATIC and rng.random() < 0.7:
        work.weights = {each: rng.randint(1, 5) for each in cluster_names if rng.random() < 0.8}
    work.terms = tuple(rng.sample(TIERS, rng.choice([0, 0, 1, 2])))
    for key in rng.sample(["cluster", "region", "zone", "provider", "rack"], rng.choice([0, 0, 1, 1, 2, 3])):
        least = rng.randint(1, 3)
        work.spread[key] = (least, rng.choice([0, least, least + 1]))
    work.soft = bool(work.spread) and rng.random() < 0.25
    if work.divided:
        work.overflow = len(work.terms) > 1 and rng.random() < 0.4
        work.floor, work.ceiling = rng.choice([0, 0, 0, 1, 2, 3]), rng.choice([0, 0, 0, 3, 5])
        work.partial = rng.random() < 0.25
    else:
        work.replicas = rng.randint(1, 4)
    return work
