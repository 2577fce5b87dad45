"""Says on each Cluster how it stands: whether it is closed, its report is stale, or the brake holds its work."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, NotFound, Withheld
from moorage.controller.kube.events import EventSender, Subject
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import CLUSTER, Json, timestamp
from moorage.controller.scheduler.heartbeats import Heartbeats
from moorage.framework import Cluster
from moorage.framework.host import STALE
from moorage.plugins.lib.tolerations import taint_text
from moorage.plugins.moves.outage import TAINTS, is_most_of, is_out
from moorage.plugins.operations.cordon import cordon_of

log = logging.getLogger(__name__)

BRAKED = "FailoverBraked"

_BRAKE_ON = "more than half of the fleet is out, so bindings fail over one at a time and preempt nobody"
_OUT, _SILENT, _CORDONED = "it is not Ready", "its report is stale", "it is cordoned"
_PERIOD = 0.5


@dataclass
class _Known:
    cluster: Cluster
    version: str
    conditions: list[Json]
    told_causes: frozenset[str]
    told_braked: bool


class Standing:
    def __init__(
        self,
        client: Client,
        events: EventSender,
        is_leading: Callable[[], bool],
        is_current: Callable[[], bool],
        *,
        owns: bool,
    ) -> None:
        """Unless it `owns` the Clusters' status, it only sends Events."""
        self.heartbeats = Heartbeats(client, self._collectors)
        self._client = client
        self._events = events
        self._is_leading = is_leading
        self._may_write: Callable[[], bool] = lambda: is_leading() and is_current()
        self._owns = owns
        self._known: dict[str, _Known] = {}
        self._out: set[str] = set()
        self._due: set[str] = set()
        self._fleet_wide: tuple[bool, dict[str, float]] | None = None
        self._marked: set[str] = set()
        self._retries = Retries(log)

    @property
    def brake_is_on(self) -> bool:
        return is_most_of(len(self._out), len(self._known))

    def put(self, obj: Json, cluster: Cluster) -> None:
        conditions = (obj.get("status") or {}).get("conditions") or []
        told = _causes(cluster), any(each.get("type") == BRAKED for each in conditions)
        if (old := self._known.get(cluster.name)) and old.cluster.uid == cluster.uid and self._is_leading():
            told = old.told_causes, old.told_braked
        self._known[cluster.name] = _Known(cluster, obj["metadata"]["resourceVersion"], conditions, *told)
        if is_out(cluster):
            self._out.add(cluster.name)
        else:
            self._out.discard(cluster.name)
        self._due.add(cluster.name)

    def remove(self, name: str) -> None:
        self._known.pop(name, None)
        for names in (self._out, self._due, self._marked):
            names.discard(name)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.heartbeats.run())
            while True:
                await asyncio.sleep(_PERIOD)
                if error := await self.catch_up():
                    await self._retries.wait_after(error)
                else:
                    self._retries.succeeded()

    async def catch_up(self) -> ApiError | None:
        """Returns the last failure that is worth another try."""
        if not self._may_write():
            self._fleet_wide = None
            return None
        if (fleet_wide := (self.brake_is_on, self.heartbeats.silent)) != self._fleet_wide:
            self._fleet_wide = fleet_wide
            self._due.update(self._known)
        due, self._due, failure = sorted(self._due), set(), None
        for known in filter(None, map(self._known.get, due)):
            self._tell(known)
            try:
                # After a conflict, the newer version makes it due again.
                with suppress(Conflict, NotFound):
                    await self._write(known)
            except ApiError as error:
                self._due.add(known.cluster.name)
                failure = failure if isinstance(error, Withheld) else error
        return failure

    def _collectors(self) -> set[str]:
        references = (known.cluster.spec.secret_ref for known in self._known.values() if self._owns)
        return {reference.namespace for reference in references if reference}

    def _is_braked(self, cluster: Cluster) -> bool:
        return self.brake_is_on and cluster.name in self._out

    def _tell(self, known: _Known) -> None:
        cluster = known.cluster
        subject = Subject(CLUSTER.api_version, CLUSTER.kind, None, cluster.name, cluster.uid)
        causes, braked = _causes(cluster), self._is_braked(cluster)
        if causes - known.told_causes:
            message = f"It gets no new work: {', '.join(sorted(causes))}."
            self._events.emit(subject, "ClusterClosed", message, warning=is_out(cluster))
        elif causes != known.told_causes and causes.isdisjoint((_OUT, _CORDONED)):
            but = f", though {', '.join(sorted(causes))}" if causes else ""
            self._events.emit(subject, "ClusterOpened", f"It takes work again{but}.")
        if braked and not known.told_braked:
            self._events.emit(subject, BRAKED, f"The brake is on: {_BRAKE_ON}.", warning=True)
        elif known.told_braked and not braked:
            self._events.emit(subject, "BrakeReleased", "The brake no longer holds its work.")
        known.told_causes, known.told_braked = causes, braked

    async def _write(self, known: _Known) -> None:
        if not self._owns:
            return
        cluster, now = known.cluster, timestamp(datetime.now(UTC))
        goes_stale, braked = self._goes_stale(cluster), self._is_braked(cluster)
        wanted = [each for each in known.conditions if braked or each.get("type") != BRAKED]
        if goes_stale:
            wanted = [_as_stale(each, now) if each.get("type") == "Ready" else each for each in wanted]
        if braked and not any(each.get("type") == BRAKED for each in wanted):
            why = {"reason": "MostClustersOut", "message": _BRAKE_ON}
            wanted.append({"type": BRAKED, "status": "True", **why, "lastTransitionTime": now})
        if wanted != known.conditions:
            patch = {"metadata": {"resourceVersion": known.version}, "status": {"conditions": wanted}}
            await self._client.patch(CLUSTER, cluster.name, patch, subresource="status", only_if=self._may_write)
            if goes_stale:
                self._marked.add(cluster.name)
                log.warning("Cluster %s gets nothing new: its collector has fallen silent", cluster.name)

    def _goes_stale(self, cluster: Cluster) -> bool:
        """Once for each silence. Whoever writes its condition after that is collecting without the Lease."""
        reference = cluster.spec.secret_ref
        since = self._fleet_wide[1].get(reference.namespace) if self._fleet_wide and reference else None
        if since is None:
            self._marked.discard(cluster.name)
            return False
        if cluster.stale or cluster.name in self._marked or not cluster.spec.api_endpoint:
            return False
        return cluster.ready_since is not None and cluster.ready_since < since


def _causes(cluster: Cluster) -> frozenset[str]:
    """Why it is closed. A member's condition and its NoSchedule taint come one after the other, and count as one."""
    causes = {_SILENT: cluster.stale, _OUT: is_out(cluster), _CORDONED: bool(cordon_of(cluster))}
    for taint in cluster.taints:
        if taint.effect == "NoExecute" or (taint.effect == "NoSchedule" and taint.key not in TAINTS):
            causes[f"it has the taint {taint_text(taint)}"] = True
    return frozenset(cause for cause, holds in causes.items() if holds)


def _as_stale(ready: Json, now: str) -> Json:
    """One that was not Ready keeps its status and its time, by which the collector adds NoExecute."""
    why = {"reason": STALE, "message": f"its collector has stopped renewing its Lease. Ready was {ready['status']}."}
    return ready | why | ({"status": "Unknown", "lastTransitionTime": now} if ready["status"] == "True" else {})
