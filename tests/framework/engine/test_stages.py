"""Every flight goes through its stages by the table, and ends."""

import pytest

from moorage.framework import Reason, Result, Victim, WriteConflict
from moorage.framework.engine.flight import Flight, Kind, Stage
from tests.framework.support import WEB, Rig, cluster, plugin, workload


@pytest.fixture
def journeys(monkeypatch):
    seen, enter = {}, Flight.enter

    def entering(flight, stage):
        enter(flight, stage)
        seen.setdefault(flight, [flight.kind]).append(stage)

    monkeypatch.setattr(Flight, "enter", entering)
    return lambda: [" ".join(journey) for journey in seen.values()]


PLACED, TOLD = "placement binding writing stored", "status writing stored"
CASES = {
    "a placement": ({}, 1, [], [PLACED]),
    "no room": ({}, 11, [], [TOLD]),
    "refused at Reserve": ({"reserve": Result.unschedulable("no")}, 1, [], ["placement failed", TOLD]),
    "timed out at Permit": ({"permit": Result.wait(timeout=1)}, 1, [], ["placement waiting failed", TOLD]),
    "refused at PreBind": ({"pre_bind": Result.unschedulable("no")}, 1, [], ["placement binding failed", TOLD]),
    "a conflict": ({}, 1, [WriteConflict()], ["placement binding writing failed", PLACED]),
}


@pytest.mark.parametrize(("answers", "replicas", "script", "want"), CASES.values(), ids=CASES)
async def test_the_stages(journeys, answers, replicas, script, want):
    rig = Rig(*(plugin(**{point: lambda *_, answer=answer: answer}) for point, answer in answers.items()))
    rig.script.extend(script)

    await rig.run(cluster(), workload(replicas=replicas))
    await rig.run(seconds=1)

    assert journeys() == want


async def test_an_eviction_is_only_written(journeys):
    rig = await Rig().run(cluster(), workload(replicas=4))
    handle = rig.scheduler.handle

    handle.shrink(Victim(WEB, handle.bindings[WEB].uid, {"alder": 1}), Reason.PREEMPTED, "cut")
    await rig.run()

    assert journeys() == [PLACED, "eviction writing stored", PLACED]


def test_a_placement_cannot_be_written_past_its_plugins():
    flight = Flight(Kind.PLACEMENT, None, None, None, 0)

    with pytest.raises(RuntimeError, match="a placement flight cannot go from reserved to writing"):
        flight.enter(Stage.WRITING)
