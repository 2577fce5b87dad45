import pytest

from moorage.framework import Result
from moorage.framework.testing import Bench, a_binding, a_cluster, binding_object
from moorage.plugins.filters.workload_affinity import WorkloadAffinity
from tests.plugins.karmada import support as karmada
from tests.rules.cases import NO_FIT, OK, ONE_CLUSTER, PAIR, TRIO
from tests.rules.support import NO_EXECUTE, binding, cluster, decided

TOGETHER, APART = {"affinityGroup": "app=shop"}, {"antiAffinityGroup": "app=shop"}
NO_PARTNER = Result.unresolvable("ResourceBinding with the same affinity group does not target this cluster")
# Not unresolvable: evicting the rival would help.
RIVAL = Result.unschedulable("cluster already has workload with the same anti-affinity group")
MEND, LABELS = {"mend": True}, {"groupsFromLabels": True}
BY_APP = {"groupByLabelKey": "app"}


def of(groups, on="", **fields):
    return {"workloadAffinityGroups": groups, "previous": dict.fromkeys(on, 1), "replicas": len(on) or 1, **fields}


def labelled(kind, app, on="", **fields):
    return of(None, on, labels=app and {"app": app}, placement={"workloadAffinity": {kind: BY_APP}}) | fields


# The args, the other bindings, this one, and who is refused among the clusters a, b and c.
CASES = {
    "the first of a group goes anywhere": ({}, [of(TOGETHER)], of(TOGETHER), {}),
    "the next goes where it is": ({}, [of(TOGETHER, "ab")], of(TOGETHER), {"c": NO_PARTNER}),
    "the third where both are": (
        {},
        [of(TOGETHER, "ab"), of(TOGETHER, "bc")],
        of(TOGETHER),
        {"a": NO_PARTNER, "c": NO_PARTNER},
    ),
    "every rival's clusters are refused": ({}, [of(APART, "a"), of(APART, "c")], of(APART), {"a": RIVAL, "c": RIVAL}),
    "another group does not count": ({}, [of({"antiAffinityGroup": "app=blog"}, "a")], of(APART), {}),
    "nor the other kind of group of that name": ({}, [of(TOGETHER, "a")], of(APART), {}),
    "cluster-scoped bindings form no group": ({}, [of(APART, "a", namespace="")], of(APART, namespace=""), {}),
    "one that is apart from its partner may stay": ({}, [of(TOGETHER, "a")], of(TOGETHER, "b"), {"c": NO_PARTNER}),
    "unless that is to be mended": (MEND, [of(TOGETHER, "a")], of(TOGETHER, "b"), {"b": NO_PARTNER, "c": NO_PARTNER}),
    "one shared cluster needs no mending": (MEND, [of(TOGETHER, "a")], of(TOGETHER, "ab"), {"c": NO_PARTNER}),
    "one that is beside a rival may stay": ({}, [of(APART, "a")], of(APART, "a"), {}),
    "unless that too is to be mended": (MEND, [of(APART, "a")], of(APART, "a"), {"a": RIVAL}),
    "labels make rivals": (LABELS, [labelled("antiAffinity", "db", "a")], labelled("antiAffinity", "db"), {"a": RIVAL}),
    "and partners": (LABELS, [labelled("affinity", "db", "ab")], labelled("affinity", "db"), {"c": NO_PARTNER}),
    "under Karmada's name for the group": (LABELS, [of(APART, "a")], labelled("antiAffinity", "shop"), {"a": RIVAL}),
    "another value is another group": (LABELS, [of(APART, "a")], labelled("antiAffinity", "db"), {}),
    "no label is no group": (LABELS, [labelled("antiAffinity", None, "a")], labelled("antiAffinity", None), {}),
    "a stated group outweighs the label": (
        LABELS,
        [of(APART, "a"), labelled("antiAffinity", "db", "b")],
        labelled("antiAffinity", "db", workloadAffinityGroups=APART),
        {"a": RIVAL},
    ),
    "without the arg labels mean nothing": ({}, [of(APART, "a")], labelled("antiAffinity", "shop"), {}),
    "affinity can be off": (
        {"affinity": False},
        [of(TOGETHER | APART, "a")],
        of(TOGETHER | APART),
        {"a": RIVAL},
    ),
    "so can anti-affinity": (
        {"antiAffinity": False},
        [of(TOGETHER | APART, "ab")],
        of(TOGETHER | APART),
        {"c": NO_PARTNER},
    ),
}


@pytest.mark.parametrize(("args", "others", "own", "want"), CASES.values(), ids=CASES)
def test_filter(args, others, own, want):
    bindings = [binding_object(f"other-{number}", **fields) for number, fields in enumerate(others)]

    assert Bench(WorkloadAffinity, *map(cluster, "abc"), *bindings, args=args).filter(a_binding(**own)) == want


@pytest.mark.parametrize(("groups", "name", "where"), [(TOGETHER, "b", "not there"), (APART, "a", "there")])
def test_the_detail_names_the_other_binding(groups, name, where):
    bench = Bench(WorkloadAffinity, *map(cluster, "ab"), binding_object("db", **of(groups, "a")))

    detail = bench.plugin.describe(bench.state, a_binding(**of(groups)), a_cluster(name))

    assert detail == f"db of group app=shop is {where}"


def member(name, groups, placement=None, **fields):
    return binding(2, name=name, placement=ONE_CLUSTER | (placement or {}), workloadAffinityGroups=groups, **fields)


def places(bench, *names):
    return ["".join(bench.result(name)[0]) for name in names]


async def test_a_burst_stays_together():
    bench = await decided(*TRIO, *(member(name, TOGETHER) for name in "abc"))

    assert places(bench, *"abc") == ["alder"] * 3


async def test_a_burst_stays_apart_and_a_place_that_frees_is_taken():
    bench = await decided(cluster("alder", 1000), cluster("birch", 2), *(member(name, APART) for name in "abc"))
    assert places(bench, *"abc") == ["alder", "birch", ""]

    bench.delete("ResourceBinding", "default/b")
    await bench.settle()

    assert places(bench, "c") == ["birch"]


async def test_the_default_preset_follows_labels_as_they_change():
    def database(name, app):
        return binding(2, name=name, labels={"app": app}, placement={"workloadAffinity": {"antiAffinity": BY_APP}})

    bench = await decided(cluster("alder"), database("a", "db"), database("b", "db"))
    assert places(bench, *"ab") == ["alder", ""]

    await bench.put(database("a", "cache"))

    assert places(bench, *"ab") == ["alder", "alder"]


async def test_groups_end_at_the_namespace():
    bench = await decided(cluster("alder"), member("other", APART, namespace="elsewhere"), member("web", APART))

    assert bench.result() == ({"alder": 2}, OK)


async def test_a_group_leaves_a_dying_cluster_together():
    bench = await decided(*TRIO, *(member(name, TOGETHER) for name in "abc"))

    await bench.put(cluster("alder", taints=NO_EXECUTE))

    assert [bench.result(name) for name in "abc"] == [({"birch": 2}, OK)] * 3


async def test_one_that_went_first_stays_scheduled_if_its_partner_cannot_follow():
    pinned = member("a", TOGETHER, {"clusterAffinity": {"clusterNames": ["alder"]}})
    bench = await decided(*PAIR, pinned, member("b", TOGETHER))
    await bench.put(cluster("alder", taints=NO_EXECUTE))

    bench.restart()
    await bench.settle()

    assert [bench.result(name) for name in "ab"] == [({"alder": 2}, NO_FIT), ({"birch": 2}, OK)]


@pytest.mark.parametrize("trouble", [{"taints": NO_EXECUTE}, {"labels": {"tier": "silver"}}], ids=["taint", "label"])
async def test_one_that_went_first_rejoins_its_partner_once_that_cluster_is_well(trouble):
    gold = {"labels": {"tier": "gold"}}
    rules = {"clusterAffinity": {"labelSelector": {"matchLabels": gold["labels"]}}}
    pinned = member("a", TOGETHER, {"clusterAffinity": rules["clusterAffinity"] | {"clusterNames": ["alder"]}})
    bench = await decided(cluster("alder", **gold), cluster("birch", **gold), pinned, member("b", TOGETHER, rules))
    await bench.put(cluster("alder", **gold | trouble))
    assert places(bench, *"ab") == ["alder", "birch"]

    await bench.put(cluster("alder", **gold))

    assert [bench.result(name) for name in "ab"] == [({"alder": 2}, OK)] * 2


async def test_nobody_leaves_a_partner_that_is_content_to_stay():
    patient = member("a", TOGETHER, {"clusterTolerations": [{"operator": "Exists"}]})
    bench = await decided(*PAIR, patient, member("b", TOGETHER))

    await bench.put(cluster("alder", taints=NO_EXECUTE))

    assert [bench.result(name) for name in "ab"] == [({"alder": 2}, OK), ({"alder": 2}, NO_FIT)]


async def test_rivals_that_share_a_cluster_are_parted_by_one_move():
    bench = await decided(*PAIR, *(member(name, APART, previous={"alder": 2}) for name in "ab"))

    assert places(bench, *"ab") == ["birch", "alder"]


async def test_partners_that_are_apart_are_joined_by_one_move():
    first, second = member("a", TOGETHER, previous={"alder": 2}), member("b", TOGETHER, previous={"birch": 2})

    bench = await decided(*PAIR, first, second)

    assert places(bench, *"ab") == ["birch", "birch"]


def test_on_karmada_a_group_stays_tied_to_a_cluster_that_is_gone():
    rules, profile = karmada.DYNAMIC, karmada.flagged(gates="WorkloadAffinity=true")
    stranded = karmada.workload(1, rules, "db", applied=rules, previous={"gone": 1}, workloadAffinityGroups=TOGETHER)
    web = karmada.workload(1, rules, workloadAffinityGroups=TOGETHER)

    outcome = karmada.decide([karmada.member("a"), stranded], web, profile)

    assert outcome.endswith("1 ResourceBinding with the same affinity group does not target this cluster.")
