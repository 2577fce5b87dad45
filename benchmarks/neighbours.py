"""What a heavy input costs everyone else: the wait of an ordinary binding, the probes, the Lease, and memory."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import aiohttp
import orjson
from aiohttp import web

from benchmarks.figures import Figures
from benchmarks.heavy_inputs import HANGS, HeavyInput, job
from benchmarks.rig import Rig, Running, Sightings, each, until
from moorage.controller.kube.resources import CLUSTER, LEASE, RESOURCE_BINDING, SCHEDULING_POLICY, Json
from moorage.controller.local import free_port

_SECONDS = 15
_SETTLING_SECONDS = 3
_KINDS = {kind.kind: kind for kind in (CLUSTER, RESOURCE_BINDING, SCHEDULING_POLICY)}


async def measure(rig: Rig, figures: Figures, name: str, heavy: HeavyInput) -> None:
    await each([*heavy.clusters, *heavy.before], lambda obj: rig.client.create(_KINDS[obj["kind"]], obj))
    port, innocents = free_port(), (f"innocent-{number}" for number in itertools.count())
    async with rig.watching() as seen, _extender(rig, heavy.has_extender) as flags, aiohttp.ClientSession() as http:

        async def place_one() -> None:
            await _place(rig, seen, next(innocents))

        async def probe() -> None:
            async with http.get(f"http://127.0.0.1:{port}/healthz") as reply:
                reply.raise_for_status()

        with rig.moorage("--leader-elect=true", f"--health-probe-bind-address=127.0.0.1:{port}", *flags) as process:
            await until(
                lambda: len(seen.decided) == sum(obj["kind"] == "ResourceBinding" for obj in heavy.before),
                300,
                "a start",
            )
            await place_one()
            await asyncio.sleep(_SETTLING_SECONDS)
            memory, cpu, changes = process.resident_mib(), process.cpu(), seen.changes
            async with asyncio.TaskGroup() as tasks:
                load = tasks.create_task(_disturb(rig, seen, heavy))
                waits = tasks.create_task(_timed(place_one, 0.3, load))
                probes = tasks.create_task(_timed(probe, 0.1, load))
            result = {
                "longest wait s": max(waits.result()),
                "slowest probe s": max(probes.result()),
                "writes": seen.changes - changes - len(waits.result()),
                "cpu s": process.cpu() - cpu,
            }
            await each(
                heavy.arriving, lambda obj: rig.client.delete(RESOURCE_BINDING, obj["metadata"]["name"], "default")
            )
            result |= await _afterwards(rig, process)
            figures.add(f"beside {name}", result | {"MiB before": memory, "peak MiB": process.peak_mib()})


async def _disturb(rig: Rig, seen: Sightings, heavy: HeavyInput) -> None:
    """Ends once the time is up, and bindings are no longer being written."""
    began = time.monotonic()
    for obj in heavy.arriving:
        await rig.client.create(RESOURCE_BINDING, obj)
        await asyncio.sleep(heavy.pause)
    for tick in itertools.count(1):
        now = time.perf_counter()
        is_busy = any(now - when < 2 for name, when in seen.changed.items() if not name.startswith("innocent"))
        if time.monotonic() > began + (10 * _SECONDS if is_busy else _SECONDS):
            return
        if heavy.edit:
            patch = heavy.edit(tick)
            await rig.client.patch(_KINDS[patch["kind"]], patch["metadata"]["name"], patch, "default")
        await asyncio.sleep(0.5)


async def _place(rig: Rig, seen: Sightings, name: str) -> None:
    await rig.client.create(RESOURCE_BINDING, job(name, requests={"cpu": "1m"}))
    await until(lambda: name in seen.decided, 120, name)
    if not (await rig.client.get(RESOURCE_BINDING, name, "default"))["status"]["clusters"]:
        raise RuntimeError(f"{name} was decided, but not placed")


async def _timed(work: Callable[[], Awaitable[None]], pause: float, during: asyncio.Task[None]) -> list[float]:
    seconds = []
    while not during.done():
        began = time.perf_counter()
        await work()
        seconds.append(time.perf_counter() - began)
        await asyncio.sleep(pause)
    return seconds


async def _afterwards(rig: Rig, process: Running) -> dict[str, float]:
    await asyncio.sleep(_SETTLING_SECONDS)
    cpu = process.cpu()
    await asyncio.sleep(1)
    if not (await rig.client.get(LEASE, "moorage", "default"))["spec"]["holderIdentity"]:
        raise RuntimeError("nobody holds the Lease")
    return {
        "Lease lost": process.leases_lost(),
        "cores after": process.cpu() - cpu,
        "MiB after": process.resident_mib(),
    }


@asynccontextmanager
async def _extender(rig: Rig, wanted: bool) -> AsyncIterator[list[str]]:
    """Yields the flags that make the scheduler ask it."""
    if not wanted:
        yield []
        return

    async def answer(request: web.Request) -> web.Response:
        question: Json = await request.json()
        if question["binding"]["metadata"]["name"].startswith(HANGS):
            await asyncio.Event().wait()
        return web.json_response({"clusterNames": question["clusterNames"]})

    app, port = web.Application(), free_port()
    app.router.add_post("/filter", answer)
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    extender = {
        "urlPrefix": f"http://127.0.0.1:{port}",
        "filterVerb": "filter",
        "httpTimeout": "2s",
        "nodeCacheCapable": True,
    }
    config = {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulerConfiguration", "extenders": [extender]}
    (path := rig.plane.folder / "config.json").write_bytes(orjson.dumps(config))
    try:
        yield [f"--config={path}"]
    finally:
        await runner.cleanup()
