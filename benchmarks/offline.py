"""What deciding costs with no server: `moorage simulate`, the cache at a restart, and a simple-form plugin."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import orjson

from benchmarks import workload
from benchmarks.figures import Figures
from moorage.controller.manifests.writing import LIST, write_listing
from moorage.framework import Binding, Cluster, CycleState, Result
from moorage.framework.testing import Bench, a_binding

_CPU_BINDINGS = 10_000
_PLUGIN_PASSES = 500
_SCALE_FLEET = 1000


class SimpleFilter:
    """The ten-line kind of plugin, which is called once per cluster."""

    name = "SimpleFilter"

    def filter(self, state: CycleState, binding: Binding, cluster: Cluster) -> Result | None:
        return Result.unresolvable("cluster(s) were in the spare shard") if cluster.labels["shard"] == "spare" else None


def measure_cpu(figures: Figures, *, fleets: Iterable[int], runs: int) -> None:
    for fleet in fleets:
        bindings = [workload.binding(n, fleet, unique=True) for n in range(_CPU_BINDINGS)]
        for _ in range(runs):
            each, fixed = cpu_of_simulate(map(workload.cluster, range(fleet)), bindings)
            figures.add(f"simulate/{fleet}", {"cpu ms": each, "fixed s": fixed})


def cpu_of_simulate(clusters: Iterable[workload.Object], bindings: list[workload.Object]) -> tuple[float, float]:
    """The ms that one more binding costs, reading and printing included; and the seconds of a run with one."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        fleet = _write(folder / "clusters.json", clusters)
        fixed, _ = _simulate(folder, fleet, _write(folder / "bindings.json", bindings[:1]))
        cpu, _ = _simulate(folder, fleet, _write(folder / "bindings.json", bindings))
        return 1000 * (cpu - fixed) / (len(bindings) - 1), fixed


def measure_simple_plugin(figures: Figures, *, runs: int) -> None:
    """One pass of the filter over every cluster."""
    bench = Bench(SimpleFilter, *map(workload.cluster, range(_SCALE_FLEET)))
    binding = a_binding()
    for _ in range(runs):
        began = time.process_time()
        for _ in range(_PLUGIN_PASSES):
            bench.filter(binding)
        figures.add("simple plugin", {"cpu ms": 1000 * (time.process_time() - began) / _PLUGIN_PASSES})


def measure_scale(figures: Figures, *, sizes: Iterable[int]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for size in sizes:
            cpu, peak = _simulate(folder, _one_yaml_file(folder / "all.yaml", size))
            figures.add(f"simulate scale/{size}", {"cpu s": cpu, "peak MiB": peak})
            # In a process of its own, as this one's memory would otherwise count toward the next one's peak.
            _run(folder / "pages", "-m", "benchmarks.restart", "paginate", str(folder / "out"))
            cpu, peak = _run(
                folder / "log", "-m", "benchmarks.restart", "hold", str(folder / "pages"), str(_SCALE_FLEET)
            )
            figures.add(f"cache scale/{size}", {"cpu s": cpu, "peak MiB": peak})


def _one_yaml_file(path: Path, size: int) -> str:
    clusters = map(workload.cluster, range(_SCALE_FLEET))
    bindings = (workload.binding(n, _SCALE_FLEET, unique=True) for n in range(size))
    with path.open("wb") as file:
        write_listing(file, "yaml", LIST, "items", chain(clusters, bindings))
    return f"--filename={path}"


def _write(path: Path, objects: Iterable[workload.Object]) -> str:
    with path.open("wb") as file:
        file.write(b'{"apiVersion": "v1", "kind": "List", "items": [')
        file.writelines(b"," * bool(index) + orjson.dumps(obj) for index, obj in enumerate(objects))
        file.write(b"]}")
    return f"--filename={path}"


def _simulate(folder: Path, *arguments: str) -> tuple[float, float]:
    return _run(folder / "out", "-m", "moorage", "simulate", "--require-all", "-o", "json", *arguments)


def _run(output: Path, *arguments: str) -> tuple[float, float]:
    """The CPU seconds and peak MiB of a Python command."""
    with output.open("wb") as file, subprocess.Popen([sys.executable, *arguments], stdout=file) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"python {' '.join(arguments)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
