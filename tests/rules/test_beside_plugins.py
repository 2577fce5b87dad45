"""The default preset's Select and Assign, with someone else's plugin next to them."""

import pytest

from moorage.plugins.presets import PRESETS
from tests.rules.model import AGGREGATED, DUPLICATED, spread_by
from tests.rules.support import Bench, binding, cluster, spread

FLEET = [cluster("alder", 2), cluster("birch", 20), cluster("cedar", 30)]


class FavoursAlder:
    def select(self, state, binding, candidates):
        candidates.scores[1:] -= 1000
        return candidates


class CountsInPlace:
    def assign(self, state, binding, selected, replicas):
        for _ in range(replicas):
            roomiest = selected.room.argmax()
            selected.room[roomiest] -= 1
            selected.previous[roomiest] += 1
        assert not selected.tiers.any()
        return selected.targets(selected.previous)


@pytest.mark.parametrize(
    ("work", "want"),
    [
        (binding(6, AGGREGATED), {"alder": 2, "cedar": 4}),
        (binding(2, DUPLICATED, placement=spread(spread_by("cluster", 2, 2))), {"alder": 2, "cedar": 2}),
    ],
)
async def test_a_score_below_zero_ranks_a_cluster_last_and_leaves_it_usable(work, want):
    bench = await Bench(PRESETS["default"].with_plugin(FavoursAlder)).put(*FLEET, work)

    assert bench.result() == (want, "Success")


async def test_an_assign_plugin_gets_arrays_of_its_own():
    bench = await Bench(PRESETS["default"].with_plugin(CountsInPlace)).put(*FLEET, binding(6))

    assert bench.result() == ({"cedar": 6}, "Success")
    assert bench.status()["decision"]["scores"][0]["room"] == 30
