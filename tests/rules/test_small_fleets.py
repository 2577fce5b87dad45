"""Single decisions on small random fleets. Set MOORAGE_FLEETS to try more than the suite has time for."""

import os
import random
from dataclasses import replace

import pytest

from moorage.plugins.default import spread_select
from moorage.plugins.presets import PRESETS
from tests.rules import oracle
from tests.rules.model import random_member, random_workload
from tests.rules.story import CLUSTER_NAMES
from tests.rules.support import Bench

SEEDS = range(int(os.environ.get("MOORAGE_FLEETS", "12")))


def random_fleet(rng):
    return {name: random_member(rng, name) for name in rng.sample(CLUSTER_NAMES, rng.randint(2, 6))}


def fits(work, members, replicas=None):
    room = {name: member.cpus // work.cpus for name, member in members.items()}
    terms = ([m for m in members.values() if oracle.matches(work, m, term)] for term in oracle.terms_of(work))
    return any(oracle.exists(work, oracle.weighted(work, allowed), room, replicas=replicas) for allowed in terms)


@pytest.mark.parametrize("seed", SEEDS)
async def test_brute_force_agrees_on_whether_a_placement_exists(seed):
    rng = random.Random(seed)
    members = random_fleet(rng)
    bench = await Bench().put(*(member.manifest() for member in members.values()))
    for _ in range(40):
        work = random_workload(rng, "web", CLUSTER_NAMES)
        await bench.put(work.manifest())
        placed, reason = bench.result()
        bench.delete("ResourceBinding", work.key)

        assert (reason == "Success") == fits(work, members), (work, members)
        assert not placed or oracle.obeys(work, placed, members), (work, placed, members)
        assert all(count * work.cpus <= members[name].cpus for name, count in placed.items())
        if (
            work.soft
            and fits(strict := replace(work, soft=False), members)
            and len(work.terms) < 2
            and not work.weights
        ):
            assert oracle.obeys(strict, placed, members), (work, placed, members)
        if (
            work.partial
            and reason != "Success"
            and len(oracle.terms_of(work)) == 1
            and not (work.floor and work.weights)
        ):
            most = max((count for count in range(1, work.replicas) if fits(work, members, count)), default=0)
            assert sum(placed.values()) >= most, (work, placed, members)


def story_for(preset, seed):
    """Clusters and bindings. Under the karmada preset, only what Karmada's webhook admits and one pass settles."""
    rng = random.Random(seed)
    members = random_fleet(rng)
    for member in members.values():
        member.has_api, member.taint = rng.random() < 0.9, "NoSchedule" * (rng.random() < 0.1)
    works = [random_workload(rng, f"work-{number}", CLUSTER_NAMES) for number in range(8)]
    if preset == "karmada":
        limited = {"cluster": (1, 2)}
        works = [replace(w, spread=w.spread and limited, overflow=False, soft=False, partial=False) for w in works]
    return members, works


async def run(preset, members, works):
    clusters = [member.manifest() for member in members]
    for each in clusters:
        each["status"]["resourceSummary"]["allocatable"]["pods"] = 110
    bench = await Bench(PRESETS[preset]).put(*clusters, *(work.manifest() for work in works))
    return bench, {work.name: bench.result(work.name) for work in works}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("preset", sorted(PRESETS))
async def test_decisions_add_up_avoid_refused_clusters_and_repeat(preset, seed):
    members, works = story_for(preset, seed)

    bench, results = await run(preset, members.values(), works)

    for work in works:
        placed, reason = results[work.name]
        if reason == "Success":
            assert ({sum(placed.values())} if work.divided else set(placed.values())) == {work.replicas}
        for member in map(members.get, placed):
            assert member.has_api
            assert not member.taint
            assert not work.terms or member.tier in work.terms

    # The default preset gives scarce room to whoever asks first, so there the order of bindings is part of the input.
    reordered = works[::-1] if preset == "karmada" else works
    assert (await run(preset, reversed(members.values()), reordered))[1] == results

    bench.restart()
    await bench.settle()
    assert {work.name: bench.result(work.name) for work in works} == results


@pytest.mark.parametrize("seed", SEEDS)
async def test_the_short_way_to_a_first_placement_agrees_with_the_full_search(seed, monkeypatch):
    async def outcomes():
        rng = random.Random(seed)
        bench = await Bench().put(*(member.manifest() for member in random_fleet(rng).values()))
        seen = []
        for _ in range(40):
            work = random_workload(rng, "web", CLUSTER_NAMES)
            by_cluster = {field: bounds for field, bounds in work.spread.items() if field == "cluster"}
            await bench.put(replace(work, spread=by_cluster, floor=0).manifest())
            queue = bench.scheduler._world.queue
            seen.append((bench.status(), queue.get(work.key).events, bool(queue.room_waiters)))
            bench.delete("ResourceBinding", work.key)
        return seen

    short, shortcut = [], spread_select.first_choice
    monkeypatch.setattr(spread_select, "first_choice", lambda *args: short.append(shortcut(*args)) or short[-1])
    by_the_short_way = await outcomes()
    monkeypatch.setattr(spread_select, "first_choice", lambda *_: None)

    assert by_the_short_way == await outcomes()
    assert any(short)
