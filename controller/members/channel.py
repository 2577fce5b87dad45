"""Between a member and the bindings on it: which workloads they ask about, and what has been seen of each."""

import asyncio
from collections.abc import Callable

from moorage.controller.members.items import Sight, Unseen
from moorage.controller.members.workloads import Found
from moorage.controller.nodes.records import Workload


class Channel:
    """A change makes a workload `due`. A look at the member stages its sight, which counts once it is published."""

    def __init__(self, touch: Callable[[str], None]) -> None:
        """`touch` is given the key of each binding that there is news for."""
        self.wanted: dict[Workload, set[str]] = {}
        self.due: set[Workload] = set()
        self.woken = asyncio.Event()
        self.sights: dict[Workload, Sight] = {}
        self.endings: dict[Workload, Found] = {}
        self.cluster_version = ""
        """A version of the Cluster whose figures have the pods of all `sights`."""
        self._staged: dict[Workload, Sight] = {}
        self._touch = touch

    def want(self, workload: Workload, binding: str) -> None:
        self.wanted.setdefault(workload, set()).add(binding)
        if workload not in self.sights:
            self.changed(workload)

    def drop(self, workload: Workload, binding: str) -> None:
        self.wanted[workload].discard(binding)
        if not self.wanted[workload]:
            self.due.discard(workload)
            for kept in (self.wanted, self.sights, self.endings, self._staged):
                kept.pop(workload, None)

    def changed(self, workload: Workload) -> None:
        if workload in self.wanted:
            self.due.add(workload)
            self.woken.set()

    def saw(self, workload: Workload, found: Found) -> None:
        """An end counts at once: with `ttlSecondsAfterFinished: 0`, the Job is gone before the next look."""
        if found.finished and workload in self.wanted:
            self.endings[workload] = found
            self._tell(workload)
        else:
            self.endings.pop(workload, None)
        self.changed(workload)

    def stage(self, workload: Workload, sight: Sight) -> None:
        self.due.discard(workload)
        self._staged[workload] = sight

    def publish(self, cluster_version: str) -> None:
        staged, self._staged, self.cluster_version = self._staged, {}, cluster_version
        for workload, sight in staged.items():
            if self.sights.get(workload) != sight:
                self.sights[workload] = sight
                self._tell(workload)

    def lose_sight(self, sight: Unseen) -> None:
        self._staged = dict.fromkeys(self.wanted, sight)
        self.publish(self.cluster_version)
        self.due.update(self.wanted)

    def _tell(self, workload: Workload) -> None:
        for binding in self.wanted[workload]:
            self._touch(binding)
