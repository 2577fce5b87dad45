"""What it takes `moorage collect` to follow one large member: through its first list, a rollout, and a new list."""

import asyncio
import sys
import time

import orjson

from benchmarks import member_objects
from benchmarks.crds import our_crds
from benchmarks.figures import Figures
from benchmarks.large_member import LargeMember
from benchmarks.rig import Usage, each
from moorage.controller.kube.client import Client, connect
from moorage.controller.kube.resources import CLUSTER, RESOURCE_BINDING, SECRET, Json
from moorage.controller.local import ControlPlane
from moorage.controller.members.access import Access
from moorage.framework.api import format_count

_NAME = "large"
_PATIENCE = 1200


async def measure(plane: ControlPlane, figures: Figures, *, nodes: int, bindings: int) -> None:
    crds = plane.folder / "crds.json"
    crds.write_bytes(orjson.dumps({"apiVersion": "v1", "kind": "List", "items": our_crds()}))
    plane.apply_crds(crds)
    member = LargeMember(nodes)
    async with connect(plane.kubeconfig) as hub, member.serving(plane) as url:
        await _register(hub, Access(url, "any", plane.ca_file.read_text()))
        await each(range(min(bindings, member.apps)), lambda app: _bind(hub, app))
        command = [sys.executable, "-m", "moorage", "collect", f"--kubeconfig={plane.kubeconfig}", "-n", "default"]
        process = plane.processes.start("collector", command)
        usage = Usage(process.pid)

        async def record(stage: str) -> None:
            started, cpu, wanted = time.monotonic(), usage.cpu(), format_count("cpu", member.millicores())
            async with asyncio.timeout(_PATIENCE):
                while not (status := await _caught_up(hub, wanted)):
                    plane.processes.check_running(process)
                    await asyncio.sleep(1)
            run = {"seconds": time.monotonic() - started, "cpu s": usage.cpu() - cpu, "peak MiB": usage.peak_mib()}
            figures.add(f"collector/{stage}", run | {"status KiB": len(orjson.dumps(status)) / 1024})

        try:
            await record("first list")
            await member.replace_pods(expire_watches=False)
            await record("watch")
            await member.replace_pods(expire_watches=True)
            await record("second list")
        finally:
            process.kill()
            process.wait()


async def _register(hub: Client, access: Access) -> None:
    secret = {"name": _NAME, "namespace": "default"}
    await hub.create(SECRET, {"metadata": secret, "data": access.secret_data()})
    spec = {"apiEndpoint": access.endpoint, "secretRef": secret}
    await hub.create(CLUSTER, {"metadata": {"name": _NAME}, "spec": spec})


async def _bind(hub: Client, app: int) -> None:
    metadata = {"name": f"app-{app}", "namespace": "default"}
    await hub.create(RESOURCE_BINDING, {"metadata": metadata, "spec": {"resource": member_objects.reference(app)}})
    status = {"clusters": [{"name": _NAME, "replicas": member_objects.REPLICAS}]}
    await hub.patch(RESOURCE_BINDING, metadata["name"], {"status": status}, "default", subresource="status")


async def _caught_up(hub: Client, cpu: str) -> Json | None:
    """The Cluster's status, once it has the pods' true total and every binding has its report."""
    status: Json = (await hub.get(CLUSTER, _NAME)).get("status") or {}
    if status.get("resourceSummary", {}).get("allocated", {}).get("cpu") != cpu:
        return None
    reports = (binding["status"].get("aggregatedStatus") for binding in await hub.list(RESOURCE_BINDING))
    return status if all(items and items[0]["health"] == "Healthy" for items in reports) else None
