"""Runs a kubeconfig's credential plugin.

The library's runner hides a sign-in prompt unless stdout is a terminal, cannot be stopped, and only logs a failure.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from moorage.controller.errors import UserError
from moorage.controller.kube.resources import Json

_TIMEOUT = 120.0  # Some plugins wait for a sign-in in the browser.
_CLUSTER_KEYS = ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression")
_EXTENSION = "client.authentication.k8s.io/exec"


def run_plugin(plugin: Json, folder: Path, cluster: Json, ca_data: str | None) -> Json:
    """The `status` of its ExecCredential. A relative command starts from `folder`, but runs where we do."""
    command, version = plugin.get("command"), plugin.get("apiVersion")
    if not (command and version):
        raise UserError("its credential plugin needs both a command and an apiVersion.")
    name = f"its credential plugin {command!r}"
    mode = plugin.get("interactiveMode")
    interactive = mode != "Never" and bool(sys.stdin and sys.stdin.isatty())
    if mode == "Always" and not interactive:
        raise UserError(f"{name} has interactiveMode Always, but standard input is not a terminal.")
    spec: Json = {"interactive": interactive}
    if plugin.get("provideClusterInfo"):
        spec["cluster"] = _cluster_info(cluster, ca_data)
    request = json.dumps({"apiVersion": version, "kind": "ExecCredential", "spec": spec}, default=str)
    variables = {variable["name"]: variable.get("value") or "" for variable in plugin.get("env") or ()}
    try:
        done = subprocess.run(
            [str(folder / command) if os.sep in command else command, *(plugin.get("args") or ())],
            env=os.environ | variables | {"KUBERNETES_EXEC_INFO": request},
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            timeout=_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"{name} did not finish in {_TIMEOUT:g} s.") from None
    except OSError as error:
        hint = plugin.get("installHint") or "Install it, or correct the command."
        raise UserError(f"{name} cannot be run: {error.strerror}. {hint}") from None
    if done.returncode:
        raise UserError(f"{name} gave no credential: it ended with code {done.returncode}.")
    if not (status := _status(done.stdout, version)):
        raise UserError(f"{name} gave no credential: it must print an ExecCredential of {version}.")
    return status


def _cluster_info(cluster: Json, ca_data: str | None) -> Json:
    extensions = {each["name"]: each.get("extension") for each in cluster.get("extensions", ())}
    info = {key: cluster.get(key) for key in _CLUSTER_KEYS}
    info |= {"certificate-authority-data": ca_data, "config": extensions.get(_EXTENSION)}
    return {key: value for key, value in info.items() if value}


def _status(output: bytes, version: str) -> Json | None:
    try:
        reply = json.loads(output)
        status = reply["status"]
        is_whole = status.get("token") or (status.get("clientCertificateData") and status.get("clientKeyData"))
        return status if is_whole and reply["apiVersion"] == version else None
    except ValueError, LookupError, TypeError, AttributeError:
        return None
