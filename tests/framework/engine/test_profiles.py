"""Profiles share one queue, and each ranks its own bindings in it."""

from dataclasses import replace

import pytest

from moorage.framework import PluginArgs
from moorage.plugins.queueing.priority_sort import PrioritySort
from tests.framework.support import Rig, cluster, profile, workload


class Less:
    class Args(PluginArgs):
        ignore_priority: bool = False

    def __init__(self, args):
        self.ignores = args.ignore_priority

    def less(self, first, second):
        return not self.ignores and first.binding.priority > second.binding.priority


@pytest.mark.parametrize("sorter", [PrioritySort, Less])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("scheduler", "winner"), [("default-scheduler", "urgent"), ("by-arrival", "early")])
async def test_a_binding_is_ranked_by_the_args_of_its_own_profile(sorter, order, scheduler, winner):
    by_arrival = replace(profile(sorter), scheduler_name="by-arrival").with_args(
        sorter.__name__, {"ignorePriority": True}
    )
    rig = Rig(profiles=[by_arrival, profile(sorter)][::order])

    await rig.run(
        cluster(cpu=1), workload("early", schedulerName=scheduler), workload("urgent", 1, 100, schedulerName=scheduler)
    )

    assert rig.verdict(winner) == ("Success", {"alder": 1})
