"""Stands in for whatever delivers workloads to the members, and records how many of their pods are ready."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, NotFound
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import POD, RESOURCE_BINDING, Json, Resource, object_key
from moorage.controller.local.background import Background
from moorage.controller.local.control_plane import ControlPlane

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 0.1


@dataclass
class Delivery:
    """One binding's workload."""

    manifest: Callable[[int], Json]
    """For a member that is to run this many replicas. Its pods are found by the labels of its template."""
    history: list[dict[str, int]] = field(default_factory=list)
    """Each different set of shares that was asked of the members, in order."""
    delivered: dict[str, Json] = field(default_factory=dict)
    ready: dict[str, int] = field(default_factory=dict)
    """By member. The pods of one that cannot be reached are taken to run on."""
    lowest_ready: int | None = None
    """The lowest total since all replicas were first ready. None until then."""

    def note_ready(self, replicas: int | None) -> None:
        total = sum(self.ready.values())
        if self.lowest_ready is not None:
            self.lowest_ready = min(self.lowest_ready, total)
        elif replicas and total >= replicas:
            self.lowest_ready = total


class Pipeline(Background):
    """For the length of a `with` block, each member runs its share in `status.clusters` plus `status.leaving`."""

    def __init__(self, hub: ControlPlane, members: Mapping[str, ControlPlane]) -> None:
        self.deliveries: dict[str, Delivery] = {}
        """By the binding's `namespace/name`. Other bindings are ignored."""
        self._hub, self._members = hub, members
        self._retries = Retries(log)

    async def _run(self) -> None:
        async with AsyncExitStack() as stack:
            hub, *members = [
                await stack.enter_async_context(await Client.open(Source(plane.kubeconfig)))
                for plane in (self._hub, *self._members.values())
            ]
            while not self._stopping.is_set():
                try:
                    await self._deliver_all(hub, dict(zip(self._members, members, strict=True)))
                except ApiError as error:
                    self._retries.failed(error)
                await asyncio.sleep(_PERIOD_SECONDS)

    async def _deliver_all(self, hub: Client, members: Mapping[str, Client]) -> None:
        bindings = {object_key(binding): binding for binding in await hub.list(RESOURCE_BINDING)}
        pods = {}
        for name, member in members.items():
            try:
                pods[name] = await member.list(POD, fieldSelector="status.phase=Running")
            except ApiError as error:
                self._retries.failed(error)
        for key, delivery in [*self.deliveries.items()]:
            binding = bindings.get(key, {})
            shares, replicas = _shares(binding), binding.get("spec", {}).get("replicas")
            if shares != (delivery.history[-1] if delivery.history else {}):
                delivery.history.append(shares)
            delivery.ready |= {name: _count_ready(delivery.manifest(0), found) for name, found in pods.items()}
            delivery.note_ready(replicas)
            for name in pods:
                try:
                    await _deliver(delivery, name, members[name], shares.get(name))
                except ApiError as error:
                    self._retries.failed(error)
            delivery.note_ready(replicas)


async def _deliver(delivery: Delivery, name: str, member: Client, share: int | None) -> None:
    old, new = delivery.delivered.get(name), None if share is None else delivery.manifest(share)
    if new and new != old:
        resource, meta = _resource(new), new["metadata"]
        delivery.delivered[name] = _name_of(new)
        try:
            await member.patch(resource, meta["name"], new, meta["namespace"])
        except NotFound:
            await member.create(resource, new)
        delivery.delivered[name] = new
    elif old and not new:
        path = _resource(old).path(old["metadata"]["namespace"], old["metadata"]["name"])
        delivery.delivered[name] = _name_of(old)
        with suppress(NotFound):
            await member.request("DELETE", path, query={"propagationPolicy": "Background"})
        del delivery.delivered[name]
    # Pods that are told to go count as gone, so that no dip can fall between two looks.
    delivery.ready[name] = min(delivery.ready[name], share or 0)


def _name_of(manifest: Json) -> Json:
    """All that is known of an object after a request that failed, as it may still have taken effect."""
    return {key: manifest[key] for key in ("apiVersion", "kind", "metadata")}


def _shares(binding: Json) -> dict[str, int]:
    status, shares = binding.get("status", {}), dict[str, int]()
    for entry in (*status.get("clusters", ()), *status.get("leaving", ())):
        shares[entry["name"]] = shares.get(entry["name"], 0) + entry.get("replicas", 0)
    return shares


def _count_ready(manifest: Json, pods: list[Json]) -> int:
    namespace, labels = manifest["metadata"]["namespace"], manifest["spec"]["template"]["metadata"]["labels"]
    return sum(
        is_ready(pod)
        for pod in pods
        if (meta := pod["metadata"])["namespace"] == namespace and labels.items() <= meta.get("labels", {}).items()
    )


def is_ready(pod: Json) -> bool:
    conditions = ((each["type"], each["status"]) for each in pod["status"].get("conditions", ()))
    return "deletionTimestamp" not in pod["metadata"] and ("Ready", "True") in conditions


def _resource(manifest: Json) -> Resource:
    group, _, version = manifest["apiVersion"].rpartition("/")
    return Resource(group, version, f"{manifest['kind'].lower()}s", manifest["kind"], True)
