"""Single decisions of the default preset: the clusters, the binding, and the placement and reason that it must get."""

from tests.rules.model import AGGREGATED, DUPLICATED, DYNAMIC, spread_by
from tests.rules.support import (
    MAIN_THEN_SPARE,
    NO_EXECUTE,
    NO_SCHEDULE,
    at,
    binding,
    cluster,
    selecting,
    spread,
    tolerating,
)

OK, PARTIAL, NO_FIT, NO_ROOM = "Success", "PartiallyScheduled", "NoClusterFit", "Unschedulable"
TERMS = {"clusterAffinities": MAIN_THEN_SPARE}
OVERFLOW = {"clusterAffinities": [MAIN_THEN_SPARE[0] | {"overflowAffinities": MAIN_THEN_SPARE[1:]}]}
ON_SPARE = {"previous": {"birch": 3}, "status": {"schedulerObservingAffinityName": "spare"}}
ONE_CLUSTER, TWO_CLUSTERS = spread(spread_by("cluster", 1, 1)), spread(spread_by("cluster", 2, 2))
EVEN = {"alder": 1, "birch": 1}
PAIR = [cluster("alder"), cluster("birch")]
TRIO = [*PAIR, cluster("cedar")]
ALDER_DOWN = [cluster("alder", 10, ready=False, taints=NO_SCHEDULE), cluster("birch", 10)]
FLOOR_1, FLOOR_2 = {"minReplicasPerCluster": 1}, {"minReplicasPerCluster": 2}


def evicted_from(name):
    return [{"fromCluster": name, "reason": "TaintUntolerated", "producer": "TaintManager"}]


def ready(**counts):
    return {"aggregatedStatus": [{"clusterName": n, "status": {"readyReplicas": c}} for n, c in counts.items()]}


def two_groups(field, first, second):
    return [
        cluster(name, room, **{field: value})
        for name, room, value in [("alder", 50, first), ("birch", 40, first), ("cedar", 10, second)]
    ]


def exactly_two(key):
    return binding(2, DUPLICATED, placement=spread(spread_by(key, 2, 2), spread_by("cluster", 2, 2)))


KEEPING = {
    "when nothing fits any more the placement stays": (
        [cluster("alder"), cluster("birch", labels={"tier": "silver"})],
        binding(3, DUPLICATED, placement=selecting(tier="gold"), previous={"alder": 3}),
        ({"alder": 3}, NO_FIT),
    ),
    "an eviction with nowhere to go is no success": (
        [cluster("alder", labels={"tier": "gold"}, taints=NO_EXECUTE), cluster("birch")],
        binding(3, DUPLICATED, placement=selecting(tier="gold"), previous={"alder": 3}),
        ({"alder": 3}, NO_FIT),
    ),
    "a missing API blocks new copies and removes none": (
        [cluster("alder"), cluster("birch", kind="Job"), cluster("cedar", kind="Job")],
        binding(2, DUPLICATED, previous={"alder": 2, "birch": 2}),
        ({"alder": 2, "birch": 2}, OK),
    ),
    "a dynamic scale-up passes a dead cluster by": (
        ALDER_DOWN,
        binding(8, previous={"alder": 2, "birch": 2}),
        ({"alder": 2, "birch": 6}, OK),
    ),
    "so does a static one": (
        ALDER_DOWN,
        binding(8, weights=EVEN, previous={"alder": 2, "birch": 2}),
        ({"alder": 2, "birch": 6}, OK),
    ),
    "a copy that cannot grow stays at its size": (
        [cluster("alder", 3), cluster("birch")],
        binding(5, DUPLICATED, previous={"alder": 2, "birch": 2}),
        ({"alder": 2, "birch": 5}, PARTIAL),
    ),
    "and does not keep a new cluster from getting a whole one": (
        [cluster("alder", 2), cluster("birch")],
        binding(5, DUPLICATED, previous={"alder": 2}),
        ({"alder": 2, "birch": 5}, PARTIAL),
    ),
    "a binding's own replicas never count against it": (
        [cluster("alder", 1), cluster("birch")],
        binding(4, previous={"alder": 4}),
        ({"alder": 4}, OK),
    ),
    "a failure forgets deleted clusters": (
        [cluster("alder", 3)],
        binding(6, previous={"alder": 3, "birch": 3}),
        ({"alder": 3}, NO_ROOM),
    ),
    "a partial placement is no way to lose replicas": (
        [cluster("alder", taints=NO_EXECUTE), cluster("birch", 2)],
        binding(4, previous={"alder": 4}, scheduling={"allowPartial": True}),
        ({"alder": 4}, NO_ROOM),
    ),
    "an evicted copy goes if the others meet the rules": (
        [cluster("alder", taints=NO_EXECUTE), cluster("birch")],
        binding(2, DUPLICATED, previous={"alder": 2, "birch": 2}),
        ({"birch": 2}, OK),
    ),
    "and stays if they do not": (
        [cluster("alder", taints=NO_EXECUTE), cluster("birch")],
        binding(2, DUPLICATED, placement=TWO_CLUSTERS, previous={"alder": 2, "birch": 2}),
        ({"alder": 2, "birch": 2}, NO_ROOM),
    ),
    "a toleration that has run out admits nothing": (
        [cluster("alder", taints=[NO_EXECUTE[0] | {"timeAdded": at(-61)}]), cluster("birch", 2)],
        binding(2, DUPLICATED, placement=tolerating(60)),
        ({"birch": 2}, OK),
    ),
    "an invalid cluster keeps what it has and gets nothing new": (
        [cluster("alder", capacity={"cpu": "1e999999999"}), cluster("birch")],
        binding(6, weights=EVEN, previous={"alder": 1, "birch": 1}),
        ({"alder": 1, "birch": 5}, OK),
    ),
}

CAPACITY = {
    "a full primary is passed over": (
        [cluster("alder", 1), cluster("birch", 10)],
        binding(3, DUPLICATED, placement=TERMS),
        ({"birch": 3}, OK),
    ),
    "static shares spill over": (
        [cluster("alder", 1), cluster("birch", 10)],
        binding(6, weights=EVEN),
        ({"alder": 1, "birch": 5}, OK),
    ),
    "but not to a cluster with no weight": (
        [cluster("alder", 1), cluster("birch", 2), cluster("cedar")],
        binding(6, weights=EVEN),
        ({}, NO_ROOM),
    ),
    "what fits is placed if that is allowed": (
        [cluster("alder", 2), cluster("birch", 1)],
        binding(5, scheduling={"allowPartial": True}),
        ({"alder": 2, "birch": 1}, PARTIAL),
    ),
    "and nothing if it is not": ([cluster("alder", 2), cluster("birch", 1)], binding(5), ({}, NO_ROOM)),
    "huge rooms do not wrap": (
        [cluster("alder", 2 * 10**9), cluster("birch", 2 * 10**9)],
        binding(10**6),
        ({"alder": 500_000, "birch": 500_000}, OK),
    ),
    "an autoscaling cluster counts at its upper size": (
        [cluster("alder", 1, used=3, annotations={"moorage.dev/max-allocatable": "cpu=10"})],
        binding(8, scheduling={"allowPartial": True}),
        ({"alder": 7}, PARTIAL),
    ),
    "a cluster of unknown size takes copies": ([cluster("alder", None)], binding(3, DUPLICATED), ({"alder": 3}, OK)),
    "but no share by room": ([cluster("alder", None)], binding(3), ({}, NO_ROOM)),
    "an overflow group takes only what is left": (
        [cluster("alder", 3), cluster("birch")],
        binding(5, placement=OVERFLOW),
        ({"alder": 3, "birch": 2}, OK),
    ),
    "and is the first to shrink": (
        [cluster("alder", 3), cluster("birch")],
        binding(4, placement=OVERFLOW, previous={"alder": 3, "birch": 4}),
        ({"alder": 3, "birch": 1}, OK),
    ),
}

FAILOVER = {
    "when the backup dies the first term is tried again": (
        [cluster("alder"), cluster("birch", taints=NO_EXECUTE)],
        binding(3, placement=TERMS, **ON_SPARE),
        ({"alder": 3}, OK),
    ),
    "also when Karmada evicts it": (
        PAIR,
        binding(3, placement=TERMS, gracefulEvictionTasks=evicted_from("birch"), status=ON_SPARE["status"]),
        ({"alder": 3}, OK),
    ),
    "a healthy backup is not left": (PAIR, binding(3, placement=TERMS, **ON_SPARE), ({"birch": 3}, OK)),
    "even if no term was stored": (PAIR, binding(3, placement=TERMS, previous={"birch": 3}), ({"birch": 3}, OK)),
    "unless a reschedule is asked for": (
        PAIR,
        binding(3, placement=TERMS, rescheduleTriggeredAt=at(-1), **ON_SPARE),
        ({"alder": 3}, OK),
    ),
    "or the first term has been fit for the settling time": (
        [cluster("alder", ready_since=-600), cluster("birch")],
        binding(3, placement=TERMS, scheduling={"failBackAfterSeconds": 600}, **ON_SPARE),
        ({"alder": 3}, OK),
    ),
    "and not before": (
        [cluster("alder", ready_since=-540), cluster("birch")],
        binding(3, placement=TERMS, scheduling={"failBackAfterSeconds": 600}, **ON_SPARE),
        ({"birch": 3}, OK),
    ),
    "replicas leave a cluster that lost its label": (
        [cluster("alder", labels={"env": "live"}), cluster("birch")],
        binding(6, placement=selecting(env="live"), previous={"alder": 3, "birch": 3}),
        ({"alder": 6}, OK),
    ),
    "an empty list of terms means every cluster": (
        PAIR,
        binding(1, DUPLICATED, placement={"clusterAffinities": []}),
        (EVEN, OK),
    ),
}

SPREAD = {
    "two clusters means two clusters": (
        [cluster("alder", 100), cluster("birch", 4)],
        binding(4, placement=TWO_CLUSTERS),
        ({"alder": 3, "birch": 1}, OK),
    ),
    "also when packing": (
        [cluster("alder", 100), cluster("birch", 4)],
        binding(4, AGGREGATED, placement=TWO_CLUSTERS),
        ({"alder": 3, "birch": 1}, OK),
    ),
    "a cluster limit keeps the heaviest": (
        PAIR,
        binding(8, weights={"alder": 1, "birch": 3}, placement=ONE_CLUSTER),
        ({"birch": 8}, OK),
    ),
    "by zone": (two_groups("zones", ["z1"], ["z2"]), exactly_two("zone"), ({"alder": 2, "cedar": 2}, OK)),
    "by provider": (two_groups("provider", "p1", "p2"), exactly_two("provider"), ({"alder": 2, "cedar": 2}, OK)),
    "by region": (two_groups("region", "r1", "r2"), exactly_two("region"), ({"alder": 2, "cedar": 2}, OK)),
    "by label": (
        two_groups("labels", {"rack": "1"}, {"rack": "2"}),
        exactly_two("rack"),
        ({"alder": 2, "cedar": 2}, OK),
    ),
    "one cluster is never two zones": (
        [cluster("alder", zones=["z1", "z2"])],
        binding(2, placement=spread(spread_by("zone", 2))),
        ({}, NO_ROOM),
    ),
    "no maximum means no limit": (
        TRIO,
        binding(1, DUPLICATED, placement=spread(spread_by("cluster", 2))),
        (EVEN | {"cedar": 1}, OK),
    ),
    "more regions than clusters may be used is refused": (
        two_groups("region", "r1", "r2"),
        binding(2, placement=spread(spread_by("region", 2), spread_by("cluster", 1, 1))),
        ({}, NO_ROOM),
    ),
    "the region that can hold the total is found": (
        [cluster("alder", 6, region="r1"), cluster("birch", 4, region="r2"), cluster("cedar", 4, region="r2")],
        binding(8, placement=spread(spread_by("region", 1, 1))),
        ({"birch": 4, "cedar": 4}, OK),
    ),
    "a soft rule spreads as far as it can": (
        [cluster("alder", 100), cluster("birch", 1)],
        binding(4, placement=spread(spread_by("cluster", 3)), scheduling={"softSpread": True}),
        ({"alder": 3, "birch": 1}, OK),
    ),
    "down to no group at all": (
        [cluster("alder"), cluster("birch", 1, region="r1")],
        binding(
            4, placement=spread(spread_by("region", 2), spread_by("cluster", 1, 1)), scheduling={"softSpread": True}
        ),
        ({"alder": 4}, OK),
    ),
    "but keeps its maximum": (
        [cluster("alder", 2), cluster("birch", 2)],
        binding(4, placement=ONE_CLUSTER, scheduling={"softSpread": True}),
        ({}, NO_ROOM),
    ),
}

DIVISION = {
    "a light cluster gets its floor": (
        PAIR,
        binding(4, weights={"alder": 9, "birch": 1}, scheduling=FLOOR_1),
        ({"alder": 3, "birch": 1}, OK),
    ),
    "and nothing without one": (PAIR, binding(4, weights={"alder": 9, "birch": 1}), ({"alder": 4}, OK)),
    "too few replicas for the floors is a conflict": (
        PAIR,
        binding(1, weights={"alder": 9, "birch": 1}, scheduling=FLOOR_1),
        ({}, NO_ROOM),
    ),
    "a ceiling holds when packing": (
        [cluster("alder", 100), cluster("birch", 50), cluster("cedar", 20)],
        binding(5, AGGREGATED, scheduling={"maxReplicasPerCluster": 4, **FLOOR_2}),
        ({"alder": 3, "birch": 2}, OK),
    ),
    "unready replicas go first": (
        PAIR,
        binding(5, previous={"alder": 4, "birch": 4}, status=ready(alder=4, birch=1)),
        ({"alder": 4, "birch": 1}, OK),
    ),
    "whatever the weights": (
        PAIR,
        binding(5, weights={"alder": 1, "birch": 9}, previous={"alder": 4, "birch": 4}, status=ready(alder=4, birch=1)),
        ({"alder": 4, "birch": 1}, OK),
    ),
    "and whatever the floor": (
        PAIR,
        binding(4, previous={"alder": 4, "birch": 4}, status=ready(alder=4, birch=0), scheduling=FLOOR_2),
        ({"alder": 4}, OK),
    ),
    "a scale-up never moves replicas": (
        [cluster("alder", 2), cluster("birch")],
        binding(5, placement=ONE_CLUSTER, previous={"alder": 2}),
        ({"alder": 2}, NO_ROOM),
    ),
    "only clusters with replicas are listed": (TRIO, binding(1, weights=EVEN | {"cedar": 1}), ({"alder": 1}, OK)),
    "scaling to zero reaches no new cluster": (TRIO, binding(0, DYNAMIC, previous={"alder": 2}), ({}, OK)),
    "nor without requests": (TRIO, binding(0, DUPLICATED, requests=None, previous={"alder": 2}), ({}, OK)),
    "nor when its cluster no longer matches": (
        [cluster("alder"), cluster("birch", labels={"tier": "gold"})],
        binding(0, placement=selecting(tier="gold"), previous={"alder": 2}),
        ({}, OK),
    ),
    "and works where nothing fits": (
        PAIR,
        binding(0, placement=selecting(tier="gold"), previous={"alder": 2}),
        ({}, OK),
    ),
}

CASES = KEEPING | CAPACITY | FAILOVER | SPREAD | DIVISION
