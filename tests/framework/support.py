"""A scheduler made of the fewest plugins that can place something, with a store that tests can script."""

import asyncio
from collections import deque

import numpy as np

from moorage.framework import UNLIMITED, ClusterEvent, Profile, UnschedulableError
from moorage.framework.engine.queue import Phase
from moorage.framework.engine.world import Settings
from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.default_binder import DefaultBinder
from moorage.plugins.filters.cluster_affinity import ClusterAffinity
from moorage.plugins.queueing.priority_sort import PrioritySort
from moorage.plugins.scores.cluster_locality import ClusterLocality

WEB = "default/web"
DIVIDED = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}


class Pack:
    """Room by cpu, filled in order of score."""

    retry_on = ClusterEvent.NONE

    def __init__(self, handle):
        self.handle = handle

    def room_in_clusters(self, state, binding, fleet):
        if "cpu" not in binding.requests:
            return None
        held_for_it = fleet.spread_out(self.handle.ledger.awaited(binding.key))
        return np.minimum(fleet.free("cpu") // binding.requests["cpu"] + held_for_it, UNLIMITED)

    def assign(self, state, binding, selected, replicas):
        if not binding.has_replicas:
            return dict.fromkeys(selected.names, 0)
        best_first = selected.take(np.argsort(-selected.scores, kind="stable"))
        shares = np.diff(np.minimum(best_first.most.cumsum(), replicas), prepend=0)
        if missing := replicas - int(shares.sum()):
            state.retry_on_room(selected.rows, missing)
            raise UnschedulableError(f"{missing} short")
        return best_first.targets(shares)


def profile(*plugins):
    made = Profile()
    for each in (PrioritySort, ClusterAffinity, ClusterLocality, Pack, DefaultBinder, *plugins):
        made = made.with_plugin(each)
    return made


def plugin(name="Probe", **members):
    """A plugin class from plain functions, which take no `self`."""
    return type(name, (), {key: staticmethod(m) if callable(m) else m for key, m in members.items()})


def cluster(name="alder", cpu=10, **fields):
    return cluster_object(name, capacity={"cpu": cpu}, **fields)


def workload(name="web", replicas=1, priority=0, placement=None, **fields):
    """Each replica takes one cpu."""
    rules = DIVIDED | (placement or {})
    ranked = {"schedulePriority": {"priority": priority}}
    return binding_object(name, replicas=replicas, requests={"cpu": 1}, placement=rules, **ranked, **fields)


def only(*names):
    return {"clusterAffinity": {"clusterNames": list(names)}}


def gate():
    """A future for a plugin or the store to hang on until the test says."""
    return asyncio.get_running_loop().create_future()


class Rig(Simulation):
    """Unlike `simulate`, it retries faults, and it can be looked at while decisions are in flight."""

    def __init__(self, *plugins, profiles=None, **settings):
        self.turns = []
        """The name of each binding as it is decided."""
        self.writes = []
        self.script = deque()
        """For the next writes: an exception to raise, or a future to wait for."""
        counter = plugin("Turns", plan=lambda state, binding: self.turns.append(binding.name))
        super().__init__(profiles or [profile(counter, *plugins)], settings=Settings(**settings))

    async def write(self, update):
        if self.script:
            step = self.script.popleft()
            if isinstance(step, BaseException):
                raise step
            await step
        await super().write(update)
        self.writes.append(update)

    async def run(self, *objects, seconds=0):
        """Applies the objects, moves the clock, and steps until only time or a gate can bring more work."""
        self.apply(*objects)
        self.clock.advance(seconds)
        if not self._started:
            self._started = True
            self.scheduler.start()
        quiet = 0
        for _ in range(5000):
            busy = bool(self.scheduler._changes) | await self.scheduler.step()
            quiet = 0 if busy else quiet + 1
            if quiet > 8:
                return self
            await asyncio.sleep(0)
        raise AssertionError("the scheduler never came to rest")

    async def until(self, condition):
        """For the few waits that run on the event loop's own clock."""
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.005)
                await self.run()

    def remove(self, name="web"):
        self.delete("ResourceBinding", f"default/{name}")

    def change(self, name="web", **spec):
        self.edit("ResourceBinding", f"default/{name}", {"spec": spec})

    def relabel(self, name="alder", **labels):
        self.edit("Cluster", name, {"metadata": {"labels": labels}})

    def verdict(self, name="web"):
        return self.condition(f"default/{name}").get("reason"), self.placement(f"default/{name}")

    def phase(self, name="web") -> Phase:
        return self.scheduler._world.queue.get(f"default/{name}").phase

    def held(self, name="alder"):
        """In whole cpus."""
        return self.scheduler._world.ledger.held(name).get("cpu", 0) / 1000

    def leftovers(self):
        """Whatever still speaks of a binding. It is empty once all are deleted."""
        world, dispatcher = self.scheduler._world, self.scheduler._dispatcher
        queue = world.queue
        found = {
            "claims": len(world.ledger),
            "held": {name: dict(held) for name in world.fleet.names if any((held := world.ledger.held(name)).values())},
            "queued": {phase: depth for phase, depth in queue.depths.items() if depth},
            "timers": queue.next_alarm() or queue.next_backoff(),
            "listeners": queue.notify(ClusterEvent.ALL) or any(queue._listeners.values()),
            "room waiters": bool(queue.room_waiters),
            "flights": list(dispatcher.flights),
            "tasks": len(dispatcher.tasks),
            "waiting": list(dispatcher.waiting),
        }
        return {what: left for what, left in found.items() if left}
