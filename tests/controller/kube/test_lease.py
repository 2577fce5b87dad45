import asyncio
import re
import socket

import pytest

from moorage.controller.errors import UserError
from moorage.controller.kube.lease import Elector, Timings
from moorage.controller.local import ProcessGroup
from tests.controller.kube.support import until
from tests.live.fault_proxy import calls


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def candidate(client, clock):
    return lambda **settings: Elector(client, "default", "lock", clock=clock, **settings)


def held_by_go(server, renewed="2001-01-01T00:00:00.000000Z"):
    """A Lease as client-go writes it, from a host whose wall clock is far behind."""
    spec = {"holderIdentity": "go_1", "leaseDurationSeconds": 30, "renewTime": renewed, "leaseTransitions": 4}
    server.apply({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "lock"}, "spec": spec})


async def test_one_of_many_wins_and_writes_client_gos_record(candidate, server):
    candidates = [candidate() for _ in range(4)]

    await asyncio.gather(*(each.step() for each in candidates))

    (leader,) = (each for each in candidates if each.may_write)
    spec = server.get("Lease", "lock")["spec"]
    assert re.fullmatch(rf"{re.escape(socket.gethostname())}_[0-9a-f-]{{36}}", leader.identity)
    assert (spec["holderIdentity"], spec["leaseDurationSeconds"], spec["leaseTransitions"]) == (leader.identity, 15, 0)
    assert {"acquireTime", "renewTime"} < set(spec)


async def test_a_lease_is_taken_only_after_standing_still_for_its_own_duration(candidate, server, clock):
    held_by_go(server)
    elector = candidate()
    await elector.step()
    clock.now = 20
    held_by_go(server, "2001-01-01T00:00:02.000000Z")

    for clock.now, want in ((20, False), (49.9, False), (50, True)):
        await elector.step()
        assert elector.may_write is want
    assert server.get("Lease", "lock")["spec"]["leaseTransitions"] == 5


async def test_a_stopped_leader_wakes_unable_to_write(candidate, clock):
    changes = []
    stopped, standby = candidate(on_change=changes.append), candidate()
    await stopped.step()
    await standby.step()

    clock.now = 10
    assert not stopped.may_write
    clock.now = 15
    await standby.step()
    await stopped.step()

    assert (standby.may_write, stopped.may_write, changes) == (True, False, [True, False])


async def test_the_deadline_counts_from_sending_the_renewal(candidate, proxy, clock):
    changes = []
    elector = candidate(on_change=changes.append)
    await elector.step()
    clock.now = 9
    with proxy.hold() as held:
        renewal = asyncio.create_task(elector.step())
        await until(lambda: held.hits)
        clock.now = 12
    await renewal

    assert changes == [True, False, True]
    clock.now = 19
    assert not elector.may_write


async def test_a_lost_reply_does_not_cost_the_lease(candidate, proxy, clock):
    changes = []
    elector = candidate(on_change=changes.append)
    await elector.step()
    lost = proxy.lose_reply(calls("update"))

    for clock.now in (2, 4, 12):
        await elector.step()

    assert (lost.hits, changes) == (1, [True])


async def test_a_leader_stops_at_once_when_it_finds_another_holder(candidate, server):
    elector = candidate()
    await elector.step()
    held_by_go(server)

    await elector.step()

    assert (elector.may_write, elector.holder) == (False, "go_1")


async def test_deleting_the_lease_does_not_make_two_leaders(candidate, server):
    leader, standby = candidate(), candidate()
    await leader.step()
    await standby.step()
    server.delete("Lease", "lock")

    await standby.step()
    await leader.step()

    assert not standby.may_write
    assert server.get("Lease", "lock")["spec"]["holderIdentity"] == leader.identity


async def test_release_hands_over_with_no_wait(candidate):
    leader, standby = candidate(), candidate()
    await leader.step()
    await standby.step()

    await leader.release()
    await leader.step()
    await standby.step()

    assert (leader.may_write, standby.may_write) == (False, True)


async def test_release_leaves_another_holder_alone(candidate, server):
    elector = candidate()
    await elector.step()
    held_by_go(server)

    await elector.release()

    assert server.get("Lease", "lock")["spec"]["holderIdentity"] == "go_1"


async def test_a_frozen_server_ends_the_term_and_its_return_starts_another(client, proxy, start):
    elector = Elector(client, "default", "lock", Timings(2, 1, 0.05))
    start(elector.run())
    await elector.leading.wait()

    with proxy.hold():
        await until(lambda: not elector.leading.is_set() and "sent nothing" in (elector.problem or ""))
        assert not elector.may_write

    await until(lambda: elector.may_write)


async def test_hand_over_to_client_go_and_back(candidate, control_plane, server, clock):
    """kube-controller-manager elects with the same library as karmada-scheduler."""
    flags = ["--controllers=ttl", "--secure-port=0", f"--kubeconfig={control_plane.kubeconfig}"]
    election = {"resource-namespace": "default", "resource-name": "lock", "retry-period": "100ms"}
    flags += [f"--leader-elect-{name}={value}" for name, value in election.items()]
    first, second = candidate(), candidate()
    await first.step()

    with ProcessGroup() as processes:
        processes.start("go", [control_plane.programs.path("kube-controller-manager"), *flags, "-v=4"])
        await until(lambda: f"lock is held by {first.identity}" in processes.log_file("go").read_text())
        await first.release()
        await until(lambda: server.get("Lease", "lock")["spec"].get("holderIdentity"))
        await second.step()
        assert not second.may_write
    await second.step()
    clock.now = 15
    await second.step()

    assert second.may_write
    assert server.get("Lease", "lock")["spec"]["leaseTransitions"] == 2


async def test_a_missing_namespace_is_reported(client):
    elector = Elector(client, "absent", "lock")

    await elector.step()

    assert "cannot create leases.coordination.k8s.io in namespace absent" in elector.problem


@pytest.mark.parametrize("timings", [(10, 10, 2), (15, 2, 2), (15, 10, 0)])
def test_unsafe_timings_are_refused(timings):
    with pytest.raises(UserError, match="must be longer"):
        Timings(*timings)
