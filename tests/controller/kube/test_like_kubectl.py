"""Kubeconfigs that the library's loader reads otherwise than kubectl. Here the real kubectl says what is right."""

import asyncio
import base64
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from moorage.controller.errors import UserError
from moorage.controller.kube import exec_plugin
from moorage.controller.kube.client import Client
from moorage.controller.kube.kubeconfig import Source, open_keyring
from tests.controller.kube.test_credentials import config_text, make_certificates, plugin

LOGIN = plugin("./login", interactiveMode="Never")
SCRIPT = """#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >> "${0%/*}/asked"
pwd > "${0%/*}/folder"
echo "Open your browser" >&2
cat "${0%/*}/reply"
"""


@pytest.fixture
def login(tmp_path):
    """Writes a plugin that hands out this status, and gives a function that lists what it was asked."""

    def write(**status):
        reply = {"apiVersion": LOGIN["exec"]["apiVersion"], "kind": "ExecCredential", "status": status}
        (tmp_path / "reply").write_text(json.dumps(reply))
        (tmp_path / "asked").touch()
        (tmp_path / "login").write_text(SCRIPT)
        (tmp_path / "login").chmod(0o755)
        return lambda: [json.loads(line) for line in (tmp_path / "asked").read_text().splitlines() if line]

    return write


@pytest.fixture
def write(control_plane, tmp_path):
    def write_config(user, name="config", **cluster):
        cluster = {"server": control_plane.url, "certificate-authority": str(control_plane.ca_file)} | cluster
        (tmp_path / name).write_text(config_text(user, cluster).replace("TOKEN", control_plane.token))
        return tmp_path / name

    return write_config


def kubectls_user(control_plane, *flags):
    command = [control_plane.programs.path("kubectl"), *flags, "auth", "whoami", "-o=json"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["status"]["userInfo"]


async def our_user(source):
    async with await Client.open(source) as client:
        review = await client.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", body={})
    return review["status"]["userInfo"]


EVERY_AS = {"as": "zoë", "as-uid": "7", "as-groups": ["a", "b, c"], "as-user-extra": {"x.io/a%b": ["1", "2"]}}
CASES = {
    "acting as another": ({"token": "TOKEN"} | EVERY_AS, {}, "zoë"),
    "acting as another by a plugin's token": (LOGIN | {"as": "viewer"}, {}, "viewer"),
    "a stale token beside its file": ({"token": "stale", "tokenFile": "token"}, {}, "admin"),
    "a token beside an absent file": ({"token": "TOKEN", "tokenFile": "absent"}, {}, "admin"),
    "a token beside a plugin": ({"token": "TOKEN"} | plugin("false", interactiveMode="Never"), {}, "admin"),
    "empty values": ({"token": "", "tokenFile": "token", "exec": None}, {"certificate-authority-data": ""}, "admin"),
    "comments in the CA file": ({"token": "TOKEN"}, {"certificate-authority": "commented.crt"}, "admin"),
}


@pytest.mark.parametrize(("user", "cluster", "want"), CASES.values(), ids=CASES.keys())
async def test_we_are_who_kubectl_is(control_plane, tmp_path, write, login, user, cluster, want):
    login(token=control_plane.token)
    (tmp_path / "token").write_text(f"{control_plane.token}\n")
    (tmp_path / "commented.crt").write_bytes("# Főtanú\n".encode() + b"# \xe9\n" + control_plane.ca_file.read_bytes())
    path = write(user, "a:b", **cluster)

    ours = await our_user(Source(path))

    assert (ours, ours["username"]) == (kubectls_user(control_plane, f"--kubeconfig={path}"), want)


async def test_empty_files_are_skipped(control_plane, tmp_path, write, monkeypatch):
    (tmp_path / "empty").write_text("# Nothing yet.\n")
    monkeypatch.setenv("KUBECONFIG", f"{os.devnull}:{tmp_path / 'empty'}:{write({'token': 'TOKEN'})}")

    assert await our_user(Source()) == kubectls_user(control_plane)


async def test_a_plugin_is_run_as_kubectl_runs_it(control_plane, tmp_path, write, login, capfd):
    asked = login(token=control_plane.token)
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x"}}]
    path = write({"exec": LOGIN["exec"] | {"provideClusterInfo": True}}, extensions=extensions)

    kubectls_user(control_plane, f"--kubeconfig={path}")
    await our_user(Source(path))

    kubectls, ours = asked()
    assert ours == kubectls
    assert base64.b64decode(ours["spec"]["cluster"]["certificate-authority-data"]) == control_plane.ca_file.read_bytes()
    assert Path((tmp_path / "folder").read_text().strip()) == Path.cwd()
    assert "Open your browser" in capfd.readouterr().err


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")
async def test_a_plugins_certificate_expires(tmp_path, login):
    make_certificates(tmp_path)
    certificate, key = ((tmp_path / f"client.{part}").read_text() for part in ("crt", "key"))
    login(clientCertificateData=certificate, clientKeyData=key, expirationTimestamp="2999-01-01T00:00:00.123456789Z")
    (tmp_path / "config").write_text(config_text(LOGIN))

    assert (await open_keyring(Source(tmp_path / "config"))).current().stale_at < float("inf")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")
async def test_a_certificate_beside_a_plugin_wins(control_plane, tmp_path, write, login):
    make_certificates(tmp_path)
    asked = login(token=control_plane.token)
    path = write(LOGIN | {"client-certificate": "client.crt", "client-key": "client.key"})

    control_plane.kubectl(f"--kubeconfig={path}", "get", "--raw=/version", check=False)
    await open_keyring(Source(path))

    assert asked() == []


async def test_unlike_in_kubectl_a_server_without_a_scheme_is_https(control_plane, write):
    path = write({"token": "TOKEN"}, server=control_plane.url.removeprefix("https://"))

    assert (await our_user(Source(path)))["username"] == "admin"


async def test_a_plugin_that_hangs_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(exec_plugin, "_TIMEOUT", 0.01)
    (tmp_path / "config").write_text(config_text(plugin("sleep", args=["600"])))

    with pytest.raises(UserError, match="did not finish"):
        await open_keyring(Source(tmp_path / "config"))


async def test_clients_on_two_threads_sign_in_once_between_them(tmp_path, login):
    asked = login(token="first")
    (tmp_path / "config").write_text(config_text(LOGIN))
    source = Source(tmp_path / "config")

    async def on_own_loops(*work):
        return await asyncio.gather(*(asyncio.to_thread(asyncio.run, each) for each in work))

    keyrings = await on_own_loops(open_keyring(source), open_keyring(source))
    assert len(asked()) == 1
    login(token="second")
    renewed = await on_own_loops(*(keyring.renewed(keyring.current()) for keyring in keyrings))

    assert ([each.authorization for each in renewed], len(asked())) == (["Bearer second"] * 2, 2)
