"""What becomes of one cluster's item in a binding's `status.aggregatedStatus`."""

from enum import Enum, auto
from typing import NamedTuple

from moorage.controller.kube.resources import Json
from moorage.controller.members.workloads import Found, has_finished
from moorage.controller.nodes.records import Workload

_MOST_NODE_NAMES = 2000
_RUN = "finishedRun"
_VERSION = "clusterVersion"
_STALE = "the member cannot be read"


class Unseen(Enum):
    PENDING = auto()
    """Not looked for yet."""
    MISSING = auto()
    """The member's current list does not have it."""
    STALE = auto()
    """The member has failed for longer than its grace time."""
    REFUSED = auto()
    """The collector does not report on it: for lack of rights, or as its kind is not watched and it has no pods."""


Sight = Found | Unseen


class Subject(NamedTuple):
    """What a binding is for."""

    workload: Workload | None
    uid: str
    """`spec.resource.uid`: that of the template, not of its copy in a member."""


def is_ours(item: Json | None) -> bool:
    return "unschedulable" in _status(item)


def revised(old: Json | None, subject: Subject, sight: Sight, ending: Found | None, *, placed: bool) -> Json | None:
    """The item, but for its cluster's name, or None for none. `ending` is the finished run that was seen last."""
    if sight is Unseen.MISSING and not placed:
        return None
    if not subject.workload:
        return None if is_ours(old) else old
    kind, name = subject.workload.kind, f"{subject.workload.namespace}/{subject.workload.name}"
    run = stated if isinstance(stated := _status(old).get(_RUN), dict) else {}
    if run and run.get("name") != name:
        old, run = None, {}
    outdated = bool(subject.uid) and run.get("resourceUID") not in (None, "", subject.uid)
    this_run = {"name": name, "resourceUID": subject.uid or run.get("resourceUID", "")}

    found = ending or sight
    if isinstance(found, Found) and not (outdated and found.uid == run.get("uid")):
        stamp = {_RUN: this_run | {"uid": found.uid}} if found.finished else {}
        health = "Healthy" if found.healthy else "Unhealthy"
        return {"applied": True, "health": health, "status": {"unschedulable": [], **found.status, **stamp}}
    if outdated:
        # The stamp stays, so that the earlier run is not taken for the new one while it lingers in the member.
        return _not_applied(f"only an earlier {kind} {name} has been seen", {_RUN: run})
    if old and has_finished(kind, _status(old)) and (sight is Unseen.MISSING or is_ours(old)):
        return old | {"status": _status(old) | {"unschedulable": [], _RUN: run | this_run}}
    if sight is Unseen.MISSING:
        return _not_applied(f"{kind} {name} was not found", {})
    if not old or not is_ours(old) or sight is Unseen.PENDING:
        return old
    return _stale(old) if sight is Unseen.STALE else None


def within_limits(items: list[Json]) -> list[Json]:
    """Node names alone could make a binding on many clusters too large for anyone to write, the scheduler too."""
    share = _MOST_NODE_NAMES // max(1, len(items))
    return [
        _without("nodes", item) if is_ours(item) and len(_status(item).get("nodes", ())) > share else item
        for item in items
    ]


def dated(item: Json, old: Json | None, cluster_version: str) -> Json:
    """One that says the same keeps its version, or each change of the Cluster would rewrite all of its bindings."""
    if old and item in (old, _without(_VERSION, old)):
        return old
    is_news = cluster_version and item.get("applied") and _VERSION not in _status(item)
    return item | {"status": _status(item) | {_VERSION: cluster_version}} if is_news else item


def _without(field: str, item: Json) -> Json:
    return item | {"status": {name: value for name, value in _status(item).items() if name != field}}


def _not_applied(message: str, status: Json) -> Json:
    return {"applied": False, "appliedMessage": message, "health": "Unknown", "status": {"unschedulable": [], **status}}


def _stale(item: Json) -> Json:
    """The last counts stay. Waiting pods do not: they may have started since, and would be moved as stuck."""
    status = _status(item) | {"unschedulable": [], "cause": _STALE}
    return item | {"health": "Unknown", "status": status} | ({} if item.get("applied") else {"appliedMessage": _STALE})


def _status(item: Json | None) -> Json:
    return (item and item.get("status")) or {}
