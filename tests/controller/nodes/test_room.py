"""Seeded members, against a count that shares no code with the summary or its reader."""

import json
import random

import pytest

from moorage.controller.nodes.records import Node, Pod
from moorage.controller.nodes.summary import summarise
from moorage.framework.api import NodeTaint
from tests.controller.nodes.support import nodes_in, room_for

KIB, GIB = 2**10, 2**30
ARCH, ZONE, HOST, GPU = "kubernetes.io/arch", "topology.kubernetes.io/zone", "kubernetes.io/hostname", "nvidia.com/gpu"
POOLS = {"general": (16, 64, 0), "arm": (16, 64, 0), "small": (4, 16, 0), "memory": (32, 256, 0), "l4": (24, 96, 4)}


def a_member(seed, count, *, labels=0, taints=0, devices=0, long=False):
    """Pools in zones. The options add labels, taints and resources that follow no pattern."""
    rng = random.Random(seed)
    prefix = "a-long-name." * 20 * long + "example.com/"
    nodes, pods = [], []
    for number in range(count):
        name, pool = f"node-{number}", rng.choice([*POOLS])
        cpu, memory, gpus = POOLS[pool]
        own = {HOST: name, "pool": pool, ARCH: "arm64" if pool == "arm" else "amd64", ZONE: rng.choice("abc")}
        own |= {"rack": str(number // 9)} | ({f"{GPU}.product": pool} if gpus else {})
        own |= {f"{prefix}l{n}": str(rng.randrange(2 + n**2)) for n in range(labels) if rng.random() < 0.8}
        barred = [(GPU, "")] * bool(gpus) + [("node.kubernetes.io/unschedulable", "")] * (rng.random() < 0.02)
        barred += [(f"{prefix}t{n}", str(rng.randrange(1 + n**3))) for n in range(taints) if rng.random() < 0.2]
        size = {"cpu": cpu * 1000 - 70, "memory": memory * GIB - rng.randrange(9) * KIB, "pods": 110, GPU: gpus}
        size |= {f"{prefix}d{n}": rng.randrange(2 ** (3 + n % 60)) for n in range(devices) if rng.random() < 0.9}
        kept_off = tuple(NodeTaint(key=key, value=value, effect="NoSchedule") for key, value in barred)
        nodes.append(
            Node(name, True, False, (*own.items(),), kept_off, tuple(item for item in size.items() if item[1]))
        )
        requests = tuple((resource, round(amount * rng.uniform(0, 1.05))) for resource, amount in size.items())
        pods.append(Pod((), name, True, False, "", "", "", requests, None))
    return nodes, pods


def holds(rule, labels):
    found, values = labels.get(rule["key"]), rule.get("values")
    number = int(found) if found and found.isdigit() else None
    return {
        "In": lambda: found in values,
        "NotIn": lambda: found not in values,
        "Exists": lambda: found is not None,
        "DoesNotExist": lambda: found is None,
        "Gt": lambda: number is not None and number > int(values[0]),
        "Lt": lambda: number is not None and number < int(values[0]),
    }[rule["operator"]]()


def tolerates(toleration, taint):
    return (
        toleration.get("key", taint.key) == taint.key
        and toleration.get("effect", taint.effect) == taint.effect
        and toleration.get("value", taint.value) == taint.value
    )


def brute_force(nodes, pods):
    each = []
    for node, pod in zip(nodes, pods, strict=True):
        taken = dict(pod.requests)
        free = {resource: max(0, amount - taken[resource]) for resource, amount in node.allocatable}
        each.append((dict(node.labels) | {"metadata.name": node.name}, node.taints, free))

    def fits(requests, claim):
        terms = claim.get("hardNodeAffinity", {"nodeSelectorTerms": [{}]})["nodeSelectorTerms"]
        return sum(
            min(free.get(resource, 0) // amount for resource, amount in (requests | {"pods": 1}).items())
            for labels, taints, free in each
            if claim.get("nodeSelector", {}).items() <= labels.items()
            and all(any(tolerates(one, taint) for one in claim["tolerations"]) for taint in taints)
            and any(all(holds(rule, labels) for rules in term.values() for rule in rules) for term in terms)
        )

    return fits


def any_ask(rng, nodes):
    """Made from what one node has, so that it seldom fits nowhere."""
    node = rng.choice(nodes)

    def a_term():
        if rng.random() < 0.15:
            rule = {"key": "metadata.name", "operator": rng.choice(["In", "NotIn"]), "values": [node.name]}
            return {"matchFields": [rule]}
        key, value = rng.choice([*node.labels[:9], rng.choice(node.labels), ("absent", "1")])
        operator = rng.choice(["In", "NotIn", "NotIn", "Exists", "DoesNotExist", *["Gt", "Lt"] * value.isdigit()])
        values = {} if "Exist" in operator else {"values": [value]}
        return {"matchExpressions": [{"key": key, "operator": operator, **values}]}

    ways = [
        [{"operator": "Exists"}],
        [{"operator": "Exists", "effect": "NoExecute"}],
        [{"key": taint.key, "operator": "Exists"} for taint in node.taints],
        [{"key": taint.key, "value": taint.value} for taint in node.taints],
    ]
    claim = {"tolerations": rng.choice(ways), "nodeSelector": dict(rng.sample(node.labels[:6], rng.random() < 0.3))}
    if terms := [a_term() for _ in range(rng.randrange(3))]:
        claim["hardNodeAffinity"] = {"nodeSelectorTerms": terms}
    asked = rng.sample([item for item in node.allocatable if item[0] != "pods"], rng.randint(1, 2))
    return {resource: 1 + amount // rng.choice([2, 5, 30, 500]) for resource, amount in asked}, claim


def counts(member, status, asks):
    nodes, fits = nodes_in(status), brute_force(*member)
    return [(room_for(nodes, *ask), fits(*ask)) for ask in asks]


def random_counts(member, status, asks):
    rng = random.Random(0)
    return counts(member, status, [any_ask(rng, member[0]) for _ in range(asks)])


EXACT = {
    "one node": (1, {}, False),
    "as many as are named": (200, {"labels": 30, "taints": 4, "devices": 2}, False),
    "any number, if asked": (300, {"labels": 3, "taints": 4}, True),
}


@pytest.mark.parametrize(("count", "options", "exact"), EXACT.values(), ids=EXACT.keys())
def test_exact(count, options, exact):
    member = a_member(1, count, **options)

    told, true = zip(*random_counts(member, summarise(*member, exact=exact), 40), strict=True)

    assert told == true
    assert any(true)


COARSE = {
    "just too many to name": (201, {"labels": 4}, 64),
    "labels and taints of their own": (600, {"labels": 12, "taints": 9}, 64),
    "more keys than can be listed": (210, {"labels": 50, "taints": 2, "long": True}, 64),
    "more resources than can be listed": (210, {"devices": 70, "long": True}, 80),
    "nodes that must share bytes": (5000, {"devices": 4}, 64),
    "few nodes with hundreds of labels": (120, {"labels": 200, "long": True}, 600),
    "few nodes with hundreds of taints": (40, {"taints": 300, "long": True}, 600),
}


@pytest.mark.parametrize(("count", "options", "kib"), COARSE.values(), ids=COARSE.keys())
def test_a_summary_is_small_and_never_promises_more_than_fits(count, options, kib):
    member = a_member(2, count, **options)
    status = summarise(*member)

    found = random_counts(member, status, 12 if count > 1000 else 40)

    assert len(json.dumps(status)) <= kib * KIB
    assert nodes_in(status).free.shape[1] == count
    assert all(told <= true for told, true in found)
    assert any(told for told, _ in found)


@pytest.mark.parametrize("seed", range(4))
def test_no_member_is_promised_more_than_fits(seed):
    rng = random.Random(seed)
    member = a_member(
        seed, rng.randrange(201, 900), **{key: rng.randrange(8) for key in ("labels", "taints", "devices")}
    )

    assert all(told <= true for told, true in random_counts(member, summarise(*member), 25))


@pytest.fixture(scope="module")
def large():
    member = a_member(3, 1500, labels=6)
    return member, summarise(*member)


def test_usual_asks_lose_little(large):
    off_the_gpus = {"matchExpressions": [{"key": f"{GPU}.product", "operator": "DoesNotExist"}]}
    claims = [{"nodeSelector": each} for each in ({}, {ARCH: "arm64", ZONE: "b"}, {"pool": "memory"})]
    claims.append({"hardNodeAffinity": {"nodeSelectorTerms": [off_the_gpus]}})
    sizes = [{"cpu": 250, "memory": GIB}, {"cpu": 6000, "memory": 20 * GIB}]
    asks = [(size, claim | {"tolerations": []}) for size in sizes for claim in claims]
    on_l4 = {"nodeSelector": {f"{GPU}.product": "l4"}, "tolerations": [{"key": GPU, "operator": "Exists"}]}

    assert all(0 < 0.97 * true <= told for told, true in counts(*large, [*asks, ({"cpu": 4000, GPU: 2}, on_l4)]))


def test_the_totals_are_exact_at_any_size(large):
    member, status = large
    exact = nodes_in(summarise(*member, exact=True))

    assert status["nodeRoom"]["allocatable"] == exact.size.sum(axis=1).tolist()
    assert status["nodeRoom"]["used"] == (exact.size - exact.free).sum(axis=1).tolist()


def test_the_order_of_nodes_and_pods_changes_nothing(large):
    (nodes, pods), status = large

    assert summarise(nodes[::-1], pods[::-1]) == status


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("group", {"listedLabels": [9999]}),
        ("node", {"steps": [1]}),
        ("node", {"steps": [2**62] * 4}),
        ("node", {"more": ["é"] * 4}),
    ],
)
def test_a_damaged_summary_is_no_summary(large, part, damage):
    status = json.loads(json.dumps(large[1]))
    group = status["nodeRoom"]["groups"][0]
    (group if part == "group" else group["nodes"][0]).update(damage)

    assert nodes_in(status) is None
