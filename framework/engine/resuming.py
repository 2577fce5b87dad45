"""The order in which a scheduler that takes over looks at what it finds. It skips nothing, so a guess will do."""

from collections.abc import Iterable

from moorage.framework.engine.pacing import paced
from moorage.framework.fleet.fleet import Fleet
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.cluster import Cluster


async def resuming_order(bindings: Iterable[Binding], fleet: Fleet) -> Iterable[tuple[Binding, bool]]:
    """Oldest first, and those that look settled last. Each comes with whether its check is mere routine."""
    sound = {cluster.name for cluster in fleet if not _sheds_work(cluster)}
    judged = [(binding, _looks_settled(binding, sound)) async for binding in paced(bindings)]
    judged.sort(key=lambda pair: (pair[1], pair[0].created, pair[0].key))
    # A gang's members share one place in the queue, which has to serve for their real work too.
    return ((binding, settled and not binding.scheduling.gang) for binding, settled in judged)


def _looks_settled(binding: Binding, sound: set[str]) -> bool:
    record = binding.record
    return record.scheduled and record.observed_generation == binding.generation and sound.issuperset(record.clusters)


def _sheds_work(cluster: Cluster) -> bool:
    return cluster.deleting or any(taint.effect == "NoExecute" for taint in cluster.taints)
