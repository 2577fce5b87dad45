"""What Karmada's graceful eviction leaves running."""

from moorage.framework import Binding, Fleet, Ints, Usage, api

_AT_ONCE = ("Directly", "Immediately")


def keeps_old_copy(task: api.GracefulEvictionTask) -> bool:
    return task.purge_mode not in _AT_ONCE


def old_copies(binding: Binding, fleet: Fleet) -> Ints | None:
    """Replicas that are evicted but still run, and are in their cluster's figures. A return needs no room for them."""
    tasks = binding.spec.graceful_eviction_tasks
    if not tasks or (binding.record.requests and binding.record.requests != binding.requests):
        return None
    counts = {
        task.from_cluster: binding.units(max(0, task.replicas))
        for task in tasks
        if keeps_old_copy(task) and task.from_cluster not in binding.previous
    }
    reported = {name: n for name, n in counts.items() if name in fleet and fleet[name].usage is Usage.REPORTED}
    return fleet.spread_out(reported) if reported else None
