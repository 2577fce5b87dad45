"""A failure's message is written again when its cause changes, and only then."""

import pytest

from moorage.framework.cycle.causes import has_same_cause
from moorage.framework.testing import Simulation, binding_object, cluster_object
from moorage.plugins.presets import PRESETS

QUOTA = "FederatedResourceQuota(default/team) exceeded for resource {}: requested sum {}, limit 2."
TAINTED = "0/2 clusters are available: 2 cluster(s) had untolerated taint {}."
SHORT = "not enough room: {} replicas fit, 9 needed; {}"
PAIRS = {
    "counts": (SHORT.format(1, "cpu is short on m1"), SHORT.format(8, "cpu is short on m1"), True),
    "the clusters named": ("cpu is short on m1", "cpu is short on m2, m1, m3 and 12 more", True),
    "the order": ("cpu is short on m1; memory is short on m2", "memory is short on m1; cpu is short on m3", True),
    "amounts in other units": ("queue a is short of 512Mi memory", "queue a is short of 1.5Gi memory", True),
    "a plural": ("1 seat is missing", "2 seats is missing", True),
    "an aside": ("the link is slow (worst at noon)", "the link is slow (worst at night)", True),
    "a request's identifier": ("request 4b1d9c0e-77aa failed at 10:00", "request f00dcafe-12ab failed at 10:01", True),
    "a gang's example": ("only 1 fit; default/w-a: no room", "only 2 fit; default/w-b: no room", True),
    "what the first release put in front": (
        "cannot patch resourcebindings.work.karmada.io: " + QUOTA.format("cpu", 3),
        QUOTA.format("cpu", 4),
        True,
    ),
    "another resource": (SHORT.format(1, "cpu is short on m1"), SHORT.format(1, "memory is short on m1"), False),
    "another size of page": ("hugepages-2Mi is short on m1", "hugepages-1Gi is short on m1", False),
    "another resource of a quota": (QUOTA.format("cpu", 3), QUOTA.format("memory", 3), False),
    "another value of a taint": (TAINTED.format("{level=1:NoSchedule}"), TAINTED.format("{level=2:NoSchedule}"), False),
    "another name": ("waiting for db-1", "waiting for db-2", False),
}


@pytest.mark.parametrize(("stored", "message", "same"), PAIRS.values(), ids=PAIRS)
def test_what_makes_a_cause(stored, message, same):
    assert has_same_cause(stored, message, {"m1", "m2", "m3"}) is same


APIS = {"apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}]}
DIVIDED = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}
OUTAGE = [{"key": "outage", "effect": "NoExecute"}]
NO_MATCH = "cluster(s) did not match the placement cluster affinity constraint"


def member(name, used=0, **spec):
    summary = {"allocatable": {"cpu": "8", "pods": "99"}, "allocated": {"cpu": str(used)}}
    return cluster_object(name, status=APIS | {"resourceSummary": summary}, **spec)


def pinned(to, replicas=3, **fields):
    placement = {"clusterAffinity": {"clusterNames": [to]}, "replicaScheduling": DIVIDED}
    return binding_object(replicas=replicas, requests={"cpu": 1}, placement=placement, **fields)


@pytest.fixture(params=PRESETS)
def world(request):
    return Simulation([PRESETS[request.param]])


async def writes_after(world, *objects, restart=False):
    writes = []
    world.apply(*objects)
    if restart:
        world.restart()
    await world.settle(on_write=writes.append)
    return [update.record.message for update in writes]


async def test_a_cause_that_is_gone_gives_way_to_the_next(world):
    task = {"fromCluster": "m2", "reason": "ApplicationFailure", "producer": "test"}
    await writes_after(world, member("m1"), member("m2", taints=OUTAGE), pinned("m2", gracefulEvictionTasks=[task]))

    assert await writes_after(world, member("m2")) == [
        f"0/2 clusters are available: 1 {NO_MATCH}, 1 cluster(s) is in the process of eviction."
    ]


async def test_a_cause_that_is_new_is_told(world):
    await writes_after(world, member("m1"), pinned("m2"))

    [message] = await writes_after(world, member("m2", taints=OUTAGE))

    assert "untolerated taint {outage:NoExecute}" in message


@pytest.mark.parametrize("restart", [False, True])
async def test_clusters_that_are_refused_anyway_come_and_are_tainted_in_silence(world, restart):
    await writes_after(world, member("m1"), pinned("none"))

    assert await writes_after(world, member("m2"), member("m3", taints=OUTAGE), restart=restart) == []


@pytest.mark.parametrize("restart", [False, True])
async def test_room_wobbles_in_silence(world, restart):
    await writes_after(world, member("m1", 4), pinned("m1", 9))

    for used in (1, 8, 0):
        assert await writes_after(world, member("m1", used), restart=restart) == []
    assert world.condition()["reason"] == "Unschedulable"


async def test_a_cluster_that_karmada_counted_under_another_filter_is_no_news(world):
    await writes_after(world, member("m1", taints=OUTAGE), pinned("none"))
    theirs = world.condition() | {"message": f"0/1 clusters are available: 1 {NO_MATCH}."}
    assert theirs != world.condition()
    world.edit("ResourceBinding", "default/web", {"status": {"conditions": [theirs]}})

    assert await writes_after(world, restart=True) == []
