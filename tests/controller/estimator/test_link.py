import asyncio
import shutil
import ssl
from contextlib import closing

import pytest

from moorage.controller.estimator import link
from moorage.controller.estimator.dialing import Dialer
from moorage.controller.estimator.link import Link
from moorage.controller.estimator.options import options_from
from moorage.controller.estimator.wire import ANY_POD, room_in
from moorage.controller.kube.errors import Forbidden, ServerError
from moorage.controller.scheduler.flags import parse_flags
from moorage.framework.host import Settings
from tests.controller.estimator.server import HANG
from tests.controller.estimator.support import FLEET, member, until, work
from tests.controller.kube.test_credentials import make_certificates

SERVICE = "karmada-scheduler-estimator-alder"


def linked(estimator, *flags):
    options = options_from(vars(parse_flags(["--enable-scheduler-estimator", *flags])))
    estimator.answers.setdefault("alder", 7)
    return closing(Link("alder", Dialer(options, estimator).dial, options.timeout))


async def answer(estimator, *flags):
    with linked(estimator, *flags) as alder:
        return await alder.ask(ANY_POD, "", room_in)


@pytest.mark.parametrize("suffix", ["svc.cluster.local", "svc"])
@pytest.mark.parametrize(
    "found", [{}, {"e-alder": Forbidden("get", "no")}, {"e-alder": {"type": "ClusterIP"}}], ids=repr
)
async def test_without_an_external_name_the_services_own_names_are_tried(estimator, names, suffix, found):
    estimator.services = found
    names.add(f"e-alder.hub.{suffix}")
    where = {"service-prefix": "e", "service-namespace": "hub", "port": estimator.port}

    assert await answer(estimator, *(f"--scheduler-estimator-{flag}={value}" for flag, value in where.items())) == 7
    assert estimator.looked_up == ["/api/v1/namespaces/hub/services/e-alder"]


@pytest.mark.parametrize(
    ("services", "warning"),
    [
        ({}, f"{SERVICE}.karmada-system.svc.cluster.local:10352: unknown name"),
        ({SERVICE: ServerError("get", "etcd is down")}, "etcd is down"),
        ({SERVICE: {"type": "ExternalName", "ports": [{"port": 1, "targetPort": 1}]}}, "needs the port 10352"),
        ({SERVICE: {"type": "ExternalName", "ports": [{"port": 10352, "targetPort": "grpc"}]}}, "with a number"),
    ],
)
async def test_an_estimator_that_cannot_be_found(estimator, caplog, services, warning):
    estimator.services = services

    assert await answer(estimator) is None
    assert warning in caplog.text


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make certificates")
    make_certificates(folder := tmp_path_factory.mktemp("certificates"))
    (folder / "empty").touch()
    return folder


CA, SKIP = "--scheduler-estimator-ca-file=ca.crt", "--insecure-skip-estimator-verify"
CLIENT = "--scheduler-estimator-cert-file=client.crt", "--scheduler-estimator-key-file=client.key"
TLS = {
    "TLS": ("TLS", "karmada.example", [CA], None),
    "mutual TLS": ("mutual", "karmada.example", [CA, *CLIENT], None),
    "unverified": ("TLS", "127.0.0.1", [SKIP], None),
    "unverified and mutual": ("mutual", "127.0.0.1", [SKIP, *CLIENT], None),
    "a client certificate alone is plaintext": (None, "127.0.0.1", CLIENT, None),
    "another host's certificate": ("TLS", "127.0.0.1", [CA], "mismatch"),
    "another authority": ("TLS", "karmada.example", [CA.replace("ca.crt", "client.crt")], "verify failed"),
    "no client certificate": ("mutual", "karmada.example", [CA], "without the estimator of alder"),
    "plaintext to TLS": ("TLS", "127.0.0.1", [], "without the estimator of alder"),
    "a missing file": ("TLS", "karmada.example", [CA + "x"], "No such file or directory: 'ca.crtx'"),
    "an empty file": ("TLS", "karmada.example", [CA.replace("ca.crt", "empty")], "empty is empty"),
}


@pytest.mark.parametrize(("serves", "host", "flags", "warning"), TLS.values(), ids=TLS)
async def test_tls(estimator, names, certificates, monkeypatch, caplog, serves, host, flags, warning):
    monkeypatch.chdir(certificates)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.minimum_version = ssl.TLSVersion.TLSv1_3
    tls.load_cert_chain("server.crt", "server.key")
    tls.load_verify_locations("ca.crt")
    tls.verify_mode = ssl.CERT_REQUIRED if serves == "mutual" else ssl.CERT_NONE
    tls.set_alpn_protocols(["h2"])
    estimator.stop()
    await estimator.start(serves and tls)
    names.add(host)
    estimator.services = {SERVICE: estimator.service(host)}

    assert await answer(estimator, *flags) == (None if warning else 7)
    assert (warning or "") in caplog.text
    # Go's gRPC server hangs up on a client that does not name the protocol.
    assert set(estimator.protocols) <= {serves and "h2"}


@pytest.mark.parametrize("reply", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", bytes(range(256)), bytes(90)], ids=len)
async def test_a_server_that_is_no_estimator(estimator, caplog, reply):
    def greet(_, writer):
        writer.write(reply)
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1", 0) as other:
        estimator.port = other.sockets[0].getsockname()[1]

        assert await answer(estimator) is None
    assert "without the estimator of alder" in caplog.text


async def test_an_estimator_that_restarts_is_found_again(estimator, monkeypatch):
    monkeypatch.setattr(link, "_FIRST_PAUSE", 0.001)
    with linked(estimator) as alder:
        assert await alder.ask(ANY_POD, "", room_in) == 7
        estimator.stop()
        assert await alder.ask(ANY_POD, "", room_in) is None

        await estimator.start()

        await until(lambda: alder.ask(ANY_POD, "", room_in))


async def test_a_silent_estimator_is_waited_for_by_one_decision(scheduler, estimator, caplog):
    estimator.answers = {"alder": HANG, "birch": 0}
    bindings = [work(f"web-{index}") for index in range(5)]

    simulation = await scheduler("default", *FLEET, *bindings, flags=["--scheduler-estimator-timeout=200ms"])

    assert [simulation.placement(f"default/web-{index}") for index in range(5)] == [{"alder": 1}] * 5
    assert len([call for call in estimator.calls if call.cluster == "alder" and call.metadata]) <= 1
    assert caplog.text.count("without the estimator of alder: no answer within 0.2s") == 1


async def test_slow_answers_come_on_the_side_line_and_promise_nothing_twice(scheduler, estimator):
    estimator.answers = {"alder": HANG}
    simulation = await scheduler("default", member("alder"), settings=Settings(decision_budget=0.05))
    simulation.apply(work("first"), work("second"))
    settling = asyncio.create_task(simulation.settle())

    async def both_are_aside():
        return simulation.scheduler.long_searches == 2

    await until(both_are_aside)
    estimator.answers = {"alder": 1}
    estimator.released.set()
    await settling

    assert sorted(len(simulation.placement(f"default/{name}")) for name in ("first", "second")) == [0, 1]
