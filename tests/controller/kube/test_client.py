import asyncio
from contextlib import aclosing

import pytest

from moorage.controller.errors import UserError
from moorage.controller.kube import discovery, errors, resources
from moorage.controller.kube.client import Client, connect
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.kube.pacing import RateLimit
from moorage.controller.kube.resources import CLUSTER, NAMESPACE, NODE, POD, RESOURCE_BINDING, SCHEDULING_POLICY
from tests.controller.kube.support import a_policy, until
from tests.live.fault_proxy import calls

RELABEL = {"metadata": {"labels": {"a": "b"}}}


async def test_every_descriptor_matches_discovery(client):
    for resource in (value for value in vars(resources).values() if isinstance(value, resources.Resource)):
        served = (await client.request("GET", resource.group_path))["resources"]

        assert (resource.plural, resource.kind, resource.namespaced) in [
            (entry["name"], entry["kind"], entry["namespaced"]) for entry in served
        ]


async def test_a_stale_version_is_a_conflict_on_status_too(client):
    stale = await client.create(CLUSTER, {"metadata": {"name": "alder"}, "spec": {}})
    await client.patch(CLUSTER, "alder", RELABEL)
    patch = {
        "metadata": {"resourceVersion": stale["metadata"]["resourceVersion"]},
        "status": {"kubernetesVersion": "1"},
    }

    with pytest.raises(errors.Conflict, match=r"cannot patch clusters\.cluster\.karmada\.io/status"):
        await client.patch(CLUSTER, "alder", patch, subresource="status")


async def test_one_page_is_asked_for_ahead_and_no_more(client, proxy, server):
    server.apply(*(a_policy(name) for name in "abcd"))

    async with aclosing(client.pages(SCHEDULING_POLICY, size=1)) as pages:
        first = await anext(pages)
        await until(lambda: len(proxy.requests) == 2)
        second = await anext(pages)

    await client.get(SCHEDULING_POLICY, "a", "default")
    assert [page["items"][0]["metadata"]["name"] for page in (first, second)] == ["a", "b"]
    assert [request.verb for request in proxy.requests] == ["list", "list", "get"]


async def test_each_attempt_is_counted_by_code_method_and_host(client, proxy):
    host, client.retries = client.credentials.server.partition("://")[2], 1

    with proxy.fail(429, times=1, retry_after=0):
        await client.list(NAMESPACE)
    with pytest.raises(errors.NotFound):
        await client.delete(CLUSTER, "absent")
    with proxy.hold(), pytest.raises(errors.Unreachable):
        await client.request("GET", "/version", timeout=0.05)
    with proxy.refuse(), pytest.raises(errors.Unreachable):
        await client.patch(CLUSTER, "absent", RELABEL)
    with pytest.raises(errors.Withheld):
        await client.patch(CLUSTER, "absent", RELABEL, only_if=lambda: False)

    assert client.request_counts == {
        ("429", "GET", host): 1,
        ("200", "GET", host): 1,
        ("404", "DELETE", host): 1,
        ("<error>", "GET", host): 1,
        ("<error>", "PATCH", host): 1,
    }


async def test_built_in_list_items_get_their_type(client):
    assert {(item["apiVersion"], item["kind"]) for item in await client.list(NAMESPACE)} == {("v1", "Namespace")}


@pytest.mark.parametrize("size", [1_600_000, 2_500_000, 4_000_000])
async def test_an_oversized_object_is_not_worth_a_retry(client, size):
    with pytest.raises(errors.TooLarge):
        await client.create(CLUSTER, {"metadata": {"name": "huge"}, "spec": {"provider": "x" * size}})


@pytest.mark.parametrize("name", ["", ".", ".."])
async def test_a_name_that_means_the_collection_is_never_sent(client, proxy, name):
    with pytest.raises(errors.Invalid, match="is not a name"):
        await client.delete(CLUSTER, name)
    assert proxy.requests == []


INJECTED = {
    "404": (404, errors.NotFound, False),
    "422": (422, errors.Invalid, False),
    "429": (429, errors.TooManyRequests, False),
    "a lasting 401": (401, errors.Unauthorized, False),
    "a 504 may have been written": (504, errors.ServerError, True),
}


@pytest.mark.parametrize(("code", "kind", "fate_unknown"), INJECTED.values(), ids=INJECTED.keys())
async def test_error_types(client, proxy, code, kind, fate_unknown):
    proxy.fail(code, retry_after=7)

    with pytest.raises(kind) as caught:
        await client.patch(CLUSTER, "alder", RELABEL)

    assert (caught.value.code, caught.value.fate_unknown, caught.value.retry_after) == (code, fate_unknown, 7)


async def test_a_lost_reply_has_an_unknown_fate_and_is_not_sent_twice(client, proxy, server):
    server.create(a_policy("p"))
    proxy.lose_reply()

    with pytest.raises(errors.Unreachable) as caught:
        await client.patch(SCHEDULING_POLICY, "p", RELABEL, "default")

    assert caught.value.fate_unknown
    assert server.get("SchedulingPolicy", "p")["metadata"]["labels"] == {"a": "b"}
    assert len(proxy.requests) == 1


async def test_a_refused_connection_wrote_nothing(client, proxy):
    proxy.down()

    with pytest.raises(errors.NotConnected) as caught:
        await client.patch(CLUSTER, "alder", RELABEL)

    assert not caught.value.fate_unknown


async def test_a_frozen_server_times_out(client, proxy):
    proxy.hold()

    with pytest.raises(errors.Unreachable, match=r"sent nothing for 0\.1 s"):
        await client.request("GET", "/version", timeout=0.1)


async def test_only_if_is_asked_again_before_the_retry_of_a_401(client, proxy):
    proxy.fail(401, times=1)

    with pytest.raises(errors.Withheld):
        await client.patch(CLUSTER, "alder", RELABEL, only_if=lambda: not proxy.requests)

    assert [request.status for request in proxy.requests] == [401]


def test_the_rate_limit_allows_a_burst_then_spaces_requests():
    limit = RateLimit(qps=10, burst=2)

    assert [limit.reserve(0) for _ in range(4)] == pytest.approx([0, 0, 0.1, 0.2])
    assert [limit.reserve(100) for _ in range(3)] == pytest.approx([0, 0, 0.1])


async def test_an_unthrottled_request_overtakes_the_rate_limit(proxy, start):
    async with await Client.open(Source(proxy.kubeconfig), qps=0.001, burst=1) as client:
        await client.list(CLUSTER)
        start(client.list(CLUSTER))
        await client.request("GET", "/version", throttle=False)

    assert len(proxy.seen(calls("list"))) == 1


async def test_a_command_names_the_missing_right(powerless_kubeconfig):
    with pytest.raises(UserError, match=r"cannot list clusters\.cluster\.karmada\.io: .*powerless"):
        async with connect(powerless_kubeconfig) as client:
            await client.list(CLUSTER)


@pytest.mark.parametrize("code", [429, 503])
async def test_a_command_comes_back_when_the_server_says_so(proxy, code):
    proxy.fail(code, times=10, retry_after="0")

    async with connect(proxy.kubeconfig) as client:
        assert await client.list(CLUSTER) == []


@pytest.mark.parametrize(("retry_after", "requests"), [("0", 11), (None, 1)])
async def test_a_command_gives_up_on_a_server_that_stays_busy(proxy, retry_after, requests):
    proxy.fail(429, retry_after=retry_after)

    with pytest.raises(UserError, match="cannot list clusters"):
        async with connect(proxy.kubeconfig) as client:
            await client.list(CLUSTER)

    assert len(proxy.requests) == requests


async def test_a_command_points_at_missing_crds(control_plane, widgets):
    with pytest.raises(UserError, match="Are the CRDs installed"):
        async with connect(control_plane.kubeconfig) as client:
            await client.list(widgets.resource)


async def test_discovery_needs_no_role(powerless_kubeconfig, widgets):
    async with connect(powerless_kubeconfig) as client:
        assert await discovery.serves_group(client, "work.karmada.io")
        assert not await discovery.serves_group(client, widgets.resource.group)
        assert await discovery.serves(client, CLUSTER)
        assert not await discovery.serves(client, widgets.resource)
        assert await discovery.serves_status_field(client, RESOURCE_BINDING, "decision")
        assert await discovery.serves_status_field(client, NODE, "allocatable")
        assert not await discovery.serves_status_field(client, POD, "decision")


async def test_a_pruned_status_field_is_found_out(client, widgets):
    with pytest.raises(errors.NotFound):
        await discovery.serves_status_field(client, widgets.resource, "colour")
    widgets.install()

    async with asyncio.timeout(60):
        while True:
            try:
                assert await discovery.serves_status_field(client, widgets.resource, "colour")
                break
            except errors.NotFound:
                await asyncio.sleep(0.05)
    assert not await discovery.serves_status_field(client, widgets.resource, "decision")


async def test_a_failing_discovery_is_not_taken_for_a_no(client, proxy):
    proxy.fail(503)

    with pytest.raises(errors.ServerError):
        await discovery.serves(client, CLUSTER)
