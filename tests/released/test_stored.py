"""What the release left on a server loads with nothing moving, and still means what it meant."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from moorage.framework import Profile
from moorage.framework.testing import Simulation
from tests.live.server import scheduled_condition
from tests.live.waiting import wait_for
from tests.released.stored import (
    NOTES_IN_WORDS,
    RECORDINGS,
    flags,
    named,
    newcomer,
    records,
    restore,
    seconds,
    stored,
)
from tests.released.support import lost

# Format 1's recordings of the default preset. test_stored_progress.py has those of format 2.
UNDER_WAY = ["v1/standalone", "v1/karmada-default"]


@pytest.mark.parametrize("name", RECORDINGS)
def test_nothing_moves(simulate, name):
    before = records(stored(name))
    if RECORDINGS[name]["mode"] == "karmada":
        # The release's own `simulate` restates these on Karmada's objects. The live test holds them.
        before.get("victim", {}).pop("reason", None)
        for kept in before.values():
            del kept["decided at"]
            if kept["reports"]:
                del kept["promises"], kept["promised after"]

    assert lost(before, simulate(name, stored(name))) == []


class NoteReader:
    """Decides nothing. A record that is never written again would look whole even if it were not read."""

    def __init__(self, handle):
        self.ledger, self.notes, self.cut = handle.ledger, {}, []

    def sort_key(self, queued):
        return queued.arrival

    def plan(self, state, binding):
        self.notes[binding.name] = {key: key in NOTES_IN_WORDS or text for key, text in state.notes.items()}
        self.cut += [binding.name for _ in self.ledger.shrunk_for(binding)]
        state.plan.due = False

    def assign(self, state, binding, selected, replicas):
        return None


@pytest.mark.parametrize("name", [name for name in RECORDINGS if RECORDINGS[name]["preset"] == "default"])
async def test_notes_come_back_to_plugins(name):
    simulation = Simulation([Profile().with_plugin(NoteReader)], now=seconds(RECORDINGS[name]["time"]))
    simulation.apply(*stored(name))
    await simulation.settle()

    reader = simulation.plugin("NoteReader")
    assert lost({key: kept["notes"] for key, kept in records(stored(name)).items()}, reader.notes) == []
    assert set(reader.cut) == ({"victim"} if name in UNDER_WAY else set())


@pytest.mark.parametrize("name", UNDER_WAY)
@pytest.mark.parametrize("cluster", ["alder", "birch"], ids=["promised", "nominated"])
def test_room_is_held_until_its_time_is_over(simulate, name, cluster):
    objects = [*stored(name), newcomer(cluster)]

    assert simulate(name, objects)["newcomer"]["clusters"] == []
    assert simulate(name, objects, later=3600)["newcomer"]["clusters"] == [(cluster, 1)]


@pytest.mark.parametrize("name", UNDER_WAY)
def test_the_nominee_is_placed_when_the_figures_fall(simulate, name):
    objects = stored(name)
    named(objects, "birch")["status"]["resourceSummary"]["allocated"]["cpu"] = "4"

    after = simulate(name, objects)

    assert (after["nominee"]["clusters"], after["nominee"]["nominated"]) == ([("birch", 4)], None)
    assert after["victim"]["clusters"] == [("birch", 4)]


@pytest.mark.parametrize("name", UNDER_WAY)
def test_the_drain_goes_on_when_there_is_room(simulate, name):
    objects = stored(name)
    named(objects, "elm")["spec"]["capacity"] = {"cpu": "5", "pods": "100"}

    assert simulate(name, objects)["draining"]["clusters"] == [("elm", 3)]


@pytest.mark.parametrize("name", UNDER_WAY)
def test_the_waiting_gang_is_placed_with_its_last_member(simulate, name):
    last = newcomer("cedar", scheduling={"gang": {"name": "tuning", "minMembers": 2}})

    after = simulate(name, [*stored(name), last])

    assert after["gang-short"]["clusters"] == after["newcomer"]["clusters"] == [("cedar", 1)]


@pytest.mark.parametrize("name", UNDER_WAY)
def test_the_queue_still_counts_what_it_placed(simulate, name):
    objects = [*stored(name), newcomer("cedar", scheduling={"queue": "research"})]

    assert simulate(name, objects)["newcomer"]["reason"] == "QuotaExceeded"


def total(controller, name, **labels):
    samples = (sample for family in text_string_to_metric_families(controller.metrics()) for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def bindings_on(server):
    return [*server.list("ResourceBinding"), *server.list("ClusterResourceBinding")]


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_running_scheduler_moves_nothing(server, run_controller, name):
    """Our CRDs keep every field of Karmada's, so with `--mode` the shared server can stand in for both."""
    for obj in restore(server, name):
        expected = {key: obj[key] for key in ("spec", "status") if key in obj}
        assert lost(expected, server.get(obj["kind"], obj["metadata"]["name"])) == [], "the CRDs drop a field"
    before = bindings_on(server)

    controller = run_controller(*flags(name))

    def all_had_their_turn():
        return total(controller, "workqueue_work_duration_seconds_count") >= len(before) and not any(
            total(controller, "moorage_queue_bindings", queue=part) for part in ("active", "in_flight")
        )

    wait_for(all_had_their_turn)
    if name in UNDER_WAY:
        for cluster in ("alder", "birch"):
            server.create(newcomer(cluster))
            verdict = wait_for(lambda: scheduled_condition(server.get("ResourceBinding", "newcomer")))
            assert verdict["reason"] == "Unschedulable", f"the room on {cluster} is not held"
            server.delete("ResourceBinding", "newcomer")
    assert controller.stop() == 0
    after = bindings_on(server)
    assert lost(records(before), records(after)) == []
    # On Karmada, this also rules out a move that was taken back.
    assert [obj["metadata"]["generation"] for obj in after] == [obj["metadata"]["generation"] for obj in before]
