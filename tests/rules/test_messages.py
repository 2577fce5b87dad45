"""The words are spelled out, not imported: users read them, so a change should fail here."""

import pytest

from tests.rules.cases import FLOOR_1, ONE_CLUSTER, PAIR, two_groups
from tests.rules.model import DUPLICATED, spread_by
from tests.rules.support import NO_SCHEDULE, binding, cluster, decided, selecting, spread

MESSAGES = {
    "the short resource": (
        [cluster("alder", 2), cluster("birch", None)],
        binding(5),
        "not enough room: 2 replicas fit, 5 needed; cpu is short on alder; no capacity is reported by birch",
    ),
    "many clusters are summed up": (
        [cluster(f"edge-{number}", 1) for number in range(5)],
        binding(9),
        "not enough room: 5 replicas fit, 9 needed; cpu is short on edge-0, edge-1, edge-2 and 2 more",
    ),
    "a closed cluster": (
        [cluster("alder", ready=False)],
        binding(5, previous={"alder": 2}),
        "not enough room: 2 replicas fit, 5 needed; readiness, a taint or another limit holds back alder",
    ),
    "a whole copy": (
        [cluster("alder", 2)],
        binding(3, DUPLICATED),
        "no cluster has room for a whole copy: at most 2 replicas fit, 3 needed; cpu is short on alder",
    ),
    "a ceiling": (
        PAIR,
        binding(5, scheduling={"maxReplicasPerCluster": 2}),
        "not enough room (maxReplicasPerCluster 2): 4 replicas fit, 5 needed",
    ),
    "floors": (
        PAIR,
        binding(1, weights={"alder": 9, "birch": 1}, scheduling=FLOOR_1),
        "minReplicasPerCluster needs 1 on each of 2 cluster(s), but there are only 1 replica(s)",
    ),
    "a total that floor and ceiling cannot make": (
        PAIR,
        binding(5, scheduling={"minReplicasPerCluster": 3, "maxReplicasPerCluster": 3}),
        "no choice of clusters takes exactly 5 replicas (minReplicasPerCluster 3, maxReplicasPerCluster 3)",
    ),
    "too few groups": (
        two_groups("region", "r1", "r2"),
        binding(3, placement=spread(spread_by("region", 3))),
        "spread by region needs 3 groups, but only 2 can take replicas",
    ),
    "a cluster limit": (
        [cluster("alder", 3), cluster("birch", 3)],
        binding(5, placement=ONE_CLUSTER),
        "3 replicas fit within the spread limits, 5 needed; cpu is short on alder, birch",
    ),
    "rules that conflict": (
        [cluster("alder", region="r1", provider="p1"), cluster("birch", region="r2", provider="p2")],
        binding(2, placement=spread(spread_by("region", 2), spread_by("provider", 1, 1))),
        "no choice of clusters has room for it and meets all spread constraints at once "
        "(region 2 or more, provider 1 to 1)",
    ),
    "a scale-up that would have to move": (
        [cluster("alder", 2), cluster("birch")],
        binding(5, placement=ONE_CLUSTER, previous={"alder": 2}),
        "it cannot grow to 5 replicas within its rules without taking some from a cluster that it is on, "
        "so it would need a reschedule; cpu is short on alder",
    ),
    "a scale-up that no move would help": (
        [cluster("alder", 2), cluster("birch", 3)],
        binding(5, placement=ONE_CLUSTER, previous={"alder": 2}),
        "3 replicas fit within the spread limits, 5 needed; cpu is short on alder, birch",
    ),
}


@pytest.mark.parametrize(("clusters", "web", "want"), MESSAGES.values(), ids=MESSAGES.keys())
async def test_message(clusters, web, want):
    assert (await decided(*clusters, web)).message() == want


async def test_the_diagnosis_names_each_cluster_and_its_obstacle():
    gold = {"tier": "gold"}
    clusters = [cluster("alder"), cluster("birch", labels=gold, taints=NO_SCHEDULE), cluster("cedar", 2, labels=gold)]

    bench = await decided(*clusters, binding(5, placement=selecting(**gold)))

    assert [(each["plugin"], each["detail"]) for each in bench.status()["decision"]["rejections"]] == [
        ("TaintToleration", "birch: taint trouble:NoSchedule is not tolerated"),
        ("ClusterAffinity", "alder: needs label tier=gold, has no tier"),
        ("ResourceFit", "cedar: cpu is short (2 free, 1 a replica): 2 fit, 5 needed"),
    ]


def build_set(worker_count):
    requirements = {"resourceRequest": {"cpu": 1}}
    components = [
        {"name": name, "replicas": replicas, "replicaRequirements": requirements}
        for name, replicas in (("manager", 1), ("worker", worker_count))
    ]
    return binding(0, requests=None, components=components, placement=ONE_CLUSTER)


# The binding before and after its requests change, the cause in the message, and the cluster's rejection.
RESIZES = {
    "a set grows": (
        build_set(4),
        build_set(10),
        "cpu is short on alder",
        "alder: cpu is short (5 free, 11 a set): 0 fit, 1 needed",
    ),
    "replicas grow": (
        binding(4),
        binding(4, requests={"cpu": 3}),
        "cpu is short on alder",
        "alder: cpu is short (6 free, 3 a replica): 3 fit, 4 needed",
    ),
    "the resource that grew is named, not the one with the least free": (
        binding(2, requests={"cpu": 5, "memory": "1Gi"}),
        binding(2, requests={"cpu": 5, "memory": "6Gi"}),
        "memory is short on alder",
        "alder: memory is short (8Gi free, 6Gi a replica): 1 fit, 2 needed",
    ),
}


@pytest.mark.parametrize(("before", "after", "expected_cause", "expected_detail"), RESIZES.values(), ids=RESIZES)
async def test_a_binding_that_outgrows_its_cluster_names_the_resource(before, after, expected_cause, expected_detail):
    bench = await decided(cluster("alder", summary={"allocatable": {"cpu": 10, "memory": "10Gi"}}), before)
    assert bench.result()[1] == "Success"

    await bench.put(after)

    assert bench.message().endswith(f"; {expected_cause}")
    assert [each["detail"] for each in bench.status()["decision"]["rejections"]] == [expected_detail]


TERM = {"affinityName": "main", "clusterNames": ["alder"]}
MALFORMED = {"labelSelector": {"matchExpressions": [{"key": "tier", "operator": "Like"}]}}
BY_PLANET = {"fieldSelector": {"matchExpressions": [{"key": "planet", "operator": "In", "values": ["earth"]}]}}
INVALID = {
    "spreadConstraints[0].maxGroups": spread(spread_by("cluster", 3, 2)),
    "spreadConstraints[1].maxGroups": spread(spread_by("cluster"), spread_by("zone", 1, -1)),
    "spreadConstraints[1]": spread(spread_by("zone"), spread_by("zone")),
    "spreadConstraints[0]": spread(spread_by("zone") | spread_by("rack")),
    "clusterAffinities": {"clusterAffinity": {"clusterNames": ["alder"]}, "clusterAffinities": [TERM]},
    "clusterAffinities[1].affinityName": {"clusterAffinities": [TERM, TERM]},
    "clusterAffinity.labelSelector.matchExpressions[0].operator": {"clusterAffinity": MALFORMED},
    "clusterAffinity.fieldSelector.matchExpressions[0].key": {"clusterAffinity": BY_PLANET},
    "clusterTolerations[0].operator": {"clusterTolerations": [{"operator": "Gt"}]},
}


@pytest.mark.parametrize(("field", "placement"), INVALID.items(), ids=INVALID.keys())
async def test_an_invalid_placement_names_the_field_and_harms_nothing(field, placement):
    bench = await decided(*PAIR, binding(2, placement=placement, previous={"birch": 2}), binding(1, name="other"))

    assert bench.result() == ({"birch": 2}, "InvalidSpec")
    assert bench.message().startswith(f"spec.placement.{field}: ")
    assert bench.result("other")[1] == "Success"


async def test_a_floor_above_the_ceiling_is_invalid():
    bench = await decided(*PAIR, binding(4, scheduling={"minReplicasPerCluster": 3, "maxReplicasPerCluster": 2}))

    assert bench.message() == (
        "spec.scheduling.minReplicasPerCluster: must be at most maxReplicasPerCluster (2), found 3"
    )


async def test_the_stored_scores_start_with_the_largest_share():
    small = [cluster(name, 10) for name in ("alder", "birch", "cedar")]
    bench = await decided(*small, cluster("oak", 100, used=100), binding(26))

    assert bench.result()[0] == {"alder": 2, "birch": 2, "cedar": 2, "oak": 20}
    assert [entry["cluster"] for entry in bench.status()["decision"]["scores"]] == ["oak", "alder", "birch"]
