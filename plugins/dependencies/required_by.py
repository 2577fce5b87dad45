"""Keeps a binding that has no rules of its own, such as a Secret's, wherever the bindings in its `requiredBy` are."""

from collections.abc import Set

from moorage.framework import Binding, ClusterEvent, CycleState, Event, Handle, PlacementError, Reason, api


class RequiredBy:
    name = "RequiredBy"
    # `observe` wakes exactly the followers of what moved.
    retry_on = ClusterEvent.ADDED

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._followers = handle.index(_followed_keys)

    def applies_to(self, binding: Binding) -> bool:
        return _is_attached(binding)

    def pre_filter(self, state: CycleState, binding: Binding) -> Set[str] | None:
        fleet = self._handle.fleet
        if not (_is_attached(binding) and len(fleet)):
            return None
        wanted = self._wanted_on(binding)
        clusters = {name for name in wanted if name in fleet}
        if clusters != wanted:
            state.retry_on(ClusterEvent.ADDED)
        if not binding.is_workload and not binding.is_scaled_to_zero:
            # It takes no room, and a cluster that is closed to new work still needs it for the work that is there.
            state.plan.targets = dict.fromkeys(sorted(clusters), 0)
        return clusters

    def observe(self, event: Event) -> None:
        new, old = event.binding, event.old_binding
        if new and (old is None or _standing(old) != _standing(new)) and (followers := self._followers[new.key]):
            self._handle.wake(follower.key for follower in followers)

    def _wanted_on(self, binding: Binding) -> set[str]:
        """It looks through other followers to those with rules, or a circle of followers would chase itself."""
        clusters: set[str] = set()
        seen, entries, known = {binding.key}, list(binding.spec.required_by), False
        while entries:
            entry = entries.pop()
            other = self._handle.bindings.get(_key(entry))
            if other and _is_attached(other):
                entries += () if other.key in seen else other.spec.required_by
                seen.add(other.key)
            elif other and (other.previous or other.record.reason):
                known = True
                clusters.update(other.record.runs)
            elif entry.clusters:
                known = True
                clusters.update(target.name for target in entry.clusters)
        if not known:
            first = _key(binding.spec.required_by[0])
            raise PlacementError(
                f"waiting for a binding in spec.requiredBy to be placed, such as {first}", Reason.WAITING
            )
        return clusters


def _is_attached(binding: Binding) -> bool:
    return bool(binding.spec.required_by) and binding.spec.placement is None and not binding.problem


def _followed_keys(binding: Binding) -> set[str]:
    return set(map(_key, binding.spec.required_by)) if _is_attached(binding) else set()


def _key(entry: api.BindingSnapshot) -> str:
    return f"{entry.namespace}/{entry.name}" if entry.namespace else entry.name


def _standing(binding: Binding) -> tuple[object, ...]:
    return binding.record.runs.keys(), binding.record.reason
