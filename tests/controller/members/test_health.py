import math
from datetime import datetime

import pytest

from moorage.controller.cli.collect import waits
from moorage.controller.errors import UserError
from moorage.controller.kube.patches import difference
from moorage.controller.members import health

SEEN = {"+": health.HEALTHY, "x": health.unreachable("down"), "?": health.unreadable("401")}
# One attempt every 10 s, with 30 s of grace. Reported: True, False, Unknown, or - for nothing.
HISTORIES = {
    "a short outage is not reported": ("+xxx+", "T---T"),
    "a long one is": ("+xxxxx+", "T---FFT"),
    "each success starts the grace again": ("xxx+xxx", "---T---"),
    "an unreadable member never counts as down": ("??????", "---UUU"),
    "nor does one blip after that": ("????x?", "---UUU"),
    "an unreadable member can still go down": ("????xxxx", "---UUUUF"),
    "a member that comes back gets time to be read": ("xxxx??+", "---F--T"),
}


@pytest.mark.parametrize(("seen", "want"), HISTORIES.values(), ids=HISTORIES.keys())
def test_grace(seen, want):
    grace = health.Grace(30)

    verdicts = [grace.judge(SEEN[sign], 10 * index) for index, sign in enumerate(seen)]

    assert "".join(verdict.status[0] if verdict else "-" for verdict in verdicts) == want


def test_ready_keeps_other_conditions_its_time_and_its_first_wording():
    other = {"type": "Audited", "status": "True"}
    down = health.with_ready([other], health.unreachable("refused"), "t1")

    assert health.with_ready(down, health.unreachable("timed out"), "t2") == down
    assert health.with_ready(down, health.unhealthy("etcd"), "t2") == [
        other,
        {
            "type": "Ready",
            "status": "False",
            "reason": "ClusterNotReady",
            "message": "etcd",
            "lastTransitionTime": "t1",
        },
    ]


NOON = "2030-01-01T12:00:00Z"


def taint(key, effect, added=NOON):
    return {"key": f"cluster.karmada.io/{key}", "effect": effect, "timeAdded": added}


CORDON = taint("unschedulable", "NoSchedule")
DOWN = [taint("not-ready", "NoSchedule", "then"), taint("not-ready", "NoExecute", "then")]
TAINTS = {
    "down": ("False", [CORDON], [CORDON, taint("not-ready", "NoSchedule"), taint("not-ready", "NoExecute")]),
    "still down": ("False", [*DOWN, CORDON], [*DOWN, CORDON]),
    "unreadable": ("Unknown", DOWN, [taint("unreachable", "NoSchedule")]),
    "recovered": ("True", [*DOWN, CORDON], [CORDON]),
}


@pytest.mark.parametrize(("status", "before", "want"), TAINTS.values(), ids=TAINTS.keys())
def test_taints(status, before, want):
    ready = {"status": status, "lastTransitionTime": NOON}

    assert health.with_taints(before, ready, 0, datetime.fromisoformat(NOON)) == want


CLOSED, EVICTING = taint("not-ready", "NoSchedule"), taint("not-ready", "NoExecute", "2030-01-01T12:04:30Z")
DELAYS = {
    "at first it is only closed": ([], 270, "12:00:00", [CLOSED]),
    "a second early": ([CLOSED], 270, "12:04:29", [CLOSED]),
    "on time": ([CLOSED], 270, "12:04:30", [CLOSED, EVICTING]),
    "a late collector dates it as the first would have": ([CLOSED], 270, "13:00:00", [CLOSED, EVICTING]),
    "an eviction that has begun goes on": (DOWN, 270, "12:00:01", DOWN),
    "never": ([], math.inf, "23:00:00", [CLOSED]),
    "no delay, by a clock that is behind": ([], 0, "11:59:00", [CLOSED, taint("not-ready", "NoExecute")]),
}


@pytest.mark.parametrize(("before", "delay", "time", "want"), DELAYS.values(), ids=DELAYS.keys())
def test_no_execute_is_timed_by_the_stored_condition(before, delay, time, want):
    ready = {"status": "False", "lastTransitionTime": NOON}

    assert health.with_taints(before, ready, delay, datetime.fromisoformat(f"2030-01-01T{time}Z")) == want


FLAGS = {
    "neither": ((None, None), (30, 300)),
    "the grace alone sets both": ((30, None), (30, 30)),
    "the eviction alone": ((None, 600), (30, 600)),
    "an early eviction shortens the grace": ((None, 5), (5, 5)),
    "both": ((0, 60), (0, 60)),
}


@pytest.mark.parametrize(("given", "want"), FLAGS.values(), ids=FLAGS.keys())
def test_the_two_flags(given, want):
    assert waits(*given) == want


@pytest.mark.parametrize("given", [(None, -1), (None, math.nan), (60, 59)])
def test_an_impossible_eviction_time_is_refused(given):
    with pytest.raises(UserError, match="--evict-after-seconds must be"):
        waits(*given)


def test_a_patch_holds_only_changes_and_removes_what_is_gone():
    old = {"same": [1], "allocated": {"cpu": "1", "gpu": "1", "pods": "2"}}

    assert difference(old, {"same": [1], "allocated": {"cpu": "2", "pods": "2"}}) == {
        "allocated": {"cpu": "2", "gpu": None}
    }
