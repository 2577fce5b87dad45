"""The scenarios that turn on events and timing, on the real API server.

Each has clusters and a binding of its own, so that all can share one controller.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from tests.live.waiting import wait_for
from tests.rules.cases import NO_FIT, NO_ROOM, OK
from tests.rules.model import DUPLICATED, DYNAMIC
from tests.rules.support import NO_EXECUTE, REPORTED, binding, cluster, result_of, tolerating


class Stage:
    def __init__(self, server, name):
        self.server, self.name = server, name.replace("_", "-")

    def cluster(self, name, room=100, labels=None, **fields):
        labels = {"stage": self.name, "name": name} | (labels or {})
        self.server.apply(cluster(f"{self.name}.{name}", room, labels=labels, syncMode="Push", **fields))

    def selector(self, **labels):
        return {"labelSelector": {"matchLabels": {"stage": self.name} | labels}}

    def binding(self, replicas, strategy=DYNAMIC, *, name="web", placement=None, **fields):
        placement = placement or {"clusterAffinity": self.selector()}
        self.server.apply(binding(replicas, strategy, name=f"{self.name}.{name}", placement=placement, **fields))

    def stored(self, name="web"):
        return self.server.get("ResourceBinding", f"{self.name}.{name}")

    def result(self, name="web"):
        placed, reason = result_of(self.stored(name))
        return {full.partition(".")[2]: count for full, count in placed.items()}, reason

    def expect(self, placed, reason=OK):
        def reached():
            assert self.result() == (placed, reason)
            return True

        wait_for(reached, self.name)

    def last_scheduled(self):
        return datetime.fromisoformat(self.stored()["status"]["lastScheduledTime"]).timestamp()


def nothing_fits_any_more(stage):
    stage.cluster("alder", labels={"tier": "gold"})
    stage.binding(3, DUPLICATED, placement={"clusterAffinity": stage.selector(tier="gold")})
    stage.expect({"alder": 3})
    stage.cluster("alder")
    stage.expect({"alder": 3}, NO_FIT)
    stage.cluster("birch", labels={"tier": "gold"})
    stage.expect({"birch": 3})


def a_burst(stage):
    def settles_on(*wanted):
        def places():
            results = [stage.result(f"web-{number}") for number in range(6)]
            return sorted("".join(placed) or reason or "" for placed, reason in results)

        wait_for(lambda: places() == sorted(wanted), f"{wanted}")

    stage.cluster("alder", 3, annotations=REPORTED)
    stage.cluster("birch", 2, annotations=REPORTED)
    for number in range(6):
        stage.binding(1, name=f"web-{number}")
    settles_on(*["alder"] * 3, *["birch"] * 2, NO_ROOM)
    stage.cluster("alder", 1, used=3, annotations=REPORTED)
    settles_on(*["alder"] * 4, *["birch"] * 2)


def failing_over_and_back(stage):
    terms = [stage.selector(name=name) | {"affinityName": name} for name in ("alder", "birch")]
    stage.cluster("alder", taints=NO_EXECUTE)
    stage.cluster("birch")
    stage.binding(3, placement={"clusterAffinities": terms})
    stage.expect({"birch": 3})
    stage.cluster("alder")
    stage.cluster("birch", taints=NO_EXECUTE)
    stage.expect({"alder": 3})

    stage.cluster("birch")
    stage.binding(3, placement={"clusterAffinities": terms}, scheduling={"failBackAfterSeconds": 2})
    stage.cluster("alder", taints=NO_EXECUTE)
    stage.expect({"birch": 3})
    healed = time.time() // 1
    stage.cluster("alder")
    stage.expect({"alder": 3})
    assert stage.last_scheduled() >= healed + 2


def a_label_is_removed(stage):
    stage.cluster("alder", labels={"env": "live"})
    stage.cluster("birch", labels={"env": "live"})
    twice = {"clusterAffinity": stage.selector(env="live"), "spreadConstraints": [{"minGroups": 2}]}
    stage.binding(6, placement=twice)
    stage.expect({"alder": 3, "birch": 3})
    stage.binding(6, placement={"clusterAffinity": stage.selector(env="live")})
    stage.cluster("birch")
    stage.expect({"alder": 6})


def room_appears(stage):
    stage.cluster("alder", 1)
    stage.binding(4)
    stage.expect({}, NO_ROOM)
    stage.cluster("alder", 6)
    stage.expect({"alder": 4})


def a_cluster_joins_and_then_reports(stage):
    stage.binding(4)
    stage.expect({}, NO_FIT)
    stage.cluster("alder", None)
    stage.expect({}, NO_ROOM)
    stage.cluster("alder", 6)
    stage.expect({"alder": 4})


def the_api_appears(stage):
    stage.cluster("alder", kind="Job")
    stage.binding(4)
    stage.expect({}, NO_FIT)
    stage.cluster("alder")
    stage.expect({"alder": 4})


SCENARIOS = [
    nothing_fits_any_more,
    a_burst,
    failing_over_and_back,
    a_label_is_removed,
    room_appears,
    a_cluster_joins_and_then_reports,
    the_api_appears,
]


def test_changes_are_noticed(server, run_controller):
    run_controller()

    with ThreadPoolExecutor(len(SCENARIOS)) as pool:
        list(pool.map(lambda scenario: scenario(Stage(server, scenario.__name__)), SCENARIOS))


def test_a_restart_keeps_a_taints_clock_and_the_promised_room(server, run_controller):
    def first_seen():
        return server.get("Cluster", "stage.alder")["status"].get("taintsFirstSeen")

    stage, first = Stage(server, "stage"), run_controller()
    stage.cluster("alder")
    stage.binding(2, placement={"clusterAffinity": stage.selector(name="alder")} | tolerating(3600))
    stage.cluster("birch", 3, annotations=REPORTED)
    stage.binding(1, name="small", placement={"clusterAffinity": stage.selector(name="birch")})
    stage.expect({"alder": 2})
    wait_for(lambda: stage.result("small") == ({"birch": 1}, OK))
    stage.cluster("alder", taints=NO_EXECUTE)
    seen = wait_for(first_seen)
    first.kill()

    # It runs out at about the time of the restart.
    added = datetime.fromisoformat(seen[0]["timeAdded"]).timestamp()
    seconds = int(time.time() - added) + 4
    stage.binding(2, placement={"clusterAffinity": stage.selector()} | tolerating(seconds))
    run_controller()

    stage.expect({"birch": 2})
    assert stage.last_scheduled() >= added + seconds
    assert first_seen() == seen
    stage.binding(1, name="late")
    wait_for(lambda: stage.result("late") == ({}, NO_ROOM))
