"""A real control plane to measure on, and the schedulers that run against it."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import orjson
import psutil

from benchmarks import workload
from benchmarks.crds import karmadas_crds, our_crds
from moorage.controller.kube import discovery
from moorage.controller.kube.client import Client, connect
from moorage.controller.kube.errors import NotFound, TooManyRequests
from moorage.controller.kube.resources import CLUSTER, EVENT, RESOURCE_BINDING, Json, Resource
from moorage.controller.local import ControlPlane, free_port

IN_FLIGHT = 16
_NO_RATE_LIMITS = ("kube-api-qps", "kube-api-burst", "rate-limiter-qps", "rate-limiter-bucket-size")


async def each[T](items: Iterable[T], work: Callable[[T], Awaitable[object]]) -> None:
    pending = iter(items)

    async def worker() -> None:
        for item in pending:
            await work(item)

    await asyncio.gather(*(worker() for _ in range(IN_FLIGHT)))


async def until(condition: Callable[[], object], seconds: float, what: str) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        await asyncio.sleep(0.005)


class Usage:
    """A process's CPU time and peak memory."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)

    def cpu(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    def resident_mib(self) -> float:
        return float(self._process.memory_info().rss) / 2**20

    def peak_mib(self) -> float:
        lines = Path(f"/proc/{self._process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


class Running(Usage):
    """A scheduler's process."""

    def __init__(self, pid: int, log: Path) -> None:
        super().__init__(pid)
        self._log = log

    def has_begun(self) -> bool:
        """moorage decides ahead of its writes, so its work starts before a watch shows any of it."""
        return b" INFO Scheduling " in self._log.read_bytes()

    def leases_lost(self) -> int:
        return self._log.read_bytes().count(b"No longer holding")


class Sightings:
    """When a watch first showed each binding with a Scheduled condition, and how many changes it has shown."""

    def __init__(self) -> None:
        self.decided: dict[str, float] = {}
        self.changed: dict[str, float] = {}
        self.changes = 0
        self.on_decided: Callable[[], None] = lambda: None

    def see(self, event: Json) -> None:
        if event["type"] == "MODIFIED":
            now, name = time.perf_counter(), event["object"]["metadata"]["name"]
            self.changes += 1
            self.changed[name] = now
            if name not in self.decided and event["object"].get("status", {}).get("conditions"):
                self.decided[name] = now
                self.on_decided()


class Rig:
    def __init__(self, plane: ControlPlane, client: Client) -> None:
        self.plane = plane
        self.client = client
        self.fleet = 0

    async def use_crds(self, *, karmada: bool) -> None:
        self._apply(_with_status_inline(karmadas_crds() if karmada else our_crds(), CLUSTER))
        for _ in range(600):
            try:
                if await discovery.serves_status_field(self.client, RESOURCE_BINDING, "decision") != karmada:
                    return
            except NotFound:
                pass
            await asyncio.sleep(0.1)
        raise TimeoutError("the server did not publish the new schema")

    async def grow_fleet(self, size: int) -> None:
        await each(range(self.fleet, size), lambda number: self.client.create(CLUSTER, workload.cluster(number)))
        self.fleet = size

    async def create(self, bindings: Iterable[Json]) -> list[Json]:
        created: list[Json] = []

        async def create_one(binding: Json) -> None:
            created.append(await self.client.create(RESOURCE_BINDING, binding))

        await each(bindings, create_one)
        return created

    async def restore(self, bindings: Iterable[Json]) -> None:
        """Creates them with their status, in one write each."""
        self._apply(_with_status_inline(our_crds(), CLUSTER, RESOURCE_BINDING))
        await each(bindings, lambda binding: self.client.create(RESOURCE_BINDING, binding))
        await self.use_crds(karmada=False)

    async def clear(self) -> None:
        await self.client.request("DELETE", RESOURCE_BINDING.path("default"), timeout=900)

    async def count_events(self) -> int:
        page = await self.client.request("GET", EVENT.path("default"), query={"limit": "1"})
        return len(page["items"]) + int(page["metadata"].get("remainingItemCount", 0))

    async def last_event_time(self, quiet: float = 1.0) -> float:
        """Waits until no Event has come for `quiet` seconds, and says when the last one did."""
        count, last = await self.count_events(), time.perf_counter()
        while time.perf_counter() - last < quiet:
            await asyncio.sleep(0.2)
            if (now := await self.count_events()) != count:
                count, last = now, time.perf_counter()
        return last

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[Sightings]:
        page = await self.client.request("GET", RESOURCE_BINDING.path(), query={"limit": "1"})
        while True:
            events = self.client.watch(
                RESOURCE_BINDING, page["metadata"]["resourceVersion"], seconds=3600, silence=3600
            )
            # The server refuses a watch of a new CRD until its cache is ready.
            with suppress(TooManyRequests):
                await anext(events)
                break
            await asyncio.sleep(0.2)
        sightings = Sightings()

        async def follow() -> None:
            async for event in events:
                sightings.see(event)

        task = asyncio.create_task(follow())
        try:
            yield sightings
            if task.done():
                raise RuntimeError("the watch ended early, so writes went uncounted") from task.exception()
        finally:
            task.cancel()
            await asyncio.wait([task])

    def moorage(self, *flags: str) -> AbstractContextManager[Running]:
        return self._scheduler("moorage", [sys.executable, "-m", "moorage", "run"], *flags)

    def karmada(self, binary: str, *flags: str) -> AbstractContextManager[Running]:
        return self._scheduler("karmada", [binary], *(f"--{flag}=100000" for flag in _NO_RATE_LIMITS), *flags)

    def _apply(self, crds: list[Json]) -> None:
        path = self.plane.folder / "crds.json"
        path.write_bytes(orjson.dumps({"apiVersion": "v1", "kind": "List", "items": crds}))
        self.plane.apply_crds(path)

    @contextmanager
    def _scheduler(self, name: str, command: list[str], *own_flags: str) -> Iterator[Running]:
        addresses = [f"--{kind}-bind-address=127.0.0.1:{free_port()}" for kind in ("metrics", "health-probe")]
        flags = [f"--kubeconfig={self.plane.kubeconfig}", "--leader-elect=false", *addresses]
        log = self.plane.processes.log_file(name)
        log.unlink(missing_ok=True)
        process = self.plane.processes.start(name, [*command, *flags, *own_flags])
        try:
            yield Running(process.pid, log)
            self.plane.processes.check_running(process)
        finally:
            process.kill()
            process.wait()


@asynccontextmanager
async def started(plane: ControlPlane) -> AsyncIterator[Rig]:
    async with connect(plane.kubeconfig) as client:
        rig = Rig(plane, client)
        await rig.use_crds(karmada=False)
        yield rig


def _with_status_inline(crds: list[Json], *kinds: Resource) -> list[Json]:
    """Objects of these kinds then carry their status, so that they load in one write."""
    for crd in crds:
        if crd["spec"]["names"]["kind"] in (each.kind for each in kinds):
            del crd["spec"]["versions"][0]["subresources"]
    return crds
