"""Builders in the words of the scenarios, and the scheduler in memory."""

from moorage.framework import api
from moorage.framework.testing import Simulation, binding_object, cluster_object, placement_of
from moorage.plugins.presets import PRESETS
from tests.live.server import scheduled_condition
from tests.rules.model import DYNAMIC, STATIC, condition, division

NOW = 1_780_000_000.0
REPORTED = {"moorage.dev/usage": "Reported"}
NO_SCHEDULE = [{"key": "trouble", "effect": "NoSchedule"}]
NO_EXECUTE = [{"key": "trouble", "effect": "NoExecute"}]
MAIN_THEN_SPARE = [
    {"affinityName": "main", "clusterNames": ["alder"]},
    {"affinityName": "spare", "clusterNames": ["birch"]},
]


def at(seconds):
    return api.format_time(NOW + seconds)


def cluster(name, room=100, *, used=0, ready=True, ready_since=-86400, kind="Deployment", summary=None, **fields):
    """One with room for that many more replicas of 1 CPU. With a room of None it reports no capacity."""
    status = {
        "conditions": [condition("Ready", ready, at(ready_since))],
        "apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "things", "kind": kind}]}],
    }
    if room is not None:
        status["resourceSummary"] = {"allocatable": {"cpu": room + used}, "allocated": {"cpu": used}} | (summary or {})
    return cluster_object(name, status=status, **fields)


def binding(replicas, strategy=DYNAMIC, *, name="web", weights=None, placement=None, **fields):
    """Its replicas take 1 CPU each unless `requests` says otherwise."""
    rules = {"replicaScheduling": division(STATIC if weights else strategy, weights)}
    fields = {"requests": {"cpu": 1}} | fields
    return binding_object(name, replicas=replicas, placement=rules | (placement or {}), **fields)


def selecting(**labels):
    return {"clusterAffinity": {"labelSelector": {"matchLabels": labels}}}


def spread(*constraints):
    return {"spreadConstraints": list(constraints)}


def tolerating(seconds):
    return {"clusterTolerations": [{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": seconds}]}


def result_of(obj):
    return placement_of(obj), scheduled_condition(obj).get("reason")


class Bench(Simulation):
    def __init__(self, profile=PRESETS["default"]):
        super().__init__([profile], NOW)
        self.writes = 0

    async def put(self, *objects):
        """Applies objects as kubectl would, leaving alone what the scheduler has stored on them, and settles."""
        for obj in objects:
            held = self.objects.get(obj["kind"], self.bindings)
            old = held.get("/".join(filter(None, map(obj["metadata"].get, ("namespace", "name")))), {})
            self.apply(obj | {"status": old.get("status", {}) | obj.get("status", {})})
        await self.settle()
        return self

    async def wait(self, seconds):
        self.clock.advance(seconds)
        await self.settle()

    async def write(self, update):
        await super().write(update)
        self.writes += 1

    def result(self, name="web"):
        return result_of(self.bindings[f"default/{name}"])

    def status(self, name="web"):
        return self.bindings[f"default/{name}"]["status"]

    def message(self, name="web"):
        return scheduled_condition(self.bindings[f"default/{name}"])["message"]


async def decided(*objects):
    return await Bench().put(*objects)
