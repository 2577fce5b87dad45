"""A restart over a settled fleet, with the server's list pages replayed from a file: what holding it all costs."""

import asyncio
import sys
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

import moorage.controller.scheduler.process  # noqa: F401 - so that everything `moorage run` imports is counted
from benchmarks import workload
from moorage.controller.kube.client import PAGE_SIZE
from moorage.framework.engine.scheduler import Scheduler
from moorage.framework.engine.store import Update
from moorage.framework.objects.binding import Binding, read_binding
from moorage.framework.objects.cluster import read_cluster
from moorage.plugins.presets import PRESETS


class NoWrites:
    async def write(self, update: Update) -> None:
        sys.exit(f"{update.binding.key} was settled, and yet was written again")

    async def write_running(self, binding: Binding, running: object) -> None:
        sys.exit(f"{binding.key} had its Running condition written again")

    def report_status(self, kind: str, name: str, status: Mapping[str, Any]) -> None:
        sys.exit(f"{kind} {name} was written")


def paginate(simulated: Path) -> None:
    """Prints what `simulate` decided as pages of a list, one a line, with the metadata that a server adds."""
    bindings = orjson.loads(simulated.read_bytes())["items"]
    for number, binding in enumerate(bindings):
        identity = {"uid": str(uuid.UUID(int=number)), "generation": 1, "resourceVersion": str(10**6 + number)}
        binding["metadata"] |= identity | {"creationTimestamp": "2026-01-01T00:00:00Z"}
    for start in range(0, len(bindings), PAGE_SIZE):
        sys.stdout.buffer.write(orjson.dumps(bindings[start : start + PAGE_SIZE]) + b"\n")


async def hold(pages: Path, fleet: int) -> None:
    scheduler = Scheduler([PRESETS["default"]], NoWrites())
    for number in range(fleet):
        scheduler.put_cluster(read_cluster(workload.cluster(number)))
    with pages.open("rb") as lines:
        for line in lines:
            for obj in orjson.loads(line):
                scheduler.put_binding(read_binding(obj))
            await scheduler.step()
    scheduler.start(resuming=True)
    while await scheduler.step():
        pass


if __name__ == "__main__":
    if sys.argv[1] == "paginate":
        paginate(Path(sys.argv[2]))
    else:
        asyncio.run(hold(Path(sys.argv[2]), int(sys.argv[3])))
