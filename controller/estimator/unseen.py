"""What an estimator's answer leaves out: replicas on their way to its cluster, and those that a trial takes away.

It does not tell which nodes it counted. So a newcomer counts unless it surely runs on other nodes, and a victim only
if it surely runs on those that the binding may use.
"""

from collections import Counter
from collections.abc import Mapping

from moorage.framework import Binding, Cluster, Resources, api
from moorage.framework.host import Ledger
from moorage.plugins.lib.demand import PODS, components_of, node_claims


def unseen_use(ledger: Ledger, binding: Binding, cluster: Cluster) -> dict[str, int]:
    """By resource; negative for what is freed."""
    taken, freed, largest_pod = Counter[str](), Counter[str](), Counter[str]()
    for other, amounts in ledger.unseen(cluster.name, but_not_awaited_by=binding.key):
        pairs = [(mine, theirs) for mine in node_claims(binding) for theirs in node_claims(other)]
        if not all(_are_apart(*pair) for pair in pairs):
            taken.update(+Counter(amounts))
        if all(_covers(*pair) for pair in pairs) and (given_back := -Counter(amounts)):
            freed.update(given_back)
            largest_pod |= _largest_pod(other)
    if freed and not _has_a_node_for(_largest_pod(binding), cluster, largest_pod):
        freed.clear()
    taken.subtract(freed)
    return {resource: amount for resource, amount in taken.items() if amount}


def least_room(answer: int, requests: Resources, use: Resources, alone: Mapping[str, int]) -> int:
    """`alone` has the answers for pods that ask for just one of the resources. Each is at least `answer`."""
    by_resource = (max(answer, alone.get(r, 0)) + -use.get(r, 0) // amount for r, amount in requests.items())
    # Room in one resource here and in another there is no room for a replica.
    whole = min(int(use.get(r, 0) / amount) for r, amount in requests.items())
    return max(0, min(answer - whole, *by_resource))


def _are_apart(mine: api.NodeClaim, theirs: api.NodeClaim) -> bool:
    return any(theirs.node_selector.get(key, value) != value for key, value in mine.node_selector.items())


def _covers(mine: api.NodeClaim, theirs: api.NodeClaim) -> bool:
    """A toleration for a limited time, such as the two that every Pod is given, does not steer where it runs."""
    return (
        mine.node_selector.items() <= theirs.node_selector.items()
        and mine.hard_node_affinity in (None, theirs.hard_node_affinity)
        and all(each in mine.tolerations or each.toleration_seconds is not None for each in theirs.tolerations)
    )


def _largest_pod(binding: Binding) -> Counter[str]:
    largest = Counter[str]()
    for request in [pods.request for pods in components_of(binding)] or [binding.requests]:
        largest |= Counter(request)
    return largest


def _has_a_node_for(pod: Resources, cluster: Cluster, victim: Resources) -> bool:
    """Evictions make no node larger. Some node is as large as the mean, and one held the largest victim."""
    mean = {r: total // cluster.node_count for r, total in (cluster.allocatable or {}).items() if cluster.node_count}
    return all(amount <= max(mean.get(r, amount), victim.get(r, 0)) for r, amount in pod.items() if r != PODS)
