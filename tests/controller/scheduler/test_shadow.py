"""When a shadow speaks up, on a clock that the test moves."""

import asyncio
from dataclasses import replace

import pytest

from moorage.controller.scheduler.shadow import Shadow
from moorage.framework import Reason
from moorage.framework.host import Update
from moorage.framework.testing import a_binding


class Rig:
    def __init__(self, monkeypatch):
        self.counted, self.skipped = [], 0
        self.shadow = Shadow(lambda binding: None, self.counted.append)
        loop = asyncio.get_running_loop()
        start = loop.time() // 1 + 1
        monkeypatch.setattr(loop, "time", lambda: start + self.skipped)

    def stands(self, replicas, name="web", reason=Reason.SUCCESS):
        binding = a_binding(name, replicas=6, previous={"m1": replicas})
        self.shadow.put(binding := replace(binding, record=binding.record._replace(reason=reason)))
        return binding

    async def would_grow(self, name="web"):
        binding = self.stands(4, name)
        await self.shadow.write(Update(binding, binding.record._replace(clusters={"m1": 6}), {}), None)

    async def after(self, seconds):
        for _ in range(seconds):
            self.skipped += 1
            await asyncio.sleep(0)
            await asyncio.sleep(0)
        return self.counted


@pytest.fixture
async def rig(monkeypatch):
    yield Rig(monkeypatch)
    monkeypatch.undo()


async def test_a_late_answer_is_no_difference(rig, caplog):
    await rig.would_grow()
    await rig.after(10)
    rig.stands(6)

    assert (await rig.after(60), caplog.messages) == (["same"], [])


async def test_another_answer_is_told_at_once(rig):
    await rig.would_grow()
    rig.stands(5)

    assert await rig.after(2) == ["different"]
    assert rig.shadow.differences == {"default/web": "would be {m1:6}, but stands at {m1:5}"}


async def test_no_answer_is_told_in_the_end(rig):
    await rig.would_grow()

    assert await rig.after(14) == []
    assert await rig.after(60) == ["different"]


async def test_it_waits_while_the_other_works_through_a_backlog(rig):
    for name in "abcde":
        await rig.would_grow(name)
    for name in "abcde":
        await rig.after(10)
        rig.stands(6, name)

    assert await rig.after(2) == ["same"] * 5


async def test_a_quota_that_refuses_the_other_is_no_difference(rig):
    await rig.would_grow()
    rig.stands(4, reason=Reason.QUOTA_EXCEEDED)

    assert (await rig.after(60), rig.shadow.differences) == ([], {})
