"""Keeps bindings whose scheduling is suspended out of the queue."""

from moorage.framework import Binding, ClusterEvent, Result

SUSPENDED = Result.wait("spec.suspension.scheduling is true")


class Suspension:
    name = "Suspension"
    retry_on = ClusterEvent.NONE

    def pre_enqueue(self, binding: Binding) -> Result | None:
        suspension = binding.spec.suspension
        return SUSPENDED if suspension and suspension.scheduling else None
