"""Small fleets and placements, decided by the karmada preset."""

import asyncio
import json
from contextlib import contextmanager

from moorage.controller.config.karmada_flags import apply_flags
from moorage.controller.local import ControlPlane
from moorage.framework import api
from moorage.framework.objects.applied import placement_text
from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS
from tests.plugins.karmada.recorded import answer

NOW = 1_750_000_000  # 2025-06-15T15:06:40Z
APPLIED = "policy.karmada.io/applied-placement"
APIS = [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}]
ONE_CPU = {"cpu": "1"}

_DIVIDED = {"replicaSchedulingType": "Divided"}
EQUAL = {"replicaScheduling": _DIVIDED | {"replicaDivisionPreference": "Weighted"}}
AGGREGATED = {"replicaScheduling": _DIVIDED | {"replicaDivisionPreference": "Aggregated"}}


@contextmanager
def start_control_plane(crds):
    with ControlPlane() as plane:
        file = plane.folder / "crds.json"
        file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": crds}))
        plane.apply_crds(file)
        yield plane


def weighted(preference):
    return {"replicaScheduling": EQUAL["replicaScheduling"] | {"weightPreference": preference}}


DYNAMIC = weighted({"dynamicWeight": "AvailableReplicas"})


def static(**weights):
    entries = [{"targetCluster": {"clusterNames": [name]}, "weight": weight} for name, weight in weights.items()]
    return weighted({"staticWeightList": entries})


def spread(**bounds):
    rules = [{"spreadByField": field, "minGroups": least, "maxGroups": most} for field, (least, most) in bounds.items()]
    return {"spreadConstraints": rules}


def term(name, *clusters, **fields):
    return {"affinityName": name, "clusterNames": list(clusters), **fields}


def member(name, cpu=10, *, summary=None, nodes=None, **fields):
    """`nodes` gives the cluster resource models: how many nodes there are with so many free cpus."""
    if summary is None:
        summary = {"allocatable": {"cpu": str(cpu), "pods": "1000"}}
    if nodes:
        ranges = [[{"name": "cpu", "min": str(size), "max": "1000"}] for size in nodes]
        fields["resourceModels"] = [{"grade": grade, "ranges": each} for grade, each in enumerate(ranges)]
        summary = summary | {"allocatableModelings": [{"grade": g, "count": n} for g, n in enumerate(nodes.values())]}
    status = {"apiEnablements": APIS} | ({"resourceSummary": summary} if summary else {})
    return cluster_object(name, status=status, syncMode="Push", **fields)


def workload(replicas, placement, name="web", *, applied=None, requests=ONE_CPU, **fields):
    """`applied` is the placement that Karmada last decided it for."""
    annotations = None if applied is None else {APPLIED: placement_text(api.parse(api.Placement, applied))}
    fields = {"annotations": annotations, "labels": {"propagationpolicy.karmada.io/permanent-id": "1"}} | fields
    return binding_object(name, replicas=replicas, placement=placement, requests=requests, **fields)


def flagged(profile=PRESETS["karmada"], *, plugins="*", gates="", empty=False):
    return apply_flags(profile, plugins=plugins, feature_gates=gates, empty_workload_propagation=empty)


OVERCOMMIT = flagged(gates="SchedulingOvercommitProtection=true")
SETS = flagged(gates="MultiplePodTemplatesScheduling=true")


def job(placement=DYNAMIC, **fields):
    """A set needs 7 cpus, 3 of them on one node."""
    parts = [
        {"name": name, "replicas": replicas, "replicaRequirements": {"resourceRequest": {"cpu": cpu}}}
        for name, replicas, cpu in (("boss", 1, "3"), ("hand", 4, "1"))
    ]
    return workload(0, placement | spread(cluster=(1, 1)), requests=None, components=parts, **fields)


class Fleet:
    """A simulation that settles after every change."""

    def __init__(self, runner, *objects, profile=PRESETS["karmada"]):
        self.simulation = Simulation([profile], NOW)
        self._runner = runner
        self.apply(*objects)

    def apply(self, *objects):
        self.simulation.apply(*objects)
        self.settle()

    def edit(self, name="web", *, status=None, **spec):
        old = self.binding(name)
        metadata = {key: value for key, value in old["metadata"].items() if key != "generation"}
        self.apply(old | {"metadata": metadata, "spec": old["spec"] | spec, "status": old["status"] | (status or {})})

    def wait(self, seconds):
        self.simulation.clock.advance(seconds)
        self.settle()

    def settle(self):
        self._runner.run(self.simulation.settle())

    def binding(self, name="web"):
        return next(obj for obj in self.simulation.bindings.values() if obj["metadata"]["name"] == name)

    def outcome(self, name="web"):
        """The clusters, or for a failure its reason and message."""
        found = answer(self.binding(name))
        return f"{found['reason']}: {found['message']}" if found["scheduled"] == "False" else found["clusters"]


def decide(clusters, binding, profile=PRESETS["karmada"]):
    with asyncio.Runner() as runner:
        return Fleet(runner, *clusters, binding, profile=profile).outcome()


def outcomes(*objects, profile):
    """The outcome of every binding, by name."""
    with asyncio.Runner() as runner:
        fleet = Fleet(runner, *objects, profile=profile)
        names = [obj["metadata"]["name"] for obj in fleet.simulation.bindings.values()]
        return {name: fleet.outcome(name) for name in names}


def short(available, step="failed to scale up"):
    return (
        f"Unschedulable: failed to assign replicas: {step}: "
        f"Clusters available replicas {available} are not enough to schedule."
    )
