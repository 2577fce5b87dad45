import asyncio
import signal

import pytest

from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.operator import Operator
from moorage.controller.kube.resources import CLUSTER, SCHEDULING_POLICY
from tests.controller.kube.support import a_policy, until
from tests.live.fault_proxy import calls

NEVER = 3600


async def operate(client, scenario, resource=SCHEDULING_POLICY, period=NEVER):
    """Runs `scenario(subscription, lists)` as the operator's main, and fails if the operator ends before it does."""
    operator, lists, finished = Operator(client), [], []
    subscription = operator.subscribe(
        resource, lambda objects: lists.append([obj["metadata"]["name"] for obj in objects]), period=period
    )

    async def main():
        await scenario(subscription, lists)
        finished.append(True)

    await operator.run(main)
    assert finished


async def test_an_event_brings_the_whole_list_and_nothing_is_written(client, server, proxy):
    server.create(a_policy("a"))

    async def scenario(subscription, lists):
        await subscription.synced.wait()
        await until(lambda: proxy.seen(calls("watch", status=200)))
        server.create(a_policy("b"))
        await until(lambda: lists == [["a"], ["a", "b"]])
        server.delete("SchedulingPolicy", "a")
        await until(lambda: lists[-1] == ["b"])

    await operate(client, scenario)

    assert not proxy.seen(lambda request: request.is_write)
    assert {request.resource for request in proxy.requests} == {"", "schedulingpolicies"}


async def test_the_timer_finds_a_deletion_that_no_event_told_of(client, server, proxy):
    server.create(a_policy("a"))
    proxy.hold(calls("watch"))

    async def scenario(subscription, lists):
        await subscription.synced.wait()
        server.delete("SchedulingPolicy", "a")
        await until(lambda: lists == [["a"], []])

    await operate(client, scenario, period=0.05)


async def test_a_kind_that_is_absent_then_appears_then_goes(client, widgets, proxy):
    async def scenario(subscription, lists):
        await subscription.synced.wait()
        assert (lists, subscription.served) == ([[]], False)
        widgets.install()
        widgets.create("w")
        await until(lambda: lists[-1] == ["w"] and proxy.seen(calls("watch", status=200)))
        widgets.uninstall()
        await until(lambda: lists[-1] == [] and not subscription.served)
        proxy.cut_watches()
        await until(lambda: len(proxy.seen(lambda r: r.status == 404 and r.resource and "limit" not in r.query)) > 1)

    await operate(client, scenario, widgets.resource, period=0.05)


async def test_forbidden_means_empty_only_if_the_kind_is_absent(powerless_kubeconfig, widgets):
    async def absent(subscription, lists):
        await subscription.synced.wait()
        assert lists == [[]]

    async def present(subscription, lists):
        await until(lambda: "cannot list schedulingpolicies.moorage.dev" in subscription.problem)
        assert lists == []

    async with await Client.open(Source(powerless_kubeconfig)) as client:
        await operate(client, absent, widgets.resource)
        await operate(client, present)


async def test_it_outlives_what_would_end_kopf(client, server, proxy):
    proxy.down()
    faults = [proxy.fail(code, calls("watch"), times=times) for code, times in ((401, 2), (404, 1), (410, 1))]
    faults += [proxy.fail_in_watch(504), proxy.fail(503, calls(path="/apis"), times=1)]

    async def scenario(subscription, lists):
        await until(lambda: "no connection" in subscription.problem)
        proxy.up()
        await until(lambda: len(proxy.seen(calls("watch", status=200))) == 2)
        proxy.down()
        server.create(a_policy("a"))
        proxy.up()
        await until(lambda: lists == [[], ["a"]])

    await operate(client, scenario)

    assert all(fault.hits for fault in faults)


async def test_a_very_deep_object_fails_neither_a_list_nor_a_watch(client, control_plane, proxy):
    def create(name):
        spec = '{"region": "[\\"{", "capacity": {"cpu": %s}}' % ("[" * 2000 + "]" * 2000)
        head = f'"apiVersion": "{CLUSTER.api_version}", "kind": "Cluster", "metadata": {{"name": "{name}"}}'
        control_plane.kubectl("create", "--raw", CLUSTER.path(), "-f", "-", input=f'{{{head}, "spec": {spec}}}')

    async def scenario(subscription, lists):
        await until(lambda: proxy.seen(calls("watch", status=200)))
        create("b")
        await until(lambda: lists == [["a"], ["a", "b"]])

    create("a")
    await operate(client, scenario, CLUSTER)

    assert (await client.delete(CLUSTER, "a"))["status"] == "Success"
    assert (await client.get(CLUSTER, "b"))["spec"]["region"] == '["{'
    await client.delete(CLUSTER, "b")


async def test_on_sigterm_cleanup_runs_before_main_is_cancelled(client, proxy, caplog):
    proxy.down()
    operator, steps = Operator(client), []
    operator.subscribe(SCHEDULING_POLICY, steps.append)

    async def main():
        try:
            signal.raise_signal(signal.SIGTERM)
            await asyncio.Future()
        finally:
            steps.append("main ended")

    async def cleanup():
        signal.raise_signal(signal.SIGTERM)  # A second one changes nothing.
        await asyncio.sleep(0.01)
        steps.append("cleaned up")

    await operator.run(main, cleanup)

    assert steps == ["cleaned up", "main ended"]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


async def test_mains_error_is_raised_after_a_cleanup_that_fails_too(client, caplog):
    async def main():
        raise LookupError("from main")

    async def cleanup():
        raise OSError("from cleanup")

    with pytest.raises(LookupError, match="from main"):
        await Operator(client).run(main, cleanup)

    assert "from cleanup" in caplog.text
