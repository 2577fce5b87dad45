"""The field numbers here are Karmada's and Kubernetes', and are not taken from our .proto."""

import subprocess
import sys

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from moorage.framework.testing import binding_object
from tests.controller.estimator.server import REPLICAS, SETS, fields, quantities
from tests.controller.estimator.support import flink, member, work
from tests.repo import ROOT

FOLDER = ROOT / "controller" / "estimator"


def test_the_descriptors_are_those_of_the_proto(tmp_path):
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", f"--descriptor_set_out={tmp_path}/out"]
    subprocess.run([*protoc, "estimator.proto"], cwd=FOLDER, check=True)

    stored, made = (
        FileDescriptorSet.FromString(f.read_bytes()) for f in (FOLDER / "estimator.binpb", tmp_path / "out")
    )
    assert stored == made, "estimator.proto says how to write estimator.binpb again"


async def test_replicas_are_asked_about_in_the_old_fields_and_the_new(scheduler, estimator):
    term = {
        "matchExpressions": [{"key": "disk", "operator": "In", "values": ["a", "b"]}],
        "matchFields": [{"key": "metadata.name", "operator": "Exists"}],
    }
    toleration = {"key": "k", "operator": "Equal", "value": "v", "effect": "NoExecute", "tolerationSeconds": 0}
    claim = {
        "hardNodeAffinity": {"nodeSelectorTerms": [term]},
        "nodeSelector": {"os": "x"},
        "tolerations": [toleration],
    }
    needs = {"resourceRequest": {"cpu": "500m", "memory": "1Ki"}, "nodeClaim": claim}
    needs |= {"namespace": "shop", "priorityClassName": "high"}
    resource = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "wéb", "namespace": "shop"}
    web = binding_object(replicas=1, replicaRequirements=needs, resource=resource)
    estimator.answers["alder"] = 300

    await scheduler("default", member("alder"), web)

    (call,) = estimator.calls
    assert (call.method, call.cluster, set(call.fields)) == (REPLICAS, "alder", {1, 2})
    assert call.metadata == {"object": r"kind=Deployment, name=shop/w\xe9b"}
    sent = fields(call.fields[2][0])
    assert quantities(sent[2]) == quantities(sent[5]) == {"cpu": "500m", "memory": "1024"}
    assert b"\x0a\x03cpu\x12\x06\x0a\x04500m" in sent[5]
    assert (sent[3], sent[4]) == ([b"shop"], [b"high"])
    claim = fields(sent[1][0])
    assert (claim[1], claim[3]) == (claim[4], claim[5])
    assert fields(claim[2][0]) == {1: [b"os"], 2: [b"x"]}
    assert fields(claim[3][0]) == {1: [b"k"], 2: [b"Equal"], 3: [b"v"], 4: [b"NoExecute"], 5: [0]}
    term = fields(fields(claim[1][0])[1][0])
    assert fields(term[1][0]) == {1: [b"disk"], 2: [b"In"], 3: [b"a", b"b"]}
    assert fields(term[2][0]) == {1: [b"metadata.name"], 2: [b"Exists"]}


async def test_sets_and_assumed_workloads_under_their_gates(scheduler, estimator):
    estimator.answers["alder"] = 9
    objects = member("alder"), flink("first"), work("second", 4, cpu=2), flink("third")

    await scheduler("karmada", *objects, flags=["--feature-gates=AllAlpha=true"])

    first, second, third = estimator.calls
    assert [call.method for call in estimator.calls] == [SETS, REPLICAS, SETS]
    assert (set(first.fields), first.fields[3]) == ({1, 2, 3}, [b"jobs"])
    manager, worker = map(fields, first.fields[2])
    assert (manager[1], manager[3], worker) == ([b"manager"], [1], {1: [b"worker"], 3: [3]})
    assert quantities(fields(manager[2][0])[2]) == quantities(fields(manager[2][0])[4]) == {"cpu": "1"}
    assert list(map(fields, second.fields[3])) == [{1: [b"jobs"], 2: first.fields[2]}]
    assumed = fields(fields(third.fields[4][1])[2][0])
    assert (assumed[1], assumed[3], quantities(fields(assumed[2][0])[4])) == ([b"second"], [4], {"cpu": "2"})


async def test_neither_without_the_gates(scheduler, estimator):
    estimator.answers["alder"] = 9

    await scheduler("karmada", member("alder"), work("first"), flink("second"))

    assert [(call.method, set(call.fields)) for call in estimator.calls] == [(REPLICAS, {1, 2}), (REPLICAS, {1})]
