"""Follows the hub's bindings, and writes on each what its members show."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Set
from contextlib import suppress
from typing import NamedTuple

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, NotFound
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import (
    CLUSTER_RESOURCE_BINDING,
    RESOURCE_BINDING,
    Json,
    binding_resource,
    object_key,
)
from moorage.controller.members.channel import Channel
from moorage.controller.members.health import REPORTING, Health, not_reporting
from moorage.controller.members.items import Subject, Unseen, dated, is_ours, revised, within_limits
from moorage.controller.members.membership import targets_of
from moorage.controller.members.patience import Patience
from moorage.controller.members.workloads import workload_of
from moorage.controller.modes.detection import await_mode
from moorage.controller.modes.mode import KARMADA, STANDALONE, Mode
from moorage.controller.nodes.records import Workload

log = logging.getLogger(__name__)

# Gathers several members' news into one write. It is also the least gap between two writes of a binding, in which
# the scheduler, which repeats a conflicting write at once, gets its own in.
_GATHER = 0.5
_LONGEST_WAIT = 30.0
_WRITES_AT_ONCE = 4
_CHECK_MODE_EVERY = 60.0
_UPGRADE = (
    "the collector cannot follow bindings in the hub, so they get no report. Upgrade the chart, or let it get, list"
    " and watch both kinds of binding and patch their status ({})"
)


class _Binding(NamedTuple):
    version: str
    subject: Subject
    placed: tuple[str, ...]
    items: list[Json]

    def clusters(self) -> set[str]:
        return {*self.placed, *(item["clusterName"] for item in self.items)}

    def asks(self) -> set[tuple[str, Workload]]:
        workload = self.subject.workload
        return {(cluster, workload) for cluster in self.clusters()} if workload else set()


class Bindings:
    """Lives for one tenure."""

    def __init__(self, hub: Client, may_write: Callable[[], bool]) -> None:
        self._hub = hub
        self._may_write = may_write
        self._patience = {kind: Patience() for kind in (RESOURCE_BINDING, CLUSTER_RESOURCE_BINDING)}
        self._informers = {kind: Informer(hub, kind, self, retries=each) for kind, each in self._patience.items()}
        self._mode: Mode | None = None
        self._finding_mode = Patience()
        self._bindings: dict[str, _Binding] = {}
        self._channels: dict[str, Channel] = {}
        self._followed: Set[str] = set()
        self._fleet: Set[str] = set()
        self._queue: asyncio.Queue[str] = asyncio.Queue()
        self._queued: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._trouble = Retries(log)

    def channel(self, cluster: str) -> Channel:
        if cluster not in self._channels:
            self._channels[cluster] = Channel(self._touch)
        return self._channels[cluster]

    def follow(self, followed: Set[str], fleet: Set[str]) -> None:
        """`fleet` names the Clusters that any collector can follow."""
        changed = (followed ^ self._followed) | (fleet ^ self._fleet)
        for cluster in self._followed - followed:
            self.channel(cluster).endings.clear()
            self.channel(cluster).lose_sight(Unseen.PENDING)
        self._followed, self._fleet = followed, fleet
        for key, binding in self._bindings.items() if changed else ():
            if changed & binding.clusters():
                self._touch(key)

    def note(self) -> Health | None:
        """None if it is too early to say."""
        for patience in (self._finding_mode, *self._patience.values()):
            if patience.refused:
                return not_reporting("HubForbidden", _UPGRADE.format(patience.problem))
        current = not any(informer.problem for informer in self._informers.values())
        return REPORTING if current or self._mode is KARMADA else None

    async def run(self) -> None:
        """Karmada reports by itself, so nothing is followed there."""
        while True:
            await self._until_mode_is(STANDALONE)
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(informer.run()) for informer in self._informers.values()]
                tasks += [group.create_task(self._keep_writing()) for _ in range(_WRITES_AT_ONCE)]
                await self._until_mode_is(KARMADA)
                for task in tasks:
                    task.cancel()

    def put(self, obj: Json) -> None:
        subject = Subject(workload_of(obj), obj["spec"]["resource"].get("uid", ""))
        items = (obj.get("status") or {}).get("aggregatedStatus") or []
        binding = _Binding(obj["metadata"]["resourceVersion"], subject, tuple(targets_of(obj)), items)
        self._replace(object_key(obj), binding if subject.workload or any(map(is_ours, items)) else None)

    def remove(self, key: str, uid: str) -> None:
        self._replace(key, None)

    def listed(self, resource_version: str) -> None:
        pass

    async def _until_mode_is(self, mode: Mode) -> None:
        while True:
            if self._mode:
                await asyncio.sleep(_CHECK_MODE_EVERY)
            self._mode = await await_mode(self._hub, None, self._finding_mode)
            if self._mode is mode:
                return

    def _replace(self, key: str, new: _Binding | None) -> None:
        before = old.asks() if (old := self._bindings.get(key)) else set()
        after = new.asks() if new else set()
        for cluster, workload in before - after:
            self.channel(cluster).drop(workload, key)
        for cluster, workload in after - before:
            self.channel(cluster).want(workload, key)
        if new:
            self._bindings[key] = new
            self._touch(key)
        else:
            self._bindings.pop(key, None)
            self._failures.pop(key, None)

    def _touch(self, key: str) -> None:
        if key not in self._queued:
            self._queued.add(key)
            wait = min(_GATHER * 2 ** min(self._failures[key], 10), _LONGEST_WAIT)
            asyncio.get_running_loop().call_later(wait, self._queue.put_nowait, key)

    async def _keep_writing(self) -> None:
        while True:
            key = await self._queue.get()
            self._queued.discard(key)
            try:
                await self._write(key)
                self._failures.pop(key, None)
            except ApiError as error:
                self._trouble.failed(error)
                self._failures[key] += 1
                self._touch(key)
                await asyncio.sleep(error.retry_after or 0)
            except Exception:
                log.exception("Binding %s: reporting failed", key)

    async def _write(self, key: str) -> None:
        binding = self._bindings.get(key)
        if not binding or (items := self._items(binding)) == binding.items:
            return
        namespace, _, name = key.rpartition("/")
        kind = binding_resource(namespace)
        patch = {"metadata": {"resourceVersion": binding.version}, "status": {"aggregatedStatus": items or None}}
        take_reply = self._informers[kind].take_reply
        with suppress(NotFound):
            try:
                request = self._hub.patch(kind, name, patch, namespace, subresource="status", only_if=self._may_write)
                await take_reply(key, request)
            except Conflict:
                await take_reply(key, self._hub.get(kind, name, namespace))
                self._touch(key)

    def _items(self, binding: _Binding) -> list[Json]:
        """They keep their order, or two collectors would take turns to change it."""
        listed = {item["clusterName"]: item for item in binding.items}
        slots: list[tuple[str, Json | None]] = [(item["clusterName"], item) for item in binding.items]
        slots += [(cluster, None) for cluster in binding.placed if cluster not in listed]
        items = ((cluster, self._item(binding, cluster, old)) for cluster, old in slots)
        kept = within_limits([{"clusterName": cluster, **item} for cluster, item in items if item])
        return [self._dated(item, listed.get(item["clusterName"])) for item in kept]

    def _dated(self, item: Json, old: Json | None) -> Json:
        cluster = item["clusterName"]
        is_ours_to_date = cluster in self._followed and is_ours(item)
        return dated(item, old, self.channel(cluster).cluster_version) if is_ours_to_date else item

    def _item(self, binding: _Binding, cluster: str, old: Json | None) -> Json | None:
        placed, workload = cluster in binding.placed, binding.subject.workload
        if cluster in self._followed and workload:
            channel = self.channel(cluster)
            sight, ending = channel.sights.get(workload, Unseen.PENDING), channel.endings.get(workload)
            return revised(old, binding.subject, sight, ending, placed=placed)
        if is_ours(old) and (cluster in self._followed or cluster not in self._fleet):
            return revised(old, binding.subject, Unseen.STALE if placed else Unseen.MISSING, None, placed=placed)
        return old
