import pytest

from moorage.framework.testing import Bench, a_binding
from moorage.plugins.scores.cluster_locality import ClusterLocality
from moorage.plugins.scores.cluster_property import ClusterProperty
from moorage.plugins.scores.pod_state import PodState
from tests.plugins.scores.support import CHEAP, DEFAULT, chosen, preferring, sized, soft

CLEAN_SLATE = {"ignoreOnReschedule": True}


def bench_for(args, rescheduled):
    class Planned(ClusterLocality):
        """Stands in for the rules of a preset, which tell that a reschedule was asked for."""

        def plan(self, state, binding):
            state.plan.fresh = rescheduled

    return Bench(Planned, *map(sized, "abc"), args=args)


# The args, whether it is a reschedule, where the binding is, and the scores.
CASES = {
    "a new binding is at home nowhere": ({}, False, {}, {"a": 0, "b": 0, "c": 0}),
    "the number of replicas does not count": ({}, False, {"a": 9, "b": 1}, {"a": 100, "b": 100, "c": 0}),
    "being listed is enough": ({}, False, {"c": 0}, {"a": 0, "b": 0, "c": 100}),
    "a cluster that is gone favours no other": ({}, False, {"gone": 1}, {"a": 0, "b": 0, "c": 0}),
    "it counts in a reschedule": ({}, True, {"b": 1}, {"a": 0, "b": 100, "c": 0}),
    "unless told not to": (CLEAN_SLATE, True, {"b": 1}, {}),
    "which changes no other decision": (CLEAN_SLATE, False, {"b": 1}, {"a": 0, "b": 100, "c": 0}),
}


@pytest.mark.parametrize(("args", "rescheduled", "previous", "want"), CASES.values(), ids=CASES)
def test_cluster_locality(args, rescheduled, previous, want):
    assert bench_for(args, rescheduled).score(a_binding(previous=previous)) == want


async def test_all_other_scores_together_move_nothing():
    profile = DEFAULT.with_plugin(PodState).with_plugin(ClusterProperty, args=CHEAP)
    fleet = sized("a", 99, taints=soft("x")), sized("b", 0, {"terminating": 9}, labels={"price": "1"})

    assert await chosen(profile, *fleet, scheduling=preferring(b=100), previous={"a": 1}) == "a"
