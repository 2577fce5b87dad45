"""A standalone controller, as objects come, change and go."""

import pytest

from moorage.framework.testing import binding_object
from tests.controller.scheduler.support import (
    PATCHES,
    a_cluster,
    add_clusters,
    divided,
    events_about,
    metric,
    wait_idle,
    wait_metric,
)
from tests.live.fault_proxy import calls
from tests.live.server import placement, scheduled_condition
from tests.live.waiting import wait_for

ONLY_GPU = {"clusterAffinity": {"labelSelector": {"matchLabels": {"gpu": "yes"}}}}


def wait_placed(server, name, want):
    wait_for(lambda: placement(server.get("ResourceBinding", name)) == want, f"{name} to be at {want}")


def a_policy(name, **scheduling):
    spec = {"selector": {}, "scheduling": scheduling}
    return {"apiVersion": "moorage.dev/v1alpha1", "kind": "SchedulingPolicy", "metadata": {"name": name}, "spec": spec}


def test_a_decision_is_one_conditional_patch_of_status_and_one_event(server, controller):
    add_clusters(server, controller, a_cluster("alder", 30), a_cluster("birch", 10))
    created = server.create(divided())

    binding = server.decided("web", reason="Success")
    wait_idle(controller)

    assert (placement(binding), binding["spec"]) == ({"alder": 3, "birch": 1}, created["spec"])
    assert binding["status"]["decision"]["summary"] == "alder=3,birch=1"
    about_it = controller.proxy.seen(lambda request: request.is_write or request.verb == "get")
    assert [(r.verb, r.resource, r.subresource) for r in about_it] == [
        ("patch", "resourcebindings", "status"),
        ("create", "events", ""),
    ]
    assert about_it[0].json["metadata"] == {"resourceVersion": created["metadata"]["resourceVersion"]}
    result = "Binding has been scheduled successfully. Result: {alder:3, birch:1}"
    assert events_about(server, binding) == [("Normal", "ScheduleBindingSucceed", result)]
    assert controller.log.endswith("default/web: Success {alder:3, birch:1}\n")


def test_a_later_write_holds_only_what_changed_and_keeps_others_conditions(server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided())
    ours = server.decided("web")["status"]["conditions"]
    theirs = ours[0] | {"type": "FullyApplied", "reason": "Applied"}
    server.patch("ResourceBinding", "web", {"status": {"conditions": [theirs, *ours]}}, status=True)

    server.patch("ResourceBinding", "web", {"spec": {"replicas": 6}})

    binding = server.decided("web")
    assert (placement(binding), binding["status"]["conditions"][0]) == ({"alder": 6}, theirs)
    assert "appliedPlacement" not in controller.proxy.seen(PATCHES)[-1].json["status"]


def test_a_cluster_scoped_binding(server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided(namespace=""))

    assert placement(server.decided("web", kind="ClusterResourceBinding")) == {"alder": 4}


def test_a_placement_in_karmadas_fields_is_carried_over_even_by_a_failure(server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided(replicas=50, previous={"alder": 3}))

    assert placement(server.decided("web", reason="Unschedulable")) == {"alder": 3}


def test_it_follows_clusters_being_changed_added_and_deleted(server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided(placement=ONLY_GPU))
    refused = server.decided("web", reason="NoClusterFit")
    assert scheduled_condition(refused)["message"].startswith("0/1 clusters are available: ")
    [rejection] = refused["status"]["decision"]["rejections"]
    assert (rejection["plugin"], rejection["clusters"]) == ("ClusterAffinity", ["alder"])

    server.patch("Cluster", "alder", {"metadata": {"labels": {"gpu": "yes"}}})
    assert "rejections" not in server.decided("web", reason="Success")["status"]["decision"]

    add_clusters(server, controller, a_cluster("birch", labels={"gpu": "yes"}))
    server.delete("Cluster", "alder")
    wait_placed(server, "web", {"birch": 4})


def test_a_deleted_binding_gives_its_room_to_a_waiting_one(server, controller):
    add_clusters(server, controller, a_cluster("alder", 4))
    server.create(divided("first"))
    server.decided("first", reason="Success")
    server.create(divided("second"))
    server.decided("second", reason="Unschedulable")

    server.delete("ResourceBinding", "first")

    wait_placed(server, "second", {"alder": 4})


def test_a_policy_wakes_its_bindings_when_it_comes_and_when_it_goes(server, controller):
    add_clusters(server, controller, a_cluster("alder", 3))
    server.create(divided())
    server.decided("web", reason="Unschedulable")

    server.create(a_policy("lenient", allowPartial=True))
    assert placement(server.decided("web", reason="PartiallyScheduled")) == {"alder": 3}

    server.delete("SchedulingPolicy", "lenient")
    assert placement(server.decided("web", reason="Unschedulable")) == {"alder": 3}


def test_a_binding_for_another_scheduler_is_left_alone(server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided("theirs", schedulerName="other"))
    server.create(divided("ours"))

    server.decided("ours")
    wait_idle(controller)
    assert [request.name for request in controller.proxy.seen(PATCHES)] == ["ours"]


BAD_SPECS = {
    "an absurd quantity": ({"replicaRequirements": {"resourceRequest": {"cpu": "1e999999999"}}}, "resourceRequest.cpu"),
    "a negative maxGroups": (
        {"placement": {"spreadConstraints": [{"spreadByField": "cluster", "maxGroups": -1}]}},
        "maxGroups",
    ),
    "a malformed selector": (
        {"placement": {"clusterAffinity": {"labelSelector": {"matchExpressions": [{"key": "a", "operator": "In"}]}}}},
        "labelSelector",
    ),
}


@pytest.mark.parametrize(("spec", "field"), BAD_SPECS.values(), ids=BAD_SPECS.keys())
def test_an_unreadable_binding_keeps_its_placement_and_fails_alone(server, controller, spec, field):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided())
    server.decided("web")

    server.patch("ResourceBinding", "web", {"spec": spec})
    server.create(divided("other", 7))

    binding = server.decided("web", reason="InvalidSpec")
    assert field in scheduled_condition(binding)["message"]
    assert placement(binding) == {"alder": 4}
    server.decided("other", reason="Unschedulable")
    wait_idle(controller)
    assert len(controller.proxy.seen(calls("patch", name="web"))) == 2


def test_an_unreadable_cluster_gets_one_event_and_nothing_new(server, controller):
    add_clusters(server, controller, a_cluster("alder", "1e999999999"))
    server.patch("Cluster", "alder", {"metadata": {"labels": {"edited": "yes"}}})
    add_clusters(server, controller, a_cluster("birch"))
    server.create(divided())

    assert placement(server.decided("web")) == {"birch": 4}
    wait_idle(controller)
    [(kind, reason, message)] = events_about(server, server.get("Cluster", "alder"))
    assert (kind, reason) == ("Warning", "InvalidSpec")
    assert message.startswith("spec.capacity.cpu")


def test_a_queue_gets_its_status_though_another_is_unreadable(server, controller):
    def a_queue(name, cpu):
        header = {"apiVersion": "moorage.dev/v1alpha1", "kind": "Queue", "metadata": {"name": name}}
        return header | {"spec": {"guaranteed": {"cpu": cpu}}}

    add_clusters(server, controller, a_cluster("alder"))
    server.apply(a_queue("absurd", "1e999999999"), a_queue("team", "8"))
    server.create(divided(scheduling={"queue": "team"}))

    server.decided("web", reason="Success")
    wait_for(lambda: server.get("Queue", "team").get("status", {}).get("used", {}).get("cpu") == "4")
    assert "Queue absurd cannot be read, and is ignored: spec.guaranteed.cpu" in controller.log


def test_when_a_taint_was_first_seen_is_kept_in_the_clusters_status(server, controller):
    add_clusters(server, controller, a_cluster("alder", taints=[{"key": "down", "effect": "NoExecute"}]))

    [taint] = wait_for(lambda: server.get("Cluster", "alder").get("status", {}).get("taintsFirstSeen"))
    assert taint.keys() == {"key", "effect", "timeAdded"}


def test_a_plugin_that_raises_fails_one_binding_which_is_retried(server, controller):
    add_clusters(server, controller, a_cluster("alder"))
    server.create(divided("doomed", labels={"raises": "1000000"}))
    server.create(divided("unlucky", labels={"raises": "2"}))

    assert "RuntimeError: snapped" in scheduled_condition(server.decided("doomed", reason="SchedulerError"))["message"]
    assert placement(server.decided("unlucky", reason="Success")) == {"alder": 4}
    assert 'raise RuntimeError("snapped")' in controller.log
    assert len(controller.proxy.seen(calls("patch", name="doomed"))) == 1


def test_metrics_have_karmadas_names_and_ours(server, controller):
    attempts, preemptions = "karmada_scheduler_schedule_attempts_total", "moorage_preemptions_total"
    scaled = {"result": "scheduled", "schedule_type": "ScaleSchedule"}
    scaled_before, preempted_before = metric(controller, attempts, **scaled), metric(controller, preemptions)
    add_clusters(server, controller, a_cluster("alder", 6))
    server.create(divided("low"))
    server.decided("low")
    server.patch("ResourceBinding", "low", {"spec": {"replicas": 6}})
    wait_metric(controller, attempts, scaled_before + 1, **scaled)

    urgent = {"schedulePriority": {"priority": 9}, "scheduling": {"preemptionPolicy": "PreemptLowerPriority"}}
    server.create(divided("high", 2, **urgent))
    assert "nominated" not in server.decided("high", reason="Success")["status"]
    for index in range(10):  # One cycle in ten is timed.
        server.create(binding_object(f"config-{index}"))

    wait_metric(controller, preemptions, preempted_before + 1)
    wait_metric(controller, "moorage_queue_bindings", 11, queue="settled")
    assert metric(controller, "moorage_queue_bindings", queue="unschedulable") <= 1
    assert metric(controller, "moorage_ledger_entries") >= 2
    for name, labels in {
        "queue_incoming_bindings_total": {"event": "BindingAdd"},
        "e2e_scheduling_duration_seconds_count": scaled,
        "scheduling_algorithm_duration_seconds_count": {"schedule_step": "AssignReplicas"},
        "framework_extension_point_duration_seconds_count": {"extension_point": "Filter"},
        "plugin_execution_duration_seconds_count": {"plugin": "ClusterAffinity", "extension_point": "Filter"},
    }.items():
        assert metric(controller, f"karmada_scheduler_{name}", **labels), name
    assert metric(controller, "karmada_build_info") == 1
