"""The reader and a real `kubectl apply` store the same thing, or both refuse."""

import json

import pytest

from moorage.controller.errors import UserError
from tests.controller.manifests.support import ALDER, WEB


def a_taint_added(time):
    return f"{ALDER}spec: {{taints: [{{key: a, effect: NoSchedule, timeAdded: {time}}}]}}"


NUMBERS = "1e3 010 089 0x1f 0o17 0b11 1_000 0.5 +.5 1. 1.10 1e999999999 99999999999999999999999 -1 true"
ACCEPTED = {
    "numbers": ALDER + "spec:\n  capacity:\n" + "".join(f"    r{i}: {n}\n" for i, n in enumerate(NUMBERS.split())),
    "strings that look like more": ALDER + "spec: {zones: [12:30, =, 2026-01-01, 1.2.3, nO, 'no', !!str 5, !a b, <<]}",
    "keys that are not strings": ALDER + "  labels: {no: a, 1.10: b, 010: c, 1e3: d}",
    "nulls": ALDER + "spec: {region: null, capacity: {cpu: ~}}",
    "merges": ALDER + "spec: {zone: z, <<: [{zone: a, region: a}, {region: b, id: b}], id: z}",
    "an unquoted time": a_taint_added("2026-01-01T00:00:00.5+02:00"),
    "defaults": WEB + "  placement: {replicaScheduling: {}}\n  failover: {application: {decisionConditions: {}}}",
    "values for the scheduler to judge": WEB + "  replicas: 3.0\n  placement: {spreadConstraints: [{maxGroups: -1}]}",
}
REFUSED = {
    "the label no": ALDER + "  labels: {a: no}",
    "the label y": ALDER + "  labels: {a: y}",
    "the label 1.10": ALDER + "  labels: {a: 1.10}",
    "a label with a space": ALDER + "  labels: {a: b c}",
    "a label key with two slashes": ALDER + "  labels: {a/b/c: d}",
    "annotations past their limit": ALDER + f"  annotations: {{a: {'x' * 2**18}}}",
    "a name in capitals": ALDER.replace("alder", "Alder"),
    "a misspelt field in status": ALDER + "status: {condition: []}",
    "null in a list": ALDER + "spec: {zones: [a, null]}",
    "a unit that does not exist": ALDER + "spec: {capacity: {memory: 1GB}}",
    "infinity": ALDER + "spec: {capacity: {cpu: .inf}}",
    "a date for a time": a_taint_added("2026-01-01"),
    "a day that does not exist": a_taint_added("2026-02-31T00:00:00Z"),
    "quoted replicas": WEB + "  replicas: '3'",
    "half a replica": WEB + "  replicas: 1.5",
    "a quoted boolean": WEB + "  propagateDeps: 'true'",
    "a term with no name": WEB + "  placement: {clusterAffinities: [{}]}",
    "a term with a long name": WEB + f"  placement: {{clusterAffinities: [{{affinityName: {'x' * 33}}}]}}",
    "a weight past its range": WEB + "  scheduling: {preferredClusters: [{weight: 101, affinity: {}}]}",
}


def dry_run(control_plane, text):
    return control_plane.kubectl("apply", "--dry-run=server", "-o", "json", "-f", "-", input=text, check=False)


@pytest.mark.parametrize("text", ACCEPTED.values(), ids=ACCEPTED.keys())
def test_both_store_the_same(control_plane, read, text):
    applied = dry_run(control_plane, text)
    found = read(text)

    assert applied.returncode == 0, applied.stderr
    theirs, (ours,) = json.loads(applied.stdout), found.clusters + found.bindings
    assert ours.get("spec") == theirs.get("spec")
    assert ours["metadata"].get("labels") == theirs["metadata"].get("labels")


@pytest.mark.parametrize("text", REFUSED.values(), ids=REFUSED.keys())
def test_both_refuse(control_plane, read, text):
    assert dry_run(control_plane, text).returncode == 1
    with pytest.raises(UserError, match=r"^f:\d+: "):
        read(text)
