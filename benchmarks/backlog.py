"""Draining a backlog: moorage, a bare client that replays its writes, and karmada-scheduler."""

import contextlib
import time
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager

from benchmarks import workload
from benchmarks.figures import Figures
from benchmarks.rig import Rig, Running, Sightings, Usage, each, until
from moorage.controller.kube.resources import RESOURCE_BINDING, Json

# karmada-scheduler is slow on a large fleet, so its rate is taken from what it has done by then.
_KARMADA_SECONDS = 8
_MODES = ("standalone", "karmada")


async def measure(rig: Rig, figures: Figures, *, bindings: int, runs: int, karmada_binary: str | None) -> None:
    """In rounds, so that the runs of one ratio are made on the machine as it is in that minute."""
    backlog = [workload.binding(number, rig.fleet) for number in range(bindings)]
    decided: dict[str, dict[str, Json]] = {}
    # Not counted: a server is slower until its heap has grown. These also show the bare client what to write.
    for mode in _MODES:
        await rig.use_crds(karmada=mode == "karmada")
        _, decided[mode] = await decide(rig, backlog)

    async def ours(mode: str) -> None:
        result, _ = await decide(rig, backlog)
        figures.add(f"{mode}/{rig.fleet}", result)

    async def bare(mode: str) -> None:
        figures.add(f"bare {mode}/{rig.fleet}", await _replay(rig, await rig.create(backlog), decided[mode]))
        await rig.clear()

    for round_ in range(runs):
        for mode in _MODES:
            await rig.use_crds(karmada=mode == "karmada")
            for contender in (bare, ours) if round_ % 2 else (ours, bare):
                await contender(mode)
        if karmada_binary:
            figures.add(f"karmada-scheduler/{rig.fleet}", await let_karmada_decide(rig, backlog, karmada_binary))


async def let_karmada_decide(rig: Rig, backlog: list[Json], binary: str, *flags: str) -> dict[str, float]:
    await rig.create(backlog)
    result = await drain(rig, rig.karmada(binary, *flags), len(backlog), _KARMADA_SECONDS)
    _require_placed(obj for obj in await rig.client.list(RESOURCE_BINDING) if obj.get("status", {}).get("conditions"))
    await rig.clear()
    return result


async def decide(rig: Rig, backlog: list[Json], *flags: str) -> tuple[dict[str, float], dict[str, Json]]:
    """One run of moorage: its figures, and the bindings as it left them."""
    await rig.create(backlog)
    result = await drain(rig, rig.moorage(*flags), len(backlog))
    decided = {obj["metadata"]["name"]: obj for obj in await rig.client.list(RESOURCE_BINDING)}
    _require_placed(decided.values())
    await rig.clear()
    return result, decided


def _require_placed(decided: Iterable[Json]) -> None:
    for binding in decided:
        if (condition := binding["status"]["conditions"][0])["status"] != "True":
            raise RuntimeError(f"every binding should fit, but {binding['metadata']['name']}: {condition['message']}")


async def drain(
    rig: Rig, scheduler: AbstractContextManager[Running], bindings: int, cut_off: float | None = None
) -> dict[str, float]:
    """Rates and CPU run from when it starts to decide, so start-up is reported apart."""
    async with rig.watching() as seen:
        launched = time.perf_counter()
        with scheduler as usage:
            await until(lambda: seen.decided or usage.has_begun(), 600, "the first decision")
            began, cpu, server_cpu = time.perf_counter(), usage.cpu(), _server_cpu(rig)
            with contextlib.suppress(TimeoutError) if cut_off else contextlib.nullcontext():
                await until(lambda: len(seen.decided) == bindings, cut_off or 1800, "every decision")
            count = len(seen.decided)
            result = {
                "rate": rate(seen, began),
                "decided": count,
                "first decision s": min(seen.decided.values()) - launched,
                "cpu ms": 1000 * (usage.cpu() - cpu) / count,
                **_server_use(rig, server_cpu, began, count),
            }
            if not cut_off:
                result["rate with events"] = count / (await rig.last_event_time() - began)
            return result | {"peak MiB": usage.peak_mib()}


def rate(seen: Sightings, began: float) -> float:
    return len(seen.decided) / (max(seen.decided.values()) - began)


async def write_as_decided(rig: Rig, binding: Json, decided: Json) -> None:
    """The same conditional patches that brought `decided` about."""
    name, version = binding["metadata"]["name"], binding["metadata"]["resourceVersion"]
    if "clusters" in decided["spec"]:
        metadata = {"resourceVersion": version, "annotations": decided["metadata"]["annotations"]}
        patch = {"metadata": metadata, "spec": {"clusters": decided["spec"]["clusters"]}}
        version = (await rig.client.patch(RESOURCE_BINDING, name, patch, "default"))["metadata"]["resourceVersion"]
    patch = {"metadata": {"resourceVersion": version}, "status": decided["status"]}
    await rig.client.patch(RESOURCE_BINDING, name, patch, "default", subresource="status")


async def _replay(rig: Rig, created: list[Json], decided: Mapping[str, Json]) -> dict[str, float]:
    async with rig.watching() as seen:
        began, server_cpu = time.perf_counter(), _server_cpu(rig)
        await each(created, lambda binding: write_as_decided(rig, binding, decided[binding["metadata"]["name"]]))
        await until(lambda: len(seen.decided) == len(created), 60, "the watch to catch up")
        return {"rate": rate(seen, began), **_server_use(rig, server_cpu, began, len(created))}


def _server_use(rig: Rig, cpu_before: float, began: float, bindings: int) -> dict[str, float]:
    """Unlike a rate, the cores that a client keeps busy there do not move with the machine's speed."""
    cpu = _server_cpu(rig) - cpu_before
    return {"server cpu ms": 1000 * cpu / bindings, "server cores": cpu / (time.perf_counter() - began)}


def _server_cpu(rig: Rig) -> float:
    return Usage(rig.plane.api_server.pid).cpu() + Usage(rig.plane.etcd.pid).cpu()
