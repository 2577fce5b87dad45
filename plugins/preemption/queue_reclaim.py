"""Takes a queue's guarantee back from the queues that borrowed it, whatever the priorities."""

from moorage.framework import Binding, CycleState, Targets
from moorage.plugins.lib.keys import COMPANIONS
from moorage.plugins.lib.shares import least_use, queue_of, times, units_in
from moorage.plugins.preemption.preemptor import Preemptor


class QueueReclaim(Preemptor):
    name = "QueueReclaim"
    # Or a guarantee would be worth nothing once a gang had borrowed it.
    takes_whole_gangs = True

    def _asks(self, binding: Binding) -> bool:
        return bool(binding.scheduling.queue)

    def _is_entitled(self, state: CycleState, binding: Binding, targets: Targets | None) -> bool:
        """Only for work that ends up within the guarantee, so that it cannot be reclaimed in its turn."""
        own = least_use(binding) if targets is None else times(binding.requests, units_in(binding, targets))
        return self._shares.is_guaranteed(binding, [own, state.get(COMPANIONS, {})])

    def _outranks(self, binding: Binding, other: Binding) -> bool:
        return queue_of(other) not in (None, queue_of(binding))
