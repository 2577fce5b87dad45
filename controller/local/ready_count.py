"""Counts one workload's ready pods on all members from their watches, so that no dip falls between two looks."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack

from moorage.controller.kube.client import Client
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.resources import POD, Json, object_key
from moorage.controller.local.background import Background
from moorage.controller.local.control_plane import ControlPlane
from moorage.controller.local.pipeline import is_ready


class ReadyCount(Background):
    """For the length of a `with` block, of the pods whose label `app` has this value."""

    def __init__(self, members: Mapping[str, ControlPlane], app: str) -> None:
        self.history: list[dict[str, int]] = [dict.fromkeys(members, 0)]
        """The count by member, after each change."""
        self.app = app
        self._members = members

    def note(self, member: str, ready: int) -> None:
        if self.history[-1][member] != ready:
            self.history.append(self.history[-1] | {member: ready})

    async def _run(self) -> None:
        async with AsyncExitStack() as stack:
            for name, member in self._members.items():
                client = await stack.enter_async_context(await Client.open(Source(member.kubeconfig)))
                stack.callback(asyncio.create_task(Informer(client, POD, _Pods(self, name)).run()).cancel)
            await asyncio.to_thread(self._stopping.wait)


class _Pods:
    """One member's sink."""

    def __init__(self, count: ReadyCount, member: str) -> None:
        self._count, self._member = count, member
        self._ready: set[str] = set()

    def put(self, obj: Json) -> None:
        counts = obj["metadata"].get("labels", {}).get("app") == self._count.app and is_ready(obj)
        (self._ready.add if counts else self._ready.discard)(object_key(obj))
        self._count.note(self._member, len(self._ready))

    def remove(self, key: str, uid: str) -> None:
        self._ready.discard(key)
        self._count.note(self._member, len(self._ready))

    def listed(self, resource_version: str) -> None:
        pass
