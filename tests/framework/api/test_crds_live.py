"""The CRDs on a real API server."""

from contextlib import suppress

import pytest

from moorage.framework.api import KINDS
from moorage.framework.api.schema import structural_schema
from tests.framework.api.support import KARMADA_KINDS, karmada_crd, needs_karmada, populated, schema_of
from tests.live.server import ApiError
from tests.live.waiting import wait_for
from tests.repo import ROOT


def named(kind, name, **parts):
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": {"name": name}, **parts}


def a_binding(spec, **parts):
    resource = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
    return named("ResourceBinding", "web", spec={"resource": resource} | spec, **parts)


def assert_kept(server, obj):
    stored = server.create(obj)
    for defaulted in {"observedGeneration", "selector"} - obj.get("status", {}).keys():
        stored.get("status", {}).pop(defaulted, None)
    assert {"status": {}} | stored | {"metadata": obj["metadata"]} == {"status": {}} | obj


def table(control_plane, resource):
    """The rows of `kubectl get`, split into words, without the age."""
    return [line.split()[:-1] for line in control_plane.kubectl("get", resource).stdout.splitlines()]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_field_of_the_models_is_kept(server, kind):
    assert_kept(server, populated(kind, structural_schema(kind.model, described=False)))


@needs_karmada
@pytest.mark.parametrize("name", KARMADA_KINDS)
def test_every_field_of_karmada_is_kept(server, name):
    assert_kept(server, populated(KINDS[name], schema_of(karmada_crd(KINDS[name]))))


def test_values_that_the_scheduler_reports_as_invalid_are_stored(server):
    spec = {
        "replicaRequirements": {"resourceRequest": {"cpu": "1e999999999", "memory": "-1Gi"}},
        "placement": {"spreadConstraints": [{"maxGroups": -1}]},
        "conflictResolution": "Abort",
    }

    assert_kept(server, a_binding(spec))


def test_get_shows_declared_or_reported_capacity(server, control_plane):
    reported = {
        "conditions": [{"type": "Ready", "status": "True"}],
        "resourceSummary": {"allocatable": {"cpu": "64", "memory": "1Ti"}},
    }
    server.create(named("Cluster", "bare"))
    server.create(named("Cluster", "declared", spec={"region": "eu", "capacity": {"cpu": 0.5, "memory": "4Gi"}}))
    server.create(named("Cluster", "reported", spec={"region": "us"}, status=reported))

    assert table(control_plane, "clusters.cluster.karmada.io") == [
        ["NAME", "READY", "REGION", "CPU", "MEMORY"],
        ["bare"],
        ["declared", "eu", "0.5", "4Gi"],
        ["reported", "True", "us", "64", "1Ti"],
    ]


def test_get_shows_the_decision(server, control_plane):
    conditions = [{"type": "Other", "status": "False"}, {"type": "Scheduled", "status": "True", "reason": "Success"}]
    server.create(a_binding({}, status={"conditions": conditions, "ready": "2/3", "decision": {"summary": "alder=3"}}))

    assert table(control_plane, "rb") == [
        ["NAME", "SCHEDULED", "READY", "CLUSTERS", "REASON"],
        ["web", "True", "2/3", "alder=3", "Success"],
    ]


def test_get_shows_the_use_of_a_queue(server, control_plane):
    server.create(named("Queue", "team", status={"used": {"cpu": "4"}, "pending": 1, "scheduled": 2}))

    assert table(control_plane, "queues") == [
        ["NAME", "USED", "PENDING", "SCHEDULED"],
        ["team", '{"cpu":"4"}', "1", "2"],
    ]


def test_each_kind_has_a_short_name_and_all_a_category(server, control_plane):
    server.create(named("Cluster", "alder"))
    server.create(named("Queue", "team", spec={}))
    server.create(named("SchedulingPolicy", "all", spec={"selector": {}, "scheduling": {}}))
    server.create(a_binding({}))

    by_short_name = control_plane.kubectl("get", "mcluster,mqueue,mpolicy,rb", "-o=name").stdout.split()

    assert len(by_short_name) == 4
    assert sorted(control_plane.kubectl("get", "moorage", "-o=name").stdout.split()) == sorted(by_short_name)


def taint(key, value=""):
    return {"key": key, "value": value, "effect": "NoSchedule"}


def apply_taints(server, name, *taints):
    """A server-side apply that forces nothing. Returns the stored taints."""
    path, cluster = server.path("Cluster", name) + "?fieldManager=git", named("Cluster", name, spec={"taints": taints})
    stored = server.request("PATCH", path, cluster, "application/apply-patch+yaml")
    return sorted((each["key"], each.get("value", "")) for each in stored["spec"]["taints"])


def test_an_apply_keeps_the_taints_that_the_collector_added(server):
    apply_taints(server, "alder", taint("team", "a"))
    down = {"key": "not-ready", "effect": "NoExecute"}
    server.patch("Cluster", "alder", {"spec": {"taints": [taint("team", "a"), down]}})

    applied = apply_taints(server, "alder", taint("team", "b"), taint("team", "c"))

    assert applied == [("not-ready", ""), ("team", "b"), ("team", "c")]


def test_clusters_that_were_stored_while_taints_were_one_value(server, control_plane):
    def takes_repeats():
        path = server.path("Cluster") + "?dryRun=All"
        with suppress(ApiError):
            return server.request("POST", path, named("Cluster", "probe", spec={"taints": [taint("a"), taint("a")]}))

    taints = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/taints/x-kubernetes-list-"
    crd = server.path("CustomResourceDefinition", "clusters.cluster.karmada.io")
    as_it_was = [{"op": "remove", "path": taints + keyword} for keyword in ("type", "map-keys")]
    server.request("PATCH", crd, as_it_was, "application/json-patch+json")
    try:
        wait_for(takes_repeats)
        apply_taints(server, "two-values", taint("team", "a"), taint("team", "b"))
        apply_taints(server, "repeats", taint("a"), taint("a"))
    finally:
        control_plane.apply_crds(ROOT / "crds")
        wait_for(lambda: not takes_repeats())

    assert len(apply_taints(server, "two-values", taint("team", "a"), taint("team", "b"))) == 2
    assert apply_taints(server, "two-values", taint("team", "b")) == [("team", "b")]
    # What the collector writes.
    server.patch("Cluster", "repeats", {"status": {"kubernetesVersion": "v1.34.3"}}, status=True)
    tainted = server.patch("Cluster", "repeats", {"spec": {"taints": [taint("a"), taint("a"), taint("down")]}})
    assert (len(tainted["spec"]["taints"]), tainted["status"]) == (3, {"kubernetesVersion": "v1.34.3"})
