import asyncio

import pytest

from benchmarks.rig import Rig
from moorage.controller.kube.client import connect
from tests.controller.kube.support import until


async def test_a_watch_that_ends_early_does_not_pass_for_no_writes(control_plane, proxy):
    async def count_writes(client):
        async with Rig(control_plane, client).watching() as seen:
            others = asyncio.all_tasks() - {asyncio.current_task()}
            await until(proxy.cut_watches)
            await until(lambda: all(task.done() for task in others))
        return seen.changes

    async with connect(proxy.kubeconfig) as client:
        with pytest.raises(RuntimeError, match="the watch ended early"):
            await count_writes(client)
