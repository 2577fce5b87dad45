"""Leader election on a Lease, by client-go's rules, so that karmada-scheduler can be one of the candidates.

No wall clock is compared. A candidate takes a Lease that it has seen unchanged for the Lease's whole duration. The
leader stops writing `renew_deadline` after it *sent* its last good renewal, which is always earlier. A leader that
lapses becomes a candidate again, with its caches still warm.
"""

import asyncio
import functools
import logging
import math
import socket
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from moorage.controller.errors import UserError
from moorage.controller.kube.client import Client
from moorage.controller.kube.errors import ApiError, Conflict, Forbidden, NotFound
from moorage.controller.kube.pacing import Retries
from moorage.controller.kube.resources import LEASE, Json

log = logging.getLogger(__name__)

COLLECTOR_LEASE = "moorage-collector"

if sys.platform == "linux":
    # Unlike the plain monotonic clock, this one runs on while the machine is suspended.
    _clock: Callable[[], float] = functools.partial(time.clock_gettime, time.CLOCK_BOOTTIME)
else:
    _clock = time.monotonic


@dataclass(frozen=True)
class Timings:
    lease_duration: float = 15.0
    renew_deadline: float = 10.0
    retry_period: float = 2.0

    def __post_init__(self) -> None:
        if not self.lease_duration > self.renew_deadline > self.retry_period > 0:
            raise UserError(
                f"leader election: the lease duration ({self.lease_duration:g}s) must be longer than the renew deadline"
                f" ({self.renew_deadline:g}s), and that longer than the retry period ({self.retry_period:g}s),"
                " which must be above zero."
            )


class Elector:
    def __init__(
        self,
        client: Client,
        namespace: str,
        name: str,
        timings: Timings | None = None,
        *,
        on_change: Callable[[bool], None] = lambda leading: None,
        clock: Callable[[], float] = _clock,
    ) -> None:
        """`on_change` hears of every gain and loss. After a gain, assume that someone else has led in between."""
        self.identity = f"{socket.gethostname()}_{uuid.uuid4()}"
        self.leading = asyncio.Event()
        """For waiting. It can lag behind a loss: ask `may_write` before each write."""
        self.refused = False
        """Whether the server's last word was that we may have no Lease, for lack of a right or of the namespace."""
        self._client = client
        self._namespace = namespace
        self._name = name
        self._timings = timings or Timings()
        self._on_change = on_change
        self._clock = clock
        self._retries = Retries(log)
        self._lease: Json = {"spec": {}}  # as last seen
        self._changed_at = -math.inf
        self._write_until = -math.inf
        self._released = False
        self._turn = asyncio.Lock()

    @property
    def may_write(self) -> bool:
        """Reads the clock, so it is already false when a stopped process wakes up too late."""
        return self._clock() < self._write_until

    @property
    def holder(self) -> str:
        """Who held the Lease when it was last seen; empty if nobody did."""
        return self._lease["spec"].get("holderIdentity") or ""

    @property
    def problem(self) -> str | None:
        return self._retries.problem

    async def run(self) -> None:
        """Campaigns and renews until cancelled or released."""
        while not self._released:
            await self.step()
            left = self._write_until - self._clock()
            await asyncio.sleep(min(self._timings.retry_period, left) if left > 0 else self._timings.retry_period)

    async def step(self) -> None:
        """One attempt to take or renew the Lease."""
        async with self._turn:
            if self._released:
                return
            self._announce()
            sent = self._clock()
            try:
                held = await self._renew() or await self._acquire()
            except Conflict:
                held = self.refused = False  # Another candidate was quicker.
            except ApiError as error:
                held = False
                self.refused |= isinstance(error, Forbidden | NotFound)
                self._retries.failed(error)
            else:
                self.refused = False
                self._retries.succeeded()
            self._announce()  # A lapse during the call is reported even if the call succeeded.
            if held and not self._released:
                self._write_until = sent + self._timings.renew_deadline
                self._announce()

    async def release(self) -> None:
        """Ends the campaign and frees the Lease for the next candidate. Call it once no write is in flight."""
        self._released = True
        self._write_until = -math.inf
        self._announce()
        try:
            async with asyncio.timeout(self._timings.renew_deadline / 2), self._turn:
                if self.holder == self.identity:
                    await self._read()  # A renewal may have been cut off after it took effect.
                if self.holder == self.identity:
                    await self._write("PUT", {"holderIdentity": "", "leaseDurationSeconds": 1})
        except (ApiError, TimeoutError) as error:
            log.warning("The Lease was not released, and will run out by itself: %s", str(error) or "no answer")

    async def _renew(self) -> bool:
        if not self.may_write:
            return False
        try:
            await self._write("PUT", self._claim())
        except Conflict, NotFound:
            return False
        return True

    async def _acquire(self) -> bool:
        try:
            await self._read()
            method = "PUT"
        except NotFound:
            # Whoever held a deleted Lease may still be writing, so its time is waited out too.
            self._lease["metadata"] = {"name": self._name, "namespace": self._namespace}
            method = "POST"
        if self.holder not in ("", self.identity):
            self._write_until = -math.inf
            if self._clock() < self._changed_at + (self._lease["spec"].get("leaseDurationSeconds") or 0):
                return False
        await self._write(method, self._claim())
        return True

    def _claim(self) -> Json:
        claim = {"holderIdentity": self.identity, "leaseDurationSeconds": math.ceil(self._timings.lease_duration)}
        if self.holder != self.identity:
            transitions = self._lease["spec"].get("leaseTransitions", -1) + 1
            claim |= {"acquireTime": _micro_time(), "leaseTransitions": transitions}
        return claim

    async def _read(self) -> None:
        await self._call("GET", "get", None)

    async def _write(self, method: str, changes: Json) -> None:
        spec = self._lease["spec"] | changes | {"renewTime": _micro_time()}
        lease = self._lease | {"apiVersion": LEASE.api_version, "kind": LEASE.kind, "spec": spec}
        await self._call(method, "create" if method == "POST" else "update", lease)

    async def _call(self, method: str, verb: str, body: Json | None) -> None:
        lease = await self._client.request(
            method,
            LEASE.path(self._namespace, None if method == "POST" else self._name),
            f"{verb} {LEASE} in namespace {self._namespace}",
            body=body,
            # Half, so that one hung connection leaves time for another try.
            timeout=self._timings.renew_deadline / 2,
            throttle=False,
        )
        if lease.setdefault("spec", {}) != self._lease["spec"]:
            self._changed_at = self._clock()
        self._lease = lease

    def _announce(self) -> None:
        leading = self.may_write
        if leading == self.leading.is_set():
            return
        if leading:
            self.leading.set()
        else:
            self.leading.clear()
        log.info("%s Lease %s/%s", "Leading, with" if leading else "No longer holding", self._namespace, self._name)
        self._on_change(leading)


def _micro_time() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
