import pytest

from moorage.framework.testing import cluster_object
from tests.controller.extenders.service import Raw
from tests.controller.extenders.support import EVERYWHERE, ONE_CLUSTER, decide, decision_on

PACKED = {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}}
ONLY_BIRCH = {
    "names": {"clusterNames": ["birch"]},
    "objects": {"clusters": {"items": [{"metadata": {"name": "birch"}}]}},
    "as Go writes an untagged struct": {
        "Clusters": None,
        "ClusterNames": ["birch"],
        "FailedClusters": None,
        "Error": "",
    },
}


@pytest.mark.parametrize("reply", ONLY_BIRCH.values(), ids=ONLY_BIRCH.keys())
async def test_filter(service, scheduler, reply):
    service.replies["filter"] = reply

    assert (await decide(scheduler(filterVerb="filter"))).clusters == {"birch": 1}


async def test_it_is_sent_the_binding_and_the_clusters_that_are_left(service, scheduler):
    service.replies["filter"] = lambda request: {"clusters": request["clusters"]}
    placement = {"clusterAffinity": {"clusterNames": ["birch"]}}

    await decide(scheduler(filterVerb="filter"), placement=placement, requests={"cpu": "500m"}, labels={"a": "b"})

    [request] = service.asked("filter")
    binding, [cluster] = request["binding"], request["clusters"]["items"]
    assert (binding["kind"], binding["metadata"]["labels"], request["dryRun"]) == ("ResourceBinding", {"a": "b"}, False)
    assert binding["spec"] == {
        "resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "replicas": 1,
        "replicaRequirements": {"resourceRequest": {"cpu": "500m"}},
        "placement": placement,
    }
    assert (cluster["metadata"]["name"], cluster["spec"]) == ("birch", {"region": "eu"})
    assert cluster["status"]["resourceSummary"]["allocatable"] == {"cpu": "4000m", "pods": "100"}


async def test_a_changed_cluster_is_sent_afresh_but_never_how_to_connect_to_it(service, scheduler):
    service.replies["filter"] = lambda request: {"clusters": request["clusters"]}
    simulation = scheduler(filterVerb="filter")
    await decide(simulation, "first")

    simulation.apply(cluster_object("alder", region="us", proxyHeader={"Authorization": "secret"}))
    await decide(simulation, "second")

    assert service.asked("filter")[-1]["clusters"]["items"][0]["spec"] == {"region": "us"}


@pytest.mark.parametrize("spelling", ["clusterCacheCapable", "nodeCacheCapable"])
async def test_names_only(service, scheduler, spelling):
    service.replies["filter"] = {"clusterNames": ["alder"]}

    await decide(scheduler(filterVerb="filter", **{spelling: True}))

    [request] = service.asked("filter")
    assert (request["clusterNames"], "clusters" in request) == (["alder", "birch", "cedar"], False)


async def test_its_reasons_reach_the_condition(service, scheduler):
    service.replies["filter"] = {
        "clusterNames": [],
        "failedClusters": {"alder": "had no licence"},
        "failedAndUnresolvableClusters": {"birch": "were embargoed"},
    }

    assert (await decide(scheduler(filterVerb="filter")))[1:] == (
        "NoClusterFit",
        "0/3 clusters are available: 1 cluster(s) were refused by Extender0, 1 had no licence, 1 were embargoed.",
    )


async def test_scores_choose_the_cluster_and_are_scaled_and_weighted(service, scheduler):
    service.replies["prioritize"] = [{"cluster": "cedar", "score": 7}, {"Host": "birch", "Score": 2}]
    simulation = scheduler(prioritizeVerb="prioritize", weight=3)

    assert (await decide(simulation, placement=ONE_CLUSTER)).clusters == {"cedar": 1}
    scores = simulation.bindings["default/web"]["status"]["decision"]["scores"]
    assert {row["cluster"]: row["plugins"]["Extender0"] for row in scores} == {"cedar": 210, "birch": 60, "alder": 0}


async def test_bind_is_told_the_targets_and_the_decision_is_stored(service, scheduler):
    service.replies["bind"] = {}

    assert (await decide(scheduler(bindVerb="bind"), placement=ONE_CLUSTER))[:2] == ({"alder": 1}, "Success")
    assert [request["targets"] for request in service.asked("bind")] == [[{"name": "alder", "replicas": 1}]]


async def test_a_dry_run_asks_but_never_binds(service, scheduler):
    service.replies["filter"] = {"clusterNames": ["birch"]}

    assert (await decide(scheduler(dry_run=True, filterVerb="filter", bindVerb="bind"))).clusters == {"birch": 1}
    assert [(verb, request["dryRun"]) for verb, request in service.requests] == [("filter", True)]


@pytest.mark.parametrize("preset", ["default", "karmada"])
async def test_managed_resources(service, scheduler, preset):
    service.replies |= {"filter": {"clusterNames": ["birch"]}, "prioritize": [], "bind": {}}
    managed = [{"name": "example.com/licence", "ignoredByScheduler": True}]
    verbs = {"filterVerb": "filter", "prioritizeVerb": "prioritize", "weight": 1, "bindVerb": "bind"}
    simulation = scheduler(preset, managedResources=managed, **verbs)

    assert (await decide(simulation, "plain", requests={"cpu": 1})).clusters == EVERYWHERE
    assert service.requests == []
    licensed = await decide(simulation, requests={"example.com/licence": 1}, placement=PACKED)
    assert licensed.clusters == {"birch": 1}
    assert [verb for verb, _ in service.requests] == ["filter", "prioritize", "bind"]


ON_ALDER = {"placement": PACKED | {"clusterAffinity": {"clusterNames": ["alder"]}}, "requests": {"cpu": 1}}
URGENT = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}
PREEMPTION = {
    "allowed": ({"allowed": True}, False, "Success"),
    "vetoed": ({"allowed": False}, False, "Unschedulable"),
    "a fault evicts nobody": (Raw(b"", 500), False, "SchedulerError"),
    "silence is not consent": ({}, False, "SchedulerError"),
    "an ignorable fault does not stand in the way": (Raw(b"", 500), True, "Success"),
}


@pytest.mark.parametrize(("reply", "ignorable", "reason"), PREEMPTION.values(), ids=PREEMPTION.keys())
async def test_preempt(service, scheduler, reply, ignorable, reason):
    service.replies["preempt"] = reply
    simulation = scheduler(preemptVerb="preempt", ignorable=ignorable)
    await decide(simulation, "batch", replicas=4, **ON_ALDER)

    assert (await decide(simulation, **ON_ALDER, **URGENT)).reason == reason

    assert decision_on(simulation, "batch").clusters == {"alder": 3 if reason == "Success" else 4}
    request = service.asked("preempt")[0]
    [victim] = request["victims"]
    assert request["targets"] == [{"name": "alder", "replicas": 1}]
    assert (victim["binding"]["metadata"]["name"], victim["keep"]) == ("batch", [{"name": "alder", "replicas": 3}])


async def test_a_spared_victim_is_replaced_by_another(service, scheduler):
    def reply(request):
        names = [victim["binding"]["metadata"]["name"] for victim in request["victims"]]
        return {"allowed": True, "spare": ["default/lowest"] if "lowest" in names else []}

    service.replies["preempt"] = reply
    simulation = scheduler(preemptVerb="preempt")
    await decide(simulation, "lowest", replicas=2, **ON_ALDER)
    await decide(simulation, "low", replicas=2, schedulePriority={"priority": 1}, **ON_ALDER)

    await decide(simulation, **ON_ALDER, **URGENT)

    assert [decision_on(simulation, name).clusters["alder"] for name in ("lowest", "low", "web")] == [2, 1, 1]
    assert len(service.asked("preempt")) == 2
