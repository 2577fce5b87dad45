"""Reading damaged objects, and storing records so that they read back the same."""

import copy
import itertools

import orjson
import pytest

from moorage.framework import Nomination, Victim, api, parse_placement
from moorage.framework.objects.applied import placement_text
from moorage.framework.objects.binding import read_binding
from moorage.framework.objects.record import NO_RECORD, Promise, Record
from moorage.framework.objects.stored import STATE, state_json, status_json
from moorage.framework.testing import a_binding, a_cluster, binding_object, cluster_object
from tests.framework.support import Rig, cluster, only, workload

BAD_BINDINGS = {
    "negative replicas": ({"replicas": -3}, "spec.replicas"),
    "a huge quantity": ({"requests": {"cpu": "1e999999999"}}, "spec.replicaRequirements.resourceRequest.cpu"),
    "negative maxGroups": (
        {"placement": {"spreadConstraints": [{"maxGroups": -1}]}},
        "spec.placement.spreadConstraints[0].maxGroups",
    ),
    "a missing field": ({"placement": {"clusterAffinities": [{}]}}, "spec.placement.clusterAffinities[0].affinityName"),
    "the wrong type": ({"placement": "everywhere"}, "spec.placement"),
    "wrong throughout": (
        {"placement": {"clusterTolerations": [{"key": -1} for _ in range(200)]}},
        "spec.placement.clusterTolerations[0].key",
    ),
}


@pytest.mark.parametrize(("fields", "where"), BAD_BINDINGS.values(), ids=BAD_BINDINGS)
async def test_a_bad_binding_names_the_field_keeps_its_placement_and_fails_alone(fields, where):
    bad = binding_object(previous={"alder": 2}, **fields)
    untouched = copy.deepcopy(bad)

    rig = await Rig().run(cluster(), bad, workload("good"))

    assert rig.verdict() == ("InvalidSpec", {"alder": 2})
    assert rig.condition()["message"].startswith(f"{where}: ")
    assert rig.verdict("good") == ("Success", {"alder": 1})
    assert bad == untouched


async def test_a_binding_that_goes_bad_still_counts_at_its_placed_size():
    rig = await Rig().run(cluster(), workload(replicas=4))

    rig.change(replicaRequirements={"resourceRequest": {"cpu": "lots"}})
    await rig.run()

    assert (rig.verdict(), rig.held()) == (("InvalidSpec", {"alder": 4}), 4)


BAD_CLUSTERS = {
    "a huge quantity": ({"capacity": {"cpu": "1e999999999"}}, "spec.capacity.cpu"),
    "a taint with no effect": ({"taints": [{"key": "a"}]}, "spec.taints[0].effect"),
    "an unknown usage": ({"annotations": {"moorage.dev/usage": "Guessed"}}, "metadata.annotations.moorage.dev/usage"),
    "a negative count": ({"status": {"podSummary": {"nominated": -1}}}, "status.podSummary.nominated"),
}


@pytest.mark.parametrize(("fields", "where"), BAD_CLUSTERS.values(), ids=BAD_CLUSTERS)
def test_a_bad_cluster_names_the_field_and_keeps_the_rest(fields, where):
    read = a_cluster(region="eu", **fields)

    assert read.problem.startswith(f"{where}: ")
    assert read.region == "eu"


async def test_a_bad_cluster_keeps_what_it_has_and_gets_nothing_new():
    rig = await Rig().run(cluster(), cluster("birch"), workload(replicas=2))

    await rig.run(cluster_object(capacity={"cpu": "1e999999999"}), workload("new", placement=only("alder")))
    rig.change(replicas=3)
    await rig.run()

    assert rig.verdict() == ("Success", {"alder": 2, "birch": 1})
    assert rig.verdict("new") == ("NoClusterFit", {})


FULL = Record(
    clusters={"alder": 2, "birch": 0},
    reason="Waiting",
    message="room is held",
    transition_at=1000.0,
    generation=4,
    observed_generation=3,
    term="main",
    scheduled_at=900.0,
    applied_placement='{"clusterAffinity":{}}',
    requests={"cpu": 500, "pods": 1},
    promises=(Promise("alder", 1, 800), Promise("alder", 1, 900)),
    notes={"Plugin": "note"},
    nomination=Nomination({"cedar": 3}, 1060.7, (Victim("team/low", "u1", {"cedar": 1}), Victim("wide", "u2", {}))),
)


@pytest.mark.parametrize("record", [NO_RECORD, FULL, FULL._replace(clusters={})], ids=["empty", "full", "unplaced"])
def test_a_record_reads_back_from_status(record):
    status = orjson.loads(orjson.dumps(status_json(record, [])))

    read = a_binding(status=status, previous={"stale": 9})

    assert (read.record, read.problem) == (record, "")


def test_bookkeeping_reads_back_from_the_annotation():
    obj = binding_object(annotations={STATE: orjson.dumps(state_json(FULL)).decode()}, previous={"alder": 2})

    read = read_binding(obj, record_in_spec=True)

    assert (state_json(read.record), read.previous, read.annotations) == (state_json(FULL), {"alder": 2}, {})


def test_a_damaged_annotation_hides_no_placement():
    read = read_binding(binding_object(annotations={STATE: "{"}, previous={"alder": 2}), record_in_spec=True)

    assert (read.previous, read.problem) == ({"alder": 2}, "")


async def test_other_controllers_conditions_survive_a_write():
    theirs = {"type": "FullyApplied", "status": "True", "reason": "Done", "message": ""}
    theirs["lastTransitionTime"] = "2030-01-01T00:00:00Z"

    rig = await Rig().run(cluster(), workload(status={"conditions": [theirs]}))

    assert rig.bindings["default/web"]["status"]["conditions"] == [theirs, rig.condition()]


def test_an_applied_placement_reads_back():
    term = {"affinityName": "a<b", "exclude": ["x"], "overflowAffinities": [{"affinityName": "more"}]}
    placement = api.parse(
        api.Placement, {"clusterAffinities": [term], "clusterTolerations": [{"tolerationSeconds": 0}]}
    )

    assert parse_placement(placement_text(placement)) == placement
    assert parse_placement("{") is None


@pytest.mark.parametrize(
    "fields",
    [{}, {"replicas": 4}, {"requests": {"cpu": 2}}, {"previous": {"birch": 3}}, {"previous": {"birch": -1}}]
    + [fields for fields, _ in BAD_BINDINGS.values()],
)
def test_a_version_reads_the_same_whichever_came_before_it(fields):
    usual = {"replicas": 3, "requests": {"cpu": 1}, "previous": {"alder": 3}}
    versions = [binding_object(**usual), binding_object(**usual | fields)]

    for earlier, later in itertools.product(versions, repeat=2):
        assert read_binding(later, read_binding(earlier)) == read_binding(later)


def test_a_spec_that_only_gained_its_clusters_is_not_read_again():
    earlier = a_binding(replicas=3)

    later = read_binding(binding_object(replicas=3, previous={"alder": 3}), earlier)

    assert later.spec is earlier.spec
    assert later.previous == {"alder": 3}


def test_a_damaged_list_of_apis_is_reported_and_the_rest_of_it_is_read():
    apps = {"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}

    damaged = a_cluster(status={"apiEnablements": [apps, {"groupVersion": 7}]})

    assert damaged.problem.startswith("status.apiEnablements[1].groupVersion: ")
    assert damaged.apis == a_cluster(status={"apiEnablements": [apps]}).apis == {("apps/v1", "Deployment")}


@pytest.mark.parametrize("spec", ["web", 5, [1], True])
def test_a_spec_that_is_no_object_is_a_problem(spec):
    assert read_binding(binding_object() | {"spec": spec}).problem.startswith("spec: must be an object")
