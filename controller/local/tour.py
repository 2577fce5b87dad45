"""From ordinary manifests to ready pods and through a drain, by the commands that a user would type."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from rich.console import Console

from moorage.controller.errors import UserError
from moorage.controller.kube.resources import Json
from moorage.controller.local import ControlPlane, FakeNode, MemberCluster
from moorage.controller.local.ready_count import ReadyCount

MOORAGE = (sys.executable, "-m", "moorage")

_ARM = {"kubernetes.io/arch": "arm64"}
_GPUS = {"nvidia.com/gpu": 2}
NODES = {
    "alder": [FakeNode("small-1", cpu=4), FakeNode("small-2", cpu=4)],
    "birch": [
        FakeNode("large", cpu=16),
        FakeNode("arm", cpu=4, labels=_ARM),
        *(FakeNode(f"gpu-{n}", cpu=8, resources=_GPUS, taints=["nvidia.com/gpu=yes:NoSchedule"]) for n in (1, 2)),
    ],
}
_SECONDS_TO_START = 2
_DELIVER = "sh samples/scripts/deliver.sh shop samples/shop $MEMBERS"
_SOME_UNDECIDED = 3
_LONGEST_DRAIN_SECONDS = 180


class Tour:
    def __init__(self, console: Console, hub: ControlPlane, members: Mapping[str, MemberCluster], home: Path) -> None:
        """The hub has the CRDs and a scheduler. `home` is the folder that holds `samples`."""
        self._console, self._hub, self._members, self._home = console, hub, members, home
        own = hub.folder / "bin"
        own.mkdir()
        (own / "moorage").write_text(f'#!/bin/sh\nexec {shlex.join(MOORAGE)} "$@"\n')
        (own / "moorage").chmod(0o700)
        (own / "kubectl").symlink_to(hub.programs.path("kubectl"))
        (hub.folder / "members").mkdir()
        for name, member in members.items():
            (hub.folder / "members" / f"{name}.kubeconfig").symlink_to(member.kubeconfig)
        self._env = hub.environment("kubectl") | {
            "PATH": f"{own}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            "MEMBERS": str(hub.folder / "members"),
            "NAMESPACE": "default",
            "ROLLOUT": "0",
        }

    def run(self) -> None:
        self._join()
        self._decide()
        with ReadyCount(self._members, "web") as count:
            self._deliver(count)
            self._step("4. Why two are not placed")
            for name in ("forecast-model", "ranker-deployment"):
                self._show(f"moorage explain {name}", may_end_with=1)
            self._drain(count)

    def _join(self) -> None:
        self._step("1. Two member clusters join")
        for name, member in self._members.items():
            member.make_pods_ready_after(_SECONDS_TO_START)
            self._print(f"{name} has the nodes {', '.join(map(_described, NODES[name]))}")
        for name in self._members:
            self._show(f"moorage join {name} --member-kubeconfig $MEMBERS/{name}.kubeconfig", quietly=True)
        flags = ("--period-seconds=1", f"--kubeconfig={self._hub.kubeconfig}")
        self._collector = self._hub.processes.start("collector", [*MOORAGE, "collect", *flags])
        self._wait(
            "the members' reports", lambda: all("resourceSummary" in each for each in self._statuses("clusters"))
        )

    def _decide(self) -> None:
        self._step("2. Ordinary manifests and one PropagationPolicy become bindings, and moorage decides")
        self._show("moorage bind -f samples/shop | kubectl apply -f -")
        self._wait("the decisions", lambda: all(_reason(each, "Scheduled") for each in self._statuses("rb")))
        self._show("kubectl get rb")

    def _deliver(self, count: ReadyCount) -> None:
        self._step("3. Each member gets its share from `moorage render`, and its kube-scheduler binds the pods")
        self._show(_DELIVER, may_end_with=_SOME_UNDECIDED)
        self._wait("ready pods", lambda: self._all_run(count))
        self._show("kubectl get rb")

    def _drain(self, count: ReadyCount) -> None:
        self._step("5. alder is drained. The new replicas start before the old ones go")
        first = len(count.history) - 1
        self._show("moorage drain alder")
        self._print("\nThe script now runs in a loop. Ready pods of web, as the members' own watches tell:")
        shown, deadline = first, time.monotonic() + _LONGEST_DRAIN_SECONDS
        while True:
            is_over = not count.history[-1]["alder"] and self._all_run(count)
            for counts in count.history[shown:]:
                self._print(_counted(counts))
                shown += 1
            if is_over:
                break
            if time.monotonic() > deadline:
                raise UserError(f"The drain did not end:\n{self._hub.kubectl('get', 'rb').stdout}")
            self._run(_DELIVER, _SOME_UNDECIDED)
        self._show("kubectl get rb")
        wanted, lowest = sum(count.history[first].values()), min(sum(each.values()) for each in count.history[first:])
        if lowest < wanted:
            raise UserError(f"The ready count of web dipped to {lowest} of {wanted} during the drain.")
        self._step(f"The lowest ready count of web during the drain was {lowest} of {wanted}.")

    def _all_run(self, count: ReadyCount) -> bool:
        """Whether the hub says so of all that is placed, nothing is leaving, and the pods of web agree."""
        placed = [status for status in self._statuses("rb") if status["clusters"]]
        [web] = self._statuses("rb", "--field-selector=metadata.name=web-deployment")
        shares = dict.fromkeys(self._members, 0) | {each["name"]: each["replicas"] for each in web["clusters"]}
        settled = all(_reason(status, "Running") == "AllReady" and "leaving" not in status for status in placed)
        return settled and shares == count.history[-1]

    def _statuses(self, *what: str) -> list[Json]:
        return [obj.get("status", {}) for obj in json.loads(self._hub.kubectl("get", *what, "-o=json").stdout)["items"]]

    def _wait(self, what: str, condition: Callable[[], bool]) -> None:
        self._hub.processes.wait_until(condition, what, self._collector)

    def _step(self, title: str) -> None:
        self._console.print(f"\n{title}", style="bold cyan", soft_wrap=True)

    def _print(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def _show(self, command: str, may_end_with: int = 0, *, quietly: bool = False) -> None:
        self._console.print(f"$ {command}", style="bold", soft_wrap=True)
        output = self._run(command, may_end_with)
        if not quietly:
            self._print(output)

    def _run(self, command: str, may_end_with: int) -> str:
        done = subprocess.run(
            ["/bin/sh", "-c", command.replace("$MEMBERS", '"$MEMBERS"')],
            cwd=self._home,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode not in (0, may_end_with):
            raise UserError(f"`{command}` ended with code {done.returncode}:\n{done.stdout}")
        return done.stdout.rstrip()


def _described(node: FakeNode) -> str:
    extras = (*node.labels.values(), *(f"{amount} {name}" for name, amount in node.resources.items()))
    return f"{node.name} ({', '.join((f'{node.cpu} cpu', *extras))})"


def _counted(counts: Mapping[str, int]) -> str:
    return "  " + "  ".join(f"{name} {ready:>2}" for name, ready in counts.items()) + f"  = {sum(counts.values())}"


def _reason(status: Json, condition: str) -> str:
    return next((each["reason"] for each in status.get("conditions", ()) if each["type"] == condition), "")
