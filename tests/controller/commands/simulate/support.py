"""A small fleet, and the command run in this process."""

import json
from typing import NamedTuple

from moorage.framework.testing import binding_object, cluster_object, placement_of

NOW = "2026-03-01T12:00:00Z"
BY_ROOM = {
    "replicaSchedulingType": "Divided",
    "replicaDivisionPreference": "Weighted",
    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
}
KARMADA_LABEL = {"propagationpolicy.karmada.io/permanent-id": "7d1f"}


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def items(self):
        return {item["metadata"]["name"]: item for item in self.json["items"]}

    @property
    def placements(self):
        return {name: placement_of(item) for name, item in self.items.items()}

    @property
    def reasons(self):
        return {name: item["status"]["conditions"][-1]["reason"] for name, item in self.items.items()}

    @property
    def lines(self):
        return [" ".join(line.split()) for line in self.out.splitlines()]


def cluster(name, cpu, region="west", **fields):
    return cluster_object(name, region=region, capacity={"cpu": str(cpu)}, **fields)


def reporting(name, cpu, allocated=0, region="west"):
    """A cluster as Karmada keeps it."""
    status = {
        "apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}],
        "resourceSummary": {"allocatable": {"cpu": str(cpu), "pods": "100"}, "allocated": {"cpu": str(allocated)}},
    }
    return cluster_object(name, region=region, syncMode="Push", status=status)


def divided(name, replicas, only=None, **fields):
    """Each replica takes one core."""
    placement = {"replicaScheduling": BY_ROOM} | ({"clusterAffinity": {"clusterNames": only}} if only else {})
    return binding_object(name, replicas=replicas, requests={"cpu": "1"}, placement=placement, **fields)


def fleet():
    return [cluster("alder", 10), cluster("birch", 10), cluster("cedar", 20, "east")]


def shop():
    """Settles as web: alder=2, birch=2, cedar=4; db: alder=4."""
    return [*fleet(), divided("web", 8), divided("db", 4, only=["alder"])]
