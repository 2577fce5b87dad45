"""Reads the manifests, finds their bindings, and prints or writes the result."""

import asyncio
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from moorage.controller.commands.render.folders import write_folders, written_earlier
from moorage.controller.commands.render.objects import Item, deliverable
from moorage.controller.commands.render.plan import bindings_of, make_plan
from moorage.controller.commands.render.shares import awaits_the_scheduler
from moorage.controller.errors import UserError
from moorage.controller.escapes import printable
from moorage.controller.kube.resources import CLUSTER, CLUSTER_RESOURCE_BINDING, RESOURCE_BINDING, Json
from moorage.controller.manifests.objects import read_manifests
from moorage.controller.manifests.writing import write_objects
from moorage.controller.modes.mode import Mode
from moorage.controller.modes.shares import read_in_either_mode
from moorage.controller.output.text import note
from moorage.framework import Binding

_LOOK_AGAIN_SECONDS = 1


@dataclass(frozen=True, kw_only=True)
class Request:
    files: Sequence[str]
    namespace: str
    delivery: str
    cluster: str | None
    out: Path | None
    output: str
    live: bool
    kubeconfig: Path | None
    context: str | None
    mode: Mode | None
    wait_seconds: float
    allow_missing: bool
    keep_going: bool


@dataclass(frozen=True)
class _Hub:
    clusters: set[str]
    bindings: list[Binding]
    is_live: bool = False


def run_render(request: Request) -> bool:
    """Whether every workload had an answer. Without `keep_going`, one that has none is a UserError."""
    found = read_manifests(request.files, note, request.namespace)
    items = deliverable(found.others, request.namespace, note)
    if not items:
        raise UserError("the files hold no workload, nor anything else for a cluster. Give -f the manifests.")
    read = request.mode.read_binding if request.mode else read_in_either_mode
    hub = _with_decisions(request, items, _Hub(_names(found.clusters), list(map(read, found.bindings))))
    bindings = hub.bindings
    if request.allow_missing and not hub.clusters:
        raise UserError("--allow-missing: there is no Cluster either. Is this the right server?")
    plan = make_plan(items, bindings, request.delivery, allow_missing=request.allow_missing, note=note)
    if plan.problems and not request.keep_going:
        raise UserError("\n".join(map(printable, plan.problems)))
    known = hub.clusters | plan.objects.keys()
    known |= {name for binding in bindings for name in binding.record.runs}
    known |= written_earlier(request.out, request.delivery) if request.out else set()
    if request.cluster is not None and request.cluster not in known:
        # A slip of the hand would otherwise give an empty answer.
        problem = f"--cluster: no Cluster is called {request.cluster!r}, and no binding lists one"
        if hub.clusters or hub.is_live:
            raise UserError(f"{problem}. There are: {', '.join(sorted(known)[:20]) or 'none'}")
        note(f"{problem}. Add the Clusters to the files to make this an error.")
    if request.out:
        write_folders(request.out, plan, request.delivery, [request.cluster] if request.cluster else sorted(known))
    else:
        objects = list(plan.objects[str(request.cluster)].values())
        write_objects(sys.stdout.buffer, request.output, objects)
        sys.stdout.buffer.flush()
        if not objects:
            note(f"none of it belongs on {request.cluster}")
    for problem in plan.problems:
        note(f"left as it is: {problem}")
    return not plan.problems


def _with_decisions(request: Request, items: Sequence[Item], in_files: _Hub) -> _Hub:
    """Bindings without a status are kept beside manifests to be applied, so the server has their decisions."""
    bindings = in_files.bindings
    if not request.live and any(binding.record.reason or binding.record.clusters for binding in bindings):
        return in_files
    try:
        return asyncio.run(_from_server(request, items))
    except UserError as error:
        if request.live:
            raise
        lack = (
            f"{bindings[0].kind} {bindings[0].key} is undecided in the files"
            if bindings
            else "the files hold no binding"
        )
        raise UserError(f"{lack}, so the server was asked: {error}") from None


async def _from_server(request: Request, items: Sequence[Item]) -> _Hub:
    # Imported here so that work on files does not pay for the HTTP client.
    from moorage.controller.kube.client import connect
    from moorage.controller.modes.detection import find_mode

    deadline = time.monotonic() + request.wait_seconds
    async with connect(request.kubeconfig, request.context) as client:
        clusters, mode = _names(await client.list(CLUSTER)), request.mode or await find_mode(client)
        while True:
            stored = await client.list(RESOURCE_BINDING) + await client.list(CLUSTER_RESOURCE_BINDING)
            bindings = [mode.read_binding(obj) for obj in stored]
            ours = (binding for each in bindings_of(items, bindings).values() for binding in each)
            if time.monotonic() >= deadline or not any(map(awaits_the_scheduler, ours)):
                return _Hub(clusters, bindings, is_live=True)
            await asyncio.sleep(_LOOK_AGAIN_SECONDS)


def _names(objects: Sequence[Json]) -> set[str]:
    return {obj["metadata"]["name"] for obj in objects}
