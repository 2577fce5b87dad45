"""One solution is planted among 5,000 clusters that all look better, and must be found."""

import random

import pytest

from moorage.framework.testing import cluster_object
from moorage.plugins.presets import PRESETS
from tests.rules.model import AGGREGATED, DUPLICATED, DYNAMIC, spread_by
from tests.rules.support import Bench, binding, spread

SIZE = 5000


def site(name, room, **groups):
    labels = {key: str(value) for key, value in groups.items() if key != "zones"}
    return cluster_object(name, capacity={"cpu": room}, labels=labels, zones=groups.get("zones", []))


def by(label, least, most=0):
    return {"spreadByLabel": label, "minGroups": least, "maxGroups": most}


def decoys(planted, make):
    return [*planted, *(make(f"decoy-{number}", number) for number in range(SIZE - len(planted)))]


def one_region_adds_up(rng):
    planted = [site(f"planted-{n}", 10, region="planted") for n in range(10)]
    return decoys(planted, lambda name, n: site(name, 33, region=n // 3)), 100, DYNAMIC, [by("region", 1, 1)]


def one_provider_spans_enough_regions(rng):
    planted = [site(f"planted-{n}", 2, region=n, provider="planted") for n in range(5)]
    fleet = decoys(planted, lambda name, n: site(name, 50, region=n % 4 + n // 20, provider=n // 20))
    return fleet, 2, DUPLICATED, [by("region", 5, 5), by("provider", 1, 1), spread_by("cluster", 5, 5)]


def three_keys_must_all_differ(rng):
    """Each decoy shares a value with every other and with a planted one, in one key or another."""
    planted = [site(f"planted-{n}", 1, a=n, b=n, c=n) for n in range(4)]

    def decoy(name, _):
        values = [0, 0, rng.randrange(1, 4)]
        rng.shuffle(values)
        return site(name, 50, **dict(zip("abc", values, strict=True)))

    return decoys(planted, decoy), 4, AGGREGATED, [*(by(key, 4) for key in "abc"), spread_by("cluster", 4, 4)]


def a_dense_block_in_a_sparse_grid(rng, width=2000):
    """Three regions and three providers hold enough only where all nine of their crossings have a cluster."""
    planted = [site(f"planted-{n}", 10, region=n // 3, provider=n % 3) for n in range(9)]
    cells = [divmod(cell, width) for cell in rng.sample(range(3 * width, width * width), SIZE)]
    fleet = decoys(planted, lambda name, n: site(name, 11, region=cells[n][0], provider=cells[n][1]))
    return fleet, 90, DYNAMIC, [by("region", 1, 3), by("provider", 1, 3)]


def zones_must_be_shared(rng):
    """Only the planted ones, each in two zones, have a zone in common across three regions."""
    planted = [site(f"planted-{n}", 5, region=n, zones=[f"own-{n}", "shared"]) for n in range(3)]
    fleet = decoys(planted, lambda name, n: site(name, 50, region=n % 50, zones=[f"x{n // 2}", f"y{(n + 1) // 2}"]))
    return fleet, 3, DYNAMIC, [spread_by("zone", 1, 1), by("region", 3)]


def a_believable_fleet_with_no_slack(rng):
    """Decoys hold more, but the roomiest ones all belong to one provider and lie in one zone of their region."""
    planted = [site(f"planted-{n}", 20, region=n // 2, zones=[f"{n // 2}-{n % 2}"], provider=n % 3) for n in range(6)]

    def decoy(name, _):
        region, provider = rng.randrange(3, 40), rng.randrange(5)
        room = rng.randint(1, 4 if provider else 21)
        return site(name, room, region=region, zones=[f"{region}-{provider % 3}"], provider=provider)

    constraints = [by("region", 3, 3), spread_by("zone", 6, 6), by("provider", 3, 3), spread_by("cluster", 6, 6)]
    return decoys(planted, decoy), 120, DYNAMIC, constraints


SHAPES = [
    a_believable_fleet_with_no_slack,
    one_region_adds_up,
    one_provider_spans_enough_regions,
    three_keys_must_all_differ,
    a_dense_block_in_a_sparse_grid,
    zones_must_be_shared,
]


def patient(seconds):
    return Bench(PRESETS["default"].with_args("SpreadSelect", {"searchSeconds": seconds}))


@pytest.mark.parametrize("shape", SHAPES)
async def test_the_planted_solution_is_found(shape):
    fleet, replicas, strategy, constraints = shape(random.Random(1))
    planted = {name for each in fleet if (name := each["metadata"]["name"]).startswith("planted")}
    # The limit is by the clock, and a test must pass on a machine of any speed.
    bench = await patient(600).put(*fleet, binding(replicas, strategy, placement=spread(*constraints)))
    assert (set(bench.result()[0]), bench.result()[1]) == (planted, "Success")

    bench.delete("Cluster", "planted-1")
    await bench.settle()

    assert bench.result()[1] == "Unschedulable"
    assert "limit of" not in bench.message()


async def test_a_search_that_hits_its_limit_says_so_and_keeps_the_placement():
    fleet, replicas, strategy, constraints = a_dense_block_in_a_sparse_grid(random.Random(1), width=400)
    web = binding(replicas, strategy, placement=spread(*constraints), previous={"decoy-1": 1, "gone": 89})

    bench = await patient(1e-6).put(*fleet[:2500], web)

    assert bench.result() == ({"decoy-1": 1}, "Unschedulable")
    assert "hit its limit of 1e-06s; such clusters may still exist" in bench.message()
