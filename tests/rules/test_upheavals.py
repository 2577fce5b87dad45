"""Budgets, quotas and held room while clusters come and go and workloads change size."""

import pytest

from tests.rules.cases import OK
from tests.rules.model import DUPLICATED
from tests.rules.scarce import PREEMPTS, gang, job, queue, settled, site
from tests.rules.support import NO_EXECUTE, binding, decided
from tests.rules.test_room import with_nodes

A, B, C = "alder", "birch", "cedar"


async def test_replicas_on_a_deleted_cluster_do_not_count_toward_a_budget():
    between = [job(f"mid-{n}", 1, 50, on={B: 1}) for n in range(6)]
    low, high = job("low", 4, on={A: 2, B: 2}, minAvailable=2), job("high", 4, 100, on={A: 2, B: 2}, **PREEMPTS)
    world = await settled(site(A, 4), site(B, 10), low, high, *between)

    world.delete("Cluster", B)
    await world.then()

    assert (world.placements["low"], world.evictions) == ({A: 2}, [])


async def test_room_freed_for_replicas_that_grow_in_size_is_held():
    world = await settled(site(A, 4), job("high", 2, 100, **PREEMPTS), job("low", 2))
    await world.then(job("other", 2, 200))

    await world.then(job("high", 2, 100, size=2, **PREEMPTS))

    assert world.evictions == ["low"]
    assert (world.verdict("high")[0], world.placements["other"]) == (OK, {})


async def test_a_gang_can_use_its_own_room_on_modelled_nodes():
    members = [binding(1, name=name, requests={"cpu": 2}, scheduling={"gang": gang(2)}) for name in "ab"]

    bench = await decided(with_nodes(2, 3, free=6), *members)

    assert [bench.result(name) for name in "ab"] == [({A: 1}, OK)] * 2


async def test_a_cluster_that_joins_costs_nobody_their_quota():
    copies = job("copies", 3, 9, strategy=DUPLICATED, queue="q", **PREEMPTS)
    world = await settled(site(A, 9), queue("q", most=6), copies, job("low", 3, queue="q"))

    await world.then(site(B, 9))

    assert (world.placements, world.verdict("copies")[0]) == ({"copies": {A: 3}, "low": {A: 3}}, OK)


async def test_a_copy_fails_over_within_its_quota():
    world = await settled(site(A, 9), queue("q", most=3), job("copies", 3, strategy=DUPLICATED, queue="q"))
    await world.then(site(B, 9), site(C, 9))

    await world.then(site(A, 9, taints=NO_EXECUTE))

    assert world.placements["copies"] in ({B: 3}, {C: 3})


@pytest.mark.parametrize(("kind", "key"), [("Queue", "q"), ("ResourceBinding", "default/db")])
async def test_scaling_to_zero_needs_no_queue_and_no_dependency(kind, key):
    rules = {"queue": "q", "dependsOn": [{"name": "db"}]}
    world = await settled(site(A, 9), queue("q"), job("db", 1), job("app", 2, **rules))
    world.delete(kind, key)
    await world.then()

    await world.then(job("app", 0, **rules))

    assert (world.placements["app"], world.verdict("app")[0]) == ({}, OK)
