"""A long pass leaves gaps for the rest of the event loop."""

import asyncio

from moorage.framework.engine import pacing


async def test_others_run_once_the_slice_is_used_up(monkeypatch):
    monkeypatch.setattr(pacing, "SLICE_SECONDS", 0)
    order = []
    asyncio.get_running_loop().call_soon(order.append, "probe")

    async for item in pacing.paced("ab"):
        order.append(item)

    assert order == ["a", "probe", "b"]
