"""The demo: a tour on real members, and with `--keep` a hub on which the samples are placed."""

import json
import os
import shlex
import signal
import subprocess
import sysconfig
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from moorage.controller.errors import UserError
from moorage.controller.local import (
    ControlPlane,
    MemberCluster,
    Programs,
    ProgramsUnavailableError,
    find_programs,
    free_port,
    together,
)
from moorage.controller.local.tour import MOORAGE, NODES, Tour
from moorage.controller.output.text import refused_clusters

Manifest = dict[str, Any]

_BINDING_KINDS = "resourcebindings.work.karmada.io,clusterresourcebindings.work.karmada.io"


def run_demo(own_programs: Path | None, *, keep: bool) -> int:
    """Returns the exit code."""
    console = Console(markup=False, highlight=False)
    samples = _shipped("samples")
    try:
        programs = find_programs(own_programs)
    except ProgramsUnavailableError as error:
        console.print(f"{error}\nHere are the same samples without a server:", soft_wrap=True)
        console.print(f"$ moorage simulate -f {samples}\n", style="bold", soft_wrap=True)
        return subprocess.run([*MOORAGE, "simulate", "-f", samples]).returncode

    # As for Ctrl-C, so that the servers are gone by the time we are.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if lack := _lack_for_members(programs):
        console.print(f"{lack}\nSo no member is started, and the samples are placed on declared clusters.\n")
    else:
        _tour(console, programs, samples)
    if lack or keep:
        _place_samples(console, programs, samples, keep=keep)
    if not keep:
        console.print("\nTo try kubectl on a hub yourself: moorage demo --keep, or make demo ARGS=--keep")
    return 0


def _lack_for_members(programs: Programs) -> str:
    try:
        for name in ("kube-scheduler", "kube-controller-manager"):
            programs.path(name)
    except UserError as error:
        return str(error)
    return ""


def _tour(console: Console, programs: Programs, samples: Path) -> None:
    console.print(
        "Starting a hub and two members. Each has a real etcd and kube-apiserver, and a member also has "
        "kube-scheduler and kube-controller-manager. The nodes are stand-ins: no container runs.",
    )
    hub, members = ControlPlane(programs), {name: MemberCluster(nodes, programs) for name, nodes in NODES.items()}
    with together(hub, *members.values()):
        hub.apply_crds(_shipped("crds"))
        _start_controller(hub)
        Tour(console, hub, members, samples.parent).run()


def _place_samples(console: Console, programs: Programs, samples: Path, *, keep: bool) -> None:
    """On a hub of their own, as the docs' commands show what they give without other clusters."""
    console.print("\nStarting a hub with the fleet and the bindings that the docs use", style="bold cyan")
    with ControlPlane(programs) as plane:
        plane.apply_crds(_shipped("crds"))
        plane.kubectl("apply", "-f", samples)
        controller = _start_controller(plane)
        plane.processes.wait_until(
            lambda: all(map(_scheduled, _read_bindings(plane))), "a decision on every binding", controller
        )
        console.print("\n" + plane.kubectl("get", "clusters.cluster.karmada.io").stdout, soft_wrap=True)
        _show_decisions(console, _read_bindings(plane))
        if keep:
            _stay_up(console, plane, controller)


def _shipped(folder: str) -> Path:
    return Path(str(files("moorage") / folder)).resolve()


def _start_controller(plane: ControlPlane) -> subprocess.Popen[bytes]:
    flags = (
        f"--kubeconfig={plane.kubeconfig}",
        "--leader-elect=false",
        "--metrics-bind-address=0",
        f"--health-probe-bind-address=127.0.0.1:{free_port()}",
    )
    return plane.processes.start("controller", [*MOORAGE, "run", *flags])


def _read_bindings(plane: ControlPlane) -> list[Manifest]:
    return list(json.loads(plane.kubectl("get", _BINDING_KINDS, "-o", "json").stdout)["items"])


def _scheduled(binding: Manifest) -> Manifest:
    conditions = binding.get("status", {}).get("conditions", [])
    return next((condition for condition in conditions if condition["type"] == "Scheduled"), {})


def _show_decisions(console: Console, bindings: list[Manifest]) -> None:
    table = Table("BINDING", "SHOWS", "REASON", "CLUSTERS", box=None, pad_edge=False)
    for binding in bindings:
        metadata, condition = binding["metadata"], _scheduled(binding)
        targets = [
            f"{target['name']}={target['replicas']}" if target.get("replicas") else target["name"]
            for target in binding["status"].get("clusters", [])
        ]
        table.add_row(
            metadata["name"],
            metadata.get("annotations", {}).get("kubernetes.io/description"),
            condition["reason"],
            " ".join(targets),
            style=None if condition["status"] == "True" else "yellow",
        )
    console.print(table)
    for binding in bindings:
        if _scheduled(binding)["status"] != "True":
            _show_failure(console, binding)


def _show_failure(console: Console, binding: Manifest) -> None:
    console.print(f"\nWhy {binding['metadata']['name']} was not placed", style="bold")
    console.print(f"  {_scheduled(binding)['message']}", soft_wrap=True)
    for rejection in binding["status"].get("decision", {}).get("rejections", []):
        console.print(f"  {rejection['plugin']} refused {refused_clusters(rejection)}", soft_wrap=True)


def _stay_up(console: Console, plane: ControlPlane, controller: subprocess.Popen[bytes]) -> None:
    folders = (plane.programs.path("kubectl").parent, sysconfig.get_path("scripts"))
    with suppress(KeyboardInterrupt):
        console.print(
            "\nIn another terminal:\n"
            f"  export KUBECONFIG={shlex.quote(str(plane.kubeconfig))}\n"
            f'  export PATH={shlex.quote(os.pathsep.join(map(str, folders)))}:"$PATH"\n'
            "  kubectl get rb\n"
            f"  tail -f {shlex.quote(str(plane.processes.log_file('controller')))}\n"
            "Press Ctrl-C to stop everything.",
            soft_wrap=True,
        )
        while True:
            plane.processes.check_running(plane.etcd, plane.api_server, controller)
            time.sleep(0.5)
