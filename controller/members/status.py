"""Writes what was seen of a member to its Cluster: only what changed, and only onto the version that was read."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from moorage.controller.kube.client import Client
from moorage.controller.kube.discovery import serves_status_field
from moorage.controller.kube.errors import ApiError
from moorage.controller.kube.patches import difference
from moorage.controller.kube.resources import CLUSTER, Json, timestamp
from moorage.controller.members.health import NOTE, Health, condition_of, with_note, with_ready, with_taints

log = logging.getLogger(__name__)


class StatusWriter:
    def __init__(self, hub: Client, may_write: Callable[[], bool], recheck_after: float, evict_delay: float) -> None:
        self.version = ""
        """A version of the Cluster that has the figures last reported."""
        self._hub = hub
        self._may_write = may_write
        self._recheck_after = recheck_after
        self._evict_delay = evict_delay
        self._recheck_at = 0.0
        self._pruned: set[str] = set()  # the fields that an older CRD drops, which are no reason to write

    async def report(self, cluster: Json, health: Health, figures: Json, note: Health | None) -> None:
        """Status fields that are not in `figures` stay as they are. Raises Conflict if the Cluster has changed."""
        name, status = cluster["metadata"]["name"], cluster.get("status") or {}
        now, before = timestamp(datetime.now(UTC)), status.get("conditions", [])
        conditions = with_note(with_ready(before, health, now), note, now)
        wanted = figures | {"conditions": conditions}
        changes = difference({key: status[key] for key in wanted if key in status}, wanted)
        await self._recheck()
        if changes.keys() - self._pruned:
            cluster = await self._patch(cluster, "status", status=changes)
            self._note_pruned(name, {key for key in wanted if wanted[key] and key not in cluster.get("status", {})})
            if condition_of(conditions, "Ready") != condition_of(before, "Ready"):
                log.info("Cluster %s is Ready=%s: %s", name, health.status, health.message)
            if note and condition_of(conditions, NOTE) != condition_of(before, NOTE):
                log.info("Cluster %s: %s", name, note.message)
        self.version = cluster["metadata"]["resourceVersion"]
        taints = cluster["spec"].get("taints") or []
        wanted_taints = with_taints(taints, condition_of(conditions, "Ready"), self._evict_delay, datetime.now(UTC))
        if wanted_taints != taints:
            await self._patch(cluster, "", spec={"taints": wanted_taints or None})

    async def _patch(self, cluster: Json, subresource: str, **changes: Json) -> Json:
        meta = cluster["metadata"]
        patch = {"metadata": {"resourceVersion": meta["resourceVersion"]}, **changes}
        return await self._hub.patch(CLUSTER, meta["name"], patch, subresource=subresource, only_if=self._may_write)

    def _note_pruned(self, name: str, fields: set[str]) -> None:
        for field in sorted(fields - self._pruned):
            log.warning("Cluster %s: the hub drops status.%s. Apply the CRDs that `moorage crds` prints.", name, field)
        self._pruned |= fields

    async def _recheck(self) -> None:
        if self._pruned and time.monotonic() >= self._recheck_at:
            self._recheck_at = time.monotonic() + self._recheck_after
            with suppress(ApiError):
                self._pruned -= {
                    field for field in self._pruned if await serves_status_field(self._hub, CLUSTER, field)
                }
