"""The SchedulingPolicies in force, and the bindings that a change to them concerns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from moorage.framework import api
from moorage.framework.engine.pacing import paced
from moorage.framework.engine.policy_index import BindingsByFact, Fact, SelectorTable, conditions_of
from moorage.framework.fleet.columns import Ints
from moorage.framework.objects.binding import Binding
from moorage.framework.objects.policies import FIELDS, Policy, laid_over


class _Namespace:
    def __init__(self) -> None:
        self.bindings = BindingsByFact()
        self.slots: dict[str, int] = {}
        self.table: SelectorTable[Policy] = SelectorTable()
        self._setters: list[Ints] = []
        """For each field that any policy sets, the slots of those that do, in order of precedence."""

    def rank(self) -> None:
        ranked = sorted(self.slots.values(), key=lambda slot: self.table[slot].precedence)
        setters: dict[str, list[int]] = {field: [] for field in FIELDS}
        for slot in ranked:
            for field in self.table[slot].fields:
                setters[field].append(slot)
        self._setters = [np.array(slots) for slots in setters.values() if slots]

    def speaking_for(self, binding: Binding) -> list[Policy]:
        """Those that are the first to select the binding and set some field, in order of precedence."""
        selected = self.table.selecting(binding)
        firsts = {slots.item(selected[slots].argmax()) for slots in self._setters}
        return sorted((self.table[slot] for slot in firsts if selected[slot]), key=lambda policy: policy.precedence)


class Policies:
    def __init__(self, bindings: Mapping[str, Binding]) -> None:
        """Tell `refile` of each change to `bindings`."""
        self._bindings = bindings
        self._keys_in: dict[str, dict[str, None]] = {}
        self._known: dict[tuple[str, str], api.SchedulingPolicy] = {}
        self._namespaces: dict[str, _Namespace] = {}  # only those with a policy

    def applied_to(self, binding: Binding) -> Binding:
        namespace = self._namespaces.get(binding.namespace)
        return laid_over(binding, namespace.speaking_for(binding) if namespace else ())

    def refile(self, old: Binding | None, new: Binding | None) -> None:
        binding = new or old
        assert binding is not None
        if old is None:
            self._keys_in.setdefault(binding.namespace, {})[binding.key] = None
        elif new is None:
            del self._keys_in[binding.namespace][binding.key]
            if not self._keys_in[binding.namespace]:
                del self._keys_in[binding.namespace]
        if namespace := self._namespaces.get(binding.namespace):
            if old and new and (old.labels, old.spec, old.problem) == (new.labels, new.spec, new.problem):
                return
            if old:
                namespace.bindings.remove(old)
            if new:
                namespace.bindings.add(new)

    async def replace(self, policies: Iterable[api.SchedulingPolicy]) -> list[str]:
        """Returns the bindings whose settings may have changed, each namespace's in the order that they came."""
        before, self._known = self._known, {(p.metadata.namespace, p.metadata.name): p for p in policies}
        gone = [key for key in before if key not in self._known]
        touched: dict[str, set[Fact]] = defaultdict(set)
        async for key in paced([*gone, *(key for key, policy in self._known.items() if before.get(key) is not policy)]):
            old, new = before.get(key), self._known.get(key)
            if (old and old.spec) != (new and new.spec):
                touched[key[0]] |= await self._exchange(*key, new)
        concerned: list[str] = []
        async for name in paced(sorted(touched)):
            namespace = self._namespaces[name]
            namespace.rank()
            concerned += filter(namespace.bindings.with_any(touched[name]).__contains__, self._keys_in.get(name, ()))
            if not namespace.slots:
                del self._namespaces[name]
        return concerned

    async def _exchange(self, namespace_name: str, name: str, new: api.SchedulingPolicy | None) -> set[Fact]:
        """Returns facts of which any binding that either version selects has one."""
        if namespace_name not in self._namespaces:
            self._namespaces[namespace_name] = _Namespace()
            async for key in paced(self._keys_in.get(namespace_name, ())):
                self._namespaces[namespace_name].bindings.add(self._bindings[key])
        namespace = self._namespaces[namespace_name]
        versions = [namespace.table.remove(namespace.slots.pop(name))] if name in namespace.slots else []
        if new:
            versions.append(conditions_of(new.spec.selector or api.PolicySelector()))
            namespace.slots[name] = namespace.table.add(versions[-1], Policy.of(new))
        return {fact for conditions in versions for fact in namespace.bindings.rarest_demand(conditions)}
