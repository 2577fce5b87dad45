"""A fleet of three, and what people do to it."""

from moorage.framework import api
from tests.plugins.running.support import KEY, NOW, World, cluster, counted, web

COLLECTED = {"conditions": [{"type": "WorkloadsReported", "status": "True", "reason": "Reporting"}]}
OUTAGE = {"key": "outage", "effect": "NoExecute", "timeAdded": api.format_time(NOW - 10)}
STATEFUL = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "web"}


def only(*names):
    return {"clusterAffinity": {"clusterNames": list(names)}}


def terms(*names):
    return {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in names]}


def serving(previous, **fields):
    return web(previous, *(counted(name, count) for name, count in previous.items()), **fields)


class Fleet(World):
    def state(self, key=KEY):
        """The placement, and what is leaving."""
        leaving = self.bindings[key]["status"].get("leaving", ())
        return self.placement(key), {each["name"]: each.get("replicas", 0) for each in leaving}

    def story(self, key=KEY):
        return self.bindings[key]["status"]["decision"].get("move")

    async def ready(self, key=KEY, **counts):
        """The rest of what should run on those clusters is starting."""
        runs = self.bindings.parsed()[key].record.runs
        await self.report(*(counted(n, c, others=max(0, runs.get(n, 0) - c)) for n, c in counts.items()), key=key)

    async def change(self, kind, key, patch):
        self.edit(kind, key, patch)
        await self.settle(skip_waits=False)

    async def annotate(self, kind, key, name, value):
        await self.change(kind, key, {"metadata": {"annotations": {f"moorage.dev/{name}": value}}})

    async def drain(self, name="alder", keys=(KEY,)):
        await self.annotate("Cluster", name, "cordoned", "token")
        for key in keys:
            self.edit("ResourceBinding", key, {"metadata": {"annotations": {"moorage.dev/drain": f"{name}=token"}}})
        await self.settle(skip_waits=False)

    async def uncordon(self, name="alder"):
        await self.annotate("Cluster", name, "cordoned", None)

    async def rebalance(self, key=KEY):
        await self.annotate("ResourceBinding", key, "rebalance", "now")

    async def fail(self, name="alder"):
        await self.change("Cluster", name, {"spec": {"taints": [OUTAGE]}})

    async def recover(self, name="alder"):
        await self.change("Cluster", name, {"spec": {"taints": None}})

    async def reschedule(self):
        await self.ask(rescheduleTriggeredAt=api.format_time(self.clock.now() + 1))


async def fleet_with(*objects, sizes=(12, 12)):
    names = ("alder", "birch", "cedar")
    fleet = Fleet(*(cluster(name, cpu, status=COLLECTED) for name, cpu in zip(names, sizes, strict=False)), *objects)
    await fleet.settle()
    return fleet
