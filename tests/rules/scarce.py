"""Small GPU fleets on the in-memory scheduler. Unless a case says otherwise, a replica takes one GPU."""

from moorage.framework import api
from moorage.framework.engine.store import Monitor
from moorage.framework.engine.world import Settings
from moorage.framework.testing import Simulation, binding_object, cluster_object, placement_of
from moorage.plugins.presets import PRESETS
from tests.live.server import scheduled_condition
from tests.rules.model import DYNAMIC, division

GPU = "nvidia.com/gpu"
NOW = 1_800_000_000.0
DEFAULT = PRESETS["default"]
PREEMPTS = {"preemptionPolicy": "PreemptLowerPriority"}


def site(name, gpus, **fields):
    return cluster_object(name, capacity={GPU: gpus}, **fields)


def reporting(name, gpus, in_use):
    summary = {"allocatable": {GPU: str(gpus)}, "allocated": {GPU: str(in_use)}}
    annotations = {"moorage.dev/usage": "Reported"}
    return cluster_object(name, annotations=annotations, syncMode="Push", status={"resourceSummary": summary})


def job(name, replicas, priority=0, *, size=1, on=None, only=None, strategy=DYNAMIC, most_clusters=0, **scheduling):
    """`on` is where it runs already, `only` where it may. Other keywords are fields of `spec.scheduling`."""
    namespace = scheduling.pop("namespace", "default")
    placement = {"replicaScheduling": division(strategy)}
    if only:
        placement["clusterAffinity"] = {"clusterNames": only}
    if most_clusters:
        placement["spreadConstraints"] = [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": most_clusters}]
    return binding_object(
        name,
        namespace=namespace,
        replicas=replicas,
        requests={GPU: str(size)},
        placement=placement,
        previous=on,
        schedulePriority={"priority": priority},
        scheduling=scheduling,
    )


def gang(needed, name="training", **fields):
    return {"name": name, "minMembers": needed, **fields}


def queue(name, guaranteed=None, most=None, **spec):
    amounts = {key: {GPU: str(n)} for key, n in (("guaranteed", guaranteed), ("max", most)) if n is not None}
    return own_object("Queue", name, amounts | spec)


def own_object(kind, name, spec):
    metadata = {"name": name} | ({"namespace": "default"} if api.KINDS[kind].namespaced else {})
    return {"apiVersion": "moorage.dev/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}


class Crash(Exception):
    pass


class Strict(Monitor):
    def faulted(self, error):
        raise error


class World(Simulation):
    """Keeps every write. `before_write` may raise to refuse one."""

    def __init__(self, *objects, profiles=(DEFAULT,), retry_faults=False):
        super().__init__(profiles, NOW, settings=Settings(retry_faults=retry_faults), monitor=Strict())
        self.writes = []
        self.before_write = lambda update: None
        self._writes_left = None
        self.apply(*objects)

    async def write(self, update):
        if self._writes_left == 0:
            raise Crash
        self.before_write(update)
        await super().write(update)
        self.writes.append(update)
        if self._writes_left:
            self._writes_left -= 1

    async def then(self, *objects, seconds=0):
        """Applies objects as kubectl would, leaving their status, and lets the scheduler come to rest."""
        for obj in objects:
            old = self.bindings.get(f"default/{obj['metadata']['name']}", {}) if "Binding" in obj["kind"] else {}
            self.apply(obj | {"status": old["status"]} if "status" in old else obj)
        self.clock.advance(seconds)
        await self.settle()
        return self

    async def crash_after(self, writes, *objects):
        """Lets just so many writes through, then restarts. Returns whether there were more to come."""

        def stop():
            if self._writes_left == 0:
                raise Crash

        self._writes_left = writes
        self.apply(*objects)
        try:
            await self.settle(on_step=stop)
        except Crash:
            self.restart()
            return True
        finally:
            self._writes_left = None
        self.restart()
        return False

    @property
    def placements(self):
        return {obj["metadata"]["name"]: placement_of(obj) for obj in self.bindings.values()}

    @property
    def evictions(self):
        """The name of the binding, for each write that took replicas from one against its will."""
        cuts = (u for u in self.writes if u.record.reason == "Preempted" and u.record.clusters != u.binding.previous)
        return sorted(update.binding.name for update in cuts)

    def status(self, name):
        return next(obj for obj in self.bindings.values() if obj["metadata"]["name"] == name)["status"]

    def verdict(self, name):
        condition = scheduled_condition({"status": self.status(name)})
        return condition["reason"], condition["message"]


async def settled(*objects, **options):
    return await World(*objects, **options).then()


def s18():
    running = [job("low-a", 2, 1), job("low-b", 2, 1), job("mid", 2, 50)]
    return [site("alder", 6), *running]


def s19():
    return [site("alder", 5), *(job(name, 2, gang=gang(3, timeoutSeconds=30)) for name in "abc"), job("lone", 3)]
