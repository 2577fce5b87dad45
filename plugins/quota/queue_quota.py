"""Keeps the bindings of a Queue within its maximum, and out of it if their namespace may not use it."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from moorage.framework import (
    Binding,
    Candidates,
    ClusterEvent,
    CycleState,
    Event,
    Handle,
    PlacementError,
    PluginArgs,
    Reason,
    Resources,
    Result,
    Strategy,
    Targets,
    api,
)
from moorage.plugins.lib.held import held_in
from moorage.plugins.lib.shares import Shares, least_use, stored_use, times, units_in
from moorage.plugins.quota.confinement import Confinement
from moorage.plugins.quota.status import QueueStatuses

_NOTE = "queueRefusal"


class QueueQuota:
    name = "QueueQuota"
    retry_on = ClusterEvent.QUEUES_CHANGED

    class Args(PluginArgs):
        confine_namespaces: bool = False
        """Whether the workloads of a namespace that some Queues list must use one of those."""

    def __init__(self, args: Args, handle: Handle) -> None:
        self._handle = handle
        self._shares = Shares(handle)
        self._statuses = QueueStatuses(handle, self._shares)
        self._short: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._shares.tally.on_release(self._offer_quota)
        self._confinement = Confinement(handle, self._offer_quota) if args.confine_namespaces else None

    def applies_to(self, binding: Binding) -> bool:
        return bool(binding.scheduling.queue or self._confinement) or _NOTE in binding.record.notes

    def pre_filter(self, state: CycleState, binding: Binding) -> Result | None:
        state.notes.pop(_NOTE, None)
        name = binding.scheduling.queue
        if binding.is_scaled_to_zero:
            return None
        own = self._confinement.queues_for(binding.namespace) if self._confinement and binding.requests else ()
        if own and name not in own:
            advice = f"set scheduling.queue to {' or '.join(own)}"
            state.notes[_NOTE] = f"namespace {binding.namespace} must use a queue that lists it: {advice}"
            state.retry_on(self.retry_on)
            raise PlacementError(state.notes[_NOTE], Reason.QUOTA_EXCEEDED)
        if not name:
            return None
        namespaces, priority = self._shares.spec(binding).namespaces, self._shares.priority(binding)
        if name not in self._handle.queues:
            state.notes[_NOTE] = f"queue {name} does not exist"
        elif namespaces and binding.namespace not in namespaces:
            who = f"namespace {binding.namespace}" if binding.namespace else "cluster-scoped bindings"
            state.notes[_NOTE] = f"queue {name} is not open to {who}"
        elif priority < binding.priority:
            found = f"spec.schedulePriority.priority is {binding.priority}"
            state.notes[_NOTE] = f"queue {name} allows priorities up to {priority}, and {found}"
        return Result.wait(state.notes[_NOTE]) if _NOTE in state.notes else None

    def pre_score(self, state: CycleState, binding: Binding, candidates: Candidates) -> None:
        """As soon as the filters have run, so that a lack of quota is not reported as a lack of room."""
        if not binding.scheduling.queue:
            return
        state.plan.ceiling = None
        allowed = self._allowed(state, binding)
        if not (excess := self._excess(state, binding, least_use(binding), allowed)):
            return
        most = min(amount // binding.requests[r] for r, amount in allowed.items() if r in binding.requests)
        if most < 1 or not (state.plan.allow_partial and _is_divided(binding)):
            raise PlacementError(excess, Reason.QUOTA_EXCEEDED)
        state.plan.ceiling = (most, excess)
        state.retry_on(self.retry_on)

    def select(self, state: CycleState, binding: Binding, candidates: Candidates) -> Candidates | None:
        """Only now is it known how many copies there are to be."""
        if not binding.scheduling.queue:
            return None
        if not _is_divided(binding):
            candidates = self._affordable(state, binding, candidates)
            self._require(state, binding, times(least_use(binding), len(candidates)))
        elif state.plan.ceiling and candidates.least.sum() > state.plan.ceiling[0]:
            raise PlacementError(state.plan.ceiling[1], Reason.QUOTA_EXCEEDED)
        return candidates

    def reserve(self, state: CycleState, binding: Binding, targets: Targets) -> None:
        """The last word, whatever other plugins made of the selection."""
        if binding.scheduling.queue:
            self._require(state, binding, times(binding.requests, units_in(binding, targets)))

    def observe(self, event: Event) -> None:
        self._statuses.observe(event)
        if event.kind is ClusterEvent.QUEUES_CHANGED:
            for queue in list(self._short):
                self._offer_quota(queue)
        elif event.kind is ClusterEvent.BINDING_REMOVED and event.binding and self._short:
            self._short.get(event.binding.scheduling.queue, {}).pop(event.binding.key, None)

    def _affordable(self, state: CycleState, binding: Binding, candidates: Candidates) -> Candidates:
        """A binding that runs does without the further copies that its queue cannot pay for."""
        if not binding.previous or binding.placement.spread_constraints:
            return candidates
        each, allowed = least_use(binding), self._allowed(state, binding)
        if not self._excess(state, binding, times(each, len(candidates)), allowed):
            return candidates
        copies = min(amount // each[r] for r, amount in allowed.items() if each.get(r))
        fewer = candidates.take(np.argsort(~candidates.placed, kind="stable")[:copies])
        has_whole_copy = (fewer.most >= (binding.replicas if binding.has_replicas else 1)).any()
        return fewer if has_whole_copy and copies >= candidates.placed.sum() else candidates

    def _left(self, state: CycleState, binding: Binding) -> Resources:
        spec = self._shares.spec(binding)
        left = self._shares.left_for(binding, spec.max)
        pooled = self._confinement.left_for(binding, spec) if self._confinement else left
        left = {resource: min(amount, pooled.get(resource, amount)) for resource, amount in left.items()}
        held, queue = held_in(state), binding.scheduling.queue or ""
        return held.left_in(queue, left, self._shares.tally.claimed_by(binding.key)) if queue in held.quota else left

    def _allowed(self, state: CycleState, binding: Binding) -> Resources:
        """What it uses already is always allowed: lowering a maximum takes nothing away."""
        # In mid-move, a search may see what is leaving as placed, and that has no quota.
        stored = self._handle.bindings.get(binding.key, binding)
        left, own = self._left(state, binding), stored_use(stored if stored.record.move else binding)
        return {resource: max(amount, own.get(resource, 0)) for resource, amount in left.items()}

    def _require(self, state: CycleState, binding: Binding, use: Resources) -> None:
        if excess := self._excess(state, binding, use, self._allowed(state, binding)):
            raise PlacementError(excess, Reason.QUOTA_EXCEEDED)

    def _excess(self, state: CycleState, binding: Binding, use: Resources, allowed: Resources) -> str:
        """In words, if there is any. The binding is then woken when its queue next gives something up."""
        over = [resource for resource, amount in allowed.items() if use.get(resource, 0) > amount]
        if not over:
            return ""
        self._short[binding.scheduling.queue][binding.key] = None
        limits = self._shares.spec(binding).max
        left, parts = self._left(state, binding), []
        for r in sorted(over):
            limit = api.count(r, limits[r])
            missing, asked, others, most = (
                api.format_count(r, n) for n in (use[r] - left[r], use[r], limit - left[r], limit)
            )
            parts.append(f"{missing} {r} ({asked} asked for, {others} used by others, maximum {most})")
        holder = held_in(state).in_queue.get(binding.scheduling.queue or "")
        held = f"; that counts quota held for a binding that has waited long ({holder})" if holder else ""
        return f"queue {binding.scheduling.queue} is short of {' and '.join(parts)}{held}"

    def _offer_quota(self, queue: Hashable) -> None:
        self._handle.wake(self._short.pop(queue, ()))


def _is_divided(binding: Binding) -> bool:
    return binding.has_replicas and binding.strategy is not Strategy.DUPLICATED
