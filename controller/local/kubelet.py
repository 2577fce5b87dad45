"""Stands in for all the kubelets of one member: `python -m moorage.controller.local.kubelet KUBECONFIG FILE`.

A pod that is bound turns Running at once, and Ready after as many seconds as FILE then holds. One that is being deleted
goes at once.
"""

import asyncio
import logging
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, NotFound
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import POD, Json, object_key, timestamp

log = logging.getLogger(__name__)

_LOOK_AGAIN_SECONDS = 0.1


class Kubelet:
    """An informer's sink. Each bound pod has one task, which its next version replaces."""

    def __init__(self, client: Client, seconds_to_ready: Path) -> None:
        self._client = client
        self._seconds_to_ready = seconds_to_ready
        self._starting: dict[str, float] = {}  # by uid, since when
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def put(self, obj: Json) -> None:
        key = object_key(obj)
        self._cancel(key)
        if obj["spec"].get("nodeName"):
            self._tasks[key] = asyncio.create_task(self._tend(obj))

    def remove(self, key: str, uid: str) -> None:
        self._cancel(key)
        self._starting.pop(uid, None)

    def listed(self, resource_version: str) -> None:
        pass

    def _cancel(self, key: str) -> None:
        if task := self._tasks.pop(key, None):
            task.cancel()

    async def _tend(self, pod: Json) -> None:
        retries = Retries(log)
        while True:
            try:
                return await self._advance(pod)
            except Conflict, NotFound:
                return None  # The watch brings what became of it.
            except ApiError as error:
                await retries.wait_after(error)

    async def _advance(self, pod: Json) -> None:
        metadata = pod["metadata"]
        uid, phase = metadata["uid"], pod["status"]["phase"]
        if "deletionTimestamp" in metadata:
            options = {"gracePeriodSeconds": 0, "preconditions": {"uid": uid}}
            await self._client.request("DELETE", POD.path(metadata["namespace"], metadata["name"]), body=options)
        elif phase == "Pending":
            self._starting.setdefault(uid, time.monotonic())
            await self._report(pod, ready=self._is_due(uid))
        elif phase == "Running" and uid in self._starting and not pod["status"]["containerStatuses"][0]["ready"]:
            while not self._is_due(uid):  # noqa: ASYNC110 - another process changes the file.
                await asyncio.sleep(_LOOK_AGAIN_SECONDS)
            await self._report(pod, ready=True)

    def _is_due(self, uid: str) -> bool:
        return time.monotonic() - self._starting[uid] >= float(self._seconds_to_ready.read_text())

    async def _report(self, pod: Json, *, ready: bool) -> None:
        metadata = pod["metadata"]
        patch = {"metadata": {"resourceVersion": metadata["resourceVersion"]}, "status": _running(pod, ready)}
        await self._client.patch(POD, metadata["name"], patch, metadata["namespace"], subresource="status")


def _running(pod: Json, ready: bool) -> Json:
    now = timestamp(datetime.now(UTC))
    since = pod["status"].get("startTime", now)
    started = {"ready": ready, "started": True, "restartCount": 0, "state": {"running": {"startedAt": since}}}
    holds = {"PodScheduled": True, "Initialized": True, "ContainersReady": ready, "Ready": ready}
    return {
        "phase": "Running",
        "startTime": since,
        "conditions": [{"type": kind, "status": str(held), "lastTransitionTime": now} for kind, held in holds.items()],
        "containerStatuses": [{"name": c["name"], "image": c["image"], **started} for c in pod["spec"]["containers"]],
    }


async def _main(kubeconfig: str, seconds_to_ready: str) -> None:
    async with await Client.open(Source(kubeconfig)) as client:
        await Informer(client, POD, Kubelet(client, Path(seconds_to_ready))).run()


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
