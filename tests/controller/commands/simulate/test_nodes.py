"""`--nodes`."""

import gzip
import io
import json
from pathlib import Path

import pytest
import yaml

from moorage.controller.manifests import long_lists
from moorage.framework.testing import binding_object, cluster_object
from tests.controller.commands.daytwo.support import moorage
from tests.controller.commands.simulate.support import BY_ROOM, cluster, divided
from tests.controller.nodes.support import labelled, status_of, tainted, with_spec
from tests.live.members import a_node, a_pod

DATA = Path(__file__).parents[3] / "data" / "room"


def recorded(name):
    return [json.loads(line) for line in gzip.decompress((DATA / f"{name}.jsonl.gz").read_bytes()).splitlines()]


def as_list(items):
    return {"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}}


def dump(content, name="alder"):
    if isinstance(content, list):
        content = json.dumps(as_list(content))
    Path(f"{name}.dump").write_bytes(content if isinstance(content, bytes) else content.encode())
    return f"--nodes={name}={name}.dump"


def greedy(requirements, name="web"):
    """Takes all the room that there is on the cluster of its name."""
    placement = {"replicaScheduling": BY_ROOM, "clusterAffinity": {"clusterNames": [name]}}
    asks = {"replicaRequirements": requirements} if requirements else {}
    return binding_object(name, replicas=10_000, placement=placement, scheduling={"allowPartial": True}, **asks)


def rooms(simulate, objects, asks):
    names = [f"ask-{number}" for number in range(len(asks))]
    dump(objects)
    flags = [f"--nodes={name}=alder.dump" for name in names]
    run = simulate([*map(cluster_object, names), *map(greedy, asks, names, strict=False)], *flags, "-o", "json")
    return [run.placements[name].get(name, 0) for name in names]


@pytest.mark.parametrize("member", recorded("kube-scheduler") + recorded("corners"), ids=lambda member: member["name"])
def test_room_is_what_kube_scheduler_bound(simulate, member):
    found = rooms(simulate, member["objects"], [ask["replicaRequirements"] for ask in member["asks"]])

    assert found == [ask["fits"] for ask in member["asks"]]


def test_room_is_what_karmadas_estimator_answered(simulate):
    member, *answers = recorded("estimator")

    found = rooms(simulate, member["nodes"] + member["pods"], [answer["requirements"] for answer in answers])

    differences = [(room, each["max"]) for room, each in zip(found, answers, strict=True) if room != each["max"]]
    # Karmada misses the 1 cpu of a sidecar on the node `batch`. These two asks of 1 cpu tolerate that node's taint.
    assert differences == [(45, 46), (37, 38)]


OWNED = {"ownerReferences": [{"apiVersion": "v1", "kind": "Job", "name": "é", "controller": True}]}
OBJECTS = [
    *(a_node(f"n{number}") for number in range(6)),
    *(a_pod("", f"n{number}", cpu="1") | {"metadata": {"name": f"p{number}", **OWNED}} for number in range(5)),
]
JSON = json.dumps(as_list(OBJECTS), indent=4)
YAML = yaml.safe_dump(json.loads(JSON), allow_unicode=True)
ONE_CPU = [cluster("alder", 100), greedy({"resourceRequest": {"cpu": "1"}}, "alder")]


def typed_list(kind):
    items = [
        {k: v for k, v in obj.items() if k not in ("apiVersion", "kind")} for obj in OBJECTS if obj["kind"] == kind
    ]
    return json.dumps({"kind": f"{kind}List", "apiVersion": "v1", "items": items})


FORMS = {
    "JSON": JSON,
    "JSON on one line": json.dumps(as_list(OBJECTS), separators=(",", ":")),
    "YAML": YAML,
    "from PowerShell": YAML.replace("\n", "\r\n").encode("utf-16"),
    "with a byte order mark": JSON.encode("utf-8-sig"),
    "two lists of one kind": typed_list("Pod") + typed_list("Node"),
    "documents": f"{YAML}---\n{yaml.safe_dump(a_pod('waiting', cpu='9'))}",
    "with aliases": yaml.safe_dump(as_list(OBJECTS)),
}


@pytest.fixture(params=["whole", "in pieces"])
def pieces(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr(long_lists, "_PIECE", 301)
        monkeypatch.setattr(long_lists, "MAX_FILE_BYTES", 2000)


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS.keys())
def test_forms(simulate, pieces, content):
    run = simulate(ONE_CPU, dump(content), "-o", "json")

    assert (run.placements, run.err) == ({"alder": {"alder": 19}}, "")


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


BAD = {
    "cut JSON": (JSON[:-900], "It seems to be cut short"),
    "cut YAML": (YAML[: YAML.rindex("- apiVersion: v1\n  kind")], "not followed by `kind: List`. It seems to be cut"),
    "YAML cut in a quote": (YAML[: YAML.rindex("'1'") + 2], "It seems to be cut short"),
    "broken JSON": (JSON.replace('"p4"', "p4 p4: ["), f"alder.dump:{line_of(JSON, 'p4')}: not valid JSON"),
    "a bad field": (
        YAML.replace("nodeName: n4", "nodeName: 4"),
        f"alder.dump:{line_of(YAML, 'nodeName: n4')}: Pod 'p4': spec.nodeName: must be a string",
    ),
    "bad text": (YAML.encode().replace(b"p4", b"\xff"), f"alder.dump:{line_of(YAML, 'p4')}: not valid UTF-8"),
}


@pytest.mark.parametrize(("content", "want"), BAD.values(), ids=BAD.keys())
def test_a_damaged_dump_is_refused(simulate, pieces, content, want):
    run = simulate(ONE_CPU, dump(content))

    assert (run.code, run.out) == (2, "")
    assert want in " ".join(run.err.split())


WRONG = {
    "empty": ("", "alder.dump: is empty. --nodes takes what `kubectl get nodes,pods"),
    "an empty list": ([], "is empty"),
    "a table": ("NAME STATUS\nn1 Ready\n", "expected an object with apiVersion and kind"),
    "another kind": (ONE_CPU[:1], "holds no Node, only 1 Cluster (cluster.karmada.io/v1alpha1)"),
    "only pods": (OBJECTS[6:], "holds no Node, only 5 Pod"),
    "one page": (json.dumps(as_list(OBJECTS) | {"metadata": {"continue": "x"}}), "only one page"),
    "a node twice": (OBJECTS[:1] * 2, "Node 'n0': duplicate object"),
    "a pod twice": (OBJECTS + OBJECTS[-1:], "Pod 'p4': duplicate object"),
    "a unit": ([a_node("n", memory="4GB")], "Node 'n': status.allocatable.memory: must be a quantity"),
    "a pod's allocation": (
        [a_node("n"), a_pod("p", "n", {"allocatedResources": {"cpu": "many"}})],
        "status.allocatedResources.cpu: must be a quantity",
    ),
    "a pod's actuated requests": (
        [a_node("n"), a_pod("p", "n", {"resources": {"requests": {"cpu": "many"}}})],
        "status.resources.requests.cpu: must be a quantity",
    ),
    "a volume mount": (
        [a_node("n"), with_spec(a_pod("p"), containers=[{"name": "main", "volumeMounts": ["data"]}])],
        "spec.containers[0].volumeMounts[0]: ",
    ),
    "a restart rule": (
        [a_node("n"), with_spec(a_pod("p"), containers=[{"name": "main", "restartPolicyRules": ["Restart"]}])],
        "spec.containers[0].restartPolicyRules[0]: ",
    ),
    "a taint": ([with_spec(a_node("n"), taints=[{"key": "a"}])], "spec.taints[0].effect: is required"),
}


@pytest.mark.parametrize(("content", "want"), WRONG.values(), ids=WRONG.keys())
def test_a_wrong_dump_is_refused(simulate, content, want):
    run = simulate(ONE_CPU, dump(content))

    assert (run.code, run.out) == (2, "")
    assert want in " ".join(run.err.split())


FLAGS = {
    "no file": (["--nodes=alder"], "must be CLUSTER=FILE"),
    "no cluster": (["--nodes==a.json"], "must be CLUSTER=FILE"),
    "an unknown cluster": (["--nodes=aldre=a.json"], "--nodes: there is no cluster 'aldre'. Did you mean 'alder'?"),
    "a cluster twice": (["--nodes=alder=a.json", "--nodes=alder=b.json"], "'alder' is given twice"),
    "standard input twice": (["--nodes=alder=-", "-f-"], "can be read only once"),
    "a missing file": (["--nodes=alder=a.json"], "a.json: cannot be read"),
}


@pytest.mark.parametrize(("flags", "want"), FLAGS.values(), ids=FLAGS.keys())
def test_a_wrong_flag_is_refused(simulate, flags, want):
    run = simulate(ONE_CPU, *flags)

    assert run.code == 2
    assert want in " ".join(run.err.split())


def test_what_is_missing_or_skipped_is_noted(simulate, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(as_list([OBJECTS[0], *ONE_CPU])).encode())))

    run = simulate(ONE_CPU, "--nodes=alder=-", "-o", "json")

    assert run.placements == {"alder": {"alder": 4}}
    assert "<stdin>: holds no Pod" in run.err
    assert "skipped 1 Cluster" in run.err


def test_a_large_member_is_exact_and_explained(simulate):
    nodes = [labelled(a_node(f"n{number}", cpu=str(number)), slot=str(number)) for number in range(300)]
    ask = {"resourceRequest": {"cpu": "7"}, "nodeClaim": {"nodeSelector": {"slot": "299"}}}

    said = moorage("explain", "alder", dump(nodes), "-o", "json", objects=[cluster_object(), greedy(ask, "alder")])

    assert json.loads(said.stdout)["decision"]["clusters"] == {"alder": 42}


def test_explain_names_what_is_wrong_with_the_nodes(simulate):
    nodes = [a_node("small"), *(tainted(a_node(f"big-{number}", cpu="32")) for number in range(3))]
    objects = [cluster_object(), greedy({"resourceRequest": {"cpu": "6"}}, "alder")]

    said = " ".join(moorage("explain", "alder", dump(nodes), objects=objects).stdout.split())

    assert "no node has 6 cpu free: the largest has 4; 3 nodes have the untolerated taint dedicated:NoSchedule" in said
    assert "Room is counted from reported nodes for alder." in said


@pytest.mark.parametrize(("damage", "want"), [({}, 3), ({"used": []}, 4), ({"resources": ["cpu"]}, 4)], ids=str)
def test_a_summary_that_cannot_be_read_leaves_the_totals(simulate, damage, want):
    status = status_of(OBJECTS[:3])
    status["nodeRoom"] |= damage
    alder = cluster_object()
    alder["status"] = alder.get("status", {}) | status

    run = simulate([alder, greedy({"resourceRequest": {"cpu": "3"}}, "alder")], "-o", "json")

    assert run.placements == {"alder": {"alder": want}}


def test_a_placement_is_not_counted_on_top_of_its_pods(simulate):
    placed = simulate([cluster("alder", 9), divided("old", 5)], "--now=2026-01-01T00:00:00Z", "-o", "json").items["old"]

    run = simulate([*ONE_CPU, placed], dump(OBJECTS), "-o", "json")

    assert run.placements == {"old": {"alder": 5}, "alder": {"alder": 19}}


def test_only_a_report_that_is_there_is_told_the_nodes(simulate):
    job = {"apiVersion": "batch/v1", "kind": "Job", "name": "é"}
    reports = [{"clusterName": "alder", "status": {"active": 5}}, {"clusterName": "birch", "status": {"active": 1}}]
    reported = divided("reported", 5, resource=job, status={"aggregatedStatus": reports})

    items = simulate([cluster_object(), reported, divided("not", 1, resource=job)], dump(OBJECTS), "-o", "json").items

    assert [report["status"] for report in items["reported"]["status"]["aggregatedStatus"]] == [
        {"active": 5, "nodes": {f"n{number}": 1 for number in range(5)}},
        {"active": 1},
    ]
    assert "aggregatedStatus" not in items["not"]["status"]


def test_on_a_server(simulate, server, control_plane):
    server.apply(*ONE_CPU)
    flags = [f"--kubeconfig={control_plane.kubeconfig}", dump(OBJECTS), "-o", "json"]

    assert simulate("--live", [cluster("alder", 50)], *flags).placements == {"alder": {"alder": 19}}
    assert json.loads(moorage("explain", "alder", *flags).stdout)["decision"]["clusters"] == {"alder": 19}
