"""Which bindings may preempt by priority, and which may be evicted at all."""

from moorage.framework import Binding

PREEMPT_LOWER_PRIORITY = "PreemptLowerPriority"


def has_preempting_priority(binding: Binding) -> bool:
    """Returns True if `spec.schedulePriority` lets `binding` preempt. A ClusterResourceBinding's never does."""
    priority = binding.spec.schedule_priority
    return bool(binding.namespace and priority and priority.preemption_policy == PREEMPT_LOWER_PRIORITY)


def may_preempt(binding: Binding) -> bool:
    """Returns True if `binding` may preempt under the default preset, where `scheduling.preemptionPolicy` wins."""
    policy = binding.scheduling.preemption_policy
    return policy == PREEMPT_LOWER_PRIORITY if policy else has_preempting_priority(binding)


def has_pod_selector(binding: Binding) -> bool:
    selector = binding.spec.pod_selector
    return bool(selector and (selector.match_labels or selector.match_expressions))


def is_evictable(binding: Binding, cluster: str) -> bool:
    """Returns False if evicting `binding` from `cluster` would stop no more pods, or its owner has suspended it."""
    spec = binding.spec
    if binding.deleting or binding.problem or spec.preserve_resources_on_deletion:
        return False
    if suspension := spec.suspension:
        suspended_clusters = (
            suspension.dispatching_on_clusters.cluster_names if suspension.dispatching_on_clusters else ()
        )
        if suspension.scheduling or suspension.dispatching or cluster in suspended_clusters:
            return False
    return all(task.from_cluster != cluster for task in spec.graceful_eviction_tasks)
