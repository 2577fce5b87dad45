import asyncio
from contextlib import suppress

import pytest

from moorage.controller.kube.errors import TooManyRequests
from moorage.controller.kube.gate import AdaptiveLimit, WriteGate
from moorage.controller.kube.resources import CLUSTER
from tests.live.fault_proxy import calls


def settle(limit, workers, seconds_each, now=0.0):
    """Keeps a model server full for 50 rounds. Writes beyond its workers queue up."""
    for _ in range(50):
        latency = seconds_each * max(1, limit.value / workers)
        now += latency
        for _ in range(limit.value):
            limit.finished(now - latency, now, others_waiting=True)
    return now


SERVERS = {
    "a small server is kept busy, with a short queue": (8, 0.005, range(9, 25)),
    "a distant server with many workers gets many writes": (60, 0.1, range(60, 80)),
    "the limit has a ceiling": (1000, 0.1, [128]),
}


@pytest.mark.parametrize(("workers", "seconds_each", "want"), SERVERS.values(), ids=SERVERS.keys())
def test_where_the_limit_settles(workers, seconds_each, want):
    limit = AdaptiveLimit()

    settle(limit, workers, seconds_each)

    assert limit.value in want


def test_the_limit_falls_when_the_server_slows_down():
    limit = AdaptiveLimit()

    settle(limit, 4, 0.02, now=settle(limit, 100, 0.02))

    assert limit.value <= 16


def test_a_burst_of_429s_halves_the_limit_once():
    limit = AdaptiveLimit(start=32)

    for _ in range(32):
        limit.overloaded(started=1, now=2)
    assert limit.value == 16
    limit.overloaded(started=3, now=4)
    assert limit.value == 8


async def test_an_urgent_write_goes_first_and_a_cancelled_one_takes_no_slot():
    gate, order = WriteGate(AdaptiveLimit(most=1)), []

    async def write(name, priority):
        async with gate.slot(priority):
            order.append(name)

    async with gate.slot():
        waiting = {"a": 0, "cancelled": 5, "b": 0, "urgent": 9, "cancelled when admitted": 10}
        tasks = {name: asyncio.create_task(write(name, priority)) for name, priority in waiting.items()}
        await asyncio.sleep(0)
        assert (gate.in_flight, gate.waiting) == (1, 5)
        tasks["cancelled"].cancel()
    tasks["cancelled when admitted"].cancel()
    await asyncio.wait(tasks.values())

    assert (order, gate.busy()) == (["urgent", "a", "b"], False)


async def test_retry_after_holds_every_write_back(client, proxy):
    proxy.fail(429, times=1, retry_after=1)
    gate = WriteGate(AdaptiveLimit(start=8))

    for name in "ab":
        with suppress(TooManyRequests):
            async with gate.slot():
                await client.create(CLUSTER, {"metadata": {"name": name}, "spec": {}})

    refused, written = proxy.seen(calls("create"))
    assert written.at - refused.at >= 0.99
    assert gate.limit == 4
