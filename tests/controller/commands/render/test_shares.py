import json

import pytest
import yaml

from tests.controller.commands.render.support import (
    asked,
    decided,
    deployment,
    job,
    leaving,
    policy,
    targets,
    template,
    thing,
)

WEB = deployment()
DUPLICATED = {"replicaScheduling": {"replicaSchedulingType": "Duplicated"}}
ROLLOUT = thing("Rollout", "web", "argoproj.io/v1alpha1", spec={"template": template("web")})
DAEMONS = thing("DaemonSet", "logs", "apps/v1", spec={"template": template("logs")})


def task(cluster, replicas, producer="TaintManager", **fields):
    return {"fromCluster": cluster, "replicas": replicas, "producer": producer, "reason": "Drain"} | fields


def on_karmada(shares, *tasks):
    return asked(WEB, clusters=targets(shares), gracefulEvictionTasks=list(tasks))


REPLICAS = {
    "its share": (WEB, decided(WEB, {"alder": 4, "birch": 2}), {"alder": 4, "birch": 2}),
    "what is leaving comes on top": (
        WEB,
        decided(WEB, {"alder": 4, "birch": 2}, status=leaving(birch=1, cedar=3)),
        {"alder": 4, "birch": 3, "cedar": 3},
    ),
    "a failed scale-up keeps what runs": (WEB, decided(WEB, {"alder": 6}, 60, "Unschedulable"), {"alder": 6}),
    "preempted in part": (WEB, decided(WEB, {"alder": 1}, reason="Preempted"), {"alder": 1}),
    "preempted whole": (WEB, decided(WEB, {}, reason="Preempted"), {}),
    "and waiting since": (
        WEB,
        decided(WEB, {}, reason="Waiting", status={"lastScheduledTime": "2030-01-01T00:00:00Z"}),
        {},
    ),
    "scaled to zero": (WEB, decided(WEB, {}, 0), {}),
    "an edit while scheduling is suspended": (
        WEB,
        decided(WEB, {"alder": 6}, generation=2, suspension={"scheduling": True}),
        {"alder": 6},
    ),
    "Karmada's fields": (WEB, on_karmada({"alder": 5, "birch": 1}), {"alder": 5, "birch": 1}),
    "our own eviction task": (WEB, on_karmada({"alder": 6}, task("birch", 2, "moorage")), {"alder": 6, "birch": 2}),
    "Karmada's eviction tasks": (
        WEB,
        on_karmada({"alder": 6}, task("birch", 2), task("cedar", 1, purgeMode="Directly")),
        {"alder": 6, "birch": 2},
    ),
    "a custom kind": (ROLLOUT, decided(ROLLOUT, {"alder": 4, "birch": 2}), {"alder": 4, "birch": 2}),
    "a kind without replicas": (DAEMONS, decided(DAEMONS, {"birch": 0}, 0), {"birch": None}),
}


@pytest.mark.parametrize(("workload", "binding", "want"), REPLICAS.values(), ids=REPLICAS.keys())
def test_replicas(everywhere, workload, binding, want):
    assert {name: obj["spec"].get("replicas") for name, [obj] in everywhere([workload, binding]).items()} == want


def test_on_karmada_a_status_from_running_standalone_is_ignored(everywhere):
    binding = decided(WEB, {"cedar": 6}, clusters=targets({"alder": 6}))

    assert list(everywhere([WEB, binding], "--mode=karmada")) == ["alder"]


COMPLETE = {"conditions": [{"type": "Complete", "status": "True"}]}
JOBS = {
    "completions go by the shares": (10, {"alder": 4, "birch": 2}, {}, {"alder": (4, 6), "birch": (2, 4)}),
    "a work queue has none": (None, {"alder": 4, "birch": 2}, {}, {"alder": (4, None), "birch": (2, None)}),
    "a preempted part changes no other": (10, {"alder": 4}, {"reason": "Preempted"}, {"alder": (4, 6)}),
    "each copy does all": (
        10,
        {"alder": 6, "birch": 6},
        {"placement": DUPLICATED},
        {"alder": (6, 10), "birch": (6, 10)},
    ),
    "a part that is reported finished is not run again": (
        10,
        {"alder": 4, "birch": 2},
        {"status": {"aggregatedStatus": [{"clusterName": "alder", "status": COMPLETE}]}},
        {"birch": (2, 4)},
    ),
    "nor is one whose report has gone": (
        10,
        {"alder": 4, "birch": 2},
        {"status": {"appliedPlacement": {"notes": {"finished": "alder=4 birch=2:Failed"}}}},
        {},
    ),
}


@pytest.mark.parametrize(("completions", "shares", "binding", "want"), JOBS.values(), ids=JOBS.keys())
def test_jobs(everywhere, completions, shares, binding, want):
    crunch = job(parallelism=6, completions=completions)

    specs = {name: obj["spec"] for name, [obj] in everywhere([crunch, decided(crunch, shares, **binding)]).items()}

    assert {name: (spec["parallelism"], spec["completions"]) for name, spec in specs.items()} == want


API = deployment("api")
PLACED = [API, decided(API, {"alder": 6})]
INDEXED = job(parallelism=6, completions=6, completionMode="Indexed")
TWIN = decided(WEB, {"birch": 6}) | {"metadata": {"name": "twin"}}
MODEL = thing("Model", "m", "example.com/v1")
NO_ANSWER = {
    "no binding": ([WEB, *PLACED], "in.yaml:1: Deployment 'web': no binding names it"),
    "a custom workload with no binding": ([ROLLOUT, *PLACED], "in.yaml:1: Rollout 'web': no binding names it"),
    "a custom kind that a policy selects": ([MODEL, policy(MODEL), *PLACED], "Model 'm': no binding names it"),
    "not yet seen": ([WEB, asked(WEB), *PLACED], "ResourceBinding default/web-deployment is undecided"),
    "edited since": ([WEB, decided(WEB, {"alder": 6}, generation=2)], "is undecided: the scheduler has not yet"),
    "never placed": ([WEB, decided(WEB, {}, reason="NoClusterFit")], "has no cluster: NoClusterFit: why"),
    "invalid": ([WEB, decided(WEB, {"alder": 6}, reason="InvalidSpec")], "is invalid: why"),
    "two bindings": ([WEB, decided(WEB, {"alder": 6}), TWIN], "both default/web-deployment and default/twin name it"),
    "a divided Indexed Job": ([INDEXED, decided(INDEXED, {"alder": 4, "birch": 2})], "would run the same indexes"),
    "no decision, and no server": ([WEB, asked(WEB)], "is undecided in the files, so the server was asked"),
    "no manifest": ([decided(WEB, {"alder": 6})], "the files hold no workload"),
    "a bad count": (
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: many\n",
        "in.yaml:5: Deployment 'web': spec.replicas: must be",
    ),
    "a folder that Kustomize has not built": (
        [{"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"}, *PLACED],
        "in.yaml:1: render does not run Kustomize",
    ),
    "one name twice": ([WEB, deployment(hostname="x"), *PLACED], "duplicate object, first defined at in.yaml:1"),
}


@pytest.mark.parametrize(("objects", "want"), NO_ANSWER.values(), ids=NO_ANSWER.keys())
def test_what_is_not_known_is_an_error_and_prints_nothing(render, objects, want):
    done = render(objects, "--cluster=cedar")

    assert (done.code, done.out) == (2, "")
    assert want in done.err


FLAGS = {
    "a misspelt cluster": (["--cluster=adler"], "no Cluster is called 'adler'"),
    "an unset variable": (["--cluster=", "--out=out"], "may be empty"),
    "a printed answer with gaps": (["--cluster=alder", "--keep-going"], "--keep-going needs --out"),
    "a delivery that is no label": (["--cluster=alder", "--delivery=a/b"], "--delivery: must be"),
}


@pytest.mark.parametrize(("flags", "want"), FLAGS.values(), ids=FLAGS.keys())
def test_bad_flags(render, flags, want):
    done = render(PLACED, *flags)

    assert (done.code, done.out) == (2, "")
    assert want in done.err


def test_a_missing_binding_can_be_allowed(everywhere):
    assert [obj["metadata"]["name"] for obj in everywhere([WEB, *PLACED], "--allow-missing")["alder"]] == ["api"]


def test_all_else_is_kept_but_what_a_server_stored(render):
    written = deployment(future={"on": "yes", "at": "12:30", "size": [1.5, None]})
    written["spec"]["template"]["spec"]["containers"][0]["resources"] = {"requests": {"cpu": 0.5}}
    exported = written | {"metadata": {"name": "web", "uid": "1", "labels": {"a": "b"}}, "status": {"replicas": 6}}
    objects = [exported, decided(WEB, {"alder": 6})]

    done = render(objects, "--cluster=alder", "--delivery=shop")

    labels = {"a": "b", "moorage.dev/delivery": "shop", "moorage.dev/object": "a26e33523660"}
    metadata = {"name": "web", "namespace": "default", "labels": labels, "annotations": {"moorage.dev/share": "6"}}
    assert done.objects == [written | {"metadata": metadata}]
    as_json = render(done.out + "---\n" + yaml.safe_dump(objects[1]), "--cluster=alder", "--delivery=shop", "-ojson")
    assert json.loads(as_json.out) == {"apiVersion": "v1", "kind": "List", "items": done.objects}
