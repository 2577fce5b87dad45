from moorage.controller.members.access import Access
from moorage.controller.members.channel import Channel
from moorage.controller.members.member import Member
from tests.live.fault_proxy import calls


async def test_discovery_takes_a_few_connections(control_plane, proxy):
    member = Member(Access(proxy.url, control_plane.token, control_plane.ca_file.read_text()), Channel(print), 0)
    try:
        await member.look({})
    finally:
        await member.close()

    discovery = proxy.seen(calls("get", ""))
    assert len(discovery) > 20
    # Seven more may have served the lists of nodes, pods and workloads first.
    assert len({request.connection for request in discovery}) <= 11
