"""Machine-readable output."""

from collections.abc import Iterable
from typing import BinaryIO

from moorage.controller.commands.simulate.failures import Failure
from moorage.controller.kube.resources import Json
from moorage.controller.manifests.writing import LIST, write_listing


def write_bindings(out: BinaryIO, form: str, bindings: Iterable[Json]) -> None:
    write_listing(out, form, LIST, "items", bindings)


def write_failures(out: BinaryIO, form: str, kind: str, failures: Iterable[Failure]) -> None:
    write_listing(out, form, {"eachFailure": kind}, "failures", map(_failure_json, failures))


def _failure_json(failure: Failure) -> Json:
    return {
        "name": failure.name,
        "survived": not failure.broken,
        "movedBindings": failure.moved,
        "lostReplicas": failure.replicas_lost,
        **({"leaveStateBehind": failure.leave_state} if failure.leave_state else {}),
        "unplaced": [
            {"binding": u.binding.key, "reason": u.reason, "message": u.message, "unplacedReplicas": u.missing}
            for u in failure.broken
        ],
    }
