"""A live view of one member: its health, nodes, pods, workloads and APIs."""

import asyncio
import time

from moorage.controller.kube.errors import ApiError, ServerError, Unauthorized, Unreachable, Untrusted
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.resources import NODE, POD, Json
from moorage.controller.members import health
from moorage.controller.members.access import Access
from moorage.controller.members.channel import Channel
from moorage.controller.members.health import Health
from moorage.controller.members.lookout import Lookout
from moorage.controller.members.stores import PodStore, Store
from moorage.controller.nodes.records import read_node
from moorage.controller.nodes.summary import NAMED_NODES, summarise

_PROBE_TIMEOUT = 10.0
_DISCOVER_EVERY = 60.0
_DISCOVER_AT_ONCE = 4  # Each takes a connection.


class Member:
    def __init__(self, access: Access, channel: Channel, grace: float) -> None:
        self.access = access
        self.summary_seconds = 0.0
        """How long the last summary took."""
        self._client = access.client()
        self._nodes = Store(read_node)
        self._pods = PodStore(channel)
        self.lookout = Lookout(self._client, self._pods, channel, grace)
        self._informers = (Informer(self._client, NODE, self._nodes), Informer(self._client, POD, self._pods))
        self._tasks = [asyncio.create_task(informer.run()) for informer in (*self._informers, *self.lookout.informers)]
        self._summary: Json = {}
        self._summarised: tuple[int, int] | None = None
        self._discovered: Json = {}
        self._discover_at = 0.0
        self._discovering = asyncio.Semaphore(_DISCOVER_AT_ONCE)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        try:
            await asyncio.gather(*self._tasks, return_exceptions=True)
        finally:
            await self._client.close()

    async def look(self, reported: Json) -> tuple[Health | None, Json]:
        """Its health, and status fields if it is healthy. The health is None while a list is under way."""
        self.lookout.recall(health.condition_of(reported.get("conditions", []), health.NOTE))
        if trouble := await self._probe():
            return trouble, {}
        try:
            if time.monotonic() >= self._discover_at:
                self._discovered = await self._discover(reported.get("apiEnablements", []))
                self._discover_at = time.monotonic() + _DISCOVER_EVERY
        except ApiError as error:
            return health.unreadable(str(error)), {}
        for task in self._tasks:
            if task.done():
                task.result()
        if failure := next((informer.failure for informer in self._informers if informer.failure), None):
            return health.unreadable(failure), {}
        if any(informer.problem for informer in self._informers):
            return None, {}
        # In this order, the summary has every pod that had been seen when the workloads' reports were made.
        self.lookout.look(name_nodes=len(self._nodes.items) <= NAMED_NODES)
        return health.HEALTHY, self._discovered | await self._summarise()

    async def _summarise(self) -> Json:
        changes = self._nodes.changes, self._pods.changes
        if changes != self._summarised:
            started = time.monotonic()
            records = list(self._nodes.items.values()), list(self._pods.items.values())
            self._summary = await asyncio.to_thread(summarise, *records)
            self._summarised, self.summary_seconds = changes, time.monotonic() - started
        return self._summary

    async def _probe(self) -> Health | None:
        try:
            async with asyncio.timeout(_PROBE_TIMEOUT):
                (await self._client.stream("/readyz", "get /readyz", silence=_PROBE_TIMEOUT)).release()
        except TimeoutError:
            return health.unreachable(f"{self.access.endpoint} sent nothing for {_PROBE_TIMEOUT:g} s")
        except (Unauthorized, Untrusted) as error:
            return health.unreadable(f"{error}. Run `moorage join` again.")
        except Unreachable as error:
            return health.unreachable(str(error))
        except ServerError as error:
            return health.unhealthy(str(error))
        except ApiError as error:
            return health.unreadable(str(error))
        return None

    async def _discover(self, reported: list[Json]) -> Json:
        version, groups = await self._get("/version"), await self._get("/apis")
        names = ["v1", *(entry["groupVersion"] for group in groups["groups"] for entry in group["versions"])]
        before = {entry["groupVersion"]: entry for entry in reported}
        found = await asyncio.gather(*(self._enablement(name, before.get(name)) for name in sorted(names)))
        return {"kubernetesVersion": version["gitVersion"], "apiEnablements": [entry for entry in found if entry]}

    async def _enablement(self, group_version: str, before: Json | None) -> Json | None:
        try:
            listing = await self._get("/api/v1" if group_version == "v1" else f"/apis/{group_version}")
        except ApiError:
            # An aggregated API that is down for a moment has not been removed.
            return before
        kinds = sorted((entry["name"], entry["kind"]) for entry in listing.get("resources") or ())
        return {
            "groupVersion": group_version,
            "resources": [{"name": name, "kind": kind} for name, kind in kinds if "/" not in name],
        }

    async def _get(self, path: str) -> Json:
        async with self._discovering:
            return await self._client.request("GET", path, timeout=_PROBE_TIMEOUT)
