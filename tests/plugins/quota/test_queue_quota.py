import pytest

from tests.plugins.quota.support import blue, red, replicas_after
from tests.rules.model import DUPLICATED
from tests.rules.scarce import DEFAULT, GPU, PREEMPTS, job, own_object, queue, settled, site

A, B = "alder", "birch"

REFUSALS = {
    "the missing amount is stated": (
        [queue("q", most=4), job("first", 3, queue="q"), job("it", 3, queue="q")],
        ("QuotaExceeded", f"queue q is short of 2 {GPU} (3 asked for, 3 used by others, maximum 4)"),
    ),
    "every copy counts": (
        [queue("q", most=5), job("it", 3, strategy=DUPLICATED, queue="q")],
        ("QuotaExceeded", f"queue q is short of 1 {GPU} (6 asked for, 0 used by others, maximum 5)"),
    ),
    "an unknown queue": ([job("it", 1, queue="q")], ("Waiting", "queue q does not exist")),
    "another team's queue": (
        [queue("q", namespaces=["theirs"]), job("it", 1, queue="q")],
        ("Waiting", "queue q is not open to namespace default"),
    ),
    "too high a priority": (
        [queue("q", maxPriority=0), job("it", 1, 5, queue="q")],
        ("Waiting", "queue q allows priorities up to 0, and spec.schedulePriority.priority is 5"),
    ),
}


@pytest.mark.parametrize(("objects", "want"), REFUSALS.values(), ids=REFUSALS.keys())
async def test_a_refusal_lasts_until_the_queue_allows_it(objects, want):
    world = await settled(site(A, 9), site(B, 9), *objects)
    assert (world.placements["it"], world.verdict("it")) == ({}, want)

    assert (await world.then(queue("q", most=6))).verdict("it")[0] == "Success"


# What runs, what arrives, and everyone's replicas afterwards.
LIMITS = {
    "priority does not break a guarantee": (
        [red("r", 4), blue("b", 4, 99)],
        [blue("c", 1, 50, **PREEMPTS)],
        {"r": 4, "b": 4, "c": 0},
    ),
    "priority takes what is borrowed": ([red("r", 8)], [job("p", 4, 9, **PREEMPTS)], {"r": 4, "p": 4}),
    "priority takes quota inside a queue": (
        [queue("red", 4, 4), red("r", 4)],
        [red("s", 1, 9, **PREEMPTS)],
        {"r": 3, "s": 1},
    ),
    "a priority past the queue's highest is no shelter": (
        [queue("red", maxPriority=5), red("r", 8, 5)],
        [red("r", 8, 99), job("p", 4, 9, **PREEMPTS)],
        {"r": 4, "p": 4},
    ),
    "a partial placement fills the quota": ([queue("red", 1, 3)], [red("r", 5, allowPartial=True)], {"r": 3}),
    "a lowered maximum takes nothing away": ([red("r", 6)], [queue("red", 1, 2), red("r", 5)], {"r": 5}),
    "a scale-up past the maximum keeps what runs": ([queue("red", 1, 3), red("r", 3)], [red("r", 4)], {"r": 3}),
}


@pytest.mark.parametrize(("running", "arrivals", "want"), LIMITS.values(), ids=LIMITS.keys())
async def test_guarantees_and_maximums(running, arrivals, want):
    assert await replicas_after(running, arrivals) == want


async def test_freed_quota_goes_by_priority_and_the_status_follows():
    world = await settled(site(A, 9), queue("red", 1, 2), red("first", 2, 99), red("low", 2, 1), red("high", 2, 9))
    assert world.objects["Queue"]["red"]["status"] == {"used": {GPU: "2", "pods": "2"}, "pending": 2, "scheduled": 1}

    world.delete("ResourceBinding", "default/first")
    assert (await world.then()).placements == {"low": {}, "high": {A: 2}}

    await world.then(job("high", 2), job("low", 2))
    assert world.objects["Queue"]["red"]["status"] == {"used": {GPU: "0"}, "pending": 0, "scheduled": 0}


CONFINING = [DEFAULT.with_args("QueueQuota", {"confineNamespaces": True})]
TENANT = [
    site(A, 20),
    queue("q", most=4, namespaces=["default"]),
    queue("open"),
    own_object("SchedulingPolicy", "all", {"scheduling": {"queue": "q"}}),
]
CONFINED = ("QuotaExceeded", "namespace default must use a queue that lists it: set scheduling.queue to q")
# The binding, and its reason when namespaces are confined. Otherwise all are placed.
WAYS_OUT = {
    "no queue": (job("it", 9, queue=""), CONFINED),
    "a queue that is open to all": (job("it", 9, queue="open"), CONFINED),
    "its own queue": (job("it", 4), None),
    "a namespace that no queue lists": (job("it", 9, namespace="other"), None),
    "nothing to count": (job("it", 0, queue=""), None),
}


@pytest.mark.parametrize(("obj", "refusal"), WAYS_OUT.values(), ids=WAYS_OUT)
async def test_a_confined_namespace_cannot_leave_its_queue(obj, refusal):
    free, confined = await settled(*TENANT, obj), await settled(*TENANT, obj, profiles=CONFINING)

    assert free.verdict("it")[0] == "Success"
    assert confined.verdict("it") == (refusal or free.verdict("it"))


@pytest.mark.parametrize("other", ["", "open", "missing"])
async def test_running_work_that_leaves_its_queue_still_counts(other):
    world = await settled(*TENANT, job("first", 4), profiles=CONFINING)

    await world.then(job("first", 4, queue=other), job("second", 4))
    assert (world.placements, world.verdict("second")[0]) == ({"first": {A: 4}, "second": {}}, "QuotaExceeded")

    world.delete("ResourceBinding", "default/first")
    assert (await world.then()).placements == {"second": {A: 4}}


async def test_moving_work_between_two_queues_makes_no_quota():
    both = [job("first", 4), job("second", 2, queue="r")]
    world = await settled(*TENANT, queue("r", most=2, namespaces=["default"]), *both, profiles=CONFINING)

    await world.then(job("first", 4, queue="r"), job("third", 1))

    assert world.placements == {"first": {A: 4}, "second": {A: 2}, "third": {}}


async def test_a_namespace_is_free_again_once_no_queue_lists_it():
    world = await settled(*TENANT, job("it", 9, queue=""), profiles=CONFINING)

    assert (await world.then(queue("q", most=4))).placements == {"it": {A: 9}}
