import asyncio
import base64
import json
import shutil
import ssl
import subprocess
import traceback
from datetime import UTC, datetime

import pytest

from moorage.controller.errors import UserError
from moorage.controller.kube import errors, kubeconfig
from moorage.controller.kube.client import Client
from moorage.controller.kube.credentials import tls_context
from moorage.controller.kube.kubeconfig import Source, open_keyring
from moorage.controller.kube.resources import CLUSTER, timestamp
from moorage.controller.local import ControlPlane
from tests.controller.kube.support import until

SECRET = "s3cr3t-t0ken"
NOWHERE = "https://127.0.0.1:1"


def config_text(user, cluster=None, name="c", **context):
    return json.dumps(
        {
            "current-context": name,
            "clusters": [{"name": name, "cluster": cluster or {"server": NOWHERE}}],
            "users": [{"name": name, "user": user}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name, **context}}],
        }
    )


def plugin(command, **more):
    return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": command, **more}}


@pytest.fixture
def source(control_plane, tmp_path):
    def write(user, **cluster):
        cluster = {"server": control_plane.url, "certificate-authority": str(control_plane.ca_file)} | cluster
        (tmp_path / "config").write_text(config_text(user, cluster))
        return Source(tmp_path / "config")

    return write


@pytest.fixture
def pod(control_plane, tmp_path, monkeypatch):
    account = tmp_path / "account"
    account.mkdir()
    (account / "token").write_text(control_plane.token)
    (account / "namespace").write_text("pod")
    shutil.copy(control_plane.ca_file, account / "ca.crt")
    monkeypatch.setattr(kubeconfig, "POD_ACCOUNT", account)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(control_plane.port))
    return account


async def list_clusters(source):
    async with await Client.open(source) as client:
        return await client.list(CLUSTER)


async def test_the_order_of_sources(pod, tmp_path, monkeypatch):
    (tmp_path / ".kube").mkdir()
    for name, path in {"flag": "flag", "first": "first", "second": "second", "home": ".kube/config"}.items():
        (tmp_path / path).write_text(config_text({}, name=name, namespace=name))

    async def found(**source):
        return (await open_keyring(Source(**source))).current().namespace

    assert await found() == "pod"
    assert await found(home=True) == "home"
    monkeypatch.setenv("KUBECONFIG", f"{tmp_path}/absent:{tmp_path}/first:{tmp_path}/second")
    assert await found(home=True) == "first"
    assert await found(context="second") == "second"
    assert await found(kubeconfig=tmp_path / "flag") == "flag"


async def test_master_replaces_the_address(source, control_plane):
    path = source({"token": control_plane.token}, server=NOWHERE).kubeconfig

    assert await list_clusters(Source(path, master=f"127.0.0.1:{control_plane.port}")) == []


async def test_a_pods_rotated_token_is_read_on_a_401(pod, control_plane):
    (pod / "token").write_text("expired")
    async with await Client.open(Source()) as client:
        (pod / "token").write_text(control_plane.token)

        assert await client.list(CLUSTER) == []


async def test_a_token_file_is_read_again_before_it_fails(source, tmp_path, monkeypatch):
    monkeypatch.setattr(kubeconfig, "_REREAD_FILES_AFTER", 0)
    (tmp_path / "token").write_text("old\n")
    keyring = await open_keyring(source({"tokenFile": "token"}))
    (tmp_path / "token").write_text("new\n")
    first = keyring.current()

    second = await keyring.renewed(None)

    assert (first.authorization, second.authorization) == ("Bearer old", "Bearer new")
    assert first.tls is second.tls


async def test_an_exec_plugin_runs_once_for_many_401s_and_again_at_its_expiry(source, control_plane, tmp_path):
    def hand_out(**status):
        reply = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}
        (tmp_path / "reply").write_text(json.dumps(reply))

    (tmp_path / "login").write_text(f"#!/bin/sh\necho >> {tmp_path}/runs\ncat {tmp_path}/reply\n")
    (tmp_path / "login").chmod(0o755)
    hand_out(token="revoked")
    async with await Client.open(source(plugin("./login"))) as client:
        hand_out(token=control_plane.token)
        assert await asyncio.gather(*(client.list(CLUSTER) for _ in range(5))) == [[]] * 5
        assert (tmp_path / "runs").read_text() == "\n\n"

    hand_out(token="short-lived", expirationTimestamp=timestamp(datetime.now(UTC)))
    keyring = await open_keyring(source(plugin("./login")))
    hand_out(token="next")
    async with asyncio.timeout(60):
        while keyring.current().authorization != "Bearer next":  # noqa: ASYNC110
            await asyncio.sleep(0.05)


RELOADS = {
    "another current context": config_text({"token": "other"}, name="other"),
    "another server": config_text({"token": "other"}, {"server": "https://127.0.0.1:2"}),
    "a half-written file": "{",
}


@pytest.mark.parametrize("text", RELOADS.values(), ids=RELOADS.keys())
async def test_a_reload_never_turns_to_another_cluster(tmp_path, text):
    (tmp_path / "config").write_text(config_text({"token": SECRET}))
    keyring = await open_keyring(Source(tmp_path / "config"))
    first = keyring.current()
    (tmp_path / "config").write_text(text)

    assert await keyring.renewed(first) is first
    assert SECRET not in repr(first)


async def test_tls_server_name_is_what_gets_verified(source, control_plane):
    user = {"token": control_plane.token}

    assert await list_clusters(source(user, **{"tls-server-name": "kubernetes.default"})) == []
    with pytest.raises(errors.Untrusted, match="is not trusted"):
        await list_clusters(source(user, **{"tls-server-name": "other.example"}))


async def test_proxy_url_is_tunnelled_through(source, control_plane):
    asked = []

    async def pipe(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", control_plane.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer), return_exceptions=True)
        asked.append("closed")

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        assert await list_clusters(source({"token": control_plane.token}, **{"proxy-url": url})) == []
        await until(lambda: asked == [f"127.0.0.1:{control_plane.port}", "closed"])


BAD = {
    "broken YAML": (f"users:\n- token: {SECRET}: [", "not valid YAML at line 2"),
    "an empty file": ("", "cannot be read as a kubeconfig"),
    "no current context": (config_text({"token": SECRET}).replace("current-", "x"), "no current context.*contexts: c"),
    "a misspelt user key": (config_text({"token": SECRET}).replace('"user": {', '"usr": {'), "Expected key user"),
    "a missing token file": (config_text({"tokenFile": "absent"}), "No such file"),
    "a token of two lines": (config_text({"token": f"{SECRET}\nx"}), "line break"),
    "a failing plugin": (config_text(plugin("false")), "plugin 'false' gave no credential"),
    "a bad key": (config_text({"client-certificate-data": "eA==", "client-key-data": "eA=="}), "certificate or key"),
    "an absent plugin": (config_text(plugin("./absent", installHint="Ask Kim.")), "cannot be run: No such.*Ask Kim"),
    "a plugin that prints its token": (config_text(plugin("echo", args=[SECRET])), "must print an ExecCredential"),
    "a plugin that needs a terminal": (config_text(plugin("true", interactiveMode="Always")), "not a terminal"),
    "groups to act as, but no user": (config_text({"token": SECRET, "as-groups": ["g"]}), "need a user"),
    "a group that is not in a list": (config_text({"as": "u", "as-groups": "g"}), "a list"),
    "a user of two lines": (config_text({"as": "u\nX: y"}), "one line"),
    "no server": (config_text({}, {"x": 1}), "is not a server's address"),
    "a SOCKS proxy": (config_text({}, {"server": NOWHERE, "proxy-url": f"socks5://u:{SECRET}@127.0.0.1:1"}), "socks5"),
}


@pytest.mark.parametrize(("text", "want"), BAD.values(), ids=BAD.keys())
async def test_a_bad_kubeconfig_is_explained_without_its_secrets(tmp_path, caplog, text, want):
    (tmp_path / "config").write_text(text)

    with pytest.raises(UserError, match=f"^kubeconfig {tmp_path}/config: .*{want}") as caught:
        await open_keyring(Source(tmp_path / "config"))

    assert SECRET not in "".join(traceback.format_exception(caught.value)) + caplog.text


async def test_nothing_configured(tmp_path):
    with pytest.raises(UserError, match="no API server is configured"):
        await open_keyring(Source(home=True))
    with pytest.raises(UserError, match="absent: no such file"):
        await open_keyring(Source(tmp_path / "absent"))


def test_strict_verification_is_off_where_python_turns_it_on(monkeypatch, control_plane):
    def strict(**settings):
        context = create(**settings)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    create = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", strict)

    context = tls_context(control_plane.ca_file.read_text() + "\n")

    assert (context.verify_flags & ssl.VERIFY_X509_STRICT, context.verify_mode) == (0, ssl.CERT_REQUIRED)


def make_certificates(folder):
    """As Karmada's chart makes them: the CA has no key usage."""
    (folder / "empty.cnf").write_text("[req]\ndistinguished_name=dn\n[dn]\n")
    signed = ["-CA", "ca.crt", "-CAkey", "ca.key"]
    for name, subject, more in (
        ("ca", "/CN=ca", ["-addext", "basicConstraints=critical,CA:TRUE"]),
        ("server", "/CN=server", [*signed, "-addext", "subjectAltName=DNS:karmada.example"]),
        ("client", "/CN=admin/O=system:masters", [*signed, "-addext", "extendedKeyUsage=clientAuth"]),
    ):
        command = "openssl req -x509 -config empty.cnf -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run([*command.split(), *files, "-subj", subject, *more], cwd=folder, check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")
async def test_a_kubeconfig_like_karmadas(control_plane, tmp_path):
    def inline(name):
        return base64.b64encode((tmp_path / name).read_bytes()).decode()

    make_certificates(tmp_path)
    flags = [
        f"--client-ca-file={tmp_path}/ca.crt",
        f"--tls-sni-cert-key={tmp_path}/server.crt,{tmp_path}/server.key:karmada.example",
    ]
    with ControlPlane(control_plane.programs, flags) as plane:
        user = {"client-certificate-data": inline("client.crt"), "client-key-data": inline("client.key")}
        cluster = {"server": plane.url, "certificate-authority-data": inline("ca.crt")}
        (tmp_path / "config").write_text(config_text(user, cluster | {"tls-server-name": "karmada.example"}))

        async with await Client.open(Source(tmp_path / "config")) as client:
            review = await client.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", body={})

    assert review["status"]["userInfo"]["username"] == "admin"
