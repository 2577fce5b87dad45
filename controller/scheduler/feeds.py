"""Turns what the server holds into the scheduler's objects."""

import logging
import time
from collections.abc import Awaitable, Callable

from moorage.controller.kube.client import Client
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.resources import (
    CLUSTER_RESOURCE_BINDING,
    RESOURCE_BINDING,
    Json,
    binding_resource,
    object_key,
)
from moorage.controller.scheduler.census import Census
from moorage.controller.scheduler.standing import Standing
from moorage.framework import Binding, Cluster, api
from moorage.framework.host import read_own_kind

log = logging.getLogger(__name__)

# kubectl creates and deletes Clusters one by one. Deciding in between would move work to whichever happens to be there.
_SETTLE_SECONDS = 1.0


class BindingFeed:
    """Both kinds of binding. `latest` is ahead of the scheduler, which takes changes in only between cycles."""

    def __init__(
        self,
        client: Client,
        read: Callable[[Json, Binding | None], Binding],
        put: Callable[[Binding], None],
        remove: Callable[[str, str], None],
    ) -> None:
        self.latest: dict[str, Binding] = {}
        self.census = Census()
        self.informers = {kind: Informer(client, kind, self) for kind in (RESOURCE_BINDING, CLUSTER_RESOURCE_BINDING)}
        self._read = read
        self._put = put
        self._remove = remove

    def put(self, obj: Json) -> None:
        old = self.latest.get(object_key(obj))
        binding = self._read(obj, old)
        self.census.replace(old, binding)
        self.latest[binding.key] = binding
        self._put(binding)

    def remove(self, key: str, uid: str) -> None:
        self.census.replace(self.latest.pop(key, None), None)
        self._remove(key, uid)

    def listed(self, resource_version: str) -> None:
        pass

    async def take_reply(self, binding: Binding, request: Awaitable[Json]) -> Json:
        return await self.informers[binding_resource(binding.namespace)].take_reply(binding.key, request)


class ClusterFeed:
    def __init__(
        self,
        read: Callable[[Json], Cluster],
        put: Callable[[Cluster], None],
        remove: Callable[[str, str], None],
        complain: Callable[[Cluster], None],
        standing: Standing | None = None,
    ) -> None:
        """`complain` hears of each invalid cluster, once for each new problem."""
        self.invalid: dict[str, Cluster] = {}
        self._names: set[str] = set()
        self._listed = False
        self._settles_at = 0.0
        self._read = read
        self._put = put
        self._remove = remove
        self._complain = complain
        self._standing = standing

    @property
    def settling(self) -> bool:
        """Whether Clusters are being deleted, or are arriving in a fleet that had none."""
        return time.monotonic() < self._settles_at

    def put(self, obj: Json) -> None:
        cluster = self._read(obj)
        if self._listed and cluster.name not in self._names and (self.settling or not self._names):
            self._settles_at = time.monotonic() + _SETTLE_SECONDS
        self._names.add(cluster.name)
        self._put(cluster)
        if self._standing:
            self._standing.put(obj, cluster)
        before = self.invalid.pop(cluster.name, None)
        if cluster.problem:
            self.invalid[cluster.name] = cluster
            if before is None or before.problem != cluster.problem:
                log.warning("Cluster %s is invalid, and gets nothing new: %s", cluster.name, cluster.problem)
                self._complain(cluster)

    def remove(self, key: str, uid: str) -> None:
        self.invalid.pop(key, None)
        self._names.discard(key)
        if self._standing:
            self._standing.remove(key)
        self._settles_at = time.monotonic() + _SETTLE_SECONDS
        self._remove(key, uid)

    def listed(self, resource_version: str) -> None:
        self._listed = True


class ListReader[Model: (api.SchedulingPolicy, api.Queue)]:
    """Parses each list of a small kind. An unreadable object fails alone, and its last readable version stands."""

    def __init__(self, model: type[Model]) -> None:
        self._model: type[Model] = model
        self._by_uid: dict[str, tuple[str, Model | None]] = {}

    def read(self, objects: list[Json]) -> list[Model]:
        before, self._by_uid = self._by_uid, {}
        for obj in objects:
            uid, version = obj["metadata"]["uid"], obj["metadata"]["resourceVersion"]
            known_version, parsed = before.get(uid, ("", None))
            if version != known_version:
                try:
                    parsed = read_own_kind(self._model, obj)
                except ValueError as error:
                    fate = "its last readable version stands" if parsed else "is ignored"
                    log.warning("%s %s cannot be read, and %s: %s", obj["kind"], object_key(obj), fate, error)
            self._by_uid[uid] = (version, parsed)
        return [parsed for _, parsed in self._by_uid.values() if parsed]
