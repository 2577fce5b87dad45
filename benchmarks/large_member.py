"""A stand-in for the API server of a large member. It makes each page as it is asked for, so it stores nothing."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import orjson
from aiohttp import web

from benchmarks import member_objects
from benchmarks.member_objects import REPLICAS, REVISIONS
from moorage.controller.kube.resources import Json
from moorage.controller.local import ControlPlane, free_port

_PODS_A_NODE = 30
_ONE_POD_IN = 10
_DISCOVERY = {"/readyz": {}, "/version": {"gitVersion": "v1.34.0"}, "/apis": {"groups": []}, "/api/v1": {}}


class LargeMember:
    def __init__(self, nodes: int) -> None:
        self.nodes, self.pods = nodes, nodes * _PODS_A_NODE
        self.apps = self.pods // REPLICAS
        self._step = 0
        self._oldest = 0
        self._stepped = asyncio.Condition()
        self._kinds: dict[str, tuple[int, Callable[[int], Json]]] = {
            "nodes": (nodes, member_objects.node),
            "pods": (self.pods, lambda number: self._pod(number, self._is_replaced(number))),
            "deployments": (self.apps, member_objects.deployment),
            "replicasets": (self.apps * REVISIONS, member_objects.replica_set),
        }

    def millicores(self) -> int:
        """What all pods now ask for."""
        main = sum(member_objects.millicores(number, self._is_replaced(number)) for number in range(self.pods))
        return main + self.pods * member_objects.SIDECAR_MILLICORES

    async def replace_pods(self, *, expire_watches: bool) -> None:
        """Another tenth of them. Every list then shows every object at a new version."""
        async with self._stepped:
            self._step += 1
            self._oldest = self._step if expire_watches else self._oldest
            self._stepped.notify_all()

    @asynccontextmanager
    async def serving(self, plane: ControlPlane) -> AsyncIterator[str]:
        """Gives its address. It borrows the plane's certificate."""
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(plane.ca_file, plane.folder / "apiserver.key")
        runner, port = web.ServerRunner(web.Server(self._answer), shutdown_timeout=0.1), free_port()
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port, ssl_context=tls).start()
            yield f"https://127.0.0.1:{port}"
        finally:
            await runner.cleanup()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        plural = request.path.rpartition("/")[2]
        if "watch" in request.query:
            return await self._watch(request, plural)
        body = _DISCOVERY[request.path] if request.path in _DISCOVERY else self._page(request, plural)
        return web.Response(body=orjson.dumps(body), content_type="application/json")

    def _page(self, request: web.BaseRequest, plural: str) -> Json:
        count, make = self._kinds.get(plural, (0, member_objects.node))
        start = int(request.query.get("continue", 0))
        end = min(count, start + int(request.query["limit"]))
        metadata = {"resourceVersion": str(self._step), "continue": str(end) if end < count else ""}
        return {"metadata": metadata, "items": [self._versioned(make(number)) for number in range(start, end)]}

    async def _watch(self, request: web.BaseRequest, plural: str) -> web.StreamResponse:
        response, seen = web.StreamResponse(), int(request.query["resourceVersion"])
        await response.prepare(request)

        async def send(change: str, obj: Json) -> None:
            await response.write(orjson.dumps({"type": change, "object": obj}) + b"\n")

        ends = asyncio.get_running_loop().time() + int(request.query["timeoutSeconds"])
        with suppress(TimeoutError, ConnectionError):
            while seen >= self._oldest:
                for number in range(seen, self.pods, _ONE_POD_IN) if plural == "pods" and seen < self._step else ():
                    await send("DELETED", self._versioned(self._pod(number, False)))
                    await send("ADDED", self._versioned(self._pod(number, True)))
                    await asyncio.sleep(0)
                seen = self._step
                async with asyncio.timeout_at(ends), self._stepped:
                    await self._stepped.wait()
            await send("ERROR", {"kind": "Status", "code": 410, "reason": "Expired", "message": "too old"})
        return response

    def _is_replaced(self, number: int) -> bool:
        return number % _ONE_POD_IN < self._step

    def _pod(self, number: int, replaced: bool) -> Json:
        return member_objects.pod(number, self.nodes, replaced=replaced)

    def _versioned(self, obj: Json) -> Json:
        obj["metadata"]["resourceVersion"] = str(self._step)
        return obj
