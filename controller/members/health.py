"""Turns attempts to reach a member into its Ready condition and taints.

Only a member that is *down* loses its work. One that answers but cannot be read, say because our token has expired,
is probably running its workloads well: it only stops receiving new ones.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from moorage.controller.kube.resources import Json, timestamp
from moorage.framework.host import LISTING_REASON

NOT_READY = "cluster.karmada.io/not-ready"
UNREACHABLE = "cluster.karmada.io/unreachable"
NOTE = "WorkloadsReported"

# As in Karmada, the first key goes with Ready=False and the second with Ready=Unknown.
_TAINTS = {
    "True": (),
    "False": ((NOT_READY, "NoSchedule"), (NOT_READY, "NoExecute")),
    "Unknown": ((UNREACHABLE, "NoSchedule"),),
}
_OURS = {taint for taints in _TAINTS.values() for taint in taints}


class Health(NamedTuple):
    status: str
    reason: str
    message: str


HEALTHY = Health("True", "ClusterReady", "the member answers, and its figures are current")
REPORTING = Health("True", "Reported", "its workloads are reported on")
LISTING = Health("Unknown", LISTING_REASON, "its workloads are about to be reported on")


def unreachable(message: str) -> Health:
    return Health("False", "ClusterNotReachable", message)


def unhealthy(message: str) -> Health:
    return Health("False", "ClusterNotReady", message)


def unreadable(message: str) -> Health:
    return Health("Unknown", "StatusCollectionFailed", message)


def not_reporting(reason: str, message: str) -> Health:
    return Health("False", reason, message)


class Grace:
    """Holds bad news back until it has lasted. Good news passes at once."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._failing_since: float | None = None
        self._down_since: float | None = None

    def judge(self, seen: Health, now: float) -> Health | None:
        """What to report, or None to leave the Cluster as it is."""
        if seen.status == "True":
            self.forget()
            return seen
        if seen.status != "False":
            if self._lasted(self._down_since, now):
                self.forget()  # It is coming back: give it time to be read.
            self._down_since = None
        elif self._down_since is None:
            self._down_since = now
        if self._failing_since is None:
            self._failing_since = now
        if self._lasted(self._down_since, now):
            return seen
        return unreadable(seen.message) if self._lasted(self._failing_since, now) else None

    def forget(self) -> None:
        self._failing_since = self._down_since = None

    def _lasted(self, since: float | None, now: float) -> bool:
        return since is not None and now - since >= self._seconds


def with_ready(conditions: list[Json], health: Health, now: str) -> list[Json]:
    return _with_condition(conditions, "Ready", health, now)


def with_note(conditions: list[Json], note: Health | None, now: str) -> list[Json]:
    """None leaves it as it is."""
    return _with_condition(conditions, NOTE, note, now) if note else conditions


def _with_condition(conditions: list[Json], kind: str, health: Health, now: str) -> list[Json]:
    """An error's wording varies, so a new message alone changes nothing."""
    old = condition_of(conditions, kind)
    if (old.get("status"), old.get("reason")) == (health.status, health.reason) and "lastTransitionTime" in old:
        return conditions
    since = old.get("lastTransitionTime", now) if old.get("status") == health.status else now
    new = {"type": kind, **health._asdict(), "message": health.message[:1024], "lastTransitionTime": since}
    return [new if condition is old else condition for condition in conditions] if old else [*conditions, new]


def condition_of(conditions: list[Json], kind: str) -> Json:
    return next((condition for condition in conditions if condition["type"] == kind), {})


def with_taints(taints: list[Json], ready: Json, evict_delay: float, now: datetime) -> list[Json]:
    """The taints with ours in step with the condition. NoExecute follows it after `evict_delay` seconds.

    They are timed and dated by the condition, so that neither a new collector nor putting one back restarts a clock.
    """
    wanted = _TAINTS[ready["status"]]
    kept = [taint for taint in taints if _identity(taint) in wanted or _identity(taint) not in _OURS]
    present = set(map(_identity, kept))
    since = datetime.fromisoformat(ready["lastTransitionTime"])
    for key, effect in wanted:
        delay = evict_delay if effect == "NoExecute" else 0
        if (key, effect) not in present and delay <= max(0, (now - since).total_seconds()):
            kept.append({"key": key, "effect": effect, "timeAdded": timestamp(since + timedelta(seconds=delay))})
    return kept


def _identity(taint: Json) -> tuple[str, str]:
    return taint["key"], taint["effect"]
