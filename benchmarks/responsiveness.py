"""How soon one binding is decided: on a quiet server, amid churn, behind a backlog; and how a lost region is mended."""

import asyncio
import itertools
import statistics
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from benchmarks import workload
from benchmarks.backlog import write_as_decided
from benchmarks.figures import Figures
from benchmarks.rig import Rig, Sightings, each, until
from moorage.controller.kube.resources import CLUSTER, RESOURCE_BINDING, Json

_REPORT_SECONDS = 10
_CHURN_SECONDS = 20
_SAMPLES = 150
_SETTLED = 5000
_LOST_REGION = "region-0"


async def measure(rig: Rig, figures: Figures, *, waiting: int) -> None:
    await rig.use_crds(karmada=False)
    numbers = itertools.count()
    await rig.create(workload.binding(next(numbers), rig.fleet) for _ in range(_SETTLED))
    async with rig.watching() as seen:
        with rig.moorage() as usage:
            await until(lambda: len(seen.decided) > 100, 120, "the backlog to start")
            figures.add("urgent", await _urgent(rig, seen, numbers))
            await until(lambda: len(seen.decided) > _SETTLED, 300, "the backlog")
            await rig.last_event_time()
            figures.add("lone, quiet", await _lone(rig, seen, numbers))
            figures.add("region lost", await _lose_region(rig, seen))

            before = len(seen.decided)
            await rig.create(workload.too_big(next(numbers), rig.fleet) for _ in range(waiting))
            await until(lambda: len(seen.decided) == before + waiting, 600, "the refusals")
            await rig.last_event_time()
            async with _churning(rig) as reports:
                cpu, changes, began = usage.cpu(), seen.changes, time.perf_counter()
                await asyncio.sleep(_CHURN_SECONDS)
                seconds = time.perf_counter() - began
                churn = {"cores": (usage.cpu() - cpu) / seconds, "writes": seen.changes - changes}
                figures.add("churn", churn | {"reports/s": len(reports) / seconds})
                figures.add("lone, churn", await _lone(rig, seen, numbers))


async def _lone(rig: Rig, seen: Sightings, numbers: Iterator[int]) -> dict[str, float]:
    """From the reply to a create until the watch shows the decision; by turns with a bare write of that decision."""
    ours, bare = [], []
    for _ in range(_SAMPLES):
        manifest = workload.binding(next(numbers), rig.fleet)
        ours.append(await _time_to_decision(rig, seen, manifest))
        decided = await rig.client.get(RESOURCE_BINDING, manifest["metadata"]["name"], "default")
        twin = workload.binding(next(numbers), rig.fleet)
        twin["spec"] = manifest["spec"] | {"schedulerName": "nobody"}
        await asyncio.sleep(0.03)
        # Without its clusters' names the twin holds no room, and the write is just as large.
        decided["status"]["clusters"] = [c | {"name": f"x{c['name'][1:]}"} for c in decided["status"]["clusters"]]
        bare.append(await _time_to_decision(rig, seen, twin, decided))
        await asyncio.sleep(0.03)
    result = {}
    for name, samples in (("", ours), ("bare ", bare)):
        result[f"{name}median ms"] = 1000 * statistics.median(samples)
        result[f"{name}p99 ms"] = 1000 * statistics.quantiles(samples, n=100, method="inclusive")[98]
    return result


async def _time_to_decision(rig: Rig, seen: Sightings, manifest: Json, decided: Json | None = None) -> float:
    name, shown = manifest["metadata"]["name"], asyncio.Event()
    seen.on_decided = lambda: shown.set() if name in seen.decided else None
    created = await rig.client.create(RESOURCE_BINDING, manifest)
    began = time.perf_counter()
    if decided:
        await write_as_decided(rig, created, decided)
    await asyncio.wait_for(shown.wait(), 120)
    return seen.decided[name] - began


async def _urgent(rig: Rig, seen: Sightings, numbers: Iterator[int]) -> dict[str, float]:
    manifest = workload.binding(next(numbers), rig.fleet)
    manifest["spec"]["schedulePriority"] = {"priority": 1000}
    seconds = await _time_to_decision(rig, seen, manifest)
    return {"ms": 1000 * seconds, "backlog left": _SETTLED - len(seen.decided)}


async def _lose_region(rig: Rig, seen: Sightings) -> dict[str, float]:
    """The region's clusters are tainted NoExecute, and the taint is lifted afterwards."""
    lost = {c["metadata"]["name"]: c for c in await rig.client.list(CLUSTER) if c["spec"]["region"] == _LOST_REGION}
    on_it = {
        binding["metadata"]["name"]
        for binding in await rig.client.list(RESOURCE_BINDING)
        if any(target["name"] in lost for target in binding["status"]["clusters"])
    }
    taint = {"key": "example.com/lost", "effect": "NoExecute", "timeAdded": "2026-01-01T00:00:00Z"}
    seen.changed.clear()
    began, changes = time.perf_counter(), seen.changes
    await each(lost, lambda name: rig.client.patch(CLUSTER, name, {"spec": {"taints": [taint]}}))
    await until(lambda: on_it <= seen.changed.keys(), 300, "the region to be left")
    await rig.last_event_time()
    result = {
        "on it": len(on_it),
        "others written": len(seen.changed.keys() - on_it),
        "writes": seen.changes - changes,
        "rate": len(on_it) / (max(seen.changed.values()) - began),
    }
    await each(lost, lambda name: rig.client.patch(CLUSTER, name, {"spec": {"taints": lost[name]["spec"]["taints"]}}))
    return result


@asynccontextmanager
async def _churning(rig: Rig) -> AsyncIterator[list[int]]:
    """Every cluster reports new figures every ten seconds. Yields the list of reports made so far."""
    made: list[int] = []
    began = time.perf_counter()

    async def report(serial: int) -> None:
        await asyncio.sleep(began + serial * _REPORT_SECONDS / rig.fleet - time.perf_counter())
        round_, number = divmod(serial, rig.fleet)
        status = {"resourceSummary": workload.figures(number, round_ + 1)}
        await rig.client.patch(CLUSTER, workload.cluster_name(number), {"status": status})
        made.append(serial)

    task = asyncio.create_task(each(range(100 * rig.fleet), report))
    try:
        yield made
    finally:
        task.cancel()
        await asyncio.wait([task])
