"""One standalone controller, and a server that misbehaves."""

import signal

import pytest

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

READS = calls("get", "resourcebindings")
ATTEMPTS = "karmada_scheduler_schedule_attempts_total"


@pytest.fixture
def proxy(server, controller):
    """In front of a server whose one cluster has room for just one binding."""
    add_clusters(server, controller, a_cluster("alder", 4))
    return controller.proxy


def statuses(proxy):
    return [request.status for request in proxy.seen(PATCHES)]


@pytest.mark.parametrize(("code", "times"), [(409, 2), (409, 4), (429, 4), (500, 2), (502, 1), (503, 4), (504, 1)])
def test_a_passing_error_leaves_no_mark(server, controller, proxy, code, times):
    proxy.fail(code, PATCHES, times=times)
    server.create(divided())

    binding = server.decided("web")

    assert (scheduled_condition(binding)["reason"], placement(binding)) == ("Success", {"alder": 4})
    wait_idle(controller)
    assert statuses(proxy) == [code] * times + [200]


def test_retry_after_is_obeyed(server, proxy):
    proxy.fail(429, PATCHES, times=1, retry_after=1)
    server.create(divided())

    server.decided("web", reason="Success")
    first, second = proxy.seen(PATCHES)
    assert second.at - first.at > 0.99


def test_refused_credentials_are_fetched_again(server, controller, proxy):
    before = controller.logins.read_text()
    proxy.fail(401, PATCHES, times=1)
    server.create(divided())

    server.decided("web", reason="Success")
    assert controller.logins.read_text() == before + "login\n"


def test_a_conflict_with_someones_status_is_written_again_without_deciding_again(server, controller, proxy):
    theirs = {
        "type": "Other",
        "status": "True",
        "reason": "R",
        "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    }
    queued = metric(controller, "workqueue_work_duration_seconds_count"), metric(controller, "workqueue_retries_total")
    with proxy.hold(PATCHES, times=1) as held:
        server.create(divided())
        wait_for(lambda: held.hits)
        server.patch("ResourceBinding", "web", {"status": {"conditions": [theirs]}}, status=True)

    assert server.decided("web", reason="Success")["status"]["conditions"][0] == theirs
    wait_idle(controller)
    assert statuses(proxy) == [409, 200]
    assert metric(controller, "workqueue_work_duration_seconds_count") == queued[0] + 1
    assert metric(controller, "workqueue_retries_total") == queued[1]


def test_a_conflict_with_an_edit_is_decided_again(server, controller, proxy):
    with proxy.hold(PATCHES, times=1) as held:
        server.create(divided())
        wait_for(lambda: held.hits)
        server.patch("ResourceBinding", "web", {"spec": {"replicas": 2}})

    assert placement(server.decided("web")) == {"alder": 2}
    wait_idle(controller)
    assert statuses(proxy) == [409, 200]


def test_a_lost_reply_is_read_back_and_not_written_twice(server, controller, proxy):
    proxy.lose_reply(PATCHES)
    server.create(divided())

    binding = server.decided("web", reason="Success")
    wait_idle(controller)
    assert (statuses(proxy), len(proxy.seen(READS)), len(events_about(server, binding))) == ([200], 1, 1)


def test_room_is_held_while_a_writes_fate_is_unknown(server, proxy):
    proxy.refuse(calls("patch", name="first"), times=1)
    with proxy.fail(503, READS) as failing:
        server.create(divided("first"))
        wait_for(lambda: failing.hits)
        server.create(divided("second"))
        server.decided("second", reason="Unschedulable")

    assert placement(server.decided("first")) == {"alder": 4}


def test_delete_and_recreate_while_the_write_is_under_way(server, controller, proxy):
    with proxy.hold(PATCHES, times=1) as held:
        server.create(divided())
        wait_for(lambda: held.hits)
        server.delete("ResourceBinding", "web")
        server.create(divided(replicas=3))
    assert placement(server.decided("web")) == {"alder": 3}

    server.create(divided("small", 1))
    server.create(divided("one-too-many", 1))
    server.decided("small", reason="Success")
    server.decided("one-too-many", reason="Unschedulable")


def test_nothing_is_decided_until_a_gap_in_the_watch_is_made_good(server, controller, proxy):
    add_clusters(server, controller, a_cluster("birch", 100))
    with proxy.fail(503, calls("list", "clusters")):
        with proxy.fail(410, calls("watch", "clusters")) as gone:
            proxy.cut_watches(calls(resource="clusters"))
            wait_for(lambda: gone.hits)
        server.delete("Cluster", "birch")
        server.create(divided())
        wait_metric(controller, "moorage_queue_bindings", 1, queue="active")
        assert (controller.probe("/readyz"), controller.probe("/healthz")) == (503, 200)

    assert placement(server.decided("web")) == {"alder": 4}
    wait_idle(controller)
    assert statuses(proxy) == [200]


def test_an_outage_with_a_deletion_in_it(server, controller, proxy):
    server.create(divided("first"))
    server.decided("first")

    proxy.down()
    try:
        wait_for(lambda: controller.probe("/readyz") == 503)
        assert controller.probe("/healthz") == 200
        server.delete("ResourceBinding", "first")
        server.create(divided("second"))
        proxy.fail(410, calls("watch", "resourcebindings"), times=1)
    finally:
        proxy.up()

    assert scheduled_condition(server.decided("second"))["reason"] == "Success"
    wait_for(lambda: controller.probe("/readyz") == 200)


def test_etcd_freezes_under_a_write(server, control_plane, controller, proxy):
    with proxy.hold(PATCHES, times=1) as held:
        server.create(divided())
        wait_for(lambda: held.hits)
        control_plane.etcd.send_signal(signal.SIGSTOP)
    try:
        wait_metric(controller, "moorage_writes_in_flight", 1)
        assert controller.probe("/healthz") == 200
    finally:
        control_plane.etcd.send_signal(signal.SIGCONT)

    assert placement(server.decided("web", reason="Success")) == {"alder": 4}


REFUSALS = {
    "a webhook says no": (400, 'admission webhook "guard.example.com" denied the request: frozen'),
    "a webhook is broken": (500, 'Internal error occurred: failed calling webhook "guard.example.com"'),
    "the object is too large": (500, "etcdserver: request is too large"),
}


@pytest.mark.parametrize(("code", "message"), REFUSALS.values(), ids=REFUSALS.keys())
def test_a_refused_write_frees_its_room_is_told_once_and_is_retried(server, controller, proxy, code, message):
    with proxy.fail(code, calls("patch", name="web"), message=message) as refusing:
        created = server.create(divided(replicas=3))
        [(kind, _, told)] = wait_for(lambda: events_about(server, created))
        assert (kind, told) == ("Warning", f"cannot patch resourcebindings.work.karmada.io/status: {message}")
        server.create(divided("other", 4))
        server.decided("other", reason="Success")
        server.delete("ResourceBinding", "other")
        assert refusing.hits > 1

    assert placement(server.decided("web", reason="Success")) == {"alder": 3}
    assert [told for _, _, told in events_about(server, created)].count(told) == 1


def test_a_terminating_namespace_takes_decisions_but_no_events(server, controller, proxy):
    created = server.create(divided(namespace="doomed", suspension={"scheduling": True}))
    server.delete("Namespace", "doomed")
    dropped = metric(controller, "moorage_events_dropped_total")

    server.patch("ResourceBinding", "web", {"spec": {"suspension": None}}, "doomed")

    server.decided("web", "doomed", reason="Success")
    wait_metric(controller, "moorage_events_dropped_total", dropped + 1)
    assert events_about(server, created) == []
    assert "doomed" not in controller.log.replace("doomed/web: Success", "")
