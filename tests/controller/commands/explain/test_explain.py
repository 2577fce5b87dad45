import json
from importlib.resources import files

import pytest

from moorage.controller.errors import UserError
from moorage.framework.testing import cluster_object, placement_of
from tests.controller.commands.daytwo.support import binding, cluster, flat, moorage, only, terms

TAINT = {"key": "dedicated", "value": "gpu", "effect": "NoSchedule"}
GOLD = {"clusterAffinity": {"labelSelector": {"matchLabels": {"tier": "gold"}}}}
PAIR = [cluster("alder"), cluster("birch")]


def explained(objects, *flags, name="web"):
    return json.loads(moorage("explain", name, "-o", "json", *flags, objects=objects).stdout)


def said(objects, *flags, name="web"):
    return flat(moorage("explain", name, *flags, objects=objects).stdout)


def simulated(objects, *flags):
    return json.loads(moorage("simulate", "-o", "json", *flags, objects=objects).stdout)["items"]


@pytest.mark.parametrize("preset", ["default", "karmada"])
def test_every_sample_is_explained_as_simulate_places_it(preset):
    source = [f"-f{path}" for path in sorted((files("moorage") / "samples").glob("*.yaml"))] + [f"--preset={preset}"]
    for obj in simulated(None, *source):
        name = obj["metadata"]["name"]
        decision = explained(None, *source, name=name)["decision"]
        assert (decision["clusters"], decision["message"]) == (
            placement_of(obj),
            obj["status"]["conditions"][0]["message"],
        ), name


def test_a_cluster_has_every_filter_that_refuses_it():
    objects = [cluster("alder", taints=[TAINT], labels={"tier": "tin"}), binding(placement=GOLD)]

    (alder,) = explained(objects)["terms"][0]["clusters"]

    assert (alder["verdict"], alder["code"]) == ("Refused", "Unresolvable")
    assert [(refusal["plugin"], refusal["detail"]) for refusal in alder["refusals"]] == [
        ("TaintToleration", "taint dedicated=gpu:NoSchedule is not tolerated"),
        ("ClusterAffinity", "needs label tier=gold, has tier=tin"),
    ]


def test_only_bindings_ahead_in_the_queue_take_room():
    urgent = binding("urgent", 2, schedulePriority={"priority": 9})
    objects = [cluster("alder"), binding("earlier", 1), binding(), binding("later", 3), urgent]

    (alder,) = explained(objects)["terms"][0]["clusters"]

    assert (alder["room"]["replicas"], alder["replicas"]) == (7, 4)


def test_a_gang_member_is_explained_before_it_is_placed():
    gang = {"gang": {"name": "pair", "minMembers": 2}}
    objects = [cluster("alder"), binding(scheduling=gang), binding("mate", scheduling=gang)]

    (alder,) = explained(objects)["terms"][0]["clusters"]

    assert (alder["before"], alder["replicas"]) == (None, 4)


def test_preemption_is_offered_and_both_of_its_sides_are_explained():
    def fleet(**scheduling):
        urgent = binding(schedulePriority={"priority": 5}, scheduling=scheduling)
        return [cluster("alder"), binding("batch", 8, previous={"alder": 8}), urgent]

    preempting = fleet(preemptionPolicy="PreemptLowerPriority")

    assert "to take room from default/batch. Then it fits: alder=4" in said(fleet())
    assert "Room is held for it on alder=4, taken from default/batch" in said(preempting)
    assert "(Preempted) preempted to make room for default/web" in said(preempting, name="batch")


def test_scores_are_given_raw_and_weighted():
    objects = [*PAIR, binding(previous={"alder": 4})]

    alder = explained(objects, "--cluster=alder")["terms"][0]["clusters"]

    assert [cluster["name"] for cluster in alder] == ["alder"]
    assert alder[0]["scores"]["ClusterLocality"] == {"raw": 100, "normalized": 100, "weighted": 10000}
    assert alder[0]["score"] == sum(score["weighted"] for score in alder[0]["scores"].values())
    assert "alder 100 -> 10000" in said(objects)
    assert "ClusterLocality 100 100 10000" in said(objects, "--cluster=alder")


def test_every_term_tried_is_shown():
    found = explained([cluster("alder", 2), cluster("birch"), binding(placement=terms("alder", "birch", "never"))])

    assert [(term["name"], term["decisive"], bool(term["error"])) for term in found["terms"]] == [
        ("alder", False, True),
        ("birch", True, False),
    ]


REGIONS = {"spreadConstraints": [{"spreadByField": "region", "minGroups": 2, "maxGroups": 2}]}
REMEDIES = {
    "a taint": (
        [cluster("alder", taints=[TAINT]), cluster("birch", taints=[TAINT]), binding()],
        "2 clusters (alder, birch) are refused only by TaintToleration: taint dedicated=gpu:NoSchedule is not "
        "tolerated. Without that, it fits: alder=2, birch=2",
    ),
    "a cordon": (
        [cluster("alder", annotations={"moorage.dev/cordoned": "true"}), binding(previous={"alder": 2})],
        "alder is refused only by Cordon: it is cordoned. Without that, it fits: alder=4",
    ),
    "a refusal that is not all": (
        [cluster("alder", 1, taints=[TAINT]), binding()],
        "Without that, it still fails: not enough room",
    ),
    "more room": ([*PAIR, binding(replicas=23)], "Add or free cpu 3 on alder. Then it fits: alder=13, birch=10"),
    "fewer replicas": ([*PAIR, binding(replicas=23)], "Ask for 20 replicas instead of 23."),
    "a part": ([*PAIR, binding(replicas=23)], "allowPartial, to run the replicas that fit. Then part of it fits"),
    "a spread rule": (
        [cluster("alder", region="west"), binding(placement=REGIONS)],
        "Change spreadConstraints[0].minGroups to 1. Then it fits: alder=4",
    ),
    "a cap": (
        [*PAIR, binding(scheduling={"maxReplicasPerCluster": 1})],
        "Drop scheduling.maxReplicasPerCluster. Then it fits",
    ),
}


@pytest.mark.parametrize(("objects", "want"), REMEDIES.values(), ids=REMEDIES.keys())
def test_remedies(objects, want):
    assert want in said(objects)


SAYINGS = {
    "suspended": (binding(suspension={"scheduling": True}), "Suspension keeps it out of the queue"),
    "another scheduler's": (binding(schedulerName="other"), "it belongs to the scheduler other"),
    "invalid": (binding(placement=only("alder") | terms("birch")), "default/web is invalid (InvalidSpec)"),
    "stored elsewhere": (binding(previous={"gone": 4}), "differs from what would be decided now: gone=4"),
    "waiting": (
        binding(scheduling={"dependsOn": [{"name": "db"}]}),
        "is waiting (Waiting) waiting for its dependencies",
    ),
    "cluster-scoped": (binding(namespace=""), "web fits: alder=2, birch=2"),
    "scaled to nothing": (binding(replicas=0), "It has no replicas"),
    "text that could steer a terminal": (binding(schedulerName="[red]\x1b[2J"), "the scheduler [red]?[2J"),
}


@pytest.mark.parametrize(("obj", "want"), SAYINGS.values(), ids=SAYINGS.keys())
def test_bindings_out_of_the_ordinary(obj, want):
    assert want in said([*PAIR, obj])


def test_a_binding_that_is_not_due_gets_the_decision_that_would_be_made():
    apis = [{"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}]
    status = {"apiEnablements": apis, "resourceSummary": {"allocatable": {"cpu": "10", "pods": "99"}}}
    alder, birch = (cluster_object(name, labels={"tier": "gold"}, status=status) for name in ("alder", "birch"))
    (placed,) = simulated([alder, binding(placement=GOLD)], "--preset=karmada")
    alder["metadata"]["labels"] = {}

    found = explained([alder, birch, placed], "--preset=karmada")

    assert (found["acts"], found["differs"]) == (False, True)
    assert (found["stored"]["clusters"], found["decision"]["clusters"]) == ({"alder": 4}, {"birch": 4})


def test_a_drain_that_is_held_up_is_explained():
    alder = cluster("alder", annotations={"moorage.dev/cordoned": "one"})
    stuck = binding(previous={"alder": 4}, annotations={"moorage.dev/drain": "alder=one"})

    assert "asked to leave alder, and will once it can: not enough room" in said([alder, cluster("birch", 1), stuck])


MISTAKES = {
    "a misspelt name": (["wbe"], "there is no binding default/wbe. Did you mean default/web?"),
    "the wrong namespace": (["web", "-n", "shop"], "there is no binding shop/web. Did you mean default/web?"),
    "the wrong kind": (["crb/web"], "there is no binding web. Did you mean default/web?"),
    "a misspelt cluster": (["rb/web", "--cluster=aldr"], "there is no cluster 'aldr'. Did you mean 'alder'?"),
}


@pytest.mark.parametrize(("words", "want"), MISTAKES.values(), ids=MISTAKES.keys())
def test_mistakes(words, want):
    with pytest.raises(UserError) as caught:
        moorage("explain", *words, objects=[*PAIR, binding()])
    assert str(caught.value) == want


def test_a_large_fleet_fits_on_two_screens():
    clusters = [
        cluster(f"edge-{n:04}", labels={"tier": "gold" if n % 2 else f"t{n}"}, taints=[TAINT] * (n % 5 == 0))
        for n in range(5000)
    ]

    text = moorage("explain", "web", objects=[*clusters, binding(replicas=50, placement=GOLD)]).stdout

    assert len(text.splitlines()) < 60
    assert max(map(len, text.splitlines())) <= 100
    assert "\x1b" not in text
    assert "500 clusters (edge-0005, edge-0015 and 498 more) are refused only by TaintToleration" in flat(text)


STALE = {
    "nothing has changed": ([cluster("alder", taints=[TAINT])], False, "Stored the same"),
    "a count has": ([cluster(name, taints=[TAINT]) for name in ("alder", "birch")], False, "Stored its cause stands"),
    "the cause has": ([cluster("alder", taints=[TAINT | {"key": "outage"}])], True, "Stored differs"),
}


@pytest.mark.parametrize(("fleet", "differs", "words"), STALE.values(), ids=STALE)
def test_a_stored_failure_is_the_same_only_if_its_message_is(fleet, differs, words):
    objects = [*fleet, *simulated([cluster("alder", taints=[TAINT]), binding()])]

    assert explained(objects)["differs"] is differs
    assert words in said(objects)


def set_of_eight_cpus():
    parts = [{"name": name, "replicas": 2, "replicaRequirements": {"resourceRequest": {"cpu": 2}}} for name in "ab"]
    return binding(replicas=4, components=parts)


def test_components_are_counted_in_sets_whatever_the_replicas():
    objects = [cluster("alder", 20), set_of_eight_cpus()]

    (alder,) = explained(objects)["terms"][0]["clusters"]

    assert (alder["room"]["replicas"], alder["room"]["detail"]) == (2, "")


def test_what_would_help_a_set_is_room_for_one():
    remedies = explained([cluster("alder", 5), set_of_eight_cpus()])["remedies"]

    assert [remedy["change"] for remedy in remedies] == ["Add or free cpu 3 on alder."]


def test_a_cap_is_named_and_so_is_the_rise_that_would_help():
    text = said([cluster("alder", 100, annotations={"moorage.dev/max-placed": "cpu=3"}), binding(replicas=5)])

    assert "cpu is capped at 3 by moorage.dev/max-placed (3 free, 1 a replica): 3 fit, 5 needed" in text
    assert "Raise moorage.dev/max-placed on alder by cpu 2. Then it fits: alder=5" in text


def test_a_hold_is_explained_to_its_holder_and_to_whom_it_keeps_out():
    train = binding("train", 8, schedulePriority={"priority": 9}, scheduling={"holdRoomAfterSeconds": 3600})
    train["metadata"]["creationTimestamp"] = "2026-03-01T12:00:00Z"
    objects = [cluster("alder", 8), binding("older", 4, previous={"alder": 4}), train, binding(replicas=3)]
    early, late = "--now=2026-03-01T12:30:00Z", "--now=2026-03-02T12:00:00Z"

    assert "Room will be held for it from 2026-03-01T13:00:00Z." in said(objects, early, name="train")
    assert "since 2026-03-01T12:00:00Z, so room on alder is held for it as it frees" in said(
        objects, late, name="train"
    )
    assert "cpu is held for default/train, which has waited long (0 free, 1 a replica)" in said(objects, late)
