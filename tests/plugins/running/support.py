"""Reports as the collector and Karmada write them, and a scheduler whose writes and turns are counted."""

from moorage.controller.modes.mode import STANDALONE
from moorage.framework import api
from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS

NOW = 1_800_000_000
KEY = "default/web"
JOB = {"apiVersion": "batch/v1", "kind": "Job", "name": "web"}
DIVIDED = {"replicaSchedulingType": "Divided"}
STRATEGIES = {
    "dynamic": DIVIDED | {"weightPreference": {"dynamicWeight": "AvailableReplicas"}},
    "static": DIVIDED,
    "aggregated": DIVIDED | {"replicaDivisionPreference": "Aggregated"},
    "duplicated": {"replicaSchedulingType": "Duplicated"},
}


def cluster(name, cpu=100, **fields):
    return cluster_object(name, capacity={"cpu": cpu}, **fields)


def reported(name, cpu=100, used=0, **fields):
    status = {"resourceSummary": {"allocatable": {"cpu": cpu}, "allocated": {"cpu": used}}}
    return cluster_object(name, annotations={"moorage.dev/usage": "Reported"}, status=status, **fields)


def item(name, health="Unhealthy", **status):
    return {"clusterName": name, "applied": True, "health": health, "status": status}


def counted(name, ready, stuck=0, *, others=0, since=NOW - 100, **status):
    """From the collector. The `others` are bound, and not ready."""
    waits = [{"replicas": stuck, "since": api.format_time(since)}] if stuck else []
    health = "Unhealthy" if stuck or others else "Healthy"
    return item(name, health, replicas=ready + stuck + others, readyReplicas=ready, unschedulable=waits, **status)


def ended(name, how="Complete", reason=""):
    return item(name, "Healthy", conditions=[{"type": how, "status": "True", "reason": reason}])


def web(previous, *reports, name="web", strategy="dynamic", rules=None, **spec):
    """Placed an hour ago. Each replica asks for one cpu."""
    replicas = (max if strategy == "duplicated" else sum)([0, *previous.values()])
    then = api.format_time(NOW - 3600)
    status = {
        "clusters": [{"name": name, "replicas": count} for name, count in previous.items()],
        "conditions": [{"type": "Scheduled", "status": "True", "reason": "Success", "observedGeneration": 1}],
        "schedulerObservedGeneration": 1,
        "lastScheduledTime": then,
        "aggregatedStatus": list(reports),
    }
    placement = {"replicaScheduling": STRATEGIES[strategy]} | (rules or {})
    fields = {"replicas": replicas, "requests": {"cpu": 1}, "placement": placement} | spec
    return binding_object(name, status=status if previous else None, **fields)


def spread(fewest, most):
    return {"spreadConstraints": [{"spreadByField": "cluster", "minGroups": fewest, "maxGroups": most}]}


class World(Simulation):
    def __init__(self, *objects, preset="default", mode=STANDALONE):
        self.writes, self.turns = [], 0
        world = self

        class Turns:
            def plan(self, state, binding):
                world.turns += 1

        super().__init__([PRESETS[preset].with_plugin(Turns)], NOW, read_binding=mode.read_binding)
        self.apply(*objects)

    async def write(self, update):
        await super().write(update)
        self.writes.append("decision")

    async def write_running(self, binding, running):
        await super().write_running(binding, running)
        self.writes.append("running")

    async def settle(self, **options):
        await super().settle(**options)
        assert self.faults == []

    async def report(self, *reports, key=KEY):
        self.edit("ResourceBinding", key, {"status": {"aggregatedStatus": list(reports)}})
        await self.settle(skip_waits=False)

    async def ask(self, **spec):
        self.edit("ResourceBinding", KEY, {"spec": spec})
        await self.settle()

    def running(self, key=KEY):
        conditions = self.bindings[key]["status"].get("conditions", ())
        return next((condition for condition in conditions if condition["type"] == "Running"), {})

    def notes(self, key=KEY):
        return self.bindings[key]["status"].get("appliedPlacement", {}).get("notes", {})


async def settled(*objects, **options):
    world = World(*objects, **options)
    await world.settle()
    return world
