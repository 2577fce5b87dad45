"""The real scheduler over objects held in memory, on a virtual clock."""

import asyncio
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from moorage.framework import api
from moorage.framework.clock import VirtualClock
from moorage.framework.engine.scheduler import Scheduler
from moorage.framework.engine.store import Monitor, Update, WriteConflict
from moorage.framework.engine.world import Settings
from moorage.framework.extension.profile import Profile
from moorage.framework.fleet.packing import Packing
from moorage.framework.objects.binding import Binding, BindingReader, read_binding
from moorage.framework.objects.cluster import Cluster, read_cluster
from moorage.framework.objects.running import Running
from moorage.framework.objects.stored import binding_key
from moorage.framework.offline.shelf import BindingShelf, Object, Shelved


class Checkpoint(NamedTuple):
    objects: Mapping[str, Mapping[str, Object]]
    bindings: Mapping[str, Shelved]
    packings: Mapping[str, Packing]


class Simulation:
    """Plays the API server's part: `apply` and `delete` objects, `settle`, and read `bindings`."""

    def __init__(
        self,
        profiles: Sequence[Profile],
        now: float,
        *,
        settings: Settings | None = None,
        monitor: Monitor | None = None,
        read_binding: BindingReader = read_binding,
        read_cluster: Callable[[Object], Cluster] = read_cluster,
    ) -> None:
        self.clock = VirtualClock(now)
        self.objects: dict[str, dict[str, Object]] = {kind: {} for kind in ("Cluster", "SchedulingPolicy", "Queue")}
        self.bindings = BindingShelf(read_binding)
        self.clusters: dict[str, Cluster] = {}
        self._read_cluster = read_cluster
        self._on_write: Callable[[Update], None] | None = None
        self._uids = 0
        self._parsed: dict[str, dict[str, Any]] = {"SchedulingPolicy": {}, "Queue": {}}
        self._reported_queues: dict[str, None] = {}
        settings = settings or Settings(dry_run=True, retry_faults=False)
        self._build = functools.partial(Scheduler, profiles, self, clock=self.clock, settings=settings, monitor=monitor)
        self.scheduler = self._build()
        self._started = False

    def apply(self, *objects: Object) -> None:
        """Stores each object whole, status included. A missing uid or generation is filled in."""
        self.load(map(self._identified, objects))

    def load(self, objects: Iterable[Object]) -> None:
        """Stores objects exactly as they are."""
        kinds = set()
        for obj in objects:
            kinds.add(kind := obj["kind"])
            if kind not in self.objects:
                self.scheduler.put_binding(self.bindings.put(obj))
                continue
            self.objects[kind][key_of(obj)] = obj
            if kind == "Cluster":
                cluster = self.clusters[key_of(obj)] = self._read_cluster(obj)
                self.scheduler.put_cluster(cluster)
            else:
                self._parsed[kind][key_of(obj)] = api.parse(api.KINDS[kind].model, obj)
        self._deliver_lists(kinds)

    def delete(self, kind: str, key: str) -> None:
        del self.objects.get(kind, self.bindings.items_by_key)[key]
        if kind == "Cluster":
            del self.clusters[key]
            self.scheduler.remove_cluster(key)
        elif kind in self._parsed:
            del self._parsed[kind][key]
        else:
            self.scheduler.remove_binding(key)
        self._deliver_lists({kind})

    def restart(self) -> None:
        """A new scheduler, which knows only what is stored."""
        self.scheduler.abandon()
        self.scheduler, self._started = self._build(), False
        self.load([obj for held in (*self.objects.values(), self.bindings) for obj in held.values()])

    def checkpoint(self) -> Checkpoint:
        objects = {kind: dict(held) for kind, held in self.objects.items()}
        return Checkpoint(objects, dict(self.bindings.items_by_key), self.scheduler.ledger.packings())

    def restore(self, checkpoint: Checkpoint) -> None:
        """Puts back whatever was changed or deleted since, which costs far less than loading everything again."""
        for kind, saved in checkpoint.objects.items():
            self.load([obj for key, obj in saved.items() if self.objects[kind].get(key) is not obj])
        held = self.bindings.items_by_key
        for key, item in checkpoint.bindings.items():
            if held.get(key) is not item:
                held[key] = item
                self.scheduler.put_binding(item.binding)
        self.scheduler.post(functools.partial(self.scheduler.ledger.restore_packings, checkpoint.packings))

    async def take_in(self) -> None:
        """Starts the scheduler and has it see every object as it now is, with nothing more decided."""
        if not self._started:
            self._started = True
            self.scheduler.start()
        await self.scheduler.take_in()

    async def settle(
        self,
        *,
        skip_waits: bool = True,
        on_step: Callable[[], None] | None = None,
        on_write: Callable[[Update], None] | None = None,
    ) -> None:
        """Runs until nothing is left to do. Backoffs and Permit timeouts run out at once, unless told otherwise."""
        scheduler, self._on_write = self.scheduler, on_write
        await self.take_in()
        while True:
            decided = await scheduler.step()
            await asyncio.sleep(0)
            if decided and on_step:
                on_step()
            if decided:
                continue
            if scheduler.is_busy:
                await scheduler.idle(0.05)
            elif self._reported_queues:
                self._deliver_lists({"Queue"})
            elif skip_waits and (timeout := scheduler.next_timeout()) is not None:
                self.clock.skip_to(timeout)
            else:
                return

    async def write(self, update: Update) -> None:
        self._require_current(update.binding)
        self.scheduler.put_binding(self.bindings.write(update))
        if self._on_write:
            self._on_write(update)

    async def write_running(self, binding: Binding, running: Running | None) -> None:
        self._require_current(binding)
        self.scheduler.put_binding(self.bindings.write_running(binding.key, running))

    def _require_current(self, then: Binding) -> None:
        item = self.bindings.items_by_key.get(then.key)
        now = item.binding if item else None
        if now is None or (now.uid, now.generation, now.previous) != (then.uid, then.generation, then.previous):
            raise WriteConflict

    def report_status(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        if obj := self.objects[kind].get(name):
            merged = apply_patch(obj.get("status"), status)
            if merged == obj.get("status"):
                return
            if kind == "Queue":
                # The scheduler takes Queues only as a whole list, so it hears of their statuses once it is idle.
                self.objects[kind][name] = obj | {"status": merged}
                self._reported_queues[name] = None
            else:
                self.load([obj | {"status": merged}])

    def _identified(self, obj: Object) -> Object:
        self._uids += 1
        identity = {"uid": f"simulated-{self._uids}", "generation": 1}
        if old := self.objects.get(obj["kind"], self.bindings).get(key_of(obj)):
            generation = old["metadata"].get("generation", 1) + (old.get("spec") != obj.get("spec"))
            identity = {"uid": old["metadata"].get("uid", ""), "generation": generation}
        return obj | {"metadata": identity | obj["metadata"]}

    def _deliver_lists(self, kinds: Iterable[str]) -> None:
        if "SchedulingPolicy" in kinds:
            self.scheduler.put_policies(self._parsed["SchedulingPolicy"].values())
        if "Queue" in kinds:
            for name in filter(self.objects["Queue"].__contains__, self._reported_queues):
                self._parsed["Queue"][name] = api.parse(api.Queue, self.objects["Queue"][name])
            self._reported_queues.clear()
            self.scheduler.put_queues(self._parsed["Queue"].values())


def key_of(obj: Mapping[str, Any]) -> str:
    meta = obj["metadata"]
    return binding_key(meta.get("namespace", "") if api.KINDS[obj["kind"]].namespaced else "", meta["name"])


def apply_patch(target: Any, patch: Any) -> Any:
    """RFC 7386, without changing either argument."""
    if not isinstance(patch, Mapping):
        return patch
    old = target if isinstance(target, Mapping) else {}
    merged = {**old, **{name: apply_patch(old.get(name), value) for name, value in patch.items()}}
    return {name: value for name, value in merged.items() if value is not None}
