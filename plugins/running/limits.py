"""What a cluster turned out to run of a binding, remembered in a note until that cluster changes."""

import json
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from moorage.framework import UNLIMITED, Binding, Cluster, Handle, api
from moorage.plugins.lib.demand import node_claims
from moorage.plugins.running.evidence import share_on

NOTE = "stuck"
"""`CLUSTER=MOST:ROOM:DIGEST ...`"""


class Limit(NamedTuple):
    most: int
    """The replicas that can run there."""
    room: int
    """It ends once the cluster's figures have room for this many in all."""
    digest: int
    """Of the cluster's nodes and the shape of the pods. It ends once either changes."""


def learnt(handle: Handle, binding: Binding, name: str, most: int, stuck: int) -> Limit:
    cluster = handle.fleet[name]
    # The pods that wait may be in the figures, and their going is no gain.
    room = max(most, _free_for(handle, binding, cluster) + max(share_on(binding, name), most + stuck))
    # Room that was there all along did not help, so it takes more than its usual ups and downs.
    margin = max(1 if cluster.node_source else stuck, (room - most) // 2)
    return Limit(most, room + margin, _digest(binding, cluster))


def holds(handle: Handle, binding: Binding, name: str, limit: Limit) -> bool:
    cluster, report, share = handle.fleet.get(name), binding.reports.get(name), share_on(binding, name)
    if cluster is None:
        return False
    if not cluster.ready:
        return True  # Its figures may be missing or old.
    runs_more = report and min(share, report.ready_replicas or 0) > limit.most
    has_grown = _free_for(handle, binding, cluster) + share >= limit.room
    return not (runs_more or has_grown) and limit.digest == _digest(binding, cluster)


def limits_of(binding: Binding) -> dict[str, Limit]:
    limits = {}
    for entry in binding.record.notes.get(NOTE, "").split():
        name, _, figures = entry.partition("=")
        numbers = [int(part) for part in figures.split(":") if part.isdecimal() and len(part) <= 10]
        if len(numbers) == len(Limit._fields):
            limits[name] = Limit(*numbers)
    return limits


def note_limits(notes: dict[str, str], limits: Mapping[str, Limit]) -> None:
    notes.pop(NOTE, None)
    if limits:
        notes[NOTE] = " ".join(f"{name}={':'.join(map(str, limit))}" for name, limit in sorted(limits.items()))


def _free_for(handle: Handle, binding: Binding, cluster: Cluster) -> int:
    """In replicas, and negative if more are asked of it than fit."""
    fits = (handle.fleet.spare_on(cluster, resource) // amount for resource, amount in binding.requests.items())
    return min([UNLIMITED, *fits])


def _digest(binding: Binding, cluster: Cluster) -> int:
    claims = [*filter(None, map(api.dump, node_claims(binding)))]
    return zlib.crc32(json.dumps([dict(binding.requests), claims], sort_keys=True).encode(), cluster.node_digest)
