"""The points from PreEnqueue to Assign: when they are called, and what their answers do."""

from dataclasses import replace

import pytest

from moorage.framework import ClusterEvent, Nomination, Result, Victim
from moorage.framework.engine.queue import Phase
from moorage.framework.testing import cluster_object
from tests.framework.recorder import recorder
from tests.framework.support import WEB, Rig, cluster, only, plugin, profile, workload

# It is asked on the way into the queue, on the way out, and as the search starts.
SEARCH = ["pre_enqueue", "pre_enqueue", "pre_enqueue", "plan", "pre_filter", "filter"]
CHOICE = ["room", "pre_score", "score", "normalize_score", "select", "assign"]


@pytest.mark.parametrize("asynchronous", [False, True], ids=["sync", "async"])
class TestOrder:
    async def test_on_success(self, asynchronous):
        calls = []

        rig = await Rig(recorder(calls, asynchronous=asynchronous)).run(cluster(), workload())

        assert calls == [*SEARCH, *CHOICE, "reserve", "permit", "pre_bind", "bind", "post_bind"]
        assert rig.verdict() == ("Success", {"alder": 1})

    async def test_when_nothing_passes(self, asynchronous):
        calls = []

        await Rig(recorder(calls, asynchronous=asynchronous, filter=Result.unschedulable())).run(cluster(), workload())

        assert calls == [*SEARCH, "post_filter"]

    async def test_when_the_replicas_do_not_fit(self, asynchronous):
        calls = []

        await Rig(recorder(calls, asynchronous=asynchronous, room=0)).run(cluster(), workload())

        assert calls == [*SEARCH, *CHOICE, "post_filter"]


async def test_pre_enqueue_holds_a_binding_unwritten_until_its_event():
    closed = [Result.wait("closed")]
    rig = Rig(plugin(pre_enqueue=lambda binding: closed[0], retry_on=ClusterEvent.LABELS_CHANGED))
    await rig.run(cluster(), workload())
    closed[0] = None

    await rig.run(cluster("birch"))
    assert (rig.phase(), rig.writes) == (Phase.GATED, [])

    rig.relabel(open="yes")
    await rig.run()
    assert rig.verdict() == ("Success", {"alder": 1})


async def test_a_binding_that_plan_finds_not_due_stays_as_it_is():
    rig = Rig(plugin(plan=lambda state, binding: setattr(state.plan, "due", False)))

    await rig.run(cluster(), workload(previous={"elsewhere": 7}))

    assert rig.placement() == {"elsewhere": 7}


async def test_pre_filter_narrows_the_search():
    seen = []
    narrow = plugin(pre_filter=lambda *_: {"birch", "unknown"}, filter=lambda _, __, c: seen.append(c.name))

    rig = await Rig(narrow).run(cluster(), cluster("birch"), workload(), workload("other", placement=only("alder")))

    assert (rig.placement(), seen) == ({"birch": 1}, ["birch"])
    assert "1 cluster(s) were not among those that Probe allows" in rig.condition("default/other")["message"]


async def test_skip_leaves_out_only_that_plugins_next_step():
    skipping, other = [], []
    plugins = recorder(skipping, pre_filter=Result.skip(), pre_score=Result.skip()), recorder(other, "Other")

    await Rig(*plugins).run(cluster(), workload())

    assert [call for call in other if call not in skipping] == ["filter", "score", "normalize_score"]


@pytest.mark.parametrize("point", ["pre_filter", "pre_score"])
@pytest.mark.parametrize(("answer", "reason"), [(Result.unschedulable, "Unschedulable"), (Result.wait, "Waiting")])
async def test_refusing_the_whole_binding(point, answer, reason):
    rig = await Rig(recorder([], **{point: answer("not today")})).run(cluster(), workload(previous={"alder": 1}))

    assert (rig.verdict(), rig.condition()["message"]) == ((reason, {"alder": 1}), "not today")


async def test_a_cluster_is_explained_by_the_first_filter_to_refuse_it():
    refuser = plugin(filter=lambda *_: Result.unschedulable("were odd"), describe=lambda _, __, c: f"{c.name} is odd")

    rig = await Rig(refuser).run(cluster(), cluster("birch"), cluster("cedar"), workload(placement=only("birch")))

    affinity = "cluster(s) did not match the placement cluster affinity constraint"
    assert rig.condition()["message"] == f"0/3 clusters are available: 1 were odd, 2 {affinity}."
    first, second = rig.bindings[WEB]["status"]["decision"]["rejections"]
    assert (first["plugin"], first["clusters"]) == ("ClusterAffinity", ["alder", "cedar"])
    assert second == {
        "plugin": "Probe",
        "reason": "were odd",
        "count": 1,
        "clusters": ["birch"],
        "detail": "birch: birch is odd",
    }


async def test_the_lowest_room_counts():
    limit = plugin(room=lambda _, __, cluster: {"alder": 2, "birch": 50}.get(cluster.name))

    rig = await Rig(limit).run(cluster(), cluster("birch", 3), cluster("cedar"), workload(replicas=9))

    assert rig.placement() == {"alder": 2, "birch": 3, "cedar": 4}


async def test_scores_are_normalised_then_weighted_then_summed():
    def halve(state, binding, scores):
        for entry in scores:
            entry.score //= 2

    big = plugin("Big", score=lambda _, __, c: 200 if c.name == "birch" else 0, normalize_score=halve)
    small = plugin("Small", score=lambda _, __, c: 40 if c.name == "alder" else 0)
    weighted = profile(big).with_plugin(small, weight=3).without_plugin("ClusterLocality")

    rig = await Rig(profiles=[weighted]).run(cluster(), cluster("birch"), workload())

    assert rig.bindings[WEB]["status"]["decision"]["scores"] == [
        {"cluster": "alder", "total": 120, "room": 10, "plugins": {"Big": 0, "Small": 120}},
        {"cluster": "birch", "total": 100, "room": 10, "plugins": {"Big": 100, "Small": 0}},
    ]


async def test_sampling_scores_some_keeps_current_clusters_and_fails_nobody():
    scored = []
    sampled = replace(profile(plugin(score=lambda _, __, c: scored.append(c.name) or 1)), percentage_to_score=40)
    fleet = [cluster(f"c{n:03}", 1) for n in range(300)]
    current = {f"c{n:03}": 1 for n in range(0, 300, 30)}

    rig = await Rig(profiles=[sampled]).run(*fleet, workload(replicas=10, previous=current))
    assert rig.placement() == current
    assert set(current) <= set(scored)
    assert 120 < len(scored) < 130

    await rig.run(workload("huge", replicas=290))
    assert len(rig.placement("default/huge")) == 290


async def test_selects_chain_and_the_first_assign_to_answer_counts():
    def drop_first(state, binding, candidates):
        return candidates.take(slice(1, None))

    selects = plugin("A", select=drop_first), plugin("B", select=drop_first)
    even = plugin(assign=lambda _, binding, selected, n: dict.fromkeys(selected.names, 1) if n == 2 else None)

    rig = await Rig(*selects, even).run(*map(cluster, "abcd"), workload(replicas=2), workload("other", replicas=3))

    assert (rig.placement(), rig.placement("default/other")) == ({"c": 1, "d": 1}, {"c": 3})


TERMS = {"clusterAffinities": [{"affinityName": name, "clusterNames": [name]} for name in ("alder", "birch")]}


@pytest.mark.parametrize(("replicas", "term", "post_filters"), [(1, "alder", 0), (5, "birch", 0), (11, None, 1)])
async def test_post_filter_runs_once_every_term_has_failed(replicas, term, post_filters):
    calls = []

    rig = await Rig(recorder(calls)).run(cluster(cpu=1), cluster("birch"), workload(replicas=replicas, placement=TERMS))

    assert rig.bindings[WEB]["status"].get("schedulerObservingAffinityName") == term
    assert (calls.count("pre_filter"), calls.count("post_filter")) == (1, post_filters)


class Alone:
    """Wants a cluster to itself, and clears one of lower priorities."""

    retry_on = ClusterEvent.BINDING_CHANGED

    def __init__(self, handle):
        self.handle = handle
        self.seen = []

    def pre_filter(self, state, binding):
        others = [other for other in self.handle.bindings.values() if other.key != binding.key]
        ledger = self.handle.ledger
        state["taken"] = {name for other in others for name in (*ledger.placed(other.key), *ledger.awaited(other.key))}

    def add_binding(self, state, binding, other, targets):
        state["taken"] |= set(targets)

    def remove_binding(self, state, binding, other, targets):
        state["taken"] -= set(targets)

    def filter(self, state, binding, cluster):
        return Result.unschedulable("taken") if cluster.name in state["taken"] else None

    async def post_filter(self, state, binding, error):
        for other in self.handle.ledger.bindings_on("alder"):
            if other.priority < binding.priority:
                with self.handle.trial(state, binding) as trial:
                    for targets in ({}, other.previous, {}):
                        trial.place(other, targets)
                        self.seen.append((found := await trial.retry()).targets)
                self.seen.append((state["taken"], self.handle.ledger.placed(other.key)))
                return Nomination(found.targets, self.handle.now() + 60, (Victim(other.key, other.uid, {}),))
        return None


async def test_a_trial_works_on_a_clone_and_is_undone():
    rig = await Rig(Alone).run(cluster(), workload("low", 10))

    await rig.run(workload(replicas=4, priority=1))

    assert rig.plugin("Alone").seen[:4] == [{"alder": 4}, None, {"alder": 4}, ({"alder"}, {"alder": 10})]


async def test_a_nomination_is_stored_before_its_victim_shrinks():
    rig = await Rig(Alone).run(cluster(), workload("low", 10))

    await rig.run(workload(replicas=4, priority=1))
    await rig.run(seconds=10)

    story = [(write.binding.name, write.record.reason, dict(write.record.clusters)) for write in rig.writes[1:]]
    assert story == [("web", "Waiting", {}), ("low", "Preempted", {}), ("web", "Success", {"alder": 4})]
    assert rig.held() == 4


async def test_a_nomination_holds_room_until_it_expires():
    nominations = [None, None]
    rig = Rig(plugin(post_filter=lambda _, binding, __: nominations.pop() if binding.name == "web" else None))
    nominations.append(Nomination({"alder": 10}, rig.clock.now() + 60))

    await rig.run(cluster(), workload(replicas=11), workload("small", placement=only("alder"), priority=-1))
    rig.change("small", replicas=10)
    await rig.run(seconds=59)
    assert (rig.verdict()[0], rig.verdict("small")[0]) == ("Waiting", "Unschedulable")

    await rig.run(seconds=1)
    assert (rig.verdict()[0], rig.verdict("small")) == ("Unschedulable", ("Success", {"alder": 10}))


async def test_notes_come_back_after_a_restart():
    found = []

    def note(state, binding):
        found.append(dict(state.notes))
        state.notes["Probe"] = "seen"

    rig = await Rig(plugin(pre_filter=note)).run(cluster(), workload())
    rig.restart()
    await rig.run()

    assert (found, len(rig.writes)) == ([{}, {"Probe": "seen"}], 1)


async def test_each_binding_goes_to_the_profile_it_names():
    other = replace(profile(plugin(pre_filter=lambda *_: {"birch"})), scheduler_name="other")
    bindings = workload(), workload("b", schedulerName="other"), workload("c", schedulerName="unknown")

    rig = await Rig(profiles=[profile(), other]).run(cluster_object(), cluster_object("birch"), *bindings)

    assert [rig.verdict(name) for name in ("web", "b", "c")] == [
        ("Success", {"alder": 1}),
        ("Success", {"birch": 1}),
        (None, {}),
    ]


async def test_cluster_info_counts_what_is_placed():
    rig = await Rig().run(cluster(), workload(replicas=4))

    info = rig.scheduler.handle.cluster_info("alder")

    assert (info.cluster.name, [binding.key for binding in info.bindings], info.free) == ("alder", [WEB], {"cpu": 6000})
