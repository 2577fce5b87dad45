import asyncio
import time

import pytest

from moorage.controller.kube.client import Client
from moorage.controller.kube.informer import Informer
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.resources import SCHEDULING_POLICY, Resource, object_key
from tests.controller.kube.support import a_policy, until
from tests.live.fault_proxy import calls

CONFIG_MAP = Resource("", "v1", "configmaps", "ConfigMap", True)


class Cache:
    def __init__(self):
        self.objects = {}
        self.heard = []
        self.versions = []

    def put(self, obj):
        name = obj["metadata"]["name"]
        if name == "poison":
            raise ValueError("unreadable")
        self.objects[object_key(obj)] = obj
        self.heard.append(f"put {name}")

    def remove(self, key, uid):
        metadata = self.objects.pop(key)["metadata"]
        self.heard.append(f"remove {metadata['name']}" if metadata["uid"] == uid else "remove with a wrong UID")

    def listed(self, resource_version):
        self.versions.append(int(resource_version))
        self.heard.append("listed")


@pytest.fixture
def cache():
    return Cache()


@pytest.fixture
def inform(client, cache, start):
    def begin(resource=SCHEDULING_POLICY, client=client, **settings):
        informer = Informer(client, resource, cache, **settings)
        start(informer.run())
        return informer

    return begin


async def watching(proxy, count=1):
    await until(lambda: len(proxy.seen(calls("watch", status=200))) >= count)


async def test_pages_then_a_watch_from_the_lists_version(server, proxy, inform, cache):
    server.apply(*(a_policy(name) for name in "abc"))

    informer = inform(page_size=2)
    await informer.synced.wait()
    assert (cache.heard, informer.problem) == (["put a", "put b", "put c", "listed"], None)
    server.apply(a_policy("a", changed="yes"))
    server.delete("SchedulingPolicy", "b")

    await until(lambda: cache.heard[4:] == ["put a", "remove b"])
    assert [request.verb for request in proxy.requests] == ["list", "list", "watch"]
    assert proxy.requests[-1].query["resourceVersion"] == str(cache.versions[0])


async def test_a_built_in_kind_and_an_event_of_a_megabyte(server, inform, cache):
    await inform(CONFIG_MAP).synced.wait()

    server.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "big"}, "data": {"x": "x" * 10**6}})
    await until(lambda: "default/big" in cache.objects)
    server.delete("ConfigMap", "big")

    assert {obj["kind"] for obj in cache.objects.values()} == {"ConfigMap"}


@pytest.mark.parametrize("code", [410, 504])
async def test_a_new_list_reports_what_happened_in_the_gap(server, proxy, inform, cache, code):
    server.apply(*(a_policy(name) for name in ("deleted", "reborn", "same")))
    inform()
    await watching(proxy)
    cache.heard.clear()

    with proxy.hold(calls("list")) as held:
        proxy.fail_in_watch(code)
        proxy.cut_watches()
        await until(lambda: held.hits)
        server.delete("SchedulingPolicy", "deleted")
        server.delete("SchedulingPolicy", "reborn")
        server.create(a_policy("reborn"))

    await until(lambda: cache.heard == ["remove reborn", "put reborn", "remove deleted", "listed"])
    assert cache.versions[1] > cache.versions[0]


async def test_an_expired_continue_token_starts_the_list_over(server, proxy, inform, cache):
    server.apply(*(a_policy(name) for name in "abc"))
    expired = proxy.fail(410, lambda request: "continue" in request.query, times=1)

    await inform(page_size=2).synced.wait()

    assert (expired.hits, cache.heard) == (1, ["put a", "put b", "put c", "listed"])


async def test_a_list_that_keeps_failing_leaves_the_cache_alone(server, proxy, inform, cache):
    server.apply(a_policy("a"), a_policy("b"))
    informer = inform(page_size=1)
    await watching(proxy)

    broken = proxy.fail(500, lambda request: "continue" in request.query, message="undecodable")
    proxy.fail_in_watch(410)
    proxy.cut_watches()

    await until(lambda: broken.hits >= 2 and "undecodable" in informer.problem)
    assert set(cache.objects) == {"default/a", "default/b"}


async def test_a_silent_watch_is_replaced_and_a_quiet_one_counts_as_heard(server, proxy, inform, cache):
    informer = inform(watch_seconds=1)
    await until(proxy.silence_watches)
    server.create(a_policy("a"))

    await until(lambda: cache.heard == ["listed", "put a"])
    heard = informer.last_active
    await until(lambda: informer.last_active > heard and informer.problem is None)


async def test_an_outage_at_start_and_another_later(server, proxy, inform, cache):
    proxy.down()
    informer = inform()
    await until(lambda: "no connection" in informer.problem)
    assert not informer.synced.is_set()
    proxy.up()
    await watching(proxy)

    proxy.down()
    server.create(a_policy("a"))
    await until(lambda: informer.problem)
    proxy.up()

    await until(lambda: cache.heard == ["listed", "put a"] and informer.problem is None)


@pytest.mark.parametrize("code", [401, 403, 429, 500, 503])
async def test_passing_errors(server, proxy, inform, cache, code):
    faults = [proxy.fail(code, calls(verb), times=2 if code == 401 else 1) for verb in ("list", "watch")]
    inform()
    await watching(proxy)
    server.create(a_policy("a"))

    await until(lambda: "default/a" in cache.objects)
    assert all(fault.hits for fault in faults)


async def test_retry_after_is_obeyed(proxy, inform):
    proxy.fail(429, times=1, retry_after=1)

    await inform().synced.wait()

    assert proxy.requests[1].at - proxy.requests[0].at >= 0.99


async def test_a_missing_right_is_logged_with_verb_and_resource(powerless_kubeconfig, inform, caplog):
    async with await Client.open(Source(powerless_kubeconfig)) as client:
        informer = inform(client=client)
        await until(lambda: "cannot list schedulingpolicies.moorage.dev" in caplog.text)

        assert not informer.synced.is_set()


async def test_a_kind_that_comes_late_and_goes_again(widgets, inform, cache):
    informer = inform(widgets.resource, watch_seconds=1)
    await until(lambda: "404" in informer.problem)
    widgets.install()
    await informer.synced.wait()

    widgets.uninstall()

    await until(lambda: "cannot list widgets" in (informer.problem or ""))
    assert cache.heard == ["listed"]


async def test_an_object_that_the_sink_cannot_take_fails_alone(server, inform, cache, caplog):
    server.apply(a_policy("poison"), a_policy("z"))

    await inform().synced.wait()

    assert cache.heard == ["put z", "listed"]
    assert "default/poison" in caplog.text


async def test_other_tasks_run_in_the_middle_of_a_page(server, inform, cache):
    server.apply(*(a_policy(name) for name in "abc"))
    turns = []

    def slow_put(obj):
        time.sleep(0.01)
        turns.append("put")
        asyncio.get_running_loop().call_soon(turns.append, "other")

    cache.put = slow_put
    await inform().synced.wait()

    assert turns == ["put", "other"] * 3
