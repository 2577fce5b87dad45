import pytest

from moorage.controller.kube.events import EventSender, Subject
from tests.controller.kube.support import until

WEB = Subject("work.karmada.io/v1alpha2", "ResourceBinding", "default", "web", "uid-1")


@pytest.fixture
def sender(client, start):
    def begin(**settings):
        events = EventSender(client, "default-scheduler", **settings)
        start(events.run())
        return events

    return begin


def stored(server):
    return [event for event in server.list("Event") if event["source"].get("component") == "default-scheduler"]


async def test_a_cluster_scoped_subject_with_a_long_name_and_message(sender, server):
    events = sender()

    events.emit(Subject("cluster.karmada.io/v1alpha1", "Cluster", None, "c" * 253, "u"), "Bad", "é" * 900, warning=True)
    await events.flush(60)

    (event,) = stored(server)
    assert (event["metadata"]["namespace"], event["type"], event["reason"]) == ("default", "Warning", "Bad")
    assert (event["involvedObject"]["uid"], event["message"]) == ("u", "é" * 510 + "...")


async def test_events_wait_while_decisions_are_written(sender, proxy):
    answers = []

    def busy():
        answers.append((len(answers) < 10, len(proxy.requests)))
        return answers[-1][0]

    events = sender(busy=busy)
    events.emit(WEB, "Placed", "alder=3")

    await until(lambda: events.sent == 1)
    assert answers == [(True, 0)] * 10 + [(False, 0)]


async def test_the_oldest_are_dropped_and_a_flush_ignores_busy(sender, server):
    events = sender(busy=lambda: True, capacity=2)

    for message in "abc":
        events.emit(WEB, "Placed", message)
    await events.flush(60)

    assert (sorted(event["message"] for event in stored(server)), events.dropped) == (["b", "c"], 1)


async def test_retries_make_no_duplicate(sender, server, proxy):
    proxy.fail(429, times=1)
    proxy.lose_reply()
    events = sender()

    events.emit(WEB, "Placed", "alder=3")
    await events.flush(60)

    assert [request.status for request in proxy.requests] == [429, 201, 409]
    assert (len(stored(server)), events.sent) == (1, 1)


async def test_a_terminating_or_missing_namespace_is_dropped_quietly(sender, server, proxy, caplog):
    name = server.request("POST", "/api/v1/namespaces", {"metadata": {"generateName": "ending-"}})["metadata"]["name"]
    server.delete("Namespace", name)
    events = sender()

    # Admission learns of the deletion a moment later.
    while not events.dropped:
        events.emit(WEB._replace(namespace=name), "Placed", "alder=3")
        await events.flush(60)
    events.emit(WEB._replace(namespace="absent"), "Placed", "alder=3")
    await events.flush(60)

    assert [request.status for request in proxy.requests if request.status != 201] == [403, 404]
    assert (events.dropped, caplog.text) == (2, "")


async def test_a_flush_gives_up_on_a_frozen_server(sender, proxy):
    proxy.hold()
    events = sender()

    events.emit(WEB, "Placed", "alder=3")
    await events.flush(0.05)

    assert events.pending == 1
