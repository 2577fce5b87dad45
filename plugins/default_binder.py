"""Binds with nothing more than the stored decision."""

from moorage.framework import Binding, CycleState, Targets


class DefaultBinder:
    name = "DefaultBinder"

    def bind(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        """Once a binder has succeeded, the scheduler stores the decision."""
