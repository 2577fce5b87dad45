"""What counting room node by node adds to a decision: the same fleet and bindings, with and without its nodes."""

import asyncio
import gc
import random
import time

from benchmarks import offline, workload
from benchmarks.figures import Figures
from moorage.framework.testing import Simulation
from moorage.plugins.presets import PRESETS

_FLEET = 1000
_NODES = 100
_BINDINGS, _SIMULATED = 2000, 5000
_RESOURCES = ("cpu", "memory", "pods")
_ARCHITECTURES = ("amd64", "amd64", "amd64", "arm64")


def measure(figures: Figures, *, runs: int) -> None:
    """In the engine the two take turns, a few bindings at a time, so that both meet the machine at one speed."""
    for _ in range(runs):
        for mix, unique in (("four sizes", False), ("950 sizes", True)):
            on_totals, by_node = asyncio.run(_cpu_ms([_choosy(n, unique) for n in range(_BINDINGS)]))
            _add(figures, f"engine, {mix}", on_totals, by_node)
        bindings = [_choosy(n, unique=True) for n in range(_SIMULATED)]
        fleets = ((_cluster(n, with_nodes) for n in range(_FLEET)) for with_nodes in (False, True))
        _add(figures, "simulate, 950 sizes", *(offline.cpu_of_simulate(fleet, bindings)[0] for fleet in fleets))


def _add(figures: Figures, name: str, on_totals: float, by_node: float) -> None:
    figures.add(f"by node/{name}", {"totals ms": on_totals, "nodes ms": by_node, "ratio": by_node / on_totals})


async def _cpu_ms(bindings: list[workload.Object]) -> list[float]:
    simulations = [Simulation([PRESETS["default"]]) for _ in range(2)]
    for with_nodes, simulation in enumerate(simulations):
        simulation.apply(*(_cluster(number, bool(with_nodes)) for number in range(_FLEET)))
        await simulation.settle()
    gc.freeze()
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, 100, 100)  # As `run` and `simulate` do.
    seconds = [0.0, 0.0]
    for first in range(0, len(bindings), 50):
        for index, simulation in enumerate(simulations):
            began = time.process_time()
            simulation.apply(*bindings[first : first + 50])
            await simulation.settle()
            seconds[index] += time.process_time() - began
    gc.set_threshold(*thresholds)
    gc.unfreeze()
    if any(each.condition(key)["reason"] != "Success" for each in simulations for key in each.bindings):
        raise RuntimeError("a binding was not placed")
    return [1000 * each / len(bindings) for each in seconds]


def _choosy(number: int, unique: bool) -> workload.Object:
    """One in five selects an architecture."""
    binding = workload.binding(number, _FLEET, unique=unique)
    if number % 5 == 0:
        binding["spec"]["replicaRequirements"]["nodeClaim"] = {"nodeSelector": {"kubernetes.io/arch": "arm64"}}
    return binding


def _cluster(number: int, with_nodes: bool) -> workload.Object:
    """As a collector reports it: four kinds of node, each of them 10% to 90% full, and one kind tainted."""
    dice, cluster = random.Random(f"nodes {number}"), workload.cluster(number)
    groups, sizes, used = [], [0, 0, 0], [0, 0, 0]
    for kind, architecture in enumerate(_ARCHITECTURES):
        cores = dice.choice((32, 64, 96))
        size, nodes = [1000 * cores, 4 * cores << 30, 110], []
        for index in range(_NODES // len(_ARCHITECTURES)):
            name, free = f"node-{kind}-{index}", [int(amount * dice.uniform(0.1, 0.9)) for amount in size]
            nodes.append({"name": name, "labels": {"kubernetes.io/hostname": name}, "free": free})
            sizes = [total + amount for total, amount in zip(sizes, size, strict=True)]
            used = [total + amount - left for total, amount, left in zip(used, size, free, strict=True)]
        taints = [] if kind else [{"key": "dedicated", "effect": "NoSchedule"}]
        groups.append(
            {"labels": {"kubernetes.io/arch": architecture}, "taints": taints, "allocatable": size, "nodes": nodes}
        )
    cluster["metadata"]["annotations"] = {"moorage.dev/usage": "Reported"}
    cluster["status"]["resourceSummary"] = {"allocatable": _quantities(sizes), "allocated": _quantities(used)}
    if with_nodes:
        cluster["status"]["nodeRoom"] = {"resources": _RESOURCES, "allocatable": sizes, "used": used, "groups": groups}
    return cluster


def _quantities(amounts: list[int]) -> dict[str, str]:
    return {
        name: f"{amount}m" if name == "cpu" else str(amount) for name, amount in zip(_RESOURCES, amounts, strict=True)
    }
