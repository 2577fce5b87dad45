import pytest

from moorage.framework import ConfigError, Result
from moorage.framework.testing import Bench, a_binding
from moorage.plugins.dependencies.network_cost import NetworkCost
from tests.rules.model import DUPLICATED
from tests.rules.scarce import DEFAULT, World, job, settled, site


def link(source, target, cost):
    return {"from": source, "to": target, "cost": cost}


NETWORK = {
    "regionLinks": [link("west", "mid", 10), link("east", "mid", 10), link("west", "east", 50)],
    "zoneLinks": [link("w1", "w2", 4), link("i1", "e1", 3)],
}
PLACES = {
    "home": ("west", "w1"),
    "same-zone": ("west", "w1"),
    "unlinked-zone": ("west", "w3"),
    "linked-zone": ("west", "w2"),
    "next-region": ("mid", "m1"),
    "two-hops": ("east", "e1"),
    "over-a-zone-link": ("island", "i1"),
    "cut-off": ("moon", "x1"),
}
COSTS = dict(zip(PLACES, (0, 0, 1, 4, 10, 20, 23), strict=False))


def bench_of(names, args, **running):
    sites = [site(name, 9, region=PLACES[name][0], zones=[PLACES[name][1]]) for name in names]
    jobs = [job(name, len(on), on=dict.fromkeys(on, 1)) for name, on in running.items()]
    return Bench(NetworkCost, *sites, *jobs, args=args)


def depending(*dependencies):
    return a_binding(replicas=1, scheduling={"dependsOn": list(dependencies)})


TOO_FAR = Result.unresolvable("cluster(s) were too far from a dependency")
FEW = ("home", "unlinked-zone", "next-region", "two-hops")
# The args, where the dependency is, the limit, and who is refused.
LIMITS = {
    "without a limit no path is needed": ({}, ["home"], None, []),
    "without links other regions are out of reach": ({}, ["home"], 1000, ["next-region", "two-hops"]),
    "sameRegionCost can be raised": (NETWORK | {"sameRegionCost": 11}, ["home"], 10, ["unlinked-zone", "two-hops"]),
    "or be nothing": (NETWORK | {"sameRegionCost": 0}, ["home"], 0, ["next-region", "two-hops"]),
    "the nearest of its clusters counts": (NETWORK, ["home", "two-hops"], 9, ["next-region"]),
}


@pytest.mark.parametrize(("args", "on", "limit", "refused"), LIMITS.values(), ids=LIMITS)
def test_filter(args, on, limit, refused):
    web = depending({"name": "db", "maxNetworkCost": limit})

    assert bench_of(FEW, args, db=on).filter(web) == dict.fromkeys(refused, TOO_FAR)


# Where the dependencies are, and the scores of home, unlinked-zone, next-region and two-hops.
SCORES = {
    "from 100 for the nearest to 0 for the farthest": ({"db": ["home"]}, [100, 95, 50, 0]),
    "costs add up": ({"db": ["home"], "cache": ["next-region"]}, [100, 95, 100, 0]),
    "no say until a dependency is placed": ({"db": []}, []),
}


@pytest.mark.parametrize(("running", "want"), SCORES.values(), ids=SCORES)
def test_score(running, want):
    scores = bench_of(FEW, NETWORK, **running).score(depending(*({"name": name} for name in running)))

    assert scores == dict(zip(FEW, want, strict=False))


async def networked(*objects):
    sites = [site(name, 9, region=region, zones=[zone]) for name, (region, zone) in PLACES.items()]
    profile = DEFAULT.with_args("NetworkCost", NETWORK)
    return await settled(*sites, job("db", 1, only=["home"]), *objects, profiles=[profile])


@pytest.mark.parametrize("limit", [0, 1, 3, 4, 19, 20, 22, 23, 1000])
async def test_max_network_cost_goes_by_the_cheapest_path(limit):
    world = await networked(job("web", 1, strategy=DUPLICATED, dependsOn=[{"name": "db", "maxNetworkCost": limit}]))

    assert world.placements["web"].keys() == {name for name, cost in COSTS.items() if cost <= limit}


async def test_the_nearest_cluster_is_preferred():
    far = ["cut-off", "two-hops", "next-region"]

    world = await networked(job("web", 1, dependsOn=[{"name": "db"}], only=far, most_clusters=1))

    assert world.placements["web"] == {"next-region": 1}


async def test_a_refusal_gives_the_cost_and_ends_when_the_dependencys_cluster_moves():
    world = await networked(job("web", 1, only=["two-hops"], dependsOn=[{"name": "db", "maxNetworkCost": 19}]))
    detail = world.status("web")["decision"]["rejections"][-1]["detail"]
    assert detail == "two-hops: reaching db costs 20, and at most 19 is allowed"

    assert (await world.then(site("home", 9, region="mid"))).placements["web"] == {"two-hops": 1}


def test_a_negative_cost_is_refused_at_start():
    with pytest.raises(ConfigError, match=r"args\.regionLinks\[0\]\.cost"):
        World(profiles=[DEFAULT.with_args("NetworkCost", {"regionLinks": [link("a", "b", -1)]})])
