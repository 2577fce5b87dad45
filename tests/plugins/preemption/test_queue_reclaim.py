import pytest

from moorage.framework import api
from tests.plugins.quota.support import blue, red, replicas_after
from tests.rules.scarce import DEFAULT, NOW, gang, job, queue, reporting, settled

# What runs, what arrives, and everyone's replicas afterwards.
TAKING_BACK = {
    "a lender takes back, whatever the priorities": ([red("r", 8, 99)], [blue("b", 3)], {"r": 5, "b": 3}),
    "but not to borrow itself": ([red("r", 8)], [blue("b", 5)], {"r": 8, "b": 0}),
    "nor beyond its guarantee bit by bit": ([red("r", 8)], [blue("b", 3), blue("c", 2)], {"r": 5, "b": 3, "c": 0}),
    "within minAvailable": ([red("r", 8, minAvailable=6)], [blue("b", 3)], {"r": 8, "b": 0}),
    "the borrower's lowest priority goes": ([red("r", 4, 9), red("s", 4)], [blue("b", 2)], {"r": 4, "s": 2, "b": 2}),
    "only what was borrowed": ([red("r", 5), job("free", 3)], [blue("b", 2)], {"r": 5, "free": 3, "b": 0}),
    "a borrowing gang goes as a whole": (
        [red("r", 4, gang=gang(2)), red("s", 4, gang=gang(2))],
        [blue("b", 1)],
        {"r": 0, "s": 0, "b": 1},
    ),
    "a gang that would borrow takes nothing back": (
        [red(name, 3, gang=gang(2)) for name in "rs"],
        [blue(name, 3, gang=gang(2, "rival")) for name in "bc"],
        {"r": 3, "s": 3, "b": 0, "c": 0},
    ),
    "a binding in no queue takes nothing back": ([red("r", 8)], [job("free", 1)], {"r": 8, "free": 0}),
    "a queue takes nothing back from itself": (
        [red("r", 2), job("free", 6)],
        [red("s", 1, 9)],
        {"r": 2, "free": 6, "s": 0},
    ),
    "free room is used first": ([red("r", 6)], [blue("b", 4)], {"r": 4, "b": 4}),
    "preemptionPolicy plays no part": ([red("r", 8)], [blue("b", 1, preemptionPolicy="Never")], {"r": 7, "b": 1}),
}


@pytest.mark.parametrize(("running", "arrivals", "want"), TAKING_BACK.values(), ids=TAKING_BACK.keys())
async def test_taking_back(running, arrivals, want):
    assert await replicas_after(running, arrivals) == want


@pytest.mark.parametrize(("args", "seconds"), [({}, 360), ({"nominationSeconds": 45}, 45)])
async def test_how_long_freed_room_is_held(args, seconds):
    objects = reporting("alder", 8, 8), queue("red", 4), queue("blue", 4), red("r", 8, on={"alder": 8}), blue("b", 2)

    world = await settled(*objects, profiles=[DEFAULT.with_args("QueueReclaim", args)])

    assert world.status("b")["nominated"]["expires"] == api.format_time(NOW + seconds)
