"""The scheduler's objects at one moment, from a server or from files, and a simulation that starts from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import orjson

from moorage.controller.config.loader import Configuration
from moorage.controller.errors import UserError
from moorage.controller.kube import resources
from moorage.controller.kube.resources import Json, object_key
from moorage.controller.manifests.objects import Manifests, read_manifests
from moorage.controller.modes.mode import KARMADA, STANDALONE, Mode
from moorage.controller.snapshot.overlay import laid_over
from moorage.controller.workloads.binder import Binder
from moorage.framework import Binding, ConfigError, api
from moorage.framework.host import APPLIED_PLACEMENT, Monitor, Simulation, read_own_kind

if TYPE_CHECKING:
    from moorage.controller.kube.client import Client

Note = Callable[[str], None]

_DEEPEST = 100
_BATCH = 1000


@dataclass(repr=False)
class Snapshot:
    clusters: list[Json] = field(default_factory=list)
    bindings: list[Json] = field(default_factory=list)
    policies: list[Json] = field(default_factory=list)
    queues: list[Json] = field(default_factory=list)
    mode: Mode = STANDALONE
    applied: frozenset[str] = frozenset()
    """The keys of the bindings that were laid over it, or made from workloads."""
    client: Client | None = None
    """That of the server that it was read from."""

    def accepts(self, binding: Binding) -> bool:
        """Whatever the user asks about is decided, even where the mode would leave it alone."""
        return binding.key in self.applied or self.mode.accepts(binding)

    def overlaid(self, top: Snapshot) -> Snapshot:
        """What would be stored after `kubectl apply` of the other's objects."""
        return replace(
            self,
            clusters=laid_over(self.clusters, top.clusters),
            bindings=laid_over(self.bindings, top.bindings),
            policies=laid_over(self.policies, top.policies),
            queues=laid_over(self.queues, top.queues),
            applied=self.applied | set(map(object_key, top.bindings)),
        )

    def simulation(
        self,
        configuration: Configuration,
        now: float,
        note: Note,
        *,
        monitor: Monitor | None = None,
        consume: bool = False,
    ) -> Simulation:
        """Loaded, and not started. `note` is told of what cannot be read.

        With `consume`, `bindings` is emptied on the way, so that a large input is not held twice.
        """
        settings = replace(configuration.settings, dry_run=True, retry_faults=False, accepts=self.accepts)
        try:
            simulation = Simulation(
                configuration.profiles,
                now,
                settings=settings,
                monitor=monitor,
                read_binding=self.mode.read_binding,
                read_cluster=self.mode.read_cluster,
            )
        except ConfigError as error:
            raise UserError(str(error)) from None
        bindings = _drained(self.bindings) if consume else self.bindings
        simulation.load(_readable(chain(self.policies, self.queues), note))
        simulation.load(map(_with_generation, chain(self.clusters, bindings)))
        for name, cluster in simulation.clusters.items():
            if cluster.problem:
                note(f"Cluster {name} is invalid, so it keeps what it has and gets nothing new: {cluster.problem}")
        return simulation


def read_files(paths: Sequence[str], note: Note, mode: Mode | None = None, preset: str | None = None) -> Snapshot:
    return from_manifests(read_manifests(paths, note), note, mode, preset)


def from_manifests(found: Manifests, note: Note, mode: Mode | None, preset: str | None) -> Snapshot:
    """With the bindings that `bind` would make. It uses `found` up."""
    mode = mode or STANDALONE
    made = Binder(note, like_karmada=(preset or mode.preset) == "karmada").bind(found)
    found.others.clear()
    found.bindings += made
    return Snapshot(
        found.clusters, found.bindings, found.policies, found.queues, mode, frozenset(map(object_key, made))
    )


def suggest_mode(files: Snapshot, asked: Mode | None, note: Note) -> None:
    if asked is None and any(
        APPLIED_PLACEMENT in (obj["metadata"].get("annotations") or ()) and "clusters" not in obj.get("status", ())
        for obj in files.bindings
    ):
        note("Karmada has placed these bindings. To take the same ones and count room as it does, add --mode karmada")


async def read_live(client: Client, mode: Mode | None = None) -> Snapshot:
    """Sends nothing but GETs. Each kind is one consistent list. With no `mode`, the server is asked for it."""
    # Imported here so that work on files does not pay for the HTTP client.
    from moorage.controller.kube.discovery import serves
    from moorage.controller.modes.detection import find_mode

    async def listed(resource: resources.Resource, *, optional: bool = False) -> list[Json]:
        if optional and not await serves(client, resource):
            return []
        return [_trimmed(obj) async for page in client.pages(resource) for obj in page["items"]]

    clusters = await listed(resources.CLUSTER)
    bindings = await listed(resources.RESOURCE_BINDING) + await listed(resources.CLUSTER_RESOURCE_BINDING)
    mode = mode or await find_mode(client)
    for obj in bindings if mode is KARMADA else ():
        # Left from a spell of running standalone, it would pass for a simulation's own result.
        (obj.get("status") or {}).pop("clusters", None)
    policies, queues = [await listed(kind, optional=True) for kind in (resources.SCHEDULING_POLICY, resources.QUEUE)]
    return Snapshot(clusters, bindings, policies, queues, mode, client=client)


def _trimmed(obj: Json) -> Json:
    obj["metadata"].pop("managedFields", None)
    try:
        orjson.dumps(obj)
    except orjson.JSONEncodeError:
        # A free-form field nests deeper than can be written out again. Nothing that deep is ever read.
        return dict(_cut(obj, _DEEPEST))
    return obj


def _cut(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, depth - 1) for key, item in value.items()} if depth else {}
    if isinstance(value, list):
        return [_cut(item, depth - 1) for item in value] if depth else []
    return value


def _drained[T](items: list[T]) -> Iterator[T]:
    """Freed one by one, each would leave holes among what is kept of the next. A batch frees whole pages."""
    while items:
        yield from items[:_BATCH]
        del items[:_BATCH]


def _with_generation(obj: Json) -> Json:
    return obj if "generation" in obj["metadata"] else obj | {"metadata": obj["metadata"] | {"generation": 1}}


def _readable(objects: Iterable[Json], note: Note) -> Iterator[Json]:
    for obj in objects:
        try:
            read_own_kind(api.KINDS[obj["kind"]].model, obj)
        except api.InvalidObject as error:
            note(f"{obj['kind']} {object_key(obj)} cannot be read, and is left out: {error}")
        else:
            yield obj
