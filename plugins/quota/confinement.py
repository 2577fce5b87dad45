"""Holds a namespace that Queues list to those Queues, whatever its bindings say."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping

from moorage.framework import Binding, Handle, Resources, api


class Confinement:
    def __init__(self, handle: Handle, on_release: Callable[[str], None]) -> None:
        """`on_release` is told each queue that may have more to give."""
        self._handle = handle
        self._on_release = on_release
        self._read_from: Mapping[str, api.Queue] = {}
        self._listing: dict[Hashable, dict[str, api.QueueSpec]] = {}
        self._tally = handle.tally(_namespace_of)
        self._tally.on_release(self._released)

    def queues_for(self, namespace: Hashable) -> Mapping[str, api.QueueSpec]:
        """Those that list it."""
        queues = self._handle.queues
        if queues is not self._read_from:
            self._read_from, self._listing = queues, defaultdict(dict)
            for name, queue in sorted(queues.items()):
                if spec := queue.spec:
                    for listed in spec.namespaces:
                        self._listing[listed][name] = spec
        return self._listing.get(namespace, {})

    def left_for(self, binding: Binding, spec: api.QueueSpec) -> Resources:
        """What the namespaces of a queue may still use between them, over all the queues that list any of them.

        Running work keeps its placement when it is edited out of its queue, and this is where it still counts.
        """
        namespaces = set(spec.namespaces)
        pool = {name: each for namespace in namespaces for name, each in self.queues_for(namespace).items()}.values()
        own = self._tally.claimed_by(binding.key)
        return {
            r: sum(api.count(r, each.max[r]) for each in pool)
            - sum(self._tally.claimed(namespace).get(r, 0) for namespace in namespaces)
            + own.get(r, 0)
            for r in spec.max
            if pool and all(r in each.max for each in pool)
        }

    def _released(self, namespace: Hashable) -> None:
        for name in self.queues_for(namespace):
            self._on_release(name)


def _namespace_of(binding: Binding) -> str | None:
    return binding.namespace or None
