import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source
from moorage.controller.members.access import Access
from moorage.controller.members.renewal import Renewal
from tests.controller.members.support import (
    NAMESPACE,
    SECRET,
    account_of,
    forbid_renewal,
    gets_token,
    set_token,
    shorten_token,
    stored_token,
)
from tests.live.fault_proxy import FaultProxy, calls
from tests.live.server import Server
from tests.live.waiting import wait_for

MINUTE = timedelta(minutes=1)
ASKED = calls("create", "serviceaccounts")
STORED = calls("patch", "secrets")


class Scene:
    """A member with a token of an hour, and a proxy before it and before the hub."""

    def __init__(self, server, alder, to_alder, to_hub, hub):
        self.server, self.alder, self.to_alder, self.to_hub = server, alder, to_alder, to_hub
        self.leading = True
        self.short = shorten_token(server, alder)
        wait_for(lambda: gets_token(server, alder, *account_of(server)))
        self._renewal = Renewal(hub, "alder", MINUTE, lambda: self.leading)

    def read(self):
        secret = self.server.get("Secret", SECRET, NAMESPACE)
        return Access.read(self.server.get("Cluster", "alder"), secret), secret

    async def tend(self, minutes=0, read=None):
        return await self._renewal.tend(*(read or self.read()), datetime.now(UTC) + minutes * MINUTE)

    def assert_the_stored_token_works(self):
        with closing(Server(self.alder.plane, stored_token(self.server))) as reader:
            assert reader.request("GET", "/api/v1/nodes")["items"] == []


@pytest.fixture
async def scene(member, server, proxy):
    alder = member("alder")
    with FaultProxy(alder.plane) as to_alder:
        await asyncio.to_thread(alder.join, f"--api-endpoint={to_alder.url}")
        async with await Client.open(Source(proxy.kubeconfig)) as hub:
            yield Scene(server, alder, to_alder, proxy, hub)


async def test_a_token_is_renewed_for_as_long_again_and_then_at_half_its_life(scene):
    assert await scene.tend() is None

    access, _ = scene.read()
    assert access.token != scene.short
    assert access.grant() == (*account_of(scene.server), timedelta(hours=1))
    scene.assert_the_stored_token_works()
    assert (await scene.tend(25), len(scene.to_alder.seen(ASKED))) == (None, 1)
    assert (await scene.tend(35), len(scene.to_alder.seen(ASKED))) == (None, 2)


async def test_a_token_that_lasts_is_left_alone(scene):
    await asyncio.to_thread(scene.alder.join)

    assert (await scene.tend(), scene.to_alder.requests, scene.to_hub.requests) == (None, [], [])


FAULTS = {
    "the member fails": (lambda scene: scene.to_alder.fail(500, ASKED), "injected 500"),
    "its answer is lost": (lambda scene: scene.to_alder.lose_reply(ASKED), "cannot create serviceaccounts/token"),
    "its answer is no token": (lambda scene: scene.to_alder.fail(201, ASKED), "the answer holds no token"),
    "the new token does not work": (lambda scene: scene.to_alder.fail(401, calls("list")), "refused the credentials"),
    "the hub fails": (lambda scene: scene.to_hub.fail(500, STORED), "cannot patch secrets"),
    "the hub forbids it": (lambda scene: scene.to_hub.fail(403, STORED), f"patch secrets in namespace {NAMESPACE}"),
}


@pytest.mark.parametrize(("fault", "said"), FAULTS.values(), ids=FAULTS.keys())
async def test_a_failure_keeps_the_token_and_is_tried_again_later(scene, fault, said):
    with fault(scene):
        assert said in await scene.tend()
    assert said in await scene.tend()
    assert (stored_token(scene.server), len(scene.to_alder.seen(ASKED))) == (scene.short, 1)
    scene.assert_the_stored_token_works()

    assert await scene.tend(2) is None
    assert stored_token(scene.server) != scene.short


async def test_a_write_whose_answer_is_lost_leaves_a_working_token(scene):
    scene.to_hub.lose_reply(STORED)

    await scene.tend()

    assert stored_token(scene.server) != scene.short
    scene.assert_the_stored_token_works()
    assert await scene.tend() is None


async def test_a_token_that_someone_stored_meanwhile_stays(scene):
    before = scene.read()
    set_token(scene.server, "theirs")

    assert (await scene.tend(read=before), stored_token(scene.server)) == (None, "theirs")


async def test_a_token_that_would_end_sooner_is_not_stored(scene, monkeypatch):
    monkeypatch.setattr(Access, "grant", lambda _: (*account_of(scene.server), 10 * MINUTE))

    assert (await scene.tend(), stored_token(scene.server)) == (None, scene.short)


async def test_nothing_is_stored_without_the_lease(scene):
    scene.leading = False

    await scene.tend()

    assert scene.to_hub.requests == []


async def test_a_secret_that_join_did_not_make_is_left_to_its_owner(scene):
    scene.server.patch("Secret", SECRET, {"metadata": {"labels": None}}, NAMESPACE)

    warning = await scene.tend()

    scene.server.delete("Secret", SECRET, NAMESPACE)
    assert f"`moorage join` did not make Secret {SECRET}" in warning
    assert scene.to_alder.requests == []


async def test_a_member_that_does_not_allow_it(scene):
    forbid_renewal(scene.server, scene.alder)

    assert "the member does not allow it. Run `moorage join` again" in await scene.tend()
    assert stored_token(scene.server) == scene.short
