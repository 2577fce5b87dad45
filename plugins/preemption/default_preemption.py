"""Makes room for a binding with `preemptionPolicy: PreemptLowerPriority` at the cost of lower priorities."""

from moorage.framework import Binding, CycleState, Targets
from moorage.plugins.lib.preemption_rules import has_pod_selector, may_preempt
from moorage.plugins.preemption.preemptor import Preemptor


class DefaultPreemption(Preemptor):
    name = "DefaultPreemption"

    def _asks(self, binding: Binding) -> bool:
        return may_preempt(binding)

    def _is_entitled(self, state: CycleState, binding: Binding, targets: Targets | None) -> bool:
        return True

    def _outranks(self, binding: Binding, other: Binding) -> bool:
        is_in_scope = bool(binding.scheduling.preemption_policy) or _is_in_karmadas_scope(binding, other)
        return is_in_scope and self._shares.priority(other) < binding.priority


def _is_in_karmadas_scope(preemptor: Binding, victim: Binding) -> bool:
    """Limits `schedulePriority.preemptionPolicy`, which a PriorityClass sets by default.

    Karmada evicts only what has a pod selector, and gives one only to a Deployment unless an interpreter adds more.
    """
    has_selector = has_pod_selector(victim) or victim.spec.resource.kind == "Deployment"
    return victim.namespace == preemptor.namespace and has_selector
