"""Writes the members' pods into a history, from watches that resume as soon as an API server is back."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack
from datetime import datetime

from moorage.controller.kube.client import Client
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import POD
from moorage.controller.local.background import Background
from tests.live.rig import condition
from tests.live.soak.history import NEVER, Pod

log = logging.getLogger(__name__)


class PodWatch(Background):
    def __init__(self, members, history):
        self.lost_nodes = set()
        """Each as (member, node)."""
        self._members, self._history = members, history

    async def _run(self):
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
            watches = []
            for name, member in self._members.items():
                client = await stack.enter_async_context(await Client.open(Source(member.kubeconfig)))
                sink = _Pods(name, self._history, self.lost_nodes)
                informer = Informer(client, POD, sink, retries=Retries(log, longest=0.1))
                watches.append(tasks.create_task(informer.run()))
            await asyncio.to_thread(self._stopping.wait)
            for watch in watches:
                watch.cancel()


class _Pods:
    """A pod is ready from the time that it states, and stops when we hear of it. So a slow watch invents no dip."""

    def __init__(self, member, history, lost_nodes):
        self._member, self._history, self._lost_nodes = member, history, lost_nodes
        self._by_uid = {}

    def put(self, obj):
        metadata, ready = obj["metadata"], condition(obj, "Ready")
        if metadata["uid"] not in self._by_uid:
            self._by_uid[metadata["uid"]] = Pod(metadata["labels"]["app"], self._member, time.time())
            self._history.pods.append(self._by_uid[metadata["uid"]])
        pod = self._by_uid[metadata["uid"]]
        pod.node = obj["spec"].get("nodeName", "")
        if ready.get("status") == "True":
            pod.ready = min(pod.ready, datetime.fromisoformat(ready["lastTransitionTime"]).timestamp())
        if obj["status"]["phase"] == "Succeeded" and pod.stopped == NEVER:
            pod.succeeded = min(pod.succeeded, time.time())
        if "deletionTimestamp" in metadata:
            self.remove("", metadata["uid"])

    def remove(self, key, uid):
        pod = self._by_uid[uid]
        if pod.stopped == NEVER:
            pod.lost, pod.stopped = pod.place in self._lost_nodes, time.time()

    def listed(self, resource_version):
        pass
