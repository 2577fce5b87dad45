"""Files as people have them give what the clean file gives."""

import io
import json

import pytest
import yaml

from moorage.controller.manifests.objects import Manifests, read_manifests
from moorage.controller.manifests.sources import load_documents
from moorage.framework.api import KINDS, parse
from tests.controller.manifests.support import ALDER, CLUSTER, WEB
from tests.plugins.karmada.recorded import FLEETS, recording

CLEAN = f"{ALDER}spec: {{region: é}}\n---\n{WEB}"
OBJECTS = list(yaml.safe_load_all(CLEAN))
AS_LIST = {"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}, "items": OBJECTS}
MANAGED = "  managedFields:\n  - fieldsV1: {'f:spec': {.: {}}}\n    time: 2026-01-01T00:00:00Z\n"

SAME = {
    "comments and empty documents": "# top\n---\n---\n" + CLEAN.replace("---", "# end\n...\n--- # next") + "---\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "files with marks, joined": "\ufeff" + CLEAN.replace("---\n", "---\n\ufeff"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "anchors": CLEAN.replace("  name: web", "  <<: {name: &name web}").replace("name: web", "name: *name"),
    "nulls": CLEAN + "  placement:\nstatus: ~\n",
    "managedFields": CLEAN.replace("  name: alder\n", "  name: alder\n" + MANAGED),
    "a namespace on a Cluster": CLEAN.replace("  name: alder\n", "  name: alder\n  namespace: x\n"),
    "a YAML List": yaml.safe_dump(AS_LIST),
    "a JSON List with tabs": json.dumps(AS_LIST, indent="\t"),
    "JSON in UTF-16": json.dumps(AS_LIST).encode("utf-16"),
    "JSON with an escaped colon": json.dumps(AS_LIST).replace('""', r'"\u003a\\u003a"'),
    "JSON objects in a row": "\n".join(map(json.dumps, OBJECTS)),
    "JSON objects as YAML documents": "\n---\n".join(map(json.dumps, OBJECTS)),
    "flow-style YAML": yaml.safe_dump(AS_LIST, default_flow_style=True),
    "a list of one kind": CLUSTER.replace("Cluster", "ClusterList")
    + f"items: [{{metadata: {{name: alder}}, spec: {{region: é}}}}]\n---\n{WEB}",
}
OTHER_KINDS = [
    ("apps/v1", "Deployment"),
    ("v1", "ResourceQuota"),
    ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"),
    ("cluster.x-k8s.io/v1beta1", "Cluster"),
    ("scheduling.volcano.sh/v1beta1", "Queue"),
    ("policy.karmada.io/v1alpha1", "ClusterPropagationPolicy"),
    ("work.karmada.io/v1alpha1", "Work"),
    ("moorage.dev/v1alpha1", "SchedulerConfiguration"),
]


@pytest.mark.parametrize("content", SAME.values(), ids=SAME.keys())
def test_same_as_the_clean_file(read, notes, content):
    cluster, binding = OBJECTS
    stored = {
        "metadata": {"name": "web", "namespace": "default"},
        "spec": binding["spec"] | {"conflictResolution": "Abort"},
    }

    assert read(content) == Manifests(clusters=[cluster], bindings=[binding | stored])
    assert notes == []


def test_status_is_kept(read):
    found = read(WEB + "status: {lastScheduledTime: 2026-01-01T00:00:00Z}")

    assert found.bindings[0]["status"] == {"lastScheduledTime": "2026-01-01T00:00:00Z"}


def test_objects_that_share_an_anchor_do_not_share_defaults(read):
    found = read(
        "apiVersion: v1\nkind: List\nitems:\n"
        "- {apiVersion: moorage.dev/v1alpha1, kind: SchedulingPolicy, metadata: &m {name: a}, spec: {}}\n"
        "- {apiVersion: moorage.dev/v1alpha1, kind: Queue, metadata: *m}"
    )

    assert found.policies[0]["metadata"] == {"name": "a", "namespace": "default"}
    assert found.queues[0]["metadata"] == {"name": "a"}


@pytest.mark.parametrize(("api_version", "kind"), OTHER_KINDS)
def test_other_kinds_are_kept_apart(read, api_version, kind):
    found = read(f"apiVersion: {api_version}\nkind: {kind}\n---\n" * 2)

    assert found == Manifests(others=found.others)
    assert [(other.obj["kind"], other.where) for other in found.others] == [(kind, "f:1"), (kind, "f:4")]


def test_folders_and_standard_input_are_read_in_order(tmp_path, monkeypatch):
    for path in ("c.yml", "a.yaml", "b/z.json", "d.txt", ".git/e.yaml", ".f.yaml"):
        file = tmp_path / path
        file.parent.mkdir(exist_ok=True)
        file.write_text(ALDER.replace("alder", file.stem))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ALDER.encode())))

    found = read_manifests([f"{tmp_path}/**", "-"], pytest.fail)

    assert [cluster["metadata"]["name"] for cluster in found.clusters] == ["a", "z", "c", "alder"]


def test_sub_folders_are_left_out_as_by_kubectl_with_a_note(tmp_path):
    (tmp_path / "below").mkdir()
    (tmp_path / "a.yaml").write_text(ALDER)
    (tmp_path / "below" / "b.yaml").write_text(ALDER.replace("alder", "birch"))
    notes = []

    found = read_manifests([str(tmp_path)], notes.append)

    assert [cluster["metadata"]["name"] for cluster in found.clusters] == ["alder"]
    assert len(notes) == 1
    assert f"-f '{tmp_path}/**'" in notes[0]


@pytest.mark.parametrize("text", ["a: 1\nb:\n- [x]\n- c: 2\n", '{"a": 1,\n"b": [\n["x"],\n{"c": 2}]}'])
def test_a_document_knows_its_lines(tmp_path, text):
    (tmp_path / "f").write_text(text)

    (document,) = load_documents(tmp_path / "f")

    assert [document.line(location) for location in ([], ["b"], ["b", 1, "c"], ["b", "absent"])] == [1, 2, 4, 2]
    assert str(document.error(["b", 1, "c"], "is odd")) == f"{tmp_path / 'f'}:4: b[1].c: is odd"


def test_every_recorded_karmada_object_is_read_and_parses(read):
    fleets = [recording(fleet) for fleet in FLEETS]
    assert fleets
    for fleet in fleets:
        items = fleet["clusters"] + [case["binding"] for case in fleet["cases"]]

        found = read(json.dumps(AS_LIST | {"items": items}))

        assert len([parse(KINDS[obj["kind"]].model, obj) for obj in found.clusters + found.bindings]) == len(items)
