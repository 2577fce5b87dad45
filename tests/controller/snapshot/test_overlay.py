"""Files laid over stored objects."""

import json

import pytest

from moorage.controller.snapshot.objects import Snapshot
from moorage.framework.testing import cluster_object
from tests.controller.commands.simulate.support import divided

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def stored(obj, **metadata):
    return obj | {"metadata": obj["metadata"] | {"uid": "u", "generation": 4} | metadata}


@pytest.mark.parametrize(("replicas", "generation"), [(3, 4), (5, 5)], ids=["the same spec", "another spec"])
def test_a_binding_keeps_its_identity_status_and_placement(replicas, generation):
    old = stored(divided("web", 3, previous={"alder": 3}, labels={"a": "1"}, status={"schedulerObservedGeneration": 4}))
    file = divided("web", replicas, previous={"birch": 1}, labels={"b": "2"}, status={"clusters": []})

    (new,) = Snapshot(bindings=[old]).overlaid(Snapshot(bindings=[file])).bindings

    assert new["spec"] == old["spec"] | {"replicas": replicas}
    assert new["status"] == old["status"]
    assert (new["metadata"]["uid"], new["metadata"]["generation"]) == ("u", generation)
    assert new["metadata"]["labels"] == {"a": "1", "b": "2"}
    assert old["metadata"]["generation"] == 4


def test_what_the_last_apply_set_can_be_removed_and_what_others_set_stays():
    taints = [{"key": "down", "effect": "NoExecute"}]
    last = cluster_object(labels={"env": "test"}, region="west", provider="aws")
    old = cluster_object(labels={"env": "test", "theirs": "1"}, region="west", provider="aws", taints=taints)
    old = stored(old, annotations={LAST_APPLIED: json.dumps(last)})

    (new,) = Snapshot(clusters=[old]).overlaid(Snapshot(clusters=[cluster_object(region="east")])).clusters

    assert (new["spec"], new["metadata"]["labels"]) == ({"region": "east", "taints": taints}, {"theirs": "1"})


def test_with_no_record_of_an_apply_the_file_is_the_whole_spec():
    old = stored(cluster_object(region="west", capacity={"cpu": "1", "pods": "9"}))

    (new,) = Snapshot(clusters=[old]).overlaid(Snapshot(clusters=[cluster_object(capacity={"cpu": "2"})])).clusters

    assert new["spec"] == {"capacity": {"cpu": "2"}}
