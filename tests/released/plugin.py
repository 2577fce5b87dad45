"""Plugins written against the released docs/plugins.md, which keep what the scheduler hands them."""

import asyncio

from moorage.framework import ClusterEvent, PluginArgs, Profile, Result, Verdicts
from moorage.framework.testing import Simulation, binding_object, cluster_object

REFUSED = Result.unschedulable("cluster(s) were not alder")


class EveryPoint:
    """The points that have only one form. `calls` has the arguments of each method's first call."""

    name = "Probe"
    retry_on = ClusterEvent.LABELS_CHANGED | ClusterEvent.ROOM_FREED

    class Args(PluginArgs):
        wait_seconds: int

    def __init__(self, args, handle):
        self.args, self.handle, self.calls = args, handle, {}
        self.tally = handle.tally(lambda binding: binding.namespace)

    def saw(self, method, *arguments):
        self.calls.setdefault(method, arguments)

    def applies_to(self, binding):
        self.saw("applies_to", binding)
        return True

    def observe(self, event):
        self.saw("observe", event)

    def describe(self, state, binding, cluster):
        self.saw("describe", state, binding, cluster)
        return "it is not alder"

    def pre_enqueue(self, binding):
        self.saw("pre_enqueue", binding)

    def plan(self, state, binding):
        self.saw("plan", state, binding)

    def pre_filter(self, state, binding):
        self.saw("pre_filter", state, binding)

    def add_binding(self, state, binding, other, targets):
        self.saw("add_binding", state, binding, other, targets)

    def remove_binding(self, state, binding, other, targets):
        self.saw("remove_binding", state, binding, other, targets)

    async def post_filter(self, state, binding, error):
        self.saw("post_filter", state, binding, error)
        with self.handle.trial(state, binding) as self.trial:
            self.trial.place(self.handle.bindings["default/web"], {"birch": 1})
            self.trial_result = await self.trial.retry()

    def pre_score(self, state, binding, candidates):
        self.saw("pre_score", state, binding, candidates)

    def normalize_score(self, state, binding, scores):
        self.saw("normalize_score", state, binding, scores)

    def select(self, state, binding, candidates):
        self.saw("select", state, binding, candidates)
        return candidates

    def assign(self, state, binding, selected, replicas):
        self.saw("assign", state, binding, selected, replicas)
        return {selected.names[0]: replicas}

    def review_move(self, state, binding, targets):
        self.saw("review_move", state, binding, targets)

    def hand_over(self, state, binding, targets, reason):
        self.saw("hand_over", state, binding, targets, reason)

    def judge_running(self, binding, targets):
        self.saw("judge_running", binding, targets)

    def reserve(self, state, binding, targets):
        self.saw("reserve", state, binding, targets)

    def unreserve(self, state, binding, targets):
        self.saw("unreserve", state, binding, targets)

    def permit(self, state, binding, targets):
        self.saw("permit", state, binding, targets)
        return Result.wait("held", timeout=self.args.wait_seconds) if binding.name == "held" else None

    def pre_bind(self, state, binding, targets):
        self.saw("pre_bind", state, binding, targets)

    async def bind(self, state, binding, targets):
        self.saw("bind", state, binding, targets)
        await self.handle.store_decision(binding)

    def post_bind(self, state, binding, targets):
        self.saw("post_bind", state, binding, targets)


class ClusterByCluster(EveryPoint):
    def less(self, first, second):
        self.saw("less", first, second)
        return first.arrival < second.arrival

    def filter(self, state, binding, cluster):
        self.saw("filter", state, binding, cluster)
        return REFUSED if cluster.name != "alder" or binding.name == "refused" else None

    def room(self, state, binding, cluster):
        self.saw("room", state, binding, cluster)
        return 10

    def score(self, state, binding, cluster):
        self.saw("score", state, binding, cluster)
        return 50


class Fast(EveryPoint):
    def sort_key(self, queued):
        self.saw("sort_key", queued)
        return queued.arrival

    def filter_clusters(self, state, binding, fleet):
        self.saw("filter_clusters", state, binding, fleet)
        return Verdicts.refusing((~fleet.named(["alder"]) | (binding.name == "refused"), REFUSED))

    def room_in_clusters(self, state, binding, fleet):
        self.saw("room_in_clusters", state, binding, fleet)
        return fleet.named(fleet.names) * 10

    def score_clusters(self, state, binding, candidates):
        self.saw("score_clusters", state, binding, candidates)
        return candidates.rows * 0 + 50


def exercised(plugin):
    """A Simulation that has placed one binding, refused one, and held one at Permit until it was rejected."""

    async def run():
        simulation = Simulation([Profile().with_plugin(plugin, args={"waitSeconds": 30})])
        web = binding_object("web", replicas=2) | {"status": {"aggregatedStatus": [{"clusterName": "alder"}]}}
        simulation.apply(cluster_object("alder"), cluster_object("birch"), web)
        await simulation.settle()
        simulation.apply(binding_object("refused", replicas=1), binding_object("held", replicas=1))
        await simulation.advance(0)
        probe = simulation.plugin("Probe")
        probe.waiting = probe.handle.waiting["default/held"]
        probe.waiting.reject("Probe", "not now")
        await simulation.advance(0)
        return simulation

    return asyncio.run(run())
