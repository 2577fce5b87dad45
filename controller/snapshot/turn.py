"""Brings a simulation to the moment at which a binding is to be explained."""

from collections.abc import Callable

from moorage.framework import Reason, Record
from moorage.framework.host import Simulation, Update


async def at_its_turn(simulation: Simulation, key: str, on_step: Callable[[], None] | None = None) -> Record:
    """Just before the turn that settles the binding, and returns what it settled on.

    That need not be its first turn: it may have waited for a dependency, or for room. So the whole simulation runs,
    and the writes from that turn on are taken back.
    """
    writes: list[Update] = []
    await simulation.settle(on_step=on_step, on_write=writes.append)
    settled = simulation.scheduler.handle.bindings[key].record
    own = [index for index, update in enumerate(writes) if update.binding.key == key and _matters(update)]
    # Before that write, a victim still had its room.
    if own and settled.reason != Reason.PREEMPTED:
        for update in reversed(writes[own[-1] :]):
            simulation.scheduler.put_binding(update.binding)
        await simulation.take_in()
    return settled


def _matters(update: Update) -> bool:
    """Not a write that only tidies a plugin's notes."""
    old, new = update.binding.record, update.record
    return (old.clusters, old.reason, old.message) != (new.clusters, new.reason, new.message)
