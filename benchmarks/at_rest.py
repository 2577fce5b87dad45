"""What a large fleet costs while all of its work runs, and nothing calls for a decision."""

import asyncio
import time

from benchmarks import members, workload
from benchmarks.figures import Figures
from benchmarks.rig import Rig, Running, Sightings, each, until
from moorage.controller.kube.resources import CLUSTER, Json
from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS

_FLEET, _NODES = 1000, 100
_SECONDS = 60
_REPORT_SECONDS = 10
# Summaries are made beforehand, so that making them takes nothing from the server.
_SUMMARIES = 20
_CALM_CORES, _CALM_WITHIN = 0.1, 900


async def measure(rig: Rig, figures: Figures, *, bindings: int) -> None:
    nodes = members.nodes(_NODES)
    summaries = [members.figures(nodes, members.pods(nodes, seed)) for seed in range(_SUMMARIES)]
    clusters = [members.cluster(number, summaries[number % _SUMMARIES]) for number in range(_FLEET)]
    await each(clusters, lambda cluster: rig.client.create(CLUSTER, cluster))
    await rig.restore(await _running(clusters, bindings))

    async def report(serial: int) -> None:
        await asyncio.sleep(began + serial * _REPORT_SECONDS / _FLEET - time.perf_counter())
        round_, number = divmod(serial, _FLEET)
        status = summaries[(number + round_ + 1) % _SUMMARIES]
        await rig.client.patch(CLUSTER, workload.cluster_name(number), {"status": status})
        reports.append(serial)

    reports: list[int] = []
    async with rig.watching() as seen:
        with rig.moorage() as usage:
            await until(usage.has_begun, 600, "the start")
            async with asyncio.timeout(_CALM_WITHIN):
                while (await _observe(usage, seen, 5))["cores"] > _CALM_CORES:
                    pass
            figures.add("at rest/start", {"cpu s": usage.cpu(), "writes": seen.changes})
            figures.add("at rest/no change", await _observe(usage, seen, _SECONDS))
            began = time.perf_counter()
            reporting = asyncio.create_task(each(range(_SECONDS * _FLEET), report))
            try:
                result = await _observe(usage, seen, _SECONDS)
            finally:
                reporting.cancel()
                await asyncio.wait([reporting])
            figures.add("at rest/new reports", result | {"reports/s": len(reports) / _SECONDS})


async def _observe(usage: Running, seen: Sightings, seconds: float) -> dict[str, float]:
    cpu, changes = usage.cpu(), seen.changes
    await asyncio.sleep(seconds)
    return {"cores": (usage.cpu() - cpu) / seconds, "writes": seen.changes - changes, "MiB": usage.resident_mib()}


async def _running(clusters: list[Json], count: int) -> list[Json]:
    """Bindings as they are stored once they are placed, and every cluster has reported their replicas ready."""
    simulation = Simulation([PRESETS["default"]], now=time.time())
    simulation.apply(*clusters, *(workload.binding(number, _FLEET) for number in range(count)))
    await simulation.settle()
    for key in list(simulation.bindings):
        binding = simulation.bindings[key]
        binding["status"]["aggregatedStatus"] = [_all_ready(**share) for share in binding["status"]["clusters"]]
        simulation.apply(binding)
    await simulation.settle()
    stored = list(simulation.bindings.values())
    for binding in stored:
        if not any((c["type"], c["status"]) == ("Running", "True") for c in binding["status"]["conditions"]):
            raise RuntimeError(f"every binding should run: {binding}")
        # A simulation leaves these out.
        shares = [share["replicas"] for share in binding["status"]["clusters"]]
        binding["status"] |= {"observedGeneration": 1, "replicas": min(sum(shares), binding["spec"]["replicas"])}
        del binding["metadata"]["uid"]
    return stored


def _all_ready(name: str, replicas: int) -> Json:
    counts = dict.fromkeys(("replicas", "readyReplicas", "updatedReplicas", "availableReplicas"), replicas)
    return {"clusterName": name, "applied": True, "health": "Healthy", "status": counts | {"unschedulable": []}}
