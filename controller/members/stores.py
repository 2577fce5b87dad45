"""Informers' sinks that keep only a compact record of each of a member's objects."""

import sys
from collections.abc import Callable

from moorage.controller.kube.resources import POD, Json, object_key
from moorage.controller.members.channel import Channel
from moorage.controller.members.workloads import Found, Kind, Phase, lone_pod, read_workload
from moorage.controller.nodes.records import Pod, Workload, read_pod


class Store[Record]:
    def __init__(self, read: Callable[[Json], Record | None]) -> None:
        self.items: dict[str, Record] = {}
        self.changes = 0
        self._read = read

    def put(self, obj: Json) -> None:
        self._set(sys.intern(object_key(obj)), self._read(obj))

    def remove(self, key: str, uid: str) -> None:
        self._set(key, None)

    def listed(self, resource_version: str) -> None:
        pass

    def _set(self, key: str, new: Record | None) -> None:
        if (old := self.items.get(key)) == new:
            return
        if new is None:
            del self.items[key]
        else:
            self.items[key] = new
        self.changes += 1
        self._changed(key, old, new)

    def _changed(self, key: str, old: Record | None, new: Record | None) -> None:
        pass


class WorkloadStore(Store[Found]):
    def __init__(self, kind: Kind, channel: Channel) -> None:
        super().__init__(lambda obj: read_workload(kind, obj))
        self._kind = kind.resource.kind
        self._channel = channel

    def find(self, workload: Workload) -> Found | None:
        return self.items.get(_key(workload))

    def listed(self, resource_version: str) -> None:
        self._channel.woken.set()

    def _changed(self, key: str, old: Found | None, new: Found | None) -> None:
        _announce(self._channel, self._kind, key, new)


class PodStore(Store[Pod]):
    def __init__(self, channel: Channel) -> None:
        super().__init__(read_pod)
        self._channel = channel
        self._phases: dict[str, Phase] = {}
        self._controlled: dict[Workload, set[str]] = {}

    def find(self, workload: Workload) -> Found | None:
        phase = self._phases.get(key := _key(workload))
        return lone_pod(phase, self.items.get(key)) if phase else None

    def of(self, workload: Workload) -> list[Pod]:
        keys = [_key(workload)] if workload.kind == POD.kind else self._controlled.get(workload, ())
        return [self.items[key] for key in keys if key in self.items]

    def put(self, obj: Json) -> None:
        key, status = sys.intern(object_key(obj)), obj.get("status") or {}
        phase = sys.intern(status.get("phase", "Pending"))
        self._phases[key] = Phase(obj["metadata"]["uid"], phase, status.get("reason", ""))
        super().put(obj)
        if (workload := _named(POD.kind, key)) in self._channel.wanted:
            _announce(self._channel, POD.kind, key, self.find(workload))

    def remove(self, key: str, uid: str) -> None:
        self._phases.pop(key, None)
        super().remove(key, uid)
        _announce(self._channel, POD.kind, key, None)

    def _changed(self, key: str, old: Pod | None, new: Pod | None) -> None:
        before, after = _controllers(old), _controllers(new)
        for workload in before - after:
            self._controlled[workload].discard(key)
            if not self._controlled[workload]:
                del self._controlled[workload]
        for workload in after - before:
            self._controlled.setdefault(workload, set()).add(key)
        for workload in before | after:
            self._channel.changed(workload)


def _announce(channel: Channel, kind: str, key: str, found: Found | None) -> None:
    if found:
        channel.saw(_named(kind, key), found)
    else:
        channel.changed(_named(kind, key))


def _controllers(pod: Pod | None) -> set[Workload]:
    return {workload for workload in pod.workloads if workload.kind != POD.kind} if pod else set()


def _key(workload: Workload) -> str:
    return f"{workload.namespace}/{workload.name}"


def _named(kind: str, key: str) -> Workload:
    namespace, _, name = key.partition("/")
    return Workload(namespace, kind, name)
