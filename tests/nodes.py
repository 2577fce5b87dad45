"""Builders for clusters that tell of their nodes, and for pods that are choosy about them."""

from moorage.framework.testing import cluster_object

ARM = {"kubernetes.io/arch": "arm64"}
SPOT = {"key": "spot", "value": "yes", "effect": "NoSchedule"}
CORDONED = {"taints": [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]}


def pool(count, cpu, *, name="pool", more=None, **fields):
    return {"name": name, "count": count, "allocatable": {"cpu": cpu} | (more or {}), **fields}


def pooled(*pools, name="alder", **fields):
    return cluster_object(name, nodePools=list(pools), **fields)


def node(name, size, free=None, **labels):
    """In whole cpus. Each one that is used is a pod."""
    free = size if free is None else free
    entry = {"name": name, "free": [1000 * free, 110 - (size - free)]}
    return {"labels": labels, "allocatable": [1000 * size, 110], "nodes": [entry]}


def reported(*groups, name="alder", **fields):
    size = [sum(group["allocatable"][index] for group in groups) for index in (0, 1)]
    free = [sum(group["nodes"][0]["free"][index] for group in groups) for index in (0, 1)]
    room = {"resources": ["cpu", "pods"], "allocatable": size, "groups": list(groups)}
    room["used"] = [total - left for total, left in zip(size, free, strict=True)]
    summary = {"allocatable": {"cpu": f"{size[0]}m"}, "allocated": {"cpu": f"{room['used'][0]}m"}}
    status = {"nodeRoom": room, "resourceSummary": summary}
    return cluster_object(name, annotations={"moorage.dev/usage": "Reported"}, status=status, **fields)


def pods(cpu, more=None, **claim):
    """The keywords of a binding whose replicas ask for this."""
    requirements = {"resourceRequest": {"cpu": cpu} | (more or {})} | ({"nodeClaim": claim} if claim else {})
    return {"replicaRequirements": requirements}


def affinity(*terms):
    """Each term is a list of rules: a key, an operator and values."""
    rules = ([{"key": key, "operator": op, "values": values} for key, op, *values in term] for term in terms)
    return {"hardNodeAffinity": {"nodeSelectorTerms": [{"matchExpressions": each} for each in rules]}}
