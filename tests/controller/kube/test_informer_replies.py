"""The order of versions, when replies overtake lists and watches, or lag behind them."""

import asyncio

import pytest

from moorage.controller.kube.informer import Informer
from moorage.controller.kube.resources import SCHEDULING_POLICY
from tests.controller.kube.support import a_policy, until
from tests.live.fault_proxy import calls

KEY = "default/a"


class Steps(list):
    def put(self, obj):
        self.append(obj["metadata"].get("labels", {}).get("step", obj["metadata"]["name"]))

    def remove(self, key, uid):
        self.append("removed")

    def listed(self, resource_version):
        self.append("listed")


@pytest.fixture
def steps():
    return Steps()


@pytest.fixture
async def informer(server, proxy, client, start, steps):
    server.apply(a_policy("a"))
    informer = Informer(client, SCHEDULING_POLICY, steps, page_size=1)
    start(informer.run())
    await until(lambda: proxy.seen(calls("watch", status=200)))
    steps.clear()
    return informer


def step(server, name):
    return server.apply(a_policy("a", step=name))


async def reply(informer, obj):
    await informer.take_reply(KEY, asyncio.sleep(0, obj))


async def late_reply(informer, obj, arrives_after):
    async def request():
        await until(arrives_after)
        return obj

    await informer.take_reply(KEY, request())


async def test_a_reply_that_overtakes_the_watch_hides_older_events_and_its_own(server, proxy, informer, steps):
    await until(proxy.silence_watches)
    step(server, "one")
    await reply(informer, step(server, "two"))
    step(server, "three")

    informer.catch_up()
    assert "catching up" in informer.problem

    await until(lambda: informer.problem is None)
    assert steps == ["two", "three"]


async def test_a_late_reply_neither_undoes_a_change_nor_brings_back_the_dead(server, proxy, informer, steps):
    old = step(server, "one")
    step(server, "two")
    await late_reply(informer, old, lambda: "two" in steps)
    last = step(server, "three")
    server.delete("SchedulingPolicy", "a")
    await late_reply(informer, last, lambda: "removed" in steps)

    assert steps == ["one", "two", "three", "removed"]
    assert len(proxy.seen(calls("list"))) == 1


async def test_a_stale_list_does_not_undo_a_reply(server, proxy, informer, steps):
    server.apply(a_policy("0-first-page"))
    with proxy.hold(lambda request: "continue" in request.query) as second_page:
        proxy.fail_in_watch(410)
        await until(proxy.cut_watches)
        await until(lambda: second_page.hits)
        await reply(informer, step(server, "newer"))

    await until(lambda: "listed" in steps)
    assert steps == ["0-first-page", "newer", "listed"]


async def test_after_a_restore_an_older_reply_brings_a_list_which_wins(server, informer, steps):
    stored = server.get("SchedulingPolicy", "a")
    lost = {"labels": {"step": "lost"}, "resourceVersion": stored["metadata"]["resourceVersion"] + "000"}
    await reply(informer, stored | {"metadata": stored["metadata"] | lost})

    await reply(informer, stored)

    await until(lambda: steps == ["lost", "a", "listed"])
