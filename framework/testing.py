"""For testing a plugin without a server: builders of small objects, one plugin alone, and the scheduler in memory."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from moorage.framework import api
from moorage.framework.cycle.attempt import attempt_term, enter_term
from moorage.framework.engine.store import Conclusion, Monitor
from moorage.framework.extension.candidates import Candidates
from moorage.framework.extension.profile import Profile
from moorage.framework.extension.protocols import QueuedBinding
from moorage.framework.extension.state import CycleState
from moorage.framework.fleet.fleet import UNLIMITED
from moorage.framework.objects.binding import DEFAULT_SCHEDULER, Binding, read_binding
from moorage.framework.objects.cluster import Cluster, read_cluster
from moorage.framework.objects.record import Targets
from moorage.framework.objects.stored import SCHEDULED
from moorage.framework.offline import simulation
from moorage.framework.offline.shelf import Object
from moorage.framework.results import Result

__all__ = ["Bench", "Simulation", "a_binding", "a_cluster", "binding_object", "cluster_object", "placement_of"]

# 2030-01-01T00:00:00Z
_NOW = 1_893_456_000.0


def cluster_object(
    name: str = "alder",
    *,
    labels: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
    status: Mapping[str, Any] | None = None,
    **spec: Any,
) -> Object:
    """A Cluster's manifest. Other keywords are fields of its spec, as spelt in JSON: `capacity={"cpu": 4}`."""
    return _object("Cluster", {"name": name, "labels": labels, "annotations": annotations}, spec, status)


def binding_object(
    name: str = "web",
    *,
    namespace: str = "default",
    labels: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
    requests: Mapping[str, Any] | None = None,
    previous: Mapping[str, int] | None = None,
    status: Mapping[str, Any] | None = None,
    **spec: Any,
) -> Object:
    """The manifest of a Deployment's binding; with no namespace, a ClusterResourceBinding. Keywords go in its spec."""
    fields: dict[str, Any] = {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}}
    if requests is not None:
        fields["replicaRequirements"] = {"resourceRequest": dict(requests)}
    if previous:
        fields["clusters"] = [{"name": cluster, "replicas": replicas} for cluster, replicas in previous.items()]
    metadata = {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations}
    return _object("ResourceBinding" if namespace else "ClusterResourceBinding", metadata, fields | spec, status)


def a_cluster(name: str = "alder", **fields: Any) -> Cluster:
    """What a plugin is given for `cluster_object(...)`."""
    return read_cluster(cluster_object(name, **fields))


def a_binding(name: str = "web", **fields: Any) -> Binding:
    """What a plugin is given for `binding_object(...)`."""
    return read_binding(binding_object(name, **fields))


def placement_of(obj: Mapping[str, Any]) -> dict[str, int]:
    """The replicas by cluster that are stored on a binding's manifest."""
    return dict(read_binding(obj).previous)


class Simulation(simulation.Simulation):
    """The whole scheduler, on a virtual clock. A binding is named by its key, such as `default/web`."""

    def __init__(self, profiles: Sequence[Profile], now: float = _NOW, **options: Any) -> None:
        self.faults: list[BaseException] = []
        """Every fault so far, including those that no binding's status can show."""
        super().__init__(profiles, now, **{"monitor": _FaultLog(self.faults), **options})

    def edit(self, kind: str, key: str, patch: Mapping[str, Any]) -> None:
        """Changes a stored object by a merge patch, so that a binding keeps its status."""
        stored = self.objects.get(kind, self.bindings)[key]
        unversioned = simulation.apply_patch(stored, {"metadata": {"generation": None}})
        self.apply(simulation.apply_patch(unversioned, patch))

    async def advance(self, seconds: float) -> None:
        """Moves the clock, and does what is then due and no more."""
        await self.settle(skip_waits=False)
        self.clock.advance(seconds)
        await self.settle(skip_waits=False)

    def placement(self, key: str = "default/web") -> dict[str, int]:
        return placement_of(self.bindings[key])

    def condition(self, key: str = "default/web") -> dict[str, Any]:
        """The Scheduled condition, or {} before the first decision."""
        conditions = self.bindings[key].get("status", {}).get("conditions", ())
        return next((condition for condition in conditions if condition["type"] == SCHEDULED), {})

    def plugin(self, name: str, scheduler_name: str = DEFAULT_SCHEDULER) -> Any:
        """The instance that a profile built."""
        return self.scheduler.frameworks[scheduler_name].plugins[name]


class Bench:
    """One plugin alone, with a real Handle on the given manifests. For tests that are not `async` themselves.

    `filter`, `room` and `score` run its steps up to that point, in either form. Call other methods on `plugin`.
    """

    def __init__(
        self, plugin: type, *objects: Object, args: Mapping[str, Any] | None = None, now: float = _NOW
    ) -> None:
        self._name = getattr(plugin, "name", plugin.__name__)
        world = Simulation([Profile().with_plugin(_Idle).with_plugin(plugin, args=args)], now)
        world.apply(*objects)
        asyncio.run(world.scheduler.take_in())
        self._fleet = world.scheduler.handle.fleet
        self._framework = world.scheduler.frameworks[DEFAULT_SCHEDULER]
        self.plugin = world.plugin(self._name)
        self.state = CycleState()
        """As the last call left it."""

    def filter(self, binding: Binding) -> dict[str, Result]:
        """The result of each cluster that is refused."""
        self._prepare(binding)
        return dict(asyncio.run(self._framework.run_filter_plugins(self.state, binding, self._fleet)))

    def room(self, binding: Binding) -> dict[str, int]:
        """The limit of each cluster that has one."""
        self._prepare(binding)
        rows, self.state.feasible = np.arange(len(self._fleet)), np.ones(len(self._fleet), np.bool_)
        limits = asyncio.run(self._framework.run_room_plugins(self.state, binding, self._fleet, rows))
        named = zip(self._fleet.names, limits[self._name].tolist(), strict=True) if self._name in limits else ()
        return {name: limit for name, limit in named if limit < UNLIMITED}

    def score(self, binding: Binding) -> dict[str, int]:
        """The normalised score of each cluster that passes the plugin's own filter, or {} if it has no say."""
        self._prepare(binding)
        attempt = asyncio.run(attempt_term(self._framework, self.state, binding, self._fleet, _first(binding), False))
        return {entry.name: entry.score for entry in attempt.scores.get(self._name, ())}

    def _prepare(self, binding: Binding) -> None:
        async def before_filter() -> None:
            for hook in self._framework.hooks["plan"]:
                await hook(self.state, binding)
            await self._framework.run_pre_filter_plugins(self.state, binding, self._fleet)

        self.state = CycleState()
        asyncio.run(before_filter())
        enter_term(self.state, binding, _first(binding))


class _Idle:
    """Fills the points that no profile may leave empty."""

    def sort_key(self, queued: QueuedBinding) -> int:
        return queued.arrival

    def assign(self, state: CycleState, binding: Binding, selected: Candidates, replicas: int) -> Targets:
        return {selected.names[0]: replicas}


class _FaultLog(Monitor):
    def __init__(self, faults: list[BaseException]) -> None:
        self._faults = faults

    def concluded(self, conclusion: Conclusion) -> None:
        if conclusion.fault:
            self._faults.append(conclusion.fault)

    def faulted(self, error: BaseException) -> None:
        self._faults.append(error)


def _first(binding: Binding) -> int | None:
    return 0 if binding.placement.cluster_affinities else None


def _object(kind: str, metadata: Mapping[str, Any], spec: Object, status: Mapping[str, Any] | None) -> Object:
    present = {name: value for name, value in metadata.items() if value}
    obj = {"apiVersion": api.KINDS[kind].api_version, "kind": kind, "metadata": present, "spec": spec}
    return obj | {"status": dict(status)} if status else obj
