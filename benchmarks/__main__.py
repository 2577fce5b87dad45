"""Runs the benchmarks. Nothing else should be running on the machine."""

import argparse
import asyncio
import os
from pathlib import Path

from benchmarks import (
    at_rest,
    backlog,
    by_node,
    collector,
    commands,
    neighbours,
    node_backlog,
    offline,
    report,
    responsiveness,
    workload,
)
from benchmarks.figures import Figures
from benchmarks.heavy_inputs import INPUTS
from benchmarks.rig import started
from moorage.controller.local import ControlPlane

PARTS = (
    "backlog",
    "node-backlog",
    "simulate",
    "commands",
    "plugin",
    "by-node",
    "scale",
    "responsiveness",
    "long-backlog",
    "at-rest",
    "neighbours",
    "collector",
)
_USUAL_FLEET = 1000
_COLLECTED_BINDINGS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--fleets", nargs="+", type=int, default=[100, 1000, 5000])
    parser.add_argument("--runs", type=int, default=4)
    parser.add_argument("--bindings", type=int, default=1500, help="the size of each backlog")
    parser.add_argument("--long-backlog", type=int, default=20_000)
    parser.add_argument("--running", type=int, default=20_000, help="the bindings of `at-rest`")
    parser.add_argument("--waiting", type=int, default=5000, help="bindings that cannot fit, during churn")
    parser.add_argument("--scale", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS, help="the heavy inputs of `neighbours`")
    parser.add_argument("--nodes", type=int, default=5000, help="of the member that `collector` follows")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    options = parser.parse_args()
    options.fleets.sort()
    options.out.mkdir(parents=True, exist_ok=True)
    figures = Figures(options.out / "figures.json")

    if "simulate" in options.only:
        offline.measure_cpu(figures, fleets=[n for n in options.fleets if n >= _USUAL_FLEET], runs=options.runs)
    if "commands" in options.only:
        commands.measure(figures, runs=5 * options.runs)
    if "plugin" in options.only:
        offline.measure_simple_plugin(figures, runs=options.runs)
    if "by-node" in options.only:
        by_node.measure(figures, runs=options.runs)
    if "scale" in options.only:
        offline.measure_scale(figures, sizes=options.scale)
    for part in ("backlog", "node-backlog", "responsiveness", "long-backlog", "at-rest"):
        if part in options.only:
            with ControlPlane() as plane:
                asyncio.run(_on_a_server(part, plane, figures, options))
    for name in options.inputs if "neighbours" in options.only else ():
        with ControlPlane() as plane:
            asyncio.run(_beside(name, plane, figures))
    if "collector" in options.only:
        with ControlPlane() as plane:
            asyncio.run(collector.measure(plane, figures, nodes=options.nodes, bindings=_COLLECTED_BINDINGS))

    print("", *report.tables(figures, options.fleets), sep="\n")
    (options.out / "throughput.svg").write_text(report.chart(figures, options.fleets))


async def _on_a_server(part: str, plane: ControlPlane, figures: Figures, options: argparse.Namespace) -> None:
    binary, estimator = os.environ.get("KARMADA_SCHEDULER"), os.environ.get("KARMADA_ESTIMATOR")
    async with started(plane) as rig:
        if part == "backlog":
            for fleet in options.fleets:
                await rig.grow_fleet(fleet)
                await backlog.measure(rig, figures, bindings=options.bindings, runs=options.runs, karmada_binary=binary)
        elif part == "node-backlog":
            karmada = (binary, estimator) if binary and estimator else None
            await node_backlog.measure(rig, figures, bindings=options.bindings, runs=options.runs, karmada=karmada)
        elif part == "at-rest":
            await at_rest.measure(rig, figures, bindings=options.running)
        elif part == "responsiveness":
            await rig.grow_fleet(_USUAL_FLEET)
            await responsiveness.measure(rig, figures, waiting=options.waiting)
        else:
            await rig.grow_fleet(_USUAL_FLEET)
            await rig.create(workload.binding(n, rig.fleet, unique=True) for n in range(options.long_backlog))
            figures.add(
                f"long backlog/{options.long_backlog}", await backlog.drain(rig, rig.moorage(), options.long_backlog)
            )


async def _beside(name: str, plane: ControlPlane, figures: Figures) -> None:
    async with started(plane) as rig:
        await neighbours.measure(rig, figures, name, INPUTS[name]())


main()
