from prometheus_client.parser import text_string_to_metric_families

from moorage.framework.testing import binding_object, cluster_object
from tests.live.fault_proxy import calls
from tests.live.waiting import wait_for

DIVIDED = {
    "replicaSchedulingType": "Divided",
    "replicaDivisionPreference": "Weighted",
    "weightPreference": {"dynamicWeight": "AvailableReplicas"},
}
QUICK_BACKOFF = ("--rate-limiter-base-delay=50ms", "--rate-limiter-max-delay=200ms")
QUICK_LEASE = (
    "--leader-elect",
    "--leader-elect-lease-duration=3s",
    "--leader-elect-renew-deadline=2s",
    "--leader-elect-retry-period=200ms",
)
PATCHES = calls("patch", "resourcebindings")


def a_cluster(name, cpu=10, **fields):
    return cluster_object(name, capacity={"cpu": cpu}, **fields)


def divided(name="web", replicas=4, *, placement=None, **fields):
    """Each replica takes one cpu."""
    placement = {"replicaScheduling": DIVIDED, **(placement or {})}
    return binding_object(name, replicas=replicas, requests={"cpu": 1}, placement=placement, **fields)


def metric(controller, name, **labels):
    """The sum of the samples that have these labels."""
    samples = (sample for family in text_string_to_metric_families(controller.metrics()) for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def wait_metric(controller, name, value, **labels):
    def reached():
        assert metric(controller, name, **labels) == value
        return True

    wait_for(reached, f"{name} to be {value}")


def add_clusters(server, controller, *clusters):
    """Returns once the controller has them: they come by another watch than bindings do."""
    server.apply(*clusters)
    wait_metric(controller, "moorage_clusters", len(server.list("Cluster")))


def wait_idle(controller):
    """Until nothing is being decided, written or told."""
    busy = ('moorage_queue_bindings{queue="active"}', 'moorage_queue_bindings{queue="in_flight"}')
    wanted = [f"{name} 0.0" for name in (*busy, "moorage_events_pending")] + ["moorage_leader 1.0"]
    wait_for(lambda: set(wanted) <= set(controller.metrics().splitlines()), "the controller to be idle")


def wait_empty(controller):
    for name in ("moorage_bindings", "moorage_clusters"):
        wait_metric(controller, name, 0)
    wait_idle(controller)


def events_about(server, obj):
    uid = obj["metadata"]["uid"]
    events = [event for event in server.list("Event") if event["involvedObject"].get("uid") == uid]
    return [(event["type"], event["reason"], event["message"]) for event in events]
