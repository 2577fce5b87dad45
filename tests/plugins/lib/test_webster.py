import random
import sys

import numpy as np
import pytest

from moorage.plugins.lib.webster import webster
from tests.rules.model import AGGREGATED, DYNAMIC, STATIC, spread_by
from tests.rules.support import binding, cluster, decided, spread

PLACING = ("moorage.plugins.default.", "moorage.plugins.lib.webster")


def one_by_one(total, weights, ties, least, most):
    given = list(least)
    for _ in range(total - sum(given)):
        if open_ := [i for i, weight in enumerate(weights) if weight and given[i] < most[i]]:
            given[min(open_, key=lambda i: (-weights[i] / (2 * given[i] + 1), given[i], ties[i]))] += 1
    return given


@pytest.mark.parametrize("heaviest", [1, 3, 1000, 2**31, 2**62])
def test_it_equals_handing_replicas_out_one_by_one(heaviest):
    rng = random.Random(heaviest)
    for _ in range(80):
        clusters, total = range(rng.randint(1, 12)), rng.choice([1, 5, 33, 40, 300])
        weights = [rng.choice([0, 1, rng.randint(1, heaviest), heaviest]) for _ in clusters]
        least = [rng.choice([0, 0, rng.randint(0, total // len(clusters))]) for _ in clusters]
        most = [low + rng.choice([total, total, rng.randint(0, 20)]) for low in least]
        columns = (weights, rng.sample(clusters, len(clusters)), least, most)

        assert webster(total, *map(np.array, columns)).tolist() == one_by_one(total, *columns), (total, columns)


@pytest.mark.parametrize("strategy", [STATIC, DYNAMIC, AGGREGATED])
async def test_a_million_replicas_are_no_more_work_than_a_hundred(strategy):
    async def calls_to_place(replicas):
        bench = await decided(*(cluster(f"edge-{n}", replicas * (n + 1) // 10) for n in range(10)))
        rules = {"minReplicasPerCluster": 2, "maxReplicasPerCluster": replicas // 4}
        calls = []
        sys.setprofile(lambda frame, *_: frame.f_globals.get("__name__", "").startswith(PLACING) and calls.append(1))
        try:
            await bench.put(binding(replicas, strategy, placement=spread(spread_by("cluster", 2)), scheduling=rules))
        finally:
            sys.setprofile(None)
        assert sum(bench.result()[0].values()) == replicas
        return len(calls)

    # Finding the last winning claim takes a few more steps of bisection.
    assert await calls_to_place(10**6) < 1.5 * await calls_to_place(100)
