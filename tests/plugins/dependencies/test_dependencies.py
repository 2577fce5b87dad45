import pytest

from moorage.framework import CycleState, Result
from moorage.framework.testing import Bench, a_binding, a_cluster, binding_object
from moorage.plugins.dependencies.dependencies import Dependencies
from tests.rules.scarce import gang, job, settled, site

A, B = "alder", "birch"


def needing(name, *others, **fields):
    return job(name, 1, dependsOn=[{"name": other} for other in others], **fields)


def beside(other):
    return [{"name": other, "sameCluster": True}]


RUNNING = (job("db", 2, on={"a": 1, "b": 1}), job("cache", 2, on={"b": 1, "c": 1}), job("idle", 1))
APART = Result.unresolvable("cluster(s) did not hold a binding that this one must share a cluster with")

SHARING = {
    "no dependencies": ([], ""),
    "a plain dependency allows any cluster": ([{"name": "db"}], ""),
    "sameCluster allows each of its clusters": (beside("db"), "c"),
    "two allow only those that hold both": (beside("db") + beside("cache"), "ac"),
    "only those that ask for it count": ([{"name": "db"}, *beside("cache")], "a"),
}


@pytest.mark.parametrize(("depends_on", "refused"), SHARING.values(), ids=SHARING)
def test_filter(depends_on, refused):
    bench = Bench(Dependencies, *(site(name, 9) for name in "abc"), *RUNNING)

    assert bench.filter(a_binding(replicas=1, scheduling={"dependsOn": depends_on})) == dict.fromkeys(refused, APART)


def test_the_detail_names_only_what_is_missing():
    bench = Bench(Dependencies, *(site(name, 9) for name in "abc"), *RUNNING)
    web = a_binding(scheduling={"dependsOn": beside("db") + beside("cache")})

    assert bench.plugin.describe(bench.state, web, a_cluster("a")) == "cache is not there"


# What it depends on, its other fields, and the answer before any cluster is looked at.
WAITS = {
    "all are placed": (["db", "cache"], {}, None),
    "every obstacle is named": (
        ["idle", "db", "ghost"],
        {},
        Result.wait("waiting for its dependencies: idle is not placed yet; ghost does not exist"),
    ),
    "a cluster-scoped binding sees into no namespace": (
        ["db"],
        {"namespace": ""},
        Result.wait("waiting for its dependencies: db does not exist"),
    ),
    "no replicas wait for nothing": (["ghost"], {"replicas": 0}, Result.skip()),
}


@pytest.mark.parametrize(("names", "fields", "want"), WAITS.values(), ids=WAITS)
def test_pre_filter(names, fields, want):
    bench = Bench(Dependencies, *(site(name, 9) for name in "abc"), *RUNNING)
    web = a_binding(**{"replicas": 1} | fields, scheduling={"dependsOn": [{"name": name} for name in names]})

    assert bench.plugin.pre_filter(CycleState(), web) == want


async def test_it_follows_its_dependency():
    world = await settled(site(A, 9), site(B, 3), job("web", 2, 9, dependsOn=beside("db")), job("db", 1, only=[B]))
    assert world.placements == {"web": {B: 2}, "db": {B: 1}}

    assert (await world.then(job("db", 1, only=[A]))).placements == {"web": {A: 2}, "db": {A: 1}}


async def test_it_stays_with_a_volume_claim():
    resource = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "name": "data"}
    claim = binding_object("data", resource=resource, placement={"clusterAffinity": {"clusterNames": [B]}})

    world = await settled(site(A, 9), site(B, 3), job("web", 2, dependsOn=beside("data")), claim)

    assert world.placements == {"web": {B: 2}, "data": {B: 0}}


async def test_it_says_what_it_waits_for_and_keeps_what_runs():
    world = await settled(site(A, 3), needing("web", "db"), job("db", 1, namespace="other"))
    assert world.verdict("web") == ("Waiting", "waiting for its dependencies: db does not exist")
    world.delete("ResourceBinding", "other/db")

    assert (await world.then(job("db", 9))).verdict("web")[1] == "waiting for its dependencies: db is not placed yet"
    assert (await world.then(job("db", 1))).verdict("web")[0] == "Success"

    world.delete("ResourceBinding", "default/db")
    assert ((await world.then()).placements, world.verdict("web")[0]) == ({"web": {A: 1}}, "Waiting")


async def test_it_waits_for_the_whole_gang_of_its_dependency():
    world = await settled(site(A, 9))
    await world.crash_after(1, job("db", 2, gang=gang(2)), job("replica", 2, gang=gang(2)), job("big", 99))

    (written,) = (name for name, targets in world.placements.items() if targets)

    await world.then(site(A, 3), needing("web", written))

    assert (world.placements[written], world.placements["web"]) == ({A: 2}, {})


async def test_a_cycle_is_reported_on_its_members_until_it_is_broken():
    world = await settled(site(A, 9), needing("a", "b"), needing("b", "c"), needing("out", "a"), needing("me", "me"))

    await world.then(needing("c", "a"))

    cycles = {"a": "a -> b -> c -> a", "b": "b -> c -> a -> b", "c": "c -> a -> b -> c", "me": "me -> me"}
    for name, cycle in cycles.items():
        assert world.verdict(name) == ("InvalidSpec", f"scheduling.dependsOn: forms a cycle: {cycle}")
    assert world.verdict("out")[0] == "Waiting"
    assert [name for name, targets in (await world.then(needing("c"))).placements.items() if not targets] == ["me"]
